//! `posewire decode`, for the bits of single values.

use std::io::Write;

use posewire_spec::{Decoded, Layout};
use serde_json::{Value as Json, json};

use super::stream;
use crate::compact::COMPACT;
use crate::dump::{self, Dump};
use crate::failure::{Failure, Result, note};
use crate::input::Source;
use crate::options::{holds_players, standard_name};
use crate::output::{self, Format, Output, Table, counted};

struct Message {
    /// Its place among the dumps, counting from 1, if there are several.
    number: Option<usize>,
    decoded: Decoded,
    /// What a receiver makes of a compact message, after those before it.
    received: Option<Json>,
}

impl Message {
    fn rows(&self, layout: &Layout) -> Vec<output::Row> {
        match &self.received {
            Some(received) => output::rows(layout.noun(), &received["players"]),
            None => output::rows(layout.noun(), &layout.show(&self.decoded.value)),
        }
    }
}

pub fn run(source: Source, input: &dump::Options, output: &output::Options) -> Result {
    let dumps = input.dumps(source.read_all()?)?;
    let layout = input.layout(&dumps)?;
    let are_several = dumps.len() > 1;
    let mut messages = Vec::new();
    let mut bits = Vec::new();
    for (number, dump) in (1..).zip(&dumps) {
        match read(input, &layout, dump) {
            Ok(decoded) => {
                bits.push(dump.bits().and_then(|bits| bits.take(decoded.bits)).unwrap_or_default());
                let number = are_several.then_some(number);
                messages.push(Message { number, decoded, received: None });
            }
            Err(Failure::Wrong(why)) if are_several => note(format!("message {number}: {why}")),
            Err(failure) => return Err(failure),
        }
    }
    if standard_name(&layout) == COMPACT {
        for (message, received) in messages.iter_mut().zip(stream::receive(&bits)?) {
            message.received = Some(received);
        }
    }
    let mut out = output.open()?;
    match output.format() {
        Format::Table => write_tables(&mut out, &layout, &messages)?,
        Format::Json => write_json(&mut out, &layout, &messages)?,
        Format::Csv => write_csv(&mut out, &layout, &messages, are_several)?,
    }
    out.finish()?;
    match dumps.len() - messages.len() {
        0 => Ok(()),
        bad => Err(Failure::wrong(format!("{bad} of {} messages could not be read", dumps.len()))),
    }
}

fn read(input: &dump::Options, layout: &Layout, dump: &Dump) -> Result<Decoded> {
    let decoded = input
        .read(layout, dump.stream()?)
        .map_err(|fault| Failure::wrong(format!("{fault}\n{}", input.advice(layout, dump))))?;
    decoded.noncanonical.iter().for_each(note);
    Ok(decoded)
}

fn write_json(out: &mut Output, layout: &Layout, messages: &[Message]) -> Result {
    for Message { decoded, received, .. } in messages {
        let mut record = json!({ "type": layout.name(), "bits": decoded.bits });
        record["value"] = received.clone().unwrap_or_else(|| layout.show(&decoded.value));
        if !layout.shows_exactly(&decoded.value) {
            record["wire"] = layout.to_wire_json(&decoded.value);
        }
        if let Some(fault) = &decoded.noncanonical {
            record["noncanonical"] =
                json!({ "bit": fault.bit_offset, "field": fault.field, "clause": fault.clause });
        }
        out.json(&record)?;
    }
    Ok(())
}

fn write_csv(out: &mut Output, layout: &Layout, messages: &[Message], numbered: bool) -> Result {
    let mut columns = Vec::from_iter(numbered.then_some("message"));
    if holds_players(layout) {
        columns.extend(["uid", "x", "y", "z", "yaw"]);
    }
    let mut table = Table::new(columns);
    for message in messages {
        for row in message.rows(layout) {
            let number = message.number.map(|number| ("message".to_owned(), number.to_string()));
            table.push_named(number.into_iter().chain(row).collect());
        }
    }
    Ok(table.write_csv(out)?)
}

fn write_tables(out: &mut Output, layout: &Layout, messages: &[Message]) -> Result {
    for (position, message) in messages.iter().enumerate() {
        let Message { number, decoded, received } = message;
        let rows = message.rows(layout);
        if position > 0 {
            writeln!(out)?;
        }
        if let Some(number) = number {
            write!(out, "message {number}: ")?;
        }
        write!(out, "{}, {}", layout.name(), counted(decoded.bits, "bit"))?;
        if holds_players(layout) {
            write!(out, ", {}", counted(rows.len(), "player"))?;
        }
        writeln!(out, "{}", received.as_ref().map(stream::remark).unwrap_or_default())?;
        let mut table = Table::default();
        rows.into_iter().for_each(|row| table.push_named(row));
        if !table.is_empty() {
            table.write_aligned(out, &[])?;
        }
    }
    Ok(())
}
