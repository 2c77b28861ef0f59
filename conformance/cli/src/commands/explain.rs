//! `posewire explain`

use std::io::Write;

use clap::Args;
use posewire_capture::{Decoder, Explanation};
use posewire_spec::{Fault, Field};
use serde_json::json;

use crate::failure::{Failure, Result, note};
use crate::input::Source;
use crate::output::{self, Format, Output, Table};
use crate::{capture, dump};

/// Every field of a dump or a packet: its bits, its value and its clause
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// In a capture, only the packet with this number, counting from 1 as Wireshark does
    #[arg(long, value_name = "N")]
    packet: Option<u64>,

    #[command(flatten)]
    output: output::Options,

    #[command(flatten)]
    input: dump::Options,
}

const EXAMPLES: &str = "\
Raw bits are in the order of the stream, so a number's lowest bit is on the left.

Examples:
  posewire explain match.pcapng --packet 22
  posewire explain --engine 4.27 --hex 0248264e2c077200000000
  posewire explain --type Yaw --hex 0100/9";

pub fn run(arguments: &Arguments) -> Result {
    let Arguments { input, output, packet } = arguments;
    let (source, is_capture) = input.source()?;
    if is_capture || packet.is_some() {
        return packets(arguments, source);
    }
    let dumps = input.dumps(source.read_all()?)?;
    let layout = input.layout(&dumps)?;
    let mut printer = Printer::new(output.open()?, output.format());
    let mut first_fault = None;
    for dump in &dumps {
        let (fields, result) = layout.explain(dump.stream()?);
        let is_wrong = result.is_err() || input.strict;
        let fault = result.map_or_else(Some, |decoded| decoded.noncanonical);
        printer.print(&fields, fault.as_ref())?;
        first_fault = first_fault.or(fault.filter(|_| is_wrong));
    }
    printer.finish()?;
    first_fault.map_or(Ok(()), |fault| {
        Err(Failure::wrong(format!("{} at bit {}", fault.kind.name(), fault.bit_offset)))
    })
}

fn packets(Arguments { input, output, packet }: &Arguments, source: Source) -> Result {
    let mut settings = input.capture.settings(input.version.given(), &input.ty.schema()?)?;
    settings.undelivered = true;
    settings.all = true;
    let wanted = packet.map_or(0..=u64::MAX, |packet| packet..=packet);
    let mut decoder = Decoder::new(settings).map_err(Failure::cannot_run)?.explaining(wanted);
    let name = source.name.clone();
    let mut printer = Printer::new(output.open()?, output.format());
    let mut first_fault = None;
    capture::read(source, &mut decoder, &mut |decoder: &mut Decoder| {
        decoder.records().for_each(drop);
        for explanation in decoder.explanations() {
            printer.packet(&explanation)?;
            first_fault =
                first_fault.or(explanation.fault.map(|cause| (explanation.packet, cause)));
        }
        Ok(packet.is_none() || printer.printed == 0)
    })?;
    if printer.printed == 0 {
        decoder.summary().problems().iter().for_each(note);
        let which = packet.map_or("packet".to_owned(), |packet| format!("packet {packet}"));
        return Err(Failure::wrong(format!(
            "{name} has no {which} that belongs to an Unreal connection"
        )));
    }
    printer.finish()?;
    first_fault.map_or(Ok(()), |(packet, cause)| {
        Err(Failure::wrong(format!("packet {packet}: {}", cause.description())))
    })
}

/// Prints the fields of one value after another.
struct Printer {
    out: Output,
    format: Format,
    csv: Table,
    printed: usize,
    /// What stands above the next table.
    title: String,
}

impl Printer {
    fn new(out: Output, format: Format) -> Self {
        let csv = Table::new(["start", "end", "raw", "field", "value", "meaning", "clause"]);
        Self { out, format, csv, printed: 0, title: String::new() }
    }

    fn packet(
        &mut self,
        Explanation { packet, from_server, framing, fields, .. }: &Explanation,
    ) -> Result {
        let from = if *from_server { "server" } else { "client" };
        let version = framing.version.0;
        match self.format {
            Format::Json => self.out.json(&json!({
                "type": "packet",
                "packet": packet,
                "from": from,
                "net_version": version,
            }))?,
            Format::Csv => self.csv.push(["", "", "", "packet", &packet.to_string(), from]),
            Format::Table => {
                self.title = format!(
                    "packet {packet}, from the {from}, read as network version {version}\n"
                );
            }
        }
        self.print(fields, None)
    }

    fn print(&mut self, fields: &[Field], fault: Option<&Fault>) -> Result {
        self.printed += 1;
        match self.format {
            Format::Table => self.table(fields, fault),
            Format::Json => self.json(fields, fault),
            Format::Csv => {
                for field in fields {
                    let start = field.bits.start.to_string();
                    let end = field.bits.end.to_string();
                    // A bare run of digits would lose its leading zeros in a spreadsheet.
                    let raw = if field.raw.is_empty() {
                        String::new()
                    } else {
                        format!("b{}", field.raw)
                    };
                    let meaning = field.meaning.clone().unwrap_or_default();
                    self.csv.push([
                        start,
                        end,
                        raw,
                        field.path.clone(),
                        value(field),
                        meaning,
                        field.clause.clone(),
                    ]);
                }
                if let Some(Fault { kind, bit_offset, field, message, clause, .. }) = fault {
                    self.csv.push([
                        &*bit_offset.to_string(),
                        "",
                        "",
                        field,
                        kind.name(),
                        message,
                        clause,
                    ]);
                }
                Ok(())
            }
        }
    }

    fn table(&mut self, fields: &[Field], fault: Option<&Fault>) -> Result {
        /// A longer run of bits goes on over further rows.
        const RAW_COLUMNS: usize = 32;
        let mut table = Table::new(["bits", "raw", "field", "value", "clause"]);
        for field in fields {
            let mut raw = field
                .raw
                .as_bytes()
                .chunks(RAW_COLUMNS)
                .map(|run| String::from_utf8_lossy(run).into_owned());
            let shown = match (value(field), &field.meaning) {
                (value, None) => value,
                (value, Some(meaning)) if value.is_empty() => meaning.clone(),
                (value, Some(meaning)) => format!("{value} = {meaning}"),
            };
            let bits = format!("{:?}", field.bits);
            let name = format!("{}{}", "  ".repeat(field.depth), field.name);
            table.push([bits, raw.next().unwrap_or_default(), name, shown, field.clause.clone()]);
            raw.for_each(|run| table.push([String::new(), run]));
        }
        if self.printed > 1 {
            writeln!(self.out)?;
        }
        write!(self.out, "{}", self.title)?;
        table.write_aligned(&mut self.out, &["raw", "value"])?;
        if let Some(fault) = fault {
            writeln!(self.out, "\n{fault}")?;
        }
        Ok(())
    }

    fn json(&mut self, fields: &[Field], fault: Option<&Fault>) -> Result {
        for Field { path, bits, raw, value, meaning, clause, .. } in fields {
            let mut record =
                json!({ "type": "field", "field": path, "start": bits.start, "end": bits.end });
            if !raw.is_empty() {
                record["raw"] = json!(raw);
            }
            if let Some(value) = value {
                record["value"] = value.clone();
            }
            if let Some(meaning) = meaning {
                record["meaning"] = json!(meaning);
            }
            record["clause"] = json!(clause);
            self.out.json(&record)?;
        }
        let Some(Fault { kind, bit_offset, field, clause, message, .. }) = fault else {
            return Ok(());
        };
        self.out.json(&json!({
            "type": "fault",
            "kind": kind.name(),
            "bit": bit_offset,
            "field": field,
            "clause": clause,
            "message": message,
        }))
    }

    fn finish(mut self) -> Result {
        if self.format == Format::Csv {
            self.csv.write_csv(&mut self.out)?;
        }
        self.out.finish()
    }
}

fn value(field: &Field) -> String {
    field.value.as_ref().map(|value| value.to_string().replace('"', "")).unwrap_or_default()
}
