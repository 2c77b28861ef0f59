//! `posewire generate library`: under `posewire check`, and within the code of the page on Unreal.

#[path = "../common/mod.rs"]
mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::run_with;
use serde_json::{Value as Json, json};

const PAGE: &str = include_str!("../../../../spec/in-unreal.md");
const WARNINGS: &str = "-std=c++17 -Wall -Wextra -Wconversion -Wshadow -Werror";
const SANITISED: &str = "g++ -fsanitize=address,undefined -fno-sanitize-recover=all";

/// The headers that the page may include. Each is the whole stand-in.
const ENGINE_HEADERS: &str = "CoreMinimal.h BasicReplicationGraph.h Engine/World.h \
    GameFramework/GameStateBase.h GameFramework/Info.h GameFramework/Pawn.h \
    GameFramework/PlayerState.h Misc/EngineVersionComparison.h Net/UnrealNetwork.h \
    UObject/CoreNet.h PlayerSync.generated.h SyncGraph.generated.h";

/// The records of a command that must succeed.
fn records(words: &[&str], input: &[u8]) -> Vec<Json> {
    let run = run_with(words.iter().copied(), input);
    let failed = run.stdout.lines().find(|line| line.contains(r#""status":"failed""#));
    assert_eq!(run.code, 0, "{}{failed:?}", run.stderr);
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn compile(compiler: &str, source: &Path, folder: &Path, more: &[&str]) -> String {
    let program = folder.join("program");
    let mut words = compiler.split(' ').chain(WARNINGS.split(' '));
    let mut command = Command::new(words.next().unwrap());
    command.args(words).args(more).arg("-I").arg(folder).arg(source);
    assert!(command.arg("-o").arg(&program).status().unwrap().success());
    program.to_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs g++ and nlohmann-json"]
fn the_library_passes_the_vectors_and_fuzzing() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("adapter.cpp");
    records(&["generate", "library", "--adapter", "-o", source.to_str().unwrap()], b"");
    let program = compile(SANITISED, &source, folder.path(), &[]);
    let required = "cadence,predict,compact_send,compact_receive,Sync,CompactSync";
    let totals = records(&["check", "-f", "json", "--require", required, "--", &program], b"");
    assert!(totals.last().unwrap()["passed"].as_u64() > Some(500));
    for op in ["cadence", "predict"] {
        let fuzz =
            ["check", "-f", "json", "--op", op, "--fuzz", "200", "--seed", "1", "--", &program];
        assert_eq!(records(&fuzz, b"").last().unwrap()["passed"], 200);
    }
}

/// Builds the page's code for a message and a release, plays a match, and gives the server's log.
fn log_of(kind: &str, release: &str, compiler: &str) -> Vec<u8> {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    records(&["generate", "library", "-o", folder.join("PosewireSync.h").to_str().unwrap()], b"");
    fs::write(folder.join("stand_in.hpp"), include_str!("stand_in.hpp")).unwrap();
    for header in ENGINE_HEADERS.split_whitespace().map(|name| folder.join(name)) {
        fs::create_dir_all(header.parent().unwrap()).unwrap();
        fs::write(header, "#include \"stand_in.hpp\"\n").unwrap();
    }
    for block in PAGE.split("```cpp\n// ").skip(1) {
        let (name, code) = block.split("```").next().unwrap().split_once('\n').unwrap();
        fs::write(folder.join(name), code.replace("pw::Kind::compact", kind)).unwrap();
    }
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/unreal/match.cpp");
    let flags = ["-fno-exceptions", &format!("-DSTAND_IN_RELEASE={release}")];
    let program = compile(compiler, &source, folder, &flags);
    let output = Command::new(program).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// What `match.cpp` does, for messages that are `interval` frames apart.
fn assert_match(decoded: &[Json], interval: usize) {
    assert_eq!(decoded.len(), 120 / interval);
    for (frame, record) in (0_i32..).step_by(interval).zip(decoded) {
        let x = 150_000 + 20 * frame;
        let players = json!([
            { "uid": "256", "location": [x, -7 * frame, 300], "yaw": 0 },
            { "uid": "257", "location": [x, -90_000 - 7 * frame, 300], "yaw": 90 },
            { "uid": "258", "location": [0, 0, -1_000_000], "yaw": 0 },
        ]);
        assert_eq!(record["value"]["players"], players);
    }
}

#[test]
#[ignore = "needs g++ and clang++"]
fn the_page_runs_and_its_log_decodes() {
    assert_eq!(PAGE.matches("```cpp\n").count(), PAGE.matches("```cpp\n// ").count());
    let log = log_of("pw::Kind::compact", "507", SANITISED);
    assert_match(&records(&["decode", "--type", "CompactSync", "-f", "json"], &log), 6);
    let log = log_of("pw::Kind::sync", "427", "clang++");
    assert_match(&records(&["decode", "--engine", "4.27", "-f", "json"], &log), 1);
}
