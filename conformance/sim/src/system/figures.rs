//! What a simulation measured.

use std::collections::BTreeMap;

use posewire_model::predict::Kind;

use super::Options;
use crate::scenario::{ClassLoad, Load};
use crate::score::{Errors, Roughness};
use crate::wire::SyncMessage;

/// IPv4 and UDP.
const HEADER_BYTES: u64 = 28;
/// For what is not framed: about what the engine puts before a bunch and a packet, and what a packet holds.
const BUNCH_HEADER_BITS: u64 = 32;
const PACKET_HEADER_BYTES: u64 = 11;
const PACKET_BYTES: u64 = 1024;

/// The results of a simulation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// What it ran with.
    pub options: Options,
    /// How many frames it played, after any warm-up.
    pub frames: u32,
    /// Frames a second.
    pub tick_rate: u32,
    /// How many connections the scenario has.
    pub clients: u32,
    /// What the budgets were charged with: every actor at its size in the scenario, and the messages.
    pub load: Load,
    /// The replicator's class, among those of the load.
    pub(super) replicator: Option<ClassLoad>,
    /// Over every client.
    pub figures: Figures,
    /// Over a few clients, for each interval of the sweep and then each predictor.
    pub sweep: Vec<Figures>,
}

/// The cost and the look of one interval with one predictor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figures {
    /// Frames from one message to the next.
    pub interval: u32,
    /// What the clients ran.
    pub predictor: Kind,
    /// The cost.
    pub traffic: Traffic,
    /// The look.
    pub accuracy: Accuracy,
}

/// Totals of what the server sent, whether or not it arrived.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Traffic {
    /// The time for which clients were connected, added up.
    pub client_seconds: f64,
    /// Of sync messages, the empty ones too.
    pub sync_bits: u64,
    /// Of the movement of other players' pawns.
    pub movement_bits: u64,
    /// Of the datagrams that carried those two, with their UDP and IPv4 headers.
    pub wire_bytes: u64,
    /// Of all other actors, as the scenario sizes them. They are not framed.
    pub other_bits: u64,
    /// Of what the figures above leave out: the rest of each pawn's size in the scenario, and the
    /// headers that other actors would need.
    pub estimated_bits: u64,
    /// Datagrams sent.
    pub datagrams: u64,
    /// Those that the link lost.
    pub lost_datagrams: u64,
    /// The messages that the interval calls for.
    pub messages_due: u64,
    /// Messages with players.
    pub messages: u64,
    /// Their bits.
    pub message_bits: u64,
    /// Those of which any datagram was lost.
    pub lost_messages: u64,
    /// How many messages took each number of datagrams.
    pub messages_by_datagrams: BTreeMap<usize, u64>,
    /// `all_bytes` and `client_seconds` as each second began.
    pub(super) by_second: Vec<(f64, f64)>,
    frames: u64,
}

impl Traffic {
    pub(super) fn begin_frame(&mut self, tick_rate: f64) {
        if self.frames.is_multiple_of(tick_rate as u64) {
            self.by_second.push((self.all_bytes(), self.client_seconds));
        }
        self.frames += 1;
    }

    pub(super) fn add_datagram(&mut self, bytes: usize, is_lost: bool) {
        self.wire_bytes += bytes as u64 + HEADER_BYTES;
        self.datagrams += 1;
        self.lost_datagrams += u64::from(is_lost);
    }

    pub(super) fn add_other(&mut self, bits: u32) {
        self.other_bits += u64::from(bits);
        self.estimated_bits += if bits > 0 { BUNCH_HEADER_BITS } else { 0 };
    }

    /// The bytes and the datagrams so far.
    pub(super) fn mark(&self) -> (f64, u64) {
        (self.all_bytes(), self.datagrams)
    }

    /// Adds the datagrams that a turn needs beyond those that were framed since its mark.
    pub(super) fn end_turn(&mut self, (bytes, datagrams): (f64, u64)) {
        let framed = self.datagrams - datagrams;
        let payload =
            ((self.all_bytes() - bytes).ceil() as u64).saturating_sub(framed * HEADER_BYTES);
        let more = payload.div_ceil(PACKET_BYTES).saturating_sub(framed);
        self.estimated_bits += more * 8 * (HEADER_BYTES + PACKET_HEADER_BYTES);
    }

    pub(super) fn add_message(&mut self, message: &SyncMessage, datagrams: usize, is_lost: bool) {
        let bits = message.bits().len() as u64;
        self.sync_bits += bits;
        if message.has_players() {
            self.messages += 1;
            self.message_bits += bits;
            self.lost_messages += u64::from(is_lost);
            *self.messages_by_datagrams.entry(datagrams).or_default() += 1;
        }
    }

    /// The bytes of each part of the traffic, with a name for a key and words for a table.
    pub fn parts(&self) -> [(&'static str, &'static str, f64); 7] {
        let [sync, movement, other] =
            [self.sync_bits, self.movement_bits, self.other_bits].map(|bits| bits as f64 / 8.0);
        let wire = self.wire_bytes as f64;
        [
            ("sync", "sync messages", sync),
            ("movement", "pawns' movement", movement),
            ("framing", "framing, UDP and IP", wire - sync - movement),
            ("wire", "those three, on the wire", wire),
            ("other", "other actors, unframed", other),
            ("estimated", "the rest, estimated", self.estimated_bits as f64 / 8.0),
            ("all", "in all", self.all_bytes()),
        ]
    }

    /// Of what was framed, and of the other actors.
    pub fn all_bytes(&self) -> f64 {
        self.wire_bytes as f64 + (self.other_bits + self.estimated_bits) as f64 / 8.0
    }

    /// The messages that were due, and that the graph never sent.
    pub fn messages_unsent(&self) -> u64 {
        self.messages_due.saturating_sub(self.messages)
    }

    /// The share of the messages due that no client got, since they were lost or never sent.
    pub fn messages_missed(&self) -> Option<f64> {
        let unsent = self.messages_unsent();
        share(self.lost_messages + unsent, self.messages + unsent)
    }

    /// A total in bytes, as bytes a second for one client.
    pub fn for_a_client(&self, bytes: f64) -> f64 {
        if self.client_seconds > 0.0 { bytes / self.client_seconds } else { 0.0 }
    }

    /// The mean length of a message with players.
    pub fn bits_a_message(&self) -> Option<f64> {
        share(self.message_bits, self.messages)
    }

    /// The mean number of datagrams that such a message takes.
    pub fn datagrams_a_message(&self) -> Option<f64> {
        let counts = self.messages_by_datagrams.iter();
        share(counts.map(|(&datagrams, messages)| datagrams as u64 * messages).sum(), self.messages)
    }

    /// From 0 to 1.
    pub fn message_loss(&self) -> Option<f64> {
        share(self.lost_messages, self.messages)
    }

    /// From 0 to 1.
    pub fn datagram_loss(&self) -> Option<f64> {
        share(self.lost_datagrams, self.datagrams)
    }
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// How far markers were from the truth, leaving out the first second after a spawn or a teleport.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Accuracy {
    /// While the client had the pawn.
    pub near: Errors,
    /// In the second after it lost the pawn.
    pub hand_over: Errors,
    /// At all other times.
    pub far: Errors,
    /// How far the marker leapt, beyond the player's own step, when prediction took over.
    pub jump_from_pawn: Errors,
    /// The same, when the pawn came back.
    pub jump_to_pawn: Errors,
    /// Reads in which a living player was not shown at all.
    pub unseen: u64,
    pub(super) roughness: Roughness,
    /// The sum and the count of errors, by frames since the hand-over.
    pub(super) after_hand_over: Vec<(f64, u64)>,
}

impl Accuracy {
    pub(super) fn add_hand_over(&mut self, frames: usize, error: f64) {
        self.hand_over.add(error);
        if frames >= self.after_hand_over.len() {
            self.after_hand_over.resize(frames + 1, (0.0, 0));
        }
        let (sum, count) = &mut self.after_hand_over[frames];
        *sum += error;
        *count += 1;
    }

    /// Each kind of error, with a name for a key and words for a table.
    pub fn parts(&self) -> [(&'static str, &'static str, &Errors); 5] {
        [
            ("near", "near, with the pawn", &self.near),
            ("hand_over", "hand-over, the second after", &self.hand_over),
            ("far", "far, predicted", &self.far),
            ("jump_from_pawn", "jump on losing the pawn", &self.jump_from_pawn),
            ("jump_to_pawn", "jump on gaining it", &self.jump_to_pawn),
        ]
    }

    /// Of predicted paths: the root mean square of the second difference, in cm a frame squared.
    pub fn roughness(&self) -> Option<f64> {
        self.roughness.value()
    }
}

impl Outcome {
    /// How long the scenario lasted.
    pub fn seconds(&self) -> f64 {
        f64::from(self.frames) / f64::from(self.tick_rate)
    }

    /// The load against the budget, what starved, and what became of the messages, a sentence each.
    pub fn headlines(&self) -> Vec<String> {
        let traffic = &self.figures.traffic;
        let mut lines = self.load.headlines();
        if traffic.messages_unsent() > 0 {
            let why = match &self.replicator {
                Some(class) if class.is_refused => "no channel was left for the replicator",
                Some(class) if class.starved > 0.0 => {
                    "the budget ran out before the replicator's turn"
                }
                _ if traffic.messages == 0 => "the graph never sent the replicator",
                _ => "the graph does not send the replicator in every frame",
            };
            let unsent = traffic.messages_unsent();
            lines.push(format!(
                "Never sent: {unsent} of {} sync messages, since {why}.",
                traffic.messages_due
            ));
        }
        lines
    }

    /// Whether no message was sent, and no shortage explains it.
    pub fn is_replicator_unreached(&self) -> bool {
        let is_tried = self.replicator.as_ref().is_some_and(|class| class.actors > 0.0);
        self.options.message.is_some() && self.figures.traffic.messages == 0 && !is_tried
    }

    /// The intervals of a sweep share one run of the graph, which misleads if the budget matters.
    pub fn sweep_caution(&self) -> Option<String> {
        let sync = |run: &Figures| run.traffic.for_a_client(run.traffic.sync_bits as f64 / 8.0);
        let more = self.sweep.iter().map(sync).reduce(f64::max)? - sync(&self.figures);
        let would_starve = self.load.clients.iter().any(|(_, load)| {
            load.saturated > 0.0 || load.budget.is_some_and(|it| load.bytes_per_second + more > it)
        });
        would_starve.then(|| {
            format!(
                "The budget matters here, and every row has what starved at interval {}. \
                 For each interval's own starvation, use --set sync.interval=A,B,C.",
                self.options.interval
            )
        })
    }

    /// What was run, in a sentence.
    pub fn setting(&self) -> String {
        let Options { interval, predictor, link, .. } = &self.options;
        let tidy = |value: f64| (value * 1e3).round() / 1e3;
        let message = match self.options.message {
            Some(_) => format!("interval {interval}, {}", predictor.name()),
            None => "no sync message".to_owned(),
        };
        format!(
            "{} for {} s at {} Hz, {message}; latency {} ms, jitter {} ms, loss {}%",
            if self.clients == 1 {
                "1 client".to_owned()
            } else {
                format!("{} clients", self.clients)
            },
            tidy(self.seconds()),
            self.tick_rate,
            tidy(link.latency * 1e3),
            tidy(link.jitter * 1e3),
            tidy(link.loss * 1e2),
        )
    }
}
