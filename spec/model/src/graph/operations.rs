//! What each operation does. Each checks all of its input before it changes anything.

use super::error::within;
use super::geometry::check_location;
use super::{
    Actor, ActorId, ActorSettings, Changes, Channel, Client, Connection, ConnectionId, Dormancy,
    Error, Graph, Node, Op, Presence, Spawn, Vector, Viewer, World,
};
use crate::limits::{ACTORS, CONNECTIONS, PERIOD, VIEWERS};

type Result<T = ()> = std::result::Result<T, Error>;

impl Graph {
    /// Changes the world or its connections.
    pub fn apply(&mut self, op: &Op) -> Result {
        self.world.check_size()?;
        match *op {
            Op::Connect(ref client) => self.connect(client)?,
            Op::Disconnect { connection } => self.disconnect(connection)?,
            Op::SetClient(ref client) => {
                within("ack_delay", client.ack_delay, 0..=PERIOD)?;
                let connection = connected(&mut self.connections, client.connection)?;
                connection.client.clone_from(client);
                connection.revision += 1;
            }
            Op::View { connection, ref viewers } => self.set_viewers(connection, viewers)?,
            Op::Spawn(ref spawn) => self.spawn(spawn)?,
            Op::Move { actor, location } => self.move_actor(actor, location)?,
            Op::Destroy { actor } => self.destroy(actor)?,
            Op::TearOff { actor } => self.tear_off(actor)?,
            Op::Sleep { actor } => self.set_dormancy(actor, true)?,
            Op::Wake { actor } => self.set_dormancy(actor, false)?,
            Op::Flush { actor } => self.flush(actor)?,
            Op::Force { actor } => {
                self.flush(actor)?;
                self.world.actors[actor.index()].forced = Some(self.world.frame);
            }
            Op::AddDependent { actor, dependent } => {
                self.world.alive(dependent)?;
                let dependents = &mut self.world.alive(actor)?.dependents;
                if !dependents.contains(&dependent) {
                    dependents.push(dependent);
                }
            }
            Op::RemoveDependent { actor, dependent } => {
                self.world.alive(actor)?.dependents.retain(|&other| other != dependent);
            }
            Op::SetOwner { actor, owner } => self.world.alive(actor)?.owner = owner,
            Op::SetTeam { actor, team } => self.world.alive(actor)?.team = team,
            Op::Reroute { actor } => {
                self.world.alive(actor)?;
                self.tell_nodes(actor, |node, world| node.remove(actor, world));
                self.tell_nodes(actor, |node, world| node.add(actor, world));
            }
            Op::SetClass { ref class, ref settings } => {
                settings.check()?;
                self.world.classes.change(self.world.classes.find(class)?, settings);
            }
            Op::SetActor { actor, ref settings } => self.set_actor(actor, settings)?,
            Op::SetLink { actor, connection, ref settings } => {
                self.set_link(actor, connection, settings)?;
            }
        }
        Ok(())
    }

    /// [`Op::Move`], for a loop over many actors.
    #[inline]
    pub fn move_actor(&mut self, actor: ActorId, location: Vector) -> Result {
        self.world.check_size()?;
        check_location("location", &location)?;
        self.world.move_to(actor, location)
    }

    /// [`Op::View`], with no allocation.
    pub fn set_viewers(&mut self, connection: ConnectionId, viewers: &[Viewer]) -> Result {
        self.world.check_size()?;
        within("viewers", viewers.len(), 0..=VIEWERS)?;
        for viewer in viewers {
            check_location("location", &viewer.location)?;
            viewer.direction.iter().try_for_each(|&axis| within("direction", axis, -1.0..=1.0))?;
        }
        viewers.clone_into(&mut connected(&mut self.connections, connection)?.viewers);
        Ok(())
    }

    fn connect(&mut self, client: &Client) -> Result {
        let id = client.connection;
        within("connection", id.0, 0..=CONNECTIONS - 1)?;
        within("ack_delay", client.ack_delay, 0..=PERIOD)?;
        if self.connection(id).is_some() {
            return Err(Error::ConnectionTaken(id));
        }
        let mut connection = Connection::new(client.clone());
        connection.notices.clone_from(&self.gone_from_map);
        self.connections.resize_with(self.connections.len().max(id.index() + 1), || None);
        self.connections[id.index()] = Some(connection);
        Ok(())
    }

    fn disconnect(&mut self, connection: ConnectionId) -> Result {
        connected(&mut self.connections, connection)?;
        self.connections[connection.index()] = None;
        self.nodes.iter_mut().for_each(|node| node.disconnected(connection));
        self.tear_off.disconnected(connection);
        Ok(())
    }

    fn spawn(&mut self, spawn: &Spawn) -> Result {
        within("actor", spawn.actor.0, 0..=ACTORS - 1)?;
        check_location("location", &spawn.location)?;
        if self.world.actor(spawn.actor).is_some() {
            return Err(Error::ActorTaken(spawn.actor));
        }
        let class = self.world.classes.find(&spawn.class)?;
        let settings = self.changed(class, self.world.classes.settings(class), &spawn.settings)?;
        let shared = self.world.classes.keep_copy(class);
        let settings = if *shared == settings { shared } else { settings.into() };
        let mut actor = Actor::default();
        actor.settings = settings;
        actor.class = class;
        actor.presence = Presence::Waiting;
        actor.wants_dormancy = spawn.dormancy != Dormancy::Awake;
        actor.in_map = spawn.in_map;
        actor.level = spawn.level;
        actor.owner = spawn.owner;
        actor.team = spawn.team;
        self.world.insert(spawn.actor, actor, spawn.location);
        if !(spawn.in_map && spawn.dormancy == Dormancy::Initial) {
            self.activate(spawn.actor);
        }
        Ok(())
    }

    /// Settings with changes, if they and every node on the class's route allow it.
    fn changed(
        &self,
        class: usize,
        from: ActorSettings,
        changes: &Changes,
    ) -> Result<ActorSettings> {
        changes.check()?;
        let settings = from.with(changes, self.world.settings.tick_rate);
        let route = &self.world.classes.entries[class].route;
        route.iter().try_for_each(|&node| self.nodes[node].accepts(&settings))?;
        Ok(settings)
    }

    /// Calls each node that holds an actor.
    fn tell_nodes(&mut self, actor: ActorId, tell: impl Fn(&mut dyn Node, &mut World)) {
        let class = self.world.at(actor).class;
        if self.world.is_active(actor) {
            for step in 0..self.world.classes.entries[class].route.len() {
                let node = self.world.classes.entries[class].route[step];
                tell(self.nodes[node].as_mut(), &mut self.world);
            }
        }
    }

    fn activate(&mut self, id: ActorId) {
        let actor = &mut self.world.actors[id.index()];
        if actor.presence == Presence::Waiting {
            actor.presence = Presence::Active;
            self.world.classes.entries[actor.class].members.insert(id);
            self.tell_nodes(id, |node, world| node.add(id, world));
        }
    }

    fn retire(&mut self, actor: ActorId, presence: Presence) -> Result {
        let class = self.world.alive(actor)?.class;
        self.tell_nodes(actor, |node, world| node.remove(actor, world));
        self.world.classes.entries[class].members.remove(actor);
        self.world.retire(actor, presence);
        Ok(())
    }

    /// `destroy.notice`
    fn destroy(&mut self, actor: ActorId) -> Result {
        self.retire(actor, Presence::Destroyed)?;
        let in_map = self.world.at(actor).in_map;
        self.gone_from_map.extend(in_map.then_some(actor));
        for connection in self.connections.iter_mut().flatten() {
            match connection.links.get_mut(actor) {
                Some(link) if link.channel.is_open() => link.destroyed = true,
                Some(link) if link.on_client => connection.notices.push(actor),
                _ => connection.notices.extend(in_map.then_some(actor)),
            }
        }
        Ok(())
    }

    /// `node.tear-off`
    fn tear_off(&mut self, actor: ActorId) -> Result {
        self.retire(actor, Presence::TornOff)?;
        for connection in self.connections.iter_mut().flatten() {
            if let Some(link) =
                connection.links.get_mut(actor).filter(|link| link.channel.is_open())
            {
                link.torn_off = true;
                link.channel = Channel::Open;
                link.dormant_since = None;
                self.tear_off.queue(actor, connection.client.connection);
            }
        }
        Ok(())
    }

    fn set_dormancy(&mut self, actor: ActorId, wants: bool) -> Result {
        if self.world.alive(actor)?.wants_dormancy != wants {
            self.flush(actor)?;
            self.world.actors[actor.index()].wants_dormancy = wants;
            self.tell_nodes(actor, |node, world| node.dormancy_changed(actor, world));
        }
        Ok(())
    }

    /// `dormancy.flush`
    fn flush(&mut self, actor: ActorId) -> Result {
        if !self.world.alive(actor)?.wants_dormancy {
            return Ok(());
        }
        self.activate(actor);
        for link in self.connections.iter_mut().flatten().filter_map(|c| c.links.get_mut(actor)) {
            link.dormant_since = None;
            link.trickled = false;
            if link.channel.is_open() {
                link.channel = Channel::Open;
            }
        }
        self.tell_nodes(actor, |node, world| node.flushed(actor, world));
        Ok(())
    }

    fn set_actor(&mut self, id: ActorId, changes: &Changes) -> Result {
        let (class, settings) = self.world.alive(id).map(|actor| (actor.class, *actor.settings))?;
        let settings = self.changed(class, settings, changes)?;
        // Links are made late, so those that would copy the old settings must be made now.
        for connection in self.connections.iter_mut().flatten() {
            let before = connection.links.stored();
            connection.links.touch(id, &self.world);
            self.world.links += connection.links.stored() - before;
        }
        self.world.actors[id.index()].settings = settings.into();
        self.world.extend_reach(id, settings.cull_distance);
        Ok(())
    }

    fn set_link(&mut self, actor: ActorId, connection: ConnectionId, changes: &Changes) -> Result {
        self.world.alive(actor)?;
        changes.check()?;
        let link = connected(&mut self.connections, connection)?.links.touch(actor, &self.world);
        let cull_distance = link.cull_distance;
        let period = link.period;
        let fast_period = link.fast_period;
        let copy = ActorSettings { cull_distance, period, fast_period, ..ActorSettings::default() };
        let copy = copy.with(changes, self.world.settings.tick_rate);
        link.cull_distance = copy.cull_distance;
        link.period = copy.period;
        link.fast_period = copy.fast_period;
        self.world.extend_reach(actor, copy.cull_distance);
        Ok(())
    }
}

fn connected(connections: &mut [Option<Connection>], id: ConnectionId) -> Result<&mut Connection> {
    connections.get_mut(id.index()).and_then(Option::as_mut).ok_or(Error::NoSuchConnection(id))
}
