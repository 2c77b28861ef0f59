//! A studio's own game in a scenario: load and starvation, changes, spawning, and the engine's names.

mod common;

use std::fs;

use common::{run, run_with, stdout, transcript};
use serde_json::{Value as Json, json};

const STARVED: &str = include_str!("../samples/starved.toml");

/// Ten props that one client always has, for ten seconds.
const PROPS: &str = r#"format = 1
nodes.all.kind = "list"
connections.alice.location = [0, 0]
actors.prop = { class = "Prop", count = 10 }
[classes.Prop]
route = "all"
"#;

const INI: &str = "\
[/Script/Engine.Player]
ConfiguredInternetSpeed=50000
[/Script/Engine.DemoNetDriver]
MaxClientRate=1
[/Script/OnlineSubsystemUtils.IpNetDriver]
; NetServerMaxTickRate=120
netservermaxtickrate = 60 ; ranked
MaxClientRate=\"40000\"
";

fn records(arguments: &str, scenario: &str) -> Vec<Json> {
    let output = stdout(&format!("{arguments} -f json"), scenario);
    output.lines().map(|line| line.parse().unwrap()).collect()
}

/// The first class's totals.
fn class(scenario: &str, flags: &str) -> Json {
    records(&format!("graph - --summary{flags}"), scenario).remove(0)
}

fn number(value: &Json) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_simulation_leads_with_its_load_and_what_starved() {
    let run = records("simulate -", STARVED).remove(0);
    assert_eq!([&run["messages_due"], &run["messages"], &run["messages_unsent"]], [200, 148, 52]);
    assert_eq!([&run["budget_bytes_per_second"], &run["saturated"]], [20_000.0, 1.0]);
    assert!((number(&run["load_bytes_per_second"]) - 20_000.0).abs() < 100.0, "{run}");
    assert!(number(&run["client_bytes_per_second"]["all"]) > 20_000.0);
    assert!(number(&run["classes"]["Prop"]["hz"]) < 4.0);
    let shown = transcript(&[
        ("simulate samples/starved.toml --set frames=60", ""),
        ("simulate samples/starved.toml --set frames=60 --message none", ""),
        ("simulate samples/starved.toml --set frames=60 --set classes.Prop.change_rate=1,30", ""),
        ("simulate samples/starved.toml --set frames=9 --set sync.interval=2,3 -f csv", ""),
        ("simulate samples/starved.toml --set seed=1,2 --pcap none.pcap", ""),
    ]);
    let lines: Vec<_> = shown.lines().filter(|line| !line.starts_with("simulating")).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn the_baseline_is_the_graph_alone_and_set_means_the_same_in_both() {
    let sets = "--set frames=60 --set connections.client.MaxClientRate=9000,0";
    let simulated = records(&format!("simulate - --message none {sets}"), STARVED);
    let played = records(&format!("graph - --summary {sets}"), STARVED);
    let totals: Vec<_> = played.iter().filter(|record| record["type"] == "total").collect();
    assert_eq!([simulated.len(), totals.len()], [2, 2]);
    for (simulated, total) in simulated.iter().zip(totals) {
        for key in ["variant", "load_bytes_per_second", "budget_bytes_per_second", "saturated"] {
            assert_eq!(simulated[key], total[key], "{key}");
        }
        assert_eq!([&simulated["messages"], &simulated["messages_due"]], [0, 0]);
    }
}

#[test]
fn an_actor_pays_only_for_its_changes() {
    // Changes a second, the period, and then the turns and the paid sends a second.
    for (rate, period, hz, data_hz) in
        [(0.0, 1, 30.0, 0.0), (2.0, 1, 30.0, 2.0), (7.5, 3, 10.0, 7.5), (99.0, 3, 10.0, 10.0)]
    {
        let keys = format!("{PROPS}change_rate = {rate}\nperiod = {period}");
        let props = class(&keys, " --set warm_up=60");
        assert_eq!([&props["hz"], &props["data_hz"]], [hz, data_hz], "{props}");
        assert_eq!(props["load_bytes_per_second"], 10.0 * data_hz * 100.0 / 8.0);
    }
}

#[test]
fn a_change_waits_for_a_starved_actor_and_flushes_a_dormant_one() {
    let forced = "change_rate = 0\n[[events]]\nframe = 9\ndo = 'force'\nactor = 'prop'";
    let tight = class(&format!("{PROPS}{forced}"), " --set connections.alice.bytes_per_second=400");
    assert!(number(&tight["starved"]) > 0.0);
    assert_eq!(tight["bits"], 10 * 2 * 100, "each goes to open, and once for its change");

    let dormant = class(&format!("{PROPS}change_rate = 0.5\ndormancy = 'dormant'"), "");
    assert_eq!(dormant["bits"], 10 * (1 + 5) * 100);
    let why = records("graph - --why prop.0", &format!("{PROPS}change_rate = 0"));
    assert_eq!(why[0]["reasons"][0]["cause"], "unchanged");
}

#[test]
fn an_owner_can_be_skipped_and_the_fast_path_sends_only_changes() {
    let own = " --set actors.prop.owner=alice";
    assert_eq!(class(&format!("{PROPS}skip_owner = true"), own)["bits"], 10 * 100);
    let fast = " --set nodes.all.kind=buckets --set nodes.all.fast_path=true";
    let sends = |rate| class(&format!("{PROPS}fast_bits = 9\nchange_rate = {rate}"), fast);
    assert_eq!(sends(0)["fast"], 0);
    assert!((50.0..=100.0).contains(&number(&sends(1)["fast"])));
    assert!(number(&sends(30)["fast"]) > 1900.0);
}

#[test]
fn projectiles_take_five_lines() {
    let scenario = format!(
        "{PROPS}cull_distance = 0\n[classes.Gun]\n[actors.gun]\nclass = 'Gun'\nlocation = [0, 500]\nyaw = 90\n\
         [actors.shot]\nclass = 'Prop'\nspawn_rate = 30\nlifetime = 2\nspawn_at = 'gun'\nspeed = 3000"
    );
    let shots = class(&scenario, " --set actors.prop.count=0");
    assert_eq!([&shots["opened"], &shots["open"]], [300, 60]);
    let until = class(&scenario, " --set actors.prop.count=0 --set actors.shot.until=29");
    assert_eq!([&until["opened"], &until["open"], &until["sends"]], [30, 0, 30 * 60]);
    let why =
        stdout("graph - --set classes.Prop.cull_distance=1000 --why shot.3 --frame 13", &scenario);
    assert!(why.contains("500 cm beyond"), "{why}");
}

#[test]
fn actors_go_straight_along_their_paths_and_end_with_them() {
    let scenario = format!(
        "{PROPS}cull_distance = 100\n[actors.a]\nclass = 'Prop'\npaths = 'walk'\nrecorded_until = 30\n\
         [paths]\nwalk = '''frame,uid,x,y,z,yaw\n10,1,0,0,0,0\n20,1,1000,0,0,0\n5,2,0,0,0,0\n30,2,0,0,0,0'''"
    );
    let why = |actor, frame| stdout(&format!("graph - --why {actor} --frame {frame}"), &scenario);
    assert!(why("a.0", 14).contains("300 cm beyond"));
    assert!(why("a.0", 21).contains("destroyed"));
    assert!(why("a.1", 99).starts_with("a.1 was sent"));
}

#[test]
fn the_engines_names_mean_what_ours_do() {
    let ours = "settings = { tick_rate = 60, max_distance = 300 }\nnodes.w = { kind = 'grid', cell_size = 900, moving.buckets = 2 }\n\
                classes.A = { route = 'w', cull_distance = 1500, frequency = 10, bias = -1, lifetime = 3, dormancy = 'dormant', change_rate = 1 }\n\
                connections.c = { location = [0, 0], bytes_per_second = 700 }";
    let engines = [
        ("tick_rate", "NetServerMaxTickRate"),
        ("max_distance = 300", "MaxDistanceScaling = 90000"),
        ("cell_size", "CellSize"),
        ("buckets", "NumBuckets"),
        ("cull_distance = 1500", "NetCullDistanceSquared = 2.25e6"),
        ("frequency", "NetUpdateFrequency"),
        ("bias", "AccumulatedNetPriorityBias"),
        ("lifetime", "InitialLifeSpan"),
        ("dormancy = 'dormant'", "NetDormancy = 'DORM_DormantAll'"),
        ("bytes_per_second", "MaxClientRate"),
    ];
    let engines = engines.iter().fold(ours.to_owned(), |text, (a, b)| text.replace(a, b));
    let log = |keys: &str, flags: &str| {
        let actors =
            "actors.a = { class = 'A', count = 40, scatter = { from = [0, 0], to = [3000, 0] } }";
        stdout(&format!("graph - -f csv{flags}"), format!("format = 1\n{keys}\n{actors}"))
    };
    assert_eq!(log(&engines, ""), log(ours, ""));
    // `--set` replaces a value under either name.
    let nearer = log(&engines, " --set classes.A.cull_distance=500");
    assert_eq!(nearer, log(ours, " --set classes.A.NetCullDistanceSquared=250000"));
    assert_ne!(nearer, log(ours, ""));
    let slower = class(&format!("{PROPS}period = 2"), " --set classes.Prop.NetUpdateFrequency=5");
    assert_eq!(slower["hz"], 5.0);
}

#[test]
fn mistakes() {
    let keys = [
        "NetCulDistanceSquared = 1",
        "NetCullDistanceSquared = -1",
        "NetUpdateFrequency = 10\nperiod = 3",
        "NetPriority = 3",
        "NetDormancy = 'DORM_Dormant'",
        "change_rate = -1",
        "[actors.a]\nclass = 'Prop'\nspawn_rate = 1e6",
        "[actors.a]\nclass = 'Prop'\nspawn_at = 'porp'",
        "[actors.a]\nclass = 'Prop'\nspeed = 1\nvelocity = [1, 0]",
        "[actors.a]\nclass = 'Prop'\npaths = 'a'",
        "[sync]\nmessage = 'off'",
    ];
    let told = keys.map(|keys| {
        let run = run("graph -", format!("{PROPS}{keys}"));
        format!("{}\n  [exit {}] {}", keys.replace('\n', "; "), run.code, run.stderr)
    });
    insta::assert_snapshot!(told.concat());
}

/// The tick rate and the budget with this ini file, or the error; and the notes.
fn rates(ini: &[u8], scenario: &str, flags: &[&str]) -> (Json, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    fs::write(path("a.ini"), ini).unwrap();
    fs::write(path("a.toml"), format!("frames = 1\n{scenario}")).unwrap();
    let flags = flags.iter().map(|flag| flag.replace("@", &path("a.ini")));
    let arguments = ["simulate", &path("a.toml"), "-f", "json"].map(String::from);
    let run = run_with(arguments.into_iter().chain(flags), b"");
    let record: Json = run.stdout.parse().unwrap_or_default();
    let rates = json!([record["tick_rate"], record["budget_bytes_per_second"]]);
    (rates, run.stderr.replace(&path("a.ini"), "a.ini"))
}

#[test]
fn rates_come_from_ini_files_however_they_were_saved() {
    let windows = format!("\u{feff}{}", INI.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for ini in [INI.as_bytes(), windows.as_bytes(), &wide] {
        let (found, notes) = rates(ini, PROPS, &["--ini", "@"]);
        assert_eq!(found, json!([60, 40_000.0]));
        assert!(notes.contains("from MaxClientRate on line 8 of a.ini"), "{notes}");
    }
}

#[test]
fn set_outranks_the_flag_which_outranks_the_scenario_which_outranks_its_files() {
    let own = format!("ini = 'a.ini'\nsettings.tick_rate = 20\n{PROPS}");
    let found = |flags| rates(INI.as_bytes(), &own, flags).0;
    assert_eq!(found(&[]), json!([20, 40_000.0]));
    assert_eq!(found(&["--ini", "@"]), json!([60, 40_000.0]));
    assert_eq!(found(&["--ini", "@", "--set", "settings.tick_rate=9"]), json!([9, 40_000.0]));
}

#[test]
fn what_an_ini_file_says() {
    let ip = "[/Script/OnlineSubsystemUtils.IpNetDriver]\n";
    let steam = "[/Script/Engine.GameEngine]\n\
        +NetDriverDefinitions=(DefName=\"GameNetDriver\",DriverClassName=\"OnlineSubsystemSteam.SteamNetDriver\")\n\
        [/Script/OnlineSubsystemSteam.SteamNetDriver]\nMaxClientRate=9000\n";
    let files = [
        format!("{ip}MaxClientRate=200000"),
        format!("{steam}{ip}MaxClientRate=20000\nNetServerMaxTickRate=20.000000"),
        format!("{ip}MaxClientRate=9000\n!MaxClientRate=\nLong=a\\\\\nNetServerMaxTickRate=1"),
        "[/Script/Engine.GameNetworkManager]\nMaxClientRate=9000".to_owned(),
        format!("{ip}MaxClientRate=100,000"),
        format!("{ip}MaxClientRate="),
        format!("{ip}NetServerMaxTickRate=0"),
        "[Open".to_owned(),
    ];
    let told = files.map(|ini| {
        let (found, notes) = rates(ini.as_bytes(), PROPS, &["--ini", "@"]);
        format!("{}\n=> {found}\n{notes}", ini.trim())
    });
    insta::assert_snapshot!(told.join("\n"));
}

#[test]
fn the_map_draws_rare_classes_last_and_in_their_own_colours() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.svg").display().to_string();
    let scenario = PROPS
        .replace("nodes.all", "classes.Car.route = 'all'\nactors.car.class = 'Car'\nnodes.all");
    let run = run_with(["graph", "-", "--map", &path], scenario.as_bytes());
    assert_eq!(run.code, 0, "{}", run.stderr);
    let map = fs::read_to_string(path).unwrap();
    let after = |text: &'static str| map.split_once(text).unwrap().1;
    let colour = |title| after(title).split("stroke=").nth(1).unwrap()[..9].to_owned();
    assert!(after("<title>Prop").contains("<title>Car"));
    assert_ne!(colour("<title>Prop"), colour("<title>Car"));
    assert!(map.contains(">10 Prop</text>") && map.contains(">1 Car</text>"));
}

#[test]
fn every_kind_of_shortage_is_told() {
    let says = |arguments: &str, scenario: &str, words: &str| {
        let run = run(arguments, scenario);
        assert!(
            [&*run.stdout, &run.stderr].concat().contains(words),
            "{}{}",
            run.stdout,
            run.stderr
        );
    };
    let zoned = "graph - --set nodes.all.kind=spatial_frequency --set nodes.all.budget=0";
    says(zoned, PROPS, "node's own budget ran out");
    let narrow = "simulate - --set frames=9 --set connections.alice.max_channels=3";
    says(narrow, PROPS, "No channel was left for: Prop");
    says(narrow, PROPS, "since no channel was left for the replicator");
    says(
        "simulate - --set frames=30 --sweep 1,6",
        STARVED,
        "every row has what starved at interval 6",
    );
    says("simulate - --interval 3 --set sync.interval=2,6", PROPS, "give one of them");
    says("graph - --set warm_up=300", PROPS, "ends within its `warm_up`");
    says("graph - --set recorded_at=60", PROPS, "import the capture again with --tick-rate 30");
}

#[test]
fn the_baseline_pays_for_its_own_datagrams() {
    let runs = records("simulate - --set frames=60 --set sync.message=none,sync", PROPS);
    let all = |run: &Json| number(&run["client_bytes_per_second"]["all"]);
    // Thirty times a second, a datagram with ten bunches.
    assert_eq!(all(&runs[0]), 30.0 * (39.0 + 10.0 * 132.0 / 8.0));
    assert!((0.0..600.0).contains(&(all(&runs[1]) - all(&runs[0]))), "{}", runs[1]);
}

#[test]
fn the_flags_ini_file_lies_on_the_scenarios() {
    let raised = "[/Script/OnlineSubsystemUtils.IpNetDriver]\nMaxClientRate=80000";
    let total = records("graph samples/shooter.toml --summary --frame 0 --ini -", raised).pop();
    assert_eq!(total.unwrap()["budget_bytes_per_second"], 30_000.0);
}

#[test]
fn nothing_spawns_at_an_actor_that_is_not_there() {
    let shots = "[actors.shot]\nclass = 'Prop'\nspawn_rate = 0.1\nlifetime = 1\nspawn_at = 'prop'\n\
                 [[events]]\nframe = 99\ndo = 'force'\nactor = 'shot'";
    let opened = |flags| class(&format!("{PROPS}{shots}"), flags)["opened"].take();
    assert_eq!([opened(""), opened(" --set actors.prop.frame=9")], [11, 10]);
}
