//! A wrong type for one handle that fits, and the other types that show it up.

use super::declared::declaring;
use super::{DOOR, opened};
use crate::support::bits::*;
use crate::support::{Decoded, all, known};

fn read(class: &str, given: &[(u32, &str)], updates: &[&[(u64, Run)]]) -> Decoded {
    let mut talk = opened(class);
    updates.iter().for_each(|values| talk.set(DOOR, values));
    let given: Vec<_> = given.iter().map(|&(handle, ty)| (class, handle, ty)).collect();
    talk.capture.read(declaring(known(), &given))
}

#[track_caller]
fn assert_refused(decoded: &Decoded, note: &str) {
    assert!(!decoded.notes(note).summary.is_exact() && decoded.faults().is_empty());
    assert!(decoded.records[1..].iter().all(|record| record.guessed));
}

#[test]
fn a_far_handle_is_no_match_for_a_near_one() {
    let values = [(20, uint(0xc801, 16)), (21, vec![true; 70])];
    assert_refused(
        &read("Door", &[(20, "u8")], &[&values]),
        "Door:20 is unlikely to be u8, since u16",
    );
    assert_eq!(read("Door", &[(20, "u16")], &[&values]).is_exact().updates(), "@20=51201?");
}

#[test]
fn zeros_that_pass_for_fields_are_no_match_for_the_blocks_end() {
    let values = [(20, uint(5, 32))];
    assert_refused(&read("Door", &[(20, "u8")], &[&values]), "unlikely to be u8, since u32");
    assert_eq!(read("Door", &[(20, "i32")], &[&values]).is_exact().updates(), "@20=5");
}

#[test]
fn a_rival_that_reads_any_block_worse_is_out() {
    let by_chance = [(20, uint(1, 8)), (100, [uint(2 * 21, 8), vec![true; 70]].concat())];
    read("Door", &[(20, "u8")], &[&by_chance]).notes("unlikely to be u8");
    read("Door", &[(20, "u8")], &[&by_chance, &[(20, uint(1, 8))]]).is_exact();
}

#[test]
fn a_far_handle_is_believed_where_nothing_fits_better() {
    read("Door", &[(20, "u8")], &[&[(20, uint(255, 8)), (100, vec![true; 50])]]).is_exact();
}

#[test]
fn the_engines_own_width_counts_once_its_class_is_borne_out() {
    let before = [(16, float(1.5)), (17, uint(256, 32)), (18, uint(9, 8))];
    let last = [(24, uint(7, 32)), (27, uint(u64::MAX, 24))];
    let given = |updates: &[&[(u64, Run)]]| read("HeroPlayerState", &[(24, "u64")], updates);
    // It takes in the next property whole, and so ends the block.
    given(&[&last]).is_exact();
    assert_refused(
        &given(&[&before, &last]),
        "since the type that its class has there fits every block",
    );
}

#[test]
fn a_type_behind_an_unknown_handle_fails_if_another_fits_better_there() {
    let values = [(20, uint(255, 8)), (21, uint(0xffff, 16))];
    let stop = "Door:21 was never tried: reading stops at handle 20";
    read("Door", &[(21, "u16")], &[&values]).notes(stop).is_exact();
    assert_refused(&read("Door", &[(21, "u8")], &[&values]), stop);
    let absent = read("Door", &[(19, "u8")], &[&values]);
    absent.notes("Door:19 was never tried: that handle is not sent").is_exact();
}

#[test]
fn a_parent_that_only_a_name_suggests_is_not_held_against_a_right_type() {
    // A pawn's next handle would take one byte, and the zeros after it would end the list.
    let values = [(16, uint(0xffff, 16)), (17, uint(0xffff_0001, 32))];
    read("PawnSpawner", &[(16, "u16")], &[&values]).is_exact();
}

#[test]
fn a_type_for_a_handle_that_is_not_seen_beyond_an_unknown_one_passes() {
    let stop = "Door:21 was never tried: reading stops at handle 20, so give";
    let read = |updates: &[&[(u64, Run)]]| read("Door", &[(21, "i32")], updates);
    read(&[&[(20, uint(255, 8))]]).notes(stop).is_exact();
    read(&[&[(20, vec![true; 192]), (21, uint(100, 32))]]).notes(stop).is_exact();
    // Its high byte passes for handle 21 once, but another block shows that it is no `u8`.
    let update = |high: u64| [(20, uint(high << 8, 16)), (22, uint(255, 8))];
    read(&[&update(2 * 21), &update(2 * 3)]).notes(stop).is_exact();
}

#[test]
fn a_rival_that_ends_the_block_only_ties_with_a_type_that_leads_there() {
    let far = (50, uint(200, 8));
    let before_one = read("Door", &[(16, "u16")], &[&[(16, uint(448, 16)), far.clone()]]);
    assert_eq!(before_one.is_exact().updates(), "@16=448?");
    read("Door", &[(16, "u8")], &[&[(16, uint(7, 8)), far, (70, uint(9, 32))]]).is_exact();
    // A pawn has sixteen bits at this handle, as has the flag with the call.
    for class in ["Door", "PawnSpawner"] {
        let mut talk = opened(class);
        let body = [properties(&[(16, flag(true))]), field(20, 100, Run::new())].concat();
        talk.say("@3", actor_block(true, body));
        let decoded = talk.capture.read(declaring(known(), &[(class, 16, "flag")]));
        assert_eq!(decoded.is_exact().updates(), "@16=true?");
    }
}

#[test]
fn a_parent_that_reads_a_few_handles_by_chance_is_not_held_against_one() {
    let values =
        [(16, uint(0xcd30, 16)), (19, uint(0x42562aa7, 32)), (21, uint(0x4046b03b3fe114a2, 64))];
    let mut talk = opened("Door");
    talk.set(DOOR, &values);
    let given = declaring(all(), &[("Door", 16, "u16"), ("Door", 19, "f32")]);
    talk.capture.read(given).notes("Door from Character").is_exact();
}
