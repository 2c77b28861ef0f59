//! Which packets have been seen: duplicates, gaps and new starts (`packet.duplicate`).

use crate::framing::{Directions, packet_distance};
use crate::limits;

/// A packet further than this from the newest is taken to start a new run of numbers.
const REACH: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// It is the newest, and `gap` packets before it are missing.
    Next {
        gap: u32,
    },
    /// It fills an earlier gap.
    Late,
    Duplicate,
    /// Unrelated to those before it.
    Restart,
}

#[derive(Default)]
pub struct Windows {
    windows: Directions<Window>,
    is_after_handshake: bool,
}

impl Windows {
    /// How far a sequence is ahead of the newest that its end has sent.
    pub fn ahead(&self, from_server: bool, sequence: u16) -> Option<i16> {
        self.windows.get(from_server).ahead(sequence)
    }

    pub fn accept_handshake(&mut self) {
        self.is_after_handshake = true;
    }

    /// Whether this data packet shows that the client has connected again from the same port.
    pub fn is_reconnection(&self, from_server: bool, sequence: u16) -> bool {
        let is_far = |ahead: i16| usize::from(ahead.unsigned_abs()) > limits::LOOK_AHEAD;
        self.is_after_handshake && self.ahead(from_server, sequence).is_some_and(is_far)
    }

    pub fn accept(&mut self, from_server: bool, sequence: u16) -> Arrival {
        self.is_after_handshake = false;
        self.windows.get_mut(from_server).accept(sequence)
    }
}

#[derive(Default)]
struct Window {
    newest: Option<u16>,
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
            Some(..=0) => Arrival::Late,
            Some(ahead) => Arrival::Next { gap: ahead as u32 - 1 },
        };
        match arrival {
            Arrival::Restart => *self = Self { newest: Some(sequence), ..Self::default() },
            Arrival::Next { gap } => {
                for back in 1..=gap as u16 {
                    let (word, bit) = place(sequence.wrapping_sub(back));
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

/// The word of `Window::seen`, and the bit in it, that stand for a sequence.
fn place(sequence: u16) -> (usize, u64) {
    let index = usize::from(sequence) % REACH;
    (index / 64, 1 << (index % 64))
}
