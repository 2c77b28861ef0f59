//! Which class an actor is read as: by name, by checksum, or by trial.

use posewire_capture::Event;

use super::{DOOR, GAME, class, opened};
use crate::support::bits::*;
use crate::support::{Decoded, Talk, all, described};

fn with_checksum(
    name: &str,
    checksum: Option<u32>,
    description: &str,
    values: &[(u64, Run)],
) -> Decoded {
    let mut talk = Talk::new();
    talk.open_checksummed(DOOR, name, checksum, update(values));
    talk.capture.read(described(description))
}

fn health() -> [(u64, Run); 2] {
    [(2, flag(true)), (16, float(2.5))]
}

#[test]
fn a_name_is_believed_unless_its_checksum_says_otherwise() {
    let right = class(GAME, "Door").checksum;
    for (name, checksum) in [("Door", None), ("Door", right), ("Door", Some(0)), ("Door_C", None)] {
        let decoded = with_checksum(name, checksum, GAME, &health());
        assert_eq!(
            decoded.is_exact().does_not_note("describ").updates(),
            "bHidden=true, Health=2.5"
        );
        assert!(matches!(decoded.records[2].event, Event::Member { handle: 16, bits: 32, .. }));
    }
    let wrong = with_checksum("Door", Some(7), GAME, &health());
    assert_eq!(
        (&*wrong.updates(), &*wrong.faults()),
        ("bHidden=true, Health=2.5?", "description 1")
    );
    wrong.notes(&format!("has checksum 7, and the description gives {}.", right.unwrap()));
    assert_eq!(
        wrong.records[2].reason.as_deref(),
        Some("the class's checksum is not its description's")
    );
}

#[test]
fn a_checksum_finds_the_furthest_ancestor_that_has_it() {
    let description = format!("class AaGate : Door {{}} {GAME}");
    let decoded = with_checksum("Portal", class(GAME, "Door").checksum, &description, &health());
    assert_eq!(
        decoded.notes("same checksum: Portal as Door").updates(),
        "bHidden=true, Health=2.5"
    );

    let score = [(16, float(2.5))];
    let engines = with_checksum("PlayerState", class("", "PlayerState").checksum, "", &score);
    assert_eq!(engines.does_not_note("PlayerState").updates(), "Score=2.5");
    let hinted = with_checksum("PlayerState", Some(7), "", &score);
    assert_eq!(hinted.is_exact().notes("derive from one: PlayerState").updates(), "Score=2.5?");
    hinted.does_not_note("PlayerState from PlayerState");
}

#[test]
fn a_component_is_no_description_of_an_actor() {
    let decoded = with_checksum(
        "HingeComponent",
        class(GAME, "HingeComponent").checksum,
        GAME,
        &[(3, flag(true))],
    );
    assert_eq!(decoded.notes("(--schema): HingeComponent").updates(), "bTearOff=true");
}

#[test]
fn a_handle_past_a_whole_class_is_a_fault_and_past_part_of_one_is_unknown() {
    let read = |description, values: &[(u64, Run)]| {
        let decoded = with_checksum("Door", None, description, values);
        format!("{}; {}", decoded.updates(), decoded.faults())
    };
    let part = "class Door : Actor { Health : f32  18 Count : u8  ... }";
    let beyond = [(18, uint(1, 8)), (19, uint(255, 8))];
    assert_eq!(read(GAME, &beyond[1..]), "unread 16 at 19; property 1");
    assert_eq!(read(GAME, &beyond), "unread 32 at 18; property 1");
    assert_eq!(read(part, &beyond), "Count=1, unread 16 at 19; ");
    assert_eq!(read(part, &[(17, uint(255, 8))]), "unread 16 at 17; ");
    // An inherited property that does not fit is the description's fault too.
    assert_eq!(read(GAME, &[(2, uint(3, 2))]), "unread 10 at 2; property 1");
}

#[test]
fn a_classs_first_fault_is_the_one_that_is_told() {
    let mut talk = opened("Door");
    talk.set(DOOR, &[(2, flag(true)), (16, uint(255, 8))]);
    talk.set(DOOR, &[(18, uint(1, 3))]);
    let decoded = talk.capture.read(described(GAME));
    assert_eq!(decoded.updates(), "bHidden=true?, unread 16 at 16, unread 11 at 18");
    decoded.notes("Door does not fit its description at handle 16 (Health), first in packet 2;");

    talk.open_checksummed(4, "Door", Some(7), update(&[(18, uint(1, 3))]));
    talk.capture
        .read(described(GAME))
        .notes("Door differs")
        .does_not_note("does not fit its description");
}

/// `PlayerState` has `Score`, `PlayerId` and `CompressedPing`, and then flags.
fn player_state() -> [(u64, Run); 4] {
    [(16, float(2.5)), (17, uint(256, 32)), (18, uint(9, 8)), (19, flag(true))]
}

#[test]
fn with_no_description_a_parent_needs_three_handles_or_a_name() {
    let read = |name, lists: &[&[(u64, Run)]]| {
        let mut talk = opened(name);
        lists.iter().for_each(|list| talk.set(DOOR, list));
        talk.capture.read(all())
    };
    let [score, id, ping, _] = &player_state().map(|value| [value]);
    let by_trial = read("Stats", &[score, id, id, ping, score]);
    let story = "unread 40 at 16, unread 40 at 17, unread 40 at 17, CompressedPing=9?, Score=2.5?";
    assert_eq!(
        by_trial.is_exact().notes("derive from one: Stats from PlayerState").updates(),
        story
    );
    assert!(by_trial.records[4].reason.as_ref().unwrap().contains("found by trial"));
    assert_eq!(read("HeroPlayerState", &[score]).updates(), "Score=2.5?");

    // A class that the bits contradict once is dropped for good.
    let contradicted = read("HeroPlayerState", &[&[(16, uint(255, 8))], &player_state()]);
    assert!(!contradicted.is_exact().updates().contains("Score"), "{}", contradicted.updates());
}

#[test]
fn a_handle_far_past_a_candidates_last_contradicts_it() {
    // The last handle of `PlayerState` is 26.
    for (next, has_score) in [(126, true), (127, false)] {
        let decoded =
            with_checksum("HeroPlayerState", None, "", &[(16, float(2.5)), (next, uint(255, 8))]);
        assert_eq!(decoded.updates().starts_with("Score=2.5?"), has_score, "{}", decoded.updates());
    }
}

#[test]
fn a_name_hints_at_its_class_and_at_that_ones_ancestors() {
    let guess = |name: &str, values: &[(u64, Run)]| {
        let notes = with_checksum(name, None, "", values).summary.notes();
        notes.iter().find_map(|note| Some(note.split_once(&format!("{name} from "))?.1.to_owned()))
    };
    let is_from =
        |name, values: &[(u64, Run)], parent: &str| guess(name, values).as_deref() == Some(parent);
    assert!(is_from("HeroCharacter", &[], "Character") && is_from("HeroPawn", &[], "Pawn"));
    // The twentieth handle is the first of `Character`'s own, and has 16 bits.
    assert!(is_from("HeroCharacter", &[(16, uint(1, 16)), (20, uint(1, 3))], "Pawn"));
    assert_eq!(guess("Hero", &[]), None);
}

#[test]
fn what_is_learnt_of_an_unnamed_actor_ends_with_its_channel() {
    let mut talk = Talk::new();
    talk.say("open @3 #1", [opening(30, 31, None), update(&player_state())].concat());
    talk.set(DOOR, &player_state()[..1]);
    talk.say("open @3 #2", [opening(32, 31, None), update(&player_state()[..1])].concat());
    assert!(talk.capture.read(all()).updates().ends_with("=true?, Score=2.5?, unread 40 at 16"));
}

#[test]
fn parents_are_tried_on_256_blocks() {
    for (fruitless, has_score) in [(255, true), (256, false)] {
        let mut talk = opened("Stats");
        let unknown = update(&[(99, uint(255, 8))]);
        vec![unknown; fruitless].chunks(128).for_each(|blocks| talk.say("@3", blocks.concat()));
        talk.set(DOOR, &player_state());
        assert_eq!(talk.capture.read(all()).updates().contains("Score"), has_score);
    }
}
