//! How much it takes to believe that traffic is Unreal's.

use posewire_capture::{Framing, Options};

use crate::content::messages::{noncanonical, stream};
use crate::support::bits::*;
use crate::support::{CLIENT, Capture, Match, Talk, VERSION, address};

/// What else speaks for a flow: nothing, the usual port, or the user.
#[derive(Clone, Copy)]
enum Hint {
    None,
    UsualPort,
    Given,
}

fn is_read(capture: &Capture, hint: Hint) -> bool {
    let port = if let Hint::UsualPort = hint { 7777 } else { 9000 };
    let mut options = Options::default();
    options.port = matches!(hint, Hint::Given).then_some(port);
    let summary = capture.between(address(1, port), CLIENT).read(options).summary;
    summary.connections.len() == 1 && summary.faults() < capture.datagrams.len() as u64
}

/// With each hint, the fewest rounds after which the flow is read. 0 if six are too few.
fn rounds_needed(magic_bits: usize, round: fn(&mut Talk)) -> [usize; 3] {
    let played = |rounds| {
        let mut talk = Talk::new();
        (0..rounds).for_each(|_| round(&mut talk));
        for datagram in &mut talk.capture.datagrams {
            datagram.payload.splice(..0, vec![0xb7; magic_bits / 8]);
        }
        talk.capture
    };
    let needed = |hint| (1..=6).find(|&rounds| is_read(&played(rounds), hint)).unwrap_or(0);
    [Hint::None, Hint::UsualPort, Hint::Given].map(needed)
}

fn exchange(talk: &mut Talk) {
    talk.send(&[]);
    talk.acknowledge();
}

fn moves(talk: &mut Talk) {
    talk.set(3, &[(12, movement([300_000, 5, 5]))]);
}

#[test]
fn content_is_proof_on_any_port() {
    assert_eq!(rounds_needed(0, |talk| talk.sync(&[1])), [1, 1, 1]);
    assert_eq!(rounds_needed(0, |talk| talk.open(3, "Door", Run::new())), [1, 1, 1]);
    assert_eq!(rounds_needed(0, Talk::greet), [1, 1, 1]);
    assert_eq!(rounds_needed(0, moves), [2, 1, 1]);
}

#[test]
fn with_no_content_sequences_must_count_up() {
    assert_eq!(rounds_needed(0, |talk| talk.send(&[])), [5, 2, 1]);
    assert_eq!(rounds_needed(0, exchange), [3, 2, 1]);
    // A run of zeros parses as empty bunches.
    assert_eq!(rounds_needed(0, |talk| talk.say("@0", Run::new())), [0, 2, 1]);
    assert_eq!(rounds_needed(0, |talk| talk.say("@0", uint(9, 8))), [5, 2, 1]);
}

#[test]
fn a_framing_that_was_searched_for_needs_more() {
    assert_eq!(rounds_needed(8, |talk| talk.sync(&[1])), [2, 2, 1]);
    assert_eq!(rounds_needed(8, |talk| talk.send(&[])), [0, 5, 5]);
    assert_eq!(rounds_needed(8, exchange), [3, 3, 3]);
}

/// Whether the server's packets are read on a port that was given. Each has a sequence, what it
/// acknowledges, and a payload of its own.
fn makes_sense(numbers: &[(u16, u16)]) -> bool {
    let mut capture = Capture::default();
    for (&(sequence, acked), place) in numbers.iter().zip(0..) {
        capture.add(true, packet(sequence, acked, 1, &[bunch("@0", uint(9 + 256 * place, 16))]));
    }
    is_read(&capture, Hint::Given)
}

#[test]
fn four_packets_with_no_neighbour_fit_by_chance() {
    assert!(makes_sense(&[(100, 7), (116, 7), (132, 7)]));
    assert!(!makes_sense(&[(100, 7), (116, 7), (132, 7), (148, 7)]));
    assert!(makes_sense(&[(100, 7), (116, 7), (132, 7), (147, 262)]));
    assert!(!makes_sense(&[(100, 7), (116, 7), (132, 7), (147, 263)]));
}

#[test]
fn so_do_packets_of_which_half_repeat_anothers_numbers() {
    assert!(!makes_sense(&[(100, 7), (100, 7)]));
    assert!(makes_sense(&[(100, 7), (100, 8)]));
    assert!(makes_sense(&[(100, 7), (101, 7), (100, 7)]));
    assert!(!makes_sense(&[(100, 7), (101, 7), (100, 7), (101, 7)]));
    assert!(makes_sense(&[(100, 7), (101, 7), (100, 7), (101, 7), (102, 7)]));
}

#[test]
fn packets_that_answer_each_other_are_neighbours() {
    for (unheard, expected) in [(255, true), (256, false)] {
        let mut capture = Capture::default();
        for round in [0, 500] {
            capture.add(true, packet(100 + round, 2000 + round, 1, &[]));
            capture.add(false, packet(2000 + round + unheard, 100 + round, 1, &[]));
        }
        assert_eq!(is_read(&capture, Hint::Given), expected);
    }
}

#[test]
fn at_least_half_of_the_datagrams_must_parse() {
    for (noise, expected) in [(2, true), (3, false)] {
        let mut talk = Talk::new();
        (1..=2).for_each(|uid| talk.sync(&[uid]));
        (0..noise).for_each(|len| talk.capture.add(true, vec![0; len]));
        assert_eq!(is_read(&talk.capture, Hint::None), expected);
    }
}

#[test]
fn a_compact_message_is_proof_too() {
    assert_eq!(rounds_needed(0, |talk| talk.set(2, &[(16, stream(1, 2).remove(0))])), [1, 1, 1]);
}

#[test]
fn a_message_is_proof_only_with_players_and_in_canonical_form() {
    for (message, expected) in [(sync(&[1]), true), (sync(&[]), false), (noncanonical(), false)] {
        // The replicator is placed in the level, since a spawn would be proof by itself.
        let name = exports(&[export(21, "PlayerSyncInfoReplicator", None)]);
        let mut talk = Talk::new();
        talk.say("open exports @2 #1", [name, packed(21), update(&[(16, message)])].concat());
        assert_eq!(is_read(&talk.capture, Hint::None), expected);
    }
}

#[test]
fn an_answer_acknowledges_a_packet_that_is_new_and_in_the_capture() {
    let of_absent_packets = |talk: &mut Talk| {
        talk.client += 1;
        talk.send(&[]);
    };
    let of_the_same_packet = |talk: &mut Talk| match talk.capture.datagrams.len() {
        0 => talk.acknowledge(),
        _ => talk.send(&[]),
    };
    // Only answers prove a framing that was searched for, with no hint.
    assert_eq!(rounds_needed(8, of_absent_packets)[0], 0);
    assert_eq!(rounds_needed(8, of_the_same_packet)[0], 0);
}

#[test]
fn after_a_handshake_one_packet_is_enough_on_any_port() {
    let capture = Match::new(Framing::new(VERSION)).capture.picked([0, 1, 2, 3, 6]);
    let decoded = capture.between(address(1, 9000), CLIENT).read(Options::default());
    assert_eq!((decoded.connection().handshakes, &*decoded.faults()), (4, ""));
}
