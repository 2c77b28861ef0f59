//! What counts as one thing in a row, and in which phase.

use super::{leaf, profile};
use crate::content::{DOOR, opened};
use crate::support::Talk;
use crate::support::bits::*;

#[test]
fn a_bunch_with_no_payload_is_no_message() {
    let mut talk = Talk::new();
    talk.say("@0", uint(255, 8));
    talk.say("@0", Run::new());
    assert_eq!(leaf(&profile(&talk.capture), "server/(control messages)"), (8, 1));
}

#[test]
fn two_blocks_of_a_subobject_in_one_bunch_count_once() {
    let mut talk = opened("Door");
    let block = subobject_block(5, None, properties(&[(3, uint(90, 8))]));
    talk.say("exports @3", [exports(&[export(5, "Hinge", None)]), block.repeat(2)].concat());
    let found = profile(&talk.capture);
    let door = found.directions[0].children.iter().find(|row| row.name == "Door").unwrap();
    let hinge = door.children.iter().find(|row| row.name == "Hinge").unwrap().total();
    assert_eq!((hinge.bits, hinge.count), (2 * block.len() as u64, 1));
}

#[test]
fn an_incomplete_bunch_belongs_to_the_join_if_there_is_nothing_else() {
    let mut talk = Talk::greeted();
    talk.say("first @3", uint(0, 24));
    let found = profile(&talk.capture);
    assert_eq!(leaf(&found, "server/(incomplete bunches)").0, 24);
    assert_eq!(found.directions[0].amounts.steady.bits, 0);
}

#[test]
fn a_capture_with_no_opening_has_its_rows_under_an_unknown_class() {
    let mut talk = Talk::new();
    talk.set(DOOR, &[(2, flag(true))]);
    assert_eq!(leaf(&profile(&talk.capture), "server/(unknown class)/bHidden"), (8 + 1, 1));
}

#[test]
fn a_property_before_a_fault_in_its_block_is_a_guess() {
    let guessed_bits = |health| {
        let mut talk = opened("Door");
        talk.set(DOOR, &[(2, flag(true)), (16, health)]);
        profile(&talk.capture).directions[0].guessed_bits
    };
    assert_eq!([float(2.5), uint(255, 8)].map(guessed_bits), [0, 8 + 1]);
}
