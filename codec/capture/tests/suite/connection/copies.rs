//! A connection that the capture has under two pairs of addresses, and two that only look alike.

use std::net::SocketAddr;
use std::time::Duration;

use posewire_capture::{Framing, Options};

use crate::support::{CLIENT, Capture, Decoded, Match, SERVER, VERSION, address};

const INNER_SERVER: SocketAddr = address(9, 7777);
const OTHER_CLIENT: SocketAddr = address(3, 50_001);

fn played(ticks: i32) -> Capture {
    let mut capture = Match::new(Framing::new(VERSION)).with_messages(ticks, 2).capture;
    for (datagram, place) in capture.datagrams.iter_mut().zip(0..) {
        datagram.time = datagram.time.map(|time| time + Duration::from_millis(3 * place));
    }
    capture
}

fn delayed(
    mut capture: Capture,
    is_delayed: impl Fn(SocketAddr) -> bool,
    microseconds: u64,
) -> Capture {
    for datagram in capture.datagrams.iter_mut().filter(|it| is_delayed(it.from)) {
        datagram.time = datagram.time.map(|time| time + Duration::from_micros(microseconds));
    }
    capture
}

/// Both sides of a forwarder that changes the client's address, and takes this long.
fn forwarded(microseconds: u64) -> Decoded {
    let outside = delayed(played(8), |from| from == SERVER, microseconds);
    let inside = delayed(played(8), |from| from == CLIENT, microseconds);
    outside.merged(&inside.between(INNER_SERVER, OTHER_CLIENT)).read(Options::default())
}

#[test]
fn the_same_bytes_with_the_same_client_are_one_connection() {
    let decoded =
        played(8).merged(&played(8).between(INNER_SERVER, CLIENT)).read(Options::default());
    decoded.gives(8).is_exact().notes("container's host), and that were read once: 1");
    decoded.notes("merged captures, that were read once: 19");
    assert_eq!(decoded.connection().server, SERVER);
}

#[test]
fn a_copy_that_is_seen_first_gives_way_to_the_connection_being_read() {
    let late_copy = played(12).picked(25..31).between(INNER_SERVER, CLIENT);
    let decoded = late_copy.merged(&played(12)).read(Options::default());
    assert_eq!(decoded.gives(12).notes("address translation").connection().server, SERVER);
}

#[test]
fn a_forwarder_is_known_by_its_two_sides_taking_turns_within_a_millisecond() {
    forwarded(1000).gives(8).notes("address translation").connection();
    for microseconds in [0, 1001] {
        forwarded(microseconds).gives(16).does_not_note("address translation");
    }
}

#[test]
fn two_clients_with_the_same_bytes_stay_two_and_are_noted() {
    let twins = |shared: usize, ticks| {
        let second = delayed(played(ticks).picked(0..shared), |_| true, 100);
        played(ticks).merged(&second.between(SERVER, OTHER_CLIENT)).read(Options::default())
    };
    twins(23, 8).gives(16).notes("(--connection picks one): 1");
    assert!(twins(8, 8).has_note("picks one") && !twins(7, 8).has_note("picks one"));
}

#[test]
fn a_first_handshake_is_the_same_for_every_server() {
    let other = Match::starting_at(Framing::new(VERSION), 50, 60).with_messages(3, 2).capture;
    let both = Match::new(Framing::new(VERSION)).with_messages(3, 2).capture;
    let decoded = both.merged(&other.between(INNER_SERVER, CLIENT)).read(Options::default());
    assert_eq!(decoded.gives(6).does_not_note("address translation").summary.connections.len(), 2);
}

#[test]
fn likeness_is_noted_if_a_quarter_of_the_packets_are_the_same() {
    for (packets, is_noted) in [(32, true), (33, false)] {
        let whole = played(13).picked(0..packets);
        let twin = delayed(whole.picked(0..8), |_| true, 100).between(SERVER, OTHER_CLIENT);
        // The repeats are counted against the connection that has them later.
        let decoded = twin.merged(&delayed(whole, |_| true, 200)).read(Options::default());
        assert_eq!(decoded.has_note("picks one"), is_noted, "{packets}");
    }
}

#[test]
fn one_connections_translation_is_not_forgotten_for_anothers() {
    let doubled = |capture: Capture, client| {
        capture.between(SERVER, client).merged(&capture.between(INNER_SERVER, client))
    };
    let other = Match::starting_at(Framing::new(VERSION), 50, 60).with_messages(1, 2).capture;
    let mut capture = doubled(played(1), CLIENT).merged(&doubled(other, OTHER_CLIENT));
    // One more message each, which the capture has only under the copy's addresses.
    let next = [(4000, 9000, CLIENT), (50, 60, OTHER_CLIENT)];
    for (server_sequence, client_sequence, client) in next {
        let longer = Match::starting_at(Framing::new(VERSION), server_sequence, client_sequence);
        let message = longer.with_messages(2, 2).capture.picked([9]);
        capture = capture.merged(&message.between(INNER_SERVER, client));
    }
    assert_eq!(capture.read(Options::default()).gives(4).summary.connections.len(), 2);
}
