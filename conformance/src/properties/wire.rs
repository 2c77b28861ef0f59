//! The codec and the interpreter agree on every stream and on every value.

use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};
use posewire::{Bits, ErrorKind, NetVersion, PackedVector, Player, Reader, Writer};
use posewire_spec::{Layout, Schema, Value};

use crate::{Codec, Implementation, Input, Interpreter, Written};

/// The sync message comes up more often, as it alone has a fast path and lists.
const TYPES: [&str; 24] = [
    "Sync",
    "Sync",
    "Sync",
    "Sync",
    "Players",
    "Players",
    "Player",
    "Yaw",
    "Uid",
    "SteppedUid",
    "PackedInt",
    "BoundedInt(1)",
    "BoundedInt(20)",
    "BoundedInt(4294967295)",
    "Angle(16)",
    "Axis(3)",
    "Rotator(8)",
    "Rotator(16)",
    "PackedVector(1,20)",
    "PackedVector(100,30)",
    "PackedVector(1,2)",
    "PackedVector(10,32)",
    "Movement(100,8,1)",
    "Movement(1,16,10)",
];

/// Both sides of every version at which a layout changes.
const VERSIONS: [u32; 10] = [17, 22, 23, 24, 25, 26, 27, 34, 35, 43];

static LAYOUTS: LazyLock<Vec<Layout>> = LazyLock::new(|| {
    let schema = Schema::standard();
    let layouts = TYPES.map(|ty| schema.layout(ty, 0).expect("a standard type"));
    layouts.iter().flat_map(|layout| VERSIONS.map(|version| layout.at(version))).collect()
});

/// Arbitrary bits at an arbitrary offset give the same value, length and fault in both, and if
/// they are canonical, the value encodes back to them.
pub fn raw_bits(data: &[u8]) {
    let run = |mut data: Unstructured<'_>| -> Result<()> {
        let (layout, start, cut) =
            (data.choose(&LAYOUTS)?, data.int_in_range(0..=15)?, data.int_in_range(0..=8)?);
        let bytes = data.take_rest();
        let len = (bytes.len() * 8).checked_sub(start + cut).filter(|_| cut < 8);
        agree_on_bits(layout, bytes, start, len);
        // Few streams end just where their value does, so also try the one that would.
        if let Some(input) = Input::new(bytes, start, None)
            && let Ok(decoded) = layout.read(input.stream().open_ended())
        {
            agree_on_bits(layout, bytes, start, Some(decoded.bits));
        }
        Ok(())
    };
    let _ = run(Unstructured::new(data));
}

/// Arbitrary values encode alike in both, to exactly the size foretold, and read back. The bits,
/// damaged, still read alike.
pub fn wire_values(data: &[u8]) {
    let run = |mut data: Unstructured<'_>| -> Result<()> {
        let (layout, offset) = (data.choose(&LAYOUTS)?, data.int_in_range(0..=15)?);
        let (flip, cut): (u16, u16) = data.arbitrary()?;
        let value = layout.sample(&mut || data.arbitrary().unwrap_or(0));
        let Some(Written { bytes, bits: bits @ 1.. }) = agree_on_value(layout, &value, offset)
        else {
            return Ok(());
        };
        let mut moved = shifted(&bytes, bits, offset);
        agree_on_bits(layout, &moved, offset, Some(bits));
        agree_on_bits(layout, &moved, offset, Some(usize::from(cut) % bits));
        let flip = offset + usize::from(flip) % bits;
        moved[flip / 8] ^= 1 << (flip % 8);
        agree_on_bits(layout, &moved, offset, Some(bits));
        agree_on_bits(layout, &moved, offset, None);
        Ok(())
    };
    let _ = run(Unstructured::new(data));
}

/// The bits after `offset` set bits, and with set bits after them.
fn shifted(bytes: &[u8], bits: usize, offset: usize) -> Vec<u8> {
    let mut moved = vec![0xff; (offset + bits).div_ceil(8)];
    for bit in (0..bits).filter(|bit| bytes[bit / 8] >> (bit % 8) & 1 == 0) {
        moved[(offset + bit) / 8] ^= 1 << ((offset + bit) % 8);
    }
    moved
}

/// The property of [`raw_bits`], for one stream.
pub fn agree_on_bits(layout: &Layout, bytes: &[u8], start: usize, len: Option<usize>) {
    let Some(input) = Input::new(bytes, start, len) else { return };
    let context =
        || format!("{} at version {}: {}", layout.name(), layout.net_version(), input.bits());
    let expected = Interpreter.read(layout, input);
    assert_eq!(Codec.read(layout, input), expected, "{}", context());
    if layout.name() == "Sync" {
        every_way_of_reading_agrees(input.bits(), NetVersion(layout.net_version()));
    }
    if let Some(Ok(reading)) = expected {
        let written = agree_on_value(layout, &reading.value, start)
            .unwrap_or_else(|| panic!("{}", context()));
        let is_same = Bits::new(&written.bytes, 0, written.bits) == input.bits().take(reading.bits);
        assert_eq!(is_same, reading.noncanonical.is_none(), "{}", context());
    }
}

/// The property of [`wire_values`], for one value. Gives its bits, if it has any.
pub fn agree_on_value(layout: &Layout, value: &Value, offset: usize) -> Option<Written> {
    let context = || {
        format!(
            "{} at version {}: {}",
            layout.name(),
            layout.net_version(),
            layout.to_wire_json(value)
        )
    };
    let expected = Interpreter.write(layout, value, offset);
    assert_eq!(Codec.write(layout, value, offset), expected, "{}", context());
    let written = expected?.ok()?;
    let again = layout.read(Input::new(&written.bytes, 0, Some(written.bits))?.stream());
    assert_eq!(
        again.map(|decoded| (decoded.value, decoded.noncanonical)),
        Ok((value.clone(), None)),
        "{}",
        context()
    );
    assert_eq!(layout.from_wire_json(&layout.to_wire_json(value)).as_ref(), Ok(value));
    Some(written)
}

fn every_way_of_reading_agrees(bits: Bits<'_>, version: NetVersion) {
    let viewed = posewire::decode(bits, version);
    let players = viewed.map(|message| message.players().collect::<Vec<_>>());
    let mut slots = vec![Player::<PackedVector>::default(); bits.len() / 44 + 1];
    assert_eq!(
        posewire::decode_into(bits, version, &mut slots).map(|slots| slots.to_vec()),
        players
    );
    let (Ok(message), Ok(players)) = (viewed, players) else { return };

    let strict = Reader::new(bits, version).strict().sync_into(&mut slots).map(|slots| slots.len());
    assert_eq!(strict, message.noncanonical().map_or(Ok(players.len()), Err));

    let whole = |real: f64| f64::from(real as i32) == real;
    let fits = players.iter().all(|player| player.location.to_floats(1).into_iter().all(whole));
    let mut narrow: Vec<Player> = vec![Player::default(); players.len()];
    match posewire::decode_into(bits, version, &mut narrow) {
        Ok(narrow) => assert!(
            fits && narrow
                .iter()
                .map(|p| p.location.map(f64::from))
                .eq(message.poses().map(|p| p.location))
        ),
        Err(error) => assert!(!fits && error.kind() == ErrorKind::TooWide),
    }

    // With room to spare, a writer must still leave alone the bytes that are not its own.
    let mut buffer = vec![0xa5; bits.len() / 4 + 64];
    let mut writer = Writer::at(&mut buffer, 3, version);
    writer.sync(&players).expect("what was read can be written");
    let end = (3 + writer.position()).div_ceil(8);
    assert!(buffer[0] & 7 == 5 && buffer[end..].iter().all(|&byte| byte == 0xa5));
}
