//! Movement on bitstream-io, as 4.27 or 5.7 sends it, with no canonical checks.

use std::io::Result;

use bitstream_io::{BitRead, BitReader, LittleEndian};
use posewire::{Movement, MovementSettings};

use super::max_bits;
use crate::pieces::{packed_int, packed_vector, rotator};

#[inline(always)]
pub fn movement<const UE5: bool>(bytes: &[u8], settings: MovementSettings) -> Result<Movement> {
    let reader = &mut BitReader::endian(bytes, LittleEndian);
    let velocity_bits = max_bits(settings.velocity_scale);
    let flags: u8 = if UE5 { reader.read::<4, _>()? } else { reader.read::<2, _>()? };
    let mut movement = Movement::default();
    movement.sleeping = flags & 1 != 0;
    movement.location = packed_vector::<UE5>(reader, max_bits(settings.location_scale))?;
    movement.rotation = rotator(reader, settings.angle_bits)?;
    movement.velocity = packed_vector::<UE5>(reader, velocity_bits)?;
    if flags & 2 != 0 {
        movement.angular_velocity = Some(packed_vector::<UE5>(reader, velocity_bits)?);
    }
    if flags & 4 != 0 {
        movement.server_frame = Some(packed_int(reader)?);
    }
    if flags & 8 != 0 {
        movement.physics_handle = Some(packed_int(reader)?);
    }
    if UE5 && reader.read_bit()? {
        movement.acceleration = Some(packed_vector::<UE5>(reader, velocity_bits)?);
    }
    Ok(movement)
}
