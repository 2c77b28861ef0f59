//! One client's load, which `graph` and `simulate` report alike.

use std::io::Write;

use posewire_input::printable;
use posewire_sim::scenario::{ClassLoad, ClientLoad, Load};
use serde_json::Value as Json;

use crate::failure::Result;
use crate::output::{Output, Table};
use crate::prediction::{cell, figure};

/// Values with their keys.
pub type Figures = Vec<(&'static str, Json)>;
/// One variant's cells, each with the name of its row.
pub type Column = Vec<(String, String)>;

/// The keys of [`of_client`] and [`of_class`].
pub const KEYS: [&str; 8] = [
    "load_bytes_per_second",
    "budget_bytes_per_second",
    "saturated",
    "actors_per_client",
    "allowed_hz",
    "hz",
    "data_hz",
    "starved_share",
];

pub fn of_client(load: &ClientLoad) -> Figures {
    let values = [Some(load.bytes_per_second), load.budget, Some(load.saturated)];
    KEYS.into_iter().zip(values.map(figure)).collect()
}

pub fn of_class(load: &ClassLoad) -> Figures {
    let rates = [Some(load.actors), load.allowed_hz, load.hz, load.data_hz, Some(load.starved)];
    let rates = KEYS[3..].iter().copied().zip(rates.map(figure));
    [(KEYS[0], figure(Some(load.bytes_per_second)))].into_iter().chain(rates).collect()
}

pub fn object(figures: Figures) -> Json {
    figures.into_iter().collect()
}

pub fn percent(share: Option<f64>) -> String {
    share.map(|share| format!("{:.1}%", share * 100.0)).unwrap_or_default()
}

/// The sentences, and then a row for each class.
pub fn write(out: &mut Output, headlines: &[String], load: &Load) -> Result {
    for line in headlines {
        writeln!(out, "{}", printable(line))?;
    }
    let mut table = Table::new(Load::COLUMNS);
    load.rows().into_iter().for_each(|row| table.push(row));
    if !table.is_empty() {
        writeln!(out)?;
        table.write_aligned(out, &Load::COLUMNS[..1])?;
    }
    Ok(())
}

/// The rows with which a comparison of variants starts.
pub fn column(load: &Load) -> Column {
    let kilobytes = |bytes: f64| cell(Some(bytes / 1e3), 2);
    let mut column = vec![
        ("load, kB/s a client".to_owned(), kilobytes(load.mean.bytes_per_second)),
        ("of its budget".to_owned(), percent(load.mean.share_of_budget())),
        ("frames that starved".to_owned(), percent(Some(load.mean.saturated))),
    ];
    for class in load.active_classes() {
        column.push((format!("kB/s of {}", class.name), kilobytes(class.bytes_per_second)));
        column.push((format!("Hz of {}", class.name), cell(class.hz, 1)));
    }
    column
}

/// A column for each variant. A row that only some have goes after the row before it in those.
pub fn write_side_by_side(out: &mut Output, columns: &[Column]) -> Result {
    let mut names: Vec<&str> = Vec::new();
    for column in columns {
        let mut next = 0;
        for (name, _) in column {
            let known = names.iter().position(|other| other == name);
            if known.is_none() {
                names.insert(next, name);
            }
            next = known.unwrap_or(next) + 1;
        }
    }
    let mut rows = names.into_iter().map(|name| {
        let cells = columns.iter().map(|column| column.iter().find(|(other, _)| other == name));
        let cells = cells.map(|cell| cell.map_or("", |(_, value)| value));
        [name].into_iter().chain(cells).collect::<Vec<&str>>()
    });
    let Some(heading) = rows.next() else { return Ok(()) };
    let mut table = Table::new(heading);
    rows.for_each(|row| table.push(row));
    Ok(table.write_aligned(out, &[])?)
}
