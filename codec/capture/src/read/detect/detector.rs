//! One flow's guesses at its framing and its server, and how far they can be trusted.

use std::net::SocketAddr;

use foldhash::HashMap;
use posewire::NetVersion;

use super::family::Family;
use super::fit::{ancient_steps, handshake_steps};
use super::ranking::Ranking;
use super::score;
use super::search::Search;
use super::trial::{Guess, Trial, rank};
use crate::file::BARE_ENDS;
use crate::options::DEFAULT_PORT;
use crate::read::content::Scratch;
use crate::read::datagram::arrived::Arrived;
use crate::summary::Signs;
use crate::{Error, Framing, Options, limits};

/// A known server's next connection is checked on this many packets.
const CHECKED_PACKETS: usize = 12;
/// Other protocols count up too, but hardly this often at the very bits of a header.
const ENOUGH_STEPS: u32 = 4;

/// What is known of all flows.
pub struct Knowledge {
    /// The families that the options allow.
    stock: Vec<Family>,
    /// Those that are still in the running for each server that has been read.
    servers: HashMap<SocketAddr, Vec<Family>>,
    /// What trials read with.
    scratch: Scratch,
}

impl Knowledge {
    /// Fails if an option is out of range.
    pub fn new(options: &Options) -> Result<Self, Error> {
        Ok(Self {
            stock: Family::all(options)?,
            servers: HashMap::default(),
            scratch: Scratch::default(),
        })
    }
}

/// What says that a flow is Unreal's, before its bytes do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    None,
    UsualPort,
    /// The user gave its port, or its datagrams.
    Given,
}

pub struct Detector {
    pub hint: Hint,
    /// The ways round that the two ends can be: server, and then client.
    directions: Vec<[SocketAddr; 2]>,
    guesses: Ranking<Guess>,
    /// The leader's framing is believed.
    pub is_trusted: bool,
    /// It is Unreal's, whether or not it can be read.
    pub is_unreal: bool,
    pub signs: Signs,
    fruitless_searches: u32,
    searches_to_skip: u32,
}

impl Detector {
    pub fn new(options: &Options, knowledge: &Knowledge, first: &Arrived) -> Self {
        let ends = first.ends();
        // A client's port is picked from the top of the range, so the lower is likelier the server's.
        let [low, high] = ends;
        let mut directions = vec![[low, high], [high, low]];
        if ends == BARE_ENDS {
            directions.truncate(if first.is_undirected() { 2 } else { 1 });
        } else if let Some(port) = options.port {
            directions.retain(|[server, _]| server.port() == port);
        }
        let hint = match ends.iter().any(|end| end.port() == DEFAULT_PORT) {
            _ if ends == BARE_ENDS || options.port.is_some() => Hint::Given,
            true => Hint::UsualPort,
            false => Hint::None,
        };
        Self {
            hint,
            guesses: guesses(&knowledge.stock, &directions),
            directions,
            is_trusted: false,
            is_unreal: hint == Hint::Given,
            signs: Signs::default(),
            fruitless_searches: 0,
            searches_to_skip: 0,
        }
    }

    pub fn leader(&self) -> &Guess {
        self.guesses.leader()
    }

    /// Whether more packets can teach it nothing, as long as they parse.
    pub fn is_settled(&self) -> bool {
        self.is_trusted && self.guesses.is_settled()
    }

    /// Whether more packets might still change how vectors are read, or whose packets are.
    pub fn is_undecided(&self) -> bool {
        let key = |guess: &Guess| (guess.server, guess.family.likeliest().version.dialect());
        !self.is_trusted || self.guesses.candidates().any(|guess| key(guess) != key(self.leader()))
    }

    /// A version from each family that fits as well as the leader.
    pub fn alike(&self) -> Vec<NetVersion> {
        let alike = self.guesses.tied().filter(|guess| guess.server == self.leader().server);
        let mut versions: Vec<_> = alike.map(|guess| guess.family.likeliest().version).collect();
        versions.sort();
        versions.dedup();
        versions
    }

    /// Learns from the packets that are to be read next.
    pub fn examine(&mut self, options: &Options, knowledge: &mut Knowledge, window: &[&Arrived]) {
        if !self.is_trusted && self.follows_known_server(options, knowledge, window) {
            return;
        }
        let mut trial = rank(&mut self.guesses, options, window, &mut knowledge.scratch);
        if !trial.fit.is_whole() && self.may_search(window) {
            trial = self.search(options, knowledge, window, &trial).unwrap_or(trial);
        }
        self.conclude(options, knowledge, window, trial);
    }

    /// The same when the first of them does not parse, though the framing is trusted.
    pub fn reconsider(
        &mut self,
        options: &Options,
        knowledge: &mut Knowledge,
        window: &[&Arrived],
    ) {
        if self.may_search(window) {
            let trial = rank(&mut self.guesses, options, window, &mut knowledge.scratch);
            let trial = self.search(options, knowledge, window, &trial).unwrap_or(trial);
            self.conclude(options, knowledge, window, trial);
        }
    }

    /// Takes over what other connections have shown of its server, if that reads it without fault.
    fn follows_known_server(
        &mut self,
        options: &Options,
        knowledge: &mut Knowledge,
        window: &[&Arrived],
    ) -> bool {
        let mut directions = self.directions.iter();
        let known = directions.find_map(|ends| Some((*ends, knowledge.servers.get(&ends[0])?)));
        let Some((direction, families)) = known else { return false };
        let mut known = guesses(families, &[direction]);
        let checked = &window[..window.len().min(CHECKED_PACKETS)];
        let trial = rank(&mut known, options, checked, &mut knowledge.scratch);
        let fits = trial.fit.is_whole() && trial.fit.parsed > 0 && trial.score.faults == 0;
        if fits {
            self.guesses = known;
            self.is_trusted = true;
            self.is_unreal = true;
        }
        fits
    }

    /// Searches grow rare in a flow that nothing fits, such as an encrypted one.
    fn may_search(&mut self, window: &[&Arrived]) -> bool {
        let is_due = self.searches_to_skip == 0;
        self.searches_to_skip = self.searches_to_skip.saturating_sub(1);
        is_due && (self.hint == Hint::Given || self.is_trusted || window.len() > 1)
    }

    /// Takes up framings that fit better than `current`, if the bytes prove them.
    fn search(
        &mut self,
        options: &Options,
        knowledge: &mut Knowledge,
        window: &[&Arrived],
        current: &Trial,
    ) -> Option<Trial> {
        let is_thorough = self.hint != Hint::None || self.is_unreal;
        let search = Search { options, window, is_thorough };
        let (header_starts, are_clear) = search.header_starts();
        self.signs.clear_headers |= are_clear;
        let families = match self.is_trusted {
            true => self.leader().family.with_relatives(&knowledge.stock),
            false => search.prefixes(&knowledge.stock, &header_starts),
        };
        let better = search.best(families, current.fit.score());
        self.fruitless_searches = (self.fruitless_searches + 1).min(12);
        self.searches_to_skip = (1 << self.fruitless_searches) / 16;
        if better.is_empty() {
            return None;
        }
        let leader = [[self.leader().server, self.leader().client]];
        let mut found = guesses(&better, if self.is_trusted { &leader } else { &self.directions });
        let trial = rank(&mut found, options, window, &mut knowledge.scratch);
        let parser = found.leader().parser(options);
        if !self.is_proof(&trial, &parser.framing, options) && handshake_steps(parser, window) < 2 {
            return None;
        }
        self.guesses = found;
        self.fruitless_searches = 0;
        self.searches_to_skip = 0;
        Some(trial)
    }

    /// Whether chance cannot explain a trial. The more framings were tried, the more that takes.
    fn is_proof(&self, trial: &Trial, framing: &Framing, options: &Options) -> bool {
        let Trial { fit, score, .. } = trial;
        let is_expected = self.is_trusted || *framing == options.framing_like(framing);
        let is_hinted = self.hint != Hint::None || self.is_unreal;
        let has_content = score.spawns > 0 || score.messages > 0 || score.movements >= 2;
        let is_enough = match (is_expected, is_hinted) {
            _ if has_content || fit.answers >= ENOUGH_STEPS => true,
            (true, true) if self.hint == Hint::Given || self.is_unreal => true,
            (true, true) => fit.steps > 0 || score.movements > 0,
            (true, false) | (false, true) => fit.steps >= ENOUGH_STEPS && score.empty_bunches == 0,
            (false, false) => false,
        };
        fit.is_mostly_parsed() && is_enough || fit.makes_sense() && score.hellos > 0
    }

    fn conclude(
        &mut self,
        options: &Options,
        knowledge: &mut Knowledge,
        window: &[&Arrived],
        trial: Trial,
    ) {
        let parser = self.leader().parser(options);
        if !self.is_trusted {
            let enough = if self.hint == Hint::None { 2 } else { 1 };
            self.signs.too_old |= ancient_steps(parser, window) >= enough;
            self.is_unreal |= self.signs.too_old
                || handshake_steps(parser, window) >= enough
                || self.hint != Hint::None && self.signs.clear_headers;
            self.is_trusted =
                !self.signs.too_old && self.is_proof(&trial, &parser.framing, options);
        }
        self.is_unreal |= self.is_trusted;
        let server = self.leader().server;
        if self.is_trusted && self.guesses.candidates().all(|guess| guess.server == server) {
            if knowledge.servers.len() >= limits::CONNECTIONS {
                knowledge.servers.clear();
            }
            let others = self.guesses.candidates().skip(1).map(|guess| guess.family.clone());
            knowledge.servers.insert(server, [trial.narrowed].into_iter().chain(others).collect());
        }
    }
}

fn guesses(families: &[Family], directions: &[[SocketAddr; 2]]) -> Ranking<Guess> {
    Ranking::new(directions.iter().flat_map(|&[server, client]| {
        let head_start = if server.port() == DEFAULT_PORT { score::USUAL_PORT } else { 0 };
        families
            .iter()
            .map(move |family| (Guess { family: family.clone(), server, client }, head_start))
    }))
}
