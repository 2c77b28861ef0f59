//! Files that were stored with the release open whole, and mean the same.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/0.1.0")
}

/// Whether `today` says all that `released` does. An object may have gained keys.
fn includes(today: &Value, released: &Value) -> bool {
    match (today, released) {
        (Value::Object(today), Value::Object(released)) => released
            .iter()
            .all(|(key, value)| today.get(key).is_some_and(|today| includes(today, value))),
        (Value::Array(today), Value::Array(released)) => {
            today.len() == released.len() && today.iter().zip(released).all(|(a, b)| includes(a, b))
        }
        _ => today == released,
    }
}

/// Runs each `$ posewire` line of a transcript. It must succeed, and print the records under it.
/// A first line of `...` stands for any number of records.
fn assert_repeats(transcript: &str) {
    let text = fs::read_to_string(folder().join(transcript)).unwrap();
    let runs: Vec<&str> = text.split("$ posewire ").skip(1).collect();
    assert!(!runs.is_empty(), "{transcript} has no commands");
    for run in runs {
        let (arguments, released) = run.trim_end().split_once('\n').unwrap();
        let mut command = crate::common::command();
        let output = command.current_dir(folder()).args(arguments.split(' ')).output().unwrap();
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );

        let today = String::from_utf8(output.stdout).unwrap();
        let mut today: Vec<&str> = today.lines().collect();
        let mut released: Vec<&str> = released.lines().collect();
        if released[0] == "..." {
            released.remove(0);
            today.drain(..today.len().saturating_sub(released.len()));
        }
        assert_eq!(today.len(), released.len(), "the number of records from {arguments}");
        let parse = |line| serde_json::from_str(line).unwrap();
        for (today, released) in today.into_iter().zip(released) {
            let is_kept = includes(&parse(today), &parse(released));
            assert!(is_kept, "{arguments}\n      today: {today}\nthe release: {released}");
        }
    }
}

#[test]
fn schemas_mean_the_same() {
    assert_repeats("schemas.txt");
}

#[test]
fn scenarios_give_the_same_results() {
    assert_repeats("scenarios.txt");
}

#[test]
fn vectors_pass_and_known_failures_are_excused() {
    assert_repeats("vectors.txt");
}
