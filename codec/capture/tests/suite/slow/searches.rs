//! What it takes before a prefix or a size of packet is looked for, and believed.

use posewire::NetVersion;
use posewire_capture::{Framing, Options};

use crate::support::bits::*;
use crate::support::{CLIENT, Capture, Decoded, Match, Talk, VERSION, address, players};

fn on_port(port: u16, capture: &Capture) -> Decoded {
    capture.between(address(1, port), CLIENT).read(Options::default())
}

fn with_magic(version: NetVersion, magic_bits: u8) -> Framing {
    let mut framing = Framing::new(version);
    framing.magic_bits = magic_bits;
    framing
}

fn magic_found(decoded: &Decoded) -> Option<u8> {
    decoded.summary.connections.first().map(|it| it.framing.magic_bits)
}

#[test]
fn two_steps_of_a_handshake_prove_a_prefix() {
    for version in [NetVersion::UE4_27, VERSION] {
        let handshake = Match::new(with_magic(version, 11)).capture;
        let found = |places: &[usize]| {
            magic_found(&on_port(9000, &handshake.picked(places.iter().copied())))
        };
        assert_eq!(
            [found(&[1, 2]), found(&[0, 1]), found(&[0, 1, 2, 3])],
            [None, Some(11), Some(11)]
        );
    }
}

#[test]
fn every_prefix_is_tried_on_up_to_three_datagrams_of_the_usual_port() {
    let mut capture = Match::new(with_magic(VERSION, 11)).with_messages(10, 1).capture;
    capture.datagrams.iter_mut().for_each(|datagram| datagram.time = None);
    // No sequence among these follows another.
    let found =
        |port, count| magic_found(&on_port(port, &capture.picked((7..).step_by(6).take(count))));
    assert_eq!([found(7777, 3), found(7777, 4), found(9000, 3)], [Some(11), None, None]);
}

#[test]
fn five_bits_are_session_ids_unless_a_handshake_says_that_they_are_magic() {
    let capture = Match::new(with_magic(NetVersion::UE5_0, 5)).with_messages(3, 1).capture;
    let mut options = Options::default();
    options.version = Some(NetVersion::UE5_0);
    capture.read(options.clone()).gives(3);
    capture.picked(5..13).read(options).gives(0);
}

/// A server's packets whose bunches cannot be read.
fn unreadable(numbers: impl Iterator<Item = (u16, u16)>, more_words: u8) -> Capture {
    let mut capture = Capture::default();
    for (sequence, acked) in numbers {
        let mut bits = [packet_header(sequence, acked, 1), vec![true; 20], uint(0, 8)].concat();
        bits[6..10].copy_from_slice(&uint(more_words.into(), 4));
        capture.add(true, to_bytes(&[bits, uint(0, 8)].concat()));
    }
    capture
}

#[test]
fn sequences_are_in_the_clear_if_half_of_the_first_sixteen_count_up() {
    let is_clear = |capture: Capture| on_port(7777, &capture).has_note("in the clear");
    let counting =
        |acks: u16, words| unreadable((0..6).map(|it| (100 + it, 1001 + acks * it)), words);
    assert!(is_clear(counting(63, 7)) && !is_clear(counting(64, 7)) && !is_clear(counting(63, 8)));
    let steps = |steps: u16| {
        unreadable((0..30).map(|it| (if it <= steps { it } else { 301 * it }, 1001)), 0)
    };
    assert!(is_clear(steps(8)) && !is_clear(steps(7)));
    // On another port, that alone does not make them Unreal's.
    assert!(on_port(9000, &counting(1, 0)).summary.connections.is_empty());
}

/// Short packets that any size reads, then long ones that need 700, and then noise.
fn needing_a_size(short: usize, long: usize, noise: usize) -> Capture {
    let mut capture = Capture::default();
    for sequence in 0..short + long {
        let uids = vec![1; if sequence < short { 1 } else { 25 }];
        let payload = update(&[(16, sync(&uids))]);
        let bunches = [bunch_header("@2", payload.len(), 700), payload];
        capture.add(true, packet(sequence as u16, 7, 1, &bunches));
    }
    (0..noise).for_each(|len| capture.add(true, vec![0; len]));
    capture
}

#[test]
fn sizes_are_tried_if_the_failures_look_sound_and_something_speaks_for_the_flow() {
    let is_found = |port, capture: Capture| on_port(port, &capture).has_note("(--max-packet");
    assert!(is_found(7777, needing_a_size(0, 4, 1)) && !is_found(7777, needing_a_size(0, 7, 2)));
    assert!(!is_found(7777, needing_a_size(0, 1, 0).merged(&needing_a_size(0, 3, 0).picked([2]))));
    // Elsewhere, a fifth of the packets must count up as they are.
    assert!(is_found(9000, needing_a_size(3, 12, 0)) && !is_found(9000, needing_a_size(3, 13, 0)));
    assert!(!is_found(9000, needing_a_size(1, 2, 0)));
}

#[test]
fn a_late_size_does_not_shut_out_an_engine_that_still_fits() {
    let mut framing = Framing::new(NetVersion::UE5_0);
    framing.max_packet = 700;
    let mut played = Match::new(framing);
    (0..50).for_each(|_| played.tick(true));
    for step in 0..3 {
        played.sync(&players(25, step));
        played.tick(true);
    }
    let decoded = played.capture.read(Options::default());
    assert_eq!(decoded.gives(3).is_exact().connection().framing.version, NetVersion::UE5_0);
}

#[test]
fn steps_count_as_far_as_the_sixteenth_datagram() {
    let is_clear = |first_step: u16| {
        let numbers =
            (0..30).map(|it| (if it + 1 < first_step { 301 * it + 500 } else { it }, 1001));
        on_port(7777, &unreadable(numbers, 0)).has_note("in the clear")
    };
    assert_eq!([8, 9].map(is_clear), [true, false]);
}

#[test]
fn a_failure_with_a_header_but_one_stop_bit_does_not_look_sound() {
    let is_found = |broken: u16| {
        let mut capture = needing_a_size(0, 4, 0);
        for sequence in 4..4 + broken {
            capture.add(true, to_bytes(&[packet_header(sequence, 7, 1), uint(2, 2)].concat()));
        }
        on_port(7777, &capture).has_note("(--max-packet")
    };
    assert_eq!([1, 2].map(is_found), [true, false]);
}

#[test]
fn a_handshake_alone_does_not_settle_what_data_packets_look_like() {
    let mut sent = Framing::new(VERSION);
    sent.handler_bits = 8;
    let whole = Match::new(sent).with_messages(4, 1).capture;
    let mut capture = whole.picked(0..4);
    capture.wait(600);
    capture.add_between(address(7, 1), address(8, 2), vec![0]);
    for datagram in &whole.datagrams[4..] {
        capture.add_between(datagram.from, datagram.to, datagram.payload.clone());
    }
    assert_eq!(capture.read(Options::default()).gives(4).connection().framing, sent);
}

#[test]
fn after_four_fruitless_searches_one_is_skipped() {
    // All that came before is read, so that each failure has a search to itself.
    let settle = |talk: &mut Talk| {
        talk.capture.wait(600);
        talk.send(&[]);
    };
    for (failures, messages) in [(3, 6), (4, 5)] {
        let mut talk = Talk::new();
        talk.server = 0;
        talk.client = 8;
        (0..2).for_each(|_| talk.sync(&[1]));
        settle(&mut talk);
        for _ in 0..failures {
            talk.capture.add(true, to_bytes(&[uint(0, 40), uint(3, 2)].concat()));
            settle(&mut talk);
        }
        let sent = usize::from(talk.server);
        let long = needing_a_size(sent, 4, 0).datagrams.split_off(sent);
        long.into_iter().for_each(|datagram| talk.capture.add(true, datagram.payload));
        talk.read().gives(messages);
    }
}
