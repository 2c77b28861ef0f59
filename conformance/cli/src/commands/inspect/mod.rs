//! `posewire inspect`

mod records;
mod tables;

use std::path::PathBuf;

use clap::Args;
use posewire_capture::Decoder;

use crate::failure::{Failure, Result, note};
use crate::input::Source;
use crate::output::{self, Format, Table};
use crate::{capture, options};

/// A capture's connections, loss, and bandwidth by actor class
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A capture: pcap or pcapng, perhaps compressed or in several files [default: standard input]
    file: Vec<PathBuf>,

    /// The input is UDP payloads in hex, one a line
    #[arg(long)]
    datagrams: bool,

    #[command(flatten)]
    version: options::Version,

    #[command(flatten)]
    schemas: options::Schemas,

    /// Fail if any packet is missing or cannot be read, or a limit changes the result
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    output: output::Options,

    #[command(flatten)]
    capture: capture::Options,
}

const EXAMPLES: &str = "\
Examples:
  posewire inspect match.pcapng
  posewire inspect match.pcapng --port 7778 --engine 5.4 --format json";

pub fn run(arguments: &Arguments) -> Result {
    let mut decoder = arguments
        .capture
        .decoder(arguments.version.given(), &arguments.schemas.load()?)?
        .summary_only();
    let mut source = Source::open_all(&arguments.file)?;
    let name = source.name.clone();
    if !arguments.datagrams && !capture::is_capture(&mut source)? {
        return Err(Failure::wrong(format!(
            "{name}: {}; for UDP payloads in hex, add --datagrams",
            posewire_capture::Error::NotACapture
        )));
    }
    let mut out = arguments.output.open()?;
    let is_whole = capture::read(source, &mut decoder, &mut |_: &mut Decoder| Ok(true))?;
    let summary = capture::into_summary(decoder);
    match arguments.output.format() {
        Format::Table => tables::write(&mut out, &summary)?,
        Format::Json => records::of(&summary).iter().try_for_each(|record| out.json(record))?,
        Format::Csv => {
            let mut table = Table::default();
            records::of(&summary)
                .iter()
                .flat_map(|record| output::rows("value", record))
                .for_each(|row| table.push_named(row));
            table.write_csv(&mut out)?;
        }
    }
    out.finish()?;
    summary.cautions().iter().for_each(note);
    let packets: u64 = summary
        .connections
        .iter()
        .map(|c| c.from_server.packets + c.from_client.packets - c.handshakes)
        .sum();
    match summary.faults() {
        faults if faults >= packets && (faults > 0 || summary.connections.is_empty()) => {
            Err(Failure::wrong(format!("{name}: nothing could be read")))
        }
        _ if arguments.strict && !(is_whole && summary.is_exact()) => {
            Err(Failure::not_strict(&name))
        }
        _ => Ok(()),
    }
}
