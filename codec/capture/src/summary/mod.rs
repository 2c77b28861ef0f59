//! What a capture held, in totals.

mod cause;
mod notes;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use posewire::{MovementSettings, NetVersion};

pub use cause::Cause;

use crate::options::DEFAULT_PORT;
use crate::{Datagram, Framing, Options, limits};

/// The totals of a whole capture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// Each Unreal connection, in the order that they began.
    pub connections: Vec<ConnectionSummary>,
    /// Each class over all connections, the costliest first.
    pub classes: Vec<ClassSummary>,
    /// UDP datagrams that are not Unreal's.
    pub unrelated: u64,
    /// Connections that were dropped to stay within the limits.
    pub dropped: u64,
    cut_unrelated: u64,
    options: Options,
}

/// The totals of one connection.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConnectionSummary {
    /// The server's address.
    pub server: SocketAddr,
    /// The client's address.
    pub client: SocketAddr,
    /// What it was read with.
    pub framing: Framing,
    /// The times of its first and last packets.
    pub times: Option<(Duration, Duration)>,
    /// Whether the capture holds its start.
    pub saw_start: bool,
    /// What the server sent.
    pub from_server: Traffic,
    /// What the client sent.
    pub from_client: Traffic,
    /// Handshake packets, in both directions.
    pub handshakes: u64,
    /// Bits of bunches on the control channel, and on others that are not an actor's.
    pub other_channel_bits: u64,
    /// Sync messages with players in them.
    pub messages: u64,
    /// Sync messages that were lost.
    pub lost_messages: u64,
    /// Sync messages that no writer would have sent as they are.
    pub noncanonical: u64,
    /// Records that are guesses.
    pub guesses: u64,
    /// What could not be read.
    pub faults: BTreeMap<Cause, Tally>,
    pub(crate) first_packet: u64,
    pub(crate) actor_bunches: u64,
    pub(crate) saw_encryption: bool,
    pub(crate) saw_iris: bool,
    /// A version from each family of framings that fits as well as the one that was used.
    pub(crate) alike: Vec<NetVersion>,
}

/// The packets that one end sent.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Traffic {
    /// Datagrams in the capture.
    pub packets: u64,
    /// Their UDP payload.
    pub bytes: u64,
    /// Sequence numbers that the capture does not hold.
    pub missing: u64,
    /// Packets in the capture that the receiver says never arrived. Only known for the server's.
    pub unacknowledged: u64,
    /// Packets that came twice.
    pub duplicates: u64,
    /// Packets that came after a later one.
    pub reordered: u64,
    /// Bunches that are fragments.
    pub fragments: u64,
    /// Split bunches that could not be joined.
    pub broken_bunches: u64,
}

/// How often something happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// How many times.
    pub count: u64,
    /// The packet in which it first did.
    pub first_packet: u64,
}

/// The totals of one class of actor.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ClassSummary {
    /// `None` for channels whose class the capture does not name.
    pub name: Option<Arc<str>>,
    /// Channels opened.
    pub channels: u64,
    /// Bits of the server's bunches, with their headers and exports.
    pub bits: u64,
    /// Those of them that are RPCs, subobjects, or lie after an unknown handle.
    pub skipped_bits: u64,
    /// Bits of the client's bunches, which are RPCs.
    pub bits_from_client: u64,
    /// Sync messages, movements and declared properties that were read.
    pub records: u64,
    /// The settings that its movement was read with, if it had any.
    pub movement: Option<MovementSettings>,
    /// Movements that did not fit the settings.
    pub misfits: u64,
    /// The first handle at which reading had to stop.
    pub first_unknown: Option<UnknownHandle>,
}

/// A property whose type is not known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownHandle {
    /// Its handle.
    pub handle: u32,
    /// The packet that holds it.
    pub packet: u64,
    /// The bits from its value to the end of the block.
    pub bits_after: usize,
    /// The first 256 of them, or all if they are fewer.
    pub sample: Vec<u8>,
}

impl Summary {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            connections: vec![],
            classes: vec![],
            unrelated: 0,
            dropped: 0,
            cut_unrelated: 0,
            options: options.clone(),
        }
    }

    /// How many packets and payloads could not be read.
    pub fn faults(&self) -> u64 {
        self.connections
            .iter()
            .flat_map(|connection| connection.faults.values())
            .map(|tally| tally.count)
            .sum()
    }

    pub(crate) fn count_unrelated(&mut self, datagram: &Datagram) {
        self.unrelated += 1;
        self.cut_unrelated += u64::from(datagram.is_cut);
    }

    /// Now and then a datagram of other traffic parses by chance, and is followed for nothing.
    pub(crate) fn is_unreal(&self, connection: &ConnectionSummary) -> bool {
        let has_port = connection.server.port() == self.options.port.unwrap_or(DEFAULT_PORT)
            || connection.server.ip().is_unspecified();
        let parsed = connection.packets() - connection.unparsed();
        has_port
            || connection.handshakes >= 2
            || connection.messages > 0
            || parsed >= 2 && parsed > connection.unparsed()
    }

    pub(crate) fn add<'a>(
        &mut self,
        connection: ConnectionSummary,
        classes: impl Iterator<Item = &'a ClassSummary>,
    ) {
        if !self.is_unreal(&connection) {
            self.unrelated += connection.packets();
            return self.cut_unrelated += connection.count_of(&[Cause::SnapLength]);
        }
        for class in classes {
            let has_room = self.classes.len() < limits::SUMMARY_ROWS;
            let find = |name: &Option<Arc<str>>| {
                self.classes.binary_search_by(|other| other.name.cmp(name))
            };
            match find(&class.name).or_else(|index| if has_room { Err(index) } else { find(&None) })
            {
                Ok(index) => self.classes[index].add(class),
                Err(index) => self.classes.insert(
                    index,
                    ClassSummary { name: class.name.clone().filter(|_| has_room), ..class.clone() },
                ),
            }
        }
        if self.connections.len() < limits::SUMMARY_ROWS + limits::CONNECTIONS {
            self.connections.push(connection);
        }
    }

    pub(crate) fn sorted(mut self) -> Self {
        self.connections.sort_by_key(|connection| connection.first_packet);
        self.classes.sort_by_key(|class| std::cmp::Reverse(class.bits));
        self
    }
}

impl ConnectionSummary {
    pub(crate) fn new(server: SocketAddr, client: SocketAddr, framing: Framing) -> Self {
        Self {
            server,
            client,
            framing,
            times: None,
            saw_start: false,
            from_server: Traffic::default(),
            from_client: Traffic::default(),
            handshakes: 0,
            other_channel_bits: 0,
            messages: 0,
            lost_messages: 0,
            noncanonical: 0,
            guesses: 0,
            faults: BTreeMap::new(),
            first_packet: u64::MAX,
            actor_bunches: 0,
            saw_encryption: false,
            saw_iris: false,
            alike: Vec::new(),
        }
    }

    /// For when the end that was taken for the client turns out to be the server.
    pub(crate) fn swap_ends(&mut self) {
        std::mem::swap(&mut self.server, &mut self.client);
        std::mem::swap(&mut self.from_server, &mut self.from_client);
    }

    pub(crate) fn traffic(&mut self, from_server: bool) -> &mut Traffic {
        if from_server { &mut self.from_server } else { &mut self.from_client }
    }

    fn packets(&self) -> u64 {
        self.from_server.packets + self.from_client.packets
    }

    fn count_of(&self, causes: &[Cause]) -> u64 {
        causes.iter().filter_map(|cause| self.faults.get(cause)).map(|tally| tally.count).sum()
    }

    fn unparsed(&self) -> u64 {
        self.count_of(&[Cause::SnapLength, Cause::StopBits, Cause::Packet])
    }
}

impl ClassSummary {
    fn add(&mut self, other: &Self) {
        self.channels += other.channels;
        self.bits += other.bits;
        self.skipped_bits += other.skipped_bits;
        self.bits_from_client += other.bits_from_client;
        self.records += other.records;
        self.misfits += other.misfits;
        self.movement = self.movement.or(other.movement);
        let both = self.first_unknown.take().into_iter().chain(other.first_unknown.clone());
        self.first_unknown = both.min_by_key(|unknown| unknown.packet);
    }
}
