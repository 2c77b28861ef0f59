//! Finds a server's tick rate, which is not on the wire, from when its packets come.

use crate::limits::MEASURED_GAPS;

/// Packets this close together, in seconds, are of one frame.
const SAME_FRAME: f64 = 0.002;
const USUAL_RATES: [f64; 12] =
    [5.0, 10.0, 15.0, 20.0, 25.0, 30.0, 40.0, 50.0, 60.0, 90.0, 100.0, 120.0];
/// How far a rate may be from a usual one, or a gap from whole frames, as a share.
const TOLERANCE: f64 = 0.06;

/// The gaps between some events.
#[derive(Default)]
pub(crate) struct Gaps(Vec<f64>);

impl Gaps {
    /// Takes an event, and the time of the one before it on the same connection, which it updates.
    pub fn add(&mut self, before: &mut Option<f64>, seconds: f64) {
        let gap = before.replace(seconds).map_or(0.0, |before| seconds - before);
        if gap > SAME_FRAME && self.0.len() < MEASURED_GAPS {
            self.0.push(gap);
        }
    }

    /// The median, which lost packets do not move.
    pub fn usual(&self) -> Option<f64> {
        let mut gaps = self.0.clone();
        gaps.sort_by(f64::total_cmp);
        gaps.get(gaps.len() / 2).copied()
    }

    /// The tick rate of a server whose packets came with these gaps, and that sent an actor `busiest`
    /// times a second.
    pub fn tick_rate(&self, busiest: f64) -> u32 {
        let least = self.usual().map_or(30.0, |gap| 1.0 / gap).max(busiest);
        let possible = || USUAL_RATES.into_iter().filter(|rate| *rate >= least * (1.0 - TOLERANCE));
        // A server with little to send skips frames, but its gaps are still whole frames.
        let exact = possible().find(|&rate| self.are_whole_frames(rate));
        let near = possible().find(|&rate| rate <= least * (1.0 + TOLERANCE));
        exact.or(near).unwrap_or(least.round()).clamp(1.0, 500.0) as u32
    }

    fn are_whole_frames(&self, rate: f64) -> bool {
        let is_whole = |gap: &&f64| (*gap * rate - (*gap * rate).round()).abs() <= TOLERANCE;
        10 * self.0.iter().filter(is_whole).count() >= 9 * self.0.len()
    }
}
