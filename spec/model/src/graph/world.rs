//! The actor layer: what the graph knows of each actor, whoever is looking.

use std::sync::Arc;

use super::classes::Classes;
use super::{ActorId, ActorSettings, ConnectionId, Error, Placement, Settings, Vector, Work};
use crate::limits::{CELLS, LINKS};

/// Whether an actor takes part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// No actor has had this id.
    #[default]
    Unborn,
    /// It is in the map and initially dormant, and has not been flushed.
    Waiting,
    /// It has been added to the nodes of its route.
    Active,
    /// It was torn off.
    TornOff,
    /// It was destroyed.
    Destroyed,
}

/// One actor.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
// What a frame reads comes first, and fits one cache line.
#[repr(C, align(64))]
pub struct Actor {
    /// Shared with its class for as long as they are the same.
    pub(super) settings: Arc<ActorSettings>,
    /// Whether it takes part.
    pub presence: Presence,
    /// Whether it wants to be dormant.
    pub wants_dormancy: bool,
    /// Whether it was placed in the map.
    pub in_map: bool,
    pub(super) skips_owner: bool,
    /// The frame of its latest forced update.
    pub forced: Option<u32>,
    pub(super) pre_replicated: Option<u32>,
    /// The frame of its latest change, once anyone has told of one.
    pub(super) changed: Option<u32>,
    /// The actors that are considered whenever it is sent.
    pub dependents: Vec<ActorId>,
    /// Its streaming level.
    pub level: Option<u32>,
    /// The index of its class in the setup.
    pub class: usize,
    /// Its owner.
    pub owner: Option<ConnectionId>,
    /// Its team.
    pub team: Option<u32>,
    /// Where it really is, while its spot is pinned.
    unpinned_location: Vector,
}

impl Actor {
    /// Its own copy of its class's settings.
    pub fn settings(&self) -> &ActorSettings {
        &self.settings
    }

    /// Whether a connection that was last sent it in this frame has nothing to learn.
    pub(super) fn is_known(&self, connection: ConnectionId, last_sent: Option<u32>) -> bool {
        (self.changed.is_some() && self.changed <= last_sent)
            || (self.skips_owner && self.owner == Some(connection))
    }
}

/// All that is needed to cull an actor, apart from the rest so that two fit in a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Spot {
    pub location: Vector,
    /// No less than the squared cull distance of any connection.
    pub reach_squared: f32,
    pinned: bool,
    in_streaming_level: bool,
}

/// The actors, as nodes see them.
pub struct World {
    pub(super) settings: Settings,
    pub(super) classes: Classes,
    pub(super) actors: Vec<Actor>,
    pub(super) spots: Vec<Spot>,
    pub(super) frame: u32,
    pub(super) work: Work,
    /// Goes up whenever an actor's reach grows after it has spawned.
    pub(super) reach_revision: u64,
    pub(super) pre_replicated: Vec<ActorId>,
    /// How many cells the grids have.
    pub(super) cells: usize,
    /// How many records the connections have of actors. It stops being counted once over the limit.
    pub(super) links: usize,
}

impl World {
    pub(super) fn new(settings: Settings, classes: Classes) -> Self {
        Self {
            settings,
            classes,
            actors: Vec::new(),
            spots: Vec::new(),
            frame: 0,
            reach_revision: 0,
            cells: 0,
            links: 0,
            work: Work::default(),
            pre_replicated: Vec::new(),
        }
    }

    /// The number of the frame that is running, or that will run next.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// What holds for every actor and connection.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// An actor that has been spawned, even if it has since gone.
    pub fn actor(&self, actor: ActorId) -> Option<&Actor> {
        self.actors.get(actor.index()).filter(|actor| actor.presence != Presence::Unborn)
    }

    /// Where an actor is.
    pub fn location(&self, actor: ActorId) -> Option<Vector> {
        let known = self.actor(actor)?;
        let spot = self.spots[actor.index()];
        Some(if spot.pinned { known.unpinned_location } else { spot.location })
    }

    /// Where the graph takes an actor to be, which for a static one is where it was filed.
    pub fn cached_location(&self, actor: ActorId) -> Option<Vector> {
        self.actor(actor).map(|_| self.cached(actor))
    }

    /// Whether an actor is in the graph: spawned, not waiting for its first flush, and not gone.
    pub fn is_active(&self, actor: ActorId) -> bool {
        self.actor(actor).is_some_and(|actor| actor.presence == Presence::Active)
    }

    pub(super) fn at(&self, actor: ActorId) -> &Actor {
        &self.actors[actor.index()]
    }

    pub(super) fn cached(&self, actor: ActorId) -> Vector {
        self.spots[actor.index()].location
    }

    pub(super) fn level(&self, actor: ActorId) -> Option<u32> {
        if self.spots[actor.index()].in_streaming_level { self.at(actor).level } else { None }
    }

    pub(super) fn placement(&self, actor: ActorId) -> Placement {
        self.classes.entries[self.at(actor).class].placement
    }

    #[inline]
    pub(super) fn check_size(&self) -> Result<(), Error> {
        if self.cells > CELLS { Err(Error::TooManyCells) } else { self.check_links() }
    }

    #[inline]
    pub(super) fn check_links(&self) -> Result<(), Error> {
        if self.links > LINKS { Err(Error::TooManyLinks) } else { Ok(()) }
    }

    pub(super) fn alive(&mut self, id: ActorId) -> Result<&mut Actor, Error> {
        let is_alive =
            |actor: &&mut Actor| matches!(actor.presence, Presence::Waiting | Presence::Active);
        self.actors.get_mut(id.index()).filter(is_alive).ok_or(Error::NoSuchActor(id))
    }

    pub(super) fn insert(&mut self, id: ActorId, actor: Actor, location: Vector) {
        if id.index() >= self.actors.len() {
            self.actors.resize(id.index() + 1, Actor::default());
            self.spots.resize(id.index() + 1, Spot::default());
        }
        let in_streaming_level = actor.level.is_some();
        self.spots[id.index()] = Spot { location, in_streaming_level, ..Spot::default() };
        self.actors[id.index()] = actor;
        self.extend_reach(id, self.at(id).settings.cull_distance);
    }

    /// Allows for a cull distance that some connection may have for an actor.
    pub(super) fn extend_reach(&mut self, actor: ActorId, cull_distance: f64) {
        let is_culled = cull_distance > 0.0 && self.at(actor).settings.distance_scale > 0.0;
        let reach = if is_culled { (cull_distance * cull_distance) as f32 } else { f32::INFINITY };
        let spot = &mut self.spots[actor.index()];
        self.reach_revision +=
            u64::from(spot.reach_squared > 0.0 && reach.next_up() > spot.reach_squared);
        spot.reach_squared = spot.reach_squared.max(reach.next_up());
    }

    /// An actor's location and squared reach, as far as they hold in later frames too.
    pub(super) fn fixed_reach(&self, actor: ActorId) -> (Vector, f32) {
        let spot = &self.spots[actor.index()];
        (spot.location, if spot.pinned { spot.reach_squared } else { f32::INFINITY })
    }

    /// The spot of an actor that is unborn or destroyed has no reach.
    pub(super) fn retire(&mut self, actor: ActorId, presence: Presence) {
        self.actors[actor.index()].presence = presence;
        if presence == Presence::Destroyed {
            self.spots[actor.index()].reach_squared = 0.0;
        }
    }

    #[inline]
    pub(super) fn move_to(&mut self, actor: ActorId, location: Vector) -> Result<(), Error> {
        match self.spots.get_mut(actor.index()).filter(|spot| spot.reach_squared > 0.0) {
            None => return Err(Error::NoSuchActor(actor)),
            Some(spot) if spot.pinned => self.actors[actor.index()].unpinned_location = location,
            Some(spot) => spot.location = location,
        }
        Ok(())
    }

    /// While an actor is pinned, its cached location does not follow it (`layer.location`).
    pub(super) fn set_pinned(&mut self, actor: ActorId, pinned: bool) {
        let spot = &mut self.spots[actor.index()];
        let actor = &mut self.actors[actor.index()];
        match (spot.pinned, pinned) {
            (false, true) => actor.unpinned_location = spot.location,
            (true, false) => spot.location = actor.unpinned_location,
            _ => {}
        }
        spot.pinned = pinned;
    }
}
