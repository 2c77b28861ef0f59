//! Calls, and the width of a gameplay tag.

use posewire_capture::Event;

use super::{DOOR, GAME, call, class, opened};
use crate::support::bits::*;
use crate::support::{Decoded, all, described};

fn three() -> Run {
    [flag(true), uint(3, 8)].concat()
}

fn read(description: &str, from_server: bool, fields: Run) -> Decoded {
    let mut talk = opened("Door");
    let bunches = [bunch("@3", actor_block(false, fields))];
    if from_server {
        talk.send(&bunches)
    } else {
        talk.answer(1, &bunches)
    }
    talk.capture.read(described(description))
}

#[test]
fn each_end_makes_its_own_calls() {
    let knock = read(GAME, true, call("Knock", three()).repeat(2));
    assert_eq!(knock.is_exact().updates(), r#"call Knock{"Times":3}, call Knock{"Times":3}"#);
    assert!(
        matches!(knock.records[1].event, Event::Call { bits: 9, .. })
            && knock.records[1].from_server
    );
    let push = read(GAME, false, call("Push", three()));
    assert_eq!(push.is_exact().updates(), r#"call Push{"Force":3}"#);
    assert!(!push.records[1].from_server);
}

#[test]
fn a_call_that_is_not_the_descriptions_is_a_fault() {
    let door = class(GAME, "Door");
    let count = door.field_count.unwrap();
    let knock = door.fields[0].index;
    for (from_server, fields, story, place) in [
        (
            false,
            call("Knock", three()),
            format!("field {knock} of 9"),
            format!("at field {knock} (Knock),"),
        ),
        (
            true,
            call("Knock", uint(1, 12)),
            format!("field {knock} of 12"),
            format!("at field {knock} (Knock),"),
        ),
        (true, field(0, count, three()), "field 0 of 9".into(), "at field 0,".into()),
        (
            true,
            field(count, count, three()),
            format!("unread {}?", field(count, count, three()).len()),
            "in its number of properties".into(),
        ),
    ] {
        let decoded = read(GAME, from_server, fields);
        assert_eq!((decoded.notes(&place).updates(), &*decoded.faults()), (story, "property 1"));
    }
}

#[test]
fn a_part_of_a_description_has_no_fault_in_calls_that_it_leaves_out() {
    let decoded = read("class Door : Actor { Health : f32  ... }", true, field(3, 20, three()));
    assert_eq!(decoded.is_exact().updates(), "field 3 of 9?");
}

#[test]
fn with_no_description_the_number_of_fields_is_found_by_trial() {
    let mut talk = opened("Door");
    for (index, count) in [(300, 512), (2, 20), (600, 700)] {
        talk.say("@3", actor_block(false, field(index, count, vec![true; 100])));
    }
    let decoded = talk.capture.read(all());
    assert_eq!(decoded.is_exact().updates(), "field 300 of 100?, field 2 of 100?, unread 118?");
    assert!(
        decoded.records[1].reason.as_ref().unwrap().contains("number of fields is found by trial")
    );
    assert_eq!(decoded.summary.classes[0].skipped_bits, 100 + 100 + 118);
}

#[test]
fn calls_are_only_counted_unless_they_are_asked_for() {
    let mut talk = opened("Door");
    let knock = call("Knock", three());
    talk.say("@3", actor_block(true, [properties(&[]), knock.clone()].concat()));
    let push = bunch("@3", actor_block(false, call("Push", three())));
    talk.answer(3, &[push.clone(), push.clone()]);
    let decoded = talk.read();
    let door = &decoded.summary.classes[0];
    assert_eq!(
        (door.skipped_bits, door.bits_from_client),
        (knock.len() as u64, 2 * push.len() as u64)
    );

    let mut options = described(GAME);
    options.all = false;
    let checked = talk.capture.read(options);
    assert_eq!((&*checked.story(), checked.summary.classes[0].skipped_bits), ("open Door", 0));
}

#[test]
fn the_width_of_a_tag_is_found_by_trial_unless_it_is_given() {
    let read = |setting: &str, width| {
        let description = format!(
            "{setting}  tags {{ A.One  A.Two }}
            class Door : Actor {{ Kind : FGameplayTag  Count : u8  client Mark(Tag : FGameplayTag) }}"
        );
        let door = class(&description, "Door");
        let tag = [flag(true), uint(1, width)].concat();
        let mark = field(
            door.fields[0].index,
            door.field_count.unwrap(),
            [flag(true), tag.clone()].concat(),
        );
        let mut talk = opened("Door");
        talk.say("@3", actor_block(false, mark));
        talk.set(DOOR, &[(16, tag), (17, uint(255, 8))]);
        talk.capture.read(described(&description)).updates()
    };
    let guessed = r#"call Mark{"Tag":"A.Two"}?, Kind="A.Two"?, Count=255"#;
    assert_eq!(read("", 16), guessed);
    assert_eq!(read("", 9), guessed);
    assert_eq!(read("replace tag_bits = 9", 9), guessed.replace('?', ""));
}

#[test]
fn a_class_has_at_least_the_fields_of_its_ancestors() {
    let count = class("", "Character").fields.last().unwrap().index + 1;
    let mut talk = opened("HeroCharacter");
    talk.say("@3", actor_block(false, field(count - 1, count, Run::new())));
    talk.say("@3", actor_block(false, field(1, 3, Run::new())));
    let story = talk.capture.read(all()).updates();
    assert_eq!(story, format!("field {} of 0?, unread 10?", count - 1));
}

#[test]
fn a_class_with_undescribed_calls_has_no_fewer_fields_than_are_described() {
    let description = "
        class Gate : Actor { client Knock() }
        class Door : Gate { client ... }";
    let count = class(description, "Gate").field_count.unwrap();
    // This is the one index that takes a bit less with one field fewer.
    let index = count - (1 << count.ilog2());
    let story = |count| read(description, true, field(index, count, Run::new())).updates();
    assert_eq!(story(count), format!("field {index} of 0?"));
    assert_eq!(story(count - 1), format!("unread {}?", field(index, count - 1, Run::new()).len()));
}
