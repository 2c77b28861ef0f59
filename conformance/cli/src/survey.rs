//! Reads a part of a capture for its actors and their paths, as `import scenario` and `predict` do.

use std::net::SocketAddr;
use std::time::Duration;

use clap::Args;
use posewire_capture::profile::{Profiler, Selection};
use posewire_capture::{Decoder, Options, Summary};
use posewire_sim::survey::Survey;

use crate::capture::{self, Client, Consumer};
use crate::failure::{Failure, Result, note};
use crate::input::Source;

/// Which part of a capture's time is wanted.
#[derive(Args, Clone, Copy)]
#[group(skip)]
pub struct Span {
    /// Take actors from this time on, in seconds since the first datagram
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    from: Option<f64>,

    /// Take them up to this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    to: Option<f64>,
}

/// Which time, and which client.
#[derive(Clone, Copy)]
pub struct Part {
    pub span: Span,
    pub client: Option<Client>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok();
    number.filter(|it: &f64| it.is_finite() && *it >= 0.0).ok_or("give seconds, such as 90 or 2.5")
}

impl Span {
    pub fn is_given(self) -> bool {
        self.from.or(self.to).is_some()
    }

    fn ends(self) -> [f64; 2] {
        [self.from.unwrap_or(0.0), self.to.unwrap_or(f64::INFINITY)]
    }
}

impl Part {
    /// The flag that leaves none of a capture's traffic, if one does.
    fn why_empty(self, summary: &Summary, start: Option<Duration>) -> Option<String> {
        let first = summary.connections.first()?;
        if !summary.connections.iter().any(|it| self.has_client(it.client)) {
            return Some(format!(
                "--connection names none of its clients, such as {}",
                first.client
            ));
        }
        let last = summary.connections.iter().filter_map(|it| Some(it.times?.1)).max()?;
        let length = last.saturating_sub(start?).as_secs_f64();
        let [from, to] = self.span.ends();
        (self.span.is_given() && from >= to.min(length))
            .then(|| format!("--from and --to leave nothing of its {length:.1} s"))
    }
}

impl Selection for Part {
    fn has_client(&self, client: SocketAddr) -> bool {
        self.client.is_none_or(|wanted| wanted.is(client))
    }

    fn has_time(&self, _: Option<Duration>, since_start: Option<Duration>) -> bool {
        let [from, to] = self.span.ends();
        since_start.is_none_or(|time| (from..=to).contains(&time.as_secs_f64()))
    }
}

struct Surveyor<'a> {
    name: String,
    part: Part,
    profiler: Option<&'a Profiler>,
    survey: Survey,
    start: Option<Duration>,
}

impl Consumer for Surveyor<'_> {
    fn take(&mut self, decoder: &mut Decoder, start: Option<Duration>) -> Result<bool> {
        if let (None, Some(start), Some(profiler)) = (self.start, start, self.profiler) {
            profiler.start_at(start);
        }
        self.start = start;
        for record in decoder.records().filter(|record| self.part.has_client(record.connection)) {
            let taken = self.survey.take(&record, start);
            taken.map_err(|error| Failure::wrong(format!("{}: {error}", self.name)))?;
        }
        Ok(true)
    }
}

/// A profiler, if there is one, counts the same reading.
pub fn read(
    source: Source,
    mut settings: Options,
    part: Part,
    profiler: Option<&Profiler>,
) -> Result<Survey> {
    // What never arrived still shows what the server did.
    settings.undelivered = true;
    if let Some(profiler) = profiler {
        settings = settings.profiled_by(profiler);
    }
    let mut decoder = Decoder::new(settings).map_err(Failure::cannot_run)?;
    let [from, to] = part.span.ends();
    let name = source.name.clone();
    let mut surveyor =
        Surveyor { name, part, profiler, survey: Survey::new(from, to), start: None };
    capture::read(source, &mut decoder, &mut surveyor)?;
    let summary = decoder.summary();
    summary.cautions().iter().for_each(note);
    if let Some(why) = part.why_empty(&summary, surveyor.start) {
        return Err(Failure::wrong(format!("{}: {why}", surveyor.name)));
    }
    surveyor.survey.finish(&summary, surveyor.start);
    Ok(surveyor.survey)
}
