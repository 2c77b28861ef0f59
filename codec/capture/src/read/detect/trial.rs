//! Reads some packets to their payloads under each guess, to rank the guesses.

use std::net::SocketAddr;

use super::family::Family;
use super::fit::Fit;
use super::ranking::Ranking;
use super::score::{self, Score};
use crate::Options;
use crate::framing::{Directions, packet_distance};
use crate::read::bunch::value::PacketInfo;
use crate::read::connection::header::Parser;
use crate::read::content::Scratch;
use crate::read::datagram::arrived::Arrived;
use crate::read::datagram::sides::Sides;
use crate::read::pipeline::{Pass, Pipeline};
use crate::read::record::Origin;

#[derive(Clone, PartialEq)]
pub struct Guess {
    pub family: Family,
    pub server: SocketAddr,
    pub client: SocketAddr,
}

/// What one guess made of some packets.
pub(super) struct Trial {
    pub fit: Fit,
    pub score: Score,
    /// The guess's family, less the framings that the payloads ruled out.
    pub narrowed: Family,
}

/// Adds what the packets say to each guess's score, and gives the trial of the leader.
pub(super) fn rank(
    guesses: &mut Ranking<Guess>,
    options: &Options,
    window: &[&Arrived],
    scratch: &mut Scratch,
) -> Trial {
    let fits: Vec<Fit> =
        guesses.candidates().map(|guess| Fit::of(guess.parser(options), window)).collect();
    let best = fits.iter().map(Fit::score).max();
    let mut fits = fits.into_iter();
    let mut trials = Vec::new();
    guesses.add_scores(|guess| {
        let Some(fit) = fits.next().filter(|fit| Some(fit.score()) == best) else {
            return score::WORSE_FIT;
        };
        let trial = guess.trial(fit, options, window, scratch);
        let points = trial.score.points();
        trials.push((guess.clone(), trial));
        points
    });
    let leader = trials.into_iter().find(|(guess, _)| guess == guesses.leader());
    leader.expect("a guess that fits worse cannot lead").1
}

impl Guess {
    pub fn parser<'a>(&self, options: &'a Options) -> Parser<'a> {
        Parser { framing: *self.family.likeliest(), options }
    }

    /// Whether both find the same sequences in the same packets.
    pub fn has_headers_of(&self, other: &Self) -> bool {
        let start = |guess: &Self| guess.family.likeliest().header_start();
        self.server == other.server && start(self) == start(other)
    }

    pub fn origin(&self, session: u32) -> Origin {
        Origin { server: self.server, client: self.client, session }
    }

    /// How well it reads some packets, knowing nothing of any before them.
    fn trial(
        &self,
        fit: Fit,
        options: &Options,
        window: &[&Arrived],
        scratch: &mut Scratch,
    ) -> Trial {
        if fit.parsed == 0 {
            return Trial { fit, score: Score::default(), narrowed: self.family.clone() };
        }
        let mut pipeline =
            Pipeline::new(self.family.ranking(), Score::default(), self.origin(0), options);
        for (from_server, arrived) in self.sorted(options, window) {
            let packet = PacketInfo { from_server, ..PacketInfo::default() };
            let mut pass = Pass { packet, options, records: None, notes: None, scratch };
            pipeline.read(&arrived.datagram.payload, &mut pass);
        }
        Trial { fit, narrowed: Family::of(&pipeline.framings), score: pipeline.watcher }
    }

    /// The client's whole datagrams, and then the server's, each by sequence.
    fn sorted<'a>(&self, options: &Options, window: &[&'a Arrived]) -> Vec<(bool, &'a Arrived)> {
        let parser = self.parser(options);
        let mut sides = Sides::default();
        let whole = window.iter().filter(|arrived| !arrived.datagram.is_cut);
        sides.look_ahead(whole.clone().copied(), parser);
        let mut sent: Vec<_> =
            whole.map(|&arrived| (sides.sender(arrived, parser) == self.server, arrived)).collect();
        let mut firsts = Directions::<Option<u16>>::default();
        sent.sort_by_cached_key(|&(from_server, arrived)| {
            let place = parser.peek_header(&arrived.datagram.payload, from_server).map(|header| {
                let first = firsts.get_mut(from_server).get_or_insert(header.sequence);
                packet_distance(*first, header.sequence)
            });
            (from_server, place)
        });
        sent
    }
}
