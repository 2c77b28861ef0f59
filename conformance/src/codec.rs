//! The generated codec, driven through its public API by a type's name.

use posewire::{
    Error, Message, Movement, MovementSettings, NetVersion, PackedVector, Player, Reader, Writer,
};
use posewire_spec::{Layout, Value};
use serde_json::{Value as Json, json};

use crate::{Implementation, Input, Problem, Reading, Written};

/// The `posewire` crate.
#[derive(Clone, Copy, Debug)]
pub struct Codec;

impl Implementation for Codec {
    fn read(&self, layout: &Layout, input: Input<'_>) -> Option<Result<Reading, Problem>> {
        let mut reader = Reader::new(input.bits(), NetVersion(layout.net_version()));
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
    ) -> Option<Result<Written, Problem>> {
        let (json, version) = (layout.to_wire_json(value), NetVersion(layout.net_version()));
        let mut measuring = Writer::measuring(version);
        if let Err(error) = write(&mut measuring, layout, &json)? {
            return Some(Err(error.into()));
        }
        let mut buffer = vec![0xff; (offset + measuring.position()).div_ceil(8)];
        let mut writer = Writer::at(&mut buffer, offset, version);
        let result = write(&mut writer, layout, &json)?.map_err(Problem::from);
        let bits = writer.finish();
        Some(result.map(|()| Written { bytes: bits.bytes().collect(), bits: bits.len() }))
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
    let (name, arguments) = layout.declared()?;
    Some(match (name, &arguments[..]) {
        ("BoundedInt", &[max]) => to_json(reader.bounded_int(max as u32)),
        ("PackedInt", []) => to_json(reader.packed_int()),
        ("PackedVector", &[_, max_bits]) => to_json(reader.packed_vector(max_bits as u8)),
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
        _ => return None,
    })
}

fn write(writer: &mut Writer<'_>, layout: &Layout, json: &Json) -> Option<Result<(), Error>> {
    let (name, arguments) = layout.declared()?;
    Some(match (name, &arguments[..]) {
        ("BoundedInt", &[max]) => writer.bounded_int(int(json)?, max as u32),
        ("PackedInt", []) => writer.packed_int(int(json)?),
        ("PackedVector", &[_, max_bits]) => writer.packed_vector(vector(json)?, max_bits as u8),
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
        _ => return None,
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
