//! The options of `posewire predict`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use posewire_model::predict::Kind;

use crate::failure::{Failure, Result};
use crate::output::{self, Output};
use crate::{options, prediction};

/// What a client would show for a movement trace, or why a marker jumped in a capture
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A CSV trace with the columns frame, uid, x, y, z and yaw, or a capture [default: standard input]
    pub file: Vec<PathBuf>,

    /// Only this player. Replaying a capture needs one
    #[arg(long, value_name = "UID")]
    pub uid: Option<u64>,

    /// Draw one player's true and shown paths
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    /// The frames to draw, such as 300..600 [default: the player's first ten seconds]
    #[arg(long, value_name = "FIRST..LAST", requires = "plot", value_parser = frames)]
    plot_frames: Option<RangeInclusive<u64>>,

    /// Where the server puts a player with no pawn [default: left out of a trace's messages, and
    /// guessed for a capture]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = prediction::location)]
    pub no_pawn: Option<[f64; 3]>,

    #[command(flatten)]
    pub tuning: prediction::Tuning,

    #[command(flatten)]
    pub version: options::Version,

    #[command(flatten)]
    pub output: output::Options,

    /// Send a message on each frame that N divides. A capture's pawns are then taken as a trace
    #[arg(long, value_name = "N", help_heading = TRACE, value_parser = clap::value_parser!(u32).range(1..))]
    pub interval: Option<u32>,

    /// The predictor whose path is printed as CSV, or drawn alone [default: spring]
    #[arg(long, value_name = "NAME", help_heading = TRACE, value_parser = prediction::predictor())]
    pub predictor: Option<Kind>,

    /// The trace's frames a second [default: 30, or found from a capture]
    #[arg(long, value_name = "HZ", help_heading = TRACE, value_parser = prediction::frame_rate)]
    pub tick_rate: Option<f64>,

    #[command(flatten, next_help_heading = TRACE)]
    pub message: crate::compact::Choice,

    #[command(flatten, next_help_heading = TRACE)]
    pub network: prediction::Network,

    /// The frames a second of the client that is replayed [default: 60]
    #[arg(long, value_name = "FPS", help_heading = CAPTURE, value_parser = prediction::frame_rate)]
    pub client_fps: Option<f64>,

    /// The client's address, its port, or both [default: the first that is sent the player]
    #[arg(long, short = 'c', value_name = "CLIENT", help_heading = CAPTURE)]
    pub connection: Option<crate::capture::Client>,

    /// With --interval, the classes whose actors are the trace [default: the likeliest pawns]
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = CAPTURE)]
    pub class: Vec<String>,

    #[command(flatten, next_help_heading = CAPTURE)]
    pub span: crate::survey::Span,

    #[command(flatten)]
    pub capture: crate::capture::Options,
}

const TRACE: &str = "For a trace";
const CAPTURE: &str = "For a capture";
const PLOTTED_SECONDS: f64 = 10.0;

const EXAMPLES: &str = "\
Examples:
  posewire predict match.csv --interval 6 --plot paths.svg
  posewire predict match.csv --interval 6 --latency 100 --loss 5
  posewire predict match.csv --interval 6 --message compact --loss 5 --burst 1000
  posewire predict match.csv --interval 6 --predictor published --format csv
  posewire predict match.pcapng --interval 6 --class BP_Hero
  posewire predict match.pcapng --uid 7 --client-fps 60";

fn frames(text: &str) -> Result<RangeInclusive<u64>, String> {
    let range = || {
        let (first, last) = text.split_once("..")?;
        Some(first.parse().ok()?..=last.parse().ok()?).filter(|range| !range.is_empty())
    };
    range().ok_or_else(|| "give the first frame and the last, such as 300..600".to_owned())
}

impl Arguments {
    pub fn picks_pawns(&self) -> bool {
        !self.class.is_empty() || self.span.is_given()
    }

    /// Writes the plot if one was asked for. The player is present in the frames `present`.
    pub fn write_plot(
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
        Output::whole(Some(path), &draw(frames))
    }
}
