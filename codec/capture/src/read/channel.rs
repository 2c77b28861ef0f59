//! The channel stage: what a connection remembers from one bunch to the next. It reads no bits.

use std::sync::Arc;

use foldhash::HashMap;

use super::bunch::value::{ChannelKind, Header};
use crate::limits::ENTRY_BYTES;

const CHANNEL_BYTES: usize = 2 * ENTRY_BYTES;

/// The open channels, by index.
#[derive(Default)]
pub(super) struct Channels(HashMap<u32, Channel>);

#[derive(Clone)]
pub(super) struct Channel {
    pub is_for_actor: bool,
    pub actor: Actor,
}

/// A channel that nothing is known of is most likely an actor's.
static UNKNOWN: Channel = Channel { is_for_actor: true, actor: Actor::UNKNOWN };

/// What is known of the actor on a channel.
#[derive(Clone, Debug, Default)]
pub(super) struct Actor {
    pub id: Option<u64>,
    pub class: Option<Arc<str>>,
    /// The one that was exported for its class.
    pub checksum: Option<u32>,
    /// Where it spawned, until its first movement has been compared with that.
    pub spawned_at: Option<[f64; 3]>,
    /// Its class has the replicator's name.
    pub is_replicator: bool,
    /// The handle at which a sync message has been found.
    pub sync_handle: Option<u32>,
    /// A bit for each of the class's own handles at which something else has been found.
    pub not_sync: u128,
    /// The handle at which a compact message has been found.
    pub compact_handle: Option<u32>,
    /// Something else has been found where one would be.
    pub is_not_compact: bool,
}

impl Actor {
    pub const UNKNOWN: Self = Self {
        id: None,
        class: None,
        checksum: None,
        spawned_at: None,
        is_replicator: false,
        sync_handle: None,
        not_sync: 0,
        compact_handle: None,
        is_not_compact: false,
    };

    /// Why what is read of it is a guess.
    pub fn doubt(&self) -> Option<&'static str> {
        self.id.is_none().then_some("the channel's opening is not in the capture")
    }

    /// The same for its sync messages.
    pub fn doubt_of_sync(&self) -> Option<&'static str> {
        self.doubt().or((!self.is_replicator).then_some("the class is not the replicator's"))
    }

    pub fn sends_sync(&self) -> bool {
        self.is_replicator || self.sync_handle.or(self.compact_handle).is_some()
    }
}

impl Channel {
    /// Whether a bunch on this channel is an actor's.
    pub fn holds_actor(&self, header: &Header) -> bool {
        let by_name = header.kind.map(|kind| kind == ChannelKind::Actor);
        !header.is_control() && by_name.unwrap_or(self.is_for_actor)
    }
}

impl Channels {
    pub fn get(&self, index: u32) -> Option<&Channel> {
        self.0.get(&index)
    }

    /// The channel as a bunch finds it. An opening starts afresh.
    pub fn before(&self, header: &Header) -> &Channel {
        self.get(header.channel).filter(|_| !header.open).unwrap_or(&UNKNOWN)
    }

    /// Keeps a known channel as a bunch left it. A new one is given back, since it needs room.
    #[inline]
    pub fn update(&mut self, header: &Header, channel: Channel) -> Option<Channel> {
        if header.close_reason.is_some() {
            self.0.remove(&header.channel);
            return None;
        }
        let Some(known) = self.0.get_mut(&header.channel) else { return Some(channel) };
        *known = channel;
        None
    }

    pub fn insert(&mut self, index: u32, channel: Channel) {
        self.0.insert(index, channel);
    }

    pub fn bytes_held(&self) -> usize {
        self.0.len() * CHANNEL_BYTES
    }
}

/// The objects that have been exported, by id.
#[derive(Default)]
pub(super) struct Names {
    exports: HashMap<u64, Export>,
    /// These are all that the server has exported, since the capture lacks none of its packets.
    pub is_whole: bool,
    bytes_held: usize,
}

pub(super) struct Export {
    pub name: Arc<str>,
    /// With the names of its outers, if it has any and they will be shown.
    pub path: Option<Box<str>>,
    /// Of its class's properties (`class.checksum`).
    pub checksum: Option<u32>,
}

impl Export {
    pub fn path(&self) -> &str {
        self.path.as_deref().unwrap_or(&self.name)
    }

    fn bytes_held(&self) -> usize {
        ENTRY_BYTES + self.name.len() + self.path.as_ref().map_or(0, |path| path.len())
    }
}

impl Names {
    /// The connection is starting.
    pub fn expect_all(&mut self) {
        self.is_whole |= self.exports.is_empty();
    }

    pub fn get(&self, id: u64) -> Option<&Export> {
        self.exports.get(&id)
    }

    pub fn insert(&mut self, id: u64, export: Export) {
        self.bytes_held += export.bytes_held();
        if let Some(old) = self.exports.insert(id, export) {
            self.bytes_held -= old.bytes_held();
        }
    }

    pub fn bytes_held(&self) -> usize {
        self.bytes_held
    }
}
