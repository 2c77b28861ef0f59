//! `posewire graph`

mod log;
mod summary;
mod why;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use posewire_model::graph::{ActorId, ConnectionId};
use posewire_sim::scenario::{self, Run, Scenario};

use crate::failure::{Failure, Result};
use crate::input::Contents;
use crate::limits;
use crate::output::{self, Output};

/// Who is sent what in each frame of a scenario, and why
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A scenario in TOML, or - for standard input
    scenario: PathBuf,

    /// Replace a value. With several values, run each side by side
    #[arg(long, value_name = "KEY=A,B,C")]
    set: Vec<String>,

    /// Say why this actor does or does not reach a connection
    #[arg(long, value_name = "ACTOR")]
    why: Option<String>,

    /// The connection that --why, --log and --map are about
    #[arg(long, short = 'c', value_name = "NAME")]
    connection: Option<String>,

    /// Stop after this frame, counting from 0 [default: the scenario's last]
    #[arg(long, value_name = "FRAME", value_parser = clap::value_parser!(u32).range(..limits::FRAMES))]
    frame: Option<u32>,

    /// List every decision of every frame, as JSON and CSV do by default
    #[arg(long, conflicts_with_all = ["why", "summary"])]
    log: bool,

    /// Give the totals, as a table does by default
    #[arg(long, conflicts_with = "why")]
    summary: bool,

    /// Also draw the grid, the viewers and who sees what after the last frame
    #[arg(long, value_name = "FILE.svg")]
    map: Option<PathBuf>,

    #[command(flatten)]
    output: output::Options,
}

const EXAMPLES: &str = "\
Examples:
  posewire graph battle-royale.toml --map match.svg
  posewire graph battle-royale.toml --set nodes.world.cell_size=5000,10000,20000
  posewire graph battle-royale.toml --why loot.7 --connection client.3 --frame 40
  posewire graph battle-royale.toml --connection client.3 -o log.csv";

/// The scenario with one choice of values.
struct Variant {
    /// The keys that differ between variants, with their values here.
    choices: Vec<(String, String)>,
    scenario: Scenario,
    connection: Option<ConnectionId>,
    actor: Option<ActorId>,
    last_frame: u32,
}

pub fn run(arguments: &Arguments) -> Result {
    let contents = Contents::read(Some(&arguments.scenario))?;
    let variants = variants(arguments, &contents)?;
    if arguments.map.is_some() && variants.len() > 1 {
        return Err(Failure::cannot_run("--map draws one run: give each --set one value"));
    }
    let format = arguments.output.format();
    let is_log = arguments.log || (format != output::Format::Table && !arguments.summary);
    let mut report: Box<dyn Report> = match (&arguments.why, is_log) {
        (Some(_), _) => Box::new(why::Why::new(format)),
        (None, true) => Box::new(log::Log::new(format)),
        (None, false) => Box::new(summary::Summary::new(format)),
    };
    let mut out = arguments.output.open()?;
    for variant in &variants {
        let mut run = Run::new(&variant.scenario).map_err(|error| contents.wrong(error))?;
        for _ in 0..=variant.last_frame {
            report.step(variant, &mut run).map_err(|error| contents.wrong(error))?;
            report.after_frame(variant, &run, &mut out)?;
        }
        report.after_run(variant, &run, &mut out)?;
        if let Some(path) = &arguments.map {
            let mut file = Output::open(Some(path))?;
            file.write_all(scenario::map(&run, variant.connection, variant.actor).as_bytes())?;
            file.finish()?;
        }
    }
    report.finish(&mut out)?;
    out.finish()
}

/// One of the things that can be said about the runs.
trait Report {
    fn step(&mut self, _: &Variant, run: &mut Run<'_>) -> std::result::Result<(), scenario::Error> {
        run.step().map(drop)
    }

    fn after_frame(&mut self, variant: &Variant, run: &Run<'_>, out: &mut Output) -> Result;

    fn after_run(&mut self, _: &Variant, _: &Run<'_>, _: &mut Output) -> Result {
        Ok(())
    }

    fn finish(&mut self, out: &mut Output) -> Result;
}

impl Variant {
    /// A JSON record of this type, which says which variant it is about.
    fn record(&self, kind: &str, more: serde_json::Value) -> serde_json::Value {
        let mut record = serde_json::json!({ "type": kind });
        for (key, value) in &self.choices {
            record["variant"][key] = value.as_str().into();
        }
        more.as_object().into_iter().flatten().for_each(|(key, value)| record[key] = value.clone());
        record
    }
}

fn variants(arguments: &Arguments, contents: &Contents) -> Result<Vec<Variant>> {
    let mut combinations: Vec<Vec<(&str, &str)>> = vec![Vec::new()];
    let mut varied = Vec::new();
    for set in &arguments.set {
        let (key, values) = set
            .split_once('=')
            .ok_or_else(|| Failure::cannot_run(format!("--set {set} is not KEY=VALUE")))?;
        let (key, values) = (key.trim(), split_values(values));
        if combinations.len() * values.len() > limits::VARIANTS {
            return Err(Failure::cannot_run(format!(
                "--set makes more than the limit of {} variants",
                limits::VARIANTS
            )));
        }
        varied.extend((values.len() > 1).then_some(key));
        let extend = |earlier: &Vec<_>| {
            values.iter().map(|&value| [&earlier[..], &[(key, value)]].concat()).collect::<Vec<_>>()
        };
        combinations = combinations.iter().flat_map(extend).collect();
    }
    let (text, folder) = (contents.text()?, arguments.scenario.parent().unwrap_or(Path::new("")));
    let variant = |overrides: Vec<(&str, &str)>| {
        let scenario =
            Scenario::parse_with(&text, &overrides, &mut |name| read_beside(folder, name));
        let scenario = scenario.map_err(|error| contents.wrong(error))?;
        let actor = arguments
            .why
            .as_deref()
            .map(|name| scenario.actor(name))
            .transpose()
            .map_err(Failure::wrong)?;
        let connection = match (&arguments.connection, actor, scenario.connection_count()) {
            (Some(name), ..) => Some(scenario.connection(name).map_err(Failure::wrong)?),
            (None, None, _) => None,
            (None, Some(_), 1) => Some(ConnectionId(0)),
            (None, Some(_), count) => {
                return Err(Failure::cannot_run(format!(
                    "--why needs --connection, since the scenario has {count}"
                )));
            }
        };
        let choices = overrides.iter().filter(|(key, _)| varied.contains(key));
        let choices = choices.map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
        let last_frame = arguments.frame.unwrap_or(scenario.frames() - 1);
        Ok(Variant { choices, scenario, connection, actor, last_frame })
    };
    combinations.into_iter().map(variant).collect()
}

/// The text of a file that a scenario names.
pub fn read_beside(folder: &Path, name: &str) -> std::result::Result<String, String> {
    let read = || Ok(Contents::read(Some(&folder.join(name)))?.text()?.into_owned());
    read().map_err(|failure| match failure {
        Failure::Wrong(why) | Failure::CannotRun(why) => why,
        Failure::ClosedPipe => "it cannot be read".to_owned(),
    })
}

/// Splits at the commas that are outside brackets and quotes.
fn split_values(values: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0, false);
    let is_separator = |c: char| {
        is_quoted ^= c == '"';
        depth +=
            i32::from(!is_quoted && "[{".contains(c)) - i32::from(!is_quoted && "]}".contains(c));
        c == ',' && depth == 0 && !is_quoted
    };
    values.split(is_separator).map(str::trim).collect()
}
