//! One connection's links, with the few that a frame needs kept together.

use super::ids::HashMap;
use super::{ActorId, Link, World};

/// A link is made only once it would differ from a new one, so that memory follows what a
/// connection has been near, and not the size of the world.
#[derive(Default)]
pub(super) struct Links {
    /// All that have a channel, and any that were lately wanted. A slot holds until [`Self::review`].
    pub busy: Vec<Link>,
    slots: HashMap<ActorId, u32>,
    /// Most links end here, dormant, and far outnumber what the processor's cache could hold.
    /// One that is busy again leaves a stale copy behind.
    resting: Vec<Link>,
    resting_slots: HashMap<ActorId, u32>,
}

impl Links {
    /// How many it stores, stale copies included.
    pub fn stored(&self) -> usize {
        self.busy.len() + self.resting.len()
    }

    pub fn get(&self, actor: ActorId) -> Option<&Link> {
        match self.slots.get(&actor) {
            Some(&slot) => Some(&self.busy[slot as usize]),
            None => self.resting_slots.get(&actor).map(|&slot| &self.resting[slot as usize]),
        }
    }

    pub fn get_mut(&mut self, actor: ActorId) -> Option<&mut Link> {
        match self.slots.get(&actor) {
            Some(&slot) => Some(&mut self.busy[slot as usize]),
            None => self.resting_slots.get(&actor).map(|&slot| &mut self.resting[slot as usize]),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Link> {
        let is_current = |link: &&Link| !self.slots.contains_key(&link.actor);
        self.busy.iter().chain(self.resting.iter().filter(is_current))
    }

    /// The index in `busy` of an actor's link, which is made or woken if need be.
    pub fn slot(&mut self, actor: ActorId, world: &World) -> usize {
        *self.slots.entry(actor).or_insert_with(|| {
            let rested = self.resting_slots.get(&actor).map(|&slot| self.resting[slot as usize]);
            self.busy.push(rested.unwrap_or_else(|| Link::new(actor, world.at(actor))));
            self.busy.len() as u32 - 1
        }) as usize
    }

    /// The same, but a dormant link is left to rest: a node may offer its actor in every frame.
    #[inline]
    pub fn slot_if_wanted(&mut self, actor: ActorId, world: &World) -> Option<usize> {
        self.slots.get(&actor).map(|&slot| slot as usize).or_else(|| {
            let is_dormant = self.get(actor).is_some_and(|link| link.dormant_since.is_some());
            (!is_dormant).then(|| self.slot(actor, world))
        })
    }

    pub fn touch(&mut self, actor: ActorId, world: &World) -> &mut Link {
        let slot = self.slot(actor, world);
        &mut self.busy[slot]
    }

    /// Shows `stays` each busy link, and puts away those that do not.
    pub fn review(&mut self, mut stays: impl FnMut(&mut Link) -> bool) {
        for slot in (0..self.busy.len()).rev() {
            if !stays(&mut self.busy[slot]) {
                self.rest(slot);
            }
        }
        // The first frames meet a crowd, and would leave a table that is mostly gaps.
        if self.slots.capacity() > 4 * self.busy.len() + 16 {
            self.slots.shrink_to_fit();
            self.busy.shrink_to_fit();
        }
    }

    /// The last busy link takes the slot.
    fn rest(&mut self, slot: usize) {
        let link = self.busy.swap_remove(slot);
        self.slots.remove(&link.actor);
        if let Some(moved) = self.busy.get(slot) {
            self.slots.insert(moved.actor, slot as u32);
        }
        let end = self.resting.len() as u32;
        match self.resting.get_mut(*self.resting_slots.entry(link.actor).or_insert(end) as usize) {
            Some(stale) => *stale = link,
            None => self.resting.push(link),
        }
    }
}
