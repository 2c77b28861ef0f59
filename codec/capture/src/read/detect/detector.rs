//! One connection's guesses at its family of framings and at its server, and their trials.

use std::net::SocketAddr;

use posewire::NetVersion;

use super::family::Family;
use super::ranking::Ranking;
use super::score::{self, Score};
use crate::framing::{Directions, packet_distance};
use crate::options::DEFAULT_PORT;
use crate::read::bunch::value::PacketInfo;
use crate::read::connection::packet::peek_header;
use crate::read::pipeline::{Pass, Pipeline};
use crate::{Datagram, Options};

#[derive(Clone, PartialEq)]
pub struct Guess {
    pub family: Family,
    pub server: SocketAddr,
    pub client: SocketAddr,
}

pub struct Detector {
    guesses: Ranking<Guess>,
    packets_until_trial: usize,
}

impl Detector {
    pub fn new(options: &Options, families: &[Family], mut ends: [SocketAddr; 2]) -> Self {
        // A client's port is picked from the top of the range.
        ends.sort_by_key(SocketAddr::port);
        let [low, high] = ends;
        let mut guesses = Vec::new();
        for (server, client) in [(low, high), (high, low)] {
            let has_other_port = options.port.is_some_and(|port| port != server.port());
            if has_other_port && !low.ip().is_unspecified() {
                continue;
            }
            let head_start = if server.port() == DEFAULT_PORT { score::USUAL_PORT } else { 0 };
            for family in families {
                guesses.push((Guess { family: family.clone(), server, client }, head_start));
            }
        }
        Self { guesses: Ranking::new(guesses), packets_until_trial: 0 }
    }

    pub fn leader(&self) -> &Guess {
        self.guesses.leader()
    }

    /// Whether more packets might still change how vectors are read, or whose packets are.
    pub fn is_undecided(&self) -> bool {
        let key = |guess: &Guess| (guess.server, guess.family.likeliest().version.dialect());
        self.guesses.candidates().any(|guess| key(guess) != key(self.leader()))
    }

    /// A version from each family that fits as well as the leader.
    pub fn alike(&self) -> Vec<NetVersion> {
        let alike = self.guesses.tied().filter(|guess| guess.server == self.leader().server);
        let mut versions: Vec<_> = alike.map(|guess| guess.family.likeliest().version).collect();
        versions.sort();
        versions.dedup();
        versions
    }

    /// Is called before each packet is read. If the lead changes, gives the guess that had it.
    pub fn look_ahead<'a>(
        &mut self,
        options: &Options,
        upcoming: impl ExactSizeIterator<Item = &'a Datagram> + Clone,
    ) -> Option<Guess> {
        if self.guesses.is_settled() {
            return None;
        }
        if self.packets_until_trial > 0 {
            self.packets_until_trial -= 1;
            return None;
        }
        // The later half are tried again, so that no packet is judged by itself alone.
        self.packets_until_trial = upcoming.len().div_ceil(2).saturating_sub(1);
        let before = self.leader().clone();
        self.guesses.add_scores(|guess| guess.trial(options, upcoming.clone().collect()));
        (before != *self.leader()).then_some(before)
    }
}

impl Guess {
    /// How well it reads some packets, knowing nothing of any before them.
    fn trial(&self, options: &Options, mut datagrams: Vec<&Datagram>) -> i64 {
        self.sort(&mut datagrams);
        let mut pipeline = Pipeline::new(self.family.ranking(), Score(0), self.client, options);
        for datagram in datagrams {
            let packet =
                PacketInfo { from_server: datagram.from == self.server, ..Default::default() };
            let mut pass = Pass { packet, options, records: None, notes: None };
            pipeline.read(&datagram.payload, datagram.is_cut, &mut pass);
        }
        pipeline.watcher.0
    }

    /// The client's, and then the server's, each by sequence.
    fn sort(&self, datagrams: &mut [&Datagram]) {
        let mut firsts = Directions::<Option<u16>>::default();
        datagrams.sort_by_cached_key(|datagram| {
            let from_server = datagram.from == self.server;
            let place = peek_header(&datagram.payload, self.family.likeliest()).map(|header| {
                let first = firsts.get_mut(from_server).get_or_insert(header.sequence);
                packet_distance(*first, header.sequence)
            });
            (from_server, place)
        });
    }
}
