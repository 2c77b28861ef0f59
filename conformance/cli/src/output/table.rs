//! Rows and columns, aligned for a terminal or as CSV.

use std::io::{self, Write};

use posewire_input::{printable, spreadsheet_safe};

/// Cells under named columns. Whatever a cell holds, it is written as text.
#[derive(Default)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
}

/// A longer cell pushes its own row aside, and does not widen the rest.
const WIDEST: usize = 48;

fn is_number(cell: &str) -> bool {
    cell.trim_end_matches('%').parse::<f64>().is_ok_and(f64::is_finite)
}

impl Table {
    pub fn new<S: Into<String>>(columns: impl IntoIterator<Item = S>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Adds a row, with its cells in the order of the columns.
    pub fn push<S: Into<String>>(&mut self, cells: impl IntoIterator<Item = S>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    /// Adds a row of named cells, and a column for each name that is new.
    pub fn push_named(&mut self, cells: Vec<(String, String)>) {
        let mut row = Vec::new();
        for (position, (name, cell)) in cells.into_iter().enumerate() {
            let known = Some(position).filter(|&same| self.columns.get(same) == Some(&name));
            let column = known.or_else(|| self.columns.iter().position(|column| *column == name));
            let column = column.unwrap_or_else(|| {
                self.columns.push(name);
                self.columns.len() - 1
            });
            row.resize(row.len().max(column + 1), String::new());
            row[column] = cell;
        }
        self.rows.push(row);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    fn cells<'a>(&self, row: &'a [String]) -> impl Iterator<Item = &'a str> + use<'a> {
        (0..self.columns.len()).map(|column| row.get(column).map_or("", String::as_str))
    }

    /// Columns of numbers are aligned on the right, unless named in `on_the_left`.
    pub fn write_aligned(&self, out: &mut dyn Write, on_the_left: &[&str]) -> io::Result<()> {
        let mut widths = vec![0; self.columns.len()];
        let mut numeric = vec![true; self.columns.len()];
        for (index, row) in [&self.columns].into_iter().chain(&self.rows).enumerate() {
            for (column, cell) in self.cells(row).enumerate() {
                widths[column] = printable(cell).chars().count().min(WIDEST).max(widths[column]);
                numeric[column] &= if index == 0 {
                    !on_the_left.contains(&cell)
                } else {
                    cell.is_empty() || is_number(cell)
                };
            }
        }
        for row in [&self.columns].into_iter().chain(&self.rows) {
            let cells = self.cells(row).map(printable).enumerate().map(|(column, cell)| {
                let padding = " ".repeat(widths[column].saturating_sub(cell.chars().count()));
                if numeric[column] {
                    format!("{padding}{cell}")
                } else {
                    format!("{cell}{padding}")
                }
            });
            writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        // Some spreadsheets split at semicolons too, and the writer quotes its comment character.
        let mut writer = csv::WriterBuilder::new().comment(Some(b';')).from_writer(Vec::new());
        for row in [&self.columns].into_iter().chain(&self.rows) {
            let safe = |cell| if is_number(cell) { cell.into() } else { spreadsheet_safe(cell) };
            writer.write_record(self.cells(row).map(|cell| safe(cell).into_owned()))?;
        }
        out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
    }
}
