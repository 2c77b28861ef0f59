//! `posewire decode`, for a capture.

use std::io::Write;
use std::time::Duration;

use posewire_capture::render::{Entry, Renderer};
use posewire_capture::{Decoder, Event};

use crate::capture::{self, Consumer, Filter, bare_name};
use crate::dump;
use crate::failure::{Failure, Result, note};
use crate::input::Source;
use crate::output::{self, BUFFER_BYTES, Output};

/// The further kinds of record that `--type` can choose with `--all`.
const DETAILS: [&str; 8] =
    ["property", "call", "array", "field", "unread", "control", "open", "close"];

struct Printer<'a> {
    filter: &'a Filter,
    type_name: Option<&'a str>,
    renderer: Renderer,
    /// What has been rendered and not yet written.
    text: Vec<u8>,
    out: Output,
    /// Values and empty messages that were not wanted.
    passed_over: u64,
}

impl Consumer for Printer<'_> {
    fn take(&mut self, decoder: &mut Decoder, start: Option<Duration>) -> Result<bool> {
        for mut record in decoder.records() {
            if self.filter.keeps(&mut record, self.type_name, start) {
                self.renderer.render(&record, start, &mut self.text)?;
            } else if Entry::of(&record).has_value() || matches!(record.event, Event::Empty) {
                self.passed_over += 1;
            }
            if self.text.len() >= BUFFER_BYTES {
                self.pause()?;
            }
        }
        Ok(true)
    }

    fn pause(&mut self) -> Result {
        self.out.write_all(&self.text)?;
        self.text.clear();
        Ok(self.out.flush()?)
    }
}

impl Printer<'_> {
    fn finish(mut self) -> Result {
        self.renderer.finish(&mut self.text);
        self.out.write_all(&self.text)?;
        self.out.finish()
    }
}

pub fn run(
    source: Source,
    input: &dump::Options,
    filter: &Filter,
    output: &output::Options,
) -> Result {
    let mut settings = input.capture.settings(input.version.given(), &input.ty.schema()?)?;
    settings.undelivered = filter.undelivered;
    settings.all = filter.wants_all();
    let has_members = settings.all || !settings.properties.is_empty();
    let type_name = input.ty.name.as_deref().map(str::trim);
    check_type(type_name, &mut settings)?;
    let mut decoder = Decoder::new(settings).map_err(Failure::cannot_run)?;
    let name = source.name.clone();
    let mut printer = Printer {
        filter,
        type_name,
        renderer: Renderer::new(output.format().into()).with_members(has_members),
        text: Vec::new(),
        out: output.open()?,
        passed_over: 0,
    };
    let is_whole = capture::read(source, &mut decoder, &mut printer)?;

    let summary = capture::into_summary(decoder);
    summary.notes().iter().for_each(note);
    match (printer.renderer.records(), printer.passed_over) {
        (0, 0) => {
            let hint = match summary.problems().is_empty() {
                true => "; `posewire inspect` shows what it holds",
                false => "",
            };
            let what = if filter.wants_all() { "record" } else { "sync message or movement" };
            return Err(Failure::wrong(format!("{name}: no {what} could be read{hint}")));
        }
        (0, read) => note(format!(
            "none of the {read} records that were read has anything to show under these options"
        )),
        _ => {}
    }
    printer.finish()?;
    let has_noncanonical = summary.connections.iter().any(|connection| connection.noncanonical > 0);
    if input.strict && (!is_whole || !summary.is_exact() || has_noncanonical) {
        return Err(Failure::not_strict(&name));
    }
    Ok(())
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
    let details = DETAILS.into_iter().filter(|_| settings.all);
    let mut known = ["Sync", "CompactSync", "Movement"].into_iter().chain(declared).chain(details);
    if !known.any(|known| bare_name(known) == bare_name(name)) {
        return Err(Failure::cannot_run(format!(
            "--type: a capture's records are Sync, CompactSync, Movement, and the types given with --property; \
             with --all, also {}",
            DETAILS.join(", ")
        )));
    }
    Ok(())
}
