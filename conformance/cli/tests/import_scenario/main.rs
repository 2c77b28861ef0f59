//! `posewire import scenario`, and `predict` on a capture's pawns.

#[path = "../common/mod.rs"]
mod common;
mod framed;

use std::collections::BTreeMap;
use std::fs;

use common::{run, run_with, stdout, transcript};
use serde_json::Value as Json;

/// Bytes a second to one client, by class.
type Loads = BTreeMap<String, f64>;

fn records(arguments: &str, input: impl AsRef<[u8]>) -> Vec<Json> {
    let output = stdout(&format!("{arguments} -f json"), input);
    output.lines().map(|line| line.parse().unwrap()).collect()
}

fn number(value: &Json) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

fn simulated(flags: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.pcap").display().to_string();
    let run = run_with(["simulate", "--pcap", &path].into_iter().chain(flags.split(' ')), b"");
    assert_eq!(run.code, 0, "{}", run.stderr);
    fs::read(path).unwrap()
}

/// What `profile` counts in steady play.
fn steady_loads(capture: &[u8], flags: &str) -> Loads {
    let records = records(&format!("profile -{flags}"), capture);
    let seconds = number(&records[0]["steady_seconds"]);
    let mut loads = Loads::new();
    for cost in records.iter().filter(|it| it["from"] == "server" && it["path"][1].is_string()) {
        let class = cost["path"][0].as_str().unwrap().replace("(unknown class)", "Unnamed");
        let bits = number(&cost["bits"]) - number(&cost["join_bits"]);
        *loads.entry(class).or_default() += bits / 8.0 / seconds;
    }
    loads
}

fn played_loads(scenario: &str) -> Loads {
    let classes = records("graph - --summary", scenario).into_iter();
    let load =
        |it: Json| (it["name"].as_str().unwrap().into(), number(&it["load_bytes_per_second"]));
    classes.filter(|record| record["type"] == "class").map(load).collect()
}

fn assert_near(found: &Loads, wanted: &Loads) {
    assert!(wanted.values().any(|&load| load > 0.0));
    for (class, wanted) in wanted {
        let found = found.get(class).unwrap_or(&0.0);
        println!("{class}: {found:.1} for {wanted:.1}");
        assert!((found - wanted).abs() <= 0.15 * wanted, "{class}: {found} for {wanted}");
    }
}

/// Imports a capture, and holds each class's load to within 15% of the capture's.
fn imported(capture: &[u8], flags: &str) -> String {
    let scenario = stdout(&format!("import scenario -{flags}"), capture);
    assert_near(&played_loads(&scenario), &steady_loads(capture, flags));
    scenario
}

/// The number that the first such key after a heading has.
fn value(scenario: &str, heading: &str, key: &str) -> f64 {
    let (_, table) = scenario.split_once(heading).expect(heading);
    let (_, rest) = table.split_once(&format!("\n{key} = ")).expect(key);
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn a_simulated_capture_gives_back_its_loads_and_its_settings() {
    let capture = simulated("samples/skirmish.toml --set frames=240 --interval 10");
    let scenario = imported(&capture, "");
    assert_eq!(value(&scenario, "[settings]", "tick_rate"), 30.0);
    assert_eq!(value(&scenario, "[sync]", "interval"), 10.0);
    assert_eq!(value(&scenario, "[connections.client]", "count"), 12.0);
    assert!((value(&scenario, "[classes.Pawn]", "cull_distance") - 8_000.0).abs() < 500.0);

    // `simulate` encodes the messages that `graph` only has a size for.
    let classes = records("simulate -", &scenario).remove(0)["classes"].take();
    let classes = classes.as_object().unwrap().iter();
    let loads = classes.map(|(name, it)| (name.clone(), number(&it["load_bytes_per_second"])));
    assert_near(&loads.collect(), &steady_loads(&capture, ""));
}

#[test]
fn so_do_other_links_messages_and_parts() {
    let skirmish = "samples/skirmish.toml --set frames=200";
    let cases = [
        (
            format!("{skirmish} -c client.4 --loss 10 --latency 60 --jitter 40 --engine 4.27"),
            "",
            30,
        ),
        (format!("{skirmish} -c client.1 --message compact --set settings.tick_rate=60"), "", 60),
        (format!("{skirmish} --message none"), " --from 2 --to 5", 30),
        (format!("{skirmish} --message none"), " -c 10.1.0.2", 30),
        ("samples/starved.toml --set frames=150".to_owned(), "", 30),
    ];
    for (simulation, flags, tick_rate) in cases {
        let scenario = imported(&simulated(&simulation), flags);
        assert_eq!(
            value(&scenario, "[settings]", "tick_rate"),
            f64::from(tick_rate),
            "{simulation}"
        );
    }
}

#[test]
fn so_does_a_match_with_loot_rockets_and_owned_actors() {
    let capture = framed::capture(include_str!("match.toml"));
    let scenario = imported(&capture, "");
    assert!((value(&scenario, "[classes.GameState]", "change_rate") - 2.0).abs() < 0.1);
    assert!((value(&scenario, "[classes.Car]", "change_rate") - 4.0).abs() < 0.4);
    assert_eq!(value(&scenario, "[actors.Controller]", "count"), 1.0);
    assert!(scenario.contains("dormancy = \"dormant\""));
    imported(&capture, " -c 10.1.0.3");
}

#[test]
fn what_people_read() {
    let scenario = imported(&fs::read("samples/arena.pcap").unwrap(), "");
    let (keys, paths) = scenario.split_once("frame,uid").unwrap();
    insta::assert_snapshot!("arena", keys);
    // The first hero runs round a square that is 9 m wide.
    assert!(paths.contains("\n22,0,450,-449,90,90\n"), "{paths}");
    insta::assert_snapshot!(transcript(&[
        ("import scenario samples/duel.csv", ""),
        ("import scenario samples/arena.pcap --from 99", ""),
        ("import scenario samples/arena.pcap -c 1", ""),
        ("predict samples/arena.pcap --interval 2", ""),
        ("predict samples/arena.pcap --interval 2 --class B_Rocket", ""),
        ("predict samples/arena.pcap --interval 2 --client-fps 60", ""),
        ("predict samples/arena.pcap --class B_Hero", ""),
        ("predict samples/duel.csv --interval 2 --to 3", ""),
    ]));
}

#[test]
fn a_name_from_the_wire_stays_a_name() {
    let scenario = "format = 1\nframes = 60\nnodes.all.kind = 'list'\nconnections.c.location = [0, 0]\n\
                    classes.\"a]\\nb='c\".route = 'all'\nactors.a.class = \"a]\\nb='c\"\n\
                    classes.a__b__c.route = 'all'\nactors.b.class = 'a__b__c'";
    let imported = stdout("import scenario -", framed::capture(scenario));
    assert_eq!(Vec::from_iter(played_loads(&imported).into_keys()), ["a__b__c", "a__b__c_2"]);
}

#[test]
fn a_captures_pawns_are_predicted_as_their_true_trace_is() {
    // Everyone is near everyone, so the capture holds every step of every pawn.
    let capture = simulated(
        "samples/skirmish.toml --set frames=150 --set actors.player.count=3 \
         --set classes.Pawn.cull_distance=0 --set nodes.world.kind=list --message none",
    );
    let scores = records("predict - --interval 6", &capture);
    let hold = scores.iter().find(|score| score["predictor"] == "hold").unwrap();
    // At 20 cm a frame, a held sample is 2.5 frames old on average.
    assert!((number(&hold["mean_error"]) - 50.0).abs() < 1.0, "{hold}");
    assert_eq!(hold["poses"], 3 * (150 - 30));

    let shown = stdout("predict - --interval 1 --predictor hold -f csv --to 1", &capture);
    assert_eq!(shown.lines().count(), 1 + 3 * 31);
    assert_eq!(run("predict - --interval 6 --uid 3", &capture).code, 1);
}

#[test]
#[ignore = "needs outside data"]
fn real_lyra_gives_a_scenario_that_runs_and_pawns_to_predict() {
    let capture = fs::read(common::real("lyra-5.7.pcapng")).unwrap();
    let scenario = imported(&capture, "");
    assert!(played_loads(&scenario)["B_Hero_ShooterMannequin_C"] > 1_000.0);
    let simulation = records("simulate - --message sync", &scenario).remove(0);
    assert!(number(&simulation["messages"]) > 0.0);
    assert!(stdout("predict - --interval 6 -f csv", &capture).lines().count() > 100);
}
