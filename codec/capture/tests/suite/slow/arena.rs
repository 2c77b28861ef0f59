//! The manual's sample of a whole game, whose description is right, wrong or missing.

use std::collections::HashSet;
use std::sync::LazyLock;

use posewire_capture::{Event, Record};

use crate::support::{Capture, Decoded, described};

pub const DESCRIPTION: &str = include_str!("../../../../../conformance/cli/samples/arena.wire");

pub fn capture() -> Capture {
    Capture::of_file(include_bytes!("../../../../../conformance/cli/samples/arena.pcap"))
}

fn read(description: &str) -> Decoded {
    capture().read(described(description))
}

static TRUTH: LazyLock<Decoded> = LazyLock::new(|| read(DESCRIPTION));

fn edited(old: &str, new: &str) -> Decoded {
    assert!(DESCRIPTION.contains(old), "{old}");
    read(&DESCRIPTION.replace(old, new))
}

fn claim(it: &Record) -> (u64, Option<u64>, Option<&str>, Option<&str>) {
    (it.packet, it.actor, it.name.as_deref(), it.json.as_deref())
}

#[track_caller]
fn assert_sure_only_of_the_truth(decoded: &Decoded) {
    let true_claims: HashSet<_> = TRUTH.records.iter().map(claim).collect();
    for record in decoded.records.iter().filter(|it| !it.guessed && it.name.is_some()) {
        assert!(true_claims.contains(&claim(record)), "{record:?}");
    }
}

fn named<'a>(decoded: &'a Decoded, name: &str) -> &'a Record {
    decoded.records.iter().find(|record| record.name.as_deref() == Some(name)).unwrap()
}

#[test]
fn a_right_description_leaves_nothing_unread_and_nothing_to_guess() {
    let is_unread = |it: &Record| matches!(it.event, Event::Unread { .. } | Event::Field { .. });
    assert!(!TRUTH.is_exact().records.iter().any(|record| is_unread(record) || record.guessed));
    assert!(
        !named(&TRUTH, "ServerFire").from_server && named(&TRUTH, "ClientAnnounce").from_server
    );
    assert!(matches!(named(&TRUTH, "StatTags").event, Event::Array { .. }));
}

#[test]
fn with_no_description_only_guesses_can_be_wrong() {
    let bare = read("");
    assert_sure_only_of_the_truth(bare.is_exact().notes("ArenaPlayerState from PlayerState"));
    let name = named(&bare, "PlayerNamePrivate");
    assert!(name.json.as_deref() == Some(r#""Alfa""#) && name.guessed && name.reason.is_some());

    let clients_calls = |decoded: &Decoded| -> Vec<_> {
        let size = |record: &Record| match record.event {
            Event::Call { index, bits, .. } | Event::Field { index, bits, .. } => {
                Some((index, bits))
            }
            _ => None,
        };
        decoded.records.iter().filter(|record| !record.from_server).filter_map(size).collect()
    };
    assert_eq!(clients_calls(&bare), clients_calls(&TRUTH));
}

#[test]
fn a_wrong_description_fails_and_names_its_class() {
    let swapped =
        ("SecondsLeft : f32\n    MapName     : FString", "MapName : FString\nSecondsLeft : f32");
    for ((old, new), words) in [
        (("Health   : f32", "Health   : u8"), "B_Hero_C differs"),
        (("Health   : f32", "Health   : i32"), "B_Hero_C differs"),
        (swapped, "ArenaGameState differs"),
        // No checksum covers an enum's width, a call, or a type that C++ has no name for.
        (("Sliding }", "Sliding  Flying }"), "B_Hero_C does not fit its description"),
        (("Damage : f32", "Damage : u8"), "at field 46 (MulticastImpact)"),
        (("server ServerFire", "client ServerFire"), "at field 47 (ServerFire)"),
        (("SecondsLeft : f32", "SecondsLeft : u24"), "at handle 20 (SecondsLeft)"),
    ] {
        let wrong = edited(old, new);
        assert!(!wrong.notes(words).summary.is_exact());
        assert_sure_only_of_the_truth(&wrong);
    }
}

#[test]
fn a_class_that_is_missing_is_named_and_read_by_its_checksum() {
    let partial = edited("class B_Hero_C : ArenaCharacter {}", "");
    assert!(
        partial
            .notes("B_Hero_C as ArenaCharacter")
            .records
            .iter()
            .map(claim)
            .eq(TRUTH.records.iter().map(claim))
    );
    assert!(named(&partial, "ServerFire").guessed && !named(&partial, "Health").guessed);
}

#[test]
fn the_width_of_a_tag_is_found_by_trial() {
    let decoded = edited("replace tag_bits = 4", "");
    let tags = named(&decoded, "StatTags");
    assert!(tags.guessed && tags.json.as_ref().unwrap().contains("Score.Kills"));
    assert_eq!(tags.json, named(&TRUTH, "StatTags").json);
}
