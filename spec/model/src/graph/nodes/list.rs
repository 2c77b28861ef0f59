//! `node.list`

use std::collections::BTreeMap;

use crate::graph::ids::ActorSet;
use crate::graph::{ActorId, Gather, Node, World};

/// One list for the persistent level, and one for each streaming level.
#[derive(Default)]
pub(super) struct List {
    persistent: ActorSet,
    streaming: BTreeMap<u32, ActorSet>,
}

impl List {
    pub fn insert(&mut self, actor: ActorId, world: &World) {
        self.level_of(actor, world).insert(actor);
    }

    pub fn take(&mut self, actor: ActorId, world: &World) -> bool {
        self.level_of(actor, world).remove(actor)
    }

    fn level_of(&mut self, actor: ActorId, world: &World) -> &mut ActorSet {
        match world.level(actor) {
            None => &mut self.persistent,
            Some(level) => self.streaming.entry(level).or_default(),
        }
    }

    pub fn clear(&mut self) {
        self.persistent.clear();
        self.streaming.clear();
    }

    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        [&self.persistent]
            .into_iter()
            .chain(self.streaming.values())
            .flat_map(|set| set.iter().copied())
    }
}

impl Node for List {
    fn add(&mut self, actor: ActorId, world: &mut World) {
        self.insert(actor, world);
    }

    fn remove(&mut self, actor: ActorId, world: &mut World) {
        self.take(actor, world);
    }

    fn gather(&mut self, gather: &mut Gather<'_>) {
        gather.offer(&self.persistent);
        for (&level, actors) in &self.streaming {
            if gather.connection().sees_level(Some(level)) {
                gather.offer(actors);
            }
        }
    }
}
