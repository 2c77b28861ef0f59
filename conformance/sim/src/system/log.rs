//! The datagrams and messages that reach the clients.

use std::net::SocketAddr;
use std::time::Duration;

use posewire_model::graph::ConnectionId;
use posewire_model::predict::Sample;

/// What the clients' network cards saw in one frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Log {
    /// In order of time. What the link lost is not among them.
    pub datagrams: Vec<Datagram>,
    /// The messages with players that the clients decoded.
    pub messages: Vec<Message>,
}

/// A datagram, as it reached a client or left one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Datagram {
    /// Whose it is.
    pub connection: ConnectionId,
    /// Since the first frame.
    pub time: Duration,
    /// Its sender.
    pub from: SocketAddr,
    /// Its receiver.
    pub to: SocketAddr,
    /// The UDP payload.
    pub bytes: Vec<u8>,
}

/// A sync message, as a client decoded it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Message {
    /// Whose it is.
    pub connection: ConnectionId,
    /// That client's address.
    pub address: SocketAddr,
    /// When its last datagram came.
    pub time: Duration,
    /// The UID of a connection's player is one more than the connection's id.
    pub players: Vec<Sample>,
}
