//! The value in a record: as the schema has it, and laid out in rows. Only this file and `plain`
//! know the types that the decoder reads with the codec.

use std::borrow::Cow;
use std::io;

use posewire::{Movement, MovementSettings, NetVersion, PackedVector, Player, angle_to_degrees};
use posewire_spec::{Layout, Precision, Value};

use super::plain::{PlainMovement, PlainSync};
use super::standard::{Degrees, Standard, Type};

/// A value of any type, or of one that the decoder reads with the codec.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    Value(&'a Layout, &'a Value),
    /// A value that is already JSON.
    Json(&'a str),
    Players(&'a [Player<PackedVector>]),
    Movement(&'a Movement, MovementSettings),
}

/// A value as JSON shows it.
pub enum Shown<'a> {
    Value(Cow<'a, Layout>, Cow<'a, Value>),
    Json(&'a str),
    Sync(PlainSync<'a>),
    Movement(PlainMovement<'a>),
}

/// The cells that differ between one record's rows, in centimetres and degrees.
#[derive(Default)]
pub struct Row<'a> {
    pub uid: Option<u64>,
    pub location: Option<Location>,
    pub rotation: Option<Rotation<'a>>,
    pub velocity: Option<[f64; 3]>,
}

pub enum Location {
    Whole([i64; 3]),
    Real([f64; 3]),
}

pub enum Rotation<'a> {
    Yaw(&'a Degrees),
    /// Pitch, yaw and roll.
    Full([f64; 3]),
}

impl<'a> Content<'a> {
    pub fn shown(self, standard: &'a Standard, version: NetVersion) -> io::Result<Shown<'a>> {
        let typed = |ty, value| {
            Ok(Shown::Value(Cow::Owned(standard.layout(ty, version)?), Cow::Owned(value)))
        };
        match self {
            Self::Value(layout, value) => {
                Ok(Shown::Value(Cow::Borrowed(layout), Cow::Borrowed(value)))
            }
            Self::Json(json) => Ok(Shown::Json(json)),
            Self::Players(players) => match PlainSync::of(players, standard) {
                Some(plain) => Ok(Shown::Sync(plain)),
                None => typed(Type::Sync, sync_value(players)),
            },
            Self::Movement(movement, settings) => {
                match PlainMovement::of(movement, settings, version) {
                    Some(plain) => Ok(Shown::Movement(plain)),
                    None => typed(Type::Movement(settings), movement_value(movement)),
                }
            }
        }
    }

    pub fn rows(self, standard: &Standard, mut write: impl FnMut(Row<'_>)) {
        match self {
            Self::Value(..) | Self::Json(_) | Self::Players([]) => write(Row::default()),
            Self::Players(players) => {
                players.iter().for_each(|player| write(player_row(player, standard)));
            }
            Self::Movement(movement, settings) => write(movement_row(movement, settings)),
        }
    }

    /// The value as text, if its row has no columns for it.
    pub fn outside_columns(self) -> Option<String> {
        match self {
            Self::Value(layout, value) => serde_json::to_string(&layout.shown_view(value)).ok(),
            Self::Json(json) => Some(json.to_owned()),
            Self::Players(_) | Self::Movement(..) => None,
        }
    }
}

/// A player's location is in whole centimetres, so its integers need no scaling.
fn player_row<'a>(player: &Player<PackedVector>, standard: &'a Standard) -> Row<'a> {
    let location = match player.location {
        PackedVector::Scaled(ints) | PackedVector::Unscaled(ints) => Location::Whole(ints),
        floats => Location::Real(floats.to_floats(1)),
    };
    Row {
        uid: Some(player.uid),
        location: Some(location),
        rotation: Some(Rotation::Yaw(standard.yaw(player.yaw))),
        velocity: None,
    }
}

fn movement_row(movement: &Movement, settings: MovementSettings) -> Row<'static> {
    let rotation = movement.rotation.map(|step| angle_to_degrees(step, settings.angle_bits));
    Row {
        uid: None,
        location: Some(Location::Real(movement.location.to_floats(settings.location_scale.into()))),
        rotation: Some(Rotation::Full(rotation)),
        velocity: Some(movement.velocity.to_floats(settings.velocity_scale.into())),
    }
}

/// The schema's `Sync`. Here and below, fields and alternatives are in the schema's order.
fn sync_value(players: &[Player<PackedVector>]) -> Value {
    let player = |player: &Player<PackedVector>| {
        let Player { uid, location, yaw } = *player;
        Value::items([vector_value(location), Value::int(yaw.into()), Value::int(uid.into())])
    };
    Value::items([Value::items(players.iter().map(player))])
}

fn movement_value(movement: &Movement) -> Value {
    let number = |number: u32| Value::int(number.into());
    Value::items([
        Value::int(movement.sleeping.into()),
        vector_value(movement.location),
        Value::items(movement.rotation.map(|step| Value::int(step.into()))),
        vector_value(movement.velocity),
        movement.angular_velocity.map_or(Value::ABSENT, vector_value),
        movement.server_frame.map_or(Value::ABSENT, number),
        movement.physics_handle.map_or(Value::ABSENT, number),
        movement.acceleration.map_or(Value::ABSENT, vector_value),
    ])
}

fn vector_value(vector: PackedVector) -> Value {
    let int = |int: i64| Value::int(int.into());
    let single = |real: f32| Value::real(Precision::Single, real.into());
    let double = |real: f64| Value::real(Precision::Double, real);
    let (alternative, components) = match vector {
        PackedVector::Scaled(ints) => (0, ints.map(int)),
        PackedVector::Unscaled(ints) => (1, ints.map(int)),
        PackedVector::Float32(reals) => (2, reals.map(single)),
        PackedVector::Float64(reals) => (3, reals.map(double)),
    };
    Value::choice(alternative, Value::items(components))
}

#[cfg(test)]
mod tests {
    use posewire::Reader;
    use posewire_spec::Schema;
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_plain_movement_is_shown_as_the_schema_shows_it() {
        let schema = Schema::standard();
        let mut random = Pcg64::seed_from_u64(3);
        let mut plain = 0;
        let all_settings = [[100, 8, 1], [10, 16, 100], [1, 8, 10]];
        for (version, [location_scale, angle_bits, velocity_scale]) in
            [17, 23, 43].into_iter().flat_map(|version| all_settings.map(|it| (version, it)))
        {
            let name = format!("Movement({location_scale},{angle_bits},{velocity_scale})");
            let layout = schema.layout(&name, version).unwrap();
            let settings = MovementSettings { location_scale, angle_bits, velocity_scale };
            for _ in 0..300 {
                let bytes: [u8; 160] = random.random();
                let mut reader = Reader::new(&bytes, NetVersion(version)).strict();
                let Ok(movement) = reader.movement(settings) else { continue };
                let shortcut = PlainMovement::of(&movement, settings, NetVersion(version));
                let Some(shortcut) = shortcut else { continue };
                let value = movement_value(&movement);
                let mut text = Vec::new();
                shortcut.write(&mut text).unwrap();
                let expected = serde_json::to_string(&layout.shown_view(&value)).unwrap();
                assert_eq!(String::from_utf8(text).unwrap(), expected, "{name} at {version}");
                assert!(layout.shows_exactly(&value), "{expected}");
                plain += 1;
            }
        }
        assert!(plain > 100, "{plain}");
    }

    #[test]
    fn each_field_lands_under_its_own_name() {
        let schema = Schema::standard();
        let mut movement = Movement::default();
        movement.sleeping = true;
        movement.location = PackedVector::Scaled([1, 2, 3]);
        movement.rotation = [4, 5, 6];
        movement.velocity = PackedVector::Unscaled([7, 8, 9]);
        movement.angular_velocity = Some(PackedVector::Float32([0.5, 1.5, 2.5]));
        movement.server_frame = Some(10);
        movement.physics_handle = Some(11);
        movement.acceleration = Some(PackedVector::Float64([3.5, 4.5, 5.5]));
        let by_name = json!({
            "sleeping": true,
            "location": { "scaled": [1, 2, 3] },
            "rotation": [4, 5, 6],
            "velocity": { "unscaled": [7, 8, 9] },
            "angular_velocity": { "float32": [0.5, 1.5, 2.5] },
            "server_frame": 10,
            "physics_handle": 11,
            "acceleration": { "float64": [3.5, 4.5, 5.5] },
        });
        let layout = schema.layout("Movement(100,8,1)", 43).unwrap();
        assert_eq!(movement_value(&movement), layout.from_wire_json(&by_name).unwrap());

        let players = [Player { uid: 7, location: movement.location, yaw: 64 }];
        let by_name =
            json!({ "players": [{ "uid": 7, "location": { "scaled": [1, 2, 3] }, "yaw": 64 }] });
        let layout = schema.layout("Sync", 43).unwrap();
        assert_eq!(sync_value(&players), layout.from_wire_json(&by_name).unwrap());
    }
}
