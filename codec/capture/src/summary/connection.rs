//! The totals of one connection.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use posewire::NetVersion;

use super::cause::Cause;
use super::description::Verdicts;
use crate::Framing;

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
    /// More than 1 if the client connected again, or a list with no addresses has several clients.
    pub sessions: u32,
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
    pub(crate) verdicts: Verdicts,
    pub(crate) signs: Signs,
    /// The guesses that nothing on the wire confirms, and those that a gap leaves in doubt.
    pub(crate) unnamed_guesses: u64,
    pub(crate) guesses_after_gaps: u64,
    /// Of the server's packets that are missing, those that the client did not get either.
    pub(crate) missing_and_lost: u64,
    /// Those that the client acknowledged after the last one in the capture.
    pub(crate) missing_at_end: u64,
    /// Unconfirmed packets that a limit stopped waiting, and those later said to be lost.
    pub(crate) waits_cut_short: u64,
    pub(crate) wrongly_assumed: u64,
    /// Datagrams that another connection has too.
    pub(crate) repeats: u64,
    /// A version from each family of framings that fits as well as the one that was used.
    pub(crate) alike: Vec<NetVersion>,
}

/// What was seen that may explain why a connection cannot be read, or is read as it is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Signs {
    pub encryption: bool,
    pub iris: bool,
    pub actor_channels: bool,
    /// Its handshake is that of an engine before 4.25.
    pub too_old: bool,
    /// Sequence numbers count up where packets do not parse, so those are not encrypted.
    pub clear_headers: bool,
    pub hello_from_server: bool,
    /// The capture has it both before and after address translation.
    pub translated: bool,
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
    /// Packets of the server's that the capture has no word on, which are taken to have arrived.
    pub unconfirmed: u64,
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
            verdicts: Verdicts::default(),
            sessions: 1,
            signs: Signs::default(),
            unnamed_guesses: 0,
            guesses_after_gaps: 0,
            missing_and_lost: 0,
            missing_at_end: 0,
            waits_cut_short: 0,
            wrongly_assumed: 0,
            repeats: 0,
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

    pub(super) fn packets(&self) -> u64 {
        self.from_server.packets + self.from_client.packets
    }

    pub(super) fn count_of(&self, causes: &[Cause]) -> u64 {
        causes.iter().filter_map(|cause| self.faults.get(cause)).map(|tally| tally.count).sum()
    }

    pub(super) fn unparsed(&self) -> u64 {
        self.count_of(&[Cause::SnapLength, Cause::StopBits, Cause::Packet, Cause::Sequence])
    }
}
