//! One JSON object a line, streamed through serde.

use std::io;

use posewire_spec::escape::make_json_printable;
use posewire_spec::{Layout, Value};
use serde::{Serialize, Serializer};

use super::content::Shown;
use super::entry::{Detail, Entry};
use super::packet::PacketText;
use super::standard::Standard;
use super::verbatim::{Digits, Object, Verbatim};
use crate::Subobject;

/// The least integer that a reader of JSON may not keep exact.
const INEXACT: u64 = 1 << 53;

pub fn write(
    text: &mut Vec<u8>,
    entry: &Entry<'_>,
    packet: &PacketText,
    standard: &Standard,
) -> io::Result<()> {
    let start = text.len();
    let mut object = Object::begin(text);
    common_keys(&mut object, entry, packet)?;
    for (key, detail) in &entry.keys {
        match detail {
            Detail::Number(number) => object.add(key, number)?,
            Detail::Text(text) => object.add(key, &**text)?,
            Detail::Settings(settings) => {
                let numbers =
                    [settings.location_scale, settings.angle_bits, settings.velocity_scale];
                object.add(key, &numbers)?;
            }
            Detail::Fault(fault) => {
                let fault = Fault { bit: fault.bit_offset(), clause: fault.clause() };
                object.add(key, &fault)?;
            }
            Detail::Content(content) => match content.shown(standard, entry.record.version)? {
                Shown::Value(layout, value) => value_keys(&mut object, key, &layout, &value)?,
                Shown::Json(json) => object.add(key, &Verbatim(json))?,
                Shown::Sync(plain) => object.add(key, &plain)?,
                Shown::Movement(plain) => plain.write(object.value_of(key))?,
            },
        }
    }
    object.end();
    make_json_printable(text, start);
    text.push(b'\n');
    Ok(())
}

fn common_keys(object: &mut Object<'_>, entry: &Entry<'_>, packet: &PacketText) -> io::Result<()> {
    let record = entry.record;
    object.add("packet", &record.packet)?;
    // A float would lose the last digits of the time.
    object.add("time", &packet.seconds.text().map(Verbatim))?;
    object.add_own("connection", packet.connection.text());
    object.add_own("server", packet.server.text());
    object.add_any("session", Some(record.session).filter(|&session| session > 0))?;
    object.add("channel", &record.channel)?;
    object.add("actor", &record.actor.map(Id))?;
    object.add("class", &record.class.as_deref())?;
    if let Some(Subobject { id, name, class }) = &record.subobject {
        let subobject =
            SubobjectKeys { id: Id(*id), name: name.as_deref(), class: class.as_deref() };
        object.add("subobject", &subobject)?;
    }
    object.add("type", entry.name)?;
    object.add_any("name", record.name.as_deref())?;
    entry.marks().try_for_each(|mark| object.add(mark, &true))?;
    object.add_any("reason", record.reason.as_deref())
}

#[derive(serde::Serialize)]
struct SubobjectKeys<'a> {
    id: Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    class: Option<&'a str>,
}

/// An object's id: a number, or a string if a reader of JSON would round it.
struct Id(u64);

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            INEXACT.. => Digits(self.0).serialize(serializer),
            id => serializer.serialize_u64(id),
        }
    }
}

/// The value, and also `wire` if the value alone would not encode to the same bits again.
fn value_keys(
    object: &mut Object<'_>,
    key: &'static str,
    layout: &Layout,
    value: &Value,
) -> io::Result<()> {
    object.add(key, &layout.shown_view(value))?;
    if !layout.shows_exactly(value) {
        object.add("wire", &layout.wire_view(value))?;
    }
    Ok(())
}

#[derive(serde::Serialize)]
struct Fault {
    bit: usize,
    clause: &'static str,
}
