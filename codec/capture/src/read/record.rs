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

    /// Tells of a finding: not at all if it never arrived, and with others if players have left.
    #[inline]
    pub fn record(
        &mut self,
        subject: Subject<'_>,
        finding: &mut Finding,
        mut watch: impl FnMut(&Finding),
        mut records: Option<&mut Vec<Record>>,
    ) {
        let event = &finding.event;
        let is_update = event.is_value() || event.is_detail() || matches!(event, Event::Empty);
        let is_undelivered = is_update && subject.packet.is_unacknowledged;
        let is_sync = matches!(event, Event::Sync { .. });
        let others = is_sync.then(|| self.follow_sync(subject, finding, is_undelivered));
        let mut tell = |finding: &mut Finding| {
            watch(finding);
            if let Some(records) = &mut records {
                records.push(self.record_of(subject, finding, is_undelivered));
            }
        };
        if !is_undelivered || self.keeps_undelivered {
            tell(finding);
        }
        others.into_iter().flatten().for_each(|mut other| tell(&mut other));
    }

    /// Fills in a compact message's players, and gives what else there is to tell of a message.
    fn follow_sync(
        &mut self,
        subject: Subject<'_>,
        finding: &mut Finding,
        is_undelivered: bool,
    ) -> Vec<Finding> {
        let Event::Sync { players, compact, .. } = &mut finding.event else { return Vec::new() };
        if let Some(message) = &finding.compact {
            let source = (subject.channel, subject.actor.id);
            let (placed, about) = match is_undelivered {
                true => self.stream.preview(source, message.bits()),
                false => self.stream.receive(source, message.bits()),
            };
            *players = placed;
            *compact = Some(about);
        }
        let beside = |event| Finding { doubt: finding.doubt.clone(), ..Finding::new(event) };
        if is_undelivered && !self.keeps_undelivered {
            return vec![beside(Event::Lost(Loss::NotAcknowledged))];
        }
        // Such a message does not say who has left.
        if is_undelivered || compact.is_some_and(|it| it.is_late || it.unplaced > 0) {
            return Vec::new();
        }
        match self.has_same_players(players) {
            true => Vec::new(),
            false => self.replace_players(players).map(Event::Absent).map(beside).collect(),
        }
    }

    /// Empties the finding.
    fn record_of(
        &self,
        subject: Subject<'_>,
        finding: &mut Finding,
        is_undelivered: bool,
    ) -> Record {
        Record {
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
            subobject: finding.subobject.take(),
            from_server: subject.packet.from_server,
            name: finding.name.take(),
            guessed: finding.doubt.is_some(),
            reason: finding.doubt.take(),
            undelivered: is_undelivered && self.keeps_undelivered,
            event: std::mem::replace(&mut finding.event, Event::Empty),
            json: finding.json.take(),
        }
    }

    /// They nearly always are, so comparing them without a branch is quickest.
    fn has_same_players(&self, players: &[Player<PackedVector>]) -> bool {
        let pairs = players.iter().zip(&self.uids);
        let differences = pairs.fold(0, |all, (new, old)| all | (new.uid ^ old));
        players.len() == self.uids.len() && differences == 0
    }

    /// Remembers a message's players, and gives those of the last message who are not among them.
    fn replace_players(&mut self, players: &[Player<PackedVector>]) -> impl Iterator<Item = u64> {
        let uids = players.iter().map(|player| player.uid);
        let mut seen: HashSet<u64> = uids.clone().collect();
        let before = std::mem::replace(&mut self.uids, uids.collect());
        before.into_iter().filter(move |&uid| seen.insert(uid))
    }
}
