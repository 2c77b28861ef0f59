//! The graph, and the order of one frame.

use super::classes::Classes;
use super::error::within;
use super::nodes::{self, TearOff};
use super::offers::Offers;
use super::priority::{Candidate, rank};
use super::send::Sender;
use super::why::Watch;
use super::{
    ActorId, Connection, ConnectionId, Error, Explanation, Frame, Gather, Grid, Node, Setup, Turn,
    World,
};
use crate::limits::{FRAMES, LINKS, NODES};

/// A server's replication graph.
pub struct Graph {
    pub(super) world: World,
    /// Global nodes, then those of connections.
    pub(super) nodes: Vec<Box<dyn Node>>,
    pub(super) node_names: Vec<String>,
    pub(super) tear_off: TearOff,
    pub(super) connections: Vec<Option<Connection>>,
    /// Destroyed actors of the map, which a client that joins later must also hear of.
    pub(super) gone_from_map: Vec<ActorId>,
    last_frame: Frame,
    offers: Offers,
    ranked: Vec<Candidate>,
}

impl Graph {
    /// A graph with no actors and no connections.
    pub fn new(setup: &Setup) -> Result<Self, Error> {
        Self::with_nodes(setup, Vec::new())
    }

    /// The same, with global nodes of your own. Routes refer to them by name, and they are gathered
    /// after the setup's global nodes.
    pub fn with_nodes(setup: &Setup, own: Vec<(String, Box<dyn Node>)>) -> Result<Self, Error> {
        setup.settings.check()?;
        within("nodes", setup.nodes.len() + own.len(), 0..=NODES)?;
        let (local, global): (Vec<_>, Vec<_>) =
            setup.nodes.iter().partition(|n| n.is_per_connection());
        let names = global.iter().map(|node| &node.name).chain(own.iter().map(|(name, _)| name));
        let names: Vec<String> =
            names.chain(local.iter().map(|node| &node.name)).cloned().collect();
        if let Some(twice) = (0..names.len()).find(|&at| names[..at].contains(&names[at])) {
            return Err(Error::NameTaken(names[twice].clone()));
        }
        let classes = Classes::new(&setup.classes, &names, setup.settings.tick_rate)?;
        let build = |node| nodes::build(node, &classes);
        let nodes = global.into_iter().map(build).chain(own.into_iter().map(|(_, node)| Ok(node)));
        let nodes = nodes.chain(local.into_iter().map(build)).collect::<Result<_, _>>()?;
        Ok(Self {
            world: World::new(setup.settings.clone(), classes),
            nodes,
            node_names: names,
            tear_off: TearOff::default(),
            connections: Vec::new(),
            gone_from_map: Vec::new(),
            last_frame: Frame::default(),
            offers: Offers::default(),
            ranked: Vec::new(),
        })
    }

    /// The actors.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// A connection, while it is connected.
    pub fn connection(&self, connection: ConnectionId) -> Option<&Connection> {
        self.connections.get(connection.index())?.as_ref()
    }

    /// All that are connected, in order of id.
    pub fn connections(&self) -> impl Iterator<Item = &Connection> {
        self.connections.iter().flatten()
    }

    /// The global grids.
    pub fn grids(&self) -> impl Iterator<Item = &Grid> {
        self.nodes.iter().filter_map(|node| node.as_any()?.downcast_ref())
    }

    /// What the latest frame decided.
    pub fn last_frame(&self) -> &Frame {
        &self.last_frame
    }

    /// Refuses a graph that has outgrown [the limits](crate::limits) on cells or links. Frames make
    /// both, so ask after each. Every operation asks too.
    pub fn check_size(&self) -> Result<(), Error> {
        self.world.check_size()
    }

    /// Runs one frame. Frame numbers stop rising after four years at 30 Hz. No connection gets a
    /// turn once there are too many links, which [`check_size`](Self::check_size) tells.
    pub fn step(&mut self) -> &Frame {
        self.run(None);
        &self.last_frame
    }

    /// Runs one frame, and says why an actor did or did not reach a connection in it.
    pub fn step_and_explain(
        &mut self,
        actor: ActorId,
        connection: ConnectionId,
    ) -> Result<Explanation, Error> {
        self.world.actor(actor).ok_or(Error::NoSuchActor(actor))?;
        self.connection(connection).ok_or(Error::NoSuchConnection(connection))?;
        let mut watch = Watch::new(actor, connection);
        self.run(Some(&mut watch));
        self.world.check_links()?;
        Ok(watch.finish(self.last_frame(), &self.world))
    }

    /// Takes more bits from a connection's budget, for an actor whose size differs from one
    /// connection to the next. They weigh on the frames that follow.
    pub fn charge(&mut self, connection: ConnectionId, bits: u32) {
        if let Some(Some(connection)) = self.connections.get_mut(connection.index()) {
            connection.debt += i64::from(bits);
        }
    }

    /// Says that an actor has changed. From the first call on, a send on an open channel has no bits
    /// unless the actor has changed since the send before, as in the engine. The chapters leave sizes
    /// to the caller, so this is not among their operations.
    #[doc(hidden)]
    pub fn mark_changed(&mut self, actor: ActorId) -> Result<(), Error> {
        self.world.alive(actor)?.changed = Some(self.world.frame);
        Ok(())
    }

    /// Likewise gives no bits to the sends of an actor to its owner, once the channel is open.
    #[doc(hidden)]
    pub fn skip_owner(&mut self, actor: ActorId) -> Result<(), Error> {
        self.world.alive(actor)?.skips_owner = true;
        Ok(())
    }

    /// `graph.frame`
    fn run(&mut self, mut watch: Option<&mut Watch>) {
        let Self { world, nodes, offers, ranked, last_frame: frame, .. } = self;
        nodes.iter_mut().for_each(|node| node.prepare(world));
        if world.links <= LINKS {
            world.links = self.connections.iter().flatten().map(|c| c.links.stored()).sum();
        }
        let mut turns = 0;
        for connection in self.connections.iter_mut().flatten().filter(|c| !c.viewers.is_empty()) {
            if world.links > LINKS {
                break;
            }
            let id = connection.client.connection;
            let stored = connection.links.stored();
            if turns == frame.turns.len() {
                frame.turns.push(Turn::new(id));
            }
            let turn = &mut frame.turns[turns];
            turns += 1;
            turn.reset(id);
            offers.clear();

            let mut gather = Gather { sender: Sender { world, connection, turn }, offers };
            nodes.iter_mut().for_each(|node| node.gather(&mut gather));
            self.tear_off.gather(&mut gather);
            let mut watch = watch.as_deref_mut().filter(|watch| watch.connection == id);
            if let Some(watch) = &mut watch {
                watch.after_gathering(&gather, nodes, &self.node_names);
            }

            rank(offers, connection, world, ranked);
            let mut sender = Sender { world, connection, turn };
            sender.send_ranked(ranked);
            sender.send_fast_list(&mut offers.fast);
            if let Some(watch) = watch {
                watch.after_sending(&sender, ranked);
            }
            connection.close_channels(world, turn);
            connection.send_notices(world, turn);
            world.links = world.links + connection.links.stored() - stored;
        }
        frame.turns.truncate(turns);
        frame.number = world.frame;
        frame.work = std::mem::take(&mut world.work);
        std::mem::swap(&mut frame.pre_replicated, &mut world.pre_replicated);
        world.pre_replicated.clear();
        world.frame = FRAMES.min(world.frame + 1);
    }
}
