//! `posewire decode`, for a capture.

use std::time::Duration;

use posewire_capture::{Decoder, Event};

use super::decode::Arguments;
use crate::capture::{self, Consumer, Filter, Printer};
use crate::failure::{Failure, Result, note};
use crate::input::Source;

struct Printing<'a> {
    printer: Printer,
    filter: &'a Filter,
    type_name: Option<&'a str>,
    /// Values and empty messages, whether they were wanted or not.
    found: u64,
}

impl Consumer for Printing<'_> {
    fn take(&mut self, decoder: &mut Decoder, start: Option<Duration>) -> Result<bool> {
        for mut record in decoder.records() {
            self.found += u64::from(matches!(
                record.event,
                Event::Sync { .. } | Event::Movement { .. } | Event::Property { .. } | Event::Empty
            ));
            if self.filter.keeps(&mut record, self.type_name, start) {
                self.printer.print(&record, start)?;
            }
        }
        Ok(true)
    }

    fn pause(&mut self) -> Result {
        self.printer.flush()
    }
}

pub fn run(arguments: &Arguments, source: Source) -> Result {
    let Arguments { input, output, filter, .. } = arguments;
    let mut settings = input.capture.settings(input.version.given(), &input.ty.schema()?)?;
    settings.undelivered = filter.undelivered;
    let type_name = input.ty.name.as_deref().map(str::trim);
    check_type(type_name, &mut settings)?;
    let mut decoder = Decoder::new(settings).map_err(Failure::cannot_run)?;
    let name = source.name.clone();
    let mut printing = Printing {
        printer: Printer::new(output.open()?, output.format()),
        filter,
        type_name,
        found: 0,
    };
    let is_whole = capture::read(source, &mut decoder, &mut printing)?;

    let summary = decoder.summary();
    summary.notes().iter().for_each(note);
    if printing.found == 0 && printing.printer.printed == 0 {
        let hint = if summary.problems().is_empty() {
            "; `posewire inspect` shows what it holds"
        } else {
            ""
        };
        return Err(Failure::wrong(format!(
            "{name}: no sync message or movement could be read{hint}"
        )));
    }
    if printing.printer.printed == 0 {
        note(format!(
            "none of the {} records that were read has anything to show under these options",
            printing.found
        ));
    }
    printing.printer.finish()?;
    let noncanonical: u64 =
        summary.connections.iter().map(|connection| connection.noncanonical).sum();
    match input.strict && (!is_whole || summary.faults() + noncanonical > 0) {
        true => Err(Failure::wrong(format!(
            "{name}: not all of it is well formed, and --strict was given"
        ))),
        false => Ok(()),
    }
}

/// For a capture, `--type` only chooses among records. Movement's arguments are its settings.
fn check_type(type_name: Option<&str>, settings: &mut posewire_capture::Options) -> Result {
    let Some(name) = type_name else { return Ok(()) };
    if let Some(numbers) = name.strip_prefix("Movement(").and_then(|rest| rest.strip_suffix(')')) {
        let own = capture::movement(numbers)
            .map_err(|why| Failure::cannot_run(format!("--type: {why}")))?;
        if settings.movement.iter().any(|(class, other)| *class == own.0 && *other != own.1) {
            return Err(Failure::cannot_run("--type and --movement give different settings"));
        }
        settings.movement.insert(0, own);
    }
    let declared = settings.properties.iter().map(|property| property.layout.name());
    match ["Sync", "Movement"]
        .into_iter()
        .chain(declared)
        .any(|known| known.split('(').next() == name.split('(').next())
    {
        true => Ok(()),
        false => Err(Failure::cannot_run(
            "--type: a capture's records are Sync, Movement, and the types given with --property",
        )),
    }
}
