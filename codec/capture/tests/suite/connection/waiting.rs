//! How long a packet waits before it is read, and what ends the wait.

use posewire::NetVersion;
use posewire_capture::{Framing, Options};

use crate::support::{Capture, Match, SERVER, Talk, address, known};

/// Another program's datagram, by which time passes.
fn pass(capture: &mut Capture, milliseconds: u64, bytes: usize) {
    capture.wait(milliseconds);
    capture.add_between(address(7, 7777), address(8, 40_000), vec![0; bytes]);
}

/// Lets the time pass in steps that are short enough to count whole.
fn idle(capture: &mut Capture, seconds: u64) {
    (0..seconds).for_each(|_| pass(capture, 1000, 1));
}

fn count_so_far(capture: &Capture) -> usize {
    capture.read_so_far(known()).values().len()
}

fn one_message() -> Talk {
    let mut talk = Talk::with_replicator();
    talk.sync(&[1]);
    talk
}

/// The client has acknowledged the opening, but not the message.
fn unacknowledged() -> Talk {
    let mut talk = Talk::with_replicator();
    talk.acknowledge();
    talk.sync(&[1]);
    talk
}

#[test]
fn a_packet_waits_half_a_second() {
    let mut capture = one_message().capture;
    pass(&mut capture, 500, 1);
    assert_eq!(count_so_far(&capture), 0);
    pass(&mut capture, 1, 1);
    assert_eq!(count_so_far(&capture), 1);
}

#[test]
fn at_most_4_mib_wait_for_their_turn() {
    let mut capture = one_message().capture;
    let room = (4 << 20) - capture.datagrams[1].payload.len();
    pass(&mut capture, 0, room);
    assert_eq!(count_so_far(&capture), 0);
    pass(&mut capture, 0, 1);
    assert_eq!(count_so_far(&capture), 1);
}

#[test]
fn the_clients_word_ends_the_wait_at_once() {
    let mut talk = unacknowledged();
    idle(&mut talk.capture, 5);
    assert_eq!(count_so_far(&talk.capture), 0);
    talk.acknowledge();
    assert_eq!(talk.capture.read_so_far(known()).updates(), "sync 1");
}

#[test]
fn the_wait_for_it_ends_after_ten_seconds_with_a_guess() {
    let mut talk = unacknowledged();
    // The first second ends the short wait, and a clock that jumps counts for one more.
    idle(&mut talk.capture, 10);
    pass(&mut talk.capture, 3_600_000, 1);
    assert_eq!(count_so_far(&talk.capture), 0);
    pass(&mut talk.capture, 1, 1);
    let decoded = talk.capture.read_so_far(known());
    assert_eq!(decoded.updates(), "sync 1?");
    assert_eq!(
        decoded.records[1].reason.as_deref(),
        Some("a limit ended the wait to learn whether it arrived")
    );
    decoded.notes("at the limit of 10 s, 1024 packets of one connection or 24 MiB of all; their records are marked as guesses: 1");
    decoded.does_not_note("nothing on the wire confirms").does_not_note("read as delivered");

    talk.send(&[]);
    talk.answer(0b101, &[]);
    talk.read().notes("before the client said that they never arrived: 1");
}

#[test]
fn it_ends_when_over_1024_packets_are_overdue() {
    for (overdue, expected) in [(1024, 0), (1025, 1)] {
        let mut talk = unacknowledged();
        (1..overdue).for_each(|_| talk.send(&[]));
        idle(&mut talk.capture, 1);
        assert_eq!(count_so_far(&talk.capture), expected);
    }
}

#[test]
fn it_ends_when_24_mib_are_held() {
    for (excess, expected) in [(0, 0), (1, 1)] {
        let mut capture = unacknowledged().capture;
        // Each packet is reckoned to cost 256 bytes more.
        let held = capture.datagrams[2].payload.len() + 2 * 256;
        capture.add(true, vec![0; (24 << 20) - held + excess]);
        assert_eq!(count_so_far(&capture), expected);
    }
}

#[test]
fn the_end_of_the_capture_ends_it_with_no_guess() {
    let decoded = unacknowledged().read();
    assert_eq!(decoded.is_exact().notes("taken to have arrived: 1").updates(), "sync 1");
}

#[test]
fn a_client_that_has_acknowledged_nothing_leaves_no_doubt() {
    let mut talk = Talk::greeted();
    talk.open(2, "PlayerSyncInfoReplicator", Vec::new());
    idle(&mut talk.capture, 12);
    assert_eq!(talk.capture.read_so_far(known()).story(), "open PlayerSyncInfoReplicator");
}

#[test]
fn packets_wait_three_more_seconds_for_a_vector_that_tells_4_27_from_5_0() {
    let so_far = |mut capture: Capture, seconds| {
        idle(&mut capture, seconds);
        pass(&mut capture, 0, 1);
        // A connection that is put off is looked at again with its next packet.
        capture.add(false, capture.datagrams[6].payload.clone());
        capture.read_so_far(Options::default()).records.len()
    };
    let quiet = || Match::new(Framing::new(NetVersion::UE5_0));
    assert_eq!([4, 5].map(|seconds| so_far(quiet().capture, seconds)), [0, 2]);
    assert_eq!(so_far(quiet().with_walk(4).capture, 1), 6);
}

#[test]
fn connections_that_are_put_off_at_the_same_time_are_all_read() {
    let one = unacknowledged().capture;
    let mut both = one.merged(&one.between(SERVER, address(3, 50_001)));
    idle(&mut both, 1);
    assert_eq!(count_so_far(&both), 0);
    both.read(known()).gives(2);
}
