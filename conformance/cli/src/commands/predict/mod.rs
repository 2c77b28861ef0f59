//! `posewire predict`

mod capture;
mod trace;

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use posewire_model::predict::{Kind, Pose};

use crate::failure::{Failure, Result};
use crate::input::Source;
use crate::options;
use crate::output::{self, Output};
use crate::prediction::{self, rounded};

/// What a client would show for a movement trace, or why a marker jumped in a capture
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A CSV trace with the columns frame, uid, x, y, z and yaw, or a capture [default: standard input]
    file: Option<PathBuf>,

    /// Only this player. A capture needs one
    #[arg(long, value_name = "UID")]
    uid: Option<u64>,

    /// Draw one player's true and shown paths
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    /// The frames to draw, such as 300..600 [default: the player's first ten seconds]
    #[arg(long, value_name = "FIRST..LAST", requires = "plot", value_parser = frames)]
    plot_frames: Option<RangeInclusive<u64>>,

    /// Where the server puts a player with no pawn [default: left out of a trace's messages, and
    /// guessed for a capture]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = prediction::location)]
    no_pawn: Option<[f64; 3]>,

    #[command(flatten)]
    tuning: prediction::Tuning,

    #[command(flatten)]
    version: options::Version,

    #[command(flatten)]
    output: output::Options,

    /// Send a message on each frame that N divides
    #[arg(long, value_name = "N", help_heading = TRACE, value_parser = clap::value_parser!(u32).range(1..))]
    interval: Option<u32>,

    /// The predictor whose path is printed as CSV, or drawn alone [default: spring]
    #[arg(long, value_name = "NAME", help_heading = TRACE, value_parser = prediction::predictor())]
    predictor: Option<Kind>,

    /// The trace's frames a second [default: 30]
    #[arg(long, value_name = "HZ", help_heading = TRACE, value_parser = prediction::frame_rate)]
    tick_rate: Option<f64>,

    #[command(flatten, next_help_heading = TRACE)]
    network: prediction::Network,

    /// The frames a second of the client that is replayed [default: 60]
    #[arg(long, value_name = "FPS", help_heading = CAPTURE, value_parser = prediction::frame_rate)]
    client_fps: Option<f64>,

    /// The client's address, its port, or both [default: the first that is sent the player]
    #[arg(long, short = 'c', value_name = "CLIENT", help_heading = CAPTURE)]
    connection: Option<crate::capture::Client>,

    #[command(flatten)]
    capture: crate::capture::Options,
}

const TRACE: &str = "For a trace";
const CAPTURE: &str = "For a capture";
const PLOTTED_SECONDS: f64 = 10.0;

const EXAMPLES: &str = "\
Examples:
  posewire predict match.csv --interval 6 --plot paths.svg
  posewire predict match.csv --interval 6 --latency 100 --loss 5
  posewire predict match.csv --interval 6 --predictor published --format csv
  posewire predict match.pcapng --uid 7 --client-fps 60";

pub fn run(arguments: &Arguments) -> Result {
    let mut source = Source::open(arguments.file.as_deref())?;
    if crate::capture::is_capture(&mut source)? {
        return capture::run(arguments, source);
    }
    if arguments.client_fps.is_some() || arguments.connection.is_some() {
        return Err(Failure::cannot_run(format!(
            "--client-fps and --connection are for a capture, and {} is not one",
            source.name
        )));
    }
    trace::run(arguments, &source.read_all()?)
}

fn frames(text: &str) -> std::result::Result<RangeInclusive<u64>, String> {
    let range = || {
        let (first, last) = text.split_once("..")?;
        Some(first.parse().ok()?..=last.parse().ok()?).filter(|range| !range.is_empty())
    };
    range().ok_or_else(|| "give the first frame and the last, such as 300..600".to_owned())
}

impl Arguments {
    /// Writes the plot if one was asked for. The player is present in the frames `present`.
    fn write_plot(
        &self,
        present: RangeInclusive<u64>,
        frame_rate: f64,
        draw: impl FnOnce(RangeInclusive<u64>) -> String,
    ) -> Result {
        let Some(path) = &self.plot else { return Ok(()) };
        let (first, last) = present.into_inner();
        let at_first = first..=last.min(first + (PLOTTED_SECONDS * frame_rate) as u64);
        let frames = self.plot_frames.clone().unwrap_or(at_first);
        if *frames.start() > last || *frames.end() < first {
            return Err(Failure::wrong(format!(
                "--plot-frames has nothing to draw: the player is there from frame {first} to {last}"
            )));
        }
        let mut out = Output::open(Some(path))?;
        out.write_all(draw(frames).as_bytes())?;
        out.finish()
    }
}

/// In the form of a trace.
fn write_shown(out: &mut Output, rows: impl Iterator<Item = (u64, u64, Pose)>) -> Result {
    writeln!(out, "frame,uid,x,y,z,yaw")?;
    for (frame, uid, pose) in rows {
        let ([x, y, z], yaw) = (pose.location.map(rounded), rounded(pose.yaw) % 360.0);
        writeln!(out, "{frame},{uid},{x},{y},{z},{yaw}")?;
    }
    Ok(())
}

/// The first few of a list, for a message.
fn some_of(items: impl ExactSizeIterator<Item = impl ToString>) -> String {
    const SHOWN: usize = 12;
    let more = items.len().saturating_sub(SHOWN);
    let first = items.take(SHOWN).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{first} and {more} more") } else { first }
}
