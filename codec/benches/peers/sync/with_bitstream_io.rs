//! The sync message on bitstream-io: fixed widths where it can, and no canonical checks.

use std::io::{Error, ErrorKind, Result};

use bitstream_io::{BitRead, BitReader, BitWrite, BitWriter, LittleEndian};
use posewire::Player;

pub fn decode<const UE5: bool>(bytes: &[u8], players: &mut [Player]) -> Result<usize> {
    let mut reader = BitReader::endian(bytes, LittleEndian);
    let mut count = 0;
    for shift in [0, 7, 14, 21, 28] {
        let group: u8 = reader.read::<8, _>()?;
        count |= usize::from(group >> 1) << shift;
        if group & 1 == 0 {
            break;
        }
    }
    for player in players.get_mut(..count).ok_or(ErrorKind::InvalidData)? {
        if UE5 {
            let header: u32 = reader.read::<7, _>()?;
            if !(65..=96).contains(&header) {
                return Err(Error::from(ErrorKind::Unsupported));
            }
            for component in &mut player.location {
                *component = reader.read_signed_var(header - 64)?;
            }
        } else {
            let mut header: u32 = reader.read::<4, _>()?;
            if header < 4 && reader.read_bit()? {
                header += 16;
            }
            for component in &mut player.location {
                *component = reader.read_var::<u32>(header + 2)? as i32 - (2 << header);
            }
        }
        player.yaw = if reader.read_bit()? { reader.read::<8, _>()? } else { 0 };
        player.uid =
            if reader.read_bit()? { reader.read::<64, _>()? } else { reader.read::<32, _>()? };
    }
    Ok(count)
}

pub fn encode<const UE5: bool>(players: &[Player], buffer: &mut [u8]) -> Result<usize> {
    let capacity = buffer.len();
    let mut writer = BitWriter::endian(buffer, LittleEndian);
    let mut count = players.len();
    while count >= 128 {
        writer.write::<8, _>((count << 1 | 1) as u8)?;
        count >>= 7;
    }
    writer.write::<8, _>((count << 1) as u8)?;
    for player in players {
        if UE5 {
            let significant = player.location.iter().fold(0, |all, c| all | (c ^ c >> 31));
            let width = 33 - significant.leading_zeros();
            writer.write::<7, _>(width | 64)?;
            for component in player.location {
                writer.write_signed_var(width, component)?;
            }
        } else {
            let magnitude = player.location.iter().fold(1, |all, c| all | c.unsigned_abs());
            let header = magnitude.ilog2().min(19);
            writer.write_var(if (4..16).contains(&header) { 4 } else { 5 }, header)?;
            for component in player.location {
                writer.write_var(header + 2, (component + (2 << header)) as u32)?;
            }
        }
        match player.yaw {
            0 => writer.write_bit(false)?,
            yaw => writer.write::<9, _>(u16::from(yaw) << 1 | 1)?,
        }
        if player.uid >> 32 == 0 {
            writer.write::<33, _>(player.uid << 1)?;
        } else {
            writer.write_bit(true)?;
            writer.write::<64, _>(player.uid)?;
        }
    }
    writer.byte_align()?;
    Ok(capacity - writer.into_writer().len())
}
