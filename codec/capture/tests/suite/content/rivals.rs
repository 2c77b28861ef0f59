//! A wrong type for one handle that fits, and the other types that show it up.

use posewire_capture::{Event, Options};

use super::declared::declaring;
use super::{DOOR, opened};
use crate::support::bits::*;
use crate::support::{Decoded, all, known};

fn read(class: &str, given: &[(u32, &str)], updates: &[&[(u64, Run)]]) -> Decoded {
    read_with(known(), class, given, updates)
}

fn read_with(
    options: Options,
    class: &str,
    given: &[(u32, &str)],
    updates: &[&[(u64, Run)]],
) -> Decoded {
    let mut talk = opened(class);
    updates.iter().for_each(|values| talk.set(DOOR, values));
    let given: Vec<_> = given.iter().map(|&(handle, ty)| (class, handle, ty)).collect();
    talk.capture.read(declaring(options, &given))
}

/// The type gets the note and gives only guesses. It fails `--strict` only among all records.
#[track_caller]
fn assert_suspect(class: &str, given: (u32, &str), updates: &[&[(u64, Run)]], note: &str) {
    for (options, passes) in [(known(), true), (all(), false)] {
        let decoded = read_with(options, class, &[given], updates);
        let notes = decoded.summary.notes();
        assert_eq!(notes.iter().filter(|it| it.contains(note)).count(), 1, "{notes:#?}");
        assert_eq!((decoded.summary.is_exact(), &*decoded.faults()), (passes, ""));
        let values = decoded.records.iter();
        assert!(
            values.filter(|it| matches!(it.event, Event::Property { .. })).all(|it| it.guessed)
        );
    }
}

#[track_caller]
fn assert_unchallenged(class: &str, given: (u32, &str), updates: &[&[(u64, Run)]]) {
    read_with(all(), class, &[given], updates).is_exact();
}

#[test]
fn a_far_handle_is_no_match_for_a_near_one() {
    let values = [(20, uint(0xc801, 16)), (21, vec![true; 70])];
    assert_suspect("Door", (20, "u8"), &[&values], "Door:20 is unlikely to be u8, since u16");
    assert_unchallenged("Door", (20, "u16"), &[&values]);
    assert_eq!(read("Door", &[(20, "u16")], &[&values]).is_exact().updates(), "@20=51201?");
}

#[test]
fn zeros_after_the_list_do_not_pass_for_fields() {
    let values = [(20, uint(5, 32))];
    assert_eq!(read("Door", &[(20, "u8")], &[&values]).faults(), "property 1");
    assert_eq!(read("Door", &[(20, "i32")], &[&values]).is_exact().updates(), "@20=5");
}

#[test]
fn a_rival_that_reads_any_block_worse_is_out() {
    let by_chance = [(20, uint(1, 8)), (100, [uint(2 * 21, 8), vec![true; 70]].concat())];
    read("Door", &[(20, "u8")], &[&by_chance]).notes("unlikely to be u8");
    assert_unchallenged("Door", (20, "u8"), &[&by_chance, &[(20, uint(1, 8))]]);
}

#[test]
fn a_far_handle_is_believed_where_nothing_fits_better() {
    assert_unchallenged("Door", (20, "u8"), &[&[(20, uint(255, 8)), (100, vec![true; 50])]]);
}

#[test]
fn the_engines_own_width_counts_once_its_class_is_borne_out() {
    let before = [(16, float(1.5)), (17, uint(256, 32)), (18, uint(9, 8))];
    let last = [(24, uint(7, 32)), (27, uint(u64::MAX, 24))];
    // It takes in the next property whole, and so ends the block.
    assert_unchallenged("HeroPlayerState", (24, "u64"), &[&last]);
    let note = "since the type that its class has there fits every block";
    assert_suspect("HeroPlayerState", (24, "u64"), &[&before, &last], note);
}

#[test]
fn a_type_behind_an_unknown_handle_is_suspect_if_another_fits_better_there() {
    let values = [(20, uint(255, 8)), (21, uint(0xffff, 16))];
    let stop = "Door:21 was never tried: reading stops at handle 20";
    read_with(all(), "Door", &[(21, "u16")], &[&values]).notes(stop).is_exact();
    assert_suspect("Door", (21, "u8"), &[&values], &format!("{stop}; another type seems"));
    let absent = read("Door", &[(19, "u8")], &[&values]);
    absent.notes("Door:19 was never tried: that handle is not sent").is_exact();
}

#[test]
fn a_parent_that_only_a_name_suggests_is_not_held_against_a_right_type() {
    // A pawn's next handle would take one byte, and the zeros after it would end the list.
    let values = [(16, uint(0xffff, 16)), (17, uint(0xffff_0001, 32))];
    assert_unchallenged("PawnSpawner", (16, "u16"), &[&values]);
}

#[test]
fn a_type_for_a_handle_that_is_not_seen_beyond_an_unknown_one_passes() {
    let stop = "Door:21 was never tried: reading stops at handle 20; find that one's type";
    let read = |updates: &[&[(u64, Run)]]| read_with(all(), "Door", &[(21, "i32")], updates);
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
    assert_unchallenged("Door", (16, "u16"), &[&[(16, uint(448, 16)), far.clone()]]);
    assert_unchallenged("Door", (16, "u8"), &[&[(16, uint(7, 8)), far, (70, uint(9, 32))]]);
    // A pawn has sixteen bits at this handle, as has the flag with the call.
    for class in ["Door", "PawnSpawner"] {
        let mut talk = opened(class);
        let body = [properties(&[(16, flag(true))]), field(20, 100, Run::new())].concat();
        talk.say("@3", actor_block(true, body));
        let decoded = talk.capture.read(declaring(known(), &[(class, 16, "flag")]));
        assert_eq!(decoded.is_exact().updates(), "@16=true?");
        talk.capture.read(declaring(all(), &[(class, 16, "flag")])).is_exact();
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

#[test]
fn a_type_that_may_have_taken_in_the_next_property_is_a_guess() {
    let values = [(20, uint(255, 8)), (21, uint(255, 8))];
    let decoded = read("Door", &[(20, "u24")], &[&values]);
    decoded.notes("that Door:20 is u24: u8, with more properties after it, fits too").is_exact();
    assert_eq!(decoded.updates(), "@20=16722687?");

    // Here no handle could follow a `u8`.
    let decoded = read("Door", &[(20, "u24")], &[&[(20, uint(0xff_ffff, 24))], &values]);
    assert_eq!(decoded.does_not_note("Door:20").updates(), "@20=16777215, @20=16722687");
}

#[test]
fn a_type_that_does_not_fit_after_a_guess_is_no_fault() {
    let player_state = [(16, float(1.5)), (17, uint(256, 32)), (18, uint(9, 8))];
    let own = [(40, uint(u64::MAX, 64))];
    let after_a_guess = [&player_state[..], &own].concat();
    let note = "that HeroPlayerState:40 is u8: a block does not fit, though the cause may be";
    assert_suspect("HeroPlayerState", (40, "u8"), &[&after_a_guess], note);

    let also_alone = read("HeroPlayerState", &[(40, "u8")], &[&after_a_guess, &own]);
    assert_eq!(also_alone.does_not_note("nothing confirms that").faults(), "property 1");
}

#[test]
fn a_value_is_a_guess_while_an_earlier_block_speaks_against_its_type() {
    let too_wide = [(20, uint(u64::MAX, 32))];
    let fits = [(20, uint(255, 8))];
    assert_eq!(
        read("Door", &[(20, "u8")], &[&fits, &too_wide, &fits]).updates(),
        "@20=255, @20=255?"
    );
}

#[test]
fn a_type_may_have_taken_in_a_property_up_to_32_handles_later() {
    for next in [21, 24, 30, 52] {
        let values = [(20, uint(7, 8)), (next, uint(500, 16))];
        let decoded = read("Door", &[(20, "u32")], &[&values, &values]);
        let updates = decoded.notes("u8, with more properties after it, fits too").updates();
        assert_eq!(updates.matches('?').count(), 2, "{updates}");
    }
    // Otherwise most right values would be doubted, since most even bytes pass for a handle.
    read("Door", &[(20, "u32")], &[&[(20, uint(7, 8)), (53, uint(500, 16))]])
        .does_not_note("Door:20");
}

#[test]
fn a_type_that_does_not_fit_after_a_weak_guess_is_noted_with_the_first_packet() {
    let too_wide = [(16, uint(5, 16)), (40, packed(250))];
    let updates: [&[_]; 3] = [&too_wide, &too_wide, &[(40, packed(100))]];
    let decoded = read("PawnSpawner", &[(40, "u8")], &updates);
    decoded.notes("PawnSpawner:40 is u8: a block does not fit").notes("--packet 2`");
    assert_eq!(decoded.updates(), "@40=200?");
    assert_unchallenged("PawnSpawner", (40, "u8"), &updates);
}

#[test]
fn a_value_that_a_weak_guess_leads_to_is_a_guess() {
    // A pawn's first value is half as wide, and the other half passes for handle 20 and a byte.
    let values = [(16, uint(0x0728_0005, 32))];
    assert_eq!(read("PawnSpawner", &[(20, "u8")], &[&values]).updates(), "@20=7?");
}

#[test]
fn a_guessed_parent_does_not_contradict_a_type_for_an_inherited_handle() {
    let values = [(15, uint(0x07_200a, 32)), (20, uint(200, 8))];
    read("PawnSpawner", &[(15, "u32")], &[&values]).is_exact();
}

#[test]
fn an_unknown_handle_may_have_any_type_that_all_blocks_allow() {
    let stop = "Door:21 was never tried: reading stops at handle 20";
    let outdone = [(20, uint(255, 8)), (21, uint(0xffff, 16))];
    let fits = [(20, uint(255, 8)), (21, uint(255, 8))];
    let no_byte = [(20, vec![true; 32])];
    // One block in which the type fits after a byte clears it, and so does one that has no byte.
    for other in [&fits[..], &no_byte] {
        assert_unchallenged("Door", (21, "u8"), &[&outdone, other, other]);
        assert_unchallenged("Door", (21, "u8"), &[other, &outdone]);
    }
    let silent = [(20, uint(255, 8))];
    let note = format!("{stop}; another type seems");
    assert_suspect("Door", (21, "u8"), &[&silent, &outdone, &outdone, &silent], &note);
}
