//! The compact message through `encode`, `decode`, `predict` and `simulate`.

mod common;

use std::collections::BTreeMap;
use std::fmt::Write;

use common::{run, run_with, stdout};
use serde_json::{Value as Json, json};

const DUEL: &str = include_str!("../samples/duel.csv");

fn records(lines: &str) -> Vec<Json> {
    lines.lines().map(|line| line.parse().unwrap()).collect()
}

fn by_uid(record: &Json) -> Vec<Json> {
    let mut players = record["value"]["players"].as_array().unwrap().clone();
    players.sort_by_key(|player| player["uid"].to_string());
    players
}

fn bits(records: &[Json]) -> f64 {
    records.iter().map(|record| record["bits"].as_f64().unwrap()).sum()
}

/// A trace, moved to another place and given 32-bit UIDs. Then the same frames as sync messages.
fn placed(trace: &str, interval: u64, offset: [f64; 3]) -> (String, Vec<Json>) {
    let mut moved = "frame,uid,x,y,z,yaw\n".to_owned();
    let mut frames: BTreeMap<u64, Vec<Json>> = BTreeMap::new();
    for line in trace.lines().skip(1) {
        let cells: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        let frame = cells[0] as u64;
        let uid = cells[1] as u64 + 3_000_000_000;
        let yaw = cells[5];
        let [x, y, z] = [0, 1, 2].map(|axis| cells[2 + axis] + offset[axis]);
        if frame.is_multiple_of(interval) {
            writeln!(moved, "{frame},{uid},{x},{y},{z},{yaw}").unwrap();
            let player = json!({ "uid": uid, "location": [x, y, z], "yaw": yaw });
            frames.entry(frame).or_default().push(player);
        }
    }
    let values: String =
        frames.values().map(|all| format!("{}\n", json!({ "players": all }))).collect();
    let log = stdout("encode --engine 5.7", values);
    (moved, records(&stdout("decode --engine 5.7 -f json", log)))
}

/// The compact messages' share of the bits, once they have given the same players.
fn share_of_sync(trace: &str, interval: u64, offset: [f64; 3]) -> f64 {
    let (trace, sync) = placed(trace, interval, offset);
    let log = stdout("encode --engine 5.7 --type CompactSync", trace);
    let compact = records(&stdout("decode --type CompactSync -f json", log));
    assert!(compact.iter().map(by_uid).eq(sync.iter().map(by_uid)));
    bits(&compact) / bits(&sync)
}

#[test]
fn a_trace_gives_the_same_players_as_sync_messages_in_fewer_bits() {
    assert!(share_of_sync(DUEL, 6, [150_000.0, -90_000.5, 0.0]) < 0.55);
}

#[test]
#[ignore = "needs POSEWIRE_REAL"]
fn real_matches_take_under_45_hundredths_of_the_bits() {
    let folder = std::path::PathBuf::from(std::env::var_os("POSEWIRE_REAL").unwrap());
    for (file, interval) in [("quakeworld_4on4_30hz.csv", 6), ("quakeworld_arena_60hz.csv", 12)] {
        let trace = std::fs::read_to_string(folder.join(file)).unwrap();
        for offset in [[100_000.0, 100_000.0, 0.0], [150_000.0, -120_000.0, 0.0]] {
            let share = share_of_sync(&trace, interval, offset);
            assert!(share <= 0.45, "{file}: {share}");
        }
    }
}

#[test]
fn a_log_with_gaps_repeats_and_a_second_stream_is_never_misread() {
    let log = stdout("encode --type CompactSync --interval 6", DUEL);
    let whole = records(&stdout("decode --type CompactSync -f json", &log));
    let order = Vec::from_iter([0, 3, 3, 2, 6].into_iter().chain(10..50).chain(0..5));
    let lines: Vec<&str> = log.lines().collect();
    let damaged: String = order.iter().map(|&index| format!("{}\n", lines[index])).collect();
    let result = run("decode --type CompactSync -f json", damaged);
    assert_eq!(result.code, 0);
    for clause in ["compact.late", "compact.unplaced", "compact.number"] {
        assert!(result.stderr.contains(clause), "{}", result.stderr);
    }
    let read = records(&result.stdout);
    assert_eq!(read.len(), order.len());
    for (place, (record, index)) in read.iter().zip(order).enumerate() {
        let players = by_uid(record);
        let truth = by_uid(&whole[index]);
        assert!(players.iter().all(|player| truth.contains(player)));
        match (place, index) {
            (2 | 3, _) => assert_eq!(record["value"]["late"], true),
            (_, 10) => assert_eq!(record["value"]["unplaced"], json!([0, 1])),
            (_, 11..25) => {}
            _ => assert_eq!(players, truth),
        }
    }
}

#[test]
fn a_second_stream_is_known_though_its_start_was_lost() {
    let stream = |offset| {
        let log = stdout("encode --type CompactSync", placed(DUEL, 6, offset).0);
        log.lines().map(|line| format!("{line}\n")).collect::<Vec<_>>()
    };
    let first = stream([0.0; 3]);
    let second = stream([70_001.0, -50_003.0, 0.0]);
    let read = |log: String| records(&run("decode --type CompactSync -f json", log).stdout);
    let both = read(first[..10].concat() + &second[2..].concat());
    let alone = read(second[2..].concat());
    let values = |record: &Json| record["value"].clone();
    assert!(alone.iter().any(|record| !by_uid(record).is_empty()));
    assert!(both[10..].iter().map(values).eq(alone.iter().map(values)));
}

#[test]
fn what_cannot_be_sent_is_refused_at_its_line() {
    let trace = |x: &str| format!("frame,uid,x,y,z,yaw\n0,7,0,0,0,0\n1,7,{x},0,0,0\n");
    for (arguments, x) in
        [("--engine 4.27", "2000000"), ("--engine 5.7", "3e9"), ("--engine 5.7", "NaN")]
    {
        let result = run(&format!("encode --type CompactSync {arguments}"), trace(x));
        assert!(result.code == 1 && result.stderr.contains("line 3"), "{}", result.stderr);
    }
    let log = stdout("encode --type CompactSync --engine 4.27 --saturate", trace("2000000"));
    assert!(stdout("decode --type CompactSync -f csv", log).ends_with("2,7,1048575,0,0,0\n"));
    assert_eq!(run("encode --engine 5.7 --refresh 5", "uid,x,y,z,yaw\n").code, 2);
    assert_eq!(run("predict --interval 6 --allow-lost 5", DUEL).code, 2);
}

#[test]
fn only_bursts_leave_players_unseen_and_allowing_for_them_mends_that() {
    let score = |options: &str| {
        let scores = records(&stdout(&format!("predict --interval 6 -f json {options}"), DUEL));
        (scores[0]["mean_error"].clone(), scores[0]["unseen"].as_u64().unwrap())
    };
    assert_eq!(score("--loss 5 --message compact"), score("--loss 5"));
    let totals = |options: &str| -> u64 {
        (0..4).map(|seed| score(&format!("--loss 15 --burst 1000 --seed {seed} {options}")).1).sum()
    };
    assert!(totals("--message compact") > totals("--message sync"));
    assert_eq!(totals("--message compact --allow-lost 15"), totals("--message sync"));
}

#[test]
fn a_simulated_capture_decodes_to_what_its_client_received() {
    let folder = tempfile::tempdir().unwrap();
    let [pcap, log] = ["client.pcap", "received.jsonl"].map(|name| folder.path().join(name));
    let [pcap, log] = [pcap.to_str().unwrap(), log.to_str().unwrap()];
    let words =
        "simulate samples/skirmish.toml --message compact --loss 15 --burst 800 -c client.1";
    let result = run_with(words.split(' ').chain(["--pcap", pcap, "--received", log]), b"");
    assert_eq!(result.code, 0, "{}", result.stderr);
    let received = records(&std::fs::read_to_string(log).unwrap());
    let decoded =
        records(&run_with(["decode", pcap, "-t", "CompactSync", "-f", "json"], b"").stdout);
    assert!(decoded.iter().map(by_uid).eq(received.iter().map(by_uid)));
    assert!(decoded.len() > 90 && decoded.iter().any(|record| record["unplaced"] != 0));
}
