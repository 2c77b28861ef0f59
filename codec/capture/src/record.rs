//! What the decoder finds.

use std::borrow::Cow;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use posewire::{Movement, MovementSettings, NetVersion, PackedVector, Player};
use posewire_spec::{Layout, Value};

/// One thing that one end told the other, or failed to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// The packet that completed it, counting every packet of the file from 1, as Wireshark does.
    pub packet: u64,
    /// That packet's time since 1970, if the capture has times.
    pub time: Option<Duration>,
    /// The same, had the capture's clock never been set back. Use it to measure intervals.
    pub steady_time: Option<Duration>,
    /// The client's address.
    pub connection: SocketAddr,
    /// The server's address.
    pub server: SocketAddr,
    /// 0, and one more for each further session between the two addresses: the client connected
    /// again, or a list with no addresses has several clients. Ids hold only within a session.
    pub session: u32,
    /// The network version that it was read with.
    pub version: NetVersion,
    /// The channel's index, unless the record is about the whole connection.
    pub channel: Option<u32>,
    /// The actor's network id, if the channel's opening was seen.
    pub actor: Option<u64>,
    /// The actor's class, if its name was seen.
    pub class: Option<Arc<str>>,
    /// The part of the actor that it is about, if not the actor itself.
    pub subobject: Option<Subobject>,
    /// Only calls and control messages come from a client.
    pub from_server: bool,
    /// The name of the property, function or message. A struct's member is as in `Team.Id`.
    pub name: Option<Arc<str>>,
    /// The bits fit, but no name on the wire says that this is what they are.
    pub guessed: bool,
    /// Why it is a guess.
    pub reason: Option<Cow<'static, str>>,
    /// The client says that it never arrived. Only with [`Options::undelivered`](crate::Options).
    pub undelivered: bool,
    /// What happened.
    pub event: Event,
    /// With [`Options::all`](crate::Options), what an opening, property, call, array or control
    /// message holds, as JSON text. References have their paths, and tags their names.
    pub json: Option<String>,
}

/// A component of an actor, or another object that travels on its channel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subobject {
    /// Its network id.
    pub id: u64,
    /// Its name, if both ends know it by one.
    pub name: Option<Arc<str>>,
    /// Its class, if the wire or a description gives it.
    pub class: Option<Arc<str>>,
}

impl Subobject {
    /// What people know it by: its name, or else its class.
    pub(crate) fn label(&self) -> Option<&Arc<str>> {
        self.name.as_ref().or(self.class.as_ref())
    }
}

/// The kinds of [`Record`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A sync message with at least one player, or any compact message.
    #[non_exhaustive]
    Sync {
        /// In the order sent.
        players: Vec<Player<PackedVector>>,
        /// The message's length.
        bits: usize,
        /// The first field that no writer would have sent as it is.
        noncanonical: Option<posewire::Error>,
        /// Only for a compact message, whose `players` are those that it places.
        compact: Option<Compact>,
    },
    /// An actor's replicated movement.
    #[non_exhaustive]
    Movement {
        /// The wire value.
        movement: Box<Movement>,
        /// The settings that it was read with, which give its scale.
        settings: MovementSettings,
        /// Its handle, with [`Options::all`](crate::Options).
        handle: Option<u32>,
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
    /// A property of a class that is described, or is the engine's.
    #[non_exhaustive]
    Member {
        /// Its handle.
        handle: u32,
        /// The value's length.
        bits: usize,
    },
    /// A remote procedure call.
    #[non_exhaustive]
    Call {
        /// Its place among the class's fields.
        index: u32,
        /// The length of its parameters.
        bits: usize,
    },
    /// The changes to a fast array, or to another struct that sends its own.
    #[non_exhaustive]
    Array {
        /// Its place among the class's fields.
        index: u32,
        /// The length of the changes.
        bits: usize,
    },
    /// A call or an array's changes, whose type is not known.
    #[non_exhaustive]
    Field {
        /// Its place among the class's fields.
        index: u32,
        /// Its length.
        bits: usize,
    },
    /// The rest of a block, which could not be read.
    #[non_exhaustive]
    Unread {
        /// The handle at which reading stopped, if it stopped at one.
        handle: Option<u32>,
        /// How much was left.
        bits: usize,
    },
    /// A message on the control channel.
    #[non_exhaustive]
    Control {
        /// Its length.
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

    /// Whether it is one of the kinds that only [`Options::all`](crate::Options) gives.
    pub(crate) fn is_detail(&self) -> bool {
        use Event::{Array, Call, Control, Field, Member, Unread};
        matches!(
            self,
            Member { .. }
                | Call { .. }
                | Array { .. }
                | Field { .. }
                | Unread { .. }
                | Control { .. }
        )
    }
}

/// What a compact message says, beside its players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Compact {
    /// Its number in its stream.
    pub number: u32,
    /// How many of its players cannot be placed, since earlier messages are missing.
    pub unplaced: u32,
    /// It is a repeat, or older than the one before, and places nobody.
    pub is_late: bool,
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
