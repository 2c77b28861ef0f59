//! `node.dormancy` and `dormancy.trickle`

use super::waiting::Waiting;
use crate::graph::ids::{ActorSet, HashMap};
use crate::graph::{ActorId, Connection, ConnectionId, DormancySettings, Gather, Node, World};

/// The master list.
pub(super) struct Dormancy {
    settings: DormancySettings,
    pub actors: ActorSet,
    /// Goes up whenever the connections' lists may be out of date.
    revision: u64,
    connections: HashMap<ConnectionId, ConnectionDormancy>,
}

/// One connection's list: the master list, less what is dormant there or in a hidden level.
#[derive(Default)]
struct ConnectionDormancy {
    waiting: Waiting,
    trickled: ActorSet,
    gathers: u32,
    last_gather: Option<u32>,
    /// The node's and the connection's revisions when the lists were made.
    revisions: (u64, u64),
}

impl Dormancy {
    pub fn new(settings: DormancySettings) -> Self {
        Self { settings, actors: ActorSet::default(), revision: 1, connections: HashMap::default() }
    }

    pub fn invalidate(&mut self) {
        self.revision += 1;
    }
}

impl ConnectionDormancy {
    /// Drops what became dormant in the last frame, and gives the last of those.
    fn update(&mut self, connection: &Connection) -> Option<ActorId> {
        let slept = connection.newly_dormant.iter().copied();
        slept.filter(|&actor| self.trickled.remove(actor) || self.waiting.remove(actor)).max()
    }

    /// Makes the lists afresh, and gives the last actor to have become dormant since the last gather.
    fn rebuild(
        &mut self,
        actors: &[ActorId],
        connection: &Connection,
        world: &World,
    ) -> Option<ActorId> {
        self.waiting.clear();
        self.trickled.clear();
        let mut last_slept = None;
        for &actor in actors.iter().filter(|&&actor| connection.sees_level(world.level(actor))) {
            match connection.link(actor) {
                Some(link) if link.dormant_since.is_some() => {
                    if link.dormant_since >= self.last_gather {
                        last_slept = Some(actor);
                    }
                }
                Some(link) if link.trickled => self.trickled.insert(actor),
                _ => self.waiting.insert(actor),
            }
        }
        last_slept
    }

    /// An actor can be in several lists, and a trickle that one starts holds in them all.
    fn adopt(&mut self, connection: &Connection) {
        for &(_, actor) in &connection.newly_trickled {
            let is_trickled = || connection.link(actor).is_some_and(|link| link.trickled);
            if !self.trickled.has(actor) && is_trickled() && self.waiting.remove(actor) {
                self.trickled.insert(actor);
            }
        }
    }

    fn trickle(&mut self, last_slept: Option<ActorId>, connection: &mut Connection, world: &World) {
        let can_trickle = |&actor: &ActorId| {
            connection.link_or_new(actor, world).cull_distance > 0.0
                && world.at(actor).wants_dormancy
        };
        if let Some(actor) = self.waiting.last(last_slept, can_trickle) {
            connection.links.touch(actor, world).trickled = true;
            self.waiting.remove(actor);
            self.trickled.insert(actor);
            connection.newly_trickled.push((world.frame, actor));
        }
    }
}

impl Node for Dormancy {
    fn add(&mut self, actor: ActorId, _: &mut World) {
        self.actors.insert(actor);
        self.invalidate();
    }

    fn remove(&mut self, actor: ActorId, _: &mut World) {
        self.actors.remove(actor);
        self.invalidate();
    }

    fn flushed(&mut self, _: ActorId, _: &World) {
        self.invalidate();
    }

    fn disconnected(&mut self, connection: ConnectionId) {
        self.connections.remove(&connection);
    }

    fn gather(&mut self, gather: &mut Gather<'_>) {
        let world = &*gather.sender.world;
        let connection = &mut *gather.sender.connection;
        let own = self.connections.entry(connection.client.connection).or_default();
        let revisions = (self.revision, connection.revision + world.reach_revision);
        let follows_on = own.last_gather.is_some_and(|last| last + 1 == world.frame);
        let last_slept = if follows_on && own.revisions == revisions {
            own.update(connection)
        } else {
            own.rebuild(&self.actors, connection, world)
        };
        own.adopt(connection);
        if self.settings.trickle && own.gathers >= self.settings.trickle_after {
            own.trickle(last_slept, connection, world);
        }
        own.gathers = own.gathers.saturating_add(1);
        own.last_gather = Some(world.frame);
        own.revisions = revisions;
        own.waiting.follow(&connection.viewers, world);
        let before = gather.offers.normal.len();
        gather.offers.normal.extend(own.waiting.in_reach(&connection.viewers));
        let left_out = (own.waiting.len() + before - gather.offers.normal.len()) as u64;
        gather.sender.world.links += own.waiting.shortlisted();
        gather.sender.world.work.gathered += left_out;
        gather.sender.world.work.culled += left_out;
        gather.offer_unculled(&own.trickled);
    }
}
