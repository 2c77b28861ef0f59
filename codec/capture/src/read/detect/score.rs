//! What each thing that was read says for a framing. All the weights are here.

use super::ranking::Ranking;
use crate::Framing;
use crate::read::content::{Evidence, control};
use crate::read::watch::{FramingSource, Reading, Report, Watcher};

/// A packet that parses to its last bit outweighs any payloads, which wrong settings can spoil.
const PACKET: i64 = 10_000;
/// For the guess that has the client send a `Hello`.
const HELLO: i64 = 16;
const EXPORTS: i64 = 1;
/// The head start of the end that has the usual port.
pub(super) const USUAL_PORT: i64 = 4;

fn weigh(evidence: Evidence) -> i64 {
    let weighted = [
        (evidence.spawns, 2),
        (evidence.properties, 1),
        (evidence.movements, 2),
        (evidence.declared, 2),
        (evidence.messages, 4),
        (evidence.exact_ends, 3),
        // Attachments are rare, and almost any bits can be read as one.
        (evidence.attachments, -1),
        (evidence.malformed, -2),
    ];
    weighted.into_iter().map(|(count, weight)| i64::from(count) * weight).sum()
}

/// Watches a trial, and adds up how well its framing fits.
pub(super) struct Score(pub i64);

impl Watcher for Score {
    fn is_trial(&self) -> bool {
        true
    }

    fn watch(&mut self, report: Report<'_>) {
        self.0 += match report {
            Report::Handshake | Report::Packet { .. } => PACKET,
            Report::Bunch(bunch) if control::is_hello(bunch) => HELLO,
            Report::Exports { .. } => EXPORTS,
            Report::Delivered { reading: Reading::Content(content), .. } => weigh(content.evidence),
            _ => 0,
        };
    }
}

/// The framings of one family are told apart a payload at a time.
impl FramingSource for Ranking<Framing> {
    fn framing(&self) -> Framing {
        *self.leader()
    }

    fn is_settled(&self) -> bool {
        Ranking::is_settled(self)
    }

    fn reconsider(&mut self, read: impl Fn(Framing) -> Evidence) {
        self.add_scores(|&framing| weigh(read(framing)));
    }
}
