//! Handles within arrays, and references within calls.

use super::declared::declaring;
use super::{DOOR, class, opened};
use crate::support::bits::*;
use crate::support::{Decoded, Talk, all, described, known};

const CHEST: &str = "
    struct FSlot { Count : u8  Marks : Array<u8> }
    class Chest : Actor {
        Coins : Array<u8>
        Slots : FastArray<FSlot>
        client Show(Item : Object<UItem>)
        client Creak()
    }";

fn list(values: &[(u64, Run)]) -> Run {
    let entries = values.iter().flat_map(|(handle, value)| [packed(*handle), value.clone()]);
    entries.chain([packed(0)]).flatten().collect()
}

/// The changes to three bytes.
fn bytes_at(handles: [u64; 2]) -> Run {
    [uint(3, 16), list(&handles.map(|handle| (handle, uint(7, 8))))].concat()
}

fn send_field(talk: &mut Talk, name: &str, payload: Run) -> Decoded {
    let chest = class(CHEST, "Chest");
    let index = chest.fields.iter().find(|field| field.name == name).unwrap().index;
    let body = field(index, chest.field_count.unwrap(), payload);
    talk.say(&format!("@{DOOR}"), actor_block(false, body));
    talk.capture.read(described(CHEST))
}

#[test]
fn handles_rise_within_an_array() {
    for (handles, faults) in [([1, 3], ""), ([3, 1], "property 1"), ([2, 2], "property 1")] {
        let mut talk = opened("Chest");
        talk.set(DOOR, &[(16, bytes_at(handles))]);
        assert_eq!(talk.capture.read(described(CHEST)).faults(), faults);
        let given = declaring(known(), &[("Chest", 16, "ArrayChanges<u8>")]);
        assert_eq!(talk.capture.read(given).faults(), faults);
    }
}

#[test]
fn handles_rise_within_each_item_of_a_fast_array() {
    let faults = |members: &[(u64, Run)]| {
        let item = |id| [uint(id, 32), flag(true), list(members)].concat();
        let header = [flag(true), uint(1, 32), uint(0, 32), uint(0, 32), uint(2, 32)].concat();
        send_field(&mut opened("Chest"), "Slots", [header, item(9), item(4)].concat()).faults()
    };
    assert_eq!(faults(&[(1, uint(7, 8)), (2, bytes_at([1, 2]))]), "");
    assert_eq!(faults(&[(2, bytes_at([1, 2])), (1, uint(7, 8))]), "property 1");
    assert_eq!(faults(&[(2, bytes_at([2, 1]))]), "property 1");
}

fn show(mut talk: Talk, id: u64) -> Decoded {
    // The actor has id 30, and its archetype is exported as 31.
    talk.open(DOOR, "Chest", Run::new());
    send_field(&mut talk, "Show", [flag(true), packed(id)].concat())
}

#[test]
fn a_note_owns_up_to_parameters_only_if_a_call_had_some() {
    let has_note =
        |decoded: Decoded| decoded.summary.notes().concat().contains("parameters of calls");
    assert!(has_note(show(Talk::greeted(), 30)));
    let no_changes = [flag(true), uint(1, 32), uint(0, 32), uint(0, 32), uint(0, 32)].concat();
    assert!(!has_note(send_field(&mut opened("Chest"), "Slots", no_changes)));
    assert!(!has_note(send_field(&mut opened("Chest"), "Creak", Run::new())));
}

#[test]
fn a_call_refers_only_to_what_can_exist() {
    for id in [0, 30, 31, 4216] {
        show(Talk::greeted(), id).is_exact();
    }
    for id in [33, 4218] {
        let decoded = show(Talk::greeted(), id);
        decoded.notes(&format!("(Show), where no object can have the id {id},"));
        assert_eq!(decoded.updates(), format!(r#"call Show{{"Item":{{"id":"{id}"}}}}?"#));
        assert_eq!(decoded.faults(), "property 1");
    }
}

#[test]
fn a_call_may_refer_to_a_subobject_far_ahead_of_every_actor() {
    let mut talk = Talk::greeted();
    talk.open(DOOR, "Chest", Run::new());
    let item = subobject_block(5000, Some(41), properties(&[]));
    talk.say("exports @3", [exports(&[export(41, "Item", None)]), item].concat());
    send_field(&mut talk, "Show", [flag(true), packed(5000)].concat()).is_exact();
}

#[test]
fn ids_are_checked_though_what_frames_a_call_is_replaced() {
    let mut talk = Talk::greeted();
    talk.open(DOOR, "Chest", Run::new());
    send_field(&mut talk, "Show", [flag(true), packed(33)].concat());
    let changed = format!("{CHEST} replace spawns_doubles = 1");
    talk.capture.read(described(&changed)).notes("no object can have the id 33");
}

#[test]
fn a_late_start_or_a_gap_excuses_any_id() {
    assert_eq!(show(Talk::new(), 33).faults(), "");
    let mut with_a_gap = Talk::greeted();
    with_a_gap.send(&[]);
    with_a_gap.server += 1;
    assert_eq!(show(with_a_gap, 33).faults(), "");
}

#[test]
fn an_impossible_id_in_a_guessed_call_is_no_fault() {
    let controller = class("", "PlayerController");
    let call = controller.fields.iter().find(|it| it.name == "ClientRestart").unwrap();
    let body =
        field(call.index, controller.field_count.unwrap(), [flag(true), packed(33)].concat());
    let mut talk = Talk::greeted();
    talk.open(DOOR, "HeroPlayerController", actor_block(false, body));
    let decoded = talk.capture.read(all());
    assert_eq!(decoded.is_exact().updates(), r#"call ClientRestart{"NewPawn":{"id":"33"}}?"#);
    assert!(decoded.records[2].reason.as_ref().unwrap().contains("found by trial"));
}
