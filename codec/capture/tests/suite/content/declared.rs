//! A type that the options give for one handle.

use posewire_capture::{Options, Property};
use posewire_spec::Schema;

use super::{DOOR, GAME, call, class, opened};
use crate::support::bits::*;
use crate::support::{Decoded, Talk, all, described, known};

pub fn declaring(mut options: Options, given: &[(&str, u32, &str)]) -> Options {
    let property = |&(class, handle, ty): &(&str, u32, &str)| {
        Property::new(class, handle, Schema::standard().layout(ty, 17).unwrap())
    };
    options.properties = given.iter().map(property).collect();
    options
}

fn read(options: Options, given: &[(&str, u32, &str)], body: Run) -> Decoded {
    let mut talk = opened("Door");
    talk.say("@3", actor_block(true, body));
    talk.capture.read(declaring(options, given))
}

fn two_bytes() -> Run {
    properties(&[(20, uint(200, 8)), (21, uint(9, 8))])
}

#[test]
fn the_last_type_for_the_class_and_the_handle_is_read() {
    let given = [("*", 20, "u8"), ("Door", 20, "i8"), ("Lamp", 20, "u3"), ("*", 21, "u8")];
    let decoded = read(known(), &given, two_bytes());
    assert_eq!(decoded.is_exact().updates(), "@20=-56, @21=9");
    decoded
        .notes("names no class Lamp")
        .does_not_note("no class Door")
        .does_not_note("not described");
    assert_eq!(decoded.summary.classes[0].records, 2);
}

#[test]
fn it_is_read_at_the_connections_version() {
    let vector = sync(&[1])[8..].to_vec();
    let decoded = read(known(), &[("*", 20, "Player")], properties(&[(20, vector)]));
    assert!(decoded.updates().contains("[100,-200,300]"), "{}", decoded.updates());
}

#[test]
fn a_value_that_nothing_bears_out_is_a_guess() {
    let given = [("*", 20, "u8")];
    let decoded = read(known(), &given, two_bytes());
    assert_eq!(decoded.is_exact().updates(), "@20=200?");
    assert!(decoded.records[1].reason.as_ref().unwrap().contains("would confirm the given"));
    decoded.notes("nothing confirms that *:20 is u8: what follows it is always unknown");
    let before_a_call = [properties(&[(20, uint(200, 8))]), call("Knock", flag(false))].concat();
    assert_eq!(read(known(), &given, before_a_call).updates(), "@20=200?");
}

#[test]
fn a_type_that_does_not_fit_is_a_fault_with_its_handle() {
    let decoded = read(known(), &[("*", 20, "u8"), ("*", 21, "u9")], two_bytes());
    assert_eq!((&*decoded.updates(), &*decoded.faults()), ("@20=200?", "property 1"));
    decoded.notes("Door does not fit its description at handle 21, first in packet 2;");

    // A type that is too short leaves zeros, which pass for the end of the list.
    let short = read(
        known(),
        &[("*", 20, "u8")],
        properties(&[(20, [uint(1, 16), vec![true; 16]].concat())]),
    );
    assert_eq!(short.notes("description at handle 20,").updates(), "@20=1?");
}

#[test]
fn it_takes_the_name_that_a_description_has_for_the_handle() {
    let body = [properties(&[(18, uint(200, 8))]), call("Knock", flag(false))].concat();
    let decoded = read(described(GAME), &[("*", 18, "i8")], body);
    assert!(
        decoded.is_exact().updates().starts_with("Count@18=-56, call Knock"),
        "{}",
        decoded.updates()
    );
}

#[test]
fn a_subobjects_handle_needs_its_name_or_its_class() {
    let mut talk = opened("Door");
    let names = exports(&[export(5, "Hinge", None), export(7, "LockComponent", None)]);
    let body = properties(&[(3, uint(200, 8))]);
    let blocks = [subobject_block(5, None, body.clone()), subobject_block(42, Some(7), body)];
    talk.say("exports @3", [names, blocks.concat()].concat());
    let read = |given| talk.capture.read(declaring(known(), given));
    assert_eq!(read(&[("*", 3, "u8"), ("Hinge", 4, "u8")]).updates(), "");
    let decoded = read(&[("Hinge", 3, "u8"), ("LockComponent", 3, "i8")]);
    assert_eq!(
        decoded.does_not_note("names no class").updates(),
        "Hinge: @3=200, LockComponent: @3=-56"
    );
}

#[test]
fn what_is_private_is_hidden_unless_it_is_asked_for() {
    let account = [uint(0, 3), uint(1, 5), string("hunter22")].concat();
    for show_private in [false, true] {
        let mut options = known();
        options.show_private = show_private;
        let mut talk = opened("Door");
        talk.set(DOOR, &[(20, account.clone())]);
        let shown = talk.capture.read(declaring(options, &[("*", 20, "NetId")])).updates();
        assert_eq!(
            (shown.contains("hunter22"), shown.contains("(hidden)")),
            (show_private, !show_private)
        );
    }
}

#[test]
fn a_width_that_takes_in_the_next_properties_is_held_against_the_classs_own() {
    let faults = |ty, checksum| {
        let mut talk = Talk::new();
        let values = update(&[(16, float(2.5)), (17, flag(true)), (18, uint(9, 8))]);
        talk.open_checksummed(DOOR, "Door", checksum, values);
        talk.capture.read(declaring(described(GAME), &[("Door", 16, ty)])).faults()
    };
    assert_eq!([faults("u32", None), faults("u41", None)], ["", "property 1"]);
    // One that ends the block is believed, unless a checksum vouches for the class.
    assert_eq!(
        [faults("u57", None), faults("u57", class(GAME, "Door").checksum)],
        ["", "property 1"]
    );
}

#[test]
fn a_type_whose_handle_was_never_reached_is_noted() {
    let given = [("Door", 20, "u8"), ("Door", 77, "u8"), ("Door", 21, "u8")];
    let decoded = read(known(), &given, two_bytes());
    decoded.notes("of Door:77 was never tried").does_not_note("Door:20").does_not_note("Door:21");
}

#[test]
fn a_call_of_the_largest_class_may_follow_it() {
    let body = [properties(&[(18, uint(200, 8))]), field(40, 1024, uint(0x1235, 17))].concat();
    assert_eq!(read(known(), &[("Door", 18, "u8")], body).is_exact().updates(), "@18=200?");
}

#[test]
fn nothing_is_read_on_a_types_account_but_the_objects_that_it_names() {
    let mut talk = opened("Door");
    talk.set(DOOR, &[(20, uint(200, 8))]);
    talk.say("@3", subobject_block(42, None, uint(0xf_fffe, 20)));
    talk.answer(u32::MAX, &[bunch("@3", uint(0x5_a5a5_a5a5, 37))]);
    let read = |options| talk.capture.read(declaring(options, &[("Door", 20, "u8")]));
    assert_eq!(read(known()).is_exact().updates(), "@20=200");
    assert_eq!(read(all()).faults(), "payload 2");
}

#[test]
fn the_values_after_one_that_nothing_bears_out_are_guesses_too() {
    let body = properties(&[(1, flag(true)), (2, flag(true)), (3, flag(true)), (90, uint(9, 8))]);
    let decoded = read(all(), &[("Door", 2, "flag")], body);
    let values = decoded.records.iter().filter(|it| it.name.is_some() || it.guessed);
    assert_eq!(values.map(|it| it.guessed).collect::<Vec<_>>(), [false, true, true]);
}

#[test]
fn only_the_first_four_fields_after_it_can_count_against_it() {
    let faults = |calls| {
        let calls = vec![field(25, 40, uint(3, 9)); calls].concat();
        let body = [properties(&[(20, uint(200, 8))]), calls, vec![true; 3]].concat();
        read(known(), &[("Door", 20, "u8")], body).faults()
    };
    assert_eq!([faults(1), faults(4)], ["property 1", ""]);
}
