//! Columns of fixed width, for a terminal.

use std::mem::take;
use std::time::Duration;

use posewire_spec::escape::printable;

use super::content::{Location, Rotation, Row};
use super::entry::Entry;
use super::packet::PacketText;
use super::standard::Standard;

pub fn header(text: &mut Vec<u8>) {
    let start = ["packet", "time", "connection", "actor", "type"].map(String::from);
    push_line(text, start, "uid or class", ["x", "y", "z", "yaw"].map(String::from), "");
}

pub fn write(
    text: &mut Vec<u8>,
    entry: &Entry<'_>,
    packet: &PacketText,
    standard: &Standard,
    origin: Option<Duration>,
) {
    let record = entry.record;
    let elapsed = record.steady_time.zip(origin).map(|(time, origin)| time.saturating_sub(origin));
    let class = record.class.as_deref().unwrap_or_default();
    let member = entry.member().map(|member| match record.from_server {
        true => member,
        false => format!("client: {member}"),
    });
    let mut note = entry.note(member.as_deref(), entry.value_text().as_deref());
    let mut start = [
        record.packet.to_string(),
        elapsed.map(|time| format!("{:.3}", time.as_secs_f64())).unwrap_or_default(),
        packet.connection.text().unwrap_or("-").to_owned(),
        record.actor.map(|id| id.to_string()).unwrap_or_default(),
        entry.name.to_owned(),
    ];
    entry.rows(standard, |row| {
        // What all of a record's rows share stands only beside the first.
        let start = take(&mut start);
        let note = take(&mut note);
        match (row.uid, pose(&row)) {
            (Some(uid), pose) => {
                push_line(text, start, &uid.to_string(), pose.unwrap_or_default(), &note);
            }
            (None, Some(pose)) => push_line(text, start, class, pose, &note),
            (None, None) => {
                let words = format!("{class}  {note}");
                push_line(text, start, words.trim_start(), Default::default(), "");
            }
        }
    });
}

/// The columns x, y, z and yaw.
fn pose(row: &Row<'_>) -> Option<[String; 4]> {
    let [x, y, z] = match *row.location.as_ref()? {
        Location::Whole(ints) => ints.map(|int| int.to_string()),
        Location::Real(reals) => reals.map(|real| real.to_string()),
    };
    let yaw = match *row.rotation.as_ref()? {
        Rotation::Yaw(yaw) => yaw.real,
        Rotation::Full([_, yaw, _]) => yaw,
    };
    Some([x, y, z, format!("{yaw:.1}")])
}

fn push_line(text: &mut Vec<u8>, start: [String; 5], who: &str, pose: [String; 4], note: &str) {
    let [packet, time, connection, actor, ty] = start;
    let [x, y, z, yaw] = pose;
    let line = format!(
        "{packet:>6} {time:>8}  {connection:<15} {actor:>5}  {ty:<8}  \
         {who:<20} {x:>10} {y:>10} {z:>9} {yaw:>5}  {note}"
    );
    text.extend_from_slice(printable(line.trim_end()).as_bytes());
    text.push(b'\n');
}
