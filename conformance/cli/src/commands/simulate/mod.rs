//! `posewire simulate`

mod progress;
mod results;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use posewire_capture::CaptureWriter;
use posewire_model::graph::ConnectionId;
use posewire_model::predict::{Kind, Sample};
use posewire_sim::scenario::Scenario;
use posewire_sim::system::{Log, Message, Options, Simulation};
use serde_json::{Value as Json, json};

use crate::failure::{Failure, Result, note};
use crate::input::{Contents, read_beside};
use crate::output::{self, Output};
use crate::{options, prediction};
use progress::Progress;

/// Run a scenario end to end: graph, sync message, framing, a lossy link and each client
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A scenario in TOML, as for `graph`, or - for standard input
    scenario: PathBuf,

    /// Replace one of the scenario's values; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,

    /// Frames from one message to the next [default: five messages a second]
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
  posewire simulate battle-royale.toml --interval 10 --predictor published
  posewire simulate battle-royale.toml --set frames=300 --connection client.3 --pcap client.pcap";

/// Messages a second.
const USUAL_RATE: f64 = 5.0;
const SWEPT_RATES: [f64; 7] = [15.0, 10.0, 7.5, 5.0, 3.0, 2.0, 1.0];

fn assignment(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write it as frames=300")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

pub fn run(arguments: &Arguments) -> Result {
    let contents = Contents::read(Some(&arguments.scenario))?;
    let folder = arguments.scenario.parent().unwrap_or(Path::new(""));
    let overrides: Vec<_> =
        arguments.set.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
    let scenario =
        Scenario::parse_with(&contents.text()?, &overrides, &mut |name| read_beside(folder, name));
    let mut scenario = scenario.map_err(|error| contents.wrong(error))?;
    let only = arguments.connection.as_deref().map(|name| scenario.connection(name));
    let only = only.transpose().map_err(|error| contents.wrong(error))?;

    let options = arguments.options(&scenario)?;
    let mut progress = Progress::new(scenario.frames());
    let mut simulation =
        Simulation::new(&mut scenario, options).map_err(|error| contents.wrong(error))?;
    // Every file is opened first, so that a bad path does not cost a long run.
    let mut recorder = Recorder::open(arguments, only)?;
    let mut out = arguments.output.open()?;
    let report = open(&arguments.report)?;
    while let Some(log) = simulation.step().map_err(|error| contents.wrong(error))? {
        recorder.write(&log)?;
        progress.advance();
    }
    drop(progress);
    recorder.finish()?;

    let outcome = simulation.finish();
    if outcome.figures.traffic.messages == 0 {
        note(
            "the graph never sent the replicator: check that each connection has a viewer, and its class a route",
        );
    }
    if let Some(mut report) = report {
        let name = arguments.scenario.file_name().filter(|name| *name != "-");
        report.write_all(
            outcome
                .report(&name.map_or("Scenario".into(), |name| name.to_string_lossy()))
                .as_bytes(),
        )?;
        report.finish()?;
    }
    results::write(&mut out, arguments.output.format(), &outcome, !arguments.sweep.is_empty())?;
    out.finish()
}

impl Arguments {
    fn options(&self, scenario: &Scenario) -> Result<Options> {
        let tick_rate = f64::from(scenario.setup().settings.tick_rate);
        let interval_for = |rate: f64| ((tick_rate / rate).round() as u32).max(1);
        let mut options = Options::every(self.interval.unwrap_or(interval_for(USUAL_RATE)));
        options.message = self.message.kind()?;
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
        options.sweep.sort_unstable();
        options.sweep.dedup();
        Ok(options)
    }
}

fn open(path: &Option<PathBuf>) -> Result<Option<Output>> {
    path.as_deref().map(|path| Output::open(Some(path))).transpose()
}

/// Writes the capture, and the messages that decoding it must give.
struct Recorder {
    pcap: Option<CaptureWriter<Output>>,
    received: Option<Output>,
    only: Option<ConnectionId>,
    type_name: &'static str,
}

impl Recorder {
    fn open(arguments: &Arguments, only: Option<ConnectionId>) -> Result<Self> {
        let pcap = open(&arguments.pcap)?
            .map(CaptureWriter::new)
            .transpose()
            .map_err(Failure::cannot_run)?;
        let type_name = arguments.message.kind()?.type_name();
        Ok(Self { pcap, received: open(&arguments.received)?, only, type_name })
    }

    fn write(&mut self, log: &Log) -> Result {
        let is_wanted = |connection| self.only.is_none_or(|only| only == connection);
        if let Some(pcap) = &mut self.pcap {
            for datagram in log.datagrams.iter().filter(|datagram| is_wanted(datagram.connection)) {
                pcap.write(datagram.time, datagram.from, datagram.to, &datagram.bytes)
                    .map_err(Failure::cannot_run)?;
            }
        }
        if let Some(received) = &mut self.received {
            let mut messages = log.messages.iter().filter(|message| is_wanted(message.connection));
            messages.try_for_each(|message| received.json(&record(message, self.type_name)))?;
        }
        Ok(())
    }

    fn finish(self) -> Result {
        self.pcap
            .map(CaptureWriter::into_inner)
            .into_iter()
            .chain(self.received)
            .try_for_each(Output::finish)
    }
}

/// In the form that `decode` prints.
fn record(message: &Message, type_name: &str) -> Json {
    let number = |real: f64| if real.fract() == 0.0 { json!(real as i64) } else { json!(real) };
    let player = |Sample { uid, pose }: &Sample| {
        let location = pose.location.map(number);
        json!({ "uid": uid.to_string(), "location": location, "yaw": number(pose.yaw) })
    };
    json!({
        "time": message.time.as_micros() as f64 / 1e6,
        "connection": message.address.to_string(),
        "type": type_name,
        "value": { "players": message.players.iter().map(player).collect::<Json>() },
    })
}
