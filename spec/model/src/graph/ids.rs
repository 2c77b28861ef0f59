//! The numbers by which a caller names actors and connections.

use serde::{Deserialize, Serialize};

/// A map with a fixed seed, so that every run is the same.
pub(super) type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;

/// An actor. Ids index a table, so keep them dense. An id is never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorId(pub u32);

/// A connection. Its id may be used again after it has disconnected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ConnectionId(pub u32);

impl ActorId {
    /// The id as an index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl ConnectionId {
    /// The id as an index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Actors in ascending order, each once (`graph.order`).
#[derive(Clone, Debug, Default)]
pub(super) struct ActorSet(Vec<ActorId>);

impl ActorSet {
    pub fn insert(&mut self, actor: ActorId) {
        if self.0.last() < Some(&actor) {
            self.0.push(actor);
        } else if let Err(at) = self.0.binary_search(&actor) {
            self.0.insert(at, actor);
        }
    }

    /// Adds actors that it does not have.
    pub fn merge(&mut self, actors: impl Iterator<Item = ActorId>) {
        self.0.extend(actors);
        self.0.sort();
    }

    pub fn remove(&mut self, actor: ActorId) -> bool {
        if self.0.pop_if(|last| *last == actor).is_some() {
            return true;
        }
        self.0.binary_search(&actor).map(|at| self.0.remove(at)).is_ok()
    }

    pub fn has(&self, actor: ActorId) -> bool {
        self.0.binary_search(&actor).is_ok()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl std::ops::Deref for ActorSet {
    type Target = [ActorId];

    fn deref(&self) -> &[ActorId] {
        &self.0
    }
}
