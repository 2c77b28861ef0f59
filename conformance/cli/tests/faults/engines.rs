//! What shipped games change.

use serde_json::json;

use super::common::FIXTURES;
use super::common::traffic::sample;
use super::{Outcome, common, outcome, run};

impl Outcome {
    /// Ten movements of one actor along x.
    #[track_caller]
    fn is_the_walk(&self) -> &Self {
        self.exits(0, 10);
        for (step, record) in self.records.iter().enumerate() {
            let value = json!({
                "location": [1000 + 10 * step, -2000, 90],
                "rotation": [0, 0, 0],
                "velocity": [300, 0, 0],
            });
            assert_eq!((&record["class"], &record["value"]), (&json!("Walker_C"), &value));
        }
        self
    }
}

#[test]
fn a_prefix_and_a_packet_size_are_found() {
    run("decode stock.pcap --strict").is_the_walk().does_not_note("found");
    run("decode magic-4.pcap --strict").is_the_walk().notes("--magic-bits 4)");

    run("decode wrapper-64.pcap --magic-bits 64").is_the_walk().does_not_note("found");
    run("decode max-packet-1028.pcap").is_the_walk().notes("--max-packet 102");
}

#[test]
fn a_framing_that_fits_by_chance_is_refused() {
    for flags in ["", " --handler-bits 48"] {
        let line = format!("decode header-extra-48.hex --datagrams{flags}");
        run(&line).exits(1, 0).notes("changed engine").does_not_note("missing");
    }
    assert_eq!(run("inspect header-extra-48.hex --datagrams --handler-bits 48 --strict").code, 1);
}

#[test]
fn packets_that_cannot_be_read_are_still_the_servers() {
    for file in ["hex --datagrams", "pcap", "pcap --port 7777"] {
        let summary = run(&format!("inspect wide-ids-server-only.{file}"));
        summary.notes("not read, ").notes("changed engine").does_not_note("Iris");
        assert_eq!(summary.records.last().unwrap()["faults"], 10);
        assert_eq!((summary.code, &summary.records[0]["from_server"]["packets"]), (1, &json!(10)));
    }
}

#[test]
fn each_obstacle_is_named() {
    let old = run("decode ue4-before-14.hex --datagrams");
    old.exits(1, 0).notes("older than 4.25").does_not_note("encrypt");
    run("decode one-stop-bit.hex --datagrams").is_the_walk().notes("outer stop bit is missing");
    run("inspect iris.pcap").notes("this looks like Iris");
    assert_eq!(run("inspect iris.pcap --strict").code, 1);
}

#[test]
fn the_newest_release_is_tried_and_the_oldest_are_accepted() {
    let newest = outcome(common::run("decode -f json --engine 5.8", sample().pcap()));
    newest.exits(0, 17).notes("unverified");
    let value = |engine| {
        common::stdout(&format!("encode -t PackedVector(1,20) --engine {engine}"), "[1,2,3]")
    };
    assert_eq!(value("4.21.2"), value("4.27"));
    assert_eq!(value("5.8"), value("5.7"));
}

/// One of the sample's three changes, as a schema of its own. Each input has just one.
fn described(command: &str, replaced: &str) -> Outcome {
    let sample = include_str!("../../samples/changed-engine.wire");
    let change = sample.split("\n\n").find(|part| part.starts_with(&format!("replace {replaced}")));
    let file = tempfile::Builder::new().suffix(".wire").tempfile().unwrap();
    std::fs::write(&file, change.unwrap()).unwrap();
    let flags = ["-f", "json", "--schema", file.path().to_str().unwrap()];
    let line = command.replacen(' ', &format!(" {FIXTURES}/"), 1);
    outcome(common::run_with(line.split(' ').chain(flags), b""))
}

#[test]
fn a_replaced_header_is_read_by_its_schema() {
    described("decode header-extra-48.hex --datagrams --strict", "PacketHeader").is_the_walk();
    let fields = described("explain header-extra-48.hex --datagrams --packet 2", "PacketHeader");
    assert!(fields.each("field").contains(&&json!("header.session")), "{}", fields.notes);
}

#[test]
fn the_whole_sample_fits_together() {
    let flags =
        "--schema samples/changed-engine.wire --engine 5.6 --magic-bits 32 --max-packet 1028";
    run(&format!("decode changed-engine.hex --datagrams --strict {flags}")).is_the_walk();
    run("decode changed-engine.hex --datagrams --schema samples/changed-engine.wire").is_the_walk();
    run("decode changed-engine.hex --datagrams").exits(1, 0).notes("changed engine");
}
