//! A saved profile, and what has grown since.

use posewire_capture::profile::{Baseline, Comparison};
use serde_json::json;

use super::profile;
use crate::content::{DOOR, opened};
use crate::support::Talk;
use crate::support::bits::*;

/// Each cost has its name, its bits, and those of them that are the join's.
fn saved(join_seconds: f64, steady_seconds: f64, costs: &[(&str, u64, u64)]) -> String {
    let head = json!({ "type": "profile", "join_seconds": join_seconds, "steady_seconds": steady_seconds, "costs": costs.len() });
    let cost = |(name, bits, join_bits): &(&str, u64, u64)| {
        json!({ "type": "cost", "from": "server", "path": [name], "bits": bits, "join_bits": join_bits }).to_string()
    };
    format!("{head}\n{}", costs.iter().map(cost).collect::<String>())
}

fn compared(new: &str, old: &str) -> Option<Comparison> {
    Baseline::parse(new).unwrap().compared_with(&Baseline::parse(old).unwrap())
}

#[test]
fn a_saved_profile_knows_which_ends_sent() {
    let baseline = Baseline::parse(&saved(1.0, 2.0, &[("Door", 20, 0)])).unwrap();
    assert_eq!(["server", "client"].map(|end| baseline.has_sender(end)), [true, false]);
}

#[test]
fn rates_are_compared_from_what_grew_most_to_what_shrank_most() {
    let old = saved(1.0, 2.0, &[("gone", 20, 0), ("same", 150, 50), ("grown", 80, 0)]);
    let new =
        saved(3.0, 4.0, &[("new", 20, 0), ("same", 200, 0), ("grown", 200, 0), ("grown", 47, 7)]);
    let comparison = compared(&new, &old).unwrap();
    let changes: Vec<_> =
        comparison.changes.iter().map(|it| (&*it.path[0], it.growth(), it.percent)).collect();
    assert_eq!(
        changes,
        [("grown", 20.0, Some(50.0)), ("new", 5.0, None), ("gone", -10.0, Some(-100.0))]
    );
    let total = &comparison.total;
    assert_eq!(
        (total.old_bits_per_second, total.bits_per_second, total.percent),
        (100.0, 115.0, Some(15.0))
    );
    assert!(comparison.is_steady_only && total.exceeds(14.9) && !total.exceeds(15.0));
    assert!(comparison.changes[1].exceeds(1e9) && !comparison.changes[2].exceeds(0.0));
}

#[test]
fn with_under_a_second_of_steady_play_on_either_side_the_join_counts() {
    let with = |steady| saved(4.0 - steady, steady, &[("row", 100, 60)]);
    for (new, old, rate) in [(1.0, 1.0, 40.0), (0.75, 1.0, 25.0), (1.0, 0.75, 25.0)] {
        let total = compared(&with(new), &with(old)).unwrap().total;
        assert_eq!((total.old_bits_per_second, total.bits_per_second), (rate, rate));
    }
    assert!(compared(&saved(0.0, 0.0, &[]), &with(1.0)).is_none());
}

#[test]
fn a_saved_profile_that_is_not_whole_is_refused() {
    let whole = saved(0.0, 1e-9, &[("a", 1, 1), ("b", 1, 0)]);
    assert!(Baseline::parse(&whole).is_ok());
    for (text, why) in [
        (
            whole.replace(r#""costs":2"#, r#""costs":3"#),
            "it has 2 `cost` records, and was saved with 3",
        ),
        (whole.repeat(2), "it has 2 `profile` records, and needs one"),
        (saved(0.0, 1.0, &[("a", 1, 2)]), "`join_bits` is above `bits`"),
        (saved(-1.0, 1.0, &[]), "its seconds are negative, or too few to be a time"),
        (saved(1.0, 1e-10, &[]), "its seconds are negative, or too few to be a time"),
    ] {
        assert_eq!(Baseline::parse(&text).err().as_deref(), Some(why));
    }
}

/// A door whose count is sent in each half second.
pub fn counting(mut talk: Talk, halves: u64) -> Talk {
    for _ in 0..halves {
        talk.capture.wait(500);
        talk.set(DOOR, &[(18, uint(1, 8))]);
    }
    talk
}

#[test]
fn a_profile_is_saved_whole_in_its_records() {
    let mut talk = Talk::greeted();
    talk.open(DOOR, "Door", update(&[(18, uint(0, 8))]));
    let found = profile(&counting(talk, 4).capture);
    let old = Baseline::of(&profile(&counting(opened("Door"), 2).capture));
    let comparison = Baseline::of(&found).compared_with(&old);
    let records = json!(found.records(comparison.as_ref()));

    let again = Baseline::parse(&format!(" {records}"))
        .unwrap()
        .compared_with(&Baseline::of(&found))
        .unwrap();
    assert!(
        again.changes.is_empty() && again.total.bits_per_second == records[0]["bits_per_second"]
    );
    let count = records
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["path"] == json!(["Door", "Count"]))
        .unwrap();
    assert_eq!(
        [&count["bits"], &count["join_bits"], &count["mean"], &count["bits_per_second"]],
        [&json!(80), &json!(16), &json!(16.0), &json!(32.0)]
    );
    assert_eq!(count["share"], 80.0 / found.bits() as f64);
    let lines: Vec<_> = found
        .records(comparison.as_ref())
        .iter()
        .map(|it| serde_json::to_string(it).unwrap())
        .collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn nothing_has_no_mean() {
    assert_eq!(posewire_capture::profile::Amount::default().mean(), None);
}

#[test]
fn a_baseline_has_the_filters_of_its_profile() {
    let mut found = profile(&opened("Door").capture);
    found.filters = "--class Door".to_owned();
    let saved = Baseline::parse(&json!(found.records(None)).to_string()).unwrap();
    assert_eq!([Baseline::of(&found).filters, saved.filters], ["--class Door"; 2]);
}
