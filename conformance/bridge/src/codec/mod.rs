//! The generated codec, driven through its public API by a type's name.

mod compiled;
pub mod framing;
mod pieces;

use posewire::{
    Bits, Error, Message, Movement, MovementSettings, NetVersion, PackedVector, Player, Reader,
    Writer,
};
use posewire_spec::{Encoded, Layout, Precision, Stream, Value};
use serde_json::{Value as Json, json};

use crate::{Implementation, Problem, Reading};

/// The `posewire` crate.
#[derive(Clone, Copy, Debug)]
pub struct Codec;

impl Implementation for Codec {
    fn read(&self, layout: &Layout, stream: Stream<'_>) -> Option<Result<Reading, Problem>> {
        if is_compiled(layout) {
            return Some(compiled::read(layout, stream));
        }
        let mut reader = Reader::new(bits_of(stream), version(layout));
        let json = read(&mut reader, layout)?.and_then(|json| reader.finish().map(|()| json));
        Some(match json {
            Ok(json) => Ok(Reading {
                value: layout.from_wire_json(&json).ok()?,
                bits: reader.position(),
                noncanonical: reader.noncanonical().map(Problem::from),
            }),
            Err(error) => Err(error.into()),
        })
    }

    fn write(
        &self,
        layout: &Layout,
        value: &Value,
        offset: usize,
    ) -> Option<Result<Encoded, Problem>> {
        if is_compiled(layout) {
            // Only the interpreter writes these.
            return Some(layout.write(value).map_err(Problem::from));
        }
        let json = layout.to_wire_json(value);
        let version = version(layout);
        let mut measuring = Writer::measuring(version);
        if let Err(error) = write(&mut measuring, layout, &json)? {
            return Some(Err(error.into()));
        }
        let mut buffer = vec![0xff; (offset + measuring.position()).div_ceil(8)];
        let mut writer = Writer::at(&mut buffer, offset, version);
        let result = write(&mut writer, layout, &json)?.map_err(Problem::from);
        let bits = writer.finish();
        Some(result.map(|()| Encoded::new(bits.bytes().collect(), bits.len())))
    }
}

fn is_compiled(layout: &Layout) -> bool {
    let is_of_a_class = layout.declared().is_some_and(|(name, _)| name.contains(['<', '.']));
    let has_no_code = || read(&mut Reader::new(&[], NetVersion(0)), layout).is_none();
    is_of_a_class || standard(layout).is_some() && has_no_code()
}

/// A stream as the codec takes it.
pub fn bits_of(stream: Stream<'_>) -> Bits<'_> {
    let (bytes, start, len) = stream.parts();
    let bits = match len {
        Some(len) => Bits::new(bytes, start, len),
        None => Bits::from(bytes).skip(start),
    };
    bits.expect("a stream lies within its bytes")
}

/// The codec's quantisers, and the kind of loss.
pub fn quantize(
    layout: &Layout,
    reals: &[f64],
    precision: Precision,
) -> Option<(Value, Option<&'static str>)> {
    let (json, loss) = if let Some((scale, max_bits)) = vector_settings(layout) {
        let xyz = <[f64; 3]>::try_from(reals).ok()?;
        let version = version(layout);
        let quantized = match precision {
            Precision::Single => {
                PackedVector::quantize(xyz.map(|real| real as f32), scale, max_bits, version)
            }
            Precision::Double => PackedVector::quantize(xyz, scale, max_bits, version),
        };
        (vector_json(layout, quantized.value), quantized.loss)
    } else if standard(layout)?.0 == "NetQuantizeNormal" {
        let range = i16::MIN.into()..=i16::MAX.into();
        let quantize = |real| posewire::quantize_fixed(real, pieces::NORMAL_SCALE, range.clone());
        let xyz = <[f64; 3]>::try_from(reals).ok()?.map(quantize);
        (json!(xyz.map(|each| each.value)), xyz.iter().find_map(|each| each.loss))
    } else {
        let bits = angle_bits(layout)?;
        let angles: Vec<_> =
            reals.iter().map(|&real| posewire::quantize_angle(real, bits)).collect();
        let steps = match &angles[..] {
            [only] => json!(only.value),
            all => all.iter().map(|angle| angle.value).collect(),
        };
        (steps, angles.iter().find_map(|angle| angle.loss))
    };
    Some((layout.from_wire_json(&json).ok()?, loss.map(posewire::ErrorKind::name)))
}

/// The real numbers that the codec gives for a value.
pub fn dequantize(layout: &Layout, value: &Value) -> Option<Json> {
    let json = layout.to_wire_json(value);
    if let Some((scale, _)) = vector_settings(layout) {
        return Some(json!(vector(&json)?.to_floats(scale)));
    }
    if standard(layout)?.0 == "NetQuantizeNormal" {
        let scale = f64::from(pieces::NORMAL_SCALE);
        return Some(json!(triple(&json, |step| Some(step.as_f64()? / scale))?));
    }
    let degrees = |step: &Json| Some(posewire::angle_to_degrees(int(step)?, angle_bits(layout)?));
    Some(if json.is_array() { json!(triple(&json, degrees)?) } else { json!(degrees(&json)?) })
}

/// The type's name and arguments, unless it is a user's, whose name may be any of ours.
fn standard(layout: &Layout) -> Option<(&str, Vec<i64>)> {
    layout.declared().filter(|_| layout.is_standard())
}

/// The codec has one vector type, so a type that names its dialect is reached by the version.
fn version(layout: &Layout) -> NetVersion {
    match standard(layout) {
        Some(("Ue4Vector", _)) => NetVersion::UE4_27,
        Some(("Ue5Vector", _)) => NetVersion::UE5_7,
        _ => NetVersion(layout.net_version()),
    }
}

/// A vector type's scale and `max_bits`.
fn vector_settings(layout: &Layout) -> Option<(u32, u8)> {
    let (name, arguments) = standard(layout)?;
    let max_bits = match (name, &arguments[..]) {
        ("PackedVector" | "Ue4Vector", &[_, max_bits]) => max_bits as u8,
        ("NetQuantize", []) => return Some((1, 20)),
        ("NetQuantize10", []) => return Some((10, 24)),
        ("NetQuantize100", []) => return Some((100, 30)),
        ("MovementVector", [..10]) => 24,
        ("MovementVector", [..100]) => 27,
        ("MovementVector" | "Ue5Vector", [_]) => 30,
        _ => return None,
    };
    Some((arguments[0] as u32, max_bits))
}

fn vector_json(layout: &Layout, vector: PackedVector) -> Json {
    match standard(layout) {
        Some(("Ue4Vector", _)) => json!(vector)["scaled"].take(),
        _ => json!(vector),
    }
}

fn angle_bits(layout: &Layout) -> Option<u8> {
    match standard(layout)? {
        ("Yaw", _) => Some(8),
        ("Angle" | "Axis" | "Rotator", arguments) => Some(*arguments.first()? as u8),
        _ => None,
    }
}

fn settings(arguments: &[i64]) -> Option<MovementSettings> {
    let [location_scale, angle_bits, velocity_scale] =
        <[i64; 3]>::try_from(arguments).ok()?.map(|n| n as u8);
    Some(MovementSettings { location_scale, angle_bits, velocity_scale })
}

fn read(reader: &mut Reader<'_>, layout: &Layout) -> Option<Result<Json, Error>> {
    fn to_json(value: Result<impl serde::Serialize, Error>) -> Result<Json, Error> {
        value.map(|value| json!(value))
    }
    let players = |message: Message<'_>| message.players().collect::<Vec<_>>();
    let (name, arguments) = standard(layout)?;
    Some(match (name, &arguments[..]) {
        ("BoundedInt", &[max]) => to_json(reader.bounded_int(max as u32)),
        ("PackedInt", []) => to_json(reader.packed_int()),
        ("Angle", &[bits]) => to_json(reader.angle(bits as u8)),
        ("Axis", &[bits]) => to_json(reader.axis(bits as u8)),
        ("Yaw", []) => to_json(reader.yaw()),
        ("Rotator", &[bits]) => to_json(reader.rotator(bits as u8)),
        ("Uid", []) => to_json(reader.uid()),
        ("SteppedUid", []) => to_json(reader.stepped_uid()),
        ("Movement", _) => to_json(reader.movement(settings(&arguments)?)),
        ("Player", []) => to_json(reader.player::<Player<PackedVector>>()),
        ("Players", []) => to_json(reader.players().map(players)),
        ("Sync", []) => reader.sync().map(|message| json!({ "players": players(message) })),
        _ if framing::has(layout) => framing::read(reader, layout)?,
        _ if vector_settings(layout).is_none() => pieces::read(reader, name)?,
        _ => reader.packed_vector(vector_settings(layout)?.1).map(|xyz| vector_json(layout, xyz)),
    })
}

fn write(writer: &mut Writer<'_>, layout: &Layout, json: &Json) -> Option<Result<(), Error>> {
    let (name, arguments) = standard(layout)?;
    Some(match (name, &arguments[..]) {
        ("BoundedInt", &[max]) => writer.bounded_int(int(json)?, max as u32),
        ("PackedInt", []) => writer.packed_int(int(json)?),
        ("Angle", &[bits]) => writer.angle(int(json)?, bits as u8),
        ("Axis", &[bits]) => writer.axis(int(json)?, bits as u8),
        ("Yaw", []) => writer.yaw(int(json)?),
        ("Rotator", &[bits]) => writer.rotator(triple(json, int)?, bits as u8),
        ("Uid", []) => writer.uid(int(json)?),
        ("SteppedUid", []) => writer.stepped_uid(int(json)?),
        ("Movement", _) => writer.movement(&movement(json)?, settings(&arguments)?),
        ("Player", []) => writer.player(&player(json)?),
        ("Players", []) => writer.players(&players(json)?),
        ("Sync", []) => writer.sync(&players(&json["players"])?),
        _ if framing::has(layout) => framing::write(writer, layout, json)?,
        _ if vector_settings(layout).is_none() => pieces::write(writer, name, json)?,
        _ => writer.packed_vector(vector(json)?, vector_settings(layout)?.1),
    })
}

fn int<T: TryFrom<i128>>(json: &Json) -> Option<T> {
    json.as_i64().map(i128::from).or_else(|| json.as_str()?.parse().ok())?.try_into().ok()
}

fn triple<T>(json: &Json, each: impl Fn(&Json) -> Option<T>) -> Option<[T; 3]> {
    Some([each(&json[0])?, each(&json[1])?, each(&json[2])?])
}

fn vector(json: &Json) -> Option<PackedVector> {
    let bits = |json: &Json| u64::from_str_radix(json.as_str()?.strip_prefix("0x")?, 16).ok();
    if json.is_array() {
        return triple(json, int).map(PackedVector::Scaled);
    }
    let (form, xyz) = json.as_object()?.iter().next()?;
    Some(match form.as_str() {
        "scaled" => PackedVector::Scaled(triple(xyz, int)?),
        "unscaled" => PackedVector::Unscaled(triple(xyz, int)?),
        "float32" => {
            PackedVector::Float32(triple(xyz, bits)?.map(|bits| f32::from_bits(bits as u32)))
        }
        _ => PackedVector::Float64(triple(xyz, bits)?.map(f64::from_bits)),
    })
}

fn player(json: &Json) -> Option<Player<PackedVector>> {
    Some(Player {
        uid: int(&json["uid"])?,
        location: vector(&json["location"])?,
        yaw: int(&json["yaw"])?,
    })
}

fn players(json: &Json) -> Option<Vec<Player<PackedVector>>> {
    json.as_array()?.iter().map(player).collect()
}

fn movement(json: &Json) -> Option<Movement> {
    let mut movement = Movement::default();
    movement.sleeping = json["sleeping"].as_bool()?;
    movement.location = vector(&json["location"])?;
    movement.rotation = triple(&json["rotation"], int)?;
    movement.velocity = vector(&json["velocity"])?;
    movement.angular_velocity = vector(&json["angular_velocity"]);
    movement.server_frame = int(&json["server_frame"]);
    movement.physics_handle = int(&json["physics_handle"]);
    movement.acceleration = vector(&json["acceleration"]);
    Some(movement)
}
