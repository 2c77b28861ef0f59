//! Which of one direction's packets have been seen.

use crate::framing::{PACKET_SEQUENCE_BITS, distance};

/// A packet further than this from the newest is taken to start a new run of numbers.
const REACH: i16 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arrival {
    /// After a gap of this many packets.
    Next(u32),
    /// It fills an earlier gap.
    Late,
    Duplicate,
    /// Unrelated to those before it.
    Restart,
}

#[derive(Default)]
pub(super) struct Window {
    newest: Option<u16>,
    /// By sequence, modulo the reach.
    seen: [u64; REACH as usize / 64],
}

impl Window {
    /// How far a sequence is ahead of the newest.
    pub fn ahead(&self, sequence: u16) -> Option<i16> {
        self.newest.map(|newest| distance(newest, sequence, PACKET_SEQUENCE_BITS))
    }

    pub fn accept(&mut self, sequence: u16) -> Arrival {
        let place = |sequence: u16| {
            (usize::from(sequence / 64) % (REACH as usize / 64), 1u64 << (sequence % 64))
        };
        let (word, bit) = place(sequence);
        let arrival = match self.ahead(sequence) {
            None => Arrival::Next(0),
            Some(ahead) if ahead.abs() >= REACH => Arrival::Restart,
            Some(..=0) if self.seen[word] & bit != 0 => Arrival::Duplicate,
            Some(..=0) => Arrival::Late,
            Some(ahead) => Arrival::Next(ahead as u32 - 1),
        };
        match arrival {
            Arrival::Restart => *self = Self { newest: Some(sequence), ..Self::default() },
            Arrival::Next(gap) => {
                for (word, bit) in (1..=gap as u16).map(|back| place(sequence.wrapping_sub(back))) {
                    self.seen[word] &= !bit;
                }
                self.newest = Some(sequence);
            }
            Arrival::Late | Arrival::Duplicate => {}
        }
        self.seen[word] |= bit;
        arrival
    }
}
