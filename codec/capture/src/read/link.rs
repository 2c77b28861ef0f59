//! One connection's state, under one guess at its framing and at which end is the server.

use std::net::SocketAddr;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use posewire::{PackedVector, Player};

use super::actor::{Actor, Walk, without_exports};
use super::assembly::{Assembly, Bunch, Carrier, Outcome};
use super::explain::Notes;
use super::packet::{self, Kind, Packet, Piece};
use super::vote::Ballot;
use super::window::{Arrival, Window};
use crate::summary::{ClassSummary, ConnectionSummary};
use crate::{Cause, Datagram, Event, Framing, Loss, Options, Record, limits};

/// A packet that parses to its last bit outweighs any payloads, which wrong settings can spoil.
const PACKET_SCORE: i64 = 10_000;
/// What a `Hello` adds to the guess that has the client send it.
const HELLO_SCORE: i64 = 16;
/// What a name or a channel is reckoned to cost, beside its text.
const ENTRY_BYTES: usize = 96;

pub(super) struct Link {
    /// The versions and handle tables that share this link's packet layout and dialect.
    pub variants: Ballot<Framing>,
    /// The client's, then the server's.
    sides: [Side; 2],
    channels: HashMap<u32, Channel>,
    names: HashMap<u64, Arc<str>>,
    stored_bytes: usize,
    /// The players in the last sync message.
    uids: Vec<u64>,
    after_handshake: bool,
    pub summary: ConnectionSummary,
    pub classes: HashMap<Option<Arc<str>>, ClassSummary>,
    /// How well the guess has fitted.
    pub score: i64,
}

#[derive(Default)]
struct Side {
    window: Window,
    assembly: Assembly,
}

#[derive(Clone, Default)]
struct Channel {
    is_not_actor: bool,
    actor: Actor,
}

/// What a link needs from outside while it takes one packet.
pub(super) struct Context<'a> {
    pub options: &'a Options,
    pub records: &'a mut Vec<Record>,
    pub notes: Option<&'a mut Notes>,
    pub carrier: Carrier,
    /// The first thing in this packet that could not be read.
    pub fault: Option<Cause>,
}

impl Link {
    pub fn new(variants: Vec<Framing>, server: SocketAddr, client: SocketAddr) -> Self {
        Self {
            summary: ConnectionSummary::new(server, client, variants[0]),
            variants: Ballot::new(variants.into_iter().map(|variant| (variant, 0))),
            sides: Default::default(),
            channels: HashMap::default(),
            names: HashMap::default(),
            stored_bytes: 0,
            uids: Vec::new(),
            after_handshake: false,
            classes: HashMap::default(),
            score: 0,
        }
    }

    pub fn bytes_held(&self) -> usize {
        self.stored_bytes
            + self.classes.len() * 4 * ENTRY_BYTES
            + self.sides.iter().map(|side| side.assembly.bytes_held).sum::<usize>()
    }

    /// How far a sequence is ahead of the newest that one end has sent.
    pub fn ahead(&self, from_server: bool, sequence: u16) -> Option<i16> {
        self.sides[usize::from(from_server)].window.ahead(sequence)
    }

    pub fn take(&mut self, datagram: &Datagram, context: &mut Context<'_>) {
        let from_server = datagram.from == self.summary.server;
        self.summary.count(datagram);
        let framing = *self.variants.leader();
        let packet = if datagram.is_cut {
            Err(Cause::SnapLength)
        } else {
            packet::parse(&datagram.payload, &framing, from_server, context.notes.as_deref_mut())
        };
        match packet {
            Err(cause) => self.fault(cause, context),
            Ok(Packet::Handshake) => {
                (self.summary.handshakes, self.after_handshake) =
                    (self.summary.handshakes + 1, true)
            }
            Ok(Packet::Data(header, pieces)) => {
                context.carrier.sequence = header.sequence;
                self.data(from_server, &pieces, context);
            }
        }
        let has_parsed = !matches!(context.fault, Some(Cause::Packet | Cause::StopBits));
        self.score += if has_parsed { PACKET_SCORE } else { 0 };
    }

    /// Gives up on every gap, since no more packets will come.
    pub fn finish(&mut self, context: &mut Context<'_>) {
        let mut outcomes = Vec::new();
        self.sides[1].assembly.begin_packet(None, &mut outcomes);
        outcomes.into_iter().for_each(|outcome| self.outcome(true, outcome, context));
    }

    fn data(&mut self, from_server: bool, pieces: &[Piece<'_>], context: &mut Context<'_>) {
        let (side, Carrier { sequence, is_unacknowledged, .. }) =
            (usize::from(from_server), context.carrier);
        let has_jumped = self
            .ahead(from_server, sequence)
            .is_some_and(|ahead| ahead.abs() > limits::LOOK_AHEAD as i16);
        if std::mem::take(&mut self.after_handshake) && has_jumped {
            // The client has connected again from the same port.
            (self.sides, self.channels, self.names, self.uids, self.stored_bytes) =
                Default::default();
        }
        let (arrival, mut outcomes) = (self.sides[side].window.accept(sequence), Vec::new());
        let traffic = self.summary.traffic(from_server);
        match arrival {
            Arrival::Duplicate => return traffic.duplicates += 1,
            Arrival::Late => {
                (traffic.missing, traffic.reordered) =
                    (traffic.missing.saturating_sub(1), traffic.reordered + 1)
            }
            Arrival::Next(gap) => traffic.missing += u64::from(gap),
            Arrival::Restart => {}
        }
        traffic.unacknowledged += u64::from(is_unacknowledged);
        traffic.fragments += pieces.iter().filter(|piece| piece.head.partial).count() as u64;
        if let (Arrival::Next(gap @ 1..), true) = (arrival, from_server) {
            context.records.push(self.record(None, context.carrier, Event::Gap(gap)));
        }
        if arrival != Arrival::Late {
            self.sides[side].assembly.begin_packet(Some(sequence), &mut outcomes);
        }
        for &piece in pieces {
            self.notice(from_server, &piece);
            match self.exports(piece, context) {
                Ok(piece) => {
                    self.sides[side].assembly.accept(piece, context.carrier, arrival, &mut outcomes)
                }
                Err(cause) => self.fault(cause, context),
            }
        }
        outcomes.into_iter().for_each(|outcome| self.outcome(from_server, outcome, context));
    }

    /// Notes what a bunch shows about the connection as a whole.
    fn notice(&mut self, from_server: bool, piece: &Piece<'_>) {
        if piece.is_hello() && !from_server {
            self.score += HELLO_SCORE;
            (self.summary.saw_start, self.sides[1].assembly.saw_start) = (true, true);
        }
        self.summary.saw_encryption |= from_server && piece.starts_encryption();
        self.summary.saw_iris |= piece.head.kind == Some(Kind::DataStream);
    }

    fn exports<'a>(
        &mut self,
        piece: Piece<'a>,
        context: &mut Context<'_>,
    ) -> Result<Piece<'a>, Cause> {
        // One unreliable buffer is soon given up, so known channels can still have theirs.
        let head = piece.head;
        let would_store = head.has_exports
            || head.sequence.is_some()
            || head.open
            || head.partial && !self.channels.contains_key(&head.channel);
        if would_store && self.bytes_held() > limits::CONNECTION_BYTES {
            return Err(Cause::Limit);
        }
        let mut learn = |id, name: &Arc<str>| {
            let old = self.names.insert(id, name.clone());
            self.stored_bytes = self.stored_bytes + ENTRY_BYTES + name.len()
                - old.map_or(0, |old| ENTRY_BYTES + old.len());
        };
        let rest = without_exports(
            piece,
            self.variants.leader(),
            &mut learn,
            context.notes.as_deref_mut(),
        )?;
        self.score += i64::from(piece.head.has_exports);
        Ok(rest)
    }

    fn outcome(&mut self, from_server: bool, outcome: Outcome, context: &mut Context<'_>) {
        match outcome {
            Outcome::Whole(bunch) => self.bunch(from_server, &bunch, context),
            Outcome::Lost(channel) => {
                self.summary.traffic(from_server).broken_bunches += 1;
                let actor = self.channels.get(&channel).map(|channel| &channel.actor);
                if let Some(actor) = actor
                    .filter(|actor| {
                        from_server && (actor.is_replicator || actor.sync_handle.is_some())
                    })
                    .cloned()
                {
                    self.emit(
                        channel,
                        &actor,
                        context.carrier,
                        (Event::Lost(Loss::MissingFragment), !actor.is_replicator),
                        context,
                    );
                }
            }
        }
    }

    fn bunch(&mut self, from_server: bool, bunch: &Bunch, context: &mut Context<'_>) {
        let index = bunch.channel();
        let mut channel =
            self.channels.get(&index).filter(|_| !bunch.opens()).cloned().unwrap_or_default();
        channel.is_not_actor =
            index == 0 || bunch.head.kind.map_or(channel.is_not_actor, |kind| kind != Kind::Actor);
        if channel.is_not_actor {
            self.summary.other_channel_bits += bunch.head.cost as u64;
        } else if from_server {
            channel.actor = self.walk(bunch, channel.actor, context);
        } else {
            self.class(&channel.actor).bits_from_client += bunch.head.cost as u64;
            return;
        }
        let Some(reason) = bunch.head.close_reason else {
            let has_room = self.bytes_held() <= limits::CONNECTION_BYTES;
            if let Some(known) = self.channels.get_mut(&index) {
                *known = channel;
            } else if has_room {
                self.channels.insert(index, channel);
                self.stored_bytes += 2 * ENTRY_BYTES;
            }
            return;
        };
        self.stored_bytes -= self.channels.remove(&index).map_or(0, |_| 2 * ENTRY_BYTES);
        if !channel.is_not_actor {
            self.emit(index, &channel.actor, bunch.carrier, (Event::Close(reason), false), context);
        }
    }

    /// Reads a bunch from the server, and gives what is then known of its actor.
    fn walk(&mut self, bunch: &Bunch, actor: Actor, context: &mut Context<'_>) -> Actor {
        let (options, names) = (context.options, &self.names);
        let walk = |framing: &Framing, notes: Option<&mut Notes>| {
            Walk::over(bunch, (options, *framing, actor.clone()), names, notes)
        };
        let mut best = walk(self.variants.leader(), None);
        if best.is_sensitive && !self.variants.is_settled() {
            self.variants.count(|framing| walk(framing, None).score);
            self.summary.framing = *self.variants.leader();
        }
        if best.framing != *self.variants.leader() || context.notes.is_some() {
            best = walk(self.variants.leader(), context.notes.as_deref_mut());
        }
        let Walk { actor, events, skipped_bits, unknown, fault, score, .. } = best;
        self.score += score;
        self.summary.actor_bunches += 1;
        let class = self.class(&actor);
        (class.bits, class.skipped_bits) =
            (class.bits + bunch.head.cost as u64, class.skipped_bits + skipped_bits as u64);
        class.misfits += u64::from(fault == Some(Cause::Movement));
        if class.first_unknown.is_none() {
            class.first_unknown = unknown
                .map(|unknown| crate::UnknownHandle { packet: bunch.carrier.number, ..unknown });
        }
        fault.into_iter().for_each(|cause| self.fault(cause, context));
        // A reliable bunch is sent until it arrives.
        let carrier = Carrier {
            is_unacknowledged: bunch.carrier.is_unacknowledged && bunch.head.sequence.is_none(),
            ..bunch.carrier
        };
        events
            .into_iter()
            .for_each(|event| self.emit(bunch.channel(), &actor, carrier, event, context));
        actor
    }

    fn emit(
        &mut self,
        channel: u32,
        actor: &Actor,
        carrier: Carrier,
        (mut event, guessed): (Event, bool),
        context: &mut Context<'_>,
    ) {
        let undelivered = carrier.is_unacknowledged
            && matches!(
                event,
                Event::Sync { .. } | Event::Movement { .. } | Event::Property { .. } | Event::Empty
            );
        if undelivered && !context.options.undelivered {
            let Event::Sync { .. } = event else { return };
            event = Event::Lost(Loss::NotAcknowledged);
        }
        let absent = match &event {
            Event::Sync { players, .. } if !undelivered => self.absent(players),
            _ => Vec::new(),
        };
        self.summary.count_event(&event, guessed);
        self.class(actor).count_event(&event);
        let undelivered = undelivered && context.options.undelivered;
        let record = |event| Record {
            actor: actor.id,
            class: actor.class.clone(),
            guessed,
            undelivered,
            ..self.record(Some(channel), carrier, event)
        };
        context.records.push(record(event));
        context.records.extend(absent.into_iter().map(Event::Absent).map(record));
    }

    /// The players of the last message who are not among these.
    fn absent(&mut self, players: &[Player<PackedVector>]) -> Vec<u64> {
        let uids = players.iter().map(|player| player.uid);
        let differences = uids.clone().zip(&self.uids).fold(0, |all, (new, old)| all | new ^ old);
        if players.len() == self.uids.len() && differences == 0 {
            return Vec::new();
        }
        let mut seen: HashSet<u64> = uids.clone().collect();
        let before = std::mem::replace(&mut self.uids, uids.collect());
        before.into_iter().filter(|&uid| seen.insert(uid)).collect()
    }

    fn record(&self, channel: Option<u32>, carrier: Carrier, event: Event) -> Record {
        let (connection, version) = (self.summary.client, self.variants.leader().version);
        Record {
            packet: carrier.number,
            time: carrier.time,
            connection,
            version,
            channel,
            actor: None,
            class: None,
            guessed: false,
            undelivered: false,
            event,
        }
    }

    fn class(&mut self, actor: &Actor) -> &mut ClassSummary {
        let has_room =
            self.classes.len() < limits::SUMMARY_ROWS || self.classes.contains_key(&actor.class);
        let entry = self.classes.entry(actor.class.clone().filter(|_| has_room));
        entry.or_insert_with_key(|name| ClassSummary { name: name.clone(), ..Default::default() })
    }

    fn fault(&mut self, cause: Cause, context: &mut Context<'_>) {
        context.fault = context.fault.or(Some(cause));
        self.summary.count_fault(cause, context.carrier.number);
    }
}
