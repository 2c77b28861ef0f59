//! Ordinary values stay on the fast paths. One that left would still be right, only slowly.

use std::fs;
use std::path::Path;

use crate::compiled::{Program, Subject};
use posewire_spec::Precision;

const MOVEMENTS: &str = r#"
    {"location": [3000.25, -1200.5, 90], "rotation": [0, 180, 0], "velocity": [-600, 0, 0]}
    {"location": [0, 0, 0], "rotation": [0, 0, 0], "velocity": [0, 0, 0], "sleeping": true}
    {"location": [-400000, 400000, 9], "rotation": [45, 90, 135], "velocity": [1, 2, -3000], "angular_velocity": [0, 720, -5]}
"#;
const HEADERS: &str = r#"
    {"channel": 9, "length": 120}
    {"channel": 3000, "partial": true, "first": true, "length": 7616}
    {"channel": 200, "open": true, "reliable": true, "sequence": 1023, "name": {"index": 102}, "length": 0}
    {"channel": 2, "close_reason": "dormancy", "length": 8191}
"#;

/// Writes and reads each value, at every version that changes the type.
fn round_trip(program: &mut Program, module: &str, schema: &str, values: &str) {
    let (schema, subjects) = program.add(module, schema);
    let outermost = schema.outermost_signatures().next().unwrap();
    let is_outermost = |subject: &&Subject| subject.layout.name() == outermost;
    assert!(subjects.iter().any(|subject| is_outermost(&subject)));
    for subject in subjects.iter().filter(is_outermost) {
        for line in values.trim().lines() {
            let shown = serde_json::from_str(line).unwrap();
            let value = subject.layout.quantize(&shown, Precision::Double).expect(line).value;
            let (bytes, bits) = program.write(subject, &value, 3).unwrap();
            program.read(subject, &bytes, 0, bits).unwrap();
        }
    }
}

#[test]
fn ordinary_values_never_reach_the_exact_code() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/cli/samples");
    let mut program = Program::new("fast-paths");
    round_trip(&mut program, "movement", "Moved = Movement(100, 8, 1)", MOVEMENTS);
    round_trip(&mut program, "header", "Header = BunchHeader(1024)", HEADERS);
    for sample in ["hit", "vehicle", "inventory"] {
        let file = |ending| fs::read_to_string(samples.join(sample).with_extension(ending));
        // Text beyond ASCII is sent as UTF-16, which is a rare form.
        let values = file("json").unwrap().replace(|letter: char| !letter.is_ascii(), "e");
        round_trip(&mut program, sample, &file("wire").unwrap(), &values);
    }
    let fast_functions = [
        ("movement", "read_movement write_movement"),
        ("header", "read_bunch_header"),
        ("hit", "read_hit_result"),
        ("vehicle", "read_vehicle_state write_vehicle_state"),
        ("inventory", "read_slot_change write_item"),
    ];
    for (module, functions) in fast_functions {
        let found = program.forbid_exact_code(module);
        for function in functions.split(' ') {
            assert!(found.iter().any(|name| name == function), "{function} has no fast path");
        }
    }
    program.assert_agrees();
}
