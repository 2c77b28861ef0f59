//! `posewire generate cpp`: the header in a program, and the adapter under `posewire check`.

#[path = "../common/mod.rs"]
mod common;

use std::path::Path;
use std::process::Command;

use common::{run, run_with};
use serde_json::Value as Json;

const WARNINGS: &str = "-std=c++17 -Wall -Wextra -Wconversion -Wshadow -Werror";
const SANITISERS: &str = "-fsanitize=address,undefined -fno-sanitize-recover=all";
const AWKWARD: &str = "tests/cpp/awkward.wire";

fn generate(arguments: &str, output: &Path) {
    let words = arguments.split(' ').chain(["-o", output.to_str().unwrap()]);
    let run = run_with(["generate", "cpp"].into_iter().chain(words), b"");
    assert_eq!(run.code, 0, "{}", run.stderr);
}

fn compile(compiler: &str, flags: &str, source: &Path, folder: &Path) {
    let mut command = Command::new(compiler);
    command.args(WARNINGS.split(' ')).args(flags.split(' ')).arg("-I").arg(folder).arg(source);
    assert!(command.arg("-o").arg(folder.join("program")).status().unwrap().success());
}

/// Builds an adapter with sanitisers.
fn adapter(arguments: &str, folder: &Path) -> String {
    let source = folder.join("adapter.cpp");
    generate(arguments, &source);
    compile("clang++", "-fsyntax-only", &source, folder);
    compile("g++", SANITISERS, &source, folder);
    folder.join("program").to_str().unwrap().to_owned()
}

/// How many cases pass, in a check where none fails.
fn passed(options: &str, command: &[&str]) -> u64 {
    let options: Vec<&str> = options.split_whitespace().collect();
    let run = run_with([&["check", "-f", "json"], &options[..], &["--"], command].concat(), b"");
    let failures = run.stdout.lines().filter(|line| line.contains(r#""status":"failed""#));
    assert_eq!(run.code, 0, "{}{}", run.stderr, failures.take(3).collect::<Vec<_>>().join("\n"));
    let totals: Json = serde_json::from_str(run.stdout.lines().last().unwrap()).unwrap();
    totals["passed"].as_u64().unwrap()
}

#[test]
#[ignore = "needs g++, clang++ and nlohmann-json"]
fn the_adapter_passes_the_vectors_and_fuzzing_under_sanitisers() {
    let folder = tempfile::tempdir().unwrap();
    let program = adapter("--adapter", folder.path());
    // No code is generated for a class, so only those vectors may be unsupported.
    let all = Path::new("../../vectors/data");
    let types = tempfile::tempdir().unwrap();
    for name in std::fs::read_dir(all).unwrap().map(|entry| entry.unwrap().file_name()) {
        if name != "classes.json" {
            std::fs::copy(all.join(&name), types.path().join(&name)).unwrap();
        }
    }
    let required =
        format!("--vectors {} --require decode,encode,quantize,dequantize", types.path().display());
    assert!(passed(&required, &[&program]) > 2000);
    assert!(passed(&required, &[&program, "--strict"]) > 2000);
    assert!(passed("--vectors ../../vectors/data/classes.json", &[&program]) > 0);
    assert_eq!(passed("--fuzz 100000 --seed 1", &[&program]), 100_000);
}

#[test]
#[ignore = "needs g++, clang++ and nlohmann-json"]
fn keywords_macros_and_wide_sums_pass_too() {
    let folder = tempfile::tempdir().unwrap();
    let program = adapter(&format!("--adapter --schema {AWKWARD}"), folder.path());
    assert_eq!(passed(&format!("--schema {AWKWARD} --fuzz 2000 --seed 1"), &[&program]), 2000);
}

#[test]
#[ignore = "needs g++ and clang++"]
fn headers_work_together_among_macros_and_through_an_archive() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    generate(&format!("--schema {AWKWARD} --namespace awkward"), &folder.join("awkward.hpp"));
    generate("--schema samples/hit.wire --namespace hit", &folder.join("hit.hpp"));
    generate(
        "--schema samples/inventory.wire --namespace game::bag",
        &folder.join("inventory.hpp"),
    );
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cpp/game.cpp");
    for (compiler, flags) in [("g++", SANITISERS), ("clang++", "-O1")] {
        compile(compiler, &format!("{flags} -fno-exceptions -fno-rtti"), &source, folder);
        assert!(Command::new(folder.join("program")).status().unwrap().success());
    }
}

#[test]
fn a_namespace_must_be_a_name() {
    for namespace in ["class", "a::", "a{", "1a", "PI"] {
        let run = run(&format!("generate cpp Yaw --namespace {namespace}"), "");
        assert_eq!(run.code, 2);
        assert!(run.stderr.contains("cannot be a namespace"), "{}", run.stderr);
    }
}
