//! Blocks for an actor's components.

use super::{GAME, class, opened};
use crate::support::bits::*;
use crate::support::{Talk, all, described};

fn angle() -> Run {
    properties(&[(3, uint(90, 8))])
}

/// The door's connection, on which `Hinge` has id 5 and its class has id 7.
fn with_names(class_name: &str) -> Talk {
    let mut talk = opened(class_name);
    talk.say("exports @3", exports(&[export(5, "Hinge", None), export(7, "HingeComponent", None)]));
    talk
}

#[test]
fn a_stable_name_has_the_class_that_its_actors_description_gives() {
    let mut talk = with_names("Door");
    talk.say("@3", [subobject_block(5, None, angle()), update(&[(18, uint(1, 8))])].concat());
    let decoded = talk.capture.read(described(GAME));
    assert_eq!(decoded.is_exact().updates(), "Hinge: Angle=90, Count=1");
    let hinge = decoded.records[1].subobject.as_ref().unwrap();
    assert_eq!((hinge.id, hinge.class.as_deref()), (5, Some("HingeComponent")));

    let mut talk = with_names("Lamp");
    talk.say("@3", subobject_block(5, None, angle()));
    let decoded = talk.capture.read(described(GAME));
    assert_eq!(decoded.updates(), "Hinge: unread 16 at 3");
    assert!(decoded.records[1].subobject.as_ref().unwrap().class.is_none());
    assert!(decoded.summary.classes[0].first_unknown.is_none());
}

#[test]
fn its_export_may_have_its_classs_checksum() {
    let mut talk = opened("Lamp");
    let names = exports(&[export(5, "Joint", class(GAME, "HingeComponent").checksum)]);
    talk.say("exports @3", [names, subobject_block(5, None, angle())].concat());
    assert_eq!(
        talk.capture.read(described(GAME)).notes("Joint as HingeComponent").updates(),
        "Joint: Angle=90"
    );
}

#[test]
fn a_class_that_the_server_sent_holds_until_the_channel_opens_again() {
    let mut talk = with_names("Door");
    talk.say("@3", subobject_block(42, Some(7), angle()));
    talk.say(
        "@3",
        [subobject_block(42, None, angle()), subobject_block(44, None, angle())].concat(),
    );
    talk.say("open @3 #2", [opening(32, 31, None), subobject_block(42, None, angle())].concat());
    let story = "HingeComponent: Angle=90, HingeComponent: Angle=90, 44: unread 16 at 3, 42: unread 16 at 3";
    assert_eq!(talk.capture.read(described(GAME)).updates(), story);
}

#[test]
fn a_destroyed_subobject_closes() {
    let mut talk = with_names("Door");
    talk.say("@3", [uint(0, 2), packed(5), flag(false), flag(true), uint(0, 8)].concat());
    assert_eq!(talk.capture.read(all()).updates(), "Hinge: Close(0)");
    assert_eq!(talk.read().updates(), "");
}

#[test]
fn they_are_skipped_unless_they_are_asked_for() {
    let mut talk = with_names("Door");
    talk.say("@3", subobject_block(42, Some(7), angle()).repeat(2));
    assert_eq!(talk.read().summary.classes[0].skipped_bits, 2 * angle().len() as u64);
}

#[test]
fn a_name_with_component_in_it_hints_at_the_engines() {
    let mut talk = with_names("Door");
    talk.say("@3", subobject_block(42, Some(7), properties(&[(2, flag(true))])));
    talk.say("@3", subobject_block(5, None, properties(&[(16, sync(&[1, 2]))])));
    let decoded = talk.capture.read(all());
    decoded.gives(0).notes("HingeComponent from ActorComponent");
    assert!(decoded.updates().starts_with("HingeComponent: bIsActive=true?, Hinge: unread"));
}
