//! Plays a scenario, a frame at a time.

use std::collections::BTreeSet;
use std::ops::Range;

use posewire_model::graph::{
    self, ActorId, ConnectionId, Explanation, Frame, Graph, Op, Presence, Vector, Viewer,
};
use posewire_model::limits::DISTANCE;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use super::connections::{Camera, ConnectionPlan};
use super::events::{Action, Event, Layer, ToActor, ToConnection};
use super::motion::{Body, Motion, heading, unit};
use super::names::partner;
use super::{Error, Scenario};

type Outcome = Result<(), graph::Error>;

/// A scenario under way. In each frame actors move, new ones and new connections arrive, the events
/// happen in the order of the file, cameras follow their pawns, and then the graph runs.
pub struct Run<'a> {
    scenario: &'a Scenario,
    graph: Graph,
    random: Pcg64,
    bodies: Vec<Body>,
    moving: BTreeSet<ActorId>,
    /// The frame, id and group of each actor yet to spawn, the last first.
    arrivals: Vec<(u32, ActorId, usize)>,
    /// Parents and dependents of which one has yet to spawn.
    unlinked: Vec<(ActorId, ActorId)>,
    connection_plans: Vec<ConnectionPlan>,
    viewers: Vec<Viewer>,
}

impl<'a> Run<'a> {
    /// The scenario before its first frame.
    pub fn new(scenario: &'a Scenario) -> Result<Self, Error> {
        let (mut bodies, mut arrivals, mut unlinked) = (Vec::new(), Vec::new(), Vec::new());
        for (index, group) in scenario.groups.iter().enumerate() {
            for (id, member) in group.ids.clone().map(ActorId).zip(&group.members) {
                bodies.push(member.body.clone());
                arrivals.push((member.frame, id, index));
                unlinked.extend(member.parent.map(|parent| (parent, id)));
            }
        }
        arrivals.sort_unstable_by(|a, b| b.cmp(a));
        Ok(Self {
            scenario,
            graph: Graph::new(&scenario.setup).map_err(|error| Error::new(error.to_string()))?,
            random: Pcg64::seed_from_u64(!scenario.seed),
            bodies,
            moving: BTreeSet::new(),
            arrivals,
            unlinked,
            connection_plans: scenario.connection_plans.clone(),
            viewers: Vec::new(),
        })
    }

    /// What it plays.
    pub fn scenario(&self) -> &'a Scenario {
        self.scenario
    }

    /// The graph, with its latest frame and each connection's open channels.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Where an actor is, if it has spawned and has not been destroyed or torn off.
    pub fn location(&self, actor: ActorId) -> Option<Vector> {
        self.is_alive(actor).then(|| self.bodies[actor.index()].location)
    }

    /// Which way such an actor faces, in degrees from 0 to 360.
    pub fn yaw(&self, actor: ActorId) -> Option<f64> {
        let [x, y] = self.is_alive(actor).then(|| self.bodies[actor.index()].heading)?;
        Some((y.atan2(x).to_degrees() + 360.0) % 360.0)
    }

    /// The pawn of a connection's first viewer, while it is alive.
    pub fn pawn(&self, connection: ConnectionId) -> Option<ActorId> {
        self.connection_plans
            .get(connection.index())?
            .cameras
            .first()?
            .pawn
            .filter(|&pawn| self.is_alive(pawn))
    }

    /// Plays one frame.
    pub fn step(&mut self) -> Result<&Frame, Error> {
        self.prepare()?;
        self.graph.step();
        self.graph.check_size().map_err(|error| self.refused(None, error))?;
        Ok(self.graph.last_frame())
    }

    /// Plays one frame, and says why an actor did or did not reach a connection in it.
    pub fn step_and_explain(
        &mut self,
        actor: ActorId,
        connection: ConnectionId,
    ) -> Result<Explanation, Error> {
        self.prepare()?;
        self.graph.step_and_explain(actor, connection).map_err(|error| self.refused(None, error))
    }

    pub(crate) fn charge(&mut self, connection: ConnectionId, bits: u32) {
        self.graph.charge(connection, bits);
    }

    fn is_alive(&self, actor: ActorId) -> bool {
        let presence = self.graph.world().actor(actor).map(|actor| actor.presence);
        matches!(presence, Some(Presence::Active | Presence::Waiting))
    }

    fn refused(&self, line: Option<usize>, error: graph::Error) -> Error {
        let (frame, names) = (self.graph.world().frame(), self.scenario);
        let why = match error {
            graph::Error::NoSuchActor(id) => {
                format!("`{}` is not in the world", names.actor_name(id))
            }
            graph::Error::NoSuchConnection(id) => {
                format!("`{}` is not connected", names.connection_name(id))
            }
            graph::Error::ConnectionTaken(id) => {
                format!("`{}` is connected already", names.connection_name(id))
            }
            other => other.to_string(),
        };
        Error { line, message: format!("in frame {frame}, {why}") }
    }

    fn prepare(&mut self) -> Result<(), Error> {
        let (scenario, frame) = (self.scenario, self.graph.world().frame());
        let seconds = 1.0 / f64::from(scenario.setup.settings.tick_rate);
        let mut is_full = false;
        self.moving.retain(|&actor| {
            let body = &mut self.bodies[actor.index()];
            body.advance(frame, seconds, &mut self.random);
            let moved = self.graph.move_actor(actor, body.location);
            is_full |= matches!(moved, Err(graph::Error::TooManyCells));
            moved.is_ok()
        });
        if is_full {
            return Err(self.refused(None, graph::Error::TooManyCells));
        }
        self.admit(frame)?;
        for event in scenario.events.iter().filter(|event| event.happens_in(frame)) {
            self.happen(event).map_err(|error| self.refused(event.line, error))?;
        }
        (0..scenario.connection_count())
            .try_for_each(|id| self.aim(ConnectionId(id)))
            .map_err(|error| self.refused(None, error))
    }

    fn admit(&mut self, frame: u32) -> Result<(), Error> {
        let waiting = self.arrivals.len();
        while let Some((_, actor, group)) = self.arrivals.pop_if(|arrival| arrival.0 <= frame) {
            let group = &self.scenario.groups[group];
            let (member, mut spawn) =
                (&group.members[(actor.0 - group.ids.start) as usize], group.spawn.clone());
            spawn.actor = actor;
            spawn.location = member.body.location;
            spawn.owner = member.owner;
            spawn.team = member.team;
            self.graph.apply(&Op::Spawn(spawn)).map_err(|error| self.refused(group.line, error))?;
            self.moving.extend((!matches!(member.body.motion, Motion::Still)).then_some(actor));
        }
        if self.arrivals.len() < waiting {
            self.unlinked.retain(|&(actor, dependent)| {
                self.graph.apply(&Op::AddDependent { actor, dependent }).is_err()
            });
        }
        for plan in self.connection_plans.iter().filter(|plan| plan.frame == frame) {
            self.graph
                .apply(&Op::Connect(plan.client.clone()))
                .map_err(|error| self.refused(None, error))?;
        }
        Ok(())
    }

    /// Those of a group that an event happens to. One that is named alone is never left out, so
    /// that the mistake is reported.
    fn chosen(
        &mut self,
        group: &Range<u32>,
        pick: Option<u32>,
        can: impl Fn(&Self, u32) -> bool,
    ) -> Vec<u32> {
        let is_alone = group.len() == 1 && pick.is_none();
        let able: Vec<u32> = group.clone().filter(|&id| is_alone || can(self, id)).collect();
        match pick {
            Some(count) => {
                able.choose_multiple(&mut self.random, count as usize).copied().collect()
            }
            None => able,
        }
    }

    fn happen(&mut self, event: &Event) -> Outcome {
        match &event.action {
            Action::Once(op) => self.graph.apply(op),
            Action::Actors(group, change) => {
                let chosen = self.chosen(group, event.pick, |run, id| run.is_alive(ActorId(id)));
                chosen.into_iter().try_for_each(|id| {
                    self.change_actor(ActorId(id), (id - group.start) as usize, change)
                })
            }
            Action::Connections(group, change) => {
                let is_joining = matches!(change, ToConnection::Connect);
                let can =
                    |run: &Self, id| run.graph.connection(ConnectionId(id)).is_none() == is_joining;
                let chosen = self.chosen(group, event.pick, can);
                chosen.into_iter().try_for_each(|id| {
                    self.change_seat(ConnectionId(id), (id - group.start) as usize, change)
                })
            }
        }
    }

    fn change_actor(&mut self, actor: ActorId, member: usize, change: &ToActor) -> Outcome {
        let op = match *change {
            ToActor::Simple(op) => op(actor),
            ToActor::SetOwner(ref owners) => {
                Op::SetOwner { actor, owner: partner(owners, member).map(ConnectionId) }
            }
            ToActor::SetTeam(team) => Op::SetTeam { actor, team },
            ToActor::Dependent { ref dependents, is_added } => {
                match partner(dependents, member).map(ActorId) {
                    Some(dependent) if is_added => Op::AddDependent { actor, dependent },
                    Some(dependent) => Op::RemoveDependent { actor, dependent },
                    None => return Ok(()),
                }
            }
            ToActor::Move { location, velocity } => {
                let body = &mut self.bodies[actor.index()];
                body.location = location.unwrap_or(body.location);
                if let Some(velocity @ [x, y, _]) = velocity {
                    body.motion = Motion::Straight(velocity);
                    body.heading = unit([x, y]).unwrap_or(body.heading);
                    self.moving.insert(actor);
                }
                Op::Move { actor, location: body.location }
            }
            ToActor::Set { settings, layer, ref connections } => {
                for connection in
                    connections.clone().map(ConnectionId).filter(|_| layer != Layer::Actor)
                {
                    if self.graph.connection(connection).is_some() {
                        self.graph.apply(&Op::SetLink { actor, connection, settings })?;
                    }
                }
                if layer != Layer::Connection {
                    self.graph.apply(&Op::SetActor { actor, settings })?;
                }
                if layer != Layer::All || settings.cull_distance.is_none() {
                    return Ok(());
                }
                Op::Reroute { actor }
            }
        };
        self.graph.apply(&op)
    }

    fn change_seat(
        &mut self,
        connection: ConnectionId,
        member: usize,
        change: &ToConnection,
    ) -> Outcome {
        let plan = &mut self.connection_plans[connection.index()];
        match change {
            ToConnection::Connect => self.graph.apply(&Op::Connect(plan.client.clone())),
            ToConnection::Disconnect => self.graph.apply(&Op::Disconnect { connection }),
            ToConnection::View(cameras) => {
                plan.cameras = cameras.of(member);
                self.graph.set_viewers(connection, &[])
            }
            ToConnection::Set(changes) => {
                changes.apply(&mut plan.client);
                self.graph.apply(&Op::SetClient(plan.client.clone()))
            }
        }
    }

    fn aim(&mut self, connection: ConnectionId) -> Outcome {
        if self.graph.connection(connection).is_none() {
            return Ok(());
        }
        let viewer = |camera: &Camera| {
            let body = camera.pawn.or(camera.controller).map(|actor| &self.bodies[actor.index()]);
            let from = camera.location.or(body.map(|body| body.location)).unwrap_or_default();
            let [x, y] =
                camera.yaw.map(heading).or(body.map(|body| body.heading)).unwrap_or([1.0, 0.0]);
            let mut viewer = Viewer::at(
                [0, 1, 2].map(|axis| (from[axis] + camera.offset[axis]).clamp(-DISTANCE, DISTANCE)),
            );
            viewer.direction = [x, y, 0.0];
            viewer.target = camera.pawn;
            viewer.controller = camera.controller;
            viewer
        };
        self.viewers.clear();
        self.viewers.extend(self.connection_plans[connection.index()].cameras.iter().map(viewer));
        self.graph.set_viewers(connection, &self.viewers)
    }
}
