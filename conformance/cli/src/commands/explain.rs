//! `posewire explain`

use std::io::Write;

use clap::Args;
use posewire_spec::{Fault, Field};
use serde_json::json;

use crate::dump;
use crate::failure::{Failure, Result};
use crate::output::{self, Format, Output, Table};

/// Every field of a dump: its bits, its value and its clause
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: dump::Options,

    #[command(flatten)]
    output: output::Options,
}

const EXAMPLES: &str = "\
Raw bits are in the order of the stream, so a number's lowest bit is on the left.

Examples:
  posewire explain --engine 4.27 --hex 0248264e2c077200000000
  posewire explain --type Yaw --hex 0100/9";

pub fn run(arguments: &Arguments) -> Result {
    let Arguments { input, output } = arguments;
    let dumps = input.dumps(input.contents()?)?;
    let layout = input.layout(&dumps)?;
    let mut printer = Printer::new(output.open()?, output.format());
    let mut first_fault = None;
    for dump in &dumps {
        let (fields, result) = layout.explain(dump.input()?.stream());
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

/// Prints the fields of one value after another.
struct Printer {
    out: Output,
    format: Format,
    csv: Table,
    printed: usize,
}

impl Printer {
    fn new(out: Output, format: Format) -> Self {
        let csv = Table::new(["start", "end", "raw", "field", "value", "meaning", "clause"]);
        Self { out, format, csv, printed: 0 }
    }

    fn print(&mut self, fields: &[Field], fault: Option<&Fault>) -> Result {
        self.printed += 1;
        match self.format {
            Format::Table => self.table(fields, fault),
            Format::Json => self.json(fields, fault),
            Format::Csv => {
                for field in fields {
                    let (start, end) = (field.bits.start.to_string(), field.bits.end.to_string());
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
            let (bits, name) = (
                format!("{:?}", field.bits),
                format!("{}{}", "  ".repeat(field.depth), field.name),
            );
            table.push([bits, raw.next().unwrap_or_default(), name, shown, field.clause.clone()]);
            raw.for_each(|run| table.push([String::new(), run]));
        }
        if self.printed > 1 {
            writeln!(self.out)?;
        }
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
            let raw = (!raw.is_empty()).then(|| json!(raw));
            let parts = [
                ("raw", raw),
                ("value", value.clone()),
                ("meaning", meaning.as_deref().map(Into::into)),
            ];
            parts
                .into_iter()
                .for_each(|(key, part)| part.into_iter().for_each(|part| record[key] = part));
            record["clause"] = json!(clause);
            self.out.json(&record)?;
        }
        let Some(Fault { kind, bit_offset, field, clause, message, .. }) = fault else {
            return Ok(());
        };
        self.out.json(&json!({ "type": "fault", "kind": kind.name(), "bit": bit_offset, "field": field, "clause": clause, "message": message }))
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
