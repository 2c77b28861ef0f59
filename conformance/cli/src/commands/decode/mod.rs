//! `posewire decode`

mod capture;
mod dump;
mod stream;

use clap::Args;

use crate::capture::Filter;
use crate::failure::{Failure, Result};
use crate::output;

/// Players, movement, properties and calls from a capture, or values from a hex or binary dump
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    output: output::Options,

    #[command(flatten)]
    input: crate::dump::Options,

    #[command(flatten)]
    filter: Filter,

    /// Only refused, with a word on where it belongs.
    #[arg(long, hide = true)]
    packet: Option<u64>,
}

const EXAMPLES: &str = "\
Examples:
  posewire decode match.pcapng
  posewire decode match.pcapng --uid 7 --events -o player.csv
  posewire decode match.pcapng --all --schema game.wire --actor 1194
  tcpdump -U -w - udp port 7777 | posewire decode --format json
  posewire decode --engine 4.27 --hex 0248264e2c077200000000
  posewire decode --engine 5.7 Server.log -o players.csv
  posewire decode --engine 5.7 --type 'PackedVector(100,30)' --offset 3 --bits 67 bunch.bin";

pub fn run(arguments: &Arguments) -> Result {
    let Arguments { input, output, filter, packet } = arguments;
    if let Some(number) = packet {
        return Err(Failure::cannot_run(format!("use `posewire explain --packet {number}`")));
    }
    let (source, is_capture) = input.source()?;
    if is_capture {
        return capture::run(source, input, filter, output);
    }
    if filter.is_in_use() {
        return Err(Failure::cannot_run(
            "only a capture's records can be filtered; for UDP payloads in hex, add --datagrams",
        ));
    }
    dump::run(source, input, output)
}
