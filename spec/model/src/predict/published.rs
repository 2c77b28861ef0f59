//! The sync post's predictor, faults and all.

use super::geometry::Vector;
use super::{Arrival, Pose, Predictor, Settings, Time};

/// Below this squared length, the engine's `GetSafeNormal` gives zero.
const NO_DIRECTION: f64 = 1e-8;

/// Everything starts at zero (`published.start`).
#[derive(Default)]
pub(super) struct Published {
    settings: Settings,
    target: Pose,
    shown: Vector,
    /// Centimetres a client frame.
    speed: f64,
    received_in: u64,
    read_in: u64,
}

impl Published {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }
}

impl Predictor for Published {
    /// `published.speed`
    fn receive(&mut self, sample: Pose, arrival: Arrival) {
        let travelled = (sample.point() - self.target.point()).length();
        self.speed = match arrival.time.frame.saturating_sub(self.received_in) {
            0 => 0.0,
            frames => travelled / frames as f64 * self.settings.speed_factor(),
        };
        self.target = sample;
        self.received_in = arrival.time.frame;
    }

    /// `published.pawn`
    fn follow(&mut self, pawn: Pose, now: Time) {
        self.target.location = pawn.location;
        self.shown = pawn.point();
        self.read_in = now.frame;
    }

    /// `published.step` and `published.jump`
    fn show(&mut self, now: Time) -> Pose {
        if now.frame > self.read_in {
            let gap = self.target.point() - self.shown;
            let length = gap.length();
            if length >= self.settings.jump_distance() {
                self.shown = self.target.point();
            } else if length * length >= NO_DIRECTION {
                let direction = Vector(gap.0.map(|component| component / length));
                self.shown =
                    self.shown + direction * ((now.frame - self.read_in) as f64 * self.speed);
            }
            self.read_in = now.frame;
        }
        Pose::new(self.shown, self.target.yaw)
    }

    fn takes_no_pawn_location(&self) -> bool {
        true
    }
}
