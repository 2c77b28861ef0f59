//! Which packets have been seen: duplicates, gaps and new starts (`packet.duplicate`).

use crate::framing::{Directions, packet_distance};
use crate::limits::{self, SEQUENCE_REACH as REACH};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// It is the newest, and `gap` packets before it are missing.
    Next {
        gap: u32,
    },
    /// It fills an earlier gap.
    Late,
    /// It is from before the first, and `gap` packets between the two are missing.
    Earliest {
        gap: u32,
    },
    Duplicate,
    /// Unrelated to those before it.
    Restart,
}

#[derive(Default)]
pub struct Windows {
    windows: Directions<Window>,
    before_first: Option<u16>,
}

impl Windows {
    /// How far a sequence is ahead of the newest that its end has sent.
    pub fn ahead(&self, from_server: bool, sequence: u16) -> Option<i16> {
        self.windows.get(from_server).ahead(sequence)
    }

    /// Notes the server's first sequence, which a client's `Hello` gives away.
    pub fn expect_after(&mut self, sequence: u16) {
        self.before_first = Some(sequence);
    }

    pub fn accept(&mut self, from_server: bool, sequence: u16) -> Arrival {
        let window = self.windows.get_mut(from_server);
        if from_server && window.newest.is_none() {
            let is_near = |before: &u16| {
                (1..=limits::LOOK_AHEAD as i16).contains(&packet_distance(*before, sequence))
            };
            window.newest = self.before_first.filter(is_near);
        }
        window.accept(sequence)
    }
}

#[derive(Default)]
struct Window {
    newest: Option<u16>,
    /// How far that is from the first.
    span: u16,
    /// A bit for each sequence, modulo the reach.
    seen: [u64; REACH / 64],
}

impl Window {
    fn ahead(&self, sequence: u16) -> Option<i16> {
        self.newest.map(|newest| packet_distance(newest, sequence))
    }

    fn accept(&mut self, sequence: u16) -> Arrival {
        let (word, bit) = place(sequence);
        let arrival = match self.ahead(sequence) {
            None => Arrival::Next { gap: 0 },
            Some(ahead) if usize::from(ahead.unsigned_abs()) >= REACH => Arrival::Restart,
            Some(..=0) if self.seen[word] & bit != 0 => Arrival::Duplicate,
            Some(ahead @ ..=0) => match ahead.unsigned_abs().checked_sub(self.span) {
                Some(before @ 1..) => Arrival::Earliest { gap: u32::from(before) - 1 },
                _ => Arrival::Late,
            },
            Some(ahead) => Arrival::Next { gap: ahead as u32 - 1 },
        };
        match arrival {
            Arrival::Restart => *self = Self { newest: Some(sequence), ..Self::default() },
            Arrival::Next { gap } => {
                for back in 1..=gap as u16 {
                    let (word, bit) = place(sequence.wrapping_sub(back));
                    self.seen[word] &= !bit;
                }
                self.span = self.span.saturating_add(self.ahead(sequence).unwrap_or(0) as u16);
                self.newest = Some(sequence);
            }
            Arrival::Earliest { gap } => self.span += gap as u16 + 1,
            Arrival::Late | Arrival::Duplicate => {}
        }
        self.seen[word] |= bit;
        arrival
    }
}

/// The word of `Window::seen`, and the bit in it, that stand for a sequence.
fn place(sequence: u16) -> (usize, u64) {
    let index = usize::from(sequence) % REACH;
    (index / 64, 1 << (index % 64))
}
