//! The whole system: the graph, the replicator, the codec, the framing, a link and the clients.
//!
//! ```
//! use posewire_sim::scenario::Scenario;
//! use posewire_sim::system::{Options, Simulation};
//!
//! let mut scenario = Scenario::parse(
//!     r#"
//!     format = 1
//!     frames = 60
//!     nodes.world.kind = "grid"
//!     classes.Pawn = { route = "world", cull_distance = 1000 }
//!     actors.hero = { class = "Pawn", count = 2, scatter = { from = [0, 0], to = [90000, 0] } }
//!     connections.client.pawn = "hero"
//!     "#,
//! )?;
//! let mut simulation = Simulation::new(&mut scenario, Options::every(6))?;
//! while simulation.step()?.is_some() {}
//! let figures = simulation.finish().figures;
//! assert_eq!(figures.traffic.messages, 2 * 10);
//! assert!(figures.accuracy.far.mean() < Some(1.0));
//! # Ok::<(), posewire_sim::scenario::Error>(())
//! ```

mod figures;
mod frame;
mod log;
mod options;
mod outbox;
mod players;
mod proxies;
mod report;
mod screen;
mod server;
mod session;

use posewire_model::graph::ActorId;
use posewire_model::predict::Kind;

use crate::limits::{SIMULATED_CONNECTIONS, SWEPT_INTERVALS};
use crate::scenario::{Error, Load, Run, Scenario, Tally};
pub use figures::{Accuracy, Figures, Outcome, Traffic};
use frame::Frame;
pub use log::{Datagram, Log, Message};
pub use options::Options;
use players::Players;
use server::Server;

/// Each client of a sweep runs every predictor at every interval, so a few stand for the rest.
const SWEPT_CLIENTS: u32 = 4;

/// A scenario under way, with a replicator in it and a client at the end of each connection.
pub struct Simulation<'a> {
    run: Run<'a>,
    options: Options,
    replicator: Option<ActorId>,
    tally: Tally,
    players: Players,
    everyone: Server,
    sweep: Vec<Server>,
    frames_played: u32,
}

impl<'a> Simulation<'a> {
    /// Adds the replicator to the scenario, unless it has one or no message is to be sent.
    pub fn new(scenario: &'a mut Scenario, options: Options) -> Result<Self, Error> {
        let clients = scenario.connection_count();
        if !(1..=SIMULATED_CONNECTIONS).contains(&clients) {
            return Err(Error::new(format!(
                "a simulation takes from 1 connection to a limit of {SIMULATED_CONNECTIONS}, and this has {clients}"
            )));
        }
        if options.sweep.len() > SWEPT_INTERVALS {
            return Err(Error::new(format!(
                "the sweep is over the limit of {SWEPT_INTERVALS} intervals"
            )));
        }
        let replicator = scenario.simulated(options.message.is_some())?;
        let few = SWEPT_CLIENTS.min(clients);
        let swept = |&interval: &u32| {
            Server::new(interval, Kind::ALL, (0..few).map(|n| n * clients / few), &options)
        };
        Ok(Self {
            tally: Tally::new(scenario),
            players: Players::new(scenario),
            everyone: Server::new(options.interval, &[options.predictor], 0..clients, &options),
            sweep: options.sweep.iter().map(swept).collect(),
            run: Run::new(scenario)?,
            options,
            replicator,
            frames_played: 0,
        })
    }

    /// Plays a frame, unless the scenario is over. The last also waits for what is still in flight.
    pub fn step(&mut self) -> Result<Option<Log>, Error> {
        let frames = self.run.scenario().frames();
        if self.frames_played == frames {
            return Ok(None);
        }
        if self.frames_played == self.run.scenario().warm_up() {
            self.everyone.end_warm_up();
            self.sweep.iter_mut().for_each(Server::end_warm_up);
        }
        self.run.step()?;
        self.tally.add(self.run.graph());
        self.players.update(&self.run);
        self.frames_played += 1;

        let graph = self.run.graph();
        let mut log = Log::default();
        let is_last = self.frames_played == frames;
        let frame = Frame {
            graph,
            players: &self.players,
            replicator: self.replicator,
            replicator_class: &self.run.scenario().sync().class,
            options: &self.options,
            is_last,
        };
        let failed = |why| Error::new(format!("in frame {}, {why}", graph.last_frame().number));
        let charges = self
            .everyone
            .step(&frame, self.options.is_logged.then_some(&mut log))
            .map_err(failed)?;
        for server in &mut self.sweep {
            server.step(&frame, None).map_err(failed)?;
        }
        if let Some(replicator) = self.replicator {
            for (connection, bits) in charges {
                self.tally.charge(self.run.graph(), connection, replicator, bits);
                self.run.charge(connection, bits);
            }
        }
        log.datagrams.sort_by_key(|datagram| datagram.time);
        log.messages.sort_by_key(|message| message.time);
        Ok(Some(log))
    }

    /// What was measured so far.
    pub fn finish(self) -> Outcome {
        let scenario = self.run.scenario();
        let load = Load::new(&self.tally, scenario);
        let replicators = load.classes.iter().find(|class| class.name == scenario.sync().class);
        Outcome {
            replicator: replicators.cloned(),
            load,
            frames: self.tally.frames,
            tick_rate: scenario.setup().settings.tick_rate,
            clients: scenario.connection_count(),
            figures: self.everyone.figures().remove(0),
            sweep: self.sweep.into_iter().flat_map(Server::figures).collect(),
            options: self.options,
        }
    }
}
