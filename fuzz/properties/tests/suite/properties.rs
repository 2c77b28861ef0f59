//! The fuzz targets' properties on seeded bytes, and on every input where there are few enough.

use posewire_properties as properties;
use posewire_spec::Schema;
use rand::{Rng, RngCore, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::json;

fn on_seeded_bytes(property: fn(&[u8]), cases: usize, longest: usize) {
    let mut random = Pcg64::seed_from_u64(2);
    for _ in 0..cases {
        let mut bytes = vec![0; random.random_range(0..=longest)];
        random.fill_bytes(&mut bytes);
        property(&bytes);
    }
}

#[test]
fn every_target_holds_for_its_seeds_and_has_a_fuzzer() {
    let vectors = posewire_vectors::all();
    let fuzzers = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../fuzz_targets"));
    let mut files: Vec<_> = fuzzers.unwrap().map(|entry| entry.unwrap().file_name()).collect();
    for target in properties::TARGETS {
        let seeds = (target.seeds)(&vectors);
        assert!(!seeds.is_empty(), "{}", target.name);
        seeds.iter().for_each(|seed| (target.holds)(seed));
        let file = files.iter().position(|file| *file == *format!("{}.rs", target.name));
        files.remove(file.expect(target.name));
    }
    assert!(files.is_empty(), "{files:?} are not listed");
}

#[test]
fn arbitrary_bits() {
    on_seeded_bytes(properties::raw_bits, 60_000, 80);
}

#[test]
fn arbitrary_values() {
    on_seeded_bytes(properties::wire_values, 6_000, 4_000);
}

#[test]
fn arbitrary_compact_streams() {
    on_seeded_bytes(properties::compact_streams, 300, 3_000);
}

#[test]
fn arbitrary_floats() {
    on_seeded_bytes(properties::quantized_values, 20_000, 80);
}

#[test]
fn arbitrary_replies() {
    let keys =
        ["id", "op", "type", "args", "net_version", "hex", "offset", "bits", "value", "real"];
    let keys = [&keys[..], &["error", "at", "loss", "noncanonical_at", "unsupported"]].concat();
    let values = json!([
        null, true, 0, 9, -1, 1.5, u64::MAX, "", "decode", "encode", "quantize", "dequantize", "Yaw",
        "0100", "0x7fc00000", "truncated", "\u{1b}[2J<", [], [1, 20], { "players": [{}] },
    ]);
    let values = values.as_array().unwrap();
    let mut random = Pcg64::seed_from_u64(4);
    for _ in 0..1_000 {
        let mut reply =
            json!({ "op": values[random.random_range(8..12)], "type": "Yaw", "net_version": 17 });
        for _ in 0..random.random_range(0..8) {
            let key = keys[random.random_range(0..keys.len())];
            reply[key] = values[random.random_range(0..values.len())].clone();
        }
        properties::adapter_replies(reply.to_string().as_bytes());
    }
    on_seeded_bytes(properties::adapter_replies, 200, 12);
}

#[test]
fn damaged_text() {
    let mut random = Pcg64::seed_from_u64(5);
    let samples = [
        "frame;uid;x;y;z;yaw\n1;7;1,5;2;3;4\n",
        "{\"a\": [1, 2.5e3]}\n[]",
        "0000: 02 48 26  .H&\n",
        "LogA: bits=9 hex=8100",
    ];
    for _ in 0..5_000 {
        let mut bytes = samples[random.random_range(0..samples.len())].as_bytes().to_vec();
        let to = random.random_range(0..bytes.len());
        let from = random.random_range(0..bytes.len());
        bytes[to] = if random.random() { bytes[from] } else { random.random() };
        properties::text_inputs(&bytes);
    }
}

#[test]
fn arbitrary_valid_schemas() {
    on_seeded_bytes(properties::valid_schemas, 30, 4_000);
}

#[test]
fn damaged_schemas() {
    let mut random = Pcg64::seed_from_u64(3);
    let blocks =
        posewire_spec::CHAPTERS.iter().flat_map(|(_, text)| text.split("```wire\n").skip(1));
    let blocks: Vec<&str> = blocks.filter_map(|block| block.split("```").next()).collect();
    let words: Vec<&str> =
        blocks.iter().flat_map(|block| block.split_inclusive([' ', '\n'])).collect();
    for _ in 0..4_000 {
        let block = blocks[random.random_range(0..blocks.len())];
        let lines = block.lines().filter(|line| !line.starts_with(['#', 'l']) && !line.is_empty());
        let renamed = format!("My{}", lines.collect::<Vec<_>>().join("\n"));
        let mut damaged: Vec<&str> = renamed.split_inclusive([' ', '\n']).collect();
        let at = random.random_range(0..damaged.len());
        damaged[at] = words[random.random_range(0..words.len())];
        properties::schema_text(damaged.concat().as_bytes());
    }
}

#[test]
fn every_short_stream() {
    let schema = Schema::standard();
    let types = [
        "Yaw",
        "PackedInt",
        "BoundedInt(20)",
        "BoundedInt(27)",
        "Rotator(3)",
        "PackedVector(1,20)",
    ];
    for (ty, version) in types.into_iter().map(|ty| (ty, 17)).chain([("PackedVector(1,20)", 43)]) {
        let layout = schema.layout(ty, version).unwrap();
        for len in 0..=14 {
            for bits in 0..1u32 << len {
                let start = (bits % 8) as usize;
                properties::agree_on_bits(
                    &layout,
                    &(bits << start).to_le_bytes(),
                    start,
                    Some(len),
                );
            }
        }
    }
}

#[test]
fn every_small_bounded_integer_takes_the_bits_of_the_engines_loop() {
    let schema = Schema::standard();
    for max in 1..=130u32 {
        let layout = schema.layout(&format!("BoundedInt({max})"), 17).unwrap();
        for value in 0..=max {
            let weights =
                (0..32).map(|bit| 1 << bit).take_while(|weight| value % weight + weight < max);
            let wire = layout.from_wire_json(&json!(value)).unwrap();
            let written = properties::agree_on_value(&layout, &wire, value as usize % 8);
            assert_eq!(written.map(|written| written.bits), (value < max).then(|| weights.count()));
        }
    }
}

#[test]
fn every_width_of_a_player_at_every_offset() {
    let schema = Schema::standard();
    for version in [17, 43] {
        let layout = schema.layout("Sync", version).unwrap();
        for (width, offset) in
            (0..if version == 17 { 20 } else { 62 }).flat_map(|w| (0..8).map(move |o| (w, o)))
        {
            let edges = [(1i64 << width) - 1, 1 << width, -(1 << width), -(1 << width) - 1];
            let players = (0..48).map(|n| {
                let mut xyz = [0, 1, -1];
                xyz[n % 3] = edges[n % 4];
                let uid = [0, u32::MAX.into(), 1 << 32, u64::MAX][n / 3 % 4];
                json!({ "location": { "scaled": xyz }, "yaw": ([0, 1, 255, 128][n / 12]), "uid": uid })
            });
            let value =
                layout.from_wire_json(&json!({ "players": players.collect::<Vec<_>>() })).unwrap();
            let written = properties::agree_on_value(&layout, &value, offset).unwrap();
            properties::agree_on_bits(&layout, &written.bytes, 0, Some(written.bits));
        }
    }
}

#[test]
fn arbitrary_classes() {
    on_seeded_bytes(properties::game_classes, 60, 3_000);
}

#[test]
fn no_run_of_question_marks_leaves_a_trigraph() {
    for marks in 2..6 {
        let schema = format!("# Why{}/\nTiny = u8", "?".repeat(marks));
        posewire_properties::schema_text(schema.as_bytes());
    }
}
