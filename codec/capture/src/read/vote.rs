//! Works out the framing, and which end is the server, by trying each on the same packets.

use std::net::SocketAddr;

use posewire::NetVersion;

use super::assembly::Carrier;
use super::link::{Context, Link};
use super::packet::peek_header;
use crate::framing::{EARLY_MOVEMENT, LATE_MOVEMENT, PACKET_SEQUENCE_BITS, distance};
use crate::options::DEFAULT_PORT;
use crate::{Datagram, Framing, Options};

/// A candidate this far behind the leader is dropped.
const MARGIN: i64 = 8;
/// The head start of the end that has the usual port.
const PORT_SCORE: i64 = 4;

/// For each layout of packets and vectors: whether it has session ids, and one version for each way
/// in which its payloads can then differ, the likeliest first.
const FAMILIES: [(bool, &[u32]); 4] =
    [(true, &[43]), (true, &[34, 28, 35]), (false, &[17, 16, 18]), (false, &[23])];

/// Candidates in order of their scores, and among equals in order of likelihood. Never empty.
pub(super) struct Ballot<T>(Vec<(T, i64)>);

impl<T> Ballot<T> {
    pub fn new(candidates: impl IntoIterator<Item = (T, i64)>) -> Self {
        let mut ballot = Self(candidates.into_iter().collect());
        ballot.count(|_| 0);
        ballot
    }

    pub fn leader(&self) -> &T {
        &self.0[0].0
    }

    pub fn candidates(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(candidate, _)| candidate)
    }

    /// The leader, and all that are level with it.
    pub fn tied(&self) -> impl Iterator<Item = &T> {
        self.0.iter().take_while(|(_, score)| *score == self.0[0].1).map(|(candidate, _)| candidate)
    }

    pub fn is_settled(&self) -> bool {
        self.0.len() == 1
    }

    pub fn count(&mut self, score: impl Fn(&T) -> i64) {
        self.0.iter_mut().for_each(|(candidate, total)| *total += score(candidate));
        self.0.sort_by_key(|(_, total)| -total);
        let best = self.0[0].1;
        self.0.retain(|(_, total)| best - total < MARGIN);
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Guess {
    pub variants: Vec<Framing>,
    pub server: SocketAddr,
    pub client: SocketAddr,
}

impl Guess {
    pub fn link(&self) -> Link {
        Link::new(self.variants.clone(), self.server, self.client)
    }

    /// The client's, and then the server's, each by sequence.
    fn in_order<'a>(&self, datagrams: impl Iterator<Item = &'a Datagram>) -> Vec<&'a Datagram> {
        let (mut datagrams, mut firsts): (Vec<_>, _) = (datagrams.collect(), [None; 2]);
        datagrams.sort_by_cached_key(|datagram| {
            let from_server = datagram.from == self.server;
            let sequence =
                peek_header(&datagram.payload, &self.variants[0]).map(|header| header.sequence);
            let first = &mut firsts[usize::from(from_server)];
            (
                from_server,
                sequence.map(|own| distance(*first.get_or_insert(own), own, PACKET_SEQUENCE_BITS)),
            )
        });
        datagrams
    }

    /// How well it reads some packets, knowing nothing of any before them.
    pub fn score<'a>(
        &self,
        options: &Options,
        datagrams: impl Iterator<Item = &'a Datagram>,
    ) -> i64 {
        let (mut link, mut records) = (self.link(), Vec::new());
        for datagram in self.in_order(datagrams) {
            link.take(
                datagram,
                &mut Context {
                    options,
                    records: &mut records,
                    notes: None,
                    carrier: Carrier::default(),
                    fault: None,
                },
            );
            records.clear();
        }
        link.score
    }
}

/// Every family of framings that the options allow.
pub(super) fn families(options: &Options) -> Vec<Vec<Framing>> {
    let given = options.version.map(|version| [version.0]);
    let families: Vec<(bool, &[u32])> = match (&given, options.session_ids) {
        (Some(version), Some(ids)) => vec![(ids, version)],
        (Some(version @ [..=23]), None) => vec![(false, version)],
        (Some(version @ [24..=31]), None) => vec![(true, version), (false, version)],
        (Some(version), None) => vec![(true, version)],
        (None, ids) => {
            FAMILIES.iter().map(|&(usual, versions)| (ids.unwrap_or(usual), versions)).collect()
        }
    };
    let variants = |(ids, versions): (bool, &[u32])| {
        let framings = versions.iter().map(|&version| options.framing(NetVersion(version), ids));
        let both_tables =
            |framing: Framing| {
                let other = EARLY_MOVEMENT + LATE_MOVEMENT - framing.movement_handle;
                let is_known = framing.version.0 < 23
                    || options.version.is_some_and(|version| version.0 >= 43);
                [framing, Framing { movement_handle: other, ..framing }]
                    .into_iter()
                    .take(if is_known { 1 } else { 2 })
            };
        framings.flat_map(both_tables).collect()
    };
    families.into_iter().map(variants).collect()
}

pub(super) fn guesses(
    options: &Options,
    families: &[Vec<Framing>],
    ends: [SocketAddr; 2],
) -> Ballot<Guess> {
    // A client's port is picked from the top of the range.
    let [low, high] = if ends[0].port() <= ends[1].port() { ends } else { [ends[1], ends[0]] };
    let roles = [(low, high), (high, low)].into_iter().filter(|(server, _)| {
        options.port.is_none_or(|port| port == server.port()) || low.ip().is_unspecified()
    });
    Ballot::new(roles.flat_map(|(server, client)| {
        let head_start = if server.port() == DEFAULT_PORT { PORT_SCORE } else { 0 };
        families
            .iter()
            .map(move |variants| (Guess { variants: variants.clone(), server, client }, head_start))
    }))
}
