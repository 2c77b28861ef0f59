//! One connection's packets, which wait a little before they are read.
//!
//! By the time a packet's turn comes, those after it have shown whether it overtook another, and
//! whether it arrived.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::net::SocketAddr;

use super::packet::peek_header;
use super::window::Windows;
use crate::framing::packet_distance;
use crate::generated::PacketHeader;
use crate::{Datagram, Framing, limits};

/// The header's four bits of count allow more, but the engine reads no more (`packet.header`).
const HISTORY_WORDS: usize = 8;

#[derive(Default)]
pub struct Queue {
    waiting: VecDeque<Waiting>,
    /// How many of those, from the front, have had their headers read.
    headers_read: usize,
}

pub struct Waiting {
    pub datagram: Datagram,
    /// The client says that it never arrived.
    pub is_unacknowledged: bool,
    /// It left the queue ahead of a packet that had overtaken it.
    pub was_overtaken: bool,
    sequence: Option<u16>,
}

impl Queue {
    pub fn push(&mut self, datagram: Datagram) {
        self.waiting.push_back(Waiting {
            datagram,
            is_unacknowledged: false,
            was_overtaken: false,
            sequence: None,
        });
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The next few datagrams, in the order that they came.
    pub fn upcoming(&self) -> impl ExactSizeIterator<Item = &Datagram> + Clone {
        self.waiting.iter().take(limits::LOOK_AHEAD).map(|waiting| &waiting.datagram)
    }

    /// For when the framing, or the server, turns out to be another.
    pub fn forget_headers(&mut self) {
        self.headers_read = 0;
    }

    /// Takes the packet that is to be read next.
    pub fn pop(
        &mut self,
        framing: &Framing,
        server: SocketAddr,
        windows: &Windows,
    ) -> Option<Waiting> {
        self.read_headers(framing, server);
        let overtaken = self.find_overtaken(server, windows);
        let mut next = self.waiting.remove(overtaken.unwrap_or(0))?;
        next.was_overtaken = overtaken.is_some();
        self.headers_read -= 1;
        if self.waiting.capacity() > 4 * self.waiting.len() + limits::LOOK_AHEAD {
            // Else each connection would keep the room of its busiest moment.
            self.waiting.shrink_to(2 * self.waiting.len());
        }
        Some(next)
    }

    /// Learns the sequence of each new packet, and from the client's which of the server's arrived.
    fn read_headers(&mut self, framing: &Framing, server: SocketAddr) {
        for index in self.headers_read..self.waiting.len() {
            let datagram = &self.waiting[index].datagram;
            let header = peek_header(&datagram.payload, framing).filter(|_| !datagram.is_cut);
            let from_client = header.filter(|_| datagram.from != server);
            let acks = from_client.and_then(|header| Acks::with_a_loss(&header));
            self.waiting[index].sequence = header.map(|header| header.sequence);
            if let Some(acks) = acks {
                self.apply(&acks, index, server);
            }
        }
        self.headers_read = self.waiting.len();
    }

    /// Marks the server's packets that came before the client's at `index`.
    fn apply(&mut self, acks: &Acks, index: usize, server: SocketAddr) {
        let reach = acks.packets + 4 * limits::LOOK_AHEAD;
        let earlier = self.waiting.range_mut(..index).rev().take(reach);
        for packet in earlier.filter(|packet| packet.datagram.from == server) {
            if let Some(has_arrived) = packet.sequence.and_then(|it| acks.has_arrived(it)) {
                packet.is_unacknowledged = !has_arrived;
            }
        }
    }

    /// Where the earliest packet is that the first in line has overtaken.
    fn find_overtaken(&self, server: SocketAddr, windows: &Windows) -> Option<usize> {
        let first = self.waiting.front()?;
        let sequence = first.sequence?;
        let sender = first.datagram.from;
        let ahead = windows.ahead(sender == server, sequence);
        let gap = ahead.map_or(limits::LOOK_AHEAD as i16, |ahead| ahead - 1);
        if gap <= 0 {
            return None;
        }
        let upcoming = self.waiting.iter().take(limits::LOOK_AHEAD).enumerate();
        upcoming
            .filter(|(_, other)| other.datagram.from == sender)
            .filter_map(|(index, other)| Some((index, packet_distance(other.sequence?, sequence))))
            .filter(|(_, behind)| (1..=gap).contains(behind))
            .min_by_key(|&(_, behind)| Reverse(behind))
            .map(|(index, _)| index)
    }
}

/// Which of its peer's packets one end says have arrived (`packet.ack`).
struct Acks {
    newest: u16,
    /// A bit for each packet, counting back from the newest.
    history: [u32; HISTORY_WORDS],
    /// How many packets the history covers.
    packets: usize,
}

impl Acks {
    /// `None` if the header tells of no loss, or of no arrival yet.
    fn with_a_loss(header: &PacketHeader<'_>) -> Option<Self> {
        let newest_has_arrived = header.history.iter().next()? & 1 == 1;
        if !newest_has_arrived || header.history.iter().all(|word| word == u32::MAX) {
            return None;
        }
        let mut acks = Self { newest: header.acked, history: [0; HISTORY_WORDS], packets: 0 };
        for (slot, word) in acks.history.iter_mut().zip(header.history.iter()) {
            *slot = word;
            acks.packets += 32;
        }
        Some(acks)
    }

    fn has_arrived(&self, sequence: u16) -> Option<bool> {
        let age = usize::try_from(packet_distance(sequence, self.newest)).ok()?;
        (age < self.packets).then(|| self.history[age / 32] >> (age % 32) & 1 == 1)
    }
}
