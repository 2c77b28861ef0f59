//! Captures that our own writer did not make.

mod common;

use std::process::Command;

use common::traffic::crowd;
use common::{real, run_with, stdout};
use posewire::NetVersion;
use posewire_capture::Framing;
use serde_json::{Value as Json, json};

fn lines(text: &str) -> Vec<Json> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// A classic pcap file's packets, with their Ethernet headers replaced, in either byte order.
fn relinked(pcap: &[u8], link: u32, header: &[u8], big_endian: bool) -> Vec<u8> {
    let word = |word: u32| if big_endian { word.to_be_bytes() } else { word.to_le_bytes() };
    let read = |at: usize| u32::from_le_bytes(pcap[at..at + 4].try_into().unwrap());
    let version = if big_endian { 0x0002_0004 } else { 0x0004_0002 };
    let mut file = [0xa1b2_c3d4, version, 0, 0, 65_535, link].map(word).concat();
    let mut at = 24;
    while at < pcap.len() {
        let frame = [header, &pcap[at + 16 + 14..at + 16 + read(at + 8) as usize]].concat();
        file.extend(
            [read(at), read(at + 4), frame.len() as u32, frame.len() as u32].map(word).concat(),
        );
        file.extend(frame);
        at += 16 + read(at + 8) as usize;
    }
    file
}

#[test]
#[ignore = "needs Python"]
fn the_independent_framers_captures_give_exactly_the_players_sent() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("match.pcap");
    let variations = ["", "--loss 0.15 --wrap --clients 3", "--mid-match --loss 0.05 --clients 2"];
    for (engine, players) in
        ["4.27", "5.0", "5.4", "5.7"].into_iter().flat_map(|e| [1, 2, 70, 100, 200].map(|p| (e, p)))
    {
        for variation in variations {
            let arguments = format!(
                "--engine {engine} --players {players} --messages 12 --seed {players} {variation} -o"
            );
            let framer = concat!(env!("CARGO_MANIFEST_DIR"), "/../adapters/python/framer.py");
            let sent = output(
                Command::new("python3").arg(framer).args(arguments.split_whitespace()).arg(&file),
            );
            let found = lines(&stdout("decode -f json", std::fs::read(&file).unwrap()));
            let messages = found.iter().filter(|record| record["type"] == "Sync");
            let found: Vec<Json> = messages
                .map(|r| json!({ "connection": r["connection"], "players": r["value"]["players"] }))
                .collect();
            assert!(
                !found.is_empty() && found == lines(&String::from_utf8(sent).unwrap()),
                "{arguments}"
            );
        }
    }
}

#[test]
#[ignore = "needs Wireshark's editcap and mergecap"]
fn files_that_wireshark_rewrote_give_the_same_records() {
    let folder = tempfile::tempdir().unwrap();
    let tool = |line: &str| {
        output(
            Command::new(line.split(' ').next().unwrap())
                .args(line.split(' ').skip(1))
                .current_dir(&folder),
        )
    };
    let decode = |file: &str| {
        let mut records = lines(&stdout(
            "decode -f json --connection 10.0.0.2",
            std::fs::read(folder.path().join(file)).unwrap(),
        ));
        records.iter_mut().for_each(|record| record["packet"] = Json::Null);
        records
    };
    let pcap = crowd(Framing::new(NetVersion::UE5_7)).pcap();
    let other = crowd(Framing::new(NetVersion::UE4_27)).pcap_between("[::1]:7778", "[::2]:50001");
    std::fs::write(folder.path().join("a"), &pcap).unwrap();
    std::fs::write(folder.path().join("other"), relinked(&other, 101, &[], true)).unwrap();
    let expected = decode("a");
    assert_eq!(expected.len(), 10);
    for command in [
        "editcap -F pcapng a out",
        "editcap -F nsecpcap a out",
        "editcap -F modpcap a out",
        "editcap -F pcapng -a 8:comment --capture-comment hello a out",
        "editcap -F pcapng -C 14 -T rawip a out",
        "mergecap -w out a a",
        "mergecap -w out other a",
        "mergecap -a -w out other a",
    ] {
        tool(command);
        assert_eq!(decode("out"), expected, "{command}");
    }
    tool("editcap -F nsecpcap a nanoseconds");
    tool("mergecap -w out nanoseconds other");
    assert_eq!(decode("out"), expected);
    assert_eq!(
        stdout("decode -f json", std::fs::read(folder.path().join("out")).unwrap()).lines().count(),
        20
    );
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_lyra_traffic_gives_every_logged_location() {
    let capture = std::fs::read(real("lyra-5.7.pcapng")).unwrap();
    let totals = lines(&stdout("inspect --strict -f json", &capture));
    assert_eq!(
        [
            &totals[0]["from_server"]["packets"],
            &totals[0]["from_client"]["packets"],
            &totals.last().unwrap()["faults"]
        ],
        [120, 11, 0]
    );
    let fields = lines(&stdout("explain -f json", &capture));
    assert_eq!(fields.iter().filter(|field| field["field"] == "stop").count(), 131);

    let place = |record: &Json| {
        [&record["packet"]]
            .into_iter()
            .chain(record["value"]["location"].as_array().unwrap())
            .map(|n| n.as_f64().unwrap())
            .collect()
    };
    let found: Vec<Vec<f64>> =
        lines(&stdout("decode --strict -f json", &capture)).iter().map(place).collect();
    let logged = std::fs::read_to_string(real("lyra-5.7.locations.csv")).unwrap();
    let logged: Vec<Vec<f64>> = logged
        .lines()
        .skip(1)
        .map(|row| row.split(',').map(|n| n.parse().unwrap()).collect())
        .collect();
    assert_eq!((logged.len(), found.len()), (229, 234));
    assert!(logged.iter().all(|row| found.contains(row)));
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_control_packets_parse_exactly() {
    let text = std::fs::read_to_string(real("ue5.0-control.hex")).unwrap();
    for (line, argument) in text.lines().zip(["Hello", "Hello", "Netspeed"]) {
        let run = run_with(["explain", "--datagrams", "-f", "json", "--hex", line], b"");
        let fields = lines(&run.stdout);
        let end = fields.iter().filter_map(|field| field["end"].as_u64()).max();
        assert_eq!((run.code, end), (0, Some(4 * line.len() as u64)));
        assert!(
            run.stdout.contains(argument) && !run.stdout.contains("not shown"),
            "{}",
            run.stdout
        );
    }
    assert_eq!(text.lines().count(), 3);
}
