//! A bunch, as it passes from stage to stage. It holds no address.

use std::time::Duration;

use posewire::Bits;

use crate::bit_buffer::BitBuffer;
use crate::framing::{ACTOR_NAME, CONTROL_NAME, DATA_STREAM_NAME};
use crate::generated::{BunchHeader, FName};
use crate::read::cursor::text_of;

/// A received bunch: a fragment, or a whole one.
#[derive(Clone, Debug)]
pub struct InBunch<'a> {
    pub header: Header,
    pub payload: Payload<'a>,
    /// The bits of its headers, exports and payload, over all its fragments.
    pub wire_bits: usize,
    /// The packet that completed it. It is unacknowledged if that of any fragment is.
    pub packet: PacketInfo,
}

/// What the bunch stage gives.
pub enum Delivery<'a> {
    Whole(&'a InBunch<'a>),
    /// A whole one that was joined, or had to wait.
    Stored(Box<InBunch<'static>>),
    /// A bunch on this channel can no longer be completed.
    Broken {
        channel: u32,
    },
}

/// What is known of the packet that brought a bunch.
#[derive(Clone, Copy, Debug, Default)]
pub struct PacketInfo {
    /// Its place in the capture.
    pub number: u64,
    pub time: Option<Duration>,
    pub steady_time: Option<Duration>,
    pub from_server: bool,
    pub sequence: u16,
    /// The receiver says that it never arrived.
    pub is_unacknowledged: bool,
    /// The receiver has not said whether it arrived.
    pub is_unconfirmed: bool,
    /// How many packets in a row, just before it, the receiver says never arrived.
    pub lost_before: u16,
    /// How many gaps there had been by then, in which the receiver may have had packets.
    pub gaps: u32,
    /// An earlier packet has brought the same reliable bunch.
    pub is_resend: bool,
    pub doubt: Option<Doubt>,
}

/// Why a bunch that was read rightly may still mislead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The channel may have closed, and opened for another actor, in packets that are missing.
    Gap,
    /// A limit ended the wait for its packet's acknowledgement.
    Wait,
}

impl Doubt {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Gap => "packets are missing, in which the channel may have gone to another actor",
            Self::Wait => "a limit ended the wait to learn whether it arrived",
        }
    }
}

/// What a bunch's header says, with nothing borrowed (`bunch.header`).
#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub channel: u32,
    pub kind: Option<ChannelKind>,
    pub open: bool,
    pub close_reason: Option<u8>,
    /// Only a reliable bunch has one.
    pub sequence: Option<u16>,
    pub has_exports: bool,
    pub has_mapped: bool,
    pub partial: bool,
    pub first: bool,
    pub side_data: bool,
    pub last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelKind {
    Actor,
    Control,
    /// Iris sends everything on one channel of this name.
    DataStream,
    Other,
}

impl ChannelKind {
    pub fn of_index(index: u32) -> Self {
        match index {
            ACTOR_NAME => Self::Actor,
            CONTROL_NAME => Self::Control,
            DATA_STREAM_NAME => Self::DataStream,
            _ => Self::Other,
        }
    }

    pub fn of_name(name: &str) -> Self {
        match name {
            "Actor" => Self::Actor,
            "Control" => Self::Control,
            "DataStream" => Self::DataStream,
            _ => Self::Other,
        }
    }
}

/// A payload is copied only if it has to outlive its datagram.
#[derive(Clone, Debug)]
pub enum Payload<'a> {
    InPacket {
        bits: Bits<'a>,
        position: usize,
    },
    /// It was joined, or had to wait.
    Stored(BitBuffer),
}

impl InBunch<'_> {
    pub fn bits(&self) -> Bits<'_> {
        match &self.payload {
            Payload::InPacket { bits, .. } => *bits,
            Payload::Stored(buffer) => buffer.bits(),
        }
    }

    /// Where the payload starts in its datagram, if it is still there.
    pub fn position(&self) -> Option<usize> {
        match self.payload {
            Payload::InPacket { position, .. } => Some(position),
            Payload::Stored(_) => None,
        }
    }

    /// Drops the start of the payload.
    pub fn advance(&mut self, count: usize) {
        match &mut self.payload {
            Payload::InPacket { bits, position } => {
                *bits = bits.skip(count).unwrap_or_default();
                *position += count;
            }
            Payload::Stored(buffer) => {
                *buffer = buffer.bits().skip(count).unwrap_or_default().into()
            }
        }
    }

    /// A copy that borrows nothing.
    pub fn stored(&self) -> InBunch<'static> {
        let Self { header, wire_bits, packet, .. } = *self;
        InBunch { header, payload: Payload::Stored(self.bits().into()), wire_bits, packet }
    }
}

impl Header {
    pub fn is_reliable(&self) -> bool {
        self.sequence.is_some()
    }

    pub fn is_control(&self) -> bool {
        self.channel == 0
    }
}

impl From<&BunchHeader<'_>> for Header {
    #[inline]
    fn from(header: &BunchHeader<'_>) -> Self {
        let kind = header.name.map(|name| match name {
            FName::Index(index) => ChannelKind::of_index(index),
            FName::Spelled(name) => ChannelKind::of_name(&text_of(name.text)),
        });
        Self {
            channel: header.channel,
            kind,
            open: header.open,
            close_reason: header.close_reason,
            sequence: header.sequence,
            has_exports: header.has_exports,
            has_mapped: header.has_mapped,
            partial: header.partial,
            first: header.first,
            side_data: header.side_data,
            last: header.last,
        }
    }
}
