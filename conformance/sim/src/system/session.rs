//! One connection: bunches into datagrams, across the link, and out again.

use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::rc::Rc;
use std::time::Duration;

use posewire::{Movement, Writer};
use posewire_capture::{Error, Framer, Framing, Packet};
use posewire_model::graph::{ActorId, Connection, ConnectionId};

use super::frame::Frame;
use super::proxies::{self, Proxies};
use super::{Datagram, Log, Traffic};
use crate::network::{Path, frame_at};
use crate::wire::SyncMessage;

const SERVER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::new(10, 0, 0, 1)), 7777);
/// Each player's pawn has the channel this many after it, plus one.
const REPLICATOR_CHANNEL: u32 = 2;
const PAWN_CLASS: &str = "Pawn";
/// The engine's reason for closing the channel of an actor that is destroyed on the client.
const DESTROYED: u8 = 0;

/// What a bunch means to the client.
#[derive(Clone)]
enum Content {
    /// Any fragment of a message but the last, or a part of the replicator's opening.
    Part,
    /// The last fragment of a message. It is there only if all the others arrive too.
    Message(Rc<SyncMessage>),
    Reliable {
        player: usize,
        number: u32,
        leaves_open: bool,
    },
    Movement {
        player: usize,
        movement: Box<Movement>,
    },
}

struct SentPacket {
    /// When it arrives or, if it was lost, when the server learns so.
    due: f64,
    packet: Packet,
    contents: Vec<Content>,
}

pub(super) struct Session {
    id: ConnectionId,
    pub address: SocketAddr,
    pub proxies: Proxies,
    framer: Framer,
    path: Path,
    /// One for each bunch in the framer's queue.
    queued: Vec<Content>,
    /// The pawn on each player's open channel.
    open: BTreeMap<usize, ActorId>,
    reliables_sent: Vec<u32>,
    in_flight: VecDeque<SentPacket>,
    lost: VecDeque<SentPacket>,
}

fn channel(player: usize) -> u32 {
    REPLICATOR_CHANNEL + 1 + player as u32
}

/// Spawned actors have even ids.
fn net_id(actor: ActorId) -> u64 {
    2 * (u64::from(actor.0) + 1)
}

impl Session {
    /// The handshake and the replicator's opening are part of loading, and are never lost.
    pub fn open(
        id: ConnectionId,
        times_joined: u16,
        frame: &Frame<'_>,
        log: Option<&mut Log>,
    ) -> Result<Self, Error> {
        let ip = Ipv4Addr::new(10, 1, (id.0 / 250) as u8, (id.0 % 250 + 1) as u8);
        let players = frame.players.all.len();
        let mut session = Self {
            id,
            address: SocketAddr::new(ip.into(), 50_000 + times_joined % 10_000),
            proxies: Proxies::new(players),
            framer: Framer::new(Framing::new(frame.options.version), 1000, 2000),
            path: Path::new(frame.options.link, u64::from(times_joined) << 32 | u64::from(id.0)),
            queued: Vec::new(),
            open: BTreeMap::new(),
            reliables_sent: vec![0; players],
            in_flight: VecDeque::new(),
            lost: VecDeque::new(),
        };
        let mut loading = session.framer.connect()?;
        if let Some(replicator) = frame.replicator {
            session.framer.open(REPLICATOR_CHANNEL, net_id(replicator), frame.replicator_class)?;
        }
        for packet in session.framer.flush()? {
            session.framer.arrive(&packet);
            loading.push((true, packet.bytes));
        }
        let datagram = |(from_server, bytes)| session.datagram(frame.seconds(), from_server, bytes);
        if let Some(log) = log {
            log.datagrams.extend(loading.into_iter().map(datagram));
        }
        Ok(session)
    }

    fn datagram(&self, seconds: f64, from_server: bool, bytes: Vec<u8>) -> Datagram {
        let (from, to) = if from_server { (SERVER, self.address) } else { (self.address, SERVER) };
        Datagram { connection: self.id, time: Duration::from_secs_f64(seconds), from, to, bytes }
    }

    /// Frames and sends the message, if the graph sent the replicator, and the pawns that it sent.
    pub fn send(
        &mut self,
        frame: &Frame<'_>,
        connection: &Connection,
        message: Option<Rc<SyncMessage>>,
        traffic: &mut Traffic,
    ) -> Result<(), Error> {
        let mark = traffic.mark();
        if let Some(message) = &message {
            self.framer.sync(REPLICATOR_CHANNEL, message.bits())?;
            self.queued.resize(self.framer.queued() - 1, Content::Part);
            self.queued.push(Content::Message(message.clone()));
        }
        let fragments = self.queued.len();
        while let Some(sent) = self.lost.front().filter(|sent| sent.due <= frame.seconds()) {
            self.framer.resend(&sent.packet);
            self.queued.extend(self.lost.pop_front().into_iter().flat_map(|sent| sent.contents));
        }
        self.queue_pawns(frame, connection, traffic)?;

        let mut bunches_out = 0;
        let mut datagrams = 0;
        let mut is_broken = false;
        let mut queued = std::mem::take(&mut self.queued).into_iter();
        for packet in self.framer.flush()? {
            let mut contents: Vec<Content> = queued.by_ref().take(packet.bunches).collect();
            let arrival = self.path.cross(frame.seconds());
            if bunches_out < fragments {
                datagrams += 1;
                is_broken |= arrival.is_none();
            }
            bunches_out += packet.bunches;
            traffic.add_datagram(packet.bytes.len(), arrival.is_none());
            if let Some(due) = arrival {
                contents.retain(|content| !(is_broken && matches!(content, Content::Message(_))));
                self.in_flight.push_back(SentPacket { due, packet, contents });
            } else {
                // The acknowledgement of the next frame's datagram shows the gap.
                let due =
                    frame.seconds() + 2.0 * frame.options.link.latency + 1.0 / frame.tick_rate();
                contents.retain(|content| matches!(content, Content::Reliable { .. }));
                self.lost.push_back(SentPacket { due, packet, contents });
            }
        }
        traffic.end_turn(mark);
        traffic.client_seconds += 1.0 / frame.tick_rate();
        if let Some(message) = message {
            traffic.add_message(&message, datagrams, is_broken);
        }
        Ok(())
    }

    fn queue_pawns(
        &mut self,
        frame: &Frame<'_>,
        connection: &Connection,
        traffic: &mut Traffic,
    ) -> Result<(), Error> {
        let is_gone = |&(&player, &actor): &(&usize, &ActorId)| {
            frame.players.owner(actor).is_none_or(|(owner, _)| owner != player)
                || !connection.link(actor).is_some_and(|link| link.on_client)
        };
        for player in
            self.open.iter().filter(is_gone).map(|(&player, _)| player).collect::<Vec<_>>()
        {
            self.open.remove(&player);
            self.framer.close(channel(player), DESTROYED)?;
            self.label_reliable(player, false);
        }
        let sends = frame.graph.last_frame().turn(self.id).into_iter().flat_map(|turn| &turn.sent);
        for sent in sends.filter(|sent| !frame.is_replicator(sent.actor) && !sent.unchanged) {
            // A client moves its own pawn itself.
            let Some((player, pawn)) =
                frame.players.owner(sent.actor).filter(|(player, _)| *player != self.id.index())
            else {
                traffic.add_other(sent.bits);
                continue;
            };
            if self.open.insert(player, sent.actor).is_none() {
                self.framer.open(channel(player), net_id(sent.actor), PAWN_CLASS)?;
                self.label_reliable(player, true);
            }
            let movement = proxies::movement(&pawn, frame.options.version);
            self.framer.movement(channel(player), &movement, proxies::SETTINGS)?;
            let mut measure = Writer::measuring(frame.options.version);
            let bits = measure
                .movement(&movement, proxies::SETTINGS)
                .map_or(0, |()| measure.position() as u64);
            traffic.movement_bits += bits;
            traffic.estimated_bits += u64::from(sent.bits).saturating_sub(bits);
            self.queued.push(Content::Movement { player, movement: Box::new(movement) });
        }
        Ok(())
    }

    /// Numbers the bunches that were just queued. Only the last can open the channel.
    fn label_reliable(&mut self, player: usize, opens: bool) {
        for left in (0..self.framer.queued() - self.queued.len()).rev() {
            let number = self.reliables_sent[player];
            self.reliables_sent[player] += 1;
            self.queued.push(Content::Reliable { player, number, leaves_open: opens && left == 0 });
        }
    }

    /// Takes in what has arrived. Gives each whole message with its time, and whether that is
    /// within the scenario: the last frame also waits for what is still in flight.
    pub fn receive(
        &mut self,
        frame: &Frame<'_>,
        mut log: Option<&mut Log>,
    ) -> Result<Vec<(Duration, Rc<SyncMessage>, bool)>, Error> {
        let mut messages = Vec::new();
        let mut latest = None;
        while let Some(SentPacket { due, packet, contents }) = self.in_flight.pop_front() {
            let is_in_time = frame_at(due, frame.tick_rate()) <= frame.number();
            if !is_in_time && !frame.is_last {
                self.in_flight.push_front(SentPacket { due, packet, contents });
                break;
            }
            self.framer.arrive(&packet);
            for content in contents {
                match content {
                    Content::Message(message) => {
                        messages.push((Duration::from_secs_f64(due), message, is_in_time))
                    }
                    Content::Reliable { player, number, leaves_open } if is_in_time => {
                        self.proxies.reliable(player, number, leaves_open);
                    }
                    Content::Movement { player, movement } if is_in_time => {
                        self.proxies.update(player, &movement, frame.seconds());
                    }
                    _ => {}
                }
            }
            if let Some(log) = &mut log {
                log.datagrams.push(self.datagram(due, true, packet.bytes));
            }
            latest = Some(due);
        }
        if let Some((log, latest)) = log.zip(latest) {
            let acknowledgement = self.framer.acknowledge()?;
            log.datagrams.push(self.datagram(frame.seconds().max(latest), false, acknowledgement));
        }
        Ok(messages)
    }
}
