//! How long packets wait before they are read, over all connections.
//!
//! Each packet earns its connection a turn, which comes after a short wait. A connection that is
//! not ready then is put off, and the others go on without it.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::limits;
use crate::read::datagram::arrived::{Arrived, Ends};

/// When a packet came: its place among all, and the time by a clock that never jumps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket {
    place: u64,
    time: Duration,
}

#[derive(Default)]
pub struct Schedule {
    turns: VecDeque<(Ends, Duration, usize)>,
    /// Of the packets whose turn has not come.
    turn_bytes: usize,
    /// Of all packets that have not been read.
    held_bytes: usize,
    /// The connections that have been put off, by when that was.
    put_off: BTreeMap<Ticket, Ends>,
    issued: u64,
    latest: Option<Duration>,
    now: Duration,
}

impl Schedule {
    pub fn push(&mut self, ends: Ends, arrived: &Arrived) {
        if let Some(time) = arrived.steady_time {
            let latest = self.latest.unwrap_or(time);
            // A clock that is set forward must not end every wait at once.
            self.now += time.saturating_sub(latest).min(limits::WAIT + limits::WAIT);
            self.latest = Some(latest.max(time));
        }
        let bytes = arrived.datagram.payload.len();
        self.turns.push_back((ends, self.now, bytes));
        self.turn_bytes += bytes;
        self.held_bytes += bytes + limits::PACKET_BYTES;
    }

    pub fn release(&mut self, arrived: &Arrived) {
        self.held_bytes -= arrived.datagram.payload.len() + limits::PACKET_BYTES;
    }

    /// Whose turn it is, if the oldest has waited long enough or has to make room.
    pub fn due_turn(&mut self) -> Option<Ends> {
        let (_, time, _) = self.turns.front()?;
        let is_due = self.turns.len() > limits::WAITING_PACKETS
            || self.turn_bytes > limits::WAITING_BYTES
            || self.now - *time > limits::WAIT;
        if is_due { self.next_turn() } else { None }
    }

    pub fn next_turn(&mut self) -> Option<Ends> {
        let (ends, _, bytes) = self.turns.pop_front()?;
        self.turn_bytes -= bytes;
        Some(ends)
    }

    pub fn put_off(&mut self, ends: Ends) -> Ticket {
        self.issued += 1;
        let ticket = Ticket { place: self.issued, time: self.now };
        self.put_off.insert(ticket, ends);
        ticket
    }

    pub fn resume(&mut self, ticket: Ticket) {
        self.put_off.remove(&ticket);
    }

    /// The connection that has been put off longest, and whether it can wait no longer.
    pub fn longest_put_off(&self) -> Option<(Ends, bool)> {
        let (ticket, ends) = self.put_off.first_key_value()?;
        let is_overdue =
            self.held_bytes > limits::HELD_BYTES || self.waited(*ticket) > limits::WAIT_FOR_ACK;
        Some((*ends, is_overdue))
    }

    /// Whether so many are put off that other traffic must not add to them.
    pub fn is_crowded(&self) -> bool {
        self.put_off.len() >= limits::CONNECTIONS
    }

    pub fn waited(&self, ticket: Ticket) -> Duration {
        self.now - ticket.time
    }
}
