//! The wanted cells of the rows below the header.

use csv::StringRecord;

use super::header::{self, Header, content};
use super::number::{self, Decimal};
use crate::{Error, lines};

pub(super) struct Table {
    columns: &'static [&'static str],
    /// The line of each row.
    lines: Vec<usize>,
    /// Every row's wanted cells, in the order of `columns`.
    cells: StringRecord,
    decimal: Decimal,
}

pub(super) struct Row<'a> {
    pub line: usize,
    table: &'a Table,
    first_cell: usize,
}

impl Table {
    pub fn read(text: &str, columns: &'static [&'static str]) -> Result<Self, Error> {
        let text = lines::clean(text)?;
        let header = Header::find(&text, columns)?;
        let mut counter = lines::Counter::new(&text);
        let mut reader = header::reader(&text[header.start..], header.separator);
        let mut record = StringRecord::new();
        let mut lines = Vec::new();
        let mut cells = StringRecord::new();
        loop {
            let start = header.start + reader.position().byte() as usize;
            let line = counter.line_from(start);
            let malformed = |error: csv::Error| Error::new(error.to_string(), "save it as CSV");
            if !reader.read_record(&mut record).map_err(|error| malformed(error).at(line))? {
                break;
            }
            let end = header.start + reader.position().byte() as usize;
            let source = text.get(start..end).unwrap_or_default().trim();
            let wanted = header.places.iter().map(|&at| content(record.get(at).unwrap_or("")));
            check_shape(&record, source, header.width).map_err(|error| error.at(line))?;
            // A full row that starts with `#` holds a spreadsheet's `#N/A`, or a rank.
            let is_comment = source.starts_with('#') && record.len() < columns.len();
            if !is_comment && holds_data(&record, wanted.clone(), columns) {
                if lines.is_empty() {
                    check_units(wanted.clone(), source).map_err(|error| error.at(line))?;
                }
                lines.push(line);
                cells.extend(wanted);
            }
        }
        let decimal = Decimal::infer(cells.iter(), header.separator);
        Ok(Self { columns, lines, cells, decimal })
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let first_cells = (0..).step_by(self.columns.len());
        self.lines.iter().zip(first_cells).map(|(&line, first_cell)| Row {
            line,
            table: self,
            first_cell,
        })
    }
}

impl Row<'_> {
    pub fn whole(&self, column: usize) -> Result<u64, Error> {
        self.parse(column, number::whole)
    }

    pub fn real(&self, column: usize) -> Result<f64, Error> {
        self.parse(column, number::real)
    }

    fn parse<T>(
        &self,
        column: usize,
        number: fn(&str, Decimal) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let result = match &self.table.cells[self.first_cell + column] {
            "" => Err(Error::new("the cell is empty", "fill it in, or remove the row")),
            cell => number(cell, self.table.decimal),
        };
        result.map_err(|error| error.in_column(self.table.columns[column]).at(self.line))
    }
}

/// Refuses the faults that would shift cells or swallow rows without a sign.
fn check_shape(record: &StringRecord, source: &str, width: usize) -> Result<(), Error> {
    if source.contains('\n') && source.matches('"').count() % 2 == 1 {
        return Err(Error::about(source, "opens a quote that never closes", "close the quote"));
    }
    if record.iter().skip(width).any(|cell| !content(cell).is_empty()) {
        let fault = format!("has {} cells, but the header has {width}", record.len());
        return Err(Error::about(source, &fault, "quote any cell that holds the separator"));
    }
    Ok(())
}

/// Words below the header that [`holds_data`] did not know as our units must be other units.
fn check_units<'a>(
    mut wanted: impl Iterator<Item = &'a str> + Clone,
    source: &str,
) -> Result<(), Error> {
    let has_words = wanted.clone().any(|cell| cell.contains(char::is_alphabetic));
    if has_words && !wanted.any(|cell| cell.contains(char::is_numeric)) {
        let fix = "give locations in centimetres and yaw in degrees, and remove this row";
        return Err(Error::about(source, "has no numbers, and may name other units", fix));
    }
    Ok(())
}

/// False for a blank row, a row of units, and the header, which joined files repeat.
fn holds_data<'a>(
    record: &StringRecord,
    wanted: impl Iterator<Item = &'a str> + Clone,
    columns: &[&str],
) -> bool {
    let is_label = |(cell, column): (&str, &&str)| {
        header::unit_after_name(cell, column).is_some() || header::is_our_unit(cell, column)
    };
    let is_blank = record.iter().all(|cell| content(cell).is_empty());
    let is_labels = wanted.clone().any(|cell| cell.contains(char::is_alphabetic))
        && wanted.zip(columns).all(is_label);
    !is_blank && !is_labels
}
