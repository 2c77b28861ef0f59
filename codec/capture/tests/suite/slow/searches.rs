//! What it takes before a prefix or a size of packet is looked for, and believed.

use posewire::NetVersion;
use posewire_capture::{Framing, Options};

use crate::support::bits::*;
use crate::support::{CLIENT, Capture, Decoded, Match, VERSION, address, players};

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
