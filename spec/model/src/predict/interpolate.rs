//! Snapshot interpolation (`predict.interpolate`).

use std::collections::VecDeque;

use super::trail::Trail;
use super::{Arrival, Pose, Predictor, Settings, Time};

/// The delay, in periods, that outlasts one lost message.
const DELAY: f64 = 2.0;
/// How far, in periods, the delay may drift so that jitter does not show as a change of speed.
const SLACK: f64 = 1.0;

#[derive(Default)]
pub(super) struct Interpolate {
    trail: Trail,
    passed: Key,
    ahead: VecDeque<Key>,
}

/// A sample, and when to show it.
#[derive(Clone, Copy, Default)]
struct Key {
    pose: Pose,
    due: f64,
}

impl Interpolate {
    pub fn new(settings: Settings) -> Self {
        Self { trail: Trail::new(settings), ..Self::default() }
    }

    fn pass_keys(&mut self, now: f64) {
        while let Some(&key) = self.ahead.front().filter(|key| key.due <= now) {
            self.passed = key;
            self.ahead.pop_front();
        }
    }
}

impl Predictor for Interpolate {
    fn receive(&mut self, pose: Pose, arrival: Arrival) {
        let now = arrival.time.seconds;
        let Some(stride) = self.trail.push(pose, arrival) else {
            self.passed = Key { pose, due: now };
            return self.ahead.clear();
        };
        self.pass_keys(now);
        let usual = now + DELAY * arrival.period;
        let slack = SLACK * arrival.period;
        let due = match self.ahead.back() {
            Some(last) => {
                (last.due + stride.span).clamp(usual - slack, usual + slack).max(last.due)
            }
            None => {
                self.passed.due = now;
                usual
            }
        };
        self.ahead.push_back(Key { pose, due });
    }

    fn show(&mut self, now: Time) -> Pose {
        self.pass_keys(now.seconds);
        let Key { pose, due } = self.passed;
        let between = |next: &Key| pose.towards(next.pose, (now.seconds - due) / (next.due - due));
        self.ahead.front().map_or(pose, between)
    }
}
