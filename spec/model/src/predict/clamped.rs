//! The post's chase, with its faults mended (`predict.clamped`).

use super::geometry::turn;
use super::trail::Trail;
use super::{Arrival, Pose, Predictor, Settings, Time};

#[derive(Default)]
pub(super) struct Clamped {
    speed_factor: f64,
    trail: Trail,
    shown: Pose,
    shown_at: f64,
    /// Centimetres a second.
    speed: f64,
    /// Degrees a second.
    turn_rate: f64,
}

impl Clamped {
    pub fn new(settings: Settings) -> Self {
        Self {
            speed_factor: settings.speed_factor(),
            trail: Trail::new(settings),
            ..Self::default()
        }
    }
}

impl Predictor for Clamped {
    fn receive(&mut self, sample: Pose, arrival: Arrival) {
        let Some(stride) = self.trail.push(sample, arrival) else {
            self.speed = 0.0;
            self.turn_rate = 0.0;
            return self.follow(sample, arrival.time);
        };
        // Without this floor, a repeated sample would leave the marker short of its target.
        let behind = (stride.from.point() - self.shown.point()).length();
        self.speed = self.speed_factor * stride.velocity.length().max(behind / stride.span);
        self.turn_rate = self.speed_factor * turn(self.shown.yaw, sample.yaw).abs() / stride.span;
    }

    fn follow(&mut self, pawn: Pose, now: Time) {
        self.shown = pawn;
        self.shown_at = now.seconds;
    }

    fn show(&mut self, now: Time) -> Pose {
        let elapsed = now.seconds - self.shown_at;
        let target = self.trail.last;
        let step = (target.point() - self.shown.point()).at_most(self.speed * elapsed);
        let most_turn = self.turn_rate * elapsed;
        let turned = turn(self.shown.yaw, target.yaw).max(-most_turn).min(most_turn);
        self.follow(Pose::new(self.shown.point() + step, self.shown.yaw + turned), now);
        self.shown
    }
}
