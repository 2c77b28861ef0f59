//! One connection's packets, which wait a little before they are read.
//!
//! By the time a packet's turn comes, those after it have shown which engine sent it, whether it
//! overtook another, and whether it arrived.

use std::collections::VecDeque;
use std::net::SocketAddr;

use super::assembly::Carrier;
use super::explain::{Explanation, Notes};
use super::link::{Context, Link};
use super::packet::peek_header;
use super::vote::{Ballot, Guess, guesses};
use crate::framing::{PACKET_SEQUENCE_BITS, distance};
use crate::generated::PacketHeader;
use crate::summary::ConnectionSummary;
use crate::{Datagram, Framing, Options, Record, limits};

pub(super) struct Connection {
    waiting: VecDeque<Waiting>,
    /// How many of those, from the front, have had their headers read; and how many have voted.
    headers_read: usize,
    voted: usize,
    guesses: Ballot<Guess>,
    pub link: Link,
    /// The number of its latest packet.
    pub last_seen: u64,
}

struct Waiting {
    datagram: Datagram,
    sequence: Option<u16>,
    is_unacknowledged: bool,
}

impl Connection {
    pub fn new(options: &Options, families: &[Vec<Framing>], ends: [SocketAddr; 2]) -> Self {
        let guesses = guesses(options, families, ends);
        Self {
            waiting: VecDeque::new(),
            headers_read: 0,
            voted: 0,
            link: guesses.leader().link(),
            guesses,
            last_seen: 0,
        }
    }

    pub fn push(&mut self, datagram: Datagram) {
        self.last_seen = datagram.number;
        self.waiting.push_back(Waiting { datagram, sequence: None, is_unacknowledged: false });
    }

    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Whether more packets might still change how vectors are read, or whose packets are.
    pub fn is_undecided(&self) -> bool {
        let key = |guess: &Guess| (guess.server, guess.variants[0].version.dialect());
        self.guesses.candidates().any(|guess| key(guess) != key(self.guesses.leader()))
    }

    /// Reads the packet whose turn it is, and says how many bytes that frees.
    pub fn step(
        &mut self,
        options: &Options,
        records: &mut Vec<Record>,
        explain: impl FnOnce(u64) -> Option<Notes>,
    ) -> (usize, Option<Explanation>) {
        self.vote(options);
        self.read_headers();
        let turn = self.overtaken().unwrap_or(0);
        let Some(Waiting { datagram, is_unacknowledged, .. }) = self.waiting.remove(turn) else {
            return (0, None);
        };
        (self.headers_read, self.voted) = (self.headers_read - 1, self.voted.saturating_sub(1));
        if self.waiting.capacity() > 4 * self.waiting.len() + limits::LOOK_AHEAD {
            // Else each connection would keep the room of its busiest moment.
            self.waiting.shrink_to(2 * self.waiting.len());
        }
        let from_server = datagram.from == self.link.summary.server;
        self.link.summary.traffic(from_server).reordered += u64::from(turn > 0);
        let carrier = Carrier {
            sequence: 0,
            number: datagram.number,
            time: datagram.time,
            is_unacknowledged,
        };
        let mut notes = explain(datagram.number);
        let mut context = Context { options, records, notes: notes.as_mut(), carrier, fault: None };
        self.link.take(&datagram, &mut context);
        let (fault, framing) = (context.fault, *self.link.variants.leader());
        let explanation = notes.map(|notes| Explanation {
            packet: datagram.number,
            from_server,
            framing,
            fields: notes.fields,
            fault,
        });
        (datagram.payload.len(), explanation)
    }

    pub fn finish(&mut self, options: &Options, records: &mut Vec<Record>) {
        let carrier = Carrier {
            number: self.last_seen,
            time: self.link.summary.times.map(|(_, last)| last),
            ..Carrier::default()
        };
        self.link.finish(&mut Context { options, records, notes: None, carrier, fault: None });
    }

    pub fn summary(&self) -> ConnectionSummary {
        let mut summary = self.link.summary.clone();
        summary.alike = self
            .guesses
            .tied()
            .filter(|guess| guess.server == summary.server)
            .map(|guess| guess.variants[0].version)
            .collect();
        summary.alike.sort();
        summary.alike.dedup();
        summary
    }

    fn vote(&mut self, options: &Options) {
        if self.guesses.is_settled() || self.voted > 0 {
            return;
        }
        let (voters, before) =
            (self.waiting.iter().take(limits::LOOK_AHEAD), self.guesses.leader().clone());
        // The later half vote again, so that no packet is read on the word of itself alone.
        self.voted = voters.len().div_ceil(2);
        self.guesses
            .count(|guess| guess.score(options, voters.clone().map(|waiting| &waiting.datagram)));
        let leader = self.guesses.leader();
        if (leader.server, leader.variants[0].session_ids)
            != (before.server, before.variants[0].session_ids)
        {
            let old = std::mem::replace(&mut self.link, leader.link()).summary;
            self.link.summary.inherit(old);
            self.headers_read = 0;
        } else if *leader != before {
            self.link.variants = Ballot::new(leader.variants.iter().map(|&variant| (variant, 0)));
            self.link.summary.framing = leader.variants[0];
        }
    }

    /// Learns the sequence of each new packet, and from the client's which of the server's arrived.
    fn read_headers(&mut self) {
        let (framing, server) = (*self.link.variants.leader(), self.link.summary.server);
        for index in self.headers_read..self.waiting.len() {
            let datagram = &self.waiting[index].datagram;
            let header = peek_header(&datagram.payload, &framing).filter(|_| !datagram.is_cut);
            let sequence = header.map(|header| header.sequence);
            let tells_of_loss = |header: &PacketHeader<'_>| {
                header.history.iter().next().is_some_and(|newest| newest & 1 == 1)
                    && header.history.iter().any(|word| word != u32::MAX)
            };
            if let Some(header) = header.filter(|it| datagram.from != server && tells_of_loss(it)) {
                self.acknowledge(index, header.acked, &header.history.iter().collect::<Vec<_>>());
            }
            self.waiting[index].sequence = sequence;
        }
        self.headers_read = self.waiting.len();
    }

    /// `packet.ack`
    fn acknowledge(&mut self, index: usize, acked: u16, history: &[u32]) {
        let server = self.link.summary.server;
        let earlier =
            self.waiting.range_mut(..index).rev().take(32 * history.len() + 4 * limits::LOOK_AHEAD);
        for packet in earlier.filter(|packet| packet.datagram.from == server) {
            let age = packet.sequence.and_then(|sequence| {
                usize::try_from(distance(sequence, acked, PACKET_SEQUENCE_BITS)).ok()
            });
            if let Some((age, word)) = age.and_then(|age| Some((age, history.get(age / 32)?))) {
                packet.is_unacknowledged = word >> (age % 32) & 1 == 0;
            }
        }
    }

    /// Where the earliest packet is that the first in line has overtaken.
    fn overtaken(&self) -> Option<usize> {
        let first = self.waiting.front()?;
        let (sequence, from) = (first.sequence?, first.datagram.from);
        let gap = self
            .link
            .ahead(from == self.link.summary.server, sequence)
            .map_or(limits::LOOK_AHEAD as i16, |ahead| ahead - 1);
        let behind = |other: &Waiting| {
            other
                .sequence
                .filter(|_| other.datagram.from == from)
                .map(|other| distance(other, sequence, PACKET_SEQUENCE_BITS))
        };
        let others =
            self.waiting.iter().enumerate().take(if gap > 0 { limits::LOOK_AHEAD } else { 0 });
        let overtaken = others.filter_map(|(index, other)| {
            Some((behind(other).filter(|by| (1..=gap).contains(by))?, index))
        });
        overtaken.max_by_key(|&(by, index)| (by, std::cmp::Reverse(index))).map(|(_, index)| index)
    }
}
