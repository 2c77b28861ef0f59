//! What the server and the clients are told of each frame.

use posewire_model::graph::{ActorId, Graph};

use super::Options;
use super::players::Players;

/// The frame that the graph has just played.
pub(super) struct Frame<'a> {
    pub graph: &'a Graph,
    pub players: &'a Players,
    pub replicator: ActorId,
    pub options: &'a Options,
    pub is_last: bool,
}

impl Frame<'_> {
    pub fn tick_rate(&self) -> f64 {
        self.graph.world().settings().tick_rate.into()
    }

    pub fn number(&self) -> u64 {
        self.graph.last_frame().number.into()
    }

    pub fn seconds(&self) -> f64 {
        self.number() as f64 / self.tick_rate()
    }
}
