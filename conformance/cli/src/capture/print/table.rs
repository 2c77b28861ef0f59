//! Columns of fixed width, for a terminal.

use std::io::{self, Write};
use std::time::Duration;

use posewire_capture::{Event, Record};
use posewire_input::printable;

use super::{connection_name, reals, remark, type_name};

fn row(
    text: &mut Vec<u8>,
    start: &[String; 5],
    who: &str,
    [x, y, z, yaw]: [String; 4],
    note: &str,
) -> io::Result<()> {
    let [packet, time, connection, actor, ty] = start;
    let line = format!(
        "{packet:>6} {time:>8}  {connection:<15} {actor:>5}  {ty:<8}  {who:<20} {x:>10} {y:>10} {z:>9} {yaw:>5}  {note}"
    );
    writeln!(text, "{}", printable(line.trim_end()))
}

pub fn write(
    text: &mut Vec<u8>,
    record: &Record,
    first_time: Option<Duration>,
    is_first: bool,
) -> io::Result<()> {
    if is_first {
        let start = ["packet", "time", "connection", "actor", "type"].map(String::from);
        row(text, &start, "uid or class", ["x", "y", "z", "yaw"].map(String::from), "")?;
    }
    let elapsed = record
        .time
        .zip(first_time)
        .map(|(time, first)| format!("{:.3}", time.saturating_sub(first).as_secs_f64()));
    let mut start = [
        record.packet.to_string(),
        elapsed.unwrap_or_default(),
        connection_name(record.connection),
        record.actor.map(|id| id.to_string()).unwrap_or_default(),
        type_name(&record.event).to_owned(),
    ];
    let place = |[x, y, z]: [f64; 3], yaw: f64| {
        [x.to_string(), y.to_string(), z.to_string(), format!("{yaw:.1}")]
    };
    let (class, mut note) = (record.class.as_deref().unwrap_or_default(), remark(record));
    match &record.event {
        // What all of a message's players share stands only beside the first.
        Event::Sync { players, .. } => players.iter().try_for_each(|player| {
            let place = place(
                player.location.to_floats(1),
                posewire::angle_to_degrees(player.yaw.into(), 8),
            );
            row(
                text,
                &std::mem::take(&mut start),
                &player.uid.to_string(),
                place,
                &std::mem::take(&mut note),
            )
        }),
        Event::Movement { movement, settings, .. } => {
            let [location, [_, yaw, _], _] = reals(movement, *settings);
            row(text, &start, class, place(location, yaw), &note)
        }
        Event::Absent(uid) => row(text, &start, &uid.to_string(), Default::default(), &note),
        _ => row(text, &start, format!("{class}  {note}").trim_start(), Default::default(), ""),
    }
}
