//! Nodes of which each connection has its own: `layer.owner` and `node.tear-off`.

use crate::graph::ids::HashMap;
use crate::graph::{
    ActorId, ActorSettings, Connection, ConnectionId, Error, Gather, Node, Reason, World,
};

/// Keeps one node for each connection, and hands each actor to its owner's.
pub(super) struct PerConnection<F> {
    make: F,
    /// Never given actors. It only says what such a node accepts.
    sample: Box<dyn Node>,
    nodes: HashMap<ConnectionId, Box<dyn Node>>,
    /// Each actor's owner when it was added.
    owners: HashMap<ActorId, ConnectionId>,
}

impl<F: Fn() -> Box<dyn Node>> PerConnection<F> {
    pub fn new(make: F) -> Self {
        Self { sample: make(), make, nodes: HashMap::default(), owners: HashMap::default() }
    }

    fn holder(&mut self, actor: ActorId) -> Option<&mut Box<dyn Node>> {
        self.nodes.get_mut(self.owners.get(&actor)?)
    }
}

impl<F: Fn() -> Box<dyn Node> + Send> Node for PerConnection<F> {
    fn accepts(&self, settings: &ActorSettings) -> Result<(), Error> {
        self.sample.accepts(settings)
    }

    fn add(&mut self, actor: ActorId, world: &mut World) {
        if let Some(owner) = world.at(actor).owner {
            self.owners.insert(actor, owner);
            self.nodes.entry(owner).or_insert_with(&self.make).add(actor, world);
        }
    }

    fn remove(&mut self, actor: ActorId, world: &mut World) {
        self.holder(actor).into_iter().for_each(|node| node.remove(actor, world));
        self.owners.remove(&actor);
    }

    fn dormancy_changed(&mut self, actor: ActorId, world: &mut World) {
        self.holder(actor).into_iter().for_each(|node| node.dormancy_changed(actor, world));
    }

    fn flushed(&mut self, actor: ActorId, world: &World) {
        self.holder(actor).into_iter().for_each(|node| node.flushed(actor, world));
    }

    fn disconnected(&mut self, connection: ConnectionId) {
        self.nodes.get_mut(&connection).into_iter().for_each(|node| node.disconnected(connection));
    }

    fn prepare(&mut self, world: &mut World) {
        self.nodes.values_mut().for_each(|node| node.prepare(world));
    }

    fn gather(&mut self, gather: &mut Gather<'_>) {
        let node = self.nodes.entry(gather.connection().client.connection).or_insert_with(|| {
            let mut node = (self.make)();
            node.prepare(gather.sender.world);
            node
        });
        node.gather(gather);
    }

    fn explain(&self, actor: ActorId, connection: &Connection, world: &World) -> Option<Reason> {
        let own = connection.client.connection;
        let text = match self.owners.get(&actor) {
            Some(&owner) if owner == own => {
                return self.nodes.get(&own)?.explain(actor, connection, world);
            }
            Some(_) => "it goes only to the connection that owned it when it was routed.",
            None => "it goes to nobody, since it had no owner when it was routed.",
        };
        let remedy = if world.at(actor).owner == Some(own) {
            "The graph does not notice a change of owner: reroute it."
        } else {
            "Give it this `owner`, or route its class to a global node."
        };
        Some(Reason::new("other_owner", "layer.owner", text).remedy(remedy))
    }
}

/// The torn-off actors that each connection has yet to be sent.
#[derive(Default)]
pub(crate) struct TearOff(HashMap<ConnectionId, Vec<ActorId>>);

impl TearOff {
    pub fn queue(&mut self, actor: ActorId, connection: ConnectionId) {
        self.0.entry(connection).or_default().push(actor);
    }

    pub fn disconnected(&mut self, connection: ConnectionId) {
        self.0.remove(&connection);
    }

    pub fn gather(&mut self, gather: &mut Gather<'_>) {
        if let Some(actors) = self.0.get_mut(&gather.connection().client.connection) {
            actors.retain(|&actor| gather.connection().is_open(actor));
            gather.offer(actors);
        }
    }
}
