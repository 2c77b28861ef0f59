//! Prints a capture's records as they come, so nothing can be measured first.

mod csv;
mod json;
mod table;

use std::io::Write;
use std::net::SocketAddr;
use std::time::Duration;

use posewire::{Movement, MovementSettings, PackedVector};
use posewire_capture::{Event, Loss, Record};
use posewire_spec::Schema;

use crate::failure::Result;
use crate::output::{Format, Output};

pub struct Printer {
    out: Output,
    format: Format,
    json: json::Records,
    /// Each yaw's degrees as text, since formatting a float costs more than the rest of a row.
    yaws: Vec<String>,
    /// One record's text.
    text: Vec<u8>,
    pub printed: u64,
}

impl Printer {
    pub fn new(out: Output, format: Format) -> Self {
        let yaws = (0..256).map(|step| posewire::angle_to_degrees(step, 8).to_string()).collect();
        Self {
            out,
            format,
            json: json::Records::new(Schema::standard()),
            yaws,
            text: Vec::new(),
            printed: 0,
        }
    }

    pub fn print(&mut self, record: &Record, start: Option<Duration>) -> Result {
        self.text.clear();
        match self.format {
            Format::Json => self.json.write(&mut self.text, record, &self.yaws)?,
            Format::Csv => csv::write(&mut self.text, record, &self.yaws, self.printed == 0)?,
            Format::Table => table::write(&mut self.text, record, start, self.printed == 0)?,
        }
        self.printed += 1;
        Ok(self.out.write_all(&self.text)?)
    }

    pub fn flush(&mut self) -> Result {
        Ok(self.out.flush()?)
    }

    pub fn finish(mut self) -> Result {
        if self.printed == 0 && self.format == Format::Csv {
            self.out.write_all(csv::HEADER.as_bytes())?;
        }
        self.out.finish()
    }
}

/// Datagrams given in hex have no addresses.
pub fn connection_name(client: SocketAddr) -> String {
    if client.ip().is_unspecified() { "-".to_owned() } else { client.to_string() }
}

fn type_name(event: &Event) -> &str {
    match event {
        Event::Sync { .. } => "Sync",
        Event::Movement { .. } => "Movement",
        Event::Property { layout, .. } => layout.name(),
        Event::Empty => "empty",
        Event::Lost(_) => "lost",
        Event::Absent(_) => "absent",
        Event::Gap(_) => "gap",
        Event::Open => "open",
        Event::Close(_) => "close",
        _ => "event",
    }
}

/// The one word that says more about an event.
fn cause(event: &Event) -> Option<String> {
    Some(match event {
        Event::Lost(Loss::MissingFragment) => "missing_fragment".to_owned(),
        Event::Lost(_) => "not_acknowledged".to_owned(),
        Event::Close(0) => "destroyed".to_owned(),
        Event::Close(1) => "dormancy".to_owned(),
        Event::Close(reason) => format!("reason_{reason}"),
        _ => return None,
    })
}

/// Whatever a table or CSV has no column for.
fn remark(record: &Record) -> String {
    let detail = match &record.event {
        Event::Gap(packets) => {
            Some(format!("{} missing", crate::output::counted(*packets as usize, "packet")))
        }
        Event::Property { layout, value, .. } => Some(layout.show(value).to_string()),
        Event::Sync { noncanonical: Some(_), .. } => Some("noncanonical".to_owned()),
        event => cause(event),
    };
    let marks = [(record.guessed, "guessed"), (record.undelivered, "undelivered")]
        .into_iter()
        .filter(|(is, _)| *is);
    marks.map(|(_, mark)| mark.to_owned()).chain(detail).collect::<Vec<_>>().join(" ")
}

/// Location, rotation and velocity, in centimetres and degrees.
fn reals(movement: &Movement, settings: MovementSettings) -> [[f64; 3]; 3] {
    [
        movement.location.to_floats(settings.location_scale.into()),
        movement.rotation.map(|step| posewire::angle_to_degrees(step, settings.angle_bits)),
        movement.velocity.to_floats(settings.velocity_scale.into()),
    ]
}

/// Exactly, and with no trailing zeros.
fn seconds(time: Duration) -> String {
    format!("{}.{:09}", time.as_secs(), time.subsec_nanos())
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

fn push_int(text: &mut Vec<u8>, int: impl itoa::Integer) {
    text.extend_from_slice(itoa::Buffer::new().format(int).as_bytes());
}

/// A player's x, y and z, with commas between.
fn push_location(text: &mut Vec<u8>, location: PackedVector) {
    if let PackedVector::Scaled(ints) | PackedVector::Unscaled(ints) = location {
        for int in ints {
            push_int(text, int);
            text.push(b',');
        }
        text.pop();
    } else {
        text.extend_from_slice(
            location.to_floats(1).map(|real| real.to_string()).join(",").as_bytes(),
        );
    }
}
