//! Movement on bitter's manual API, as 4.27 or 5.7 sends it: three refills for a pawn, no branch
//! on a header or an angle's flag, and no canonical checks.

use std::hint::select_unpredictable as select;

use bitter::{BitReader, LittleEndianReader};
use posewire::{Movement, MovementSettings, PackedVector};

use super::max_bits;

/// A refill within eight bytes of the end is slow, so a short input is read from a padded copy.
#[inline(always)]
pub fn movement<const UE5: bool>(bytes: &[u8], settings: MovementSettings) -> Option<Movement> {
    let mut padded = [0; 48];
    let mut input = bytes;
    if let Some(start) = padded.get_mut(..bytes.len()) {
        start.copy_from_slice(bytes);
        input = &padded;
    }
    let reader = &mut LittleEndianReader::new(input);
    let velocity_bits = max_bits(settings.velocity_scale);
    let flags = take(reader, if UE5 { 4 } else { 2 })?;
    let mut movement = Movement::default();
    movement.sleeping = flags & 1 != 0;
    movement.location = vector::<UE5>(reader, max_bits(settings.location_scale))?;
    movement.rotation = rotator(reader, settings.angle_bits.into())?;
    reader.refill_lookahead();
    movement.velocity = vector::<UE5>(reader, velocity_bits)?;
    if flags & 2 != 0 {
        reader.refill_lookahead();
        movement.angular_velocity = Some(vector::<UE5>(reader, velocity_bits)?);
    }
    if flags & 4 != 0 {
        movement.server_frame = Some(packed_int(reader)?);
    }
    if flags & 8 != 0 {
        movement.physics_handle = Some(packed_int(reader)?);
    }
    if UE5 && take(reader, 1)? != 0 {
        reader.refill_lookahead();
        movement.acceleration = Some(vector::<UE5>(reader, velocity_bits)?);
    }
    reader.has_bits_remaining((input.len() - bytes.len()) * 8).then_some(movement)
}

/// The next `width` bits, up to 56. It refills only if it must.
#[inline(always)]
fn take(reader: &mut LittleEndianReader<'_>, width: u32) -> Option<u64> {
    if reader.lookahead_bits() < width {
        reader.refill_lookahead();
        if reader.lookahead_bits() < width {
            return None;
        }
    }
    let bits = reader.peek(width);
    reader.consume(width);
    Some(bits)
}

/// All the bits that are held.
#[inline(always)]
fn held(reader: &LittleEndianReader<'_>) -> u64 {
    reader.peek(reader.lookahead_bits().min(56))
}

#[inline(always)]
fn consume(reader: &mut LittleEndianReader<'_>, width: u32) -> Option<()> {
    (width <= reader.lookahead_bits()).then(|| reader.consume(width))
}

/// The reader must hold the header, if the bytes do.
#[inline(always)]
fn vector<const UE5: bool>(
    reader: &mut LittleEndianReader<'_>,
    max_bits: u32,
) -> Option<PackedVector> {
    let (width, is_scaled) = if UE5 {
        let header = take(reader, 7)? as u32;
        (header & 63, header >= 64)
    } else {
        let word = held(reader) as u32;
        let is_long = (word & 15) + 16 < max_bits;
        consume(reader, 4 + u32::from(is_long))?;
        (select(is_long, word & 31, word & 15) + 2, true)
    };
    let component = |bits: u64| match UE5 {
        true => (bits as i64) << (64 - width) >> (64 - width),
        false => (bits as i64 & ((1 << width) - 1)) - (1 << (width - 1)),
    };
    let xyz = match width {
        0 => return raw_vector(reader, is_scaled),
        1..=28 => {
            let xy = take(reader, 2 * width)?;
            [xy, xy >> width, take(reader, width)?]
        }
        _ => [wide(reader, width)?, wide(reader, width)?, wide(reader, width)?],
    };
    let xyz = xyz.map(component);
    Some(if is_scaled { PackedVector::Scaled(xyz) } else { PackedVector::Unscaled(xyz) })
}

/// The next 28 to 64 bits.
#[inline(always)]
fn wide(reader: &mut LittleEndianReader<'_>, width: u32) -> Option<u64> {
    Some(take(reader, 28)? | take(reader, width - 28)? << 28)
}

#[inline(always)]
fn raw_vector(reader: &mut LittleEndianReader<'_>, is_double: bool) -> Option<PackedVector> {
    let mut xyz = [0.0; 3];
    for component in &mut xyz {
        let real = match is_double {
            true => f64::from_bits(wide(reader, 64)?),
            false => f32::from_bits(take(reader, 32)? as u32).into(),
        };
        *component = real.is_finite().then_some(real)?;
    }
    Some(match is_double {
        true => PackedVector::Float64(xyz),
        false => PackedVector::Float32(xyz.map(|component| component as f32)),
    })
}

#[inline(always)]
fn rotator(reader: &mut LittleEndianReader<'_>, bits: u32) -> Option<[u16; 3]> {
    if reader.lookahead_bits() < 3 * (bits + 1) {
        reader.refill_lookahead();
    }
    let word = held(reader);
    let mut used = 0;
    let mut steps = [0; 3];
    for step in &mut steps {
        let rest = word >> used;
        let turned = rest & 1 != 0;
        *step = select(turned, rest >> 1 & ((1 << bits) - 1), 0) as u16;
        used += select(turned, bits + 1, 1);
    }
    consume(reader, used).map(|()| steps)
}

#[inline(always)]
fn packed_int(reader: &mut LittleEndianReader<'_>) -> Option<u32> {
    let mut value = 0;
    for shift in [0, 7, 14, 21, 28] {
        let group = take(reader, 8)? as u32;
        value |= group >> 1 << shift;
        if group & 1 == 0 {
            break;
        }
    }
    Some(value)
}
