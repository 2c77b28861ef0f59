//! Packets that are missing, doubled, late or never delivered.

use posewire::Bits;
use posewire_capture::{Decoder, Framing, Traffic, reassemble};

use crate::support::bits::*;
use crate::support::{Capture, Decoded, Match, Talk, VERSION, known};

/// The opening is at place 0, and each other datagram has the player whose UID is its place.
fn numbered(count: u64) -> Talk {
    let mut talk = Talk::with_replicator();
    (1..=count).for_each(|uid| talk.sync(&[uid]));
    talk
}

fn messages(decoded: &Decoded) -> String {
    let story = decoded.updates();
    story.split(", ").filter(|it| !it.starts_with("Absent")).collect::<Vec<_>>().join(", ")
}

fn flaws(traffic: Traffic) -> [u64; 3] {
    [traffic.missing, traffic.duplicates, traffic.reordered]
}

#[test]
fn packets_that_wait_are_put_back_in_order() {
    let capture = numbered(5).capture;
    for (order, story, expected) in [
        (&[0, 3, 2, 1, 4][..], "sync 1, sync 2, sync 3, sync 4", [0, 0, 2]),
        (&[2, 1, 0], "sync 1, sync 2", [0, 0, 2]),
        (&[0, 2, 2, 1, 1, 0], "sync 1, sync 2", [0, 3, 1]),
        (&[0, 1, 5, 3], "sync 1, Gap(1), sync 3?, Gap(1), sync 5?", [2, 0, 1]),
    ] {
        let decoded = capture.picked(order.iter().copied()).read(known());
        assert_eq!(
            (&*messages(&decoded), flaws(decoded.connection().from_server)),
            (story, expected)
        );
    }
}

#[test]
fn packets_that_cannot_wait_are_read_once_as_they_come() {
    let capture = numbered(5).capture;
    for (order, story, expected) in [
        (&[0, 4, 1, 1, 5][..], "Gap(3), sync 4?, sync 1?, sync 5?", [2, 1, 1]),
        (&[4, 1, 2, 3], "sync 4?, sync 1?, sync 2?, sync 3?", [0, 0, 3]),
        (&[4, 5, 3, 1], "sync 4?, sync 5?, sync 3?, sync 1?", [1, 0, 2]),
    ] {
        let decoded = capture.picked(order.iter().copied()).read_at_once(known());
        assert_eq!(
            (&*messages(&decoded), flaws(decoded.connection().from_server)),
            (story, expected)
        );
    }
}

/// Which of the packets with these sequences are read.
fn delivered(sequences: &[u16]) -> Vec<u32> {
    let each = |&sequence| packet(sequence, 0, 0, &[bunch(&format!("@{sequence}"), Run::new())]);
    let packets: Vec<_> = sequences.iter().map(each).collect();
    let bunches = reassemble(&Framing::new(VERSION), packets.iter().map(Vec::as_slice));
    assert!(bunches.iter().all(|it| it.payload() == Bits::default()));
    bunches.iter().map(|bunch| bunch.channel()).collect()
}

#[test]
fn a_duplicate_is_known_for_1023_packets() {
    assert_eq!(delivered(&[5, 1028, 5]), [5, 1028]);
    assert_eq!(delivered(&[5, 600, 1029, 5, 5, 6, 5]), [5, 600, 1029, 5, 6]);
    assert_eq!(delivered(&[16_383, 0, 16_383, 1, 0]), [16_383, 0, 1]);
    // A sequence is not taken for the one that had its place 1024 packets before.
    assert_eq!(delivered(&[5, 7, 600, 1032, 1029, 1031, 600]), [5, 7, 600, 1032, 1029, 1031]);
    let scattered: Vec<u16> = (0..200).map(|index| index * 77 % 200).collect();
    assert_eq!(delivered(&scattered.repeat(2)).len(), 200);
}

#[test]
fn a_hello_gives_away_the_servers_first_sequence() {
    for (missed, expected) in [(0, ""), (2, "Gap(2)"), (63, "Gap(63)"), (64, "")] {
        let mut talk = Talk::greeted();
        talk.server += missed;
        talk.send(&[]);
        let decoded = talk.read();
        assert!(decoded.story() == expected && decoded.connection().saw_start, "{missed}");
    }
    assert!(!numbered(1).read().connection().saw_start);
}

#[test]
fn a_gap_in_the_clients_packets_is_only_counted() {
    let mut talk = numbered(1);
    talk.acknowledge();
    talk.client += 3;
    talk.acknowledge();
    talk.sync(&[1]);
    let decoded = talk.read();
    assert_eq!(decoded.is_exact().updates(), "sync 1, sync 1");
    assert_eq!(flaws(decoded.connection().from_client), [3, 0, 0]);
}

#[test]
fn what_never_arrived_is_lost_unless_it_is_asked_for() {
    let mut talk = Talk::with_replicator();
    talk.sync(&[1]);
    talk.sync(&[2]);
    talk.sync(&[]);
    talk.set(2, &[(12, movement([100, 0, 0]))]);
    talk.say("close @2 #2", Run::new());
    talk.send(&[]);
    talk.answer(0b110_0001, &[]);
    talk.send(&[]);
    let decoded = talk.read();
    // A reliable bunch would be sent until it arrived.
    assert_eq!(decoded.updates(), "sync 1, Lost(NotAcknowledged), Close(0)");
    let Traffic { unacknowledged, unconfirmed, .. } = decoded.connection().from_server;
    assert_eq!((unacknowledged, unconfirmed, decoded.connection().lost_messages), (4, 1, 1));

    let mut options = known();
    options.undelivered = true;
    let shown = talk.capture.read(options);
    assert_eq!(shown.updates(), "sync 1, sync 2, Empty, move 1, Close(0)");
    let marks: Vec<bool> = shown.records.iter().map(|record| record.undelivered).collect();
    assert_eq!(marks, [false, false, true, true, true, false]);
}

#[test]
fn the_history_reaches_back_as_far_as_its_words() {
    let mut played = Match::new(Framing::new(VERSION));
    for step in 0..70 {
        played.walk(step);
        played.tick(![2, 33, 40].contains(&step));
    }
    // The client's last packet alone says what arrived.
    let capture = played.capture.picked((0..7).chain((7..147).step_by(2)).chain([146]));
    let decoded = capture.read(known());
    let traffic = decoded.gives(67).connection().from_server;
    assert_eq!((traffic.unacknowledged, traffic.unconfirmed), (3, 0));
}

#[test]
fn a_gap_that_the_client_had_too_leaves_no_doubt() {
    let with_history = |history| {
        let mut talk = Talk::with_replicator();
        talk.server += 2;
        talk.sync(&[1]);
        talk.answer(history, &[]);
        talk.read()
    };
    let lost = with_history(0b1001);
    assert_eq!(lost.is_exact().notes("did not get either: 2").updates(), "Gap(2), sync 1");
    let half = with_history(0b1101);
    assert_eq!(
        half.notes("did not get either: 1").notes("the gaps): 1").updates(),
        "Gap(2), sync 1?"
    );
    half.notes("another actor in a gap: 1").does_not_note("nothing on the wire confirms");
}

#[test]
fn packets_after_the_captures_last_are_missing_if_the_client_had_them() {
    let mut talk = numbered(1);
    talk.server += 3;
    talk.acknowledge();
    assert_eq!(flaws(talk.read().connection().from_server), [3, 0, 0]);
}

#[test]
fn names_are_forgotten_in_a_gap_of_over_256_packets() {
    for (gap, class) in [(256, "Door"), (257, "unnamed")] {
        let mut talk = Talk::new();
        talk.open(3, "Door", Run::new());
        talk.server += gap;
        talk.say("open @4 #1", opening(40, 31, None));
        assert_eq!(talk.read().story(), format!("open Door, Gap({gap}), open {class}"));
    }
}

#[test]
fn only_the_summary_is_the_same_summary() {
    let capture = Capture::of_fixture("one-second-outage.pcap");
    let counted = capture.read_with(Decoder::new(known()).unwrap().summary_only());
    assert!(counted.records.is_empty());
    assert_eq!(format!("{:?}", counted.summary), format!("{:?}", capture.read(known()).summary));
}

#[test]
fn a_packet_from_before_the_first_puts_the_channels_in_doubt() {
    let mut talk = Talk::new();
    talk.send(&[]);
    talk.acknowledge();
    talk.acknowledge();
    talk.open(2, "PlayerSyncInfoReplicator", Run::new());
    talk.sync(&[1]);
    let story = |order: [usize; 3]| talk.capture.picked(order).read_at_once(known()).updates();
    assert_eq!([story([0, 3, 4]), story([3, 0, 4])], ["sync 1", "sync 1?"]);
    assert_eq!(talk.capture.picked([2, 3, 1, 4]).read_at_once(known()).updates(), "sync 1");
}
