//! Extrapolation with projective velocity blending (`predict.blend`).

use super::geometry::Vector;
use super::trail::Trail;
use super::{Arrival, Pose, Predictor, Settings, Time};

/// The periods after which extrapolation stops: one lost message is bridged, and no more.
const HORIZON: f64 = 2.0;

#[derive(Default)]
pub(super) struct Blend {
    trail: Trail,
    velocity: Vector,
    /// What was being shown when the blend began.
    from: Pose,
    from_velocity: Vector,
    began: f64,
}

impl Blend {
    pub fn new(settings: Settings) -> Self {
        Self { trail: Trail::new(settings), ..Self::default() }
    }

    /// The pose to show, and the blended velocity.
    fn at(&self, now: f64) -> (Pose, Vector) {
        let Trail { last, arrived, period, .. } = self.trail;
        let age = now - arrived;
        let horizon = HORIZON * period;
        let projected = Pose::new(last.point() + self.velocity * age.min(horizon), last.yaw);
        let elapsed = now - self.began;
        if elapsed >= period {
            return (projected, if age > horizon { Vector::default() } else { self.velocity });
        }
        let share = elapsed / period;
        let velocity = self.from_velocity + (self.velocity - self.from_velocity) * share;
        let carried_on = Pose::new(self.from.point() + velocity * elapsed, self.from.yaw);
        (carried_on.towards(projected, share), velocity)
    }
}

impl Predictor for Blend {
    fn receive(&mut self, sample: Pose, arrival: Arrival) {
        let shown = self.at(arrival.time.seconds);
        let stride = self.trail.push(sample, arrival);
        let (from, from_velocity) =
            if stride.is_some() { shown } else { (sample, Vector::default()) };
        self.from = from;
        self.from_velocity = from_velocity;
        self.velocity = stride.map(|stride| stride.velocity).unwrap_or_default();
        self.began = arrival.time.seconds;
    }

    fn follow(&mut self, pawn: Pose, now: Time) {
        self.from = pawn;
        self.from_velocity = self.velocity;
        self.began = now.seconds;
    }

    fn show(&mut self, now: Time) -> Pose {
        self.at(now.seconds).0
    }
}
