//! Engines that are set up otherwise, or changed.

use posewire::NetVersion;
use posewire_capture::Framing;

use crate::count;
use crate::dissection::Dissection;
use crate::traffic::Traffic;

fn assert_reads_movement(capture: &[u8], flags: &str) {
    let dissection = Dissection::new(capture, flags);
    assert!(count(&dissection.agreed_records(), "Movement") > 5);
    assert_eq!(dissection.tshark("-Y posewire.expert.malformed"), "");
}

#[test]
#[ignore = "needs tshark and lua5.4"]
fn a_prefix_longer_than_the_engines_own_agrees() {
    let capture = include_bytes!("../../../../codec/capture/tests/fixtures/wrapper-64.pcap");
    assert_reads_movement(capture, "--engine 5.7 --magic-bits 64");
}

#[test]
#[ignore = "needs tshark and lua5.4"]
fn replaced_headers_ids_and_handles_agree() {
    let datagram = |line: &str| {
        let (mark, hex) = line.split_once(' ').unwrap();
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        (mark == "<", (0..hex.len()).step_by(2).map(byte).collect())
    };
    let mut traffic = Traffic::new(Framing::new(NetVersion::UE5_7), "Unused");
    traffic.datagrams = include_str!("../../../../codec/capture/tests/fixtures/changed-engine.hex")
        .lines()
        .map(datagram)
        .collect();
    let flags =
        "--schema samples/changed-engine.wire --engine 5.6 --magic-bits 32 --max-packet 1028";
    assert_reads_movement(&traffic.file(7777), flags);
}
