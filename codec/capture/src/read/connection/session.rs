//! Sorts the packets between two addresses into sessions, and learns which of them arrived.
//!
//! A session is one run of sequence numbers, from a client's `Hello` on. There are several if the
//! client connects again from the same port, or if a list with no addresses has several clients.

use std::num::NonZeroU16;

use super::header::PacketHeader;
use super::ring::Ring;
use crate::framing::{Directions, packet_distance};
use crate::limits;

/// What the client says of one of the server's packets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    #[default]
    Unknown,
    /// It was read before the client had said.
    Assumed,
    Arrived,
    Lost,
}

/// A data packet, as far as sessions go.
#[derive(Clone, Copy)]
pub struct Sent {
    pub header: PacketHeader,
    pub from_server: bool,
    /// A hash of its bytes.
    pub fingerprint: NonZeroU16,
    /// It holds the client's `Hello`.
    pub may_start: bool,
}

/// Where a packet belongs.
#[derive(Clone, Copy)]
pub struct Place {
    pub session: u64,
    pub sequence: u16,
    /// The capture has had the very same packet before.
    pub is_copy: bool,
}

#[derive(Default)]
pub struct Sessions {
    /// The one with the latest packet comes first.
    sessions: Vec<Session>,
    started: u64,
    /// Packets that were assumed to have arrived, and did not.
    pub wrongly_assumed: u64,
}

#[derive(Default)]
pub struct Session {
    id: u64,
    /// More than one stray packet speaks for it.
    is_confirmed: bool,
    /// Its first packet, if that was taken for a stray: whether it is the server's, and its sequence.
    pub stray: Option<(bool, u16)>,
    /// The header of each end's newest packet.
    newest: Directions<Option<PacketHeader>>,
    fingerprints: Directions<Ring<Option<NonZeroU16>>>,
    fates: Ring<Fate>,
    /// The client has acknowledged a packet that is in the capture.
    pub is_acknowledging: bool,
}

impl Sessions {
    pub fn get(&self, id: u64) -> Option<&Session> {
        self.sessions.iter().find(|session| session.id == id)
    }

    pub fn get_mut(&mut self, id: u64) -> Option<&mut Session> {
        self.sessions.iter_mut().find(|session| session.id == id)
    }

    /// Whether a packet is to be read. One that nothing else speaks for is noted as a stray.
    pub fn admits(&mut self, place: Place, from_server: bool) -> bool {
        match self.get_mut(place.session) {
            _ if place.is_copy => true,
            Some(session) if session.is_confirmed => true,
            Some(session) => {
                session.stray = Some((from_server, place.sequence));
                false
            }
            None => false,
        }
    }

    pub fn missing_at_end(&self) -> u64 {
        self.sessions.iter().map(Session::missing_at_end).sum()
    }

    /// Takes packets in the order of the capture. It keeps at most `room` sessions.
    pub fn place(&mut self, sent: &Sent, room: usize) -> Place {
        let sequence = sent.header.sequence;
        if let Some(session) = self.sessions.iter().find(|session| session.has_had(sent)) {
            return Place { session: session.id, sequence, is_copy: true };
        }
        let distances = self.sessions.iter().enumerate();
        let nearest =
            distances.filter_map(|(index, it)| Some((it.distance_to(sent)?, index))).min();
        match nearest {
            Some((_, index)) => {
                self.sessions[..=index].rotate_right(1);
                self.sessions[0].is_confirmed = true;
            }
            None => self.start(sent, room),
        }
        self.wrongly_assumed += self.sessions[0].accept(sent);
        Place { session: self.sessions[0].id, sequence, is_copy: false }
    }

    fn start(&mut self, sent: &Sent, room: usize) {
        if self.sessions.len() >= room {
            let stray = self.sessions.iter().rposition(|session| !session.is_confirmed);
            self.sessions.remove(stray.unwrap_or(room - 1));
        }
        let is_confirmed = sent.may_start || self.started == 0;
        self.sessions.insert(0, Session { id: self.started, is_confirmed, ..Session::default() });
        self.started += 1;
    }
}

impl Session {
    pub fn fate(&self, sequence: u16) -> Fate {
        self.fates.get(sequence)
    }

    /// Notes that a packet is being read, so that a late word of its loss is noticed.
    pub fn assume_arrived(&mut self, sequence: u16) {
        self.fates.set(sequence, Fate::Assumed);
    }

    /// Whether the client is in the capture, and has yet to speak of this packet of the server's.
    pub fn may_yet_acknowledge(&self, sequence: u16) -> bool {
        self.newest.from_client.is_some_and(|header| packet_distance(header.acked, sequence) > 0)
    }

    /// How many packets in a row, just before this one, the client says never arrived.
    pub fn lost_before(&self, sequence: u16) -> u16 {
        let is_lost = |back: &u16| self.fate(sequence.wrapping_sub(*back)) == Fate::Lost;
        (1..limits::SEQUENCE_REACH as u16).take_while(is_lost).count() as u16
    }

    /// How many packets the client has acknowledged beyond the last in the capture.
    fn missing_at_end(&self) -> u64 {
        let Some((server, client)) = self.newest.from_server.zip(self.newest.from_client) else {
            return 0;
        };
        u64::try_from(packet_distance(server.sequence, client.acked)).unwrap_or(0)
    }

    fn has_had(&self, sent: &Sent) -> bool {
        let PacketHeader { sequence, acked, .. } = sent.header;
        let same = self.fingerprints.get(sent.from_server).get(sequence) == Some(sent.fingerprint);
        let newest = self.newest.get(sent.from_server);
        same && newest.is_some_and(|newest| packet_distance(newest.acked, acked) <= 0)
    }

    /// How far a packet's numbers are from this session's, or `None` if it cannot belong here.
    fn distance_to(&self, sent: &Sent) -> Option<u16> {
        let header = &sent.header;
        let (own, acked) = match self.newest.get(sent.from_server) {
            Some(newest) => {
                let (own, acked) = header.steps_from(newest);
                // An end never takes back an acknowledgement, nor uses a sequence twice.
                let goes_both_ways = own.signum() * acked.signum() < 0;
                let is_taken =
                    self.fingerprints.get(sent.from_server).get(header.sequence).is_some();
                let greets_again = sent.may_start && own > 0 && self.is_acknowledging;
                (!goes_both_ways && !is_taken && !greets_again).then_some((own, acked))?
            }
            None => {
                let peer = self.newest.get(!sent.from_server).as_ref()?;
                let own = packet_distance(peer.acked, header.sequence);
                (own, packet_distance(peer.sequence, header.acked))
            }
        };
        let reach = if sent.may_start { limits::LOOK_AHEAD } else { limits::SEQUENCE_REACH };
        let distances = [own.unsigned_abs(), acked.unsigned_abs()];
        distances.iter().all(|&it| usize::from(it) < reach).then(|| distances.iter().sum())
    }

    /// Gives the number of packets that now turn out to have been assumed wrongly.
    fn accept(&mut self, sent: &Sent) -> u64 {
        let header = sent.header;
        self.fingerprints.get_mut(sent.from_server).set(header.sequence, Some(sent.fingerprint));
        let newest = self.newest.get_mut(sent.from_server);
        if newest.is_none_or(|newest| header.steps_from(&newest).0 > 0) {
            *newest = Some(header);
        }
        if sent.from_server { 0 } else { self.learn_fates(&header) }
    }

    fn learn_fates(&mut self, header: &PacketHeader) -> u64 {
        let mut wrongly_assumed = 0;
        for (sequence, has_arrived) in header.acks() {
            match self.fate(sequence) {
                // So are those before it.
                Fate::Arrived | Fate::Lost => break,
                Fate::Assumed => wrongly_assumed += u64::from(!has_arrived),
                Fate::Unknown => {}
            }
            self.is_acknowledging |= self.fingerprints.from_server.get(sequence).is_some();
            self.fates.set(sequence, if has_arrived { Fate::Arrived } else { Fate::Lost });
        }
        wrongly_assumed
    }
}
