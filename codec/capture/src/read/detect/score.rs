//! What each thing that was read says for a framing. All the weights are here.

use super::ranking::Ranking;
use crate::Framing;
use crate::read::bunch::value::ChannelKind;
use crate::read::content::{Evidence, control};
use crate::read::watch::{FramingSource, Reading, Report, Watcher};

/// A packet that parses to its last bit outweighs any payloads, which wrong settings can spoil.
const PACKET: i64 = 10_000;
/// For a guess whose headers fit less well than another's, which puts it out of the running.
pub(super) const WORSE_FIT: i64 = -PACKET;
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
#[derive(Default)]
pub(super) struct Score {
    packets: i64,
    content: i64,
    pub hellos: u32,
    pub spawns: u32,
    pub messages: u32,
    pub movements: u32,
    /// Bunches that say nothing at all, as which a run of zeros parses.
    pub empty_bunches: u32,
    pub faults: u32,
}

impl Score {
    /// Payloads that cannot be read are no reason to take the server for the client.
    pub fn points(&self) -> i64 {
        PACKET * self.packets + HELLO * i64::from(self.hellos) + self.content.max(0)
    }
}

impl Watcher for Score {
    fn is_trial(&self) -> bool {
        true
    }

    fn watch(&mut self, report: Report<'_>) {
        match report {
            Report::Handshake | Report::Packet { .. } => self.packets += 1,
            Report::Bunch(bunch) => {
                let header = &bunch.header;
                let is_named = header.kind == Some(ChannelKind::Control);
                self.hellos += u32::from(is_named && control::is_hello(bunch));
                self.empty_bunches += u32::from(bunch.bits().is_empty() && header.kind.is_none());
            }
            Report::Exports { bunch, .. } if bunch.packet.from_server => self.content += EXPORTS,
            Report::Delivered { reading: Reading::Content(content), .. } => {
                let evidence = content.evidence;
                self.content += weigh(evidence);
                self.spawns += evidence.spawns;
                self.messages += evidence.messages;
                self.movements += evidence.movements;
            }
            Report::Fault { .. } => self.faults += 1,
            _ => {}
        }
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

    fn reconsider(&mut self, mut read: impl FnMut(Framing) -> Evidence) {
        self.add_scores(|&framing| weigh(read(framing)));
    }
}
