//! How a pipeline is watched from the side.

use super::bunch::value::{InBunch, PacketInfo};
use super::connection::window::Arrival;
use super::content::{Content, Evidence, Finding};
use super::record::Subject;
use crate::{Cause, Framing};

/// What a stage has just read.
#[derive(Clone, Copy)]
pub(super) enum Report<'a> {
    Handshake,
    /// A data packet has parsed to its last bit. Nothing more is read of a duplicate.
    Packet {
        packet: PacketInfo,
        arrival: Arrival,
    },
    /// One of its bunches, as it lies in the packet.
    Bunch(&'a InBunch<'a>),
    /// That bunch's exports have been read, and this many bits have left its payload.
    Exports {
        bunch: &'a InBunch<'a>,
        bits: usize,
    },
    /// A split bunch could not be joined.
    Broken {
        from_server: bool,
    },
    /// A whole bunch has reached its channel.
    Delivered {
        bunch: &'a InBunch<'a>,
        reading: Reading<'a>,
    },
    /// It becomes a record, if records are wanted.
    Finding {
        subject: Subject<'a>,
        finding: &'a Finding,
    },
    Fault {
        cause: Cause,
        packet: u64,
    },
}

/// What was made of a delivered bunch.
#[derive(Clone, Copy)]
pub(super) enum Reading<'a> {
    /// The server's bunch for an actor.
    Content(&'a Content),
    /// The client's bunch for an actor, which holds calls.
    Calls(&'a Content),
    /// Its channel is not an actor's.
    OtherChannel,
}

pub(super) trait Watcher {
    /// Whether a bunch's content is to come with its spans.
    fn wants_spans(&self) -> bool {
        false
    }

    /// Whether it only tries a framing, for which `AActor`'s properties are enough.
    fn is_trial(&self) -> bool {
        false
    }

    fn watch(&mut self, report: Report<'_>);

    /// What it stores counts towards the connection's limit.
    fn bytes_held(&self) -> usize {
        0
    }
}

/// Tells a pipeline which framing to read with.
pub(super) trait FramingSource {
    fn framing(&self) -> Framing;

    /// Whether no bunch can change its mind.
    fn is_settled(&self) -> bool {
        true
    }

    /// Offers a bunch whose reading depends on the version. `read` tries it under any framing.
    fn reconsider(&mut self, _read: impl FnMut(Framing) -> Evidence) {}
}

impl FramingSource for Framing {
    fn framing(&self) -> Framing {
        *self
    }
}
