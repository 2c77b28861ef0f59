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
//! let hero = scenario.actor("hero")?;
//! let alice = scenario.connection("alice")?;
//! let mut run = Run::new(&scenario)?;
//! assert_eq!(run.step()?.turns[0].sent[0].actor, hero);
//! run.step()?;
//! assert_eq!((run.pawn(alice), run.location(hero)), (Some(hero), Some([10.0, 0.0, 0.0])));
//! # Ok::<(), posewire_sim::scenario::Error>(())
//! ```

mod actors;
mod bodies;
mod connections;
mod engine_names;
mod error;
mod events;
mod fields;
mod load;
mod map;
mod motion;
mod names;
mod rates;
mod replicator;
mod run;
mod setup;
mod source;
mod sync;
mod tally;
mod timers;
mod traits;

use posewire_model::graph::{ActorId, ConnectionId, Setup};
use rand::SeedableRng;
use rand_pcg::Pcg64;

pub use bodies::ReadFile;
pub use error::Error;
pub use load::{ClassLoad, ClientLoad, Load};
pub use map::map;
pub(crate) use motion::between;
pub use rates::{Found, Rates};
pub use run::Run;
pub use sync::{MessageName, SyncPlan};
pub use tally::{Counts, Tally};

use crate::limits::{INI_FILES, SCENARIO_BYTES, SCENARIO_FRAMES};
use actors::Group;
use bodies::Stage;
use connections::ConnectionPlan;
use events::Event;
use fields::Fields;
use names::Names;
use rates::IniRate;
use source::Source;

/// A scenario that has been read and checked.
pub struct Scenario {
    frames: u32,
    warm_up: u32,
    seed: u64,
    sync: SyncPlan,
    notes: Vec<String>,
    setup: Setup,
    names: Names,
    groups: Vec<Group>,
    connection_plans: Vec<ConnectionPlan>,
    events: Vec<Event>,
}

/// What the command line changes in a scenario.
#[derive(Default)]
pub struct Overrides<'a> {
    /// Each is a dotted key and a TOML value, in which a string needs no quotes.
    pub values: &'a [(&'a str, &'a str)],
    /// The name and the text of each file of `--ini`.
    pub ini_files: &'a [(String, String)],
}

/// The rates of the files that the key `ini` names, and of some that come after them.
fn all_rates(
    root: &mut Fields<'_>,
    later: &[(String, String)],
    read_file: &mut ReadFile<'_>,
) -> Result<Rates, Error> {
    let names = root.names("ini")?.unwrap_or_default();
    let read = |name: String| read_file(&name).map(|text| (name, text));
    let files: Result<Vec<_>, _> = names.into_iter().take(INI_FILES + 1).map(read).collect();
    let files = files.map_err(|why| root.error("ini", why))?;
    Rates::read(&[&files, later].concat()).map_err(|error| root.error("ini", error))
}

impl Scenario {
    /// Reads a scenario that names no other file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_with(text, &Overrides::default(), &mut |_| {
            Err("no file can be read here".to_owned())
        })
    }

    /// Reads a scenario after replacing some of its values.
    pub fn parse_with(
        text: &str,
        overrides: &Overrides<'_>,
        read_file: &mut ReadFile<'_>,
    ) -> Result<Self, Error> {
        if text.len() > SCENARIO_BYTES {
            return Err(Error::new(format!(
                "the scenario is over the limit of {SCENARIO_BYTES} bytes"
            )));
        }
        let source = Source::new(text, overrides.values);
        let mut root = Fields::root(&source)?;
        if root.take("format")? != Some(1) {
            return Err(root.error(
                "format",
                "a scenario must start with `format = 1`, the only format so far",
            ));
        }
        let frames = root.number("frames", 1..=SCENARIO_FRAMES)?.unwrap_or(300);
        let warm_up = root.number("warm_up", 0..=SCENARIO_FRAMES)?.unwrap_or(0);
        let seed = root.take("seed")?.unwrap_or(0);
        let recorded_at = root.number("recorded_at", 1..=u32::MAX)?;
        let flag_rates = Rates::read(overrides.ini_files)?;
        let rates = all_rates(&mut root, overrides.ini_files, read_file)?;
        let settings = root.table("settings")?;
        let nodes = root.tables("nodes")?;
        let classes = root.tables("classes")?;
        let actors = root.tables("actors")?;
        let connections = root.tables("connections")?;
        let events = root.list("events")?;
        let sync = SyncPlan::read(root.table("sync")?)?;
        let paths = root.table("paths")?.rest()?;
        root.finish()?;

        let ini_rate = |pick: fn(&Rates) -> &Option<Found>| IniRate {
            number: pick(&rates).as_ref().map(|found| found.number),
            is_from_flag: pick(&flag_rates).is_some(),
        };
        let (setup, traits) = setup::read(settings, ini_rate(|it| &it.tick_rate), nodes, classes)?;
        let mut names = Names::new(&setup);
        let tick_rate = setup.settings.tick_rate;
        let random = Pcg64::seed_from_u64(seed);
        let mut stage = Stage { frames, tick_rate, random, paths, path_bytes: 0, read_file };
        let (mut groups, links) = actors::read(actors, &setup, &traits, &mut names, &mut stage)?;
        let client_rate = ini_rate(|it| &it.bytes_per_second);
        let connection_plans =
            connections::read(connections, &mut names, &mut groups, client_rate)?;
        actors::link(links, &names, &mut groups)?;
        let events = events.into_iter().map(|event| Event::read(event, &mut names));
        let events = events.collect::<Result<_, _>>()?;
        let notes = Vec::new();
        let mut scenario = Self {
            frames,
            warm_up,
            seed,
            sync,
            notes,
            setup,
            names,
            groups,
            connection_plans,
            events,
        };
        scenario.write_notes(rates, recorded_at);
        Ok(scenario)
    }

    fn write_notes(&mut self, rates: Rates, recorded_at: Option<u32>) {
        let tick_rate = self.tick_rate();
        self.notes = rates.notes;
        if let Some(Found { origin, .. }) = rates.tick_rate.filter(|it| it.number == tick_rate) {
            self.notes.push(format!("{tick_rate} Hz, from {origin}"));
        }
        let mut budgets = self.connection_plans.iter().map(|plan| plan.client.bytes_per_second);
        let is_used = |found: &Found| budgets.any(|budget| budget == found.number);
        if let Some(Found { number, origin }) = rates.bytes_per_second.filter(is_used) {
            self.notes.push(format!("{number} bytes a second, from {origin}"));
        }
        if let Some(recorded) = recorded_at.filter(|&recorded| recorded != tick_rate) {
            self.notes.push(format!(
                "its frames and paths were recorded at {recorded} Hz, so at {tick_rate} Hz they play at the \
                 wrong speed; import the capture again with --tick-rate {tick_rate}"
            ));
        }
        if self.warm_up >= self.frames {
            self.notes.push("it ends within its `warm_up`, so every frame is counted".to_owned());
        }
    }

    /// How many frames it lasts. A run may go on for longer.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// How many of them come before its totals are counted.
    pub fn warm_up(&self) -> u32 {
        self.warm_up
    }

    /// Frames a second.
    pub fn tick_rate(&self) -> u32 {
        self.setup.settings.tick_rate
    }

    /// How a simulation is to send the sync message.
    pub fn sync(&self) -> &SyncPlan {
        &self.sync
    }

    /// Where its rates came from, and what may surprise in it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The seed of all that is random in it.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Its settings, classes and nodes.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub(crate) fn set_cull_distance(&mut self, class: usize, distance: f64) {
        self.setup.classes[class].settings.cull_distance = Some(distance);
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
