//! Detection goes on while a connection is being read.

use posewire::NetVersion;
use posewire_capture::{Framing, Options};

use crate::support::bits::*;
use crate::support::{CLIENT, Capture, Match, SERVER, Talk, VERSION, address};

fn quiet_for(ticks: usize, framing: Framing) -> Match {
    let mut played = Match::new(framing);
    (0..ticks).for_each(|_| played.tick(true));
    played
}

#[test]
fn a_late_vector_settles_the_engine_and_no_channel_is_forgotten() {
    let decoded = quiet_for(60, Framing::new(NetVersion::UE5_0))
        .with_walk(3)
        .capture
        .read(Options::default());
    assert_eq!(decoded.does_not_note("fits too").updates(), "move 3000, move 3001, move 3002");
    let versions = [0, 2].map(|index| decoded.records[index].version);
    assert_eq!(versions, [NetVersion::UE4_27, NetVersion::UE5_0]);
}

/// What has become of these datagrams once 600 ms have passed: how many are read, and how many
/// are passed over.
fn after_a_while(capture: &Capture) -> (u64, u64) {
    let mut capture = capture.between(address(1, 9000), CLIENT);
    capture.wait(600);
    capture.add_between(address(7, 1), address(8, 2), vec![0]);
    let summary = capture.read_so_far(Options::default()).summary;
    (summary.connections.iter().map(|it| it.from_server.packets).sum(), summary.unrelated)
}

#[test]
fn a_lone_stranger_is_not_waited_on_and_nor_are_64_datagrams() {
    let strangers = |count| {
        let mut capture = Capture::default();
        (0..count).for_each(|len| capture.add(true, vec![0; len]));
        after_a_while(&capture).1
    };
    assert_eq!([1, 2, 63, 64].map(strangers), [1, 0, 0, 1]);
}

#[test]
fn a_connection_waits_only_while_its_server_or_its_vectors_are_in_doubt() {
    let with = |play: fn(&mut Talk)| {
        let mut talk = Talk::new();
        play(&mut talk);
        after_a_while(&talk.capture).0
    };
    // Either end may be the server. A message settles that, and 5.4 reads it as 5.7 does.
    assert_eq!(with(|talk| (0..6).for_each(|_| talk.send(&[]))), 0);
    assert_eq!(with(|talk| (0..6).for_each(|_| talk.sync(&[1]))), 6);
}

#[test]
fn the_first_packets_are_not_lost_to_a_proof_that_comes_slowly() {
    for (wait, count) in [(700, 5), (300, 9)] {
        let mut talk = Talk::new();
        for _ in 0..count {
            talk.send(&[]);
            talk.capture.wait(wait);
        }
        let decoded = talk.capture.between(address(1, 9000), CLIENT).read(Options::default());
        assert_eq!(
            (decoded.connection().from_server.packets, decoded.summary.unrelated),
            (count, 0)
        );
    }
}

#[test]
fn a_connection_that_starts_with_noise_is_read_once_its_packets_make_sense() {
    let mut capture = Capture::default();
    (0..100).for_each(|len| capture.add(true, vec![0; len]));
    capture
        .datagrams
        .extend(Match::new(Framing::new(VERSION)).with_messages(50, 1).capture.datagrams);
    capture.read(Options::default()).gives(50);
}

#[test]
fn what_is_still_waiting_at_the_end_comes_in_the_order_of_the_last_packets() {
    let mut capture = Capture::default();
    for (port, sequence, words) in [
        (3, 1, "@2 #1"),
        (1, 1, "@2 #1"),
        (2, 1, "@2 #1"),
        (2, 2, "@2 #3"),
        (3, 2, "@2 #3"),
        (1, 2, "@2 #3"),
    ] {
        let bytes = packet(sequence, port, 1, &[bunch(words, update(&[(16, sync(&[1]))]))]);
        capture.add_between(SERVER, address(2, 50_000 + port), bytes);
    }
    let decoded = capture.read(Options::default());
    let ports: Vec<_> = decoded.records.iter().map(|it| it.connection.port() - 50_000).collect();
    assert_eq!(ports[3..], [2, 3, 1]);
}

#[test]
fn two_properties_put_the_server_beyond_doubt_and_one_does_not() {
    let read_after = |properties| {
        let mut talk = Talk::new();
        (0..5).for_each(|_| talk.send(&[]));
        talk.say("@3", update(&[(2, flag(true))]).repeat(properties));
        after_a_while(&talk.capture).0
    };
    assert_eq!([1, 2].map(read_after), [0, 6]);
}

#[test]
fn a_flow_in_doubt_is_tried_again_when_its_packets_have_doubled() {
    let read_after = |messages| {
        let mut talk = Talk::new();
        (0..3).for_each(|_| talk.send(&[]));
        talk.capture.wait(600);
        // This one ends the wait of the first three, so four are tried.
        talk.send(&[]);
        (0..messages).for_each(|_| talk.sync(&[1]));
        let capture = talk.capture.between(address(1, 9000), CLIENT);
        capture.read_so_far(Options::default()).summary.connections.len()
    };
    assert_eq!([3, 4].map(read_after), [0, 1]);
}
