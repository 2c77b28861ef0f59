//! How well one framing fits some datagrams, going by their headers alone.

use crate::framing::packet_distance;
use crate::read::connection::handshake::{self, Step};
use crate::read::connection::header::{PacketHeader, Parser};
use crate::read::connection::packet::Packet;
use crate::read::datagram::arrived::Arrived;

/// A framing that is a few bits off multiplies each step of the sequence by a power of two.
const NEAR_SEQUENCE: u16 = 16;
const NEAR_ACK: u16 = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Fit {
    pub handshakes: u32,
    /// Data packets that parse to their last bit, copies aside.
    pub parsed: u32,
    /// Datagrams that are whole, and are neither.
    pub unparsed: u32,
    /// Packets whose sequence is one more than another's.
    pub steps: u32,
    /// Those of them that acknowledge more than that one did, and a packet that is there.
    pub answers: u32,
    /// Packets with numbers close to those of another, from either end.
    neighbours: u32,
    /// Packets with the numbers of an earlier one, and other bytes.
    clashes: u32,
}

impl Fit {
    pub fn of(parser: Parser<'_>, window: &[&Arrived]) -> Self {
        let mut fit = Self::default();
        let mut packets: Vec<(&Arrived, PacketHeader)> = Vec::new();
        for &arrived in window.iter().filter(|arrived| !arrived.datagram.is_cut) {
            let is_copy = |(other, _): &(&Arrived, _)| other.fingerprint == arrived.fingerprint;
            match parser.parse_either(&arrived.datagram.payload) {
                None => fit.unparsed += 1,
                Some(Packet::Handshake) => fit.handshakes += 1,
                Some(Packet::Data(..)) if packets.iter().any(is_copy) => {}
                Some(Packet::Data(header, _)) => packets.push((arrived, header)),
            }
        }
        for index in 0..packets.len() {
            fit.add_packet(&packets, index);
        }
        fit
    }

    fn add_packet(&mut self, packets: &[(&Arrived, PacketHeader)], index: usize) {
        let (arrived, header) = packets[index];
        let mut step = None;
        let mut is_near = false;
        let mut is_answer = false;
        let mut clashes = false;
        for (place, (other, its)) in packets.iter().enumerate() {
            let has_same_sender = other.datagram.from == arrived.datagram.from;
            let (own, acked) = header.steps_from(its);
            if has_same_sender && acked.unsigned_abs() < NEAR_ACK {
                step = step.or((own == 1 && acked >= 0).then_some(acked));
                is_near |= (1..NEAR_SEQUENCE).contains(&own.unsigned_abs());
                clashes |= place < index && own == 0 && acked == 0;
            }
            let is_behind =
                |acked, sequence| packet_distance(acked, sequence).unsigned_abs() < NEAR_ACK;
            is_answer |= (!has_same_sender || arrived.is_undirected())
                && header.acked == its.sequence
                && is_behind(its.acked, header.sequence);
        }
        self.parsed += 1;
        self.steps += u32::from(step.is_some());
        self.answers += u32::from(is_answer && step.is_some_and(|acked| acked > 0));
        self.neighbours += u32::from(is_near || is_answer);
        self.clashes += u32::from(clashes);
    }

    /// A wrong framing can end on the last bit by chance, but its sequences then make no sense.
    pub fn makes_sense(&self) -> bool {
        let mostly_clashes = self.clashes > 0 && 2 * self.clashes >= self.parsed;
        let is_scattered = self.parsed >= 4 && self.neighbours == 0;
        !mostly_clashes && !is_scattered
    }

    pub fn is_whole(&self) -> bool {
        self.unparsed == 0 && self.makes_sense()
    }

    pub fn is_mostly_parsed(&self) -> bool {
        self.parsed > 0 && self.parsed >= self.unparsed && self.makes_sense()
    }

    pub fn score(&self) -> u32 {
        self.handshakes + if self.makes_sense() { 2 * self.parsed + self.steps } else { 0 }
    }
}

/// How many of the steps of a handshake are among the datagrams, in the framing's own form.
pub(super) fn handshake_steps(parser: Parser<'_>, window: &[&Arrived]) -> usize {
    count_steps(parser, window, |body| handshake::step(body, parser.framing.session_ids))
}

/// The same in the form of an engine before 4.25.
pub(super) fn ancient_steps(mut parser: Parser<'_>, window: &[&Arrived]) -> usize {
    parser.framing.session_ids = false;
    count_steps(parser, window, handshake::ancient_step)
}

fn count_steps(
    parser: Parser<'_>,
    window: &[&Arrived],
    step: impl Fn(posewire::Bits<'_>) -> Option<Step>,
) -> usize {
    const HANDSHAKE_BYTES: std::ops::RangeInclusive<usize> = 25..=80;
    let mut seen = [false; 3];
    let payloads = window.iter().map(|arrived| &arrived.datagram.payload);
    for bytes in payloads.filter(|bytes| HANDSHAKE_BYTES.contains(&bytes.len())) {
        if let Some(step) = parser.peek_handshake(bytes).and_then(&step) {
            seen[step as usize] = true;
        }
    }
    seen.into_iter().filter(|&is_seen| is_seen).count()
}
