//! Adds up a run's frames, by class and by connection.

use posewire_model::graph::{ActorId, Graph, Path, Work};

use super::Scenario;

/// Totals for a class, a connection or everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Full sends.
    pub sends: u64,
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
}

/// The totals of a run so far.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// Frames added.
    pub frames: u32,
    /// In the order of the setup's classes.
    pub classes: Vec<Counts>,
    /// In order of id.
    pub connections: Vec<Counts>,
    /// Over everything.
    pub total: Counts,
    /// What deciding took.
    pub work: Work,
    /// For each connection, the actors that are starving, and since when.
    starving: Vec<std::collections::HashMap<ActorId, u32>>,
}

impl Tally {
    /// All zero.
    pub fn new(scenario: &Scenario) -> Self {
        let connections = scenario.connection_count() as usize;
        Self {
            classes: vec![Counts::default(); scenario.setup.classes.len()],
            connections: vec![Counts::default(); connections],
            starving: vec![Default::default(); connections],
            ..Self::default()
        }
    }

    /// Adds the latest frame of the scenario's graph.
    pub fn add(&mut self, graph: &Graph) {
        let frame = graph.last_frame();
        self.frames += 1;
        self.work += frame.work;
        self.classes
            .iter_mut()
            .chain(&mut self.connections)
            .chain([&mut self.total])
            .for_each(|counts| counts.open = 0);
        for turn in &frame.turns {
            let (index, Some(connection)) =
                (turn.connection.index(), graph.connection(turn.connection))
            else {
                continue;
            };
            let mut count = |actor: ActorId, add: &dyn Fn(&mut Counts)| {
                let class = graph.world().actor(actor).map_or(0, |actor| actor.class);
                [&mut self.classes[class], &mut self.connections[index], &mut self.total]
                    .into_iter()
                    .for_each(add);
            };
            let starving = &mut self.starving[index];
            for sent in &turn.sent {
                count(sent.actor, &|counts| {
                    *if sent.path == Path::Fast {
                        &mut counts.fast_sends
                    } else {
                        &mut counts.sends
                    } += 1;
                    counts.bits += u64::from(sent.bits);
                    counts.opened += u64::from(sent.opened);
                });
                if sent.path != Path::Fast && !starving.is_empty() {
                    starving.remove(&sent.actor);
                }
            }
            for &actor in &turn.starved {
                let wait = frame.number + 1 - *starving.entry(actor).or_insert(frame.number);
                count(actor, &|counts| {
                    counts.starved += 1;
                    counts.longest_wait = counts.longest_wait.max(wait);
                });
            }
            for close in &turn.closed {
                count(close.actor, &|counts| counts.closed += 1);
                starving.remove(&close.actor);
            }
            turn.refused.iter().for_each(|&actor| count(actor, &|counts| counts.refused += 1));
            turn.notices.iter().for_each(|&actor| count(actor, &|counts| counts.notices += 1));
            connection.open_channels().for_each(|actor| count(actor, &|counts| counts.open += 1));
        }
    }
}
