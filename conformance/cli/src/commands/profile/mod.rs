//! `posewire profile`

mod selection;
mod tables;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use posewire_capture::profile::{Baseline, Comparison, Kind, Profile, Profiler};
use posewire_capture::{Decoder, Summary};
use posewire_spec::Schema;

use crate::capture::{self, Consumer};
use crate::failure::{Failure, Result, note};
use crate::input::Source;
use crate::options;
use crate::output::{self, Format, Output};
use selection::Selection;

/// Where a capture's bandwidth goes, what is wasted, and whether it has grown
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

    /// How many of the largest rows the table shows; 0 is all
    #[arg(long, value_name = "N", default_value_t = 30)]
    top: usize,

    /// Show what grew and shrank since this capture, or this saved `--format json`
    #[arg(long, value_name = "OLD")]
    against: Option<PathBuf>,

    /// Fail if the rate for one client has grown by more than this
    #[arg(long, value_name = "PERCENT", requires = "against", value_parser = percent)]
    max_growth: Option<f64>,

    /// Also write a page with the tree, charts and a map
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    /// Fail if any packet cannot be read, or a limit changes the result
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    output: output::Options,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    capture: capture::Options,
}

const EXAMPLES: &str = "\
Examples:
  posewire profile match.pcapng --schema game.wire --report match.html
  posewire profile match.pcapng --class BP_Hero --phase steady --top 0
  posewire profile match.pcapng -o budget.json
  posewire profile tonight.pcapng --against budget.json --max-growth 5";

/// A capture, once it has been read.
struct Reading {
    profile: Profile,
    notes: Vec<String>,
    is_exact: bool,
    /// The end, `server` or `client`, that has no packet in the capture.
    silent_end: Option<&'static str>,
}

pub fn run(arguments: &Arguments) -> Result {
    arguments.selection.check()?;
    let schema = arguments.schemas.load()?;
    let mut source = Source::open_all(&arguments.file)?;
    let name = source.name.clone();
    if !arguments.datagrams && !capture::is_capture(&mut source)? {
        return Err(Failure::wrong(format!(
            "{name}: {}; for UDP payloads in hex, add --datagrams",
            posewire_capture::Error::NotACapture
        )));
    }
    let old = arguments.against.as_deref().map(|path| Source::open(Some(path))).transpose()?;
    let mut out = arguments.output.open()?;
    let page = arguments.report.as_deref().map(|path| Output::open(Some(path))).transpose()?;

    let old = old.map(|old| baseline(old, arguments, &schema)).transpose()?;
    let Reading { profile, notes, is_exact, silent_end } =
        read(source, arguments, &schema, page.is_some())?;
    notes.iter().for_each(note);
    if !schema.has_own_classes() && has_unnamed_rows(&profile) {
        note(
            "a description of the game's classes (--schema) would name the guessed and numbered rows",
        );
    }
    let comparison = old.map(|old| compare(&profile, silent_end, &old)).transpose()?;
    if let Some(mut page) = page {
        let title =
            Path::new(&name).file_name().map_or(name.as_str().into(), |it| it.to_string_lossy());
        page.write_all(profile.report(&title, &notes, comparison.as_ref()).as_bytes())?;
        page.finish()?;
    }
    let written =
        write(&mut out, arguments, &profile, comparison.as_ref()).and_then(|()| out.finish());

    // The verdict stands even if nobody read the table to its end.
    comparison.zip(arguments.max_growth).map_or(Ok(()), |(it, limit)| gate(&it, limit))?;
    if arguments.strict && !is_exact {
        return Err(Failure::not_strict(&name));
    }
    written
}

fn read(source: Source, arguments: &Arguments, schema: &Schema, has_map: bool) -> Result<Reading> {
    let name = source.name.clone();
    let profiler = Profiler::new(arguments.selection.clone(), has_map);
    let settings = arguments.capture.settings(arguments.version.given(), schema)?;
    let decoder = Decoder::new(settings.profiled_by(&profiler)).map_err(Failure::cannot_run)?;
    let mut decoder = decoder.summary_only();
    let is_whole = capture::read(source, &mut decoder, &mut Starter(Some(profiler.clone())))?;
    let summary = capture::into_summary(decoder);
    let mut profile = profiler.finish();
    profile.filters = arguments.selection.row_flags();
    let notes = [summary.cautions(), profile.notes.clone()].concat();
    if let Some(why) = why_empty(&summary, &profile) {
        notes.iter().for_each(note);
        return Err(Failure::wrong(format!("{name}: {why}")));
    }
    let is_exact = is_whole && summary.is_exact() && profile.notes.is_empty();
    Ok(Reading { profile, notes, is_exact, silent_end: silent_end(&summary) })
}

fn silent_end(summary: &Summary) -> Option<&'static str> {
    let mut connections = summary.connections.iter();
    if connections.clone().all(|it| it.from_server.packets == 0) {
        return Some("server");
    }
    connections.all(|it| it.from_client.packets == 0).then_some("client")
}

fn has_unnamed_rows(profile: &Profile) -> bool {
    let mut found = false;
    profile.for_each_leaf(|_, _, row| found |= row.kind == Kind::Unnamed);
    found
}

/// An empty profile would pass any budget, so it is an error.
fn why_empty(summary: &Summary, profile: &Profile) -> Option<&'static str> {
    let connections = summary.connections.iter();
    let packets =
        connections.map(|it| it.from_server.packets + it.from_client.packets - it.handshakes);
    if summary.faults() >= packets.sum() {
        return Some("nothing could be read");
    }
    (profile.bits() == 0).then_some("none of its bits is chosen by these options")
}

/// Tells a profiler, once, when the capture began.
struct Starter(Option<Profiler>);

impl Consumer for Starter {
    fn take(&mut self, _: &mut Decoder, start: Option<Duration>) -> Result<bool> {
        if let Some(start) = start
            && let Some(profiler) = self.0.take()
        {
            profiler.start_at(start);
        }
        Ok(true)
    }
}

fn baseline(mut source: Source, arguments: &Arguments, schema: &Schema) -> Result<Baseline> {
    let name = source.name.clone();
    if capture::is_capture(&mut source)? {
        let Reading { profile, notes, is_exact, .. } = read(source, arguments, schema, false)?;
        notes.iter().for_each(|text| note(format_args!("{name}: {text}")));
        if arguments.strict && !is_exact {
            return Err(Failure::not_strict(&name));
        }
        return Ok(Baseline::of(&profile));
    }
    let saved = source.read_all()?;
    Baseline::parse(&saved.text()?).map_err(|why| {
        saved.wrong(format_args!("not a capture, nor what `profile --format json` saves: {why}"))
    })
}

/// What was left out of one side would seem to have shrunk, and pass any budget.
fn compare(profile: &Profile, silent_end: Option<&str>, old: &Baseline) -> Result<Comparison> {
    if let Some(end) = silent_end.filter(|end| old.has_sender(end)) {
        return Err(Failure::wrong(format!(
            "--against: this capture has no packet from the {end}, and the old one has; \
             check the capture's filter"
        )));
    }
    if profile.filters != old.filters {
        let [now, then] = [&profile.filters, &old.filters].map(|flags| match flags.as_str() {
            "" => "no filter".to_owned(),
            flags => format!("`{flags}`"),
        });
        return Err(Failure::wrong(format!(
            "--against: the old profile was saved with {then}, and this one has {now}"
        )));
    }
    let comparison = Baseline::of(profile).compared_with(old);
    comparison.ok_or_else(|| Failure::wrong("--against compares rates, and both sides need times"))
}

fn write(
    out: &mut Output,
    arguments: &Arguments,
    profile: &Profile,
    comparison: Option<&Comparison>,
) -> Result {
    let top = if arguments.top == 0 { usize::MAX } else { arguments.top };
    match (arguments.output.format(), comparison) {
        (Format::Json, _) => {
            profile.records(comparison).iter().try_for_each(|it| out.json(&serde_json::json!(it)))
        }
        (Format::Table, None) => Ok(tables::write_profile(out, profile, top)?),
        (Format::Table, Some(comparison)) => Ok(tables::write_comparison(out, comparison, top)?),
        (Format::Csv, None) => Ok(tables::leaves(profile).write_csv(out)?),
        (Format::Csv, Some(comparison)) => Ok(tables::changes(comparison).write_csv(out)?),
    }
}

fn gate(comparison: &Comparison, limit: f64) -> Result {
    if comparison.total.exceeds(limit) {
        return Err(Failure::wrong(tables::verdict(comparison, limit)));
    }
    Ok(())
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number.filter(|it: &f64| it.is_finite() && *it >= 0.0).ok_or("write it as 5, 2.5 or 0")
}
