//! Tells travel from a teleport, and measures it.

use super::geometry::Vector;
use super::{Arrival, Pose, Settings};

/// A player's last sample.
#[derive(Default)]
pub(super) struct Trail {
    jump_distance: f64,
    pub last: Pose,
    /// When the last sample came, in seconds.
    pub arrived: f64,
    pub period: f64,
    /// Over the last two samples, even if they were taken for a teleport.
    velocity: Vector,
}

/// Travel from one sample to the next.
pub(super) struct Stride {
    pub from: Pose,
    /// Seconds between the two on the server, as near as the client can tell.
    pub span: f64,
    pub velocity: Vector,
    /// As long as a teleport, but in line with the stride before.
    pub is_long: bool,
}

impl Trail {
    pub fn new(settings: Settings) -> Self {
        Self { jump_distance: settings.jump_distance(), ..Self::default() }
    }

    /// `None` if the predictor must start again from this sample (`predict.restart`).
    pub fn push(&mut self, sample: Pose, arrival: Arrival) -> Option<Stride> {
        // Messages leave on a steady beat, so rounding takes the jitter out (`predict.span`).
        let periods = ((arrival.time.seconds - self.arrived) / arrival.period).round();
        let span = periods.max(1.0) * arrival.period;
        let from = self.last;
        let expected = self.velocity * span;
        let travel = sample.point() - from.point();
        let is_long = travel.length() >= self.jump_distance;
        let is_teleport = is_long && (travel - expected).length() >= self.jump_distance;

        self.last = sample;
        self.arrived = arrival.time.seconds;
        self.period = arrival.period;
        self.velocity = if arrival.continues { travel * span.recip() } else { Vector::default() };
        let stride = Stride { from, span, velocity: self.velocity, is_long };
        (arrival.continues && !is_teleport).then_some(stride)
    }
}
