//! Records as text: JSON lines, CSV or a table.
//!
//! [`Entry::of`] says what each kind of record shows, and the three formats know only entries.

mod content;
mod csv;
mod entry;
mod json;
mod standard;
mod table;

use std::io;
use std::time::Duration;

use crate::Record;
pub use crate::options::is_class;
pub use entry::{Entry, Subject};
use standard::Standard;

/// A form of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Columns of fixed width, for a terminal.
    Table,
    /// One record a line.
    Json,
    /// A row for each player, movement, property or event.
    Csv,
}

/// Renders records as they come, so nothing can be measured first.
pub struct Renderer {
    format: Format,
    standard: Standard,
    records: u64,
    has_members: bool,
}

impl Renderer {
    /// A renderer that has yet to write its header.
    pub fn new(format: Format) -> Self {
        Self { format, standard: Standard::new(), records: 0, has_members: false }
    }

    /// Whether CSV has the columns that say which property or call a row is.
    #[must_use]
    pub fn with_members(self, has_members: bool) -> Self {
        Self { has_members, ..self }
    }

    /// Appends a record to `text`. A table counts its times from `start`.
    pub fn render(
        &mut self,
        record: &Record,
        start: Option<Duration>,
        text: &mut Vec<u8>,
    ) -> io::Result<()> {
        if self.records == 0 {
            match self.format {
                Format::Table => table::header(text),
                Format::Csv => csv::header(text, self.has_members),
                Format::Json => {}
            }
        }
        self.records += 1;
        let entry = Entry::of(record);
        match self.format {
            Format::Table => table::write(text, &entry, &self.standard, start),
            Format::Csv => csv::write(text, &entry, &self.standard, self.has_members)?,
            Format::Json => json::write(text, &entry, &self.standard)?,
        }
        Ok(())
    }

    /// How many records it has rendered.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// Appends what is still owed: CSV has its header even with no rows.
    pub fn finish(self, text: &mut Vec<u8>) {
        if self.records == 0 && self.format == Format::Csv {
            csv::header(text, self.has_members);
        }
    }
}
