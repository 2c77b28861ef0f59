//! `posewire simulate`

mod progress;
mod recorder;
mod results;

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use posewire_model::predict::Kind;
use posewire_sim::scenario::Scenario;
use posewire_sim::system::{Options, Outcome, Simulation};

use crate::failure::{Failure, Result, note};
use crate::input::Contents;
use crate::output::{self, Output};
use crate::{options, prediction, variants};
use progress::Progress;
use recorder::Recorder;

/// Run a scenario end to end: graph, sync message, framing, a lossy link and each client
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    scenario: variants::Options,

    /// Frames from one message to the next [default: the scenario's, or five messages a second]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    interval: Option<u32>,

    /// What the clients run
    #[arg(long, value_name = "NAME", default_value = Kind::default().name(), value_parser = prediction::predictor())]
    predictor: Kind,

    /// Where the server puts a player with no pawn [default: 0,0,-1000000]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = prediction::location)]
    no_pawn: Option<[f64; 3]>,

    #[command(flatten)]
    message: crate::compact::Choice,

    #[command(flatten)]
    tuning: prediction::Tuning,

    #[command(flatten)]
    network: prediction::Network,

    #[command(flatten)]
    version: options::Version,

    /// Write one self-contained page, with plots and a sweep of intervals
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    /// The intervals at which to compare every predictor [default: for a report, from 15 messages a
    /// second to 1]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..))]
    sweep: Vec<u32>,

    /// Write the traffic, as the clients' end sees it
    #[arg(long, value_name = "FILE.pcap")]
    pcap: Option<PathBuf>,

    /// Write each message that a client decoded, as JSON
    #[arg(long, value_name = "FILE.jsonl")]
    received: Option<PathBuf>,

    /// Keep --pcap and --received to this connection of the scenario
    #[arg(long, short = 'c', value_name = "NAME")]
    connection: Option<String>,

    #[command(flatten)]
    output: output::Options,
}

const EXAMPLES: &str = "\
Examples:
  posewire simulate battle-royale.toml --latency 50 --loss 2 --report report.html
  posewire simulate battle-royale.toml --message compact --loss 5 --burst 1000
  posewire simulate battle-royale.toml --set sync.message=none,sync,compact --ini DefaultEngine.ini
  posewire simulate battle-royale.toml --interval 10 --predictor published
  posewire simulate battle-royale.toml --set frames=300 --connection client.3 --pcap client.pcap";

/// Messages a second.
const USUAL_RATE: f64 = 5.0;
const SWEPT_RATES: [f64; 7] = [15.0, 10.0, 7.5, 5.0, 3.0, 2.0, 1.0];

pub fn run(arguments: &Arguments) -> Result {
    let flags = [
        ("--interval", "sync.interval", arguments.interval.is_some()),
        ("--message", "sync.message", arguments.message.is_named()),
    ];
    if let Some((flag, key, _)) =
        flags.iter().find(|(_, key, is_given)| *is_given && arguments.scenario.sets(key))
    {
        return Err(Failure::cannot_run(format!(
            "{flag} would override --set {key}: give one of them"
        )));
    }
    let contents = arguments.scenario.contents()?;
    let variants = arguments.scenario.variants(&contents)?;
    let files = [&arguments.report, &arguments.pcap, &arguments.received];
    if variants.len() > 1 && files.iter().any(|file| file.is_some()) {
        return Err(Failure::cannot_run(
            "--report, --pcap and --received are of one run: give each --set one value",
        ));
    }
    // Every file is opened first, so that a bad path does not cost a long run.
    let mut out = arguments.output.open()?;
    let report = open(&arguments.report)?;
    let frames = variants.iter().map(|(_, scenario)| u64::from(scenario.frames())).sum();
    let mut progress = Progress::new(frames);
    let mut outcomes = Vec::new();
    for (choices, scenario) in variants {
        outcomes.push((choices, play(arguments, &contents, scenario, &mut progress)?));
    }
    drop(progress);

    if !arguments.sweep.is_empty() && outcomes.iter().all(|(_, outcome)| outcome.sweep.is_empty()) {
        note("with no message there are no intervals to sweep");
    }
    if outcomes.iter().any(|(_, outcome)| outcome.is_replicator_unreached()) {
        note(
            "the graph never sent the replicator: check that each connection has a viewer, and its class a route",
        );
    }
    if let Some(mut report) = report {
        let name = arguments.scenario.scenario.file_name().filter(|name| *name != "-");
        let name = name.map_or("Scenario".into(), |name| name.to_string_lossy());
        report.write_all(outcomes[0].1.report(&name).as_bytes())?;
        report.finish()?;
    }
    results::write(&mut out, arguments.output.format(), &outcomes, !arguments.sweep.is_empty())?;
    out.finish()
}

fn play(
    arguments: &Arguments,
    contents: &Contents,
    mut scenario: Scenario,
    progress: &mut Progress,
) -> Result<Outcome> {
    let wrong = |error| contents.wrong(error);
    let only = arguments.connection.as_deref().map(|name| scenario.connection(name));
    let only = only.transpose().map_err(wrong)?;
    let options = arguments.options(&scenario)?;
    let message = options.message.unwrap_or_default();
    let mut simulation = Simulation::new(&mut scenario, options).map_err(wrong)?;
    let mut recorder =
        Recorder::new(open(&arguments.pcap)?, open(&arguments.received)?, only, message)?;
    while let Some(log) = simulation.step().map_err(wrong)? {
        recorder.write(&log)?;
        progress.advance();
    }
    recorder.finish()?;
    Ok(simulation.finish())
}

impl Arguments {
    fn options(&self, scenario: &Scenario) -> Result<Options> {
        let tick_rate = f64::from(scenario.setup().settings.tick_rate);
        let interval_for = |rate: f64| ((tick_rate / rate).round() as u32).max(1);
        let interval = self.interval.or(scenario.sync().interval);
        let mut options = Options::every(interval.unwrap_or(interval_for(USUAL_RATE)));
        options.message = self.message.kind(scenario.sync().message)?;
        options.predictor = self.predictor;
        options.settings = self.tuning.settings()?;
        options.no_pawn = self.no_pawn.unwrap_or(options.no_pawn);
        options.version = self.version.given().unwrap_or(options.version);
        options.link = self.network.link();
        options.is_logged = self.pcap.is_some() || self.received.is_some();
        options.sweep.clone_from(&self.sweep);
        if self.sweep.is_empty() && self.report.is_some() {
            options
                .sweep
                .extend(SWEPT_RATES.map(interval_for).into_iter().chain([options.interval]));
        }
        if options.message.is_none() {
            options.sweep.clear();
        }
        options.sweep.sort_unstable();
        options.sweep.dedup();
        Ok(options)
    }
}

fn open(path: &Option<PathBuf>) -> Result<Option<Output>> {
    path.as_deref().map(|path| Output::open(Some(path))).transpose()
}
