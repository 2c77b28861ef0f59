//! Waste is named where it is planted, and nowhere else.

use posewire_capture::profile::Waste;

use super::{profile, profile_with};
use crate::content::{DOOR, call, opened};
use crate::support::bits::*;
use crate::support::{SERVER, Talk, address, described};

const NONE: [&str; 0] = [];

fn told(waste: &Waste) -> String {
    format!(
        "{:?} {} {} {}: {}",
        waste.kind,
        waste.path.join("/"),
        waste.count,
        waste.bits,
        waste.reason
    )
}

fn waste(play: impl FnOnce(&mut Talk)) -> Vec<String> {
    let mut talk = opened("Door");
    play(&mut talk);
    profile(&talk.capture).waste.iter().map(told).collect()
}

fn count(talk: &mut Talk, values: &[u64]) {
    values.iter().for_each(|&value| talk.set(DOOR, &[(18, uint(value, 8))]));
}

#[test]
fn a_value_that_is_sent_again_unchanged() {
    let found = waste(|talk| count(talk, &[1, 1, 2, 1, 1, 1]));
    assert_eq!(found, ["Unchanged Door/Count 3 48: sent again unchanged, 3 of 6 times"]);
    assert_eq!(waste(|talk| count(talk, &[0, 1, 0, 128])), NONE);
    // A call is no value.
    assert_eq!(
        waste(|talk| (0..2)
            .for_each(|_| talk.say("@3", actor_block(false, call("Knock", flag(false)))))),
        NONE
    );
}

#[test]
fn each_loss_and_each_missing_packet_excuses_one_repeat() {
    let repeats = |history, missing| {
        let found = waste(|talk| {
            count(talk, &[1]);
            talk.server += missing;
            talk.say("@3 #2", Run::new());
            count(talk, &[1, 1, 1]);
            talk.answer(history, &[]);
        });
        found[0].split(' ').nth(2).unwrap().to_owned()
    };
    assert_eq!(
        [repeats(u32::MAX, 0), repeats(!0b1_0000, 0), repeats(u32::MAX, 2)],
        ["3", "2", "1"]
    );
}

#[test]
fn another_client_subobject_opening_or_guess_is_no_repeat() {
    let mut talk = opened("Door");
    count(&mut talk, &[1]);
    let mut other = Talk::new();
    other.server = 5000;
    other.open(DOOR, "Door", update(&[(18, uint(1, 8))]));
    let both = talk.capture.merged(&other.capture.between(SERVER, address(3, 50_001)));
    assert!(profile(&both).waste.is_empty());

    let found = waste(|talk| {
        talk.say("exports @3", exports(&[export(7, "HingeComponent", None)]));
        talk.say(
            "@3",
            [42, 44]
                .map(|id| subobject_block(id, Some(7), properties(&[(3, uint(90, 8))])))
                .concat(),
        );
        count(talk, &[1]);
        talk.say("open @3 #2", [opening(30, 31, None), update(&[(18, uint(1, 8))])].concat());
        talk.open(4, "HeroPlayerState", update(&[(16, float(2.5))]).repeat(2));
        talk.server += 1;
        count(talk, &[2, 2, 2]);
    });
    assert_eq!(found, NONE);
}

#[test]
fn a_float_that_holds_only_small_whole_numbers() {
    let with = |values: &[f32]| {
        let values = values.iter().chain(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
        waste(|talk| values.for_each(|&value| talk.set(DOOR, &[(16, float(value))]))).concat()
    };
    let reason = "a float with only whole numbers, 0 to 255: 8 bits would do";
    assert_eq!(with(&[0.0, 255.0]), format!("WholeFloat Door/Health 8 192: {reason}"));
    for (values, bits) in [
        ([-128.0, 127.0], 8),
        ([0.0, 256.0], 16),
        ([-1.0, 128.0], 16),
        ([-129.0, 0.0], 16),
        ([0.0, 65_535.0], 16),
    ] {
        assert!(with(&values).ends_with(&format!(": {bits} bits would do")), "{values:?}");
    }
    for values in [&[0.0, 65_536.0][..], &[0.0, 0.5], &[0.5, 1.5], &[0.0, f32::INFINITY], &[0.0]] {
        assert_eq!(with(values), "", "{values:?}");
    }
}

#[test]
fn a_float_is_examined_within_an_optional() {
    let mut talk = opened("Door");
    for value in 0..8u8 {
        talk.set(DOOR, &[(16, [uint(1, 1), float(value.into())].concat())]);
    }
    let options = described("class Door : Actor { Angle : optional f32 }");
    let waste = profile_with(&talk.capture, options, ()).waste;
    assert!(told(&waste[0]).starts_with("WholeFloat Door/Angle 8 200"), "{}", told(&waste[0]));
}

#[test]
fn a_channel_that_keeps_opening_for_one_actor() {
    let reopening = |actors: &[u64]| {
        waste(|talk| {
            for (&actor, sequence) in actors.iter().zip(2..) {
                talk.say(&format!("open @3 #{sequence}"), opening(actor, 31, None));
                count(talk, &[1]);
            }
        })
    };
    assert_eq!(reopening(&[30, 32, 32, 34]), NONE);
    let bits = 3 * opening(30, 31, None).len();
    let reason = "keeps opening and closing: actor 30 opened 4 times";
    assert_eq!(reopening(&[30, 30, 30, 32, 32, 32]), [format!("Reopened Door 3 {bits}: {reason}")]);
}

#[test]
fn the_largest_comes_first() {
    let found = waste(|talk| {
        count(talk, &[1, 1]);
        (0..2).for_each(|_| talk.set(DOOR, &[(16, float(2.5))]));
    });
    assert!(found[0].contains("Health 1 40") && found[1].contains("Count 1 16"), "{found:?}");
}

#[test]
fn clients_that_play_at_once_each_have_their_own_last_values() {
    let playing = |first_sequence| {
        let mut talk = Talk::new();
        talk.server = first_sequence;
        talk.open(DOOR, "Door", Run::new());
        talk.capture.wait(100);
        count(&mut talk, &[1]);
        talk.capture
    };
    let both = playing(100).merged(&playing(5000).between(SERVER, address(3, 50_001)));
    assert!(profile(&both).waste.is_empty());
}

#[test]
fn an_actor_is_new_to_a_client_that_connects_again() {
    let found = waste(|talk| {
        for _ in 0..3 {
            talk.client += 2000;
            talk.server += 2000;
            talk.greet();
            talk.open(DOOR, "Door", Run::new());
        }
    });
    assert_eq!(found, NONE);
}
