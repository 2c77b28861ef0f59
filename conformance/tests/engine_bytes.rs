//! Both implementations against values that Unreal engines wrote.

use posewire_bridge::{Codec, Implementation, Interpreter};
use posewire_spec::{Schema, Stream};
use serde_json::Value as Json;

/// The rows leave out a movement's flags, and write whole numbers with a point.
fn assert_holds(found: &Json, expected: &Json, row: &str) {
    match expected {
        Json::Object(fields) => {
            fields.iter().for_each(|(key, value)| assert_holds(&found[key], value, row))
        }
        Json::Array(items) => {
            (0..3).for_each(|index| assert_holds(&found[index], &items[index], row))
        }
        _ => assert_eq!(found.as_f64(), Some(expected.as_f64().unwrap()), "{row}"),
    }
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_primitives_decode_and_encode_to_the_same_bits() {
    let folder =
        std::path::PathBuf::from(std::env::var_os("POSEWIRE_REAL").expect("POSEWIRE_REAL"));
    let rows = std::fs::read_to_string(folder.join("primitives.jsonl")).unwrap();
    assert_eq!(rows.lines().count(), 595);
    let schema = Schema::standard();
    for line in rows.lines() {
        let row: Json = serde_json::from_str(line).unwrap();
        let version = row["net_version"].as_u64().unwrap() as u32;
        let layout = schema.layout(row["type"].as_str().unwrap(), version).unwrap();
        let bytes = posewire_input::hex::parse(row["hex"].as_str().unwrap()).unwrap().bytes;
        let bits = row["bits"].as_u64().unwrap() as usize;
        let input = Stream::new(&bytes, 0, Some(bits)).unwrap();
        for implementation in [&Codec as &dyn Implementation, &Interpreter] {
            let reading = implementation.read(&layout, input).unwrap().expect(line);
            assert_eq!((reading.bits, reading.noncanonical), (bits, None), "{line}");
            assert_holds(&layout.show(&reading.value), &row["value"], line);
            let written = implementation.write(&layout, &reading.value, 0).unwrap().unwrap();
            assert_eq!(
                posewire::Bits::new(&written.bytes, 0, written.bits),
                posewire::Bits::new(&bytes, 0, bits),
                "{line}"
            );
        }
    }
}
