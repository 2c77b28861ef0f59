//! Several runs of sequence numbers between two addresses, and lists with no addresses.

use posewire_capture::{Framing, Options};

use crate::support::bits::*;
use crate::support::{Capture, Decoded, Match, Talk, VERSION, known};

fn sessions(decoded: &Decoded) -> Vec<u32> {
    decoded.values().iter().map(|record| record.session).collect()
}

/// The server's packets, each with its sequence, what it acknowledges, and a message of its own.
fn numbered(numbers: &[(u16, u16)]) -> Capture {
    let mut capture = Capture::default();
    for (&(sequence, acked), uid) in numbers.iter().zip(1..) {
        capture
            .add(true, packet(sequence, acked, 1, &[bunch("@2", update(&[(16, sync(&[uid]))]))]));
    }
    capture
}

/// The sessions of a packet and of the next, after the packets 100 to 102 which acknowledge 2000.
fn sessions_from(sequence: u16, acked: u16) -> Vec<u32> {
    let numbers = [(100, 2000), (101, 2000), (102, 2000), (sequence, acked), (sequence + 1, acked)];
    sessions(&numbered(&numbers).read(known())).split_off(3)
}

#[test]
fn numbers_that_cannot_follow_start_a_session() {
    assert_eq!(sessions_from(102 + 1023, 2000 + 1023), [0, 0]);
    assert_eq!(sessions_from(102 + 1024, 2000), [1, 1]);
    assert_eq!(sessions_from(103, 2000 + 1024), [1, 1]);
    // An acknowledgement is never taken back, and a sequence is never used twice.
    assert_eq!(sessions_from(500, 1999), [1, 1]);
    assert_eq!(sessions_from(90, 2001), [1, 1]);
    assert_eq!(sessions_from(100, 2000), [1, 1]);
    assert_eq!(sessions_from(90, 1990), [0, 0]);
}

#[test]
fn one_stray_packet_is_a_fault_and_no_session() {
    let strays = [(3000, 0), (5000, 0), (7000, 0), (9000, 0), (11_000, 0)];
    let decoded =
        numbered(&[&[(100, 0), (101, 0)], &strays[..], &[(102, 0)]].concat()).read(known());
    assert_eq!((sessions(&decoded), &*decoded.faults()), (vec![0; 3], "sequence 5"));
    assert_eq!(decoded.connection().sessions, 1);
}

#[test]
fn two_addresses_keep_four_sessions_and_a_list_keeps_more() {
    let returning_after = |others: u16| {
        let runs = (0..=others).flat_map(|run| [(2000 * run, 0), (2000 * run + 1, 0)]);
        numbered(&runs.chain([(2, 0), (3, 0)]).collect::<Vec<_>>())
    };
    let last = |capture: Capture| *sessions(&capture.read_at_once(known())).last().unwrap();
    assert_eq!(last(returning_after(3)), 0);
    assert_eq!(last(returning_after(4)), 5);
    assert_eq!(last(returning_after(4).listed(Some)), 0);
}

#[test]
fn a_second_hello_starts_a_session_even_where_the_numbers_could_go_on() {
    let mut talk = Talk::greeted();
    talk.open(2, "PlayerSyncInfoReplicator", Run::new());
    talk.sync(&[1]);
    talk.say("@2 #3", update(&[(16, sync(&[1]))]));
    talk.acknowledge();
    talk.client += 10;
    talk.server += 10;
    talk.greet();
    talk.open(2, "PlayerSyncInfoReplicator", Run::new());
    talk.sync(&[2]);
    let decoded = talk.read();
    // The first session's last bunch is given up on only at the end.
    assert_eq!(decoded.updates(), "sync 1, sync 2, sync 1?");
    assert_eq!(sessions(decoded.notes("(JSON has each record's session): 1")), [0, 1, 0]);
}

#[test]
fn a_hello_that_is_sent_again_starts_nothing() {
    let mut talk = Talk::greeted();
    talk.greet();
    talk.sync(&[1]);
    talk.acknowledge();
    talk.answer(1, &[bunch("open @0 #1 =255", hello(0))]);
    talk.sync(&[1]);
    assert_eq!(sessions(&talk.read()), [0, 0]);
}

#[test]
fn a_packet_goes_to_the_nearest_session() {
    let numbers = [(100, 50), (101, 50), (400, 0), (401, 0), (102, 51), (402, 60), (103, 52)];
    assert_eq!(sessions(&numbered(&numbers).read(known())), [0, 0, 1, 1, 0, 1, 0]);
}

#[test]
fn a_list_needs_no_directions() {
    let capture = Match::new(Framing::new(VERSION)).with_messages(4, 2).capture;
    let marks: [fn(bool) -> Option<bool>; 4] =
        [Some, |is| (!is).then_some(false), |is| is.then_some(true), |_| None];
    for skipped in [0, 5, 6] {
        let capture = capture.picked(skipped..15);
        let expected = capture.read(Options::default()).story();
        for mark in marks {
            let decoded = capture.listed(mark).read(Options::default());
            assert_eq!(
                decoded.gives(4).notes("the datagrams, 1 connection: read").story(),
                expected
            );
        }
    }
    capture.listed(|is| Some(!is)).read(Options::default()).gives(0).notes("swap the marks");
}

#[test]
fn the_servers_marked_lines_show_which_unmarked_ones_are_the_clients() {
    let capture = Match::new(Framing::new(VERSION)).with_messages(4, 2).capture.picked(5..15);
    let decoded = capture.listed(|is| is.then_some(true)).read(Options::default());
    assert_eq!(decoded.is_exact().gives(4).connection().from_client.packets, 5);
}

#[test]
fn after_a_handshake_a_hello_starts_a_session_whatever_it_acknowledges() {
    let count = |history, bunches: &[Run]| {
        let mut talk = Talk::greeted();
        talk.sync(&[1]);
        talk.acknowledge();
        talk.capture.add(false, to_bytes(&[uint(32, 6), uint(0, 65), flag(true)].concat()));
        talk.sync(&[1]);
        talk.answer(history, bunches);
        talk.read().connection().sessions
    };
    let hello = [bunch("open @0 #1 =255", hello(0))];
    assert_eq!([count(1, &hello), count(0, &[]), count(0, &[bunch("@0", uint(0, 8))])], [2, 1, 1]);
}

#[test]
fn a_copy_is_known_for_4096_packets() {
    for (last, duplicates) in [(4195, 1), (4196, 0)] {
        let sequences = [100, 101, 1000, 2000, 3000, 4000, last];
        let capture = numbered(&sequences.map(|sequence| (sequence, 0))).picked((0..7).chain([0]));
        let decoded = capture.read_at_once(known());
        assert_eq!(decoded.gives(7).connection().from_server.duplicates, duplicates);
    }
}

#[test]
fn the_first_packet_of_the_other_end_must_fit_too() {
    for (sequence, acked, faults) in
        [(3023, 102, ""), (3024, 102, "sequence 1"), (2000, 1126, "sequence 1")]
    {
        let mut capture = numbered(&[(100, 2000), (101, 2000), (102, 2000)]);
        capture.add(false, packet(sequence, acked, 1, &[]));
        assert_eq!(capture.read(known()).faults(), faults);
    }
}

#[test]
fn a_packet_overtakes_only_those_of_its_own_end_and_session() {
    let mut capture = numbered(&[(100, 500), (102, 500), (101, 9000), (102, 9000)]);
    capture.datagrams.insert(2, capture.datagrams[0].clone());
    capture.add(false, packet(101, 100, 1, &[]));
    let decoded = capture.read(known());
    assert_eq!(decoded.values().iter().map(|it| it.packet).collect::<Vec<_>>(), [1, 2, 4, 5]);
    assert_eq!(
        decoded.connection().from_client.reordered + decoded.connection().from_server.reordered,
        0
    );
}

#[test]
fn a_copy_of_a_stray_packet_is_a_duplicate_and_no_second_fault() {
    let decoded = numbered(&[(100, 0), (101, 0), (5000, 0)]).picked([0, 1, 2, 2]).read(known());
    assert_eq!(
        (&*decoded.faults(), decoded.connection().from_server.duplicates),
        ("sequence 1", 1)
    );
}

#[test]
fn sessions_that_take_turns_share_their_totals() {
    let numbers = [(100, 0), (101, 0), (5000, 0), (5001, 0), (102, 0), (5002, 0)];
    let decoded = numbered(&numbers).read(known());
    let connection = decoded.connection();
    assert_eq!((connection.from_server.packets, connection.messages), (6, 6));
    assert_eq!(decoded.summary.classes[0].records, 6);
}

#[test]
fn a_packet_whose_gap_was_given_up_does_not_jump_the_queue() {
    let other_session = [(5000, 0), (5001, 0)];
    for between in [&[][..], &other_session] {
        let numbers = [&[(100, 0), (102, 0)], between, &[(103, 0), (101, 0)]].concat();
        let mut capture = numbered(&numbers);
        // The last two come after the others have been read. Any datagram lets time pass.
        let late = capture.datagrams.split_off(numbers.len() - 2);
        capture.wait(600);
        capture.add(false, Vec::new());
        late.into_iter().for_each(|datagram| capture.add(true, datagram.payload));
        let decoded = capture.read(known());
        assert!(decoded.gives(numbers.len()).values().is_sorted_by_key(|record| record.packet));
    }
}
