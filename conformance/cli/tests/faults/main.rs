//! Captures with flaws, and engines that differ from the stock one. Every byte of them is made up.

#[path = "../common/mod.rs"]
mod common;
mod engines;
mod flaws;

use common::FIXTURES;
use serde_json::Value as Json;

struct Outcome {
    code: i32,
    records: Vec<Json>,
    notes: String,
}

/// Runs a command line whose second word is one of the fixtures.
fn run(line: &str) -> Outcome {
    let (command, rest) = line.split_once(' ').unwrap();
    outcome(common::run(&format!("{command} {FIXTURES}/{rest} -f json"), ""))
}

fn outcome(run: common::Run) -> Outcome {
    let records = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    Outcome { code: run.code, records, notes: run.stderr }
}

impl Outcome {
    #[track_caller]
    fn notes(&self, phrase: &str) -> &Self {
        assert!(self.notes.contains(phrase), "no {phrase:?} in:\n{}", self.notes);
        self
    }

    #[track_caller]
    fn does_not_note(&self, phrase: &str) -> &Self {
        assert!(!self.notes.contains(phrase), "{phrase:?} in:\n{}", self.notes);
        self
    }

    #[track_caller]
    fn exits(&self, code: i32, records: usize) -> &Self {
        assert_eq!((self.code, self.records.len()), (code, records), "{}", self.notes);
        self
    }

    fn each(&self, key: &str) -> Vec<&Json> {
        self.records.iter().map(|record| &record[key]).collect()
    }
}
