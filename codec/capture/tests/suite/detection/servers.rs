//! What one connection shows of a server for the next.

use std::net::SocketAddr;

use posewire_capture::Options;

use super::engines::acknowledgements;
use crate::support::bits::packet;
use crate::support::{CLIENT, Capture, Talk, address};

const FIRST: SocketAddr = address(1, 9000);

fn with_a_message(server: SocketAddr, uid: u64) -> Capture {
    let mut talk = Talk::new();
    talk.sync(&[uid]);
    talk.capture.between(server, CLIENT)
}

/// Whether a packet that proves nothing is then read, on its way from `FIRST` to a new client.
fn vouches_for_first(mut capture: Capture, is_cut: bool) -> bool {
    let client = address(3, 50_001);
    capture.add_between(FIRST, client, packet(77, 88, 1, &[]));
    capture.datagrams.last_mut().unwrap().is_cut = is_cut;
    capture.read(Options::default()).summary.connections.iter().any(|it| it.client == client)
}

#[test]
fn a_server_stays_known_when_another_is_found() {
    let other = with_a_message(address(4, 9001), 2);
    assert!(vouches_for_first(with_a_message(FIRST, 1).merged(&other), false));
    assert!(!vouches_for_first(other, false));
}

#[test]
fn a_server_is_not_known_while_the_other_end_may_be_it() {
    assert!(!vouches_for_first(acknowledgements().capture.between(FIRST, CLIENT), false));
}

#[test]
fn a_known_server_vouches_for_no_connection_of_which_nothing_parses() {
    assert!(!vouches_for_first(with_a_message(FIRST, 1), true));
}
