//! The sequences and acknowledgements of one end of a connection.

use std::collections::HashMap;

use crate::framing::{BUNCH_SEQUENCE_BITS, PACKET_SEQUENCE_BITS, packet_distance};

pub(super) struct End {
    pub first_sequence: u16,
    pub next_sequence: u16,
    /// The newest of the peer's packets that has arrived.
    pub acked: u16,
    /// A bit for each packet, counting back from that one, that has arrived.
    history: u128,
    last_reliable: HashMap<u32, u16>,
}

impl End {
    /// From the first packet sequences of this end and of its peer.
    pub fn new(own: u16, peer: u16) -> Self {
        let first_sequence = wrapped(own, PACKET_SEQUENCE_BITS);
        Self {
            first_sequence,
            next_sequence: first_sequence,
            acked: wrapped(peer.wrapping_sub(1), PACKET_SEQUENCE_BITS),
            history: 0,
            last_reliable: HashMap::new(),
        }
    }

    pub fn take_packet_sequence(&mut self) -> u16 {
        let sequence = self.next_sequence;
        self.next_sequence = wrapped(sequence + 1, PACKET_SEQUENCE_BITS);
        sequence
    }

    pub fn take_bunch_sequence(&mut self, channel: u32) -> u16 {
        let last = self.last_reliable.entry(channel).or_insert(self.first_sequence);
        *last = wrapped(*last + 1, BUNCH_SEQUENCE_BITS);
        *last
    }

    /// Says whether it takes one of the peer's packets: it drops one that is late.
    pub fn receive(&mut self, sequence: u16) -> bool {
        let ahead = packet_distance(self.acked, sequence);
        if ahead > 0 {
            self.acked = sequence;
            self.history = self.history.checked_shl(ahead as u32).unwrap_or(0) | 1;
        }
        ahead > 0
    }

    pub fn history_words(&self) -> [u32; 4] {
        [0, 32, 64, 96].map(|shift| (self.history >> shift) as u32)
    }

    /// Whether the first word of the history would leave out a loss.
    pub fn has_older_loss(&self) -> bool {
        let older = self.history >> 32;
        older.trailing_ones() != older.count_ones()
    }
}

fn wrapped(sequence: u16, bits: u32) -> u16 {
    sequence % (1 << bits)
}
