//! Plays a scenario, a frame at a time.

mod events;

use std::collections::BTreeSet;

use posewire_model::graph::{
    self, ActorId, ConnectionId, Explanation, Frame, Graph, Op, Presence, Vector, Viewer,
};
use posewire_model::limits::DISTANCE;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::actors::group_of;
use super::connections::{Camera, ConnectionPlan};
use super::motion::{Body, Motion, heading};
use super::timers::{Timer, Timers};
use super::{Error, Scenario};

type Outcome = Result<(), graph::Error>;

/// A scenario under way. In each frame actors move, change and expire, new ones and new connections
/// arrive, the events happen in the order of the file, cameras follow their pawns, and then the graph
/// runs.
pub struct Run<'a> {
    scenario: &'a Scenario,
    graph: Graph,
    random: Pcg64,
    bodies: Vec<Body>,
    moving: BTreeSet<ActorId>,
    timers: Timers,
    /// The frame and id of each actor yet to spawn, the last first.
    arrivals: Vec<(u32, ActorId)>,
    /// Parents and dependents of which one has yet to spawn.
    unlinked: Vec<(ActorId, ActorId)>,
    connection_plans: Vec<ConnectionPlan>,
    viewers: Vec<Viewer>,
}

impl<'a> Run<'a> {
    /// The scenario before its first frame.
    pub fn new(scenario: &'a Scenario) -> Result<Self, Error> {
        let mut bodies = Vec::new();
        let mut arrivals = Vec::new();
        let mut unlinked = Vec::new();
        for group in &scenario.groups {
            for (id, member) in group.ids.clone().map(ActorId).zip(&group.members) {
                bodies.push(member.body.clone());
                arrivals.extend((!group.is_left_out).then_some((member.frame, id)));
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
            timers: Timers::default(),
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
        let frame = self.graph.world().frame();
        let names = self.scenario;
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
        let scenario = self.scenario;
        let frame = self.graph.world().frame();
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
        self.ring_timers(frame).map_err(|error| self.refused(None, error))?;
        self.admit(frame)?;
        for event in scenario.events.iter().filter(|event| event.happens_in(frame)) {
            self.happen(event).map_err(|error| self.refused(event.line, error))?;
        }
        (0..scenario.connection_count())
            .try_for_each(|id| self.aim(ConnectionId(id)))
            .map_err(|error| self.refused(None, error))
    }

    fn ring_timers(&mut self, frame: u32) -> Outcome {
        while let Some((actor, timer)) = self.timers.pop(frame) {
            match timer {
                _ if !self.is_alive(actor) => {}
                Timer::Expiry => self.graph.apply(&Op::Destroy { actor })?,
                Timer::Change(count) => {
                    // A game must flush a dormant actor for its change to be sent.
                    self.graph.apply(&Op::Flush { actor })?;
                    self.graph.mark_changed(actor)?;
                    let group = group_of(&self.scenario.groups, actor);
                    self.timers.set_change(actor, group, count + 1, self.scenario.tick_rate());
                }
            }
        }
        Ok(())
    }

    /// Has an actor sent in full at its next turn, if it is not always.
    fn note_change(&mut self, actor: ActorId) -> Outcome {
        match group_of(&self.scenario.groups, actor).traits.change_rate {
            Some(_) if self.is_alive(actor) => self.graph.mark_changed(actor),
            _ => Ok(()),
        }
    }

    fn spawn(&mut self, actor: ActorId) -> Outcome {
        let group = group_of(&self.scenario.groups, actor);
        let member = group.member(actor);
        if let Some(source) = member.source {
            // One that is later in the file spawns later in the same frame.
            let is_due =
                group_of(&self.scenario.groups, source).member(source).frame == member.frame;
            if !self.is_alive(source) && !is_due {
                return Ok(());
            }
            let Body { location, heading, .. } = self.bodies[source.index()];
            self.bodies[actor.index()].shift(location);
            self.bodies[actor.index()].heading = heading;
        }
        let mut spawn = group.spawn.clone();
        spawn.actor = actor;
        spawn.location = self.bodies[actor.index()].location;
        spawn.owner = member.owner;
        spawn.team = member.team;
        self.graph.apply(&Op::Spawn(spawn))?;
        self.moving.extend((!matches!(member.body.motion, Motion::Still)).then_some(actor));
        self.timers.start(actor, group, self.scenario.tick_rate());
        if group.traits.skip_owner == Some(true) {
            self.graph.skip_owner(actor)?;
        }
        self.note_change(actor)
    }

    fn admit(&mut self, frame: u32) -> Result<(), Error> {
        let waiting = self.arrivals.len();
        while let Some((_, actor)) = self.arrivals.pop_if(|arrival| arrival.0 <= frame) {
            let line = group_of(&self.scenario.groups, actor).line;
            self.spawn(actor).map_err(|error| self.refused(line, error))?;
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
