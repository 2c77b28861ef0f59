//! A description whose checksum cannot be worked out, against the engine's class that has it.

use super::{DOOR, class, opened};
use crate::support::bits::*;
use crate::support::{Decoded, described};

const ABILITIES: &str = "AbilitySystemComponent";

/// An ability system component, with this checksum, is sent its owner.
fn read(checksum: Option<u32>, description: &str) -> Decoded {
    let mut talk = opened("Door");
    let block = subobject_block(5, None, properties(&[(6, packed(1000))]));
    let payload = [exports(&[export(5, ABILITIES, checksum)]), block].concat();
    talk.say(&format!("exports @{DOOR}"), payload);
    talk.capture.read(described(description))
}

fn engines() -> Option<u32> {
    class("", ABILITIES).checksum
}

fn restated(lines: &str) -> String {
    format!("class {ABILITIES} : GameplayTasksComponent {{ {lines} }}")
}

#[test]
fn what_agrees_passes() {
    for lines in
        ["6 OwnerActor : Object  AvatarActor : Object<APawn> ...", "6 owneractor : unknown ..."]
    {
        read(engines(), &restated(lines)).is_exact();
    }
}

#[test]
fn the_first_difference_is_named() {
    let differences = [
        (
            "6 AvatarActor : Object  OwnerActor : Object ...",
            "6 it has `AvatarActor : Object` in the place of `OwnerActor : Object<AActor>`",
        ),
        ("6 OwnerActor : u16 ...", "6 it has `OwnerActor : u16` in the place of"),
        ("6 OwnerActor : Object  19 Mana : f32", "19 it adds Mana"),
        ("ClientDebugStrings : Array<u(8)>", "4 it has `ClientDebugStrings : u"),
        ("ClientDebugStrings : unknown", "5 it lacks ServerDebugStrings"),
    ];
    for (lines, difference) in differences {
        let decoded = read(engines(), &restated(lines));
        decoded.notes(&format!("shows the engine's {ABILITIES}, but at handle {difference}"));
        assert_eq!(decoded.faults(), "description 1");
    }
}

#[test]
fn another_checksum_says_nothing_of_it() {
    let swapped = restated("6 AvatarActor : Object  OwnerActor : Object ...");
    read(Some(7), &swapped).is_exact().notes("checked only by width");
}

#[test]
fn a_checksum_that_is_given_vouches_for_nothing_else() {
    let swapped = restated(&format!("6 AvatarActor : Object  checksum = {}", engines().unwrap()));
    let parent = swapped.replacen(ABILITIES, "Parent", 1);
    let heir = format!("{parent}  class {ABILITIES} : Parent {{ Mana : f32 }}");
    read(engines(), &swapped).notes("at handle 6 it has `AvatarActor");
    read(class(&heir, ABILITIES).checksum, &heir).notes("at handle 6 it has `AvatarActor");
}

#[test]
fn a_replaced_struct_is_compared_too() {
    let swapped = "replace struct FActiveGameplayCue {
        PredictionKey : FPredictionKey  GameplayCueTag : FGameplayTag  Parameters : FGameplayCueParameters
    }";
    let place = "in the place of `GameplayCueTag : FGameplayTag`, within ActiveGameplayCues";
    assert!(!read(engines(), swapped).notes(place).summary.is_exact());
    // What a struct with its own serializer writes is for the game to say.
    read(engines(), "replace struct FGameplayCueParameters sent as u8").is_exact();
}

#[test]
fn an_heirs_checksum_vouches_for_the_engines_class_that_is_restated() {
    let heir = format!(
        "class Door : Actor {{ subobject {ABILITIES} : Heir }}
         class Heir : ActorComponent {{ A : u8  B : u8  C : u8  D : u16 }}"
    );
    let with_parent =
        |ty| format!("class ActorComponent {{ bReplicates : flag  bIsActive : {ty} }} {heir}");
    let exported = class(&heir, "Heir").checksum;
    read(exported, &with_parent("flag")).is_exact();
    read(exported, &with_parent("u2")).notes("engine's ActorComponent, but at handle 2");
    read(Some(7), &with_parent("u2")).is_exact();
}
