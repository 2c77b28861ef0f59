//! Scenarios: a graph, a cast of actors and connections, and timed events, written in TOML.
//!
//! ```
//! use posewire_sim::scenario::{Run, Scenario};
//!
//! let scenario = Scenario::parse(
//!     r#"
//!     format = 1
//!     nodes.all.kind = "list"
//!     classes.Pawn.route = "all"
//!     actors.hero = { class = "Pawn", velocity = [300, 0, 0] }
//!     connections.alice.pawn = "hero"
//!     "#,
//! )?;
//! let (hero, alice) = (scenario.actor("hero")?, scenario.connection("alice")?);
//! let mut run = Run::new(&scenario)?;
//! assert_eq!(run.step()?.turns[0].sent[0].actor, hero);
//! run.step()?;
//! assert_eq!((run.pawn(alice), run.location(hero)), (Some(hero), Some([10.0, 0.0, 0.0])));
//! # Ok::<(), posewire_sim::scenario::Error>(())
//! ```

mod actors;
mod connections;
mod error;
mod events;
mod fields;
mod map;
mod motion;
mod names;
mod replicator;
mod run;
mod setup;
mod tally;

use posewire_model::graph::{ActorId, ConnectionId, Setup};
use rand::SeedableRng;
use rand_pcg::Pcg64;

pub use actors::ReadFile;
pub use error::Error;
pub use map::map;
pub(crate) use replicator::REPLICATOR_CLASS;
pub use run::Run;
pub use tally::{Counts, Tally};

use crate::limits::{SCENARIO_BYTES, SCENARIO_FRAMES};
use actors::Group;
use connections::ConnectionPlan;
use events::Event;
use fields::Source;
use names::Names;

/// A scenario that has been read and checked.
pub struct Scenario {
    frames: u32,
    seed: u64,
    setup: Setup,
    names: Names,
    groups: Vec<Group>,
    connection_plans: Vec<ConnectionPlan>,
    events: Vec<Event>,
}

impl Scenario {
    /// Reads a scenario that names no other file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_with(text, &[], &mut |_| Err("no file can be read here".to_owned()))
    }

    /// Reads a scenario after replacing some of its values. Each override is a dotted key and a TOML
    /// value, in which a string needs no quotes.
    pub fn parse_with(
        text: &str,
        overrides: &[(&str, &str)],
        read_file: &mut ReadFile<'_>,
    ) -> Result<Self, Error> {
        if text.len() > SCENARIO_BYTES {
            return Err(Error::new(format!(
                "the scenario is over the limit of {SCENARIO_BYTES} bytes"
            )));
        }
        let source = Source::new(text, overrides);
        let mut root = source.root()?;
        if root.take("format")? != Some(1) {
            return Err(root.error(
                "format",
                "a scenario must start with `format = 1`, the only format so far",
            ));
        }
        let frames = root.number("frames", 1..=SCENARIO_FRAMES)?.unwrap_or(300);
        let seed = root.take("seed")?.unwrap_or(0);
        let (settings, nodes, classes) =
            (root.table("settings")?, root.tables("nodes")?, root.tables("classes")?);
        let (actors, connections) = (root.tables("actors")?, root.tables("connections")?);
        let events = root.list("events")?;
        root.finish()?;

        let setup = setup::read(settings, nodes, classes)?;
        let mut names = Names::new(&setup);
        let mut random = Pcg64::seed_from_u64(seed);
        let (mut groups, links) = actors::read(actors, &setup, &mut names, &mut random, read_file)?;
        let connection_plans = connections::read(connections, &mut names, &mut groups)?;
        actors::link(links, &names, &mut groups)?;
        let events = events.into_iter().map(|event| Event::read(event, &mut names));
        let events = events.collect::<Result<_, _>>()?;
        Ok(Self { frames, seed, setup, names, groups, connection_plans, events })
    }

    /// How many frames it lasts. A run may go on for longer.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// The seed of all that is random in it.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Its settings, classes and nodes.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// How many actors it has. Their ids count from 0.
    pub fn actor_count(&self) -> u32 {
        self.names.actors.len()
    }

    /// How many connections it has. Their ids count from 0.
    pub fn connection_count(&self) -> u32 {
        self.names.connections.len()
    }

    /// The actor with a name, such as `hero`, or `crate.7` for one of a group.
    pub fn actor(&self, name: &str) -> Result<ActorId, Error> {
        self.names.actors.one(name).map(ActorId).map_err(|why| {
            let of_class = |group: &&Group| group.spawn.class == name && !group.ids.is_empty();
            match self
                .groups
                .iter()
                .find(of_class)
                .filter(|_| self.names.actors.find(name).is_err())
            {
                Some(group) => {
                    let example = self.actor_name(ActorId(group.ids.start));
                    Error::new(format!(
                        "`{name}` is a class: name one of its actors, such as `{example}`"
                    ))
                }
                None => Error::new(why),
            }
        })
    }

    /// The connection with a name.
    pub fn connection(&self, name: &str) -> Result<ConnectionId, Error> {
        self.names.connections.one(name).map(ConnectionId).map_err(Error::new)
    }

    /// An actor's name.
    pub fn actor_name(&self, actor: ActorId) -> String {
        self.names.actors.name(actor.0)
    }

    /// A connection's name.
    pub fn connection_name(&self, connection: ConnectionId) -> String {
        self.names.connections.name(connection.0)
    }
}
