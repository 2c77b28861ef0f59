//! How long packets wait before they are read, over all connections.

use std::collections::VecDeque;
use std::time::Duration;

use crate::{Datagram, limits};

/// The connection of each waiting packet, in the order that they came.
pub struct Schedule<Key> {
    turns: VecDeque<(Key, Option<Duration>)>,
    waiting_bytes: usize,
}

impl<Key> Schedule<Key> {
    pub fn new() -> Self {
        Self { turns: VecDeque::new(), waiting_bytes: 0 }
    }

    pub fn push(&mut self, connection: Key, datagram: &Datagram) {
        self.turns.push_back((connection, datagram.time));
        self.waiting_bytes += datagram.payload.len();
    }

    /// Whether the oldest packet has waited long enough, or has to make room.
    pub fn is_due(&self, now: Option<Duration>, is_undecided: impl Fn(&Key) -> bool) -> bool {
        let Some((connection, time)) = self.turns.front() else { return false };
        let waited = now.zip(*time).map_or(Duration::ZERO, |(now, time)| now.abs_diff(time));
        self.turns.len() > limits::WAITING_PACKETS
            || self.waiting_bytes > limits::WAITING_BYTES
            || waited > limits::WAIT_FOR_DETECTION
            || waited > limits::WAIT && !is_undecided(connection)
    }

    /// Whose turn it is. The connection chooses the packet, which is then to be released.
    pub fn next_turn(&mut self) -> Option<Key> {
        self.turns.pop_front().map(|(connection, _)| connection)
    }

    pub fn release(&mut self, datagram: &Datagram) {
        self.waiting_bytes -= datagram.payload.len();
    }
}
