//! Sync messages of 100 players. Canonical form is tested only by the `strict` row: the others
//! accept what the engine accepts, as the peers do.

mod with_bitstream_io;
mod with_bitter;

use std::hint::black_box;

use posewire::{NetVersion, Player, Pose, Reader, Writer};
use rand::{Rng, SeedableRng};

use crate::cpp;
use crate::race::{Race, Ratio};

const MESSAGES: usize = 2000;
const PLAYERS: usize = 100;
const BUFFER_BYTES: usize = 4096;

/// The same player for the crates that have formats of their own.
#[derive(
    Clone,
    Copy,
    Default,
    PartialEq,
    serde::Serialize,
    serde::Deserialize,
    bitcode::Encode,
    bitcode::Decode,
)]
struct Plain(u64, [i32; 3], u8);

fn workload() -> Vec<Vec<Player>> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let mut player = || Player {
        uid: if random.random() {
            random.random_range(1 << 32..=u64::MAX)
        } else {
            random.random::<u32>().into()
        },
        location: [-400_000..=400_000, -400_000..=400_000, 0..=20_000]
            .map(|range| random.random_range(range)),
        yaw: if random.random_ratio(1, 10) { 0 } else { random.random_range(1..=255) },
    };
    (0..MESSAGES).map(|_| (0..PLAYERS).map(|_| player()).collect()).collect()
}

/// Each ratio's job and peer, and the two contestants that it compares.
const RATIOS: [[&str; 4]; 5] = [
    ["decode", "bitstream-io", "decode", "decode, bitstream-io"],
    ["encode", "bitstream-io", "encode", "encode, bitstream-io"],
    ["decode", "bitter", "decode", "decode, bitter"],
    ["view", "bitstream-io", "decode, view and iterate", "decode, bitstream-io"],
    ["encode-floats", "bitstream-io", "encode, from f32", "encode, bitstream-io"],
];

/// Enters a decoder once it has given back every message.
fn decoder<'a, T: Copy + Default + PartialEq + 'a>(
    race: &mut Race<'a>,
    name: &'static str,
    (encoded, expected): (&'a [Vec<u8>], &[Vec<T>]),
    mut decode: impl FnMut(&[u8], &mut [T]) -> usize + 'a,
) {
    let mut slots = [T::default(); PLAYERS];
    for (bytes, expected) in encoded.iter().zip(expected) {
        let len = decode(bytes, &mut slots);
        assert!(slots[..len] == **expected, "{name} disagrees");
    }
    race.enter(name, encoded, move |bytes| decode(bytes, black_box(&mut slots)));
}

/// Enters an encoder once it has given the expected bytes for every message.
fn encoder<'a, T>(
    race: &mut Race<'a>,
    name: &'static str,
    (expected, messages): (&[Vec<u8>], &'a [Vec<T>]),
    mut encode: impl FnMut(&[T], &mut [u8]) -> usize + 'a,
) {
    let mut buffer = [0; BUFFER_BYTES];
    for (message, expected) in messages.iter().zip(expected) {
        let len = encode(message, &mut buffer);
        assert!(buffer[..len] == **expected, "{name} disagrees");
    }
    race.enter(name, messages, move |message| encode(message, black_box(&mut buffer)));
}

fn convert<T>(messages: &[Vec<Player>], each: impl Fn(&Player) -> T) -> Vec<Vec<T>> {
    messages.iter().map(|players| players.iter().map(&each).collect()).collect()
}

pub fn race<const UE5: bool>(dialect: &str, version: NetVersion) {
    let ratios = RATIOS.map(|[job, library, ours, peer]| Ratio {
        name: format!("{job}-{dialect}-{library}"),
        peer,
        ours,
    });
    let Some(race) = Race::of(ratios.into_iter().chain(cpp::ratio("sync", dialect, "decode")))
    else {
        return;
    };
    let messages = &workload()[..];
    let version = black_box(version);
    let encode = |players: &[Player], buffer: &mut [u8]| {
        posewire::encode(players, version, buffer).unwrap().len().div_ceil(8)
    };
    let encoded: Vec<Vec<u8>> =
        messages.iter().map(|players| exact(|buffer| encode(players, buffer))).collect();
    let poses = convert(messages, |p| Pose {
        uid: p.uid,
        location: p.location.map(|c| c as f32),
        yaw: f32::from(p.yaw) * 1.40625,
    });
    let doubles = convert(messages, |p| Pose {
        uid: p.uid,
        location: p.location.map(f64::from),
        yaw: f64::from(p.yaw) * 1.40625,
    });
    let plain = convert(messages, |player| Plain(player.uid, player.location, player.yaw));
    let postcards: Vec<Vec<u8>> =
        plain.iter().map(|m| exact(|b| postcard::to_slice(&m[..], b).unwrap().len())).collect();
    let bitcodes: Vec<Vec<u8>> = plain.iter().map(bitcode::encode).collect();
    let ints = (&encoded[..], messages);
    let floats = (&encoded[..], &poses[..]);

    // Bound again so that it is dropped before the inputs that it borrows.
    let mut race = race;
    decoder(&mut race, "decode", ints, |b, slots| {
        posewire::decode_into(b, version, slots).unwrap().len()
    });
    decoder(&mut race, "decode, strict", ints, |b, slots| {
        let mut reader = Reader::new(b, version).strict();
        let len = reader.sync_into(slots).unwrap().len();
        reader.finish().map(|()| len).unwrap()
    });
    decoder(&mut race, "decode, bitstream-io", ints, |b, slots| {
        with_bitstream_io::decode::<UE5>(b, slots).unwrap()
    });
    decoder(&mut race, "decode, bitter", ints, |b, slots| {
        with_bitter::decode::<UE5>(b, slots).unwrap()
    });
    decoder(&mut race, "decode, to f32", floats, |b, slots| {
        posewire::decode_into(b, version, slots).unwrap().len()
    });
    decoder(&mut race, "decode, view and iterate", (&encoded, &doubles), |b, slots| {
        let message = posewire::decode(b, version).unwrap();
        let mut slots = slots.iter_mut();
        for pose in message.poses() {
            *slots.next().unwrap() = pose;
        }
        message.len()
    });
    decoder(&mut race, "decode, view and zip", (&encoded, &doubles), |b, slots| {
        let poses = posewire::decode(b, version).unwrap().poses();
        poses.zip(slots).map(|(pose, slot)| *slot = pose).count()
    });
    race.enter("decode, view alone", &encoded, |b| posewire::decode(b, version));
    decoder(&mut race, "decode, postcard", (&postcards, &plain), |bytes, slots| {
        let (len, mut rest) = postcard::take_from_bytes(bytes).unwrap();
        for slot in &mut slots[..len] {
            let (player, after) = postcard::take_from_bytes(rest).unwrap();
            *slot = player;
            rest = after;
        }
        len
    });
    encoder(&mut race, "encode", ints, encode);
    encoder(&mut race, "encode, bitstream-io", ints, |players, b| {
        with_bitstream_io::encode::<UE5>(players, b).unwrap()
    });
    encoder(&mut race, "encode, from f32", floats, |poses, b| {
        posewire::encode(poses, version, b).unwrap().len().div_ceil(8)
    });
    encoder(&mut race, "encode, postcard", (&postcards, &plain), |plain, b| {
        postcard::to_slice(plain, b).unwrap().len()
    });
    others(&mut race, version, ints, (&bitcodes, &plain));
    cpp::enter(&mut race, "sync", version, &encoded);
    race.run(&format!("{dialect}: nanoseconds a player"), PLAYERS);

    let size = |all: &[Vec<u8>]| all.iter().map(Vec::len).sum::<usize>() / MESSAGES;
    println!(
        "bytes a message: {}, postcard {}, bitcode {}",
        size(&encoded),
        size(&postcards),
        size(&bitcodes)
    );
}

/// The jobs whose results do not land in a slice of ours.
fn others<'a>(
    race: &mut Race<'a>,
    version: NetVersion,
    (encoded, messages): (&'a [Vec<u8>], &'a [Vec<Player>]),
    (bitcodes, plain): (&'a [Vec<u8>], &'a [Vec<Plain>]),
) {
    assert!(
        bitcodes
            .iter()
            .zip(plain)
            .all(|(bytes, m)| bitcode::decode::<Vec<Plain>>(bytes).unwrap() == *m)
    );
    let mut reading = bitcode::Buffer::new();
    let mut writing = bitcode::Buffer::new();
    race.enter("decode, bitcode", bitcodes, move |b| {
        black_box(reading.decode::<Vec<Plain>>(b).unwrap()).len()
    });
    race.enter("encode, bitcode", plain, move |plain| writing.encode(plain).len());
    race.enter("size beforehand", messages, move |players| {
        posewire::encoded_bits(players, version).unwrap()
    });
    let mut buffer = [0; BUFFER_BYTES];
    let mut slots = [Player::default(); PLAYERS];
    race.enter("splice at bit 3", encoded, move |bytes| {
        let mut writer = Writer::at(black_box(&mut buffer), 3, version);
        writer.splice(bytes.into()).map(|()| writer.position()).unwrap()
    });
    race.enter("memcpy of the players", messages, move |players| {
        black_box(&mut slots).copy_from_slice(players);
        players.len()
    });
}

/// The bytes that `write` fills, with no spare ones after them.
fn exact(write: impl FnOnce(&mut [u8]) -> usize) -> Vec<u8> {
    let mut buffer = [0; BUFFER_BYTES];
    let len = write(&mut buffer);
    buffer[..len].to_vec()
}
