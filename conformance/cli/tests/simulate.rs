//! `posewire simulate`, and its capture read back by `decode` and `predict`.

mod common;

use std::fs;
use std::path::Path;

use common::{Run, run_with, stdout, transcript};
use serde_json::{Value as Json, json};

/// Enough players that a message takes two datagrams, packed so that pawns come and go.
const CROWD: &str = "samples/skirmish.toml --set frames=150 --set actors.player.count=90";

fn run_in(folder: &Path, arguments: &str) -> Run {
    let placed = |word: &str| word.strip_prefix('@').map_or(word.into(), |file| folder.join(file));
    let run = run_with(arguments.split(' ').map(placed), b"");
    assert_eq!(run.code, 0, "{arguments}: {}", run.stderr);
    run
}

fn records(text: &str) -> Vec<Json> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

fn figures(arguments: &str) -> Json {
    stdout(&format!("simulate {arguments} -f json"), "").parse().unwrap()
}

#[test]
fn the_capture_decodes_to_what_the_clients_received() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        format!(
            "{CROWD} -c client.1 --engine 4.27 --interval 2 --loss 30 --latency 80 --jitter 120"
        ),
        format!("{CROWD} -c client.2 --engine 5.4 --interval 1 --loss 5"),
        "samples/skirmish.toml --engine 5.7 --loss 20 --latency 40 --jitter 30".to_owned(),
    ];
    for case in cases {
        let run = run_in(
            folder.path(),
            &format!("simulate {case} --pcap @a.pcap --received @a.jsonl -f json"),
        );
        let messages = |text: &str| {
            let message = |record: &Json| {
                json!([record["connection"], record["time"].as_f64(), record["value"]]).to_string()
            };
            let mut messages: Vec<String> = records(text).iter().map(message).collect();
            messages.sort();
            messages
        };
        let received = messages(&fs::read_to_string(folder.path().join("a.jsonl")).unwrap());
        let decoded =
            messages(&run_in(folder.path(), "decode @a.pcap --type Sync --strict -f json").stdout);
        assert!(
            received.len() > 20 && received == decoded,
            "{case}: {} and {}",
            received.len(),
            decoded.len()
        );
        let count = |key: &str| records(&run.stdout)[0][key].as_u64().unwrap() as usize;
        assert!(count("messages_lost") > 0);
        assert!(
            case.contains("-c") || received.len() == count("messages") - count("messages_lost")
        );
    }
}

#[test]
fn the_same_seed_gives_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = |seed| {
        let link = format!("--loss 10 --jitter 50 --seed {seed}");
        run_in(
            folder.path(),
            &format!(
                "simulate samples/skirmish.toml --set frames=200 {link} --pcap @a --report @b"
            ),
        );
        ["a", "b"].map(|name| fs::read(folder.path().join(name)).unwrap())
    };
    let first = bytes(1);
    assert!(first == bytes(1) && first[0] != bytes(2)[0]);
}

#[test]
fn a_message_in_two_datagrams_is_lost_nearly_twice_as_often() {
    for (players, datagrams, loss) in [(40, 1.0, 0.1), (90, 2.0, 0.19)] {
        let run = figures(&format!(
            "{CROWD} --set actors.player.count={players} --interval 3 --loss 10 --predictor hold"
        ));
        assert_eq!(run["datagrams_per_message"], datagrams);
        assert!((run["message_loss"].as_f64().unwrap() - loss).abs() < 0.02, "{run}");
    }
}

#[test]
fn errors_are_what_the_speed_and_the_delay_give() {
    // At 20 cm a frame, a pawn is 3 frames behind, and a held sample 2.5 more on average.
    let scenario = r#"
        format = 1
        frames = 630
        nodes.world.kind = "grid"
        classes.Pawn = { route = "world", cull_distance = 3000 }
        actors.runner = { class = "Pawn", velocity = [600, 0, 0] }
        connections.runner.pawn = "runner"
        connections.watcher.location = [0, 0, 0]"#;
    let run: Json =
        stdout("simulate - --latency 100 --predictor hold -f json", scenario).parse().unwrap();
    let mean = |kind: &str| run["errors"][kind]["mean"].as_f64().unwrap();
    assert!((mean("near") - 60.0).abs() < 0.1 && (mean("hand_over") - 110.0).abs() < 0.1, "{run}");
    assert!(
        (mean("far") - 110.0).abs() < 1.0 && run["errors"]["jump_from_pawn"]["reads"] == 1,
        "{run}"
    );
}

#[test]
fn a_scenario_can_declare_its_own_replicator() {
    let own =
        "[nodes.all]\nkind = 'list'\n[classes.PlayerSyncInfoReplicator]\nroute = 'all'\nperiod = 4";
    let scenario = fs::read_to_string("samples/skirmish.toml").unwrap() + own;
    let run: Json = stdout("simulate - --set frames=80 -f json", scenario).parse().unwrap();
    assert_eq!(run["messages"], 12 * 80 / 8);
}

#[test]
fn messages_take_their_share_of_a_tight_budget() {
    let moved = |interval| {
        let budget = "--set connections.client.bytes_per_second=5000 --set frames=200";
        figures(&format!("samples/skirmish.toml {budget} --interval {interval}"))["client_bytes_per_second"]["movement"].as_f64()
    };
    assert!(moved(1) < moved(30));
}

#[test]
fn tables_and_refusals() {
    let lonely = "format = 1\nframes = 3\nconnections.blind = {}";
    insta::assert_snapshot!(transcript(&[
        ("simulate samples/skirmish.toml --set frames=240 --latency 50 --loss 5 --sweep 3,12", ""),
        ("simulate samples/skirmish.toml --set frames=40 -f json", ""),
        ("simulate - -f csv", lonely),
        ("simulate -", "format = 1"),
        ("simulate samples/skirmish.toml -c clint.1", ""),
        ("simulate samples/skirmish.toml --set frames=2 --engine 4.27 --set actors.player.location=[3e6,0,0]", ""),
    ]).lines().filter(|line| !line.starts_with("simulating")).collect::<Vec<_>>().join("\n"));
}

#[test]
fn predict_names_the_causes_in_a_simulated_capture() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "simulate samples/skirmish.toml --loss 3 -c client.1 --pcap @a.pcap");
    let found = records(&run_in(folder.path(), "predict @a.pcap --uid 1 -f json").stdout);
    let at = |cause: &str| -> Vec<f64> {
        found
            .iter()
            .filter(|jump| jump["cause"] == cause)
            .map(|jump| jump["seconds"].as_f64().unwrap())
            .collect()
    };
    assert_eq!((at("jump_limit"), at("no_pawn")[0]), (vec![10.0], 25.0));
    assert!(!at("lost_message").is_empty() && !at("overshoot").is_empty());

    let capture = fs::read(folder.path().join("a.pcap")).unwrap();
    for (arguments, code, says) in [
        ("predict", 2, "needs --uid; this one has 1, 2, 3"),
        ("predict --uid 99", 1, "there is no player 99"),
        ("predict --uid 1 --loss 6", 2, "leave out the options for a trace"),
        ("predict --uid 1 --connection 1234", 1, "no sync message to that client"),
    ] {
        let run = common::run(arguments, &capture);
        assert!(run.code == code && run.stderr.contains(says), "{arguments}: {}", run.stderr);
    }
}

/// Loads the report in a frame of each width, and writes what the browser made of it.
const INSPECTOR: &str = r#"<!DOCTYPE html><pre></pre>
<iframe src="report.html" width="1200" height="800"></iframe>
<iframe src="report.html" width="380" height="800"></iframe>
<script>onload = () => {
  const look = ({contentDocument: page, contentWindow: view}) => {
    const charts = [...page.querySelectorAll("svg[role=img]")], box = (node) => node.getBoundingClientRect();
    const isOutside = (inner, outer) => inner.left < outer.left - 1 || inner.right > outer.right + 1 || inner.bottom > outer.bottom + 1;
    return {
      title: page.querySelector("h1").textContent,
      planted: page.querySelectorAll("img, script").length,
      fetched: view.performance.getEntriesByType("resource").length,
      overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
      narrowest: Math.min(...charts.map((chart) => box(chart).width)),
      lines: charts.map((chart) => [...chart.querySelectorAll(".series")].filter((line) => line.getTotalLength() > 50).length),
      clipped: charts.flatMap((chart) => [...chart.querySelectorAll("text")].filter((text) => isOutside(box(text), box(chart)))).length,
      points: page.querySelectorAll("circle > title").length,
      lost: page.querySelectorAll("dd")[3].textContent,
    };
  };
  document.querySelector("pre").textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(look));
}</script>"#;

#[test]
#[ignore = "needs Chromium"]
fn a_browser_draws_the_report() {
    let folder = tempfile::tempdir().unwrap();
    let name = if cfg!(windows) { "a&lt;b.toml" } else { "<img>&lt;.toml" };
    fs::copy("samples/skirmish.toml", folder.path().join(name)).unwrap();
    let run = run_in(
        folder.path(),
        &format!("simulate @{name} --latency 50 --loss 5 --report @report.html -f json"),
    );
    let page = folder.path().join("inspector.html");
    fs::write(&page, INSPECTOR).unwrap();
    let widths: Vec<Json> = serde_json::from_value(common::dom_result(&page)).unwrap();
    let lost = format!("{:.1}%", records(&run.stdout)[0]["message_loss"].as_f64().unwrap() * 100.0);
    assert_eq!(widths.len(), 2);
    for mut seen in widths {
        assert!(seen["narrowest"].take().as_f64().unwrap() > 300.0);
        let expected = json!({
            "title": name, "planted": 0, "fetched": 0, "overflows": false, "narrowest": null,
            "lines": [6, 5, 1, 3, 1], "clipped": 0, "points": (6 + 5) * 7, "lost": lost,
        });
        assert_eq!(seen, expected);
    }
}
