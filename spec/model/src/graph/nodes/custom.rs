//! Nodes that a game writes for itself: `node.team`, `node.frustum` and `node.limiter`. They use only
//! the public methods of [`Gather`], [`World`] and [`Connection`], as yours would.

use std::collections::BTreeMap;

use super::buckets::next_turn;
use crate::graph::geometry::{distance_squared, facing};
use crate::graph::ids::ActorSet;
use crate::graph::{ActorId, Connection, Gather, Node, Reason, Viewer, World};

/// All three keep their actors in one set.
macro_rules! keeps_actors {
    () => {
        fn add(&mut self, actor: ActorId, _: &mut World) {
            self.actors.insert(actor);
        }

        fn remove(&mut self, actor: ActorId, _: &mut World) {
            self.actors.remove(actor);
        }
    };
}

pub(super) struct Team {
    is_culled: bool,
    actors: ActorSet,
    teams: BTreeMap<u32, Vec<ActorId>>,
}

impl Team {
    pub fn new(is_culled: bool) -> Self {
        Self { is_culled, actors: ActorSet::default(), teams: BTreeMap::new() }
    }
}

impl Node for Team {
    keeps_actors!();

    fn prepare(&mut self, world: &mut World) {
        self.teams.values_mut().for_each(Vec::clear);
        for &actor in self.actors.iter() {
            if let Some(team) = world.actor(actor).and_then(|actor| actor.team) {
                self.teams.entry(team).or_default().push(actor);
            }
        }
    }

    fn gather(&mut self, gather: &mut Gather<'_>) {
        let team = gather.connection().client().team.and_then(|team| self.teams.get(&team));
        for &actor in team.into_iter().flatten() {
            match (gather.sees_level_of(actor), self.is_culled) {
                (true, true) => gather.offer(&[actor]),
                (true, false) => gather.offer_unculled(&[actor]),
                (false, _) => {}
            }
        }
    }

    fn explain(&self, _: ActorId, _: &Connection, _: &World) -> Option<Reason> {
        // A passing reason goes last, and this is seldom the one that is wanted.
        Some(
            Reason::new("other_team", "node.team", "it is not on the connection's team.").passing(),
        )
    }
}

pub(super) struct Frustum {
    min_dot: f64,
    near: f64,
    actors: ActorSet,
}

impl Frustum {
    pub fn new(min_dot: f64, near: f64) -> Self {
        Self { min_dot, near, actors: ActorSet::default() }
    }
}

impl Node for Frustum {
    keeps_actors!();

    fn gather(&mut self, gather: &mut Gather<'_>) {
        for &actor in self.actors.iter() {
            let Some(location) = gather.world().cached_location(actor) else { continue };
            let sees = |viewer: &Viewer| {
                distance_squared(viewer.location, location) <= self.near * self.near
                    || facing(viewer, location) >= self.min_dot
            };
            if gather.connection().viewers().iter().any(sees) && gather.sees_level_of(actor) {
                gather.offer(&[actor]);
            }
        }
    }

    fn explain(&self, actor: ActorId, connection: &Connection, world: &World) -> Option<Reason> {
        let location = world.cached_location(actor)?;
        let dot =
            connection.viewers().iter().map(|viewer| facing(viewer, location)).fold(-1.0, f64::max);
        let text =
            format!("it is out of view: its dot product is {dot:.2}, below {}.", self.min_dot);
        Some(
            Reason::new("out_of_view", "node.frustum", text)
                .remedy("Lower `min_dot`, or raise `near`."),
        )
    }
}

pub(super) struct Limiter {
    per_frame: usize,
    actors: ActorSet,
}

impl Limiter {
    pub fn new(per_frame: u32) -> Self {
        Self { per_frame: per_frame as usize, actors: ActorSet::default() }
    }

    fn groups(&self) -> usize {
        self.actors.len().div_ceil(self.per_frame).max(1)
    }
}

impl Node for Limiter {
    keeps_actors!();

    fn gather(&mut self, gather: &mut Gather<'_>) {
        let turn = gather.world().frame() as usize % self.groups();
        for &actor in self.actors.chunks(self.per_frame).nth(turn).into_iter().flatten() {
            if gather.sees_level_of(actor) {
                gather.offer(&[actor]);
            }
        }
    }

    fn explain(&self, actor: ActorId, _: &Connection, world: &World) -> Option<Reason> {
        let groups = self.groups();
        let group = self.actors.binary_search(&actor).ok()? / self.per_frame;
        let next = next_turn(world.frame(), group, groups);
        let text = format!("it is in one of {groups} groups, whose turn comes in frame {next}.");
        Some(
            Reason::new("other_group", "node.limiter", text).remedy("Raise `per_frame`.").passing(),
        )
    }
}
