//! What the server and the clients are told of each frame.

use posewire_model::graph::{ActorId, Graph};

use super::Options;
use super::players::Players;
use crate::MessageKind;

/// The frame that the graph has just played.
pub(super) struct Frame<'a> {
    pub graph: &'a Graph,
    pub players: &'a Players,
    pub replicator: Option<ActorId>,
    pub replicator_class: &'a str,
    pub options: &'a Options,
    pub is_last: bool,
}

impl Frame<'_> {
    pub fn tick_rate(&self) -> f64 {
        self.graph.world().settings().tick_rate.into()
    }

    pub fn is_replicator(&self, actor: ActorId) -> bool {
        self.replicator == Some(actor)
    }

    pub fn message_kind(&self) -> MessageKind {
        self.options.message.unwrap_or_default()
    }

    pub fn number(&self) -> u64 {
        self.graph.last_frame().number.into()
    }

    pub fn seconds(&self) -> f64 {
        self.number() as f64 / self.tick_rate()
    }
}
