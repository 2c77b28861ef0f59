//! The record stage: from what was found on a channel to what the user is told.

use std::net::SocketAddr;

use foldhash::HashSet;
use posewire::{NetVersion, PackedVector, Player};

use super::bunch::value::PacketInfo;
use super::channel::Actor;
use super::content::Finding;
use super::stream::Stream;
use crate::{Event, Loss, Record};

/// What a record is about.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub packet: &'a PacketInfo,
    pub version: NetVersion,
    /// `None` for the connection as a whole.
    pub channel: Option<u32>,
    pub actor: &'a Actor,
}

/// The session that records come from.
#[derive(Clone, Copy)]
pub struct Origin {
    pub server: SocketAddr,
    pub client: SocketAddr,
    pub session: u32,
}

pub(super) struct Recorder {
    origin: Origin,
    keeps_undelivered: bool,
    /// The players in the last sync message.
    uids: Vec<u64>,
    pub stream: Stream,
}

impl Recorder {
    pub fn new(origin: Origin, keeps_undelivered: bool) -> Self {
        Self { origin, keeps_undelivered, uids: Vec::new(), stream: Stream::default() }
    }

    /// Gives a finding's records: none if it never arrived, and several if players have left.
    pub fn record(&mut self, subject: Subject<'_>, finding: Finding, mut out: impl FnMut(Record)) {
        let Finding { mut event, doubt, subobject, name, json, compact: message } = finding;
        let is_update = event.is_value() || event.is_detail() || matches!(event, Event::Empty);
        let is_undelivered = is_update && subject.packet.is_unacknowledged;
        if let (Event::Sync { players, compact, .. }, Some(message)) = (&mut event, message) {
            // What never arrived must leave no mark on the client's receiver.
            let stream = if is_undelivered { &mut self.stream.clone() } else { &mut self.stream };
            let (placed, about) =
                stream.receive((subject.channel, subject.actor.id), message.bits());
            *players = placed;
            *compact = Some(about);
        }
        let absent = match &event {
            // Such a message does not say who has left.
            Event::Sync { compact: Some(it), .. } if it.is_late || it.unplaced > 0 => Vec::new(),
            Event::Sync { players, .. } if !is_undelivered => self.replace_players(players),
            _ => Vec::new(),
        };
        let record = |event| Record {
            packet: subject.packet.number,
            time: subject.packet.time,
            steady_time: subject.packet.steady_time,
            connection: self.origin.client,
            server: self.origin.server,
            session: self.origin.session,
            version: subject.version,
            channel: subject.channel,
            actor: subject.actor.id,
            class: subject.actor.class.clone(),
            subobject: None,
            from_server: subject.packet.from_server,
            name: None,
            guessed: doubt.is_some(),
            reason: doubt.clone(),
            undelivered: is_undelivered && self.keeps_undelivered,
            event,
            json: None,
        };
        if !is_undelivered || self.keeps_undelivered {
            out(Record { subobject, name, json, ..record(event) });
        } else if let Event::Sync { .. } = event {
            out(record(Event::Lost(Loss::NotAcknowledged)));
        }
        for uid in absent {
            out(record(Event::Absent(uid)));
        }
    }

    /// Remembers a message's players, and gives those of the last message who are not among them.
    fn replace_players(&mut self, players: &[Player<PackedVector>]) -> Vec<u64> {
        let uids = players.iter().map(|player| player.uid);
        // They are nearly always the same, so comparing them without a branch is quickest.
        let differences = uids.clone().zip(&self.uids).fold(0, |all, (new, old)| all | (new ^ old));
        if players.len() == self.uids.len() && differences == 0 {
            return Vec::new();
        }
        let mut seen: HashSet<u64> = uids.clone().collect();
        let before = std::mem::replace(&mut self.uids, uids.collect());
        before.into_iter().filter(|&uid| seen.insert(uid)).collect()
    }
}
