//! One JSON object a line, streamed through serde.

use std::io::{self, Write};

use posewire::{PackedVector, Player};
use posewire_spec::escape::make_json_printable;
use posewire_spec::{Layout, Value};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::content::{Content, movement_value, sync_value};
use super::entry::{Detail, Entry};
use super::standard::{Standard, Type};
use crate::Subobject;

/// The least integer that a reader of JSON may not keep exact.
const INEXACT: u64 = 1 << 53;

pub fn write(text: &mut Vec<u8>, entry: &Entry<'_>, standard: &Standard) -> io::Result<()> {
    let start = text.len();
    let mut serializer = serde_json::Serializer::with_formatter(&mut *text, VerbatimBytes);
    let mut object = serializer.serialize_map(None)?;
    common_keys(&mut object, entry)?;
    for (key, detail) in &entry.keys {
        match detail {
            Detail::Number(number) => object.serialize_entry(key, number)?,
            Detail::Text(text) => object.serialize_entry(key, &**text)?,
            Detail::Settings(settings) => {
                let numbers =
                    [settings.location_scale, settings.angle_bits, settings.velocity_scale];
                object.serialize_entry(key, &numbers)?;
            }
            Detail::Fault(fault) => {
                let fault = Fault { bit: fault.bit_offset(), clause: fault.clause() };
                object.serialize_entry(key, &fault)?;
            }
            Detail::Content(Content::Value(layout, value)) => {
                value_keys(&mut object, key, layout, value)?;
            }
            Detail::Content(Content::Json(json)) => object.serialize_entry(key, &Verbatim(json))?,
            Detail::Content(Content::Players(players)) => match PlainSync::of(players, standard) {
                Some(sync) => object.serialize_entry(key, &sync)?,
                None => {
                    let layout = standard.layout(Type::Sync, entry.record.version)?;
                    value_keys(&mut object, key, &layout, &sync_value(players))?;
                }
            },
            Detail::Content(Content::Movement(movement, settings)) => {
                let layout = standard.layout(Type::Movement(*settings), entry.record.version)?;
                value_keys(&mut object, key, &layout, &movement_value(movement))?;
            }
        }
    }
    object.end()?;
    make_json_printable(text, start);
    text.push(b'\n');
    Ok(())
}

fn common_keys<M: SerializeMap>(object: &mut M, entry: &Entry<'_>) -> Result<(), M::Error> {
    let record = entry.record;
    object.serialize_entry("packet", &record.packet)?;
    // A float would lose the last digits of the time.
    object.serialize_entry("time", &entry.seconds().as_deref().map(Verbatim))?;
    object.serialize_entry("connection", &entry.connection())?;
    object.serialize_entry("server", &entry.server())?;
    if record.session > 0 {
        object.serialize_entry("session", &record.session)?;
    }
    object.serialize_entry("channel", &record.channel)?;
    object.serialize_entry("actor", &record.actor.map(Id))?;
    object.serialize_entry("class", &record.class.as_deref())?;
    if let Some(Subobject { id, name, class }) = &record.subobject {
        let subobject =
            SubobjectKeys { id: Id(*id), name: name.as_deref(), class: class.as_deref() };
        object.serialize_entry("subobject", &subobject)?;
    }
    object.serialize_entry("type", entry.name)?;
    if let Some(name) = &record.name {
        object.serialize_entry("name", &**name)?;
    }
    entry.marks().try_for_each(|mark| object.serialize_entry(mark, &true))?;
    record.reason.iter().try_for_each(|reason| object.serialize_entry("reason", &**reason))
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
fn value_keys<M: SerializeMap>(
    object: &mut M,
    key: &str,
    layout: &Layout,
    value: &Value,
) -> Result<(), M::Error> {
    object.serialize_entry(key, &layout.shown_view(value))?;
    if !layout.shows_exactly(value) {
        object.serialize_entry("wire", &layout.wire_view(value))?;
    }
    Ok(())
}

#[derive(serde::Serialize)]
struct Fault {
    bit: usize,
    clause: &'static str,
}

/// A shortcut past the schema for the commonest message, in which every player's integers are
/// shown as they are.
#[derive(serde::Serialize)]
struct PlainSync<'a> {
    players: Vec<PlainPlayer<'a>>,
}

#[derive(serde::Serialize)]
struct PlainPlayer<'a> {
    uid: Digits,
    location: [i64; 3],
    yaw: Verbatim<'a>,
}

impl<'a> PlainSync<'a> {
    fn of(players: &[Player<PackedVector>], standard: &'a Standard) -> Option<Self> {
        /// Well below the size at which a writer stops scaling.
        const FAR: u64 = 1 << 50;
        let mut plain = Vec::with_capacity(players.len());
        for player in players {
            let PackedVector::Scaled(location) = player.location else { return None };
            if location.iter().any(|int| int.unsigned_abs() >= FAR) {
                return None;
            }
            let yaw = Verbatim(&standard.yaw(player.yaw).text);
            plain.push(PlainPlayer { uid: Digits(player.uid), location, yaw });
        }
        Some(Self { players: plain })
    }
}

/// An integer as a string.
struct Digits(u64);

impl Serialize for Digits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(itoa::Buffer::new().format(self.0))
    }
}

/// JSON that is already text. It reaches [`VerbatimBytes`] as bytes, which nothing else does.
struct Verbatim<'a>(&'a str);

impl Serialize for Verbatim<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_bytes())
    }
}

struct VerbatimBytes;

impl serde_json::ser::Formatter for VerbatimBytes {
    fn write_byte_array<W: ?Sized + Write>(&mut self, out: &mut W, bytes: &[u8]) -> io::Result<()> {
        out.write_all(bytes)
    }
}
