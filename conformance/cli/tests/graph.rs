//! `posewire graph`

mod common;

use std::fs;

use common::{run, run_with, stdout, transcript};
use serde_json::Value as Json;

/// For each `--why` in a sample's opening comment, the cause that the answer must give first.
const CAUSES: &[(&str, &[&str])] = &[
    ("changed-at-run-time", &["other_cell", "other_cell", "sent", "not_due"]),
    ("destroyed", &["destroyed"]),
    ("grid-rebuilds", &[]),
    ("high-camera", &["culled"]),
    ("just-after-sleep", &["dormant", "closing"]),
    ("level-not-loaded", &["level_hidden", "sent"]),
    ("moved-static", &["stale_location", "stale_location", "sent"]),
    ("out-of-range", &["culled", "other_cell"]),
    ("outranked", &["outranked", "outranked"]),
    ("sent-again", &["temporary"]),
    ("team-mate", &["culled", "unculled"]),
    ("too-many-buckets", &["flapping"]),
    ("trickle", &["trickled", "culled"]),
    ("unpossessed", &["culled"]),
    ("unrouted", &["not_routed", "other_owner"]),
    ("zero-settings", &["never_culled", "culled"]),
    ("zones-reversed", &["no_zone"]),
];

const SMALL: &str = r#"format = 1
frames = 3
[nodes.world]
kind = "grid"
[classes.Pawn]
route = "world"
cull_distance = 15_000
[actors.hero]
class = "Pawn"
count = 2
[connections.alice]
location = [0, 0]
"#;

fn records(output: &str) -> Vec<Json> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_sample_names_its_cause() {
    let folder = format!("{}/samples/why", env!("CARGO_MANIFEST_DIR"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), CAUSES.len());
    let mut commands = Vec::new();
    for (name, causes) in CAUSES {
        let text = fs::read_to_string(format!("{folder}/{name}.toml")).unwrap();
        let asked = text.lines().filter_map(|line| line.strip_prefix("#   posewire graph "));
        let asked: Vec<String> = asked.map(|rest| format!("graph samples/why/{rest}")).collect();
        let whys = asked.iter().filter(|command| command.contains("--why"));
        let first_cause = |command| {
            records(&stdout(&format!("{command} -f json"), ""))[0]["reasons"][0]["cause"].clone()
        };
        assert_eq!(whys.map(first_cause).collect::<Vec<_>>(), *causes, "{name}");
        commands.extend(asked);
    }
    insta::assert_snapshot!(
        "answers",
        transcript(&commands.iter().map(|c| (c.as_str(), "")).collect::<Vec<_>>())
    );
}

#[test]
fn reports() {
    let forms = [
        "",
        " --log",
        " -f json --frame 0",
        " -f csv",
        " --summary -f csv",
        " --summary -f json --set seed=1,2",
        " --why hero.1 -f csv",
    ];
    insta::assert_snapshot!(
        forms
            .map(|form| format!(
                "$ posewire graph -{form}\n{}",
                stdout(&format!("graph -{form}"), SMALL)
            ))
            .join("\n")
    );
}

#[test]
fn mistakes() {
    let edits = [
        ("format = 1", "format = 2"),
        ("frames", "frame"),
        ("frames = 3", "frames = "),
        ("frames = 3", "frames\u{a0}= 3"),
        ("\"grid\"", "“grid”"),
        ("format = 1", "```toml\nformat = 1"),
        ("\"grid\"", "\"gird\""),
        ("\"grid\"", "\"grid\"\ncellsize = 5"),
        ("\"grid\"", "\"grid\"\nmax_z = 1\ncell_size = \"big\""),
        ("\"grid\"", "\"grid\"\ncell_size = 0"),
        ("\"grid\"", "\"grid\"\ncell_size = 10"),
        ("\"grid\"", "\"grid\"\nmoving.bucket = 2"),
        ("route = \"world\"", "route = \"wrold\""),
        ("route =", "rout ="),
        ("cull_distance", "cul_distance"),
        ("15_000", "nan"),
        ("class = \"Pawn\"", "class = \"pawn\""),
        ("class =", "clas ="),
        ("count = 2", "count = -2"),
        ("count = 2", "count = 3_000_000"),
        ("count = 2", "trace = \"no-such.csv\""),
        ("location = [0, 0]", "location = [0]"),
        ("location = [0, 0]", "pawn = \"hero.2\""),
        ("[0, 0]", "[0, 0]\n[[events]]\nframe = 1\ndo = \"flsh\"\nactor = \"hero\""),
        (
            "[0, 0]",
            "[0, 0]\n[[events]]\nframe = 1\nevery = 1\ndo = \"destroy\"\nactor = \"hero.0\"",
        ),
    ];
    let flags = [
        "--why heor",
        "--why hero",
        "--why Pawn",
        "-c alise",
        "--set nodes.wold.kind=list",
        "--set settings.tickrate=1",
        "--set frames",
    ];
    let edited = edits
        .map(|(old, new)| (new.replace('\n', "; "), run("graph -", SMALL.replacen(old, new, 1))));
    let flagged = flags.map(|flag| (flag.to_owned(), run(&format!("graph - {flag}"), SMALL)));
    let told = edited.iter().chain(&flagged).map(|(what, run)| {
        // Each system has its own words for a missing file.
        let own_words = run.stderr.rsplit_once(": ").filter(|(_, last)| last.contains("os error"));
        let message = own_words.map_or(&*run.stderr, |(ours, _)| ours);
        format!("{what}\n  [exit {}] {}\n", run.code, message.trim_end())
    });
    insta::assert_snapshot!(told.collect::<String>());
}

#[test]
fn actors_follow_a_trace_beside_the_scenario_and_the_map_keeps_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    fs::write(path("walk.csv"), "frame,uid,x,y,z,yaw\n50,7,100,0,0,0\n52,7,15400,0,0,90\n")
        .unwrap();
    let scenario = SMALL.replace("count = 2", "trace = \"walk.csv\"").replace("alice", "\"<b>&\"");
    fs::write(path("walk.toml"), format!("\u{feff}{}", scenario.replace('\n', "\r\n"))).unwrap();
    let run =
        run_with(["graph", &path("walk.toml"), "--why", "hero", "--map", &path("map.svg")], b"");
    assert!(run.stdout.contains("400 cm beyond"), "{}{}", run.stdout, run.stderr);
    let map = fs::read_to_string(path("map.svg")).unwrap();
    assert!(map.contains(">&lt;b&gt;&amp;</text>") && map.contains(">hero</text>"));
}

#[test]
fn the_battle_royale_is_of_full_size_and_repeats_exactly() {
    let play = || stdout("graph samples/battle-royale.toml --frame 70", "");
    let first = play();
    assert!(first.starts_with("71 frames at 30 Hz, 50000 actors, 100 connections"), "{first}");
    assert_eq!(first, play());
}
