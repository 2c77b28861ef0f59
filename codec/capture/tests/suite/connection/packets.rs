//! One datagram: its stop bits, its headers, and the shapes of a handshake.

use posewire::NetVersion;
use posewire_capture::Options;

use crate::support::bits::*;
use crate::support::{CLIENT, Capture, Talk, address, known};

/// The faults of a last datagram, in a connection that is otherwise sound.
fn faults_of(last: Vec<u8>) -> String {
    let mut talk = Talk::with_replicator();
    (1..=3).for_each(|uid| talk.sync(&[uid]));
    talk.capture.add(true, last);
    talk.read().gives(3).faults()
}

#[test]
fn a_packet_must_add_up_to_its_two_stop_bits() {
    let ending = |bits: &[Run]| to_bytes(&[packet_header(104, 8999, 1), bits.concat()].concat());
    assert_eq!(faults_of(ending(&[uint(3, 2)])), "");
    assert_eq!(faults_of(ending(&[uint(2, 2)])), "stop_bits 1");
    assert_eq!(faults_of(ending(&[uint(3, 10)])), "stop_bits 1");
    assert_eq!(faults_of(Vec::new()), "stop_bits 1");
    assert_eq!(faults_of(ending(&[uint(7, 3)])), "packet 1");
    assert_eq!(
        faults_of(ending(&[bunch_header("@2", 30, 1024), uint(0, 8), uint(3, 2)])),
        "packet 1"
    );
    assert_eq!(faults_of(vec![1]), "packet 1");
}

#[test]
fn a_datagram_that_the_capture_cut_is_not_read() {
    let mut talk = Talk::with_replicator();
    (1..=3).for_each(|uid| talk.sync(&[uid]));
    talk.capture.datagrams[2].is_cut = true;
    let decoded = talk.read();
    assert_eq!(decoded.updates(), "sync 1, Gap(1), sync 3?, Absent(1)?");
    decoded.notes("not read, 1 from packet 3 on: the capture cut").notes("`tcpdump -s 0`");
}

/// The start of a handshake from UE 5.1 on.
fn start(least_version: u64, version: u64, kind: u64) -> Run {
    [uint(32, 6), flag(false), uint(least_version, 8), uint(version, 8), uint(kind, 8), uint(0, 40)]
        .concat()
}

/// The secret's index, a timestamp, and a cookie that starts with this number.
fn stamped(seconds: f64, cookie: u64) -> Run {
    [flag(false), uint(seconds.to_bits(), 64), uint(cookie, 160)].concat()
}

fn stopped(parts: &[Run]) -> Vec<u8> {
    to_bytes(&[parts.concat(), flag(true)].concat())
}

#[test]
fn a_handshake_needs_a_known_kind_and_likely_versions() {
    for (least, version, kind) in [(0, 0, 0), (15, 15, 6), (1, 3, 4)] {
        assert_eq!(faults_of(stopped(&[start(least, version, kind)])), "");
    }
    for (least, version, kind) in [(3, 3, 7), (4, 3, 0), (3, 16, 0)] {
        assert_eq!(faults_of(stopped(&[start(least, version, kind)])), "packet 1");
    }
}

#[test]
fn an_older_handshake_has_one_of_three_lengths() {
    let mut options = known();
    options.version = Some(NetVersion::UE4_27);
    let is_handshake = |&bits: &usize| {
        let mut capture = Capture::default();
        capture.add(false, stopped(&[flag(true), uint(0, bits)]));
        capture.read(options.clone()).connection().handshakes == 1
    };
    let lengths = [1, 2, 225, 226, 227, 385, 386, 387];
    assert_eq!(lengths.into_iter().filter(is_handshake).collect::<Vec<_>>(), [1, 226, 386]);
}

/// Whether these datagrams alone show that a server on this port is Unreal's.
fn is_recognised(port: u16, payloads: &[Vec<u8>]) -> bool {
    let mut capture = Capture::default();
    payloads.iter().for_each(|it| capture.add_between(CLIENT, address(1, port), it.clone()));
    !capture.read(Options::default()).summary.connections.is_empty()
}

#[test]
fn one_step_of_a_handshake_is_enough_on_the_usual_port() {
    let step = |kind, seconds, cookie, features, filler| {
        stopped(&[start(3, 3, kind), uint(0, features), stamped(seconds, cookie), uint(0, filler)])
    };
    let old = |seconds, extra| stopped(&[uint(1, 2), stamped(seconds, 0), uint(0, extra)]);
    let likely = [
        step(0, 0.0, 0, 16, 0),
        step(1, 0.001, 5, 0, 144),
        step(2, 9e7, 5, 16, 128),
        step(3, -1.0, 5, 16, 64),
        old(0.0, 0),
        old(-1.0, 0),
    ];
    let unlikely = [
        step(0, 0.0, 5, 16, 0),
        step(1, 0.001, 5, 0, 145),
        step(1, 1e8, 5, 16, 0),
        step(1, -1.0, 5, 16, 0),
        step(3, 1.0, 5, 16, 0),
        step(4, -1.0, 5, 16, 0),
        stopped(&[start(0, 0, 3), stamped(-1.0, 5)]),
        old(-1.0, 160),
    ];
    for (payloads, expected) in [(&likely[..], true), (&unlikely, false)] {
        for (index, payload) in payloads.chunks(1).enumerate() {
            assert_eq!(is_recognised(7777, payload), expected, "{index}");
        }
    }
    // Elsewhere it takes two different steps.
    assert!(!is_recognised(9000, &likely[1..3]) && is_recognised(9000, &likely[2..4]));
}

#[test]
fn the_handshake_of_an_engine_before_4_25_is_named() {
    for (flags, is_ancient) in [(0, false), (1, true), (2, true), (3, false)] {
        let mut capture = Capture::default();
        capture.add(false, stopped(&[flag(true), uint(0, flags), float(-1.0), uint(5, 160)]));
        assert_eq!(
            capture.read(Options::default()).has_note("older than 4.25"),
            is_ancient,
            "{flags}"
        );
    }
}
