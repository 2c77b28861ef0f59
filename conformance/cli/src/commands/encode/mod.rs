//! `posewire encode`

mod csv;
mod input;
mod json;
mod trace;

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use posewire::NetVersion;
use posewire_input::hex;
use posewire_spec::Encoded;
use serde_json::json;

use crate::compact::COMPACT;
use crate::failure::{Failure, Result};
use crate::input::Contents;
use crate::options::{self, holds_players, standard_name};
use crate::output::{self, Format, Table};
use input::Input;

/// Bits from JSON, or from CSV with the columns uid, x, y, z and yaw
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Values, or the records that `decode` printed [default: standard input]
    file: Option<PathBuf>,

    #[command(flatten)]
    ty: options::Type,

    #[command(flatten)]
    version: options::Version,

    /// Do as the engine does with what it cannot send: saturate it, or send zero for NaN
    #[arg(long)]
    saturate: bool,

    /// Write the raw bytes of one value
    #[arg(long, conflicts_with = "format")]
    binary: bool,

    #[command(flatten)]
    output: output::Options,

    #[command(
        flatten,
        next_help_heading = "For --type CompactSync, from a trace with a frame column"
    )]
    trace: trace::Options,
}

const EXAMPLES: &str = "\
Examples:
  posewire encode --engine 4.27 players.csv
  posewire encode --engine 5.7 --type CompactSync --interval 6 match.csv
  echo '[100, -200, 300]' | posewire encode --engine 5.7 --type 'PackedVector(1,20)'
  posewire decode --engine 4.27 old.hex --format json | posewire encode --engine 5.7";

pub fn run(arguments: &Arguments) -> Result {
    // A compact message's layout has no dialects. Only how a tie is rounded depends on the engine.
    let version = match arguments.ty.name.as_deref() {
        Some(COMPACT) => arguments.version.given().unwrap_or(NetVersion::UE5_7),
        _ => arguments.version.required()?,
    };
    let schema = arguments.ty.schema()?;
    let layout = arguments.ty.layout(&schema, version);
    let layout = if arguments.ty.name.is_some() { Ok(layout?) } else { layout };
    let contents = Contents::read(arguments.file.as_deref())?;
    let text = contents.text()?;
    // Records name their own types, so with them it is no matter that a schema has several.
    let layout = layout
        .or_else(|failure| json::first_record_layout(&text, &schema, version).ok_or(failure))?;
    if standard_name(&layout) == COMPACT && !is_json(&text) {
        let messages = arguments.trace.encode(&text, version, arguments.saturate);
        return print(arguments, &messages.map_err(|why| contents.wrong(why))?);
    }
    if arguments.trace.is_given() {
        return Err(Failure::cannot_run(
            "--interval, --allow-lost and --refresh are for a CSV trace with --type CompactSync",
        ));
    }
    let takes_csv = holds_players(&layout) || standard_name(&layout) == "Player";
    let inputs = if takes_csv && !is_json(&text) {
        csv::inputs(&text, &layout)
    } else {
        json::inputs(&text, &schema, &layout, arguments.ty.name.is_some())
    };
    let encode =
        |input: &Input| Ok((input.layout.name().to_owned(), input.encode(arguments.saturate)?));
    let encoded: Result<Vec<_>, String> =
        inputs.and_then(|inputs| inputs.iter().map(encode).collect());
    print(arguments, &encoded.map_err(|why| contents.wrong(why))?)
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('[')
        || text.lines().any(|line| line.trim_start().starts_with('{'))
}

fn print(arguments: &Arguments, encoded: &[(String, Encoded)]) -> Result {
    if arguments.binary && encoded.len() != 1 {
        return Err(Failure::wrong(format!(
            "--binary writes one value, but the input has {}",
            encoded.len()
        )));
    }
    let mut out = arguments.output.open()?;
    let format = arguments.output.format();
    let mut csv = Table::new(["type", "bits", "hex"]);
    for (name, Encoded { bytes, bits, .. }) in encoded {
        let hex = hex::format(bytes);
        match format {
            _ if arguments.binary => out.write_all(bytes)?,
            Format::Table => writeln!(out, "bits={bits} hex={hex}")?,
            Format::Json => out.json(&json!({ "type": name, "bits": bits, "hex": hex }))?,
            Format::Csv => csv.push([name.clone(), bits.to_string(), hex]),
        }
    }
    if !csv.is_empty() {
        csv.write_csv(&mut out)?;
    }
    out.finish()
}
