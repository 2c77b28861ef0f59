//! `decode`, `inspect` and `explain` on captures.

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use common::traffic::{PAWN, Traffic, crowd, players, sample};
use common::{run, stdout, transcript};
use posewire::{Bits, MovementSettings, NetVersion};
use posewire_capture::Framing;
use serde_json::Value as Json;

fn framing() -> Framing {
    Framing::new(NetVersion::UE5_7)
}

fn records(arguments: &str, capture: &[u8]) -> Vec<Json> {
    stdout(&format!("decode -f json{arguments}"), capture)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn types(records: &[Json]) -> String {
    records.iter().map(|record| record["type"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_sample_is_what_the_framer_writes() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/synthetic-match.pcap");
    if std::env::var_os("POSEWIRE_UPDATE").is_some() {
        std::fs::write(path, sample().pcap()).unwrap();
    }
    assert!(
        std::fs::read(path).unwrap() == sample().pcap(),
        "run this test with POSEWIRE_UPDATE=1"
    );
}

#[test]
fn what_people_read() {
    let printed = transcript(&[
        ("decode samples/synthetic-match.pcap --events --from 0.9", ""),
        ("decode samples/synthetic-match.pcap --to 0.4 -f json --events", ""),
        ("decode samples/synthetic-match.pcap --from 1 --to 1 --undelivered -f csv", ""),
        (
            "decode samples/synthetic-match.pcap --uid 104 --connection 50000 --actor 10 --from 1700000001.5 --events -f csv",
            "",
        ),
        (
            "decode samples/synthetic-match.pcap --connection 10.9.9.9 --engine 5.7 --type Movement",
            "",
        ),
        ("decode samples/synthetic-match.pcap --net-version 45", ""),
        ("decode samples/synthetic-match.pcap --engine 4.27", ""),
        ("inspect samples/synthetic-match.pcap", ""),
        ("inspect samples/synthetic-match.pcap -f json", ""),
        ("inspect samples/players.csv", ""),
        ("explain samples/synthetic-match.pcap --packet 18", ""),
        ("explain samples/synthetic-match.pcap --packet 99", ""),
    ]);
    insta::assert_snapshot!(printed);
}

#[test]
fn a_message_with_a_lost_fragment_is_lost_and_gives_no_players() {
    let mut traffic = crowd(framing());
    for (step, lost) in [(10, 0), (11, 9), (12, 1), (13, 9)] {
        traffic.sync(&players(100, step));
        traffic.tick(|index| index != lost);
    }
    // The first fragment of the second message, and the last of the fourth, are not captured.
    traffic.datagrams.remove(7 + 3 * 3 + 1);
    traffic.datagrams.remove(7 + 3);
    let found = records(" --events --type Sync --actor 10", &traffic.pcap());
    assert_eq!(
        types(&found),
        "open Sync gap lost Sync gap lost Sync Sync Sync Sync Sync Sync lost Sync lost Sync"
    );
    assert_eq!([&found[3]["cause"], &found[13]["cause"]], ["missing_fragment", "not_acknowledged"]);
    assert_eq!(
        records(" --undelivered", &traffic.pcap())
            .iter()
            .filter(|record| record["undelivered"] == true)
            .count(),
        2
    );
}

#[test]
fn a_capture_from_mid_match_on_another_port_marks_its_guesses() {
    let mut traffic = sample();
    traffic.datagrams.drain(..10);
    let found = records("", &traffic.pcap_between("[2001:db8::1]:60000", "[2001:db8::2]:40000"));
    assert_eq!(found.len(), 13);
    assert!(found.iter().all(|r| r["guessed"] == true
        && r["actor"].is_null()
        && r["connection"] == "[2001:db8::2]:40000"));
}

#[test]
fn flags_cover_what_a_studio_changes() {
    let mut framing = Framing::new(NetVersion::UE4_27);
    framing.magic_bits = 16;
    framing.handler_bits = 1;
    framing.max_packet = 500;
    let settings = MovementSettings { location_scale: 1, angle_bits: 16, velocity_scale: 10 };
    let mut traffic = Traffic::new(framing, "Positions");
    let message = posewire::encode(&players(90, 0), framing.version, &mut [0; 2000])
        .map(|bits| (bits.bytes().collect::<Vec<_>>(), bits.len()))
        .unwrap();
    let health = Bits::new(&[77], 0, 7).unwrap();
    traffic
        .framer
        .properties(2, &[(16, health), (18, Bits::new(&message.0, 0, message.1).unwrap())])
        .unwrap();
    traffic.walk(0, settings);
    traffic.tick(|_| true);
    let packets = " --magic-bits 16 --handler-bits 1 --max-packet 500";
    let found = records(
        &format!(
            "{packets} --sync-class APositions --sync-handle 18 --property Positions:16=u7 --movement BP_Hero=1,16,10"
        ),
        &traffic.pcap(),
    );
    assert_eq!(types(&found), "u7 Sync Movement");
    assert!(found.iter().all(|record| record["guessed"].is_null()) && found[0]["value"] == 77);
    assert_eq!(
        found[2]["value"].to_string(),
        r#"{"location":[300025,-120050,9000],"rotation":[0,180,0],"velocity":[-60,0,0]}"#
    );
    assert!(
        run(&format!("decode{packets}"), traffic.pcap())
            .stderr
            .contains("the movement of BP_Hero_C does not fit")
    );
    assert!(
        stdout(&format!("inspect -f json{packets}"), traffic.pcap())
            .contains(r#""first_unknown":{"handle":16,"packet":"#)
    );
}

#[test]
fn unreadable_traffic_is_given_a_cause_and_a_remedy() {
    let noise = |bytes: &mut [u8]| {
        bytes.iter_mut().enumerate().fold(7u32, |state, (at, byte)| {
            *byte ^= (state >> 16) as u8;
            state.wrapping_mul(69_069).wrapping_add(u32::from(*byte) + at as u32)
        })
    };
    let mut encrypted = crowd(framing());
    encrypted.datagrams.iter_mut().skip(4).for_each(|(_, _, bytes)| _ = noise(bytes));
    let mut changed = crowd(framing());
    changed
        .datagrams
        .iter_mut()
        .skip(7)
        .filter(|(_, from_server, _)| *from_server)
        .for_each(|(_, _, bytes)| _ = noise(&mut bytes[15..40]));
    // A snap length of 96, on the file's second kind of packet: those of over 900 bytes.
    let whole = crowd(framing()).pcap();
    let mut snapped = Vec::new();
    let mut at = 24;
    snapped.extend(&whole[..24]);
    while at < whole.len() {
        let length = u32::from_le_bytes(whole[at + 8..at + 12].try_into().unwrap());
        snapped.extend(
            [
                &whole[at..at + 8],
                &length.min(96).to_le_bytes(),
                &whole[at + 12..at + 16 + length.min(96) as usize],
            ]
            .concat(),
        );
        at += 16 + length as usize;
    }
    for (capture, words) in [
        (encrypted.pcap_between("10.0.0.1:9000", "10.0.0.2:50000"), "encrypted or compressed"),
        (changed.pcap(), "a changed engine"),
        (snapped, "snap length"),
    ] {
        let run = run("decode", capture);
        assert!(
            run.code == 1 && run.stdout.is_empty() && run.stderr.contains(words),
            "{words}: {}",
            run.stderr
        );
    }
}

#[test]
fn a_file_cut_in_mid_packet_gives_all_before_the_cut() {
    let whole = crowd(framing()).pcap();
    let cut = &whole[..whole.len() - 200];
    assert_eq!(records("", cut), records("", &whole)[..9]);
    let strict = run("decode --strict", cut);
    assert!(
        strict.code == 1 && strict.stderr.contains("cut off after packet 35"),
        "{}",
        strict.stderr
    );
}

#[test]
fn datagrams_in_hex_need_no_directions() {
    let lines = |marks: [&str; 2]| -> String {
        let line = |(_, from_server, bytes): &(_, bool, Vec<u8>)| {
            format!(
                "{}{}\r\n",
                marks[usize::from(*from_server)],
                posewire_input::hex::format(bytes)
            )
        };
        sample().datagrams.iter().map(line).collect()
    };
    let values = |records: Vec<Json>| {
        records.into_iter().map(|r| (r["packet"].clone(), r["value"].clone())).collect::<Vec<_>>()
    };
    let expected = values(records("", &sample().pcap()));
    for marks in [["> ", "< "], [">", ""], ["", ""]] {
        assert_eq!(values(records(" --datagrams", lines(marks).as_bytes())), expected, "{marks:?}");
    }
    let reversed = run("decode --datagrams", lines(["<", ">"]));
    assert!(
        reversed.code == 1 && reversed.stderr.contains("swap the marks"),
        "{}",
        reversed.stderr
    );
    assert_eq!(
        values(records(" --datagrams", lines(["", ""]).replace('\n', "").as_bytes())),
        expected
    );
    let from_powershell: Vec<u8> =
        format!("\u{feff}{}", lines(["", ""])).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(values(records(" --datagrams", &from_powershell)), expected);
}

#[test]
fn names_from_the_wire_stay_text() {
    let mut traffic = Traffic::new(framing(), "PlayerSyncInfoReplicator");
    traffic.framer.open(PAWN, 16, "=cmd|\u{1b}[2J\u{9b}\u{202e},\"x\"").unwrap();
    traffic.walk(0, MovementSettings::default());
    traffic.tick(|_| true);
    for command in [
        "decode",
        "decode -f csv",
        "decode -f json",
        "inspect",
        "inspect -f csv",
        "inspect -f json",
        "explain",
    ] {
        let run = run(command, traffic.pcap());
        let printed = run.stdout + &run.stderr;
        assert!(
            printed.contains("cmd|") && !printed.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{command}: {printed}"
        );
        assert!(
            !command.ends_with("csv") || !printed.contains(",=cmd") && !printed.contains("\"=cmd"),
            "{printed}"
        );
    }
}

#[test]
fn a_login_is_never_shown() {
    // A client's packet whose one bunch, on channel 0, is message 5 and then a string.
    let secret = b"\x05\x09\0\0\0hunter22\0";
    let mut bytes = [0; 64];
    let mut writer = posewire::Writer::new(&mut bytes, NetVersion::UE4_27);
    [(0, 34), (0, 32), (0, 14), (8 * secret.len() as u64, 13)]
        .into_iter()
        .for_each(|(value, width)| writer.unsigned(value, width).unwrap());
    writer.splice(secret.into()).and_then(|()| writer.unsigned(3, 2)).unwrap();
    let hex = format!("{:x}", writer.finish());
    for format in ["table", "json", "csv"] {
        let printed = stdout(&format!("explain --datagrams --engine 4.27 -f {format}"), &hex);
        assert!(
            printed.contains("not shown")
                && !printed.contains("hunter")
                && !printed.contains("00010110"),
            "{printed}"
        );
    }
}

#[test]
fn a_pipe_prints_before_it_ends() {
    let mut child = common::command()
        .args(["decode", "-f", "json"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all(&crowd(framing()).pcap()).unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().take(10).count(), 10);
    drop(pipe);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_captures_records_encode_again() {
    let encoded = stdout("encode --engine 5.7", stdout("decode -f json", sample().pcap()));
    let lengths =
        records("", &sample().pcap()).into_iter().map(|record| format!("bits={}", record["bits"]));
    assert!(encoded.lines().map(|line| line.split(' ').next().unwrap()).eq(lengths));
}

#[test]
fn the_input_is_never_written_over() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, sample().pcap()).unwrap();
    let path = file.path().to_str().unwrap();
    assert_eq!(common::run_with(["decode", path, "-o", path], b"").code, 2);
    assert!(std::fs::read(&file).unwrap() == sample().pcap());
}

#[test]
fn a_line_that_is_not_hex_is_passed_over_however_lines_end() {
    let mut traffic = Traffic::new(Framing::new(NetVersion::UE5_7), "PlayerSyncInfoReplicator");
    traffic.sync(&players(2, 0));
    traffic.tick(|_| true);
    let hex = traffic.datagrams.iter().map(|(_, _, bytes)| posewire_input::hex::format(bytes));
    let mut lines: Vec<String> = hex.collect();
    lines.insert(3, "zz".into());
    for ending in ["\n", "\r\n", "\r"] {
        let lenient = run("decode --datagrams -f csv", lines.join(ending));
        assert_eq!((lenient.code, lenient.stdout.lines().count()), (0, 3));
        assert!(lenient.stderr.contains("passed over 1 line, starting with line 4"));
        assert_eq!(run("decode --datagrams --strict", lines.join(ending)).code, 1);
    }
}
