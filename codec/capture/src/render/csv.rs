//! A row for each player, movement, property or event.

use std::borrow::Cow;
use std::io::Write;

use posewire_spec::escape::spreadsheet_safe;

use super::content::{Location, Rotation, Row};
use super::entry::Entry;
use super::packet::PacketText;
use super::standard::Standard;

pub struct Csv {
    /// Whether it has the columns that say which property or call a row is.
    has_members: bool,
    /// The cells before and after a row's numbers, which are quoted once for a record.
    start: Cells,
    end: Cells,
}

impl Csv {
    pub fn new(has_members: bool) -> Self {
        Self { has_members, start: Cells::new(), end: Cells::new() }
    }

    pub fn header(&self, text: &mut Vec<u8>) {
        text.extend_from_slice(
            b"packet,time,connection,channel,actor,class,type,uid,x,y,z,pitch,yaw,roll,vx,vy,vz,note",
        );
        if self.has_members {
            text.extend_from_slice(b",from,subobject,name,handle,index,bits,value,reason");
        }
        text.extend_from_slice(b",server,session\n");
    }

    pub fn write(
        &mut self,
        text: &mut Vec<u8>,
        entry: &Entry<'_>,
        packet: &PacketText,
        standard: &Standard,
    ) {
        let Self { has_members, start, end } = self;
        let record = entry.record;
        start.text.clear();
        start.number(Some(record.packet));
        start.plain(packet.seconds.text());
        start.plain(packet.connection.text());
        start.number(record.channel.map(u64::from));
        start.number(record.actor);
        start.words(record.class.as_deref());
        start.words(Some(entry.name));

        let value = entry.value_text();
        // Programs that were written before there was a `value` column look for it in the note.
        let note = entry.note(None, value.as_deref().filter(|_| entry.wire_type.is_some()));
        end.text.clear();
        end.plain(None);
        end.words(Some(&note));
        if *has_members {
            end.plain(Some(entry.sender_name()));
            end.words(entry.subobject().as_deref());
            end.words(record.name.as_deref());
            for key in ["handle", "index", "bits"] {
                end.number(entry.number_at(key));
            }
            end.words(value.as_deref());
            end.words(record.reason.as_deref());
        }
        end.plain(packet.server.text());
        end.number(Some(record.session.into()));
        end.finish_line();

        entry.rows(standard, |row| {
            text.extend_from_slice(&start.text);
            push_numbers(text, row);
            text.extend_from_slice(&end.text);
        });
    }
}

/// Part of a line, with a comma after each cell.
struct Cells {
    text: Vec<u8>,
    dialect: csv_core::Writer,
}

impl Cells {
    fn new() -> Self {
        // Some spreadsheets split at semicolons too, and the writer quotes its comment character.
        let dialect = csv_core::WriterBuilder::new().comment(Some(b';')).build();
        Self { text: Vec::new(), dialect }
    }

    /// Text of our own, which never needs quotes.
    fn plain(&mut self, cell: Option<&str>) {
        self.text.extend_from_slice(cell.unwrap_or_default().as_bytes());
        self.text.push(b',');
    }

    fn number(&mut self, cell: Option<u64>) {
        let mut digits = itoa::Buffer::new();
        self.plain(cell.map(|number| digits.format(number)));
    }

    /// Text that may be anything.
    fn words(&mut self, cell: Option<&str>) {
        let cell = cell.map_or(Cow::Borrowed(""), spreadsheet_safe);
        if !self.dialect.should_quote(cell.as_bytes()) {
            return self.plain(Some(&cell));
        }
        self.text.push(b'"');
        let start = self.text.len();
        self.text.resize(start + 2 * cell.len(), 0);
        let (_, _, written) =
            csv_core::quote(cell.as_bytes(), &mut self.text[start..], b'"', b'"', true);
        self.text.truncate(start + written);
        self.text.extend_from_slice(b"\",");
    }

    fn finish_line(&mut self) {
        self.text.pop();
        self.text.push(b'\n');
    }
}

/// The columns from `uid` to `vz`.
fn push_numbers(text: &mut Vec<u8>, row: Row<'_>) {
    let mut digits = itoa::Buffer::new();
    if let Some(uid) = row.uid {
        text.extend_from_slice(digits.format(uid).as_bytes());
    }
    match row.location {
        Some(Location::Whole(ints)) => {
            for int in ints {
                text.push(b',');
                text.extend_from_slice(digits.format(int).as_bytes());
            }
        }
        Some(Location::Real(reals)) => push_reals(text, Some(reals)),
        None => push_reals(text, None),
    }
    match row.rotation {
        Some(Rotation::Yaw(yaw)) => {
            text.extend_from_slice(b",,");
            text.extend_from_slice(yaw.text.as_bytes());
            text.push(b',');
        }
        Some(Rotation::Full(angles)) => push_reals(text, Some(angles)),
        None => push_reals(text, None),
    }
    push_reals(text, row.velocity);
}

#[inline]
fn push_reals(text: &mut Vec<u8>, reals: Option<[f64; 3]>) {
    match reals {
        Some(reals) => reals.into_iter().for_each(|real| push_real(text, real)),
        None => text.extend_from_slice(b",,,"),
    }
}

/// As `Display` writes it, which is several times slower than the other two ways.
fn push_real(text: &mut Vec<u8>, real: f64) {
    text.push(b',');
    let whole = real as i32;
    if f64::from(whole).to_bits() == real.to_bits() {
        text.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
    } else if (1e-4..1e9).contains(&real.abs()) {
        serde_json::to_writer(text, &real).expect("a Vec takes every write");
    } else {
        write!(text, "{real}").expect("a Vec takes every write");
    }
}
