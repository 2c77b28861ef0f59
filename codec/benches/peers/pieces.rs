//! The engine's small encodings on bitstream-io, from which the larger peers are built.

use std::io::{ErrorKind, Result};

use bitstream_io::BitRead;
use posewire::PackedVector;

#[inline(always)]
pub fn require(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(ErrorKind::InvalidData.into()) }
}

/// Reads a value only if it is there.
#[inline(always)]
pub fn optional<T>(is_present: bool, read: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    Ok(if is_present { Some(read()?) } else { None })
}

/// The low bits at once and then one more, where the engine has a loop.
#[inline(always)]
pub fn bounded_int(reader: &mut impl BitRead, max: u32) -> Result<u32> {
    let width = max.ilog2();
    let low: u32 = reader.read_var(width)?;
    let high = low + (1 << width) < max && reader.read_bit()?;
    Ok(low | u32::from(high) << width)
}

/// Up to `GROUPS` bytes, each a flag for more and seven bits.
#[inline(always)]
pub fn groups<const GROUPS: u32>(reader: &mut impl BitRead) -> Result<u64> {
    let mut value = 0;
    for index in 0..GROUPS {
        let group: u8 = reader.read::<8, _>()?;
        value |= u64::from(group >> 1) << (7 * index);
        if group & 1 == 0 {
            break;
        }
    }
    Ok(value)
}

#[inline(always)]
pub fn packed_int(reader: &mut impl BitRead) -> Result<u32> {
    Ok(groups::<5>(reader)? as u32)
}

#[inline(always)]
pub fn rotator(reader: &mut impl BitRead, bits: u8) -> Result<[u16; 3]> {
    let mut steps = [0; 3];
    for step in &mut steps {
        if reader.read_bit()? {
            *step = match bits {
                8 => reader.read::<8, _>()?,
                16 => reader.read::<16, _>()?,
                _ => reader.read_var(bits.into())?,
            };
        }
    }
    Ok(steps)
}

/// For a `max_bits` of 17 to 32.
#[inline(always)]
pub fn packed_vector<const UE5: bool>(
    reader: &mut impl BitRead,
    max_bits: u32,
) -> Result<PackedVector> {
    let mut xyz = [0; 3];
    if !UE5 {
        let mut header: u32 = reader.read::<4, _>()?;
        if header + 16 < max_bits && reader.read_bit()? {
            header += 16;
        }
        for component in &mut xyz {
            *component = unsigned(reader, header + 2)? as i64 - (2 << header);
        }
        return Ok(PackedVector::Scaled(xyz));
    }
    let header: u32 = reader.read::<7, _>()?;
    let width = header & 63;
    let mode = header >= 64;
    if width == 0 {
        return raw_vector(reader, mode);
    }
    // An unsigned read and two shifts is quicker than `read_signed_var`.
    for component in &mut xyz {
        *component = (unsigned(reader, width)? as i64) << (64 - width) >> (64 - width);
    }
    Ok(if mode { PackedVector::Scaled(xyz) } else { PackedVector::Unscaled(xyz) })
}

/// The narrower read is the quicker.
#[inline(always)]
fn unsigned(reader: &mut impl BitRead, width: u32) -> Result<u64> {
    if width <= 32 { reader.read_var::<u32>(width).map(u64::from) } else { reader.read_var(width) }
}

#[inline(always)]
fn raw_vector(reader: &mut impl BitRead, is_double: bool) -> Result<PackedVector> {
    let mut xyz = [0.0; 3];
    for component in &mut xyz {
        *component = match is_double {
            true => f64::from_bits(reader.read::<64, _>()?),
            false => f32::from_bits(reader.read::<32, _>()?).into(),
        };
        require(component.is_finite())?;
    }
    Ok(match is_double {
        true => PackedVector::Float64(xyz),
        false => PackedVector::Float32(xyz.map(|component| component as f32)),
    })
}
