//! The graph by brute force, written to be read beside the chapters.
//!
//! Every connection has a record of every actor, every node looks at all of its actors, and cells
//! are worked out afresh whenever they are needed. It must decide exactly as the model's `Graph`
//! does. It checks nothing, and may panic: give it only what a `Graph` has accepted.

mod geometry;
mod node;
mod state;
mod visit;
mod zones;

use std::collections::{BTreeMap, BTreeSet};

use posewire_model::graph::{
    ActorId, ActorSettings, Changes, Channel, Class, ConnectionId, Dormancy, Frame, Op, Placement,
    Presence, Setup, Spawn,
};

use node::Node;
use state::{Actor, Connection, Link};
use visit::Visit;

/// The brute-force graph.
pub struct Twin {
    setup: Setup,
    frame: u32,
    /// Each class's changes, in order.
    changes: BTreeMap<String, Vec<Changes>>,
    /// The settings of the classes that have been looked up.
    copies: BTreeMap<String, ActorSettings>,
    actors: BTreeMap<ActorId, Actor>,
    /// By place in the setup, and for a per-connection node by owner.
    nodes: BTreeMap<(usize, Option<ConnectionId>), Node>,
    connections: BTreeMap<ConnectionId, Connection>,
}

impl Twin {
    /// A graph with no actors and no connections.
    pub fn new(setup: &Setup) -> Self {
        let changes = setup.classes.iter().map(|c| (c.name.clone(), vec![c.settings])).collect();
        Self {
            setup: setup.clone(),
            frame: 0,
            changes,
            copies: BTreeMap::new(),
            actors: BTreeMap::new(),
            nodes: BTreeMap::new(),
            connections: BTreeMap::new(),
        }
    }

    fn actor(&mut self, actor: ActorId) -> &mut Actor {
        self.actors.get_mut(&actor).expect("an actor that was spawned")
    }

    fn connection(&mut self, connection: ConnectionId) -> &mut Connection {
        self.connections.get_mut(&connection).expect("a connection that is connected")
    }

    /// Changes the world or its connections.
    pub fn apply(&mut self, op: &Op) {
        let tick_rate = self.setup.settings.tick_rate;
        match op.clone() {
            Op::Connect(client) => {
                let links = self.actors.iter().map(|(&id, actor)| (id, actor.new_link())).collect();
                let gone = self
                    .actors
                    .values()
                    .filter(|a| a.is.in_map && a.presence == Presence::Destroyed);
                let notices = gone.map(|actor| actor.is.actor).collect();
                self.connections.insert(
                    client.connection,
                    Connection { client, links, notices, ..Default::default() },
                );
            }
            Op::Disconnect { connection } => {
                self.connections.remove(&connection);
                self.nodes.values_mut().for_each(|node| node.forget(connection));
            }
            Op::SetClient(client) => self.connection(client.connection).client.clone_from(&client),
            Op::View { connection, viewers } => self.connection(connection).viewers = viewers,
            Op::Spawn(spawn) => self.spawn(spawn),
            Op::Move { actor, location } => self.actor(actor).is.location = location,
            Op::Destroy { actor } => {
                self.set_presence(actor, Presence::Destroyed);
                for connection in self.connections.values_mut() {
                    let link = connection.links[&actor];
                    if !link.channel.is_open() && (link.on_client || self.actors[&actor].is.in_map)
                    {
                        connection.notices.insert(actor);
                    }
                }
            }
            Op::TearOff { actor } => {
                self.set_presence(actor, Presence::TornOff);
                for link in self.links_of(actor).filter(|link| link.channel.is_open()) {
                    link.channel = Channel::Open;
                    link.dormant_since = None;
                }
            }
            Op::Sleep { actor } if self.actors[&actor].wants_dormancy => {}
            Op::Wake { actor } if !self.actors[&actor].wants_dormancy => {}
            Op::Sleep { actor } | Op::Wake { actor } => {
                self.flush(actor);
                self.actor(actor).wants_dormancy = matches!(op, Op::Sleep { .. });
                if self.actors[&actor].placement() != Placement::Dynamic {
                    self.refile(actor);
                }
            }
            Op::Flush { actor } => self.flush(actor),
            Op::Force { actor } => {
                self.flush(actor);
                self.actor(actor).forced = Some(self.frame);
            }
            Op::AddDependent { actor, dependent }
                if self.actors[&actor].dependents.contains(&dependent) => {}
            Op::AddDependent { actor, dependent } => self.actor(actor).dependents.push(dependent),
            Op::RemoveDependent { actor, dependent } => {
                self.actor(actor).dependents.retain(|&d| d != dependent)
            }
            Op::SetOwner { actor, owner } => self.actor(actor).is.owner = owner,
            Op::SetTeam { actor, team } => self.actor(actor).is.team = team,
            Op::Reroute { actor } => self.set_presence(actor, self.actors[&actor].presence),
            Op::SetClass { class, settings } => {
                self.copies
                    .entry(class.clone())
                    .and_modify(|copy| *copy = copy.with(&settings, tick_rate));
                self.changes.entry(class).or_default().push(settings);
            }
            Op::SetActor { actor, settings } => {
                self.actor(actor).settings =
                    self.actors[&actor].settings.with(&settings, tick_rate);
            }
            Op::SetLink { actor, connection, settings } => {
                let link = self.connection(connection).link(actor);
                let mut own = ActorSettings::default();
                own.period = link.period;
                link.period = own.with(&settings, tick_rate).period;
                link.fast_period = settings.fast_period.unwrap_or(link.fast_period);
                link.cull_distance = settings.cull_distance.unwrap_or(link.cull_distance);
            }
            _ => panic!("the twin does not know the operation {op:?}"),
        }
    }

    /// Runs one frame (`graph.frame`). It does not count its work.
    pub fn step(&mut self) -> Frame {
        let mut frame = Frame::default();
        frame.number = self.frame;
        self.nodes.values_mut().for_each(|node| node.prepare(&self.actors));
        let mut prepared = BTreeSet::new();
        let viewing = self.connections.iter().filter(|(_, c)| !c.viewers.is_empty());
        for id in viewing.map(|(&id, _)| id).collect::<Vec<_>>() {
            let owners = self.setup.nodes.iter().map(|node| node.is_per_connection().then_some(id));
            let order: BTreeSet<_> = owners.zip(0..).collect();
            order.iter().for_each(|&(owner, index)| _ = self.node(index, owner));
            let connection = self.connections.get_mut(&id).expect("a connection");
            let mut visit = Visit::new(self.frame, &self.actors, connection, &self.setup.settings);
            for (owner, index) in order {
                self.nodes.get_mut(&(index, owner)).expect("a node").gather(&mut visit);
            }
            visit.send_and_close();
            frame.pre_replicated.extend(visit.written.iter().filter(|&&id| prepared.insert(id)));
            frame.turns.push(visit.turn);
        }
        self.frame += 1;
        frame
    }

    /// `layer.class`
    fn class_settings(&self, lineage: &[Class]) -> ActorSettings {
        let [class, ancestors @ ..] = lineage else { return ActorSettings::default() };
        let change =
            |from: ActorSettings, changes| from.with(changes, self.setup.settings.tick_rate);
        let inherit =
            || self.changes[&class.name].iter().fold(self.class_settings(ancestors), change);
        self.copies.get(&class.name).copied().unwrap_or_else(inherit)
    }

    fn spawn(&mut self, is: Spawn) {
        let class =
            |name: &String| self.setup.classes.iter().find(|class| class.name == *name).cloned();
        let lineage: Vec<Class> =
            std::iter::successors(class(&is.class), |c| class(c.parent.as_ref()?)).collect();
        let copy = self.class_settings(&lineage);
        self.copies.insert(is.class.clone(), copy);
        let id = is.actor;
        let waits = is.in_map && is.dormancy == Dormancy::Initial;
        let actor = Actor {
            lineage,
            settings: copy.with(&is.settings, self.setup.settings.tick_rate),
            presence: Presence::Unborn,
            wants_dormancy: is.dormancy != Dormancy::Awake,
            pinned_at: None,
            forced: None,
            dependents: Vec::new(),
            is,
        };
        self.connections.values_mut().for_each(|c| c.links.extend([(id, actor.new_link())]));
        self.actors.insert(id, actor);
        self.set_presence(id, if waits { Presence::Waiting } else { Presence::Active });
    }

    fn links_of(&mut self, actor: ActorId) -> impl Iterator<Item = &mut Link> {
        self.connections.values_mut().map(move |connection| connection.link(actor))
    }

    /// `dormancy.flush`
    fn flush(&mut self, actor: ActorId) {
        if self.actors[&actor].presence == Presence::Waiting {
            self.set_presence(actor, Presence::Active);
        }
        for link in self.links_of(actor) {
            link.dormant_since = None;
            link.trickled = false;
            if link.channel.is_open() {
                link.channel = Channel::Open;
            }
        }
    }

    fn node(&mut self, index: usize, owner: Option<ConnectionId>) -> &mut Node {
        self.nodes.entry((index, owner)).or_insert_with(|| Node::new(&self.setup.nodes[index].kind))
    }

    /// Takes an actor out of every node, and if it is active, routes it (`layer.route`).
    fn set_presence(&mut self, id: ActorId, presence: Presence) {
        self.nodes.values_mut().for_each(|node| node.remove(id));
        let actor = self.actor(id);
        actor.presence = presence;
        actor.pinned_at = None;
        let route = actor.lineage.iter().find_map(|class| class.route.clone()).unwrap_or_default();
        let owner = actor.is.owner;
        let reach = actor.settings.cull_distance;
        for index in (0..self.setup.nodes.len()).filter(|_| presence == Presence::Active) {
            let is_owned = self.setup.nodes[index].is_per_connection();
            if route.contains(&self.setup.nodes[index].name) && (owner.is_some() || !is_owned) {
                self.node(index, owner.filter(|_| is_owned)).add(id, reach);
            }
        }
        self.refile(id);
    }

    /// After an actor was added, or has fallen asleep or woken.
    fn refile(&mut self, id: ActorId) {
        let actor = self.actors.get_mut(&id).expect("an actor");
        for node in self.nodes.values_mut().filter(|node| node.has(id)) {
            node.refile(actor);
        }
    }
}
