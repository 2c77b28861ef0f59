//! The framing of UE 5.7, written out from the chapters with none of the crate's code.

use posewire::{Bits, Movement, MovementSettings, PackedVector, Player, Writer};

use super::VERSION;

/// Bits in the order of the stream.
pub type Run = Vec<bool>;

pub fn uint(value: u64, width: usize) -> Run {
    (0..width).map(|bit| bit < 64 && value >> bit & 1 == 1).collect()
}

pub fn flag(is_set: bool) -> Run {
    vec![is_set]
}

pub fn float(value: f32) -> Run {
    uint(value.to_bits().into(), 32)
}

/// A `PackedInt` or a `NetGuid`.
pub fn packed(value: u64) -> Run {
    match value >> 7 {
        0 => uint(value << 1, 8),
        more => [uint(value << 1 | 1, 8), packed(more)].concat(),
    }
}

pub fn bounded(value: u64, max: u64) -> Run {
    let is_sent = |bit: &usize| value % (1 << bit) + (1 << bit) < max;
    uint(value, (0..).take_while(is_sent).count())
}

pub fn of_bytes(bytes: &[u8]) -> Run {
    bytes.iter().flat_map(|&byte| uint(byte.into(), 8)).collect()
}

pub fn to_bytes(run: &[bool]) -> Vec<u8> {
    let byte = |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
    run.chunks(8).map(byte).collect()
}

pub fn of_codec(bits: Bits<'_>) -> Run {
    of_bytes(&bits.bytes().collect::<Vec<_>>())[..bits.len()].to_vec()
}

pub fn string(text: &str) -> Run {
    [uint(text.len() as u64 + 1, 32), of_bytes(text.as_bytes()), uint(0, 8)].concat()
}

/// A sync message whose players stand at one place.
pub fn sync(uids: &[u64]) -> Run {
    let player = |&uid| Player { uid, location: [100, -200, 300], yaw: 64 };
    let players: Vec<Player> = uids.iter().map(player).collect();
    of_codec(posewire::encode(&players, VERSION, &mut [0; 2000]).unwrap())
}

/// A movement to these integers, which are hundredths of a centimetre at the usual scale.
pub fn movement(location: [i64; 3]) -> Run {
    let mut movement = Movement::default();
    movement.location = PackedVector::Scaled(location);
    of_movement(&movement)
}

pub fn of_movement(movement: &Movement) -> Run {
    let mut buffer = [0; 200];
    let mut writer = Writer::new(&mut buffer, VERSION);
    writer.movement(movement, MovementSettings::default()).unwrap();
    of_codec(writer.finish())
}

/// A block's list of handles and values, with the flag before it and the 0 after.
pub fn properties(values: &[(u64, Run)]) -> Run {
    let each = values.iter().flat_map(|(handle, value)| [packed(*handle), value.clone()].concat());
    [flag(false), each.collect(), packed(0)].concat()
}

/// A call or an array's changes, in a class that has `count` fields.
pub fn field(index: u32, count: u32, payload: Run) -> Run {
    [bounded(index.into(), u64::from(count) + 1), sized(payload)].concat()
}

pub fn sized(body: Run) -> Run {
    [packed(body.len() as u64), body].concat()
}

pub fn actor_block(has_properties: bool, body: Run) -> Run {
    [flag(has_properties), flag(true), sized(body)].concat()
}

/// The actor's block, with these properties.
pub fn update(values: &[(u64, Run)]) -> Run {
    actor_block(true, properties(values))
}

/// The server's block for a subobject. One with no stable name has the id of its class.
pub fn subobject_block(id: u64, class: Option<u64>, body: Run) -> Run {
    let class = class.map_or(flag(true), |class| [uint(0, 2), packed(class), flag(true)].concat());
    [flag(true), flag(false), packed(id), class, sized(body)].concat()
}

/// An exported object. `outer` is another, or the id 0.
pub fn export_within(outer: Run, id: u64, name: &str, checksum: Option<u32>) -> Run {
    let flags = uint(if checksum.is_some() { 5 } else { 1 }, 8);
    let checksum = checksum.map(|sum| uint(sum.into(), 32)).unwrap_or_default();
    [packed(id), flags, outer, string(name), checksum].concat()
}

pub fn export(id: u64, name: &str, checksum: Option<u32>) -> Run {
    export_within(packed(0), id, name, checksum)
}

pub fn exports(objects: &[Run]) -> Run {
    [flag(false), uint(objects.len() as u64, 32), objects.concat()].concat()
}

/// An actor that is spawned here, or else at the origin.
pub fn opening(actor: u64, archetype: u64, place: Option<[f64; 3]>) -> Run {
    let doubles = |xyz: [f64; 3]| xyz.map(|real| uint(real.to_bits(), 64)).concat();
    let location = place.map_or(flag(false), |xyz| [uint(1, 2), doubles(xyz)].concat());
    [packed(actor), packed(archetype), packed(0), location, uint(0, 3)].concat()
}

/// A bunch's header, from words: its flags, `@` and its channel, `#` and its reliable sequence, and
/// `=` and the index or the text of its channel's name if that is not `Actor`.
pub fn bunch_header(words: &str, length: usize, max_packet: u64) -> Run {
    let has = |word| words.split(' ').any(|it| it == word);
    let after = |mark| words.split(' ').find_map(|word| word.strip_prefix(mark));
    let number = |mark| after(mark).map(|digits| digits.parse::<u64>().unwrap());
    let closes = has("close") || has("dormant");
    let is_partial = has("first") || has("middle") || has("last");
    let mut bits = flag(has("open") || closes);
    if has("open") || closes {
        bits.extend([has("open"), closes]);
    }
    if closes {
        bits.extend(bounded(has("dormant").into(), 15));
    }
    bits.extend([false, number('#').is_some()]);
    bits.extend(packed(number('@').unwrap()));
    bits.extend([has("exports"), has("mapped"), is_partial]);
    bits.extend(number('#').map(|sequence| uint(sequence, 10)).unwrap_or_default());
    if is_partial {
        bits.extend([has("first"), has("side_data"), has("last")]);
    }
    if has("open") || number('#').is_some() {
        let name = after('=').unwrap_or("102");
        bits.extend(match name.parse() {
            Ok(index) => [flag(true), packed(index)].concat(),
            Err(_) => [flag(false), string(name), uint(0, 32)].concat(),
        });
    }
    [bits, bounded(length as u64, 8 * max_packet)].concat()
}

pub fn bunch(words: &str, payload: Run) -> Run {
    [bunch_header(words, payload.len(), 1024), payload].concat()
}

/// A data packet's prefix and header. The history's lowest bit says that `acked` arrived.
pub fn packet_header(sequence: u16, acked: u16, history: u32) -> Run {
    let numbers = [uint(acked.into(), 14), uint(sequence.into(), 14)].concat();
    [uint(0, 6), uint(0, 4), numbers, uint(history.into(), 32), flag(false)].concat()
}

pub fn packet(sequence: u16, acked: u16, history: u32, bunches: &[Run]) -> Vec<u8> {
    to_bytes(&[packet_header(sequence, acked, history), bunches.concat(), uint(3, 2)].concat())
}

/// The message with which a client starts.
pub fn hello(features: u64) -> Run {
    [uint(0, 8), uint(1, 8), uint(0, 32), uint(0, 32), uint(features, 16)].concat()
}

/// A packet of the server's, with its frame time. As a client's, it would not add up.
pub fn timed_packet(sequence: u16, bunches: &[Run]) -> Vec<u8> {
    let mut header = packet_header(sequence, 7, 1);
    header.pop();
    let info = [flag(true), uint(1023, 10), flag(true), uint(255, 8)].concat();
    to_bytes(&[header, info, bunches.concat(), uint(3, 2)].concat())
}
