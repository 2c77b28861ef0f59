//! `posewire decode`

use std::io::Write;

use clap::Args;
use posewire_conformance::{Codec, Implementation, Interpreter, Problem};
use posewire_spec::{Layout, Precision, Value};
use serde_json::{Value as Json, json};

use crate::capture::Filter;
use crate::dump::{self, Dump};
use crate::failure::{Failure, Result, note};
use crate::options::standard_name;
use crate::output::{self, Format, Output, Table, counted};

/// Players and movement from a capture, or values from a hex or binary dump
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    pub(super) output: output::Options,

    #[command(flatten)]
    pub(super) input: dump::Options,

    #[command(flatten)]
    pub(super) filter: Filter,

    /// Only refused, with a word on where it belongs.
    #[arg(long, hide = true)]
    pub(super) packet: Option<u64>,
}

const EXAMPLES: &str = "\
Examples:
  posewire decode match.pcapng
  posewire decode match.pcapng --uid 7 --events -o player.csv
  tcpdump -U -w - udp port 7777 | posewire decode --format json
  posewire decode --engine 4.27 --hex 0248264e2c077200000000
  posewire decode --engine 5.7 Server.log -o players.csv
  posewire decode --engine 5.7 --type 'PackedVector(100,30)' --offset 3 --bits 67 bunch.bin";

pub fn run(arguments: &Arguments) -> Result {
    let Arguments { input, output, filter, packet } = arguments;
    if let Some(number) = packet {
        return Err(Failure::cannot_run(format!("use `posewire explain --packet {number}`")));
    }
    let source = match input.source()? {
        (source, true) => return super::decode_capture::run(arguments, source),
        _ if filter.is_in_use() => {
            return Err(Failure::cannot_run(
                "only a capture's records can be filtered; for UDP payloads in hex, add --datagrams",
            ));
        }
        (source, false) => source,
    };
    let dumps = input.dumps(source.read_all()?)?;
    let layout = input.layout(&dumps)?;
    let mut records = Vec::new();
    for (index, dump) in dumps.iter().enumerate() {
        match record(input, &layout, dump) {
            Ok(record) => records.push((index + 1, record)),
            Err(Failure::Wrong(why)) if dumps.len() > 1 => {
                note(format!("message {}: {why}", index + 1))
            }
            Err(failure) => return Err(failure),
        }
    }
    let mut out = output.open()?;
    print(&mut out, output.format(), &layout, &records, dumps.len() > 1)?;
    out.finish()?;
    match dumps.len() - records.len() {
        0 => Ok(()),
        bad => Err(Failure::wrong(format!("{bad} of {} messages could not be read", dumps.len()))),
    }
}

fn record(options: &dump::Options, layout: &Layout, dump: &Dump) -> Result<Json> {
    let input = dump.input()?;
    // The codec does the work. The interpreter has the other types, and the words for a fault.
    let reading = Codec.read(layout, input).or_else(|| Interpreter.read(layout, input));
    let in_words = || {
        options
            .read(layout, input)
            .map_err(|fault| Failure::wrong(format!("{fault}\n{}", options.advice(layout, input))))
    };
    let Some(Ok(reading)) = reading else {
        return in_words().and(Err(Failure::cannot_run("the codec and the interpreter disagree")));
    };
    let mut record = json!({ "type": layout.name(), "bits": reading.bits });
    add_value(&mut record, layout, &reading.value);
    if let Some(Problem { bit_offset, clause, .. }) = reading.noncanonical
        && let Some(fault) = in_words()?.noncanonical
    {
        note(&fault);
        record["noncanonical"] =
            json!({ "bit": bit_offset, "field": fault.field, "clause": clause });
    }
    Ok(record)
}

/// Adds `value`, and also `wire` if the value alone would not encode to the same bits again.
pub fn add_value(record: &mut Json, layout: &Layout, value: &Value) {
    record["value"] = layout.show(value);
    if !layout
        .quantize(&record["value"], Precision::Double)
        .is_ok_and(|again| again.value == *value)
    {
        record["wire"] = layout.to_wire_json(value);
    }
}

fn print(
    out: &mut Output,
    format: Format,
    layout: &Layout,
    records: &[(usize, Json)],
    numbered: bool,
) -> Result {
    let holds_players = matches!(standard_name(layout), "Sync" | "Players");
    let columns = numbered.then_some("message").into_iter();
    let mut csv = Table::new(
        columns.chain(["uid", "x", "y", "z", "yaw"].into_iter().filter(|_| holds_players)),
    );
    for (position, (number, record)) in records.iter().enumerate() {
        let rows = output::rows(standard_name(layout), &record["value"]);
        match format {
            Format::Json => out.json(record)?,
            Format::Csv => {
                let first = numbered.then(|| ("message".to_owned(), number.to_string()));
                rows.into_iter()
                    .for_each(|row| csv.push_named(first.clone().into_iter().chain(row).collect()));
            }
            Format::Table => {
                let gap = if position > 0 { "\n" } else { "" };
                let title = if numbered { format!("message {number}: ") } else { String::new() };
                let players = if holds_players {
                    format!(", {}", counted(rows.len(), "player"))
                } else {
                    String::new()
                };
                let bits = counted(record["bits"].as_u64().unwrap_or(0) as usize, "bit");
                writeln!(out, "{gap}{title}{}, {bits}{players}", layout.name())?;
                let mut table = Table::default();
                rows.into_iter().for_each(|row| table.push_named(row));
                if !table.is_empty() {
                    table.write_aligned(out, &[])?;
                }
            }
        }
    }
    if format == Format::Csv {
        csv.write_csv(out)?;
    }
    Ok(())
}
