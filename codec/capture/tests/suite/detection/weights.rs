//! What speaks for an end as the server, and what against.

use posewire_capture::Options;

use super::engines::{acknowledgements, server_of};
use crate::support::Capture;
use crate::support::bits::*;

#[test]
fn a_packet_that_only_a_server_can_send_outweighs_the_usual_port_and_a_message() {
    let mut capture = Capture::default();
    (100..102).for_each(|sequence| capture.add(true, timed_packet(sequence, &[])));
    capture.add(false, packet(8, 101, 3, &[bunch("@2", update(&[(16, sync(&[1]))]))]));
    assert_eq!(server_of(&capture, [9000, 7777], Options::default()), 9000);
}

/// The server that is found if the end with the higher port sends these bunches.
fn server_after(payloads: &[Run]) -> u16 {
    let mut talk = acknowledgements();
    payloads.iter().for_each(|payload| talk.say("@3", payload.clone()));
    server_of(&talk.capture, [9000, 8000], Options::default())
}

fn hidden() -> Run {
    update(&[(2, flag(true))])
}

#[test]
fn two_malformed_bunches_cancel_a_sound_one() {
    let malformed = || uint(3, 5);
    assert_eq!(server_after(&[hidden(), malformed()]), 9000);
    assert_eq!(server_after(&[hidden(), malformed(), malformed()]), 8000);
}

#[test]
fn the_handle_of_an_attachment_is_no_sign_of_a_server() {
    assert_eq!(server_after(&[update(&[(6, packed(40)), (99, uint(255, 8))])]), 8000);
    assert_eq!(server_after(&[update(&[(2, flag(true)), (99, uint(255, 8))])]), 9000);
}
