//! One pair of addresses' packets, which wait before they are read.
//!
//! By the time a packet's turn comes, those after it have shown whether it overtook another, and
//! whether it arrived.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::num::NonZeroU16;

use super::header::Parser;
use super::packet::Packet;
use super::session::{Place, Sent, Sessions};
use crate::framing::packet_distance;
use crate::limits;
use crate::read::bunch::value::PacketInfo;
use crate::read::content::control;
use crate::read::datagram::arrived::Arrived;
use crate::read::datagram::sides::Sides;

#[derive(Default)]
pub struct Queue {
    waiting: VecDeque<Waiting>,
    /// How many of those, from the front, have had their headers read.
    headers_read: usize,
    sides: Sides,
    is_after_handshake: bool,
    pub sessions: Sessions,
}

pub struct Waiting {
    pub arrived: Arrived,
    pub from_server: bool,
    /// Only a data packet has one.
    pub place: Option<Place>,
    /// It left the queue ahead of a packet that had overtaken it.
    pub was_overtaken: bool,
}

impl Queue {
    pub fn push(&mut self, arrived: Arrived) {
        let waiting = Waiting { arrived, from_server: true, place: None, was_overtaken: false };
        if self.waiting.capacity() == 0 {
            // Most flows of other traffic have one datagram.
            self.waiting.reserve_exact(1);
        }
        self.waiting.push_back(waiting);
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn get(&self, index: usize) -> Option<&Waiting> {
        self.waiting.get(index)
    }

    /// The next few datagrams, in the order that they came.
    pub fn upcoming(&self) -> impl Iterator<Item = &Arrived> {
        self.waiting.iter().take(limits::LOOK_AHEAD).map(|waiting| &waiting.arrived)
    }

    /// For when the framing, or the server, turns out to be another.
    pub fn forget_headers(&mut self) {
        *self = Self { waiting: std::mem::take(&mut self.waiting), ..Self::default() };
    }

    pub fn has_new(&self) -> bool {
        self.headers_read < self.waiting.len()
    }

    /// Learns the sender and the session of each new packet, and from the client's which of the
    /// server's arrived.
    pub fn read_headers(&mut self, parser: Parser<'_>, server: SocketAddr) {
        let is_bare = server.ip().is_unspecified();
        let room = if is_bare { limits::LISTED_SESSIONS } else { limits::SESSIONS };
        if is_bare {
            let new = self.waiting.range(self.headers_read..);
            self.sides.look_ahead(new.map(|waiting| &waiting.arrived), parser);
        }
        for waiting in self.waiting.range_mut(self.headers_read..) {
            let datagram = &waiting.arrived.datagram;
            let bytes = &datagram.payload;
            let from_server = self.sides.sender(&waiting.arrived, parser) == server;
            let header = parser.peek_header(bytes, from_server).filter(|_| !datagram.is_cut);
            waiting.from_server = from_server;
            waiting.place = header.map(|header| {
                // A client that has had no packet yet says so.
                let may_be_first = self.is_after_handshake || header.acks().next().is_none();
                let may_start = !from_server && may_be_first && holds_hello(parser, bytes);
                let fingerprint = NonZeroU16::new(waiting.arrived.fingerprint as u16);
                let fingerprint = fingerprint.unwrap_or(NonZeroU16::MIN);
                self.sessions.place(&Sent { header, from_server, fingerprint, may_start }, room)
            });
            if !from_server {
                self.is_after_handshake = header.is_none();
            }
        }
        self.headers_read = self.waiting.len();
    }

    /// Where the packet is that is to be read next: the first in line, or the earliest that it has
    /// overtaken. `ahead` says how far a packet is ahead of the last that was read from its end.
    pub fn next(&self, ahead: impl Fn(Place, bool) -> Option<i16>) -> usize {
        self.find_overtaken(ahead).unwrap_or(0)
    }

    /// Whether it is the server's, and the client can still say whether it arrived.
    pub fn awaits_ack(&self, packet: &Waiting) -> bool {
        let place = packet.place.filter(|place| packet.from_server && !place.is_copy);
        place.is_some_and(|Place { session, sequence, .. }| {
            self.sessions.get(session).is_some_and(|it| it.may_yet_acknowledge(sequence))
        })
    }

    pub fn remove(&mut self, index: usize) -> Option<Waiting> {
        let mut next = self.waiting.remove(index)?;
        next.was_overtaken = index > 0;
        self.headers_read = self.headers_read.saturating_sub(1);
        if self.waiting.capacity() > 4 * self.waiting.len() + limits::LOOK_AHEAD {
            // Else each connection would keep the room of its busiest moment.
            self.waiting.shrink_to(2 * self.waiting.len());
        }
        Some(next)
    }

    fn find_overtaken(&self, ahead: impl Fn(Place, bool) -> Option<i16>) -> Option<usize> {
        let first = self.waiting.front()?;
        let place = first.place.filter(|place| !place.is_copy)?;
        let gap = ahead(place, first.from_server).map_or(limits::LOOK_AHEAD as i16, |it| it - 1);
        if gap <= 0 {
            return None;
        }
        let behind = |other: &Waiting| {
            let its = other.place.filter(|its| its.session == place.session && !its.is_copy)?;
            (other.from_server == first.from_server)
                .then(|| packet_distance(its.sequence, place.sequence))
        };
        let upcoming = self.waiting.iter().take(limits::LOOK_AHEAD).enumerate();
        upcoming
            .filter_map(|(index, other)| Some((index, behind(other)?)))
            .filter(|(_, behind)| (1..=gap).contains(behind))
            .min_by_key(|&(_, behind)| Reverse(behind))
            .map(|(index, _)| index)
    }
}

fn holds_hello(parser: Parser<'_>, bytes: &[u8]) -> bool {
    let packet = parser.parse(bytes, PacketInfo::default(), None);
    matches!(packet, Ok(Packet::Data(_, bunches)) if bunches.iter().any(control::is_hello))
}
