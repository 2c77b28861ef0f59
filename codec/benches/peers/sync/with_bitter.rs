//! The sync message on bitter's manual API: three refills a player, the fewest that hold
//! one, with no branch on the data and no canonical checks.

use std::hint::select_unpredictable as select;

use bitter::{BitReader, LittleEndianReader};
use posewire::Player;

pub fn decode<const UE5: bool>(bytes: &[u8], players: &mut [Player]) -> Option<usize> {
    let mut reader = LittleEndianReader::new(bytes);
    let mut count = 0;
    for shift in [0, 7, 14, 21, 28] {
        let group = reader.read_u8()?;
        count |= usize::from(group >> 1) << shift;
        if group & 1 == 0 {
            break;
        }
    }
    for player in players.get_mut(..count)? {
        // While every refill is sure to be full, no length needs a check.
        *player = match reader.unbuffered_bytes_remaining() >= 24 {
            true => record::<UE5, false>(&mut reader)?,
            false => record::<UE5, true>(&mut reader)?,
        };
    }
    Some(count)
}

#[inline(always)]
fn record<const UE5: bool, const NEAR_END: bool>(
    reader: &mut LittleEndianReader<'_>,
) -> Option<Player> {
    let refill = |reader: &mut LittleEndianReader<'_>| {
        reader.refill_lookahead();
        reader.peek(if NEAR_END { reader.lookahead_bits().min(56) } else { 56 })
    };
    let consume = |reader: &mut LittleEndianReader<'_>, bits: u32| {
        (!NEAR_END || bits <= reader.lookahead_bits()).then(|| reader.consume(bits))
    };
    let word = refill(reader);
    let (header_bits, width) = if UE5 {
        let width = (word as u32 & 127).wrapping_sub(64);
        (1..=24).contains(&width).then_some((7, width))?
    } else {
        let is_long = word & 15 < 4;
        (4 + u32::from(is_long), select(is_long, word & 31, word & 15) as u32 + 2)
    };
    let component = |word: u64| match UE5 {
        true => (word as i32) << (32 - width) >> (32 - width),
        false => (word as i32 & ((1 << width) - 1)) - (1 << (width - 1)),
    };
    let x = component(word >> header_bits);
    let y = component(word >> (header_bits + width));
    consume(reader, header_bits + 2 * width)?;

    let word = refill(reader);
    let z = component(word);
    let word = word >> width;
    let turned = word & 1 != 0;
    let yaw = select(turned, (word >> 1) as u8, 0);
    let word = select(turned, word >> 9, word >> 1);
    let rest_bits = select(word & 1 != 0, 42, 10);
    let low = word >> 1 & 0x3f_ffff;
    consume(reader, width + select(turned, 9 + 23, 1 + 23))?;

    let rest = refill(reader) & ((1 << rest_bits) - 1);
    consume(reader, rest_bits)?;
    Some(Player { uid: rest << 22 | low, location: [x, y, z], yaw })
}
