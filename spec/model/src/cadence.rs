//! The server's half of the sync design: what is collected, and whose turn it is.
//!
//! ```
//! use posewire_model::cadence::{Countdown, NO_PAWN, Replicator};
//!
//! let mut replicator = Replicator::new(3, NO_PAWN);
//! let mut connection = Countdown::default();
//! let counts = [0, 1, 2, 3, 4].map(|frame| {
//!     replicator.collect(frame, [(7, None)]);
//!     replicator.message(&mut connection).len()
//! });
//! assert_eq!(counts, [1, 0, 0, 1, 0]);
//! ```

use crate::predict::{Pose, Sample};

/// A location for players with no pawn that both dialects carry exactly: 10 km below the origin.
pub const NO_PAWN: [f64; 3] = [0.0, 0.0, -1_000_000.0];

/// The one actor that gathers every player for every connection.
#[derive(Clone, Debug)]
pub struct Replicator {
    interval: u32,
    no_pawn: [f64; 3],
    collected_in: Option<u64>,
    elapsed: i64,
    records: Vec<Sample>,
}

/// One connection's wait for its next message. A new one is due at once (`cadence.countdown`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Countdown {
    frames_left: i64,
    counted_in: Option<u64>,
    is_due: bool,
}

impl Replicator {
    /// A replicator that sends each connection a message every `interval` frames.
    pub fn new(interval: u32, no_pawn: [f64; 3]) -> Self {
        Self { interval, no_pawn, collected_in: None, elapsed: 1, records: Vec::new() }
    }

    /// Takes each player's UID and pawn, unless that was already done in this frame
    /// (`cadence.collect`). Says whether it took them, which is when to encode them.
    pub fn collect(
        &mut self,
        frame: u64,
        players: impl IntoIterator<Item = (u64, Option<Pose>)>,
    ) -> bool {
        if self.collected_in == Some(frame) {
            return false;
        }
        let since = frame.saturating_sub(self.collected_in.unwrap_or(frame));
        self.elapsed = since.clamp(1, u64::from(self.interval) + 1) as i64;
        self.collected_in = Some(frame);
        let no_pawn = Pose { location: self.no_pawn, yaw: 0.0 };
        let record =
            |(uid, pawn): (u64, Option<Pose>)| Sample { uid, pose: pawn.unwrap_or(no_pawn) };
        self.records.clear();
        self.records.extend(players.into_iter().map(record));
        true
    }

    /// What was last collected.
    pub fn records(&self) -> &[Sample] {
        &self.records
    }

    /// The records to send this connection now: all of them, or none (`cadence.off-turn`).
    pub fn message(&self, countdown: &mut Countdown) -> &[Sample] {
        if countdown.counted_in != self.collected_in {
            countdown.counted_in = self.collected_in;
            countdown.frames_left -= self.elapsed;
            countdown.is_due = countdown.frames_left <= 0;
            if countdown.is_due {
                countdown.frames_left = self.interval.into();
            }
        }
        if countdown.is_due { &self.records } else { &[] }
    }
}
