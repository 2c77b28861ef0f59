//! The codec and the interpreter agree on every stream and on every value.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};
use posewire::{Bits, ErrorKind, NetVersion, PackedVector, Player, Reader, Writer};
use posewire_spec::{Encoded, Layout, Stream, Value};
use posewire_vectors::Vector;
use serde_json::Value as Json;

use super::schema::STANDARD;
use super::seeds::{Seeds, choices, of_operation};
use posewire_bridge::codec::{bits_of, framing};
use posewire_bridge::{Codec, Implementation, Interpreter};

/// Both sides of every version at which a layout changes.
const VERSIONS: [u32; 10] = [17, 22, 23, 24, 25, 26, 27, 34, 35, 43];

/// Every type that has a vector. The lists come up more often, as they alone have a fast path.
static TYPES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let vectors = posewire_vectors::all();
    let types: BTreeSet<String> = of_operation(&vectors, "decode").map(type_of).collect();
    let lists = ["Sync", "Sync", "Players"].repeat(6);
    lists.into_iter().map(str::to_owned).chain(types).collect()
});

static LAYOUTS: LazyLock<Vec<[Layout; VERSIONS.len()]>> = LazyLock::new(|| {
    // A class has other members at other versions, and an older one may lack the call that is named.
    let newest = VERSIONS[VERSIONS.len() - 1];
    let layout = |ty: &str, version| {
        let found = STANDARD.layout(ty, version).or_else(|_| STANDARD.layout(ty, newest));
        found.expect("a standard type")
    };
    TYPES.iter().map(|ty| VERSIONS.map(|version| layout(ty, version))).collect()
});

fn type_of(vector: &Vector) -> String {
    let name = vector.input["type"].as_str().unwrap_or_default();
    let arguments = vector.input["args"].as_array().into_iter().flatten();
    let arguments: Vec<String> = arguments.map(Json::to_string).collect();
    if arguments.is_empty() { name.to_owned() } else { format!("{name}({})", arguments.join(",")) }
}

/// The first two bytes choose a type and a version.
fn layout(data: &mut Unstructured<'_>) -> Result<&'static Layout> {
    let versions = data.choose(&LAYOUTS)?;
    data.choose(versions)
}

/// The bytes for which [`layout`] gives a vector's.
fn choosing(vector: &Vector) -> Option<[u8; 2]> {
    let version = vector.input["net_version"].as_u64()?;
    let version = VERSIONS.iter().rposition(|&known| u64::from(known) <= version)?;
    Some([TYPES.iter().position(|ty| *ty == type_of(vector))? as u8, version as u8])
}

pub(super) fn bit_seeds(vectors: &[Vector]) -> Seeds {
    let seed = |vector: &Vector| {
        let bytes = hex::decode(vector.input["hex"].as_str()?).ok()?;
        let start = vector.input["offset"].as_u64()?;
        let bits = vector.input["bits"].as_u64();
        let cut = bits.map_or(8, |bits| (start + bits).wrapping_neg() % 8);
        Some([&choosing(vector)?[..], &[start as u8, cut as u8], &bytes].concat())
    };
    of_operation(vectors, "decode").filter_map(seed).collect()
}

pub(super) fn value_seeds(vectors: &[Vector]) -> Seeds {
    let seed = |vector: &Vector| {
        let value = vector.output.get("value").or(vector.input.get("value"))?.to_string();
        Some([&choosing(vector)?[..], &[0; 5], value.as_bytes()].concat())
    };
    vectors.iter().filter_map(seed).chain(choices(8, 1_000)).collect()
}

/// Arbitrary bits at an arbitrary offset give the same value, length and fault in both, and if
/// they are canonical, the value encodes back to them.
pub fn raw_bits(data: &[u8]) {
    let run = |mut data: Unstructured<'_>| -> Result<()> {
        let layout = layout(&mut data)?;
        let start = data.int_in_range(0..=15)?;
        let cut = data.int_in_range(0..=8)?;
        let bytes = data.take_rest();
        let len = (bytes.len() * 8).checked_sub(start + cut).filter(|_| cut < 8);
        agree_on_bits(layout, bytes, start, len);
        // Few streams end just where their value does, so also try the one that would.
        if let Some(stream) = Stream::new(bytes, start, None)
            && let Ok(decoded) = layout.read(stream.open_ended())
        {
            agree_on_bits(layout, bytes, start, Some(decoded.bits));
        }
        Ok(())
    };
    let _ = run(Unstructured::new(data));
}

/// Arbitrary values encode alike in both, to exactly the size foretold, and read back. The bits,
/// damaged, still read alike. The value is the rest of the bytes as JSON, or else is chosen by them.
pub fn wire_values(data: &[u8]) {
    let run = |mut data: Unstructured<'_>| -> Result<()> {
        let layout = layout(&mut data)?;
        let offset = data.int_in_range(0..=15)?;
        let (flip, cut): (u16, u16) = data.arbitrary()?;
        let spelled = serde_json::from_slice(data.peek_bytes(data.len()).unwrap_or_default());
        let spelled = spelled.ok().and_then(|json| layout.from_wire_json(&json).ok());
        let value = spelled.unwrap_or_else(|| layout.sample(&mut || data.arbitrary().unwrap_or(0)));
        let Some(Encoded { bytes, bits: bits @ 1.., .. }) = agree_on_value(layout, &value, offset)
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
    let Some(stream) = Stream::new(bytes, start, len) else { return };
    let context =
        || format!("{} at version {}: {}", layout.name(), layout.net_version(), bits_of(stream));
    let expected = Interpreter.read(layout, stream);
    assert_eq!(Codec.read(layout, stream), expected, "{}", context());
    if layout.name() == "Sync" {
        every_way_of_reading_agrees(bits_of(stream), NetVersion(layout.net_version()));
    }
    if let Some(Ok(reading)) = expected {
        let written = agree_on_value(layout, &reading.value, start)
            .unwrap_or_else(|| panic!("{}", context()));
        let is_same =
            Bits::new(&written.bytes, 0, written.bits) == bits_of(stream).take(reading.bits);
        assert_eq!(is_same, reading.noncanonical.is_none(), "{}", context());
    }
}

/// The property of [`wire_values`], for one value. Gives its bits, if it has any.
pub fn agree_on_value(layout: &Layout, value: &Value, offset: usize) -> Option<Encoded> {
    let context = || {
        format!(
            "{} at version {}: {}",
            layout.name(),
            layout.net_version(),
            layout.to_wire_json(value)
        )
    };
    let expected = Interpreter.write(layout, value, offset);
    if matches!(expected, Some(Err(_))) && framing::has(layout) {
        return None;
    }
    assert_eq!(Codec.write(layout, value, offset), expected, "{}", context());
    let written = expected?.ok()?;
    let again = layout.read(Stream::new(&written.bytes, 0, Some(written.bits))?);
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
