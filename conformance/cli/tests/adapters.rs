//! `posewire check` on the implementations in other languages.

mod common;

use std::process::Command;

use common::run_with;
use serde_json::Value as Json;

/// A complete implementation has all of these.
const WIRE_TYPES: &str = "BoundedInt,PackedInt,PackedVector,Ue4Vector,Ue5Vector,Angle,Axis,Yaw,\
                          Rotator,Uid,SteppedUid,Player,Players,Sync,Movement,MovementVector";

/// The Python adapter has these as well.
const COMPACT_TYPES: &str = "CompactSync,CompactEntry,CompactLow,CompactFull";
const STREAM_OPERATIONS: &str = "compact_send,compact_receive,datagrams,graph";

const PYTHON: &[&str] = &["python3", "../adapters/python/adapter.py"];

/// The totals of a check that must succeed.
fn check(options: &[&str], command: &[&str]) -> Json {
    let run = run_with([&["check", "-f", "json"], options, &["--"], command].concat(), b"");
    let failures = run.stdout.lines().filter(|line| line.contains(r#""status":"failed""#));
    assert_eq!(run.code, 0, "{}{}", run.stderr, failures.take(3).collect::<Vec<_>>().join("\n"));
    serde_json::from_str(run.stdout.lines().last().unwrap()).unwrap()
}

fn assert_complete(command: &[&str]) {
    for command in [command, &[command, &["--strict"]].concat()] {
        assert!(check(&["--require", WIRE_TYPES], command)["passed"].as_u64() > Some(2000));
    }
    let fuzzed = check(&["--type", WIRE_TYPES, "--fuzz", "3000", "--seed", "1"], command);
    assert_eq!(fuzzed["passed"], 3000);
}

#[test]
#[ignore = "needs python3"]
fn python_passes() {
    assert_complete(PYTHON);
}

#[test]
#[ignore = "needs python3"]
fn python_has_the_compact_message_reassembly_and_the_graph() {
    for (filter, names) in [("--type", COMPACT_TYPES), ("--op", STREAM_OPERATIONS)] {
        let totals = check(&[filter, names, "--require", names], PYTHON);
        assert!(totals["passed"].as_u64() > Some(100));
    }
    let fuzzed = check(&["--op", "datagrams,graph", "--fuzz", "600", "--seed", "1"], PYTHON);
    assert_eq!(fuzzed["passed"], 600);
}

#[test]
#[ignore = "needs g++ and nlohmann-json"]
fn cpp_passes() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("adapter");
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++17", "../adapters/cpp/adapter.cpp", "-o"]).arg(&program);
    assert!(compiler.status().unwrap().success());
    assert_complete(&[program.to_str().unwrap()]);
}

#[test]
#[ignore = "needs node, and `npm install` in the adapter's folder"]
fn the_npm_package_fails_just_what_is_known() {
    let [known, adapter] = ["known-failures.txt", "adapter.js"]
        .map(|file| format!("../adapters/fortnite-replay-parser/{file}"));
    let totals = check(&["--known-failures", &known], &["node", &adapter]);
    let page = std::fs::read_to_string("../adapters/README.md").unwrap().replace('\n', " ");
    let figures = format!("It passes {} cases and fails {},", totals["passed"], totals["known"]);
    assert!(page.contains(&figures), "the adapters' page should say: {figures}");
}

#[test]
#[ignore = "needs python3"]
fn the_vectors_page_shows_a_script_that_works() {
    let page = std::fs::read_to_string("../../vectors/README.md").unwrap();
    let script = page.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(script.lines().count() <= 20);
    let output =
        Command::new("python3").args(["-c", script]).current_dir("../..").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), "19 vectors pass");
}
