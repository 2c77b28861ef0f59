//! Totals by class and connection, or the totals of several variants side by side.

use std::cmp::Reverse;
use std::io::Write;

use posewire_sim::scenario::{Counts, Load, Run, Scenario, Tally};
use serde_json::Value as Json;

use super::report::{Report, Variant};
use crate::failure::Result;
use crate::load::{self, Column, Figures};
use crate::output::{Format, Output, Table, counted};
use crate::prediction::cell;

/// A table leaves out the rest, which JSON and CSV have.
const SHOWN_CONNECTIONS: usize = 10;

pub struct Totals {
    format: Format,
    tally: Option<Tally>,
    csv: Table,
    side_by_side: Vec<Column>,
}

/// One run's totals.
struct Summary<'a> {
    variant: &'a Variant,
    tally: Tally,
    load: Load,
}

fn rounded(number: f64) -> Json {
    Json::from((number * 10.0).round() / 10.0)
}

fn cells(figures: &[(&str, Json)]) -> Column {
    let text = |figure: &Json| if figure.is_null() { String::new() } else { figure.to_string() };
    figures.iter().map(|(name, figure)| ((*name).to_owned(), text(figure))).collect()
}

fn named(key: &str, value: impl Into<String>) -> (String, String) {
    (key.to_owned(), value.into())
}

impl Summary<'_> {
    fn scenario(&self) -> &Scenario {
        &self.variant.scenario
    }

    fn counts(&self, counts: &Counts) -> Figures {
        let seconds = f64::from(self.tally.frames) / f64::from(self.scenario().tick_rate());
        vec![
            ("sends", counts.sends.into()),
            ("fast", counts.fast_sends.into()),
            ("bits", counts.bits.into()),
            ("kbit_per_s", rounded(counts.bits as f64 / seconds / 1000.0)),
            ("opened", counts.opened.into()),
            ("open", counts.open.into()),
            ("starved", counts.starved.into()),
            ("longest_wait", counts.longest_wait.into()),
            ("refused", counts.refused.into()),
            ("notices", counts.notices.into()),
        ]
    }

    fn work(&self) -> Figures {
        let work = self.tally.work;
        let each_frame = |count: u64| rounded(count as f64 / f64::from(self.tally.frames));
        vec![
            ("gathered_per_frame", each_frame(work.gathered)),
            ("culled_per_frame", each_frame(work.culled)),
            ("sorted_per_frame", each_frame(work.sorted)),
            ("refiled_per_frame", each_frame(work.refiled)),
            ("grid_rebuilds", work.rebuilds.into()),
        ]
    }

    fn total(&self) -> Figures {
        [self.counts(&self.tally.total), self.work()].concat()
    }

    /// The ids of the connections that were asked about.
    fn connections(&self) -> Vec<usize> {
        let is_wanted = |&id: &usize| self.variant.connection.is_none_or(|only| only.index() == id);
        (0..self.load.clients.len()).filter(is_wanted).collect()
    }

    /// Each record's type, name and figures.
    fn records(&self) -> Vec<(&'static str, &str, Figures)> {
        let mut records = Vec::new();
        for (counts, class) in self.tally.classes.iter().zip(&self.load.classes) {
            let figures = [self.counts(counts), load::of_class(class)].concat();
            records.push(("class", class.name.as_str(), figures));
        }
        for id in self.connections() {
            let (name, client) = &self.load.clients[id];
            let figures = [self.counts(&self.tally.connections[id]), load::of_client(client)];
            records.push(("connection", name, figures.concat()));
        }
        records.push(("total", "all", [self.total(), load::of_client(&self.load.mean)].concat()));
        records
    }

    fn csv_columns(&self) -> Vec<String> {
        let choices = self.variant.choices.0.iter().map(|(key, _)| key.as_str());
        let figures = self.total().into_iter().map(|(key, _)| key).chain(load::KEYS);
        choices
            .map(str::to_owned)
            .chain(["type", "name"].into_iter().chain(figures).map(str::to_owned))
            .collect()
    }

    fn write_tables(&self, out: &mut Output) -> Result {
        let scenario = self.scenario();
        let frames = counted(self.tally.frames as usize, "frame");
        let actors = counted(scenario.actor_count() as usize, "actor");
        let connections = counted(self.load.clients.len(), "connection");
        let skipped = self.variant.last_frame + 1 - self.tally.frames;
        let warm_up =
            if skipped > 0 { format!(" after {skipped} of warm-up") } else { String::new() };
        writeln!(out, "{frames} at {} Hz{warm_up}, {actors}, {connections}", scenario.tick_rate())?;
        load::write(out, &self.load.headlines(), &self.load)?;
        self.write_classes(out)?;
        self.write_connections(out)?;
        let work = self.work();
        let [gathered, culled, sorted, refiled, rebuilds] = [0, 1, 2, 3, 4].map(|at| &work[at].1);
        writeln!(
            out,
            "\nWork in a frame: {gathered} actors gathered, {culled} culled, {sorted} sorted, {refiled} refiled."
        )?;
        Ok(writeln!(out, "Grid rebuilds: {rebuilds}.")?)
    }

    fn write_classes(&self, out: &mut Output) -> Result {
        const HEADING: &str = "all clients";
        let mut table = Table::default();
        let names = self.load.classes.iter().map(|class| class.name.as_str());
        for (name, counts) in names.zip(&self.tally.classes).chain([("all", &self.tally.total)]) {
            table.push_named([vec![named(HEADING, name)], cells(&self.counts(counts))].concat());
        }
        writeln!(out)?;
        Ok(table.write_aligned(out, &[HEADING])?)
    }

    fn write_connections(&self, out: &mut Output) -> Result {
        let mut ids = self.connections();
        let hidden = ids.len().saturating_sub(SHOWN_CONNECTIONS);
        if hidden > 0 {
            let counts = &self.tally.connections;
            ids.sort_by_key(|&id| Reverse((counts[id].starved, counts[id].bits)));
            ids.truncate(SHOWN_CONNECTIONS);
        }
        let mut table = Table::default();
        for id in ids {
            let (name, client) = &self.load.clients[id];
            let mut row = vec![
                named("connection", name),
                named("kB/s", cell(Some(client.bytes_per_second / 1e3), 2)),
                named("of budget", load::percent(client.share_of_budget())),
            ];
            let counts = cells(&self.counts(&self.tally.connections[id]));
            row.extend(counts.into_iter().filter(|(key, _)| key != "kbit_per_s"));
            table.push_named(row);
        }
        writeln!(out)?;
        table.write_aligned(out, &["connection"])?;
        if hidden > 0 {
            writeln!(out, "and {hidden} that are less busy, which `--summary --format csv` lists")?;
        }
        Ok(())
    }
}

impl Totals {
    pub fn new(format: Format) -> Self {
        Self { format, tally: None, csv: Table::default(), side_by_side: Vec::new() }
    }
}

impl Report for Totals {
    fn after_frame(&mut self, _: &Variant, run: &Run<'_>, _: &mut Output) -> Result {
        self.tally.get_or_insert_with(|| Tally::new(run.scenario())).add(run.graph());
        Ok(())
    }

    fn after_run(&mut self, variant: &Variant, _: &Run<'_>, out: &mut Output) -> Result {
        let Some(tally) = self.tally.take() else { return Ok(()) };
        let summary = Summary { variant, load: Load::new(&tally, &variant.scenario), tally };
        let choices = &variant.choices;
        match self.format {
            Format::Json => {
                for (kind, name, figures) in summary.records() {
                    let figures = [vec![("name", name.into())], figures].concat();
                    out.json(&choices.record(kind, load::object(figures)))?;
                }
            }
            Format::Csv => {
                if self.csv.is_empty() {
                    self.csv = Table::new(summary.csv_columns());
                }
                for (kind, name, figures) in summary.records() {
                    let label = vec![named("type", kind), named("name", name)];
                    self.csv.push_named([choices.0.clone(), label, cells(&figures)].concat());
                }
            }
            Format::Table if choices.0.is_empty() => summary.write_tables(out)?,
            Format::Table => {
                let parts =
                    [choices.0.clone(), load::column(&summary.load), cells(&summary.total())];
                self.side_by_side.push(parts.concat());
            }
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Output) -> Result {
        if self.format == Format::Csv {
            self.csv.write_csv(out)?;
        }
        load::write_side_by_side(out, &self.side_by_side)
    }
}
