//! The four types on bitstream-io, as 5.7 sends them: neighbouring flags in one read, strings in
//! bulk, and no canonical checks.

use std::io::{Cursor, ErrorKind, Result, SeekFrom};

use bitstream_io::{BitRead, BitReader, LittleEndian};

use super::generated::{Item, VehicleState, Wheel};
use super::plain::{Bunch, Change, Hit, Inventory, Items, Name, Slot, Text, vector};
use crate::pieces::{bounded_int, groups, optional, packed_int, packed_vector, require, rotator};

/// `limit` is the length of the input, which no string can pass.
#[inline(always)]
fn text(reader: &mut impl BitRead, limit: usize, items: &mut Items) -> Result<Text> {
    let count = reader.read::<32, u32>()? as i32;
    let len = count.unsigned_abs() as usize;
    require(len <= limit)?;
    if count < 0 {
        for _ in 0..len {
            items.wide.push(reader.read::<16, _>()?);
        }
        return Ok(Text::Wide(len));
    }
    let start = items.narrow.len();
    items.narrow.resize(start + len, 0);
    reader.read_bytes(&mut items.narrow[start..])?;
    Ok(Text::Narrow(len))
}

/// The headers in the first `end` bits. A seek is quicker than `skip`, which reads every payload.
#[inline(always)]
pub fn bunches(packet: &[u8], end: usize, max_packet: u16, items: &mut Items) -> Result<()> {
    let reader = &mut BitReader::endian(Cursor::new(packet), LittleEndian);
    let mut at = 0;
    let end = end as u64;
    while at < end {
        reader.seek_bits(SeekFrom::Start(at / 8 * 8))?;
        reader.read_var::<u8>(at as u32 % 8)?;
        let bunch = bunch(reader, max_packet, items)?;
        at = reader.position_in_bits()? + u64::from(bunch.length);
        items.bunches.push(bunch);
    }
    require(at == end)
}

#[inline(always)]
fn bunch(reader: &mut impl BitRead, max_packet: u16, items: &mut Items) -> Result<Bunch> {
    let control: u8 = if reader.read_bit()? { reader.read::<2, _>()? } else { 0 };
    let open = control & 1 != 0;
    let close_reason = optional(control & 2 != 0, || Ok(bounded_int(reader, 15)? as u8))?;
    let delivery: u8 = reader.read::<2, _>()?;
    let reliable = delivery & 2 != 0;
    let channel = packed_int(reader)?;
    let content: u8 = reader.read::<3, _>()?;
    let partial = content & 4 != 0;
    let sequence = optional(reliable, || reader.read::<10, _>())?;
    let fragment: u8 = if partial { reader.read::<3, _>()? } else { 0 };
    let name = optional(reliable || open, || {
        if reader.read_bit()? {
            return Ok(Name::Index(packed_int(reader)?));
        }
        let text = text(reader, max_packet.into(), items)?;
        Ok(Name::Spelled(text, reader.read::<32, u32>()? as i32))
    })?;
    Ok(Bunch {
        open,
        close_reason,
        paused: delivery & 1 != 0,
        reliable,
        channel,
        has_exports: content & 1 != 0,
        has_mapped: content & 2 != 0,
        partial,
        sequence,
        first: fragment & 1 != 0,
        side_data: fragment & 2 != 0,
        last: fragment & 4 != 0,
        name,
        length: bounded_int(reader, 8 * u32::from(max_packet))?,
    })
}

#[inline(always)]
pub fn hit(bytes: &[u8], items: &mut Items) -> Result<Hit> {
    let reader = &mut BitReader::endian(bytes, LittleEndian);
    let head: u8 = reader.read::<6, _>()?;
    let impact = vector(packed_vector::<true>(reader, 20)?);
    let normal: u64 = reader.read::<48, _>()?;
    let damage = f32::from_bits(reader.read::<32, _>()?);
    require(damage.is_finite())?;
    Ok(Hit {
        blocking: head & 1 != 0,
        surface: head >> 3,
        impact,
        normal: [0, 16, 32].map(|shift| (normal >> shift ^ 0x8000) as i16),
        damage,
        victim: optional(head & 2 != 0, || groups::<10>(reader))?,
        bone: optional(head & 4 != 0, || text(reader, bytes.len(), items))?,
    })
}

#[inline(always)]
pub fn vehicle(bytes: &[u8]) -> Result<VehicleState> {
    let reader = &mut BitReader::endian(bytes, LittleEndian);
    let location = vector(packed_vector::<true>(reader, 30)?);
    let rotation = rotator(reader, 16)?;
    let velocity = vector(packed_vector::<true>(reader, 24)?);
    let controls: u16 = reader.read::<13, _>()?;
    let rpm = if controls >> 12 != 0 { reader.read::<14, _>()? } else { 0 };
    let wheels: u32 = reader.read::<28, _>()?;
    let wheel = |bits: u32| Wheel { grounded: bits & 1 != 0, suspension: (bits >> 1 & 63) as u8 };
    Ok(VehicleState {
        location,
        rotation,
        velocity,
        steering: controls as i8,
        gear: (controls >> 8 & 15) as i8 - 8,
        rpm,
        wheels: [0, 7, 14, 21].map(|shift| wheel(wheels >> shift)),
        time: f64::from_bits(reader.read::<64, _>()?),
    })
}

#[inline(always)]
pub fn inventory(bytes: &[u8], items: &mut Items) -> Result<Inventory> {
    let reader = &mut BitReader::endian(bytes, LittleEndian);
    let owner = reader.read::<64, _>()?;
    let revision = packed_int(reader)?;
    let count: u8 = reader.read::<5, _>()?;
    require(count <= 20)?;
    for _ in 0..count {
        let slot = bounded_int(reader, 40)? as u8;
        let change = match reader.read::<2, u8>()? {
            0 => {
                let class = groups::<10>(reader)?;
                let rest: u16 = reader.read::<12, _>()?;
                Change::Added(Item { class, quantity: rest & 1023, rarity: (rest >> 10) as u8 })
            }
            1 => Change::Counted((reader.read::<12, u16>()? as i16) << 4 >> 4),
            2 => Change::Renamed(text(reader, bytes.len(), items)?),
            _ => return Err(ErrorKind::InvalidData.into()),
        };
        items.slots.push(Slot { slot, change });
    }
    Ok(Inventory { owner, revision })
}
