//! What the decoder finds.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use posewire::{Movement, MovementSettings, NetVersion, PackedVector, Player};
use posewire_spec::{Layout, Value};

/// One thing that a server told a client, or failed to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// The packet that completed it, counting every packet of the file from 1, as Wireshark does.
    pub packet: u64,
    /// That packet's time since 1970, if the capture has times.
    pub time: Option<Duration>,
    /// The client's address.
    pub connection: SocketAddr,
    /// The network version that it was read with.
    pub version: NetVersion,
    /// The channel's index, unless the record is about the whole connection.
    pub channel: Option<u32>,
    /// The actor's network id, if the channel's opening was seen.
    pub actor: Option<u64>,
    /// The actor's class, if its name was seen.
    pub class: Option<Arc<str>>,
    /// The bits fit, but no name on the wire says that this is what they are.
    pub guessed: bool,
    /// The client says that it never arrived. Only with [`Options::undelivered`](crate::Options).
    pub undelivered: bool,
    /// What happened.
    pub event: Event,
}

/// The kinds of [`Record`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A sync message with at least one player.
    #[non_exhaustive]
    Sync {
        /// In the order sent.
        players: Vec<Player<PackedVector>>,
        /// The message's length.
        bits: usize,
        /// The first field that no writer would have sent as it is.
        noncanonical: Option<posewire::Error>,
    },
    /// An actor's replicated movement.
    #[non_exhaustive]
    Movement {
        /// The wire value.
        movement: Box<Movement>,
        /// The settings that it was read with, which give its scale.
        settings: MovementSettings,
        /// The value's length.
        bits: usize,
    },
    /// One of [`Options::properties`](crate::Options).
    #[non_exhaustive]
    Property {
        /// Its handle.
        handle: u32,
        /// Its type.
        layout: Layout,
        /// The wire value.
        value: Value,
        /// The value's length.
        bits: usize,
    },
    /// A sync message with a count of 0.
    Empty,
    /// A sync message that the client cannot have read.
    Lost(Loss),
    /// The UID of a player who was in the last sync message, and is not in this one.
    Absent(u64),
    /// This many of the server's packets are missing from the capture, with whatever they held.
    Gap(u32),
    /// An actor's channel opened.
    Open,
    /// It closed, for the engine's reason: 0 is destroyed, and 1 is dormancy.
    Close(u8),
}

impl Event {
    /// Whether it holds a value that was read from a property.
    pub(crate) fn is_value(&self) -> bool {
        matches!(self, Self::Sync { .. } | Self::Movement { .. } | Self::Property { .. })
    }
}

/// Why a message was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// One of its fragments is not in the capture.
    MissingFragment,
    /// It is in the capture, but the client says that a packet of it never arrived.
    NotAcknowledged,
}
