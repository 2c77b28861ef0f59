//! Records as text: JSON lines, CSV or a table.
//!
//! [`Entry::of`] says what each kind of record shows, and the three formats know only entries.

mod content;
mod csv;
mod entry;
mod json;
mod packet;
mod plain;
mod standard;
mod table;
mod verbatim;

use std::io;
use std::time::Duration;

use self::csv::Csv;
use crate::Record;
pub use crate::options::is_class;
pub use entry::{Entry, Subject};
use packet::PacketText;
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
    packet: PacketText,
    csv: Csv,
    records: u64,
}

impl Renderer {
    /// A renderer that has yet to write its header.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            standard: Standard::new(),
            packet: PacketText::default(),
            csv: Csv::new(false),
            records: 0,
        }
    }

    /// Whether CSV has the columns that say which property or call a row is.
    #[must_use]
    pub fn with_members(self, has_members: bool) -> Self {
        Self { csv: Csv::new(has_members), ..self }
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
                Format::Csv => self.csv.header(text),
                Format::Json => {}
            }
        }
        self.records += 1;
        self.packet.update(record);
        let entry = Entry::of(record);
        match self.format {
            Format::Table => table::write(text, &entry, &self.packet, &self.standard, start),
            Format::Csv => self.csv.write(text, &entry, &self.packet, &self.standard),
            Format::Json => json::write(text, &entry, &self.packet, &self.standard)?,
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
            self.csv.header(text);
        }
    }
}
