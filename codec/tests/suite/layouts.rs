//! The codec against the interpreter, on the golden vectors and on their near neighbours.

use posewire::{Bits, Error, MovementSettings, NetVersion, PackedVector, Player, Reader, Writer};
use posewire_spec::{Fault, Layout, Stream};
use serde_json::{Value as Json, json};

use crate::{SCHEMA, VECTORS, noise};

const VERSIONS: [u32; 10] = [17, 22, 23, 24, 25, 26, 27, 34, 35, 43];

/// Writes a value that was read, with any settings of its type.
type Write = Box<dyn Fn(&mut Writer<'_>, &[u32]) -> Result<(), Error>>;
type Place = (&'static str, usize, String);

fn settings(arguments: &[u32]) -> MovementSettings {
    let [location_scale, angle_bits, velocity_scale] = [0, 1, 2].map(|n| arguments[n] as u8);
    MovementSettings { location_scale, angle_bits, velocity_scale }
}

fn read(r: &mut Reader<'_>, name: &str, a: &[u32]) -> Option<Result<(Json, Write), Error>> {
    macro_rules! both {
        ($read:expr, |$w:ident, $v:ident, $a:pat_param| $write:expr) => {
            $read
                .map(|$v| (json!($v), Box::new(move |$w: &mut Writer<'_>, $a: &[u32]| $write) as _))
        };
    }
    let list = |message: posewire::Message<'_>| message.players().collect::<Vec<_>>();
    Some(match name {
        "BoundedInt" => both!(r.bounded_int(a[0]), |w, v, a| w.bounded_int(v, a[0])),
        "PackedInt" => both!(r.packed_int(), |w, v, _| w.packed_int(v)),
        "PackedVector" => {
            both!(r.packed_vector(a[1] as u8), |w, v, a| w.packed_vector(v, a[1] as u8))
        }
        "Angle" => both!(r.angle(a[0] as u8), |w, v, a| w.angle(v, a[0] as u8)),
        "Axis" => both!(r.axis(a[0] as u8), |w, v, a| w.axis(v, a[0] as u8)),
        "Rotator" => both!(r.rotator(a[0] as u8), |w, v, a| w.rotator(v, a[0] as u8)),
        "Yaw" => both!(r.yaw(), |w, v, _| w.yaw(v)),
        "Uid" => both!(r.uid(), |w, v, _| w.uid(v)),
        "SteppedUid" => both!(r.stepped_uid(), |w, v, _| w.stepped_uid(v)),
        "Movement" => both!(r.movement(settings(a)), |w, v, a| w.movement(&v, settings(a))),
        "Player" => both!(r.player::<Player<PackedVector>>(), |w, v, _| w.player(&v)),
        "Players" => both!(r.players().map(list), |w, v, _| w.players(&v)),
        "Sync" => both!(r.sync().map(list), |w, v, _| w.sync(&v))
            .map(|(players, write)| (json!({ "players": players }), write)),
        _ => return None,
    })
}

/// Settings that hold fewer values, so that some of those read are refused.
fn narrower(name: &str, arguments: &[u32]) -> Vec<u32> {
    match (name, arguments) {
        ("PackedVector", _) => vec![1, 9],
        ("Movement", _) => vec![10, 8, 100],
        (_, &[bound]) => vec![bound.saturating_sub(1).max(1)],
        _ => Vec::new(),
    }
}

fn layout(name: &str, arguments: &[u32], version: u32) -> Layout {
    let list = format!("{arguments:?}").replace('[', "(").replace(']', ")").replace("()", "");
    SCHEMA.layout(&format!("{name}{list}"), version).unwrap()
}

fn ours(error: Error) -> Place {
    (error.kind().name(), error.bit_offset(), error.clause().to_owned())
}

fn theirs(fault: Fault) -> Place {
    (fault.kind.name(), fault.bit_offset, fault.clause)
}

struct Type<'a> {
    name: &'a str,
    arguments: Vec<u32>,
    layout: Layout,
}

impl Type<'_> {
    /// Reads some bits both ways, and gives the value if there is one.
    fn read(&self, bits: Bits<'_>) -> Option<(Json, Write)> {
        let (bytes, start) = bits.as_raw();
        let version = self.layout.net_version();
        let stream = Stream::new(bytes, start, Some(bits.len())).unwrap().open_ended();
        let expected = self.layout.read(stream).map_err(theirs);
        let expected = expected.map(|it| (it.value, it.bits, it.noncanonical.map(theirs)));
        let mut reader = Reader::new(bits, NetVersion(version));
        let value = read(&mut reader, self.name, &self.arguments).unwrap();
        let found = value.as_ref().map_err(|&error| ours(error)).map(|(json, _)| {
            let value = self.layout.from_wire_json(json).unwrap();
            (value, reader.position(), reader.noncanonical().map(ours))
        });
        assert_eq!(found, expected, "{} at version {version}: {bits}", self.layout.name());
        value.ok()
    }

    fn write(&self, (json, write): &(Json, Write), offset: usize) {
        let Ok(value) = self.layout.from_wire_json(json) else { return };
        let expected = self.layout.write(&value).map(|it| (it.bytes, it.bits)).map_err(theirs);
        let version = NetVersion(self.layout.net_version());
        let mut buffer = vec![0xff; expected.as_ref().map_or(9_000, |(bytes, _)| bytes.len()) + 70];
        let mut writer = Writer::at(&mut buffer, offset, version);
        let written = write(&mut writer, &self.arguments).map_err(ours).map(|()| writer.finish());
        let written = written.map(|bits| (bits.bytes().collect(), bits.len()));
        assert_eq!(written, expected, "{} at {version:?}: {json}", self.layout.name());
        let Ok((_, bits)) = written else { return };
        let before = buffer[0] | 0xff << offset;
        let after = &buffer[(offset + bits).div_ceil(8)..];
        assert!(before == 0xff && after.iter().all(|&byte| byte == 0xff), "{json}");
        let mut measuring = Writer::measuring(version);
        assert_eq!(write(&mut measuring, &self.arguments).map(|()| measuring.position()), Ok(bits));
    }
}

/// Each vector of a type that the codec has, and its bits.
fn each_vector(mut check: impl FnMut(usize, &Type<'_>, Bits<'_>)) {
    let mut count = 0;
    for input in VECTORS.iter().filter(|vector| vector.op == "decode").map(|vector| &vector.input) {
        let name = input["type"].as_str().unwrap();
        let number = |key| input[key].as_u64();
        let arguments: Vec<u32> = serde_json::from_value(input["args"].clone()).unwrap();
        if read(&mut Reader::new(&[], NetVersion(0)), name, &arguments).is_none() {
            continue;
        }
        let bytes = hex::decode(input["hex"].as_str().unwrap()).unwrap();
        let bits = Bits::from(&bytes).skip(number("offset").unwrap() as usize).unwrap();
        let bits = bits.take(number("bits").map_or(bits.len(), |len| len as usize)).unwrap();
        let layout = layout(name, &arguments, number("net_version").unwrap() as u32);
        check(count, &Type { name, arguments, layout }, bits);
        count += 1;
    }
    assert!(count > 400, "only {count} vectors were found");
}

/// The bits at an offset, among others. With room after them, a fast path is taken.
fn embedded(bits: Bits<'_>, offset: usize) -> Vec<u8> {
    let mut bytes = noise(bits.len() / 8 + 64);
    Writer::at(&mut bytes, offset, NetVersion(0)).splice(bits).unwrap();
    bytes
}

#[test]
fn every_vector_reads_alike_whole_cut_and_damaged() {
    each_vector(|index, ty, bits| {
        ty.read(bits);
        let offset = index % 8;
        let len = bits.len();
        let mut bytes = embedded(bits, offset);
        ty.read(Bits::new(&bytes, offset, len + 400).unwrap());
        let stride = len / if len > 400 { 2 } else { 16 } + 1;
        for at in (index % stride..len).step_by(stride) {
            ty.read(Bits::new(&bytes, offset, at).unwrap());
            bytes[(offset + at) / 8] ^= 1 << ((offset + at) % 8);
            let damaged = ty.read(Bits::new(&bytes, offset, len + at % 2 * 400).unwrap());
            damaged.inspect(|value| ty.write(value, at % 8));
            bytes[(offset + at) / 8] ^= 1 << ((offset + at) % 8);
        }
    });
}

#[test]
fn every_value_is_written_alike_at_any_version_and_with_narrower_settings() {
    each_vector(|index, ty, bits| {
        let Some(value) = ty.read(bits) else { return };
        for arguments in [ty.arguments.clone(), narrower(ty.name, &ty.arguments)] {
            let layout = layout(ty.name, &arguments, 0);
            for version in VERSIONS.into_iter().step_by(if bits.len() > 400 { 9 } else { 1 }) {
                let ty = Type {
                    name: ty.name,
                    arguments: arguments.clone(),
                    layout: layout.at(version),
                };
                ty.write(&value, (index + version as usize) % 8);
                ty.read(bits);
            }
        }
    });
}

#[test]
fn every_way_of_reading_a_message_gives_the_same() {
    each_vector(|index, ty, bits| {
        let bytes = embedded(bits, index % 8);
        let version = NetVersion(ty.layout.net_version());
        let bits = Bits::new(&bytes, index % 8, bits.len()).unwrap();
        let message = posewire::decode(bits, version);
        let players = message.map(|message| message.players().collect::<Vec<_>>());
        let mut slots = vec![Player::default(); bits.len() / 44];
        let copied = posewire::decode_into(bits, version, &mut slots).map(|slots| slots.to_vec());
        assert_eq!(copied, players);
        let Ok(message) = message else { return };
        let strict = Reader::new(bits, version).strict().sync_into(&mut slots).map(|it| it.len());
        assert_eq!(strict, message.noncanonical().map_or(Ok(message.len()), Err));
        assert_eq!(message.is_empty(), slots[..message.len()].is_empty());
    });
}
