//! Exports, openings, blocks and lists of properties, with no description.

use posewire_capture::{Event, Framing};

use super::{DOOR, opened};
use crate::support::bits::*;
use crate::support::{Match, Talk, VERSION, all, known};

/// The records of one bunch for an open door, and its faults.
fn outcome(words: &str, payload: Run) -> String {
    let mut talk = opened("Door");
    talk.say(&format!("{words} @3"), payload);
    let decoded = talk.capture.read(all());
    assert_eq!(decoded.faults(), talk.read().faults());
    format!("{}; {}", decoded.updates(), decoded.faults())
}

fn hidden() -> Run {
    update(&[(2, flag(true))])
}

#[test]
fn no_block_is_believed_unless_all_add_up() {
    assert_eq!(outcome("", hidden().repeat(2)), "bHidden=true, bHidden=true; ");
    assert_eq!(outcome("", [hidden(), flag(true)].concat()), "unread 29; payload 1");
    assert_eq!(
        outcome("mapped", [uint(2, 16), packed(5), packed(300), hidden()].concat()),
        "bHidden=true; "
    );
    assert_eq!(outcome("mapped", uint(1, 16)), "unread 16; payload 1");
}

#[test]
fn a_fault_in_a_list_spoils_no_other_block() {
    let before_hidden =
        |body: &[Run]| outcome("", [actor_block(true, body.concat()), hidden()].concat());
    assert_eq!(before_hidden(&[]), "bHidden=true; payload 1");
    assert_eq!(before_hidden(&[flag(true), packed(0)]), "unread 9, bHidden=true; checksums 1");
    assert_eq!(
        before_hidden(&[flag(false), packed(4097), uint(0, 9)]),
        "unread 25, bHidden=true; payload 1"
    );
    assert_eq!(
        before_hidden(&[flag(false), packed(4096), uint(0, 9)]),
        "unread 9 at 4096, bHidden=true; "
    );
    // A field has at least nine bits.
    assert_eq!(before_hidden(&[properties(&[]), uint(0, 8)]), "unread 16, bHidden=true; payload 1");
}

#[test]
fn handles_must_rise() {
    let with = |last| outcome("", update(&[(1, flag(true)), (3, flag(true)), (last, flag(false))]));
    assert_eq!(with(4), "bReplicateMovement=true, bTearOff=true, bCanBeDamaged=false; ");
    assert_eq!(with(3), "bReplicateMovement=true?, unread 18 at 3; payload 1");
    assert_eq!(with(4097), "bReplicateMovement=true?, unread 26 at 3; payload 1");
}

#[test]
fn an_opening_may_have_bits_of_its_class_only_if_the_actor_is_spawned() {
    for (extra, faults) in [(0, ""), (8, ""), (40, ""), (72, ""), (9, "payload 1")] {
        let mut talk = Talk::new();
        talk.open(DOOR, "Door", [vec![true; extra], hidden()].concat());
        assert_eq!(talk.read().faults(), faults, "{extra}");
    }
    assert_eq!(outcome("open #2", [packed(31), hidden()].concat()), "bHidden=true; ");
    assert_eq!(
        outcome("open #2", [packed(31), uint(255, 8), hidden()].concat()),
        "unread 36; payload 1"
    );
}

#[test]
fn a_destroyed_actors_opening_ends_after_its_id() {
    assert_eq!(outcome("open close #2", packed(32)), "Close(0); ");
    assert_eq!(outcome("open #2", [packed(32), uint(1, 3)].concat()), "unread 11?; payload 1");
    assert_eq!(outcome("open #2", uint(1, 3)), "unread 3?; payload 1");
}

#[test]
fn a_class_is_named_for_its_archetype_or_its_place_in_the_level() {
    let long = "é".repeat(150);
    for (name, class) in [
        ("Default__Door_2", "Door_2"),
        ("Door_C_12", "Door_C"),
        ("Door_C", "Door_C"),
        ("Door_C_UAID_0A1B_17", "Door_C"),
        (&"x".repeat(201), &"x".repeat(200)),
    ] {
        let mut talk = Talk::new();
        talk.say("open exports @3 #1", [exports(&[export(7, name, None)]), packed(7)].concat());
        assert_eq!(talk.read().story(), format!("open {class}"));
    }
    let mut played = Match::new(Framing::new(VERSION));
    played.framer.open(4, 16, &long).unwrap();
    played.tick(true);
    assert!(played.capture.read(known()).story().ends_with(&format!("open {long}")));
}

#[test]
fn exports_that_are_cut_short_keep_their_whole_names() {
    let mut talk = Talk::new();
    let list = exports(&[export(7, "Default__Door", None), export(9, "Default__Lamp", None)]);
    talk.say("exports @3", list[..list.len() - 1].to_vec());
    talk.say("open @3 #1", opening(30, 7, None));
    talk.say("open @4 #1", opening(40, 9, None));
    let decoded = talk.read();
    assert_eq!((&*decoded.story(), &*decoded.faults()), ("open Door, open unnamed", "exports 1"));
}

#[test]
fn an_opening_shows_what_the_actor_was_spawned_with() {
    let mut talk = opened("Door");
    talk.say("open @4 #1", opening(40, 31, Some([1.5, -2.0, 3.0])));
    let json = r#"{"actor":{"id":"40"},"archetype":{"id":"31","path":"Default__Door"},"level":{"id":"0"},"location":[1.5,-2,3]}"#;
    assert_eq!(talk.capture.read(all()).records[1].json.as_deref(), Some(json));
    assert_eq!(talk.read().records[1].json, None);
}

#[test]
fn the_first_unknown_handle_is_kept_with_a_sample() {
    let sample = |class, show_private| {
        let mut talk = opened(class);
        talk.set(DOOR, &[(200, of_bytes(&[7; 40]))]);
        talk.set(DOOR, &[(199, uint(1, 8))]);
        let mut options = known();
        options.show_private = show_private;
        let class = talk.capture.read(options).summary.classes.remove(0);
        let unknown = class.first_unknown.unwrap();
        assert_eq!((unknown.handle, unknown.packet, unknown.bits_after), (200, 2, 328));
        assert_eq!(class.skipped_bits, 328 + 16);
        unknown.sample
    };
    assert_eq!(sample("Door", false), [7; 32]);
    // These bits may be an account id.
    assert_eq!(sample("HeroPlayerState", false), [0; 0]);
    assert_eq!(sample("HeroPlayerState", true), [7; 32]);
}

#[test]
fn control_messages_are_read_up_to_one_that_is_not_known() {
    let mut talk = Talk::greeted();
    talk.answer(
        0,
        &[bunch("@0 #2 =255", [uint(4, 8), uint(30_000, 32), uint(9, 8), uint(4, 8)].concat())],
    );
    let decoded = talk.capture.read(all());
    assert_eq!(
        decoded.is_exact().story(),
        "control Hello, control Netspeed, control Join, unread 8"
    );
    let json: Vec<_> = decoded.records.iter().filter_map(|it| it.json.as_deref()).collect();
    assert_eq!(json, [r#"{"hello":"(hidden)"}"#, r#"{"rate":30000}"#, "{}"]);
    assert!(matches!(decoded.records[1].event, Event::Control { bits: 40, .. }));
    assert_eq!(talk.read().story(), "");

    let mut options = all();
    options.show_private = true;
    assert!(talk.capture.read(options).records[0].json.as_ref().unwrap().contains("little_endian"));
}

#[test]
fn a_reference_is_shown_with_its_whole_path() {
    let path_of = |names: &[&str]| {
        let mut talk = opened("Door");
        let mut outer = packed(0);
        for (name, id) in names.iter().zip((3..).step_by(2)) {
            talk.say("exports @3", exports(&[export_within(outer, id, name, None)]));
            outer = [packed(id), uint(0, 8)].concat();
        }
        talk.set(DOOR, &[(13, packed(1 + 2 * names.len() as u64))]);
        talk.capture.read(all()).updates().split('"').nth(7).unwrap().to_owned()
    };
    let door = path_of(&["/Game/Map", "Map", "PersistentLevel", "Door_2"]);
    assert_eq!(door, "/Game/Map.Map:PersistentLevel.Door_2");
    // An outer's path of over 1000 bytes is left out.
    let name = "x".repeat(199);
    assert_eq!(path_of(&[&name, &name, &name, &name, &format!("{name}x"), "End"]).len(), 1004);
    assert_eq!(path_of(&[&name, &name, &name, &name, &name, "a", "End"]), "....End");
}

#[test]
fn outers_that_go_deeper_than_the_codec_reads_are_read_by_the_schema() {
    for depth in 1..=17 {
        let nest =
            |outer, level: u64| export_within(outer, 1 + 2 * level, &format!("o{level}"), None);
        let mut talk = opened("Door");
        talk.say("exports @3", exports(&[(1..=depth).fold(packed(0), nest)]));
        talk.set(DOOR, &[(13, packed(1 + 2 * depth))]);
        let decoded = talk.capture.read(all());
        let path = decoded.updates().split('"').nth(7).map(|path| path.split(['.', ':']).count());
        let expected = if depth <= 16 { (Some(depth as usize), "") } else { (None, "exports 1") };
        assert_eq!((path, decoded.faults().as_str()), expected);
    }
}

#[test]
fn a_wide_name_is_cut_at_200_characters_though_each_takes_two_units() {
    let units: Vec<u16> = "🚪".repeat(201).encode_utf16().chain([0]).collect();
    let length = uint((units.len() as u64).wrapping_neg(), 32);
    let text = units.iter().flat_map(|&unit| uint(unit.into(), 16)).collect();
    let name = [packed(31), uint(1, 8), packed(0), length, text].concat();
    let mut talk = Talk::new();
    talk.say("open exports @3 #1", [exports(&[name]), opening(30, 31, None)].concat());
    assert_eq!(talk.read().story(), format!("open {}", "🚪".repeat(200)));
}
