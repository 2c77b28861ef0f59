//! A row for each player, movement, property or event.

use std::io::{self, Write};

use posewire_capture::{Event, Record};
use posewire_input::spreadsheet_safe;

use super::{push_int, push_location, reals, remark, seconds, type_name};

pub const HEADER: &str =
    "packet,time,connection,channel,actor,class,type,uid,x,y,z,pitch,yaw,roll,vx,vy,vz,note\n";

fn cell(text: &str) -> String {
    let safe = spreadsheet_safe(text);
    // Some spreadsheets split at semicolons too.
    if safe.contains([',', '"', ';']) {
        format!("\"{}\"", safe.replace('"', "\"\""))
    } else {
        safe.into_owned()
    }
}

pub fn write(
    text: &mut Vec<u8>,
    record: &Record,
    yaws: &[String],
    is_first: bool,
) -> io::Result<()> {
    if is_first {
        text.extend_from_slice(HEADER.as_bytes());
    }
    let number = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
    let start = [
        record.packet.to_string(),
        record.time.map(seconds).unwrap_or_default(),
        if record.connection.ip().is_unspecified() {
            String::new()
        } else {
            record.connection.to_string()
        },
        number(record.channel.map(u64::from)),
        number(record.actor),
        cell(record.class.as_deref().unwrap_or_default()),
        cell(type_name(&record.event)),
        String::new(),
    ]
    .join(",");
    let note = cell(&remark(record));
    match &record.event {
        Event::Sync { players, .. } => {
            let end = format!(",,,,,{note}\n");
            for player in players {
                text.extend_from_slice(start.as_bytes());
                push_int(text, player.uid);
                text.push(b',');
                push_location(text, player.location);
                text.extend_from_slice(b",,");
                text.extend_from_slice(yaws[usize::from(player.yaw)].as_bytes());
                text.extend_from_slice(end.as_bytes());
            }
            Ok(())
        }
        Event::Movement { movement, settings, .. } => {
            let [[x, y, z], [pitch, yaw, roll], [vx, vy, vz]] = reals(movement, *settings);
            writeln!(text, "{start},{x},{y},{z},{pitch},{yaw},{roll},{vx},{vy},{vz},{note}")
        }
        Event::Absent(uid) => writeln!(text, "{start}{uid},,,,,,,,,,{note}"),
        _ => writeln!(text, "{start},,,,,,,,,,{note}"),
    }
}
