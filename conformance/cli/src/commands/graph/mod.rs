//! `posewire graph`

mod log;
mod report;
mod summary;
mod why;

use std::path::PathBuf;

use clap::Args;
use posewire_model::graph::ConnectionId;
use posewire_sim::scenario::{self, Run, Scenario};

use crate::failure::{Failure, Result};
use crate::input::Contents;
use crate::limits;
use crate::output::{self, Output};
use crate::variants::{self, Choices};
use report::{Report, Variant};

/// Who is sent what in each frame of a scenario, and why
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    scenario: variants::Options,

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
  posewire graph battle-royale.toml --ini Config/DefaultEngine.ini --set classes.Pawn.NetUpdateFrequency=10,30
  posewire graph battle-royale.toml --why loot.7 --connection client.3 --frame 40
  posewire graph battle-royale.toml --connection client.3 -o log.csv";

pub fn run(arguments: &Arguments) -> Result {
    let contents = arguments.scenario.contents()?;
    let variants = variants(arguments, &contents)?;
    if arguments.map.is_some() && variants.len() > 1 {
        return Err(Failure::cannot_run("--map draws one run: give each --set one value"));
    }
    let format = arguments.output.format();
    let is_log = arguments.log || (format != output::Format::Table && !arguments.summary);
    let mut report: Box<dyn Report> = match (&arguments.why, is_log) {
        (Some(_), _) => Box::new(why::Why::new(format)),
        (None, true) => Box::new(log::Log::new(format)),
        (None, false) => Box::new(summary::Totals::new(format)),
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
            Output::whole(Some(path), &scenario::map(&run, variant.connection, variant.actor))?;
        }
    }
    report.finish(&mut out)?;
    out.finish()
}

fn variants(arguments: &Arguments, contents: &Contents) -> Result<Vec<Variant>> {
    let variant = |(choices, scenario): (Choices, Scenario)| {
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
        let last_frame = arguments.frame.unwrap_or(scenario.frames() - 1);
        Ok(Variant { choices, scenario, connection, actor, last_frame })
    };
    arguments.scenario.variants(contents)?.into_iter().map(variant).collect()
}
