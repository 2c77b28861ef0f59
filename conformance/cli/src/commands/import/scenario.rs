//! `posewire import scenario`

use std::path::{Path, PathBuf};

use clap::Args;
use posewire_capture::profile::Profiler;
use posewire_model::limits::TICK_RATE;

use crate::failure::{Failure, Result, note};
use crate::input::Source;
use crate::output::Output;
use crate::survey::{self, Part};
use crate::{capture, options};

/// A scenario with a capture's classes, counts, sizes, rates of change and paths
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A capture, or several files of one [default: standard input]
    file: Vec<PathBuf>,

    /// Write the scenario to this file, which is replaced only once it is whole
    #[arg(long, short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,

    /// The server's frames a second [default: found from when its packets come]
    #[arg(long, value_name = "HZ", value_parser = clap::value_parser!(u32).range(1..=i64::from(TICK_RATE)))]
    tick_rate: Option<u32>,

    /// Only what this client was sent: its address, its port, or both
    #[arg(long, short = 'c', value_name = "CLIENT")]
    connection: Option<capture::Client>,

    #[command(flatten)]
    span: survey::Span,

    #[command(flatten)]
    version: options::Version,

    #[command(flatten)]
    schemas: options::Schemas,

    #[command(flatten)]
    capture: capture::Options,
}

const EXAMPLES: &str = "\
Examples:
  posewire import scenario match.pcapng -o match.toml
  posewire import scenario match.pcapng --from 300 --to 360 --tick-rate 30 -o fight.toml";

pub fn run(arguments: &Arguments) -> Result {
    let schema = arguments.schemas.load()?;
    let mut source = Source::open_all(&arguments.file)?;
    let name = source.name.clone();
    let wrong = |why: &dyn std::fmt::Display| Failure::wrong(format!("{name}: {why}"));
    if !capture::is_capture(&mut source)? {
        return Err(wrong(&posewire_capture::Error::NotACapture));
    }
    let settings = arguments.capture.settings(arguments.version.given(), &schema)?;
    let part = Part { span: arguments.span, client: arguments.connection };
    let profiler = Profiler::new(part, false);
    let survey = survey::read(source, settings, part, Some(&profiler))?;

    let title =
        Path::new(&name).file_name().map_or(name.as_str().into(), |it| it.to_string_lossy());
    let import =
        posewire_sim::import::scenario(&title, &survey, &profiler.finish(), arguments.tick_rate);
    let import = import.map_err(|error| wrong(&error))?;
    Output::whole(arguments.output.as_deref(), &import.text)?;
    note(format!("the capture could not tell:\n- {}", import.unknowns.join("\n- ")));
    Ok(())
}
