//! `decode --all`: a game's properties, calls and arrays, with a description and without.

#[path = "../common/mod.rs"]
mod common;

mod answer_key;
mod arena;
mod changed_engine;
mod lyra;
mod mistakes;

use serde_json::Value as Json;

/// What `decode --all --strict` made of a capture.
struct Decoded {
    records: Vec<Json>,
    notes: String,
    is_exact: bool,
}

/// `flags` are split at spaces.
fn decode(capture: &[u8], description: Option<&str>, flags: &str) -> Decoded {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut arguments = vec!["decode", "--all", "--strict", "-f", "json"];
    arguments.extend(flags.split_whitespace());
    if let Some(description) = description {
        std::fs::write(&file, description).unwrap();
        arguments.extend(["--schema", file.path().to_str().unwrap()]);
    }
    let run = common::run_with(arguments, capture);
    let records: Vec<Json> =
        run.stdout.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert!(run.code < 2 && !records.is_empty(), "{}", run.stderr);
    Decoded { records, notes: run.stderr, is_exact: run.code == 0 }
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn description(name: &str) -> String {
    String::from_utf8(sample(name)).unwrap().replace('\r', "")
}

impl Decoded {
    fn of_type(&self, kind: &str) -> impl Iterator<Item = &Json> {
        self.records.iter().filter(move |record| record["type"] == kind)
    }

    /// Checks that each named record which is not marked as a guess is among those of `truth`.
    fn assert_sure_only_of(&self, truth: &Self) {
        let claim = |record: &Json| {
            let subobject = &record["subobject"]["id"];
            let keys = ["packet", "actor", "type", "name", "handle", "index", "value"];
            format!("{subobject} {:?}", keys.map(|key| record[key].to_string()))
        };
        let true_claims: std::collections::HashSet<_> = truth.records.iter().map(claim).collect();
        let is_sure = |record: &&Json| record["guessed"].is_null() && !record["name"].is_null();
        for record in self.records.iter().filter(is_sure) {
            assert!(true_claims.contains(&claim(record)), "{record}");
        }
    }
}
