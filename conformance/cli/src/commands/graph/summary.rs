//! Totals by class and connection, or the totals of several variants side by side.

use std::io::Write;

use posewire_model::graph::ConnectionId;
use posewire_sim::scenario::{Counts, Run, Tally};
use serde_json::{Map, Value as Json};

use super::report::{Report, Variant};
use crate::failure::Result;
use crate::output::{Format, Output, Table, counted};

/// A table leaves out the rest, which JSON and CSV have.
const SHOWN_CONNECTIONS: usize = 10;

type Figures = Vec<(&'static str, Json)>;

pub struct Totals {
    format: Format,
    tally: Option<Tally>,
    csv: Table,
    /// A name for each row, and then a column for each variant.
    side_by_side: Vec<Vec<(String, String)>>,
}

fn rounded(number: f64) -> Json {
    Json::from((number * 10.0).round() / 10.0)
}

fn figures(counts: &Counts, seconds: f64) -> Figures {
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

fn work(tally: &Tally) -> Figures {
    let work = tally.work;
    let each_frame = |count: u64| rounded(count as f64 / f64::from(tally.frames));
    vec![
        ("gathered_per_frame", each_frame(work.gathered)),
        ("culled_per_frame", each_frame(work.culled)),
        ("sorted_per_frame", each_frame(work.sorted)),
        ("refiled_per_frame", each_frame(work.refiled)),
        ("grid_rebuilds", work.rebuilds.into()),
    ]
}

fn cells(figures: &[(&str, Json)]) -> Vec<(String, String)> {
    figures.iter().map(|(name, figure)| ((*name).to_owned(), figure.to_string())).collect()
}

fn write_table(out: &mut Output, heading: &str, rows: &[(String, Figures)]) -> Result {
    let mut table = Table::default();
    for (name, figures) in rows {
        table.push_named([vec![(heading.to_owned(), name.clone())], cells(figures)].concat());
    }
    writeln!(out)?;
    Ok(table.write_aligned(out, &[heading])?)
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

    fn after_run(&mut self, variant: &Variant, run: &Run<'_>, out: &mut Output) -> Result {
        let Some(tally) = self.tally.take() else { return Ok(()) };
        let scenario = run.scenario();
        let tick_rate = scenario.setup().settings.tick_rate;
        let figures = |counts| figures(counts, f64::from(tally.frames) / f64::from(tick_rate));
        let classes = scenario.setup().classes.iter().zip(&tally.classes);
        let classes: Vec<_> =
            classes.map(|(class, counts)| (class.name.clone(), figures(counts))).collect();
        let mut connections: Vec<_> = (0..).map(ConnectionId).zip(&tally.connections).collect();
        connections.retain(|&(id, _)| variant.connection.is_none_or(|only| only == id));
        let hidden = connections.len().saturating_sub(SHOWN_CONNECTIONS);
        if self.format == Format::Table && hidden > 0 {
            connections.sort_by_key(|(_, counts)| std::cmp::Reverse((counts.starved, counts.bits)));
            connections.truncate(SHOWN_CONNECTIONS);
        }
        let connections =
            connections.iter().map(|&(id, counts)| (scenario.connection_name(id), figures(counts)));
        let connections: Vec<_> = connections.collect();
        let total = [("all".to_owned(), [figures(&tally.total), work(&tally)].concat())];

        if self.format != Format::Table {
            for (kind, rows) in
                [("class", &classes[..]), ("connection", &connections), ("total", &total)]
            {
                for (name, figures) in rows {
                    let label =
                        [("type".to_owned(), kind.to_owned()), ("name".to_owned(), name.clone())];
                    self.csv.push_named([&variant.choices[..], &label, &cells(figures)].concat());
                    let named = [("name", name.as_str().into())].into_iter().chain(figures.clone());
                    let more: Map<String, Json> =
                        named.map(|(key, value)| (key.to_owned(), value)).collect();
                    if self.format == Format::Json {
                        out.json(&variant.record(kind, more.into()))?;
                    }
                }
            }
        } else if !variant.choices.is_empty() {
            let rates = classes
                .iter()
                .map(|(name, figures)| (format!("kbit_per_s of {name}"), figures[3].1.to_string()));
            self.side_by_side
                .push([variant.choices.clone(), cells(&total[0].1), rates.collect()].concat());
        } else {
            let frames = counted(tally.frames as usize, "frame");
            let actors = counted(scenario.actor_count() as usize, "actor");
            writeln!(
                out,
                "{frames} at {tick_rate} Hz, {actors}, {}",
                counted(tally.connections.len(), "connection")
            )?;
            write_table(
                out,
                "class",
                &[classes, vec![("all".to_owned(), figures(&tally.total))]].concat(),
            )?;
            write_table(out, "connection", &connections)?;
            if hidden > 0 {
                writeln!(
                    out,
                    "and {hidden} that are less busy, which `--summary --format csv` lists"
                )?;
            }
            let [gathered, culled, sorted, refiled, rebuilds] =
                [0, 1, 2, 3, 4].map(|at| work(&tally)[at].1.clone());
            writeln!(
                out,
                "\nWork in a frame: {gathered} actors gathered, {culled} culled, {sorted} sorted, {refiled} refiled."
            )?;
            writeln!(out, "Grid rebuilds: {rebuilds}.")?;
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Output) -> Result {
        if self.format == Format::Csv {
            self.csv.write_csv(out)?;
        }
        let Some(first) = self.side_by_side.first() else { return Ok(()) };
        let row = |at: usize| {
            let values = self
                .side_by_side
                .iter()
                .map(move |column| column.get(at).map_or("", |(_, value)| value.as_str()));
            [first[at].0.as_str()].into_iter().chain(values)
        };
        let mut table = Table::new(row(0));
        (1..first.len()).for_each(|at| table.push(row(at)));
        Ok(table.write_aligned(out, &[])?)
    }
}
