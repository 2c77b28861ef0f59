//! `posewire profile`: the tree, the gate and the report.

#[path = "../common/mod.rs"]
mod common;
mod gate;
mod played;
mod report;
mod tree;

use serde_json::Value as Json;

const ARENA: &str = "samples/arena.pcap --schema samples/arena.wire";

/// The records of a profile, which must succeed.
fn profile(arguments: &str, capture: &[u8]) -> Vec<Json> {
    let text = common::stdout(&format!("profile {arguments} -f json"), capture);
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn of_type<'a>(records: &'a [Json], kind: &'a str) -> impl Iterator<Item = &'a Json> {
    records.iter().filter(move |record| record["type"] == kind)
}

/// Adds up one key of the costs that have all of some names in their path.
fn total(records: &[Json], key: &str, names: &[&str]) -> u64 {
    let has =
        |cost: &Json, name: &str| cost["path"].as_array().unwrap().iter().any(|it| it == name);
    let costs = of_type(records, "cost").filter(|cost| names.iter().all(|name| has(cost, name)));
    costs.map(|cost| cost[key].as_u64().unwrap()).sum()
}
