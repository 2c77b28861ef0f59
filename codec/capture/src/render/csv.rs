//! A row for each player, movement, property or event.

use std::io::{self, Write};

use posewire_spec::escape::spreadsheet_safe;

use super::content::{Location, Rotation, Row};
use super::entry::Entry;
use super::standard::Standard;

pub fn header(text: &mut Vec<u8>, has_members: bool) {
    text.extend_from_slice(
        b"packet,time,connection,channel,actor,class,type,uid,x,y,z,pitch,yaw,roll,vx,vy,vz,note",
    );
    if has_members {
        text.extend_from_slice(b",from,subobject,name,handle,index,bits,value,reason");
    }
    text.extend_from_slice(b",server,session\n");
}

/// The cells of text are quoted once for a record. Between them stand each row's numbers.
pub fn write(
    text: &mut Vec<u8>,
    entry: &Entry<'_>,
    standard: &Standard,
    has_members: bool,
) -> io::Result<()> {
    let record = entry.record;
    let start = quoted(&[
        &record.packet.to_string(),
        &entry.seconds().unwrap_or_default(),
        &or_blank(entry.connection()),
        &or_blank(record.channel),
        &or_blank(record.actor),
        &spreadsheet_safe(record.class.as_deref().unwrap_or_default()),
        &spreadsheet_safe(entry.name),
        "",
    ])?;
    let start = start.trim_ascii_end();
    let value = entry.value_text();
    // A type that was given for a handle has always had its value in the note.
    let note = entry.note(None, value.as_deref().filter(|_| entry.wire_type.is_some()));
    let server = or_blank(entry.server());
    let session = record.session.to_string();
    let end = match note.as_str() {
        note if has_members => quoted(&[
            "",
            &spreadsheet_safe(note),
            entry.sender_name(),
            &spreadsheet_safe(&entry.subobject().unwrap_or_default()),
            &spreadsheet_safe(record.name.as_deref().unwrap_or_default()),
            &or_blank(entry.number_at("handle")),
            &or_blank(entry.number_at("index")),
            &or_blank(entry.number_at("bits")),
            &spreadsheet_safe(&value.unwrap_or_default()),
            &spreadsheet_safe(record.reason.as_deref().unwrap_or_default()),
            &server,
            &session,
        ])?,
        "" => format!(",,{server},{session}\n").into_bytes(),
        note => quoted(&["", &spreadsheet_safe(note), &server, &session])?,
    };
    entry.rows(standard, |row| {
        text.extend_from_slice(start);
        push_numbers(text, row);
        text.extend_from_slice(&end);
    });
    Ok(())
}

fn or_blank(cell: Option<impl ToString>) -> String {
    cell.map(|cell| cell.to_string()).unwrap_or_default()
}

/// One line of CSV.
fn quoted(cells: &[&str]) -> io::Result<Vec<u8>> {
    // Some spreadsheets split at semicolons too, and the writer quotes its comment character.
    let mut writer =
        csv::WriterBuilder::new().comment(Some(b';')).buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells)?;
    writer.into_inner().map_err(|error| error.into_error())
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
        Some([x, y, z]) => write!(text, ",{x},{y},{z}").expect("a Vec takes every write"),
        None => text.extend_from_slice(b",,,"),
    }
}
