//! The sleepers that a connection has yet to be sent.

use crate::graph::geometry::{distance_squared, nearest_squared};
use crate::graph::ids::ActorSet;
use crate::graph::{ActorId, Vector, Viewer, World};

/// How far a viewer may go before the sleepers are sorted into near and far again.
const ROAMING: f64 = 1_000.0;
/// More than any error in a distance.
const ROUNDING: f64 = 1.0;

/// Most are out of range and stay so for many frames, so only the near ones are looked at.
#[derive(Default)]
pub(super) struct Waiting {
    /// Those that could come in range while the viewers stay near their anchors, in order.
    near: Vec<Sleeper>,
    far: ActorSet,
    anchors: Vec<Vector>,
}

/// A copy of an actor's spot, since the spots of neighbours lie far apart in memory.
struct Sleeper {
    actor: ActorId,
    location: Vector,
    /// Infinite if it may move.
    reach_squared: f32,
}

impl Waiting {
    pub fn clear(&mut self) {
        self.near.clear();
        self.far.clear();
        self.anchors.clear();
    }

    /// Only between [`Self::clear`] and [`Self::follow`].
    pub fn insert(&mut self, actor: ActorId) {
        self.far.insert(actor);
    }

    pub fn remove(&mut self, actor: ActorId) -> bool {
        let found = self.near.binary_search_by_key(&actor, |sleeper| sleeper.actor);
        found.map(|at| self.near.remove(at)).is_ok() || self.far.remove(actor)
    }

    /// The near ones, which count towards the limit on links since each is a copy of a spot.
    pub fn shortlisted(&self) -> usize {
        self.near.len()
    }

    pub fn len(&self) -> usize {
        self.near.len() + self.far.len()
    }

    /// The last that is wanted, of those after `floor`.
    pub fn last(
        &self,
        floor: Option<ActorId>,
        wanted: impl Fn(&ActorId) -> bool,
    ) -> Option<ActorId> {
        let far = self.far.iter().copied().rev();
        let far = far.take_while(|&actor| Some(actor) > floor).find(&wanted);
        let near = self.near.iter().map(|sleeper| sleeper.actor).rev();
        near.take_while(|&actor| Some(actor) > far.or(floor)).find(&wanted).or(far)
    }

    /// Sorts them into near and far, unless that still holds.
    pub fn follow(&mut self, viewers: &[Viewer], world: &World) {
        let has_stayed = |(viewer, &anchor): (&Viewer, _)| {
            distance_squared(anchor, viewer.location) <= ROAMING * ROAMING
        };
        if self.anchors.len() == viewers.len() && viewers.iter().zip(&self.anchors).all(has_stayed)
        {
            return;
        }
        self.anchors.clear();
        self.anchors.extend(viewers.iter().map(|viewer| viewer.location));
        self.far.merge(self.near.drain(..).map(|sleeper| sleeper.actor));
        // Copied in a pass of their own, the spots are fetched from memory many at a time.
        let copy = |&actor: &ActorId| {
            let (location, reach_squared) = world.fixed_reach(actor);
            Sleeper { actor, location, reach_squared }
        };
        let all: Vec<Sleeper> = self.far.iter().map(copy).collect();
        self.far.clear();
        for sleeper in all {
            let reach = f64::from(sleeper.reach_squared).sqrt() + ROAMING + ROUNDING;
            if nearest_squared(viewers, sleeper.location) <= reach * reach {
                self.near.push(sleeper);
            } else {
                self.far.insert(sleeper.actor);
            }
        }
    }

    /// Those that the viewers may now have in range.
    pub fn in_reach(&self, viewers: &[Viewer]) -> impl Iterator<Item = ActorId> {
        let is_in_reach = |sleeper: &&Sleeper| {
            nearest_squared(viewers, sleeper.location) <= f64::from(sleeper.reach_squared)
        };
        self.near.iter().filter(is_in_reach).map(|sleeper| sleeper.actor)
    }
}
