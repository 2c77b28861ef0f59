//! Takes the backward steps out of a capture's times.

use std::time::Duration;

/// Several interfaces or threads stamp packets this far out of order, with no step of the clock.
const JITTER: Duration = Duration::from_millis(100);
/// Captures that are merged out of order take turns, each with a clock of its own.
const CLOCKS: usize = 8;

#[derive(Default)]
pub struct Clock {
    latest: Option<Duration>,
    /// The last interval between two datagrams, which stands in for the one across a step.
    interval: Duration,
    /// What is added to the capture's times now, and what was added before.
    shift: Duration,
    former_shifts: Vec<Duration>,
}

impl Clock {
    /// Gives the steady time, and how far the clock was set back if it just was.
    pub fn advance(&mut self, time: Duration) -> (Duration, Option<Duration>) {
        let latest = self.latest.unwrap_or(time);
        let fits = |shift: &Duration| time.saturating_add(*shift).abs_diff(latest) <= JITTER;
        let mut step = None;
        if !fits(&self.shift) {
            if let Some(former) = self.former_shifts.iter_mut().find(|shift| fits(shift)) {
                std::mem::swap(former, &mut self.shift);
            } else if time.saturating_add(self.shift) < latest {
                self.former_shifts.truncate(CLOCKS - 1);
                self.former_shifts.insert(0, self.shift);
                let shift = latest.saturating_add(self.interval) - time;
                step = Some(shift - self.shift);
                self.shift = shift;
            }
        }
        let steady = time.saturating_add(self.shift);
        if steady > latest {
            self.interval = (steady - latest).min(JITTER);
        }
        self.latest = Some(latest.max(steady));
        (steady, step)
    }
}
