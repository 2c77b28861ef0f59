//! A damped spring that follows a fading extrapolation. The chapter gives the reasons.

use std::f64::consts::FRAC_1_SQRT_2;

use super::geometry::{Vector, turn};
use super::trail::Trail;
use super::{Arrival, Pose, Predictor, Settings, Time};

/// The share of the last change of velocity that lies after the middle of the stride.
const TREND: f64 = 0.25;
/// About 5 g, in cm/s². A greater gain of speed is most likely a short teleport.
const MOST_ACCELERATION: f64 = 5000.0;
/// Seconds for which an unsteady velocity lasts, along the ground and upwards.
const FADE: [f64; 2] = [0.3, 0.15];
/// The periods after which the estimate stops.
const HORIZON: f64 = 3.0;
const STIFFNESS: f64 = 2.3;
/// Faster clients draw the same path in finer steps.
const SHORTEST_FRAME: f64 = 1.0 / 60.0;
/// A shorter step would give a velocity that is mostly rounding.
const SHORTEST_STEP: f64 = 1e-4;
const MISSES_AVERAGED: f64 = 16.0;
/// Time constants of yaw in a period.
const YAW_RATE: f64 = 4.0;

#[derive(Default)]
pub(super) struct Spring {
    trail: Trail,
    /// The mean velocity over the last stride.
    stride_velocity: Vector,
    /// The velocity at the last sample.
    velocity: Vector,
    /// From nearly 0 for a straight run to 1.
    unsteadiness: f64,
    shown: Pose,
    shown_velocity: Vector,
    shown_at: f64,
    misses: f64,
    usual_miss: f64,
    firmness: f64,
}

impl Spring {
    pub fn new(settings: Settings) -> Self {
        Self { trail: Trail::new(settings), unsteadiness: 1.0, firmness: 1.0, ..Self::default() }
    }

    /// Where the player most likely is (`spring.estimate`).
    fn estimate(&self, seconds: f64) -> Vector {
        let age = (seconds - self.trail.arrived).min(HORIZON * self.trail.period);
        let faded = |fade: f64| if age > 0.0 { fade * (1.0 - (-age / fade).exp()) } else { age };
        let [along, up] = FADE.map(|fade| faded(fade / self.unsteadiness));
        let [x, y, z] = self.velocity.0;
        self.trail.last.point() + Vector([x * along, y * along, z * up])
    }

    /// `spring.firmness`
    fn note_miss(&mut self, miss: f64) {
        self.misses = (self.misses + 1.0).min(MISSES_AVERAGED);
        self.usual_miss += (miss - self.usual_miss) / self.misses;
        self.firmness = (self.usual_miss / miss).sqrt().sqrt().clamp(0.5, 2.0);
    }
}

impl Predictor for Spring {
    /// `spring.velocity`
    fn receive(&mut self, sample: Pose, arrival: Arrival) {
        let Some(stride) = self.trail.push(sample, arrival) else {
            self.stride_velocity = Vector::default();
            self.velocity = Vector::default();
            self.shown_velocity = Vector::default();
            self.shown = sample;
            self.shown_at = arrival.time.seconds;
            return;
        };
        let before = if stride.is_long { stride.velocity } else { self.stride_velocity };
        let mean = stride.velocity.at_most(before.length() + MOST_ACCELERATION * stride.span);
        self.stride_velocity = mean;
        self.velocity = mean + (mean - before) * TREND;
        self.unsteadiness =
            (2.0 * (mean - before).length() / (mean.length() + 1.0)).clamp(0.05, 1.0);

        let coasted = self.shown_velocity * (arrival.time.seconds - self.shown_at);
        // The wire's own step keeps a player who stands still from dividing by zero.
        self.note_miss((sample.point() - self.shown.point() - coasted).length() + 1.0);
    }

    /// `spring.pawn`
    fn follow(&mut self, pawn: Pose, now: Time) {
        self.shown = pawn;
        self.shown_velocity = self.velocity;
        self.shown_at = now.seconds;
    }

    /// `spring.step`
    fn show(&mut self, now: Time) -> Pose {
        let elapsed = now.seconds - self.shown_at;
        let period = self.trail.period;
        if elapsed < SHORTEST_STEP {
            return self.shown;
        }
        let frequency =
            STIFFNESS * self.firmness / (period * period * elapsed.max(SHORTEST_FRAME)).cbrt();
        let angle = frequency * elapsed * FRAC_1_SQRT_2;
        let decay = (-angle).exp();

        let from = self.shown.point();
        let estimate = self.estimate(now.seconds);
        let offset = from - self.estimate(self.shown_at);
        let coasting_offset = from + self.shown_velocity * elapsed - estimate;
        let location = estimate
            + offset * (2.0 * decay * angle.cos())
            + (coasting_offset - offset * 2.0) * (decay * decay);

        let turned = turn(self.shown.yaw, self.trail.last.yaw)
            * (1.0 - (-YAW_RATE * elapsed / period).exp());
        self.shown_velocity = (location - from) * elapsed.recip();
        self.shown = Pose::new(location, self.shown.yaw + turned);
        self.shown_at = now.seconds;
        self.shown
    }
}
