//! `--schema`, as its users meet it.

mod common;

use std::fs;

use common::{run, run_with, stdout};
use serde_json::Value as Json;

const EXAMPLES: [&str; 3] = ["hit", "vehicle", "inventory"];

fn lines(text: &str) -> Vec<Json> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Runs a command on a schema file with these bytes.
fn with_schema(schema: &[u8], arguments: &str, stdin: &str) -> common::Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my game.wire");
    fs::write(&path, schema).unwrap();
    run_with(arguments.split(' ').chain(["--schema", path.to_str().unwrap()]), stdin.as_bytes())
}

#[test]
fn the_examples_survive_encode_and_decode() {
    let all = EXAMPLES.map(|name| format!("--schema samples/{name}.wire")).join(" ");
    for (name, engine) in EXAMPLES.into_iter().flat_map(|name| [(name, "4.27"), (name, "5.7")]) {
        let options = format!("--schema samples/{name}.wire --engine {engine}");
        let values = fs::read_to_string(format!("samples/{name}.json")).unwrap();
        let bits = stdout(&format!("encode {options}"), &values);
        let records = stdout(&format!("decode {options} --strict --format json"), &bits);
        let decoded: Vec<Json> = lines(&records).iter().map(|r| r["value"].clone()).collect();
        assert_eq!(decoded, lines(&values));
        // Records name their type, so it is no matter that the schemas have three.
        assert_eq!(stdout(&format!("encode {all} --engine {engine}"), &records), bits);
    }
    let unsure = run(&format!("decode {all} --hex 00"), "");
    assert!(unsure.code == 2 && unsure.stderr.contains("HitResult, VehicleState, InventoryChange"));
}

#[test]
fn check_passes_a_faithful_implementation_and_fails_one_with_a_signed_quantity() {
    let folder = tempfile::tempdir().unwrap();
    let right = "samples/inventory.wire";
    let wrong = folder.path().join("wrong.wire");
    fs::write(&wrong, fs::read_to_string(right).unwrap().replace("u10", "i10")).unwrap();
    let check = |served: &str| {
        let adapter = [env!("CARGO_BIN_EXE_posewire"), "check", "--serve", "--schema", served];
        run_with(["check", "--schema", right, "--require", "--"].into_iter().chain(adapter), b"")
    };
    let passed = check(right);
    let failed = check(wrong.to_str().unwrap());
    assert_eq!((passed.code, failed.code), (0, 1), "{}{}", passed.stdout, passed.stderr);
    assert!(failed.stdout.contains("quantity") && failed.stdout.contains("--schema samples/"));
}

#[test]
fn a_users_sync_and_player_are_not_ours() {
    let schema = b"Player = { score : u8 }\nSync = Player[2]";
    let json = with_schema(schema, "decode --hex 0709 --format json", "").stdout;
    assert_eq!(lines(&json)[0]["value"].to_string(), r#"[{"score":7},{"score":9}]"#);
    assert_eq!(with_schema(schema, "decode --hex 0709 --format csv", "").stdout, "score\n7\n9\n");
    let encoded = with_schema(schema, "encode --engine 5.7", r#"[{"score":7},{"score":9}]"#);
    assert_eq!(encoded.stdout, "bits=16 hex=0709\n");
    assert_eq!(with_schema(schema, "check --require", "").code, 0);
}

#[test]
fn a_schema_is_read_as_people_save_it() {
    let plain = "# Größe\nHit = {\n\ta : u8\n}";
    let markdown = format!("# Hits\n\n```cpp\nAr << A;\n```\n\n```wire\n{plain}\n```\n");
    for text in [plain, &markdown] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let old_mac = text.replace('\n', "\r");
        for bytes in [text.as_bytes(), windows.as_bytes(), &utf16, old_mac.as_bytes()] {
            let run = with_schema(bytes, "decode --hex 07 --format csv", "");
            assert_eq!(run.stdout, "a\n7\n", "{}", run.stderr);
        }
    }
}

#[test]
fn every_command_names_the_line_of_a_mistake() {
    for command in ["decode", "explain", "encode --engine 5.7", "generate rust", "check"] {
        let run = with_schema(b"Hit = {\n  fatal : bool\n}", command, "00");
        assert!(run.code == 1 && run.stderr.contains("game.wire:2: `bool`"), "{}", run.stderr);
    }
    assert!(with_schema(b"# Nothing.", "decode --hex 00", "").stderr.contains("declares no type"));
}
