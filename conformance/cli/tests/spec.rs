//! `posewire spec`

mod common;

use common::{run, stdout};

#[test]
fn a_clause_comes_with_its_examples_and_ends_before_the_next() {
    let text = stdout("spec sync.count", "");
    assert!(text.starts_with("sync.count (ruling), in spec/wire/06-sync.md\n\nA count above"));
    assert!(text.contains("\n    Sync at version 17 reads fe48"), "{text}");
    assert!(!text.contains("```") && !text.contains("read whole or not at all"), "{text}");
    assert_eq!(stdout("spec [Sync.Count]", ""), text);
}

#[test]
fn a_family_or_nothing_lists_ids() {
    let family = stdout("spec int", "");
    let ids: Vec<&str> = family.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(ids, ["int.bounded", "int.bounded.range", "int.packed", "int.packed.overlong"]);
    assert_eq!(stdout("spec", "").lines().count(), posewire_spec::clauses().len());
}

#[test]
fn a_wrong_id_gets_near_matches() {
    for (typed, advice) in [
        ("snyc.count", "did you mean sync.count"),
        ("overlong", "did you mean int.packed.overlong"),
        (&"z\u{1b}".repeat(5000), "`posewire spec` lists them all"),
    ] {
        let run = run(&format!("spec {typed}"), "");
        assert_eq!((run.code, run.stdout.as_str()), (1, ""));
        assert!(run.stderr.contains(advice) && !run.stderr.contains('\u{1b}'), "{}", run.stderr);
    }
}
