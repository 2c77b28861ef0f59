//! Every bit is in one row, and the rows agree with those who know.

use posewire_capture::CaptureReader;
use serde_json::Value as Json;

use crate::common::{real, run, stdout};
use crate::{ARENA, of_type, profile, total};

fn payload_bits(path: &str) -> u64 {
    let file = std::fs::read(path).unwrap();
    CaptureReader::new(&file[..]).unwrap().map(|it| 8 * it.unwrap().payload.len() as u64).sum()
}

#[test]
fn the_rows_add_up_to_the_payloads() {
    for arguments in
        [ARENA, "samples/arena.pcap", "samples/synthetic-match.pcap", "samples/hits.pcap"]
    {
        let records = profile(arguments, b"");
        let bits = payload_bits(arguments.split(' ').next().unwrap());
        assert_eq!(total(&records, "bits", &[]), bits, "{arguments}");
        assert_eq!(records[0]["bits"], bits);
    }
}

#[test]
#[ignore = "needs the outside data"]
fn real_lyra_adds_up_with_and_without_a_description() {
    for description in ["", " --schema samples/lyra-5.7.wire"] {
        let records = profile(&(real("lyra-5.7.pcapng") + description), b"");
        assert_eq!(total(&records, "bits", &[]), 275_736);
        assert_eq!(total(&records, "bits", &["(exports)"]), 128_864);
        assert_eq!(total(&records, "bits", &["(control messages)"]), 1168);
        let is_its = |cost: &&Json| {
            cost["path"][1] == "AbilitySystemComponent" && cost["path"][2].is_string()
        };
        let component = of_type(&records, "cost").filter(is_its);
        assert_eq!(component.map(|cost| cost["bits"].as_u64().unwrap()).sum::<u64>(), 41_782);
    }
}

#[test]
fn a_simulated_match_gives_the_simulators_figures() {
    let folder = tempfile::tempdir().unwrap();
    let capture = folder.path().join("match.pcap").display().to_string();
    let arguments =
        format!("simulate samples/skirmish.toml --set frames=150 --pcap {capture} -f json");
    let simulated: Json =
        serde_json::from_str(stdout(&arguments, "").lines().next().unwrap()).unwrap();
    let records = profile(&capture, b"");
    assert_eq!(records[0]["clients"], 12);
    assert_eq!(total(&records, "bits", &[]), payload_bits(&capture));
    // Each datagram has one message, which is empty between those with players.
    assert_eq!(simulated["datagrams"], total(&records, "count", &["Sync"]));
    for (part, name) in [("sync", "Sync"), ("movement", "ReplicatedMovement")] {
        // The simulator counts a value without its handle, in bytes a second for each client.
        let bits = total(&records, "bits", &[name]) - 8 * total(&records, "count", &[name]);
        let ours = bits as f64 / 8.0 / (12.0 * 5.0);
        let theirs = simulated["client_bytes_per_second"][part].as_f64().unwrap();
        assert!(theirs > 0.0 && (ours - theirs).abs() < 0.01, "{part}: {ours} and {theirs}");
    }
}

#[test]
fn filters_choose_parts_of_the_whole() {
    let whole = profile(ARENA, b"");
    let bits = |filter: &str| total(&profile(&format!("{ARENA} {filter}"), b""), "bits", &[]);
    assert_eq!(bits("--class B_Hero"), total(&whole, "bits", &["B_Hero_C"]));
    let component = "ArenaInventoryComponent";
    assert_eq!(bits(&format!("--class {component}")), total(&whole, "bits", &[component]));
    assert_eq!(bits("--name Health"), total(&whole, "bits", &["Health"]));
    assert_eq!(bits("--actor 104"), total(&whole, "bits", &["ArenaGameState"]));
    assert_eq!(bits("--phase join"), total(&whole, "join_bits", &[]));
    assert_eq!(bits("--to 7.05") + bits("--from 7.05"), total(&whole, "bits", &[]));
    assert_eq!(run(&format!("profile {ARENA} --connection 1234"), "").code, 1);
    assert_eq!(run(&format!("profile {ARENA} --uid 1"), "").code, 2);
}

#[test]
fn what_decode_doubts_is_a_guess_and_no_waste() {
    let wrong = format!("{ARENA} --property ArenaGameState:21=u8 --class ArenaGameState");
    let records = profile(&wrong, b"");
    let bits = total(&records, "bits", &["SecondsLeft"]);
    assert!(bits > 0 && total(&records, "guessed_bits", &["SecondsLeft"]) == bits);
    assert_eq!(of_type(&records, "waste").count(), 0);
}

#[test]
fn under_a_filter_a_direction_counts_only_the_chosen_bits() {
    let table = stdout(&format!("profile {ARENA} --name Health"), b"");
    let row = table.lines().find(|line| line.ends_with("from server")).unwrap();
    // Four heroes open in one datagram, each with a handle and a float.
    assert_eq!(row.split_whitespace().nth(4), Some("160"));
}

#[test]
fn a_sync_message_has_its_name_in_decode_too() {
    let decoded = stdout("decode samples/synthetic-match.pcap --name Sync -f json", b"");
    assert!(decoded.contains(r#""type":"Sync""#) && !decoded.contains("Movement"));
}
