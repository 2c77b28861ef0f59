//! `node.always-relevant` and `node.viewer`

use super::list::List;
use crate::graph::{ActorId, Gather, Node, World};

pub(super) struct AlwaysRelevant {
    classes: Vec<usize>,
    routed: List,
    found: List,
}

impl AlwaysRelevant {
    pub fn new(classes: Vec<usize>) -> Self {
        Self { classes, routed: List::default(), found: List::default() }
    }
}

impl Node for AlwaysRelevant {
    fn add(&mut self, actor: ActorId, world: &mut World) {
        self.routed.add(actor, world);
    }

    fn remove(&mut self, actor: ActorId, world: &mut World) {
        self.routed.remove(actor, world);
    }

    fn prepare(&mut self, world: &mut World) {
        self.found.clear();
        let members =
            self.classes.iter().flat_map(|&class| world.classes.entries[class].members.iter());
        members.for_each(|&actor| self.found.insert(actor, world));
    }

    fn gather(&mut self, gather: &mut Gather<'_>) {
        self.routed.gather(gather);
        self.found.gather(gather);
    }
}

#[derive(Default)]
pub(super) struct ForConnection(List);

impl Node for ForConnection {
    fn add(&mut self, actor: ActorId, world: &mut World) {
        self.0.add(actor, world);
    }

    fn remove(&mut self, actor: ActorId, world: &mut World) {
        self.0.remove(actor, world);
    }

    fn gather(&mut self, gather: &mut Gather<'_>) {
        self.0.gather(gather);
        for index in 0..gather.connection().viewers().len() {
            let viewer = gather.connection().viewers()[index];
            for actor in viewer.controller.into_iter().chain(viewer.target) {
                if gather.world().is_active(actor) {
                    gather.offer_unculled(&[actor]);
                }
            }
        }
    }
}
