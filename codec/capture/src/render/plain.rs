//! Shortcuts past the schema for the two commonest values, when their integers need only scaling.

use std::io;

use posewire::{
    Dialect, Movement, MovementSettings, NetVersion, PackedVector, Player, angle_to_degrees,
};
use serde::{Serialize, Serializer};

use super::standard::Standard;
use super::verbatim::{Digits, Object, Verbatim};

/// Below this, an integer comes back the same from being divided by its scale and quantised again.
const FAR: u64 = 1 << 49;
/// The same for an engine that scales in `f32`.
const FAR_FOR_SINGLES: u64 = 1 << 21;

#[derive(Serialize)]
pub struct PlainSync<'a> {
    players: Vec<PlainPlayer<'a>>,
}

#[derive(Serialize)]
struct PlainPlayer<'a> {
    uid: Digits,
    location: [i64; 3],
    yaw: Verbatim<'a>,
}

pub struct PlainMovement<'a> {
    movement: &'a Movement,
    settings: MovementSettings,
}

impl<'a> PlainSync<'a> {
    pub fn of(players: &[Player<PackedVector>], standard: &'a Standard) -> Option<Self> {
        let mut plain = Vec::with_capacity(players.len());
        for player in players {
            let location = plain_integers(player.location, FAR)?;
            let yaw = Verbatim(&standard.yaw(player.yaw).text);
            plain.push(PlainPlayer { uid: Digits(player.uid), location, yaw });
        }
        Some(Self { players: plain })
    }
}

impl<'a> PlainMovement<'a> {
    pub fn of(
        movement: &'a Movement,
        settings: MovementSettings,
        version: NetVersion,
    ) -> Option<Self> {
        let far = if version.dialect() == Dialect::Ue4 { FAR_FOR_SINGLES } else { FAR };
        let vectors = [movement.location, movement.velocity].into_iter();
        let mut vectors = vectors.chain(movement.angular_velocity).chain(movement.acceleration);
        vectors.all(|it| plain_integers(it, far).is_some()).then_some(Self { movement, settings })
    }

    pub fn write(&self, text: &mut Vec<u8>) -> io::Result<()> {
        let Self { movement, settings } = self;
        let scaled = |vector: PackedVector, scale: u8| vector.to_floats(scale.into()).map(Real);
        let rate = |vector| scaled(vector, settings.velocity_scale);
        let degrees = |step| Real(angle_to_degrees(step, settings.angle_bits));
        let mut object = Object::begin(text);
        object.add_any("sleeping", movement.sleeping.then_some(true))?;
        object.add("location", &scaled(movement.location, settings.location_scale))?;
        object.add("rotation", &movement.rotation.map(degrees))?;
        object.add("velocity", &rate(movement.velocity))?;
        object.add_any("angular_velocity", movement.angular_velocity.map(rate))?;
        object.add_any("server_frame", movement.server_frame)?;
        object.add_any("physics_handle", movement.physics_handle)?;
        object.add_any("acceleration", movement.acceleration.map(rate))?;
        object.end();
        Ok(())
    }
}

#[inline]
fn plain_integers(vector: PackedVector, far: u64) -> Option<[i64; 3]> {
    let PackedVector::Scaled(integers) = vector else { return None };
    integers.iter().all(|it| it.unsigned_abs() < far).then_some(integers)
}

/// A number that has no point if it is whole.
struct Real(f64);

impl Serialize for Real {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 {
            whole.serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}
