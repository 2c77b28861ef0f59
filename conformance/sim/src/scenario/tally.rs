//! Adds up a run's frames, by class and by connection.

use std::collections::HashMap;

use posewire_model::graph::{Actor, ActorId, Connection, ConnectionId, Graph, Path, Turn, Work};

use super::Scenario;

/// Totals for a class, a connection or everything.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counts {
    /// Full sends.
    pub sends: u64,
    /// Those of them that had no bits: the actor had not changed, or only waited to become dormant.
    pub empty: u64,
    /// Sends on the fast shared path.
    pub fast_sends: u64,
    /// The size of both.
    pub bits: u64,
    /// Channels opened.
    pub opened: u64,
    /// Channels closed.
    pub closed: u64,
    /// Times that an actor was left when the budget ran out.
    pub starved: u64,
    /// The most frames that a starved actor had gone unsent since it first starved.
    pub longest_wait: u32,
    /// Times that no channel was left.
    pub refused: u64,
    /// Destruction notices.
    pub notices: u64,
    /// Channels that were open after the latest frame.
    pub open: u64,
    /// Frames in which an actor had a channel or was starved or refused one, over all actors.
    pub(super) needed: u64,
    /// The sends that the actors' periods allow in those frames.
    pub(super) allowed: f64,
}

/// Counts of the frames in which a connection had a turn.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turns {
    pub all: u64,
    pub saturated: u64,
    pub unlimited: u64,
    /// The sum of its bytes a second over them.
    pub budgets: u64,
}

/// The totals of a run so far, or since the end of its warm-up.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// Frames counted.
    pub frames: u32,
    /// In the order of the setup's classes.
    pub classes: Vec<Counts>,
    /// In order of id.
    pub connections: Vec<Counts>,
    /// Over everything.
    pub total: Counts,
    /// What deciding took.
    pub work: Work,
    pub(super) turns: Vec<Turns>,
    /// For each connection, the actors that are starving, and since when.
    starving: Vec<HashMap<ActorId, u32>>,
    warm_up: u32,
}

impl Counts {
    fn need(&mut self, actor: &Actor) {
        self.needed += 1;
        self.allowed += 1.0 / f64::from(actor.settings().period);
    }
}

impl Turns {
    pub fn plus(self, more: &Self) -> Self {
        Self {
            all: self.all + more.all,
            saturated: self.saturated + more.saturated,
            unlimited: self.unlimited + more.unlimited,
            budgets: self.budgets + more.budgets,
        }
    }
}

impl Tally {
    /// All zero.
    pub fn new(scenario: &Scenario) -> Self {
        let connections = scenario.connection_count() as usize;
        Self {
            classes: vec![Counts::default(); scenario.setup.classes.len()],
            connections: vec![Counts::default(); connections],
            turns: vec![Turns::default(); connections],
            starving: vec![HashMap::new(); connections],
            warm_up: scenario.warm_up(),
            ..Self::default()
        }
    }

    /// Adds the latest frame of the scenario's graph.
    pub fn add(&mut self, graph: &Graph) {
        let frame = graph.last_frame();
        if frame.number == self.warm_up {
            self.frames = 0;
            self.work = Work::default();
            self.turns.fill(Turns::default());
            self.all_counts().for_each(|counts| *counts = Counts::default());
        }
        self.frames += 1;
        self.work += frame.work;
        self.all_counts().for_each(|counts| counts.open = 0);
        for turn in &frame.turns {
            if let Some(connection) = graph.connection(turn.connection) {
                self.add_turn(graph, connection, turn);
            }
        }
    }

    /// Adds bits that an actor was sent beside those that the graph gave it.
    pub(crate) fn charge(&mut self, graph: &Graph, to: ConnectionId, actor: ActorId, bits: u32) {
        self.count(graph, to, actor, |counts, _| counts.bits += u64::from(bits));
    }

    fn all_counts(&mut self) -> impl Iterator<Item = &mut Counts> {
        self.classes.iter_mut().chain(&mut self.connections).chain([&mut self.total])
    }

    fn count(
        &mut self,
        graph: &Graph,
        connection: ConnectionId,
        actor: ActorId,
        add: impl Fn(&mut Counts, &Actor),
    ) {
        let Some(actor) = graph.world().actor(actor) else { return };
        add(&mut self.classes[actor.class], actor);
        add(&mut self.connections[connection.index()], actor);
        add(&mut self.total, actor);
    }

    fn add_turn(&mut self, graph: &Graph, connection: &Connection, turn: &Turn) {
        let id = turn.connection;
        let frame = graph.last_frame().number;
        let budget = u64::from(connection.client().bytes_per_second);
        let turns = &mut self.turns[id.index()];
        turns.all += 1;
        turns.saturated += u64::from(!turn.starved.is_empty());
        turns.unlimited += u64::from(budget == 0);
        turns.budgets += budget;

        let mut starving = std::mem::take(&mut self.starving[id.index()]);
        for sent in &turn.sent {
            let is_fast = sent.path == Path::Fast;
            self.count(graph, id, sent.actor, |counts, _| {
                counts.sends += u64::from(!is_fast);
                counts.fast_sends += u64::from(is_fast);
                counts.empty += u64::from(sent.bits == 0);
                counts.bits += u64::from(sent.bits);
                counts.opened += u64::from(sent.opened);
            });
            if !is_fast && !starving.is_empty() {
                starving.remove(&sent.actor);
            }
        }
        for &actor in &turn.starved {
            let wait = frame + 1 - *starving.entry(actor).or_insert(frame);
            let has_channel = connection.is_open(actor);
            self.count(graph, id, actor, |counts, actor| {
                counts.starved += 1;
                counts.longest_wait = counts.longest_wait.max(wait);
                if !has_channel {
                    counts.need(actor);
                }
            });
        }
        for close in &turn.closed {
            self.count(graph, id, close.actor, |counts, actor| {
                counts.closed += 1;
                counts.need(actor);
            });
            starving.remove(&close.actor);
        }
        self.starving[id.index()] = starving;

        for &actor in &turn.refused {
            self.count(graph, id, actor, |counts, actor| {
                counts.refused += 1;
                counts.need(actor);
            });
        }
        for &actor in &turn.notices {
            self.count(graph, id, actor, |counts, _| counts.notices += 1);
        }
        for actor in connection.open_channels() {
            self.count(graph, id, actor, |counts, actor| {
                counts.open += 1;
                counts.need(actor);
            });
        }
    }
}
