//! The switches on which framing differs between engines and games.

use posewire::NetVersion;

use crate::{Error, limits};

/// The fixed names of the kinds of channel (`name.name`).
pub(crate) const ACTOR_NAME: u32 = 102;
pub(crate) const CONTROL_NAME: u32 = 255;
pub(crate) const DATA_STREAM_NAME: u32 = 295;

pub(crate) const STOCK_MAX_PACKET: u16 = 1024;
/// A session id and a client id (`packet.prefix`).
pub(crate) const SESSION_ID_BITS: u8 = 5;
/// The most that `net.MagicHeader` holds. What comes before that is a game's own wrapper.
const MAGIC_HEADER_BITS: u8 = 32;

/// The first handle that is not one of `AActor`'s (`actor.handles`).
pub(crate) const FIRST_OWN_HANDLE: u32 = 16;
pub(crate) const EARLY_MOVEMENT: u32 = 6;
pub(crate) const LATE_MOVEMENT: u32 = 12;

/// How one game frames its packets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Framing {
    /// The engine's network version.
    pub version: NetVersion,
    /// Whether the prefix has a session id and a client id, as from UE 5.1.1.
    pub session_ids: bool,
    /// The length of the game's magic header, with any wrapper before it: up to 64.
    pub magic_bits: u8,
    /// Bits that other packet handlers add to a data packet, up to 64.
    pub handler_bits: u8,
    /// The game's largest datagram, in bytes.
    pub max_packet: u16,
    /// The handle of `ReplicatedMovement`: 6 or 12.
    pub movement_handle: u32,
    /// Whether a data packet has both stop bits. Bytes that a packet handler logs have one.
    pub outer_stop: bool,
}

impl Framing {
    /// An unmodified engine's.
    pub fn new(version: NetVersion) -> Self {
        let movement_handle = if version.0 >= 36 { LATE_MOVEMENT } else { EARLY_MOVEMENT };
        Self {
            version,
            session_ids: version.0 >= 28,
            magic_bits: 0,
            handler_bits: 0,
            max_packet: STOCK_MAX_PACKET,
            movement_handle,
            outer_stop: true,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Err(match self {
            _ if !limits::NET_VERSIONS.contains(&self.version.0) => {
                Error::UnknownVersion(self.version.0)
            }
            _ if self.magic_bits > limits::MAGIC_BITS => {
                Error::BadOption("a magic header has at most 64 bits")
            }
            _ if self.handler_bits > limits::HANDLER_BITS => {
                Error::BadOption("handlers add at most 64 bits")
            }
            Self { max_packet: ..128, .. } => {
                Error::BadOption("the largest packet is at least 128 bytes")
            }
            _ => return Ok(()),
        })
    }

    /// The bits of a wrapper, and those of the magic header that follows it.
    pub(crate) fn wrapper_and_magic_bits(&self) -> (u8, u8) {
        let magic = self.magic_bits.min(MAGIC_HEADER_BITS);
        (self.magic_bits - magic, magic)
    }

    /// The bit at which a data packet's header starts.
    pub(crate) fn header_start(&self) -> u8 {
        let ids = if self.session_ids { SESSION_ID_BITS } else { 0 };
        self.magic_bits + ids + 1 + self.handler_bits
    }

    /// The same framing, with the other table of `AActor`'s handles.
    pub(crate) fn with_other_movement_handle(self) -> Self {
        let is_early = self.movement_handle == EARLY_MOVEMENT;
        Self { movement_handle: if is_early { LATE_MOVEMENT } else { EARLY_MOVEMENT }, ..self }
    }

    pub(crate) fn role_bits(&self) -> u8 {
        if self.version.0 >= 17 { 3 } else { 2 }
    }
}

/// One of something for each direction of a connection.
#[derive(Default)]
pub(crate) struct Directions<T> {
    pub from_client: T,
    pub from_server: T,
}

impl<T> Directions<T> {
    pub fn get(&self, from_server: bool) -> &T {
        if from_server { &self.from_server } else { &self.from_client }
    }

    pub fn get_mut(&mut self, from_server: bool) -> &mut T {
        if from_server { &mut self.from_server } else { &mut self.from_client }
    }
}

/// How far one packet's sequence is ahead of another's.
pub(crate) fn packet_distance(from: u16, to: u16) -> i16 {
    distance(from, to, PACKET_SEQUENCE_BITS)
}

/// How far one reliable bunch's sequence is ahead of another's.
pub(crate) fn bunch_distance(from: u16, to: u16) -> i16 {
    distance(from, to, BUNCH_SEQUENCE_BITS)
}

/// How far `to` is ahead of `from`, in a sequence of `bits` bits that wraps.
fn distance(from: u16, to: u16, bits: u32) -> i16 {
    (to.wrapping_sub(from) << (16 - bits)) as i16 >> (16 - bits)
}

pub(crate) const PACKET_SEQUENCE_BITS: u32 = 14;
pub(crate) const BUNCH_SEQUENCE_BITS: u32 = 10;
