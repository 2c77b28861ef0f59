//! An account id in a class that nothing describes.

use posewire_capture::Options;

use super::{DOOR, class, opened};
use crate::support::bits::*;
use crate::support::{Decoded, all, described};

/// Its third byte passes for handle 59, so the bits before that pass for a `Score`.
const ID: [u8; 9] = [0x07, 0x65, 0x76, 0x11, 0x98, 0x12, 0x34, 0x56, 0x78];

fn account(id: &[u8]) -> Run {
    [uint(1, 3), uint(1, 5), uint(id.len() as u64, 8), of_bytes(id)].concat()
}

fn read(class: &str, values: &[(u64, Run)]) -> Decoded {
    let mut talk = opened(class);
    talk.set(DOOR, values);
    talk.capture.read(all())
}

#[test]
fn an_id_is_not_taken_for_a_parents_property() {
    assert_eq!(read("PlayerStateSeat", &[(16, float(2.5))]).updates(), "Score=2.5?");
    assert_eq!(read("PlayerStateSeat", &[(16, account(&ID))]).updates(), "unread 96 at 16");
}

#[test]
fn no_guess_reaches_into_an_id_from_before_it() {
    for width in 1..=31 {
        for byte in 0..=255 {
            let values = [(16, uint(0, width)), (17, account(&[byte; 8]))];
            let updates = read("PlayerStateSeat", &values).updates();
            // A `Score` covers the id's own bytes only if the value before it is short.
            let is_safe = updates.starts_with("unread") && !updates.contains('=');
            assert!(is_safe, "{width} {byte}: {updates}");
        }
    }
}

#[test]
fn a_player_states_own_id_does_not_stop_the_guess() {
    let values = [(24, uint(7, 32)), (25, account(&ID)), (26, string("Alfa"))];
    assert_eq!(
        read("HeroPlayerState", &values).updates(),
        r#"StartTime=7?, UniqueID="(hidden)"?, PlayerNamePrivate="Alfa"?"#
    );
}

#[test]
fn the_sample_of_unread_bits_ends_where_an_id_starts() {
    let mut talk = opened("BP_Seat_C");
    talk.set(DOOR, &[(60, uint(0xffff, 16)), (61, account(&ID))]);
    let sample = |show_private| {
        let mut options = all();
        options.show_private = show_private;
        talk.capture.read(options).summary.classes[0].first_unknown.clone().unwrap().sample
    };
    assert_eq!(sample(false), [0xff, 0xff, 2 * 61]);
    assert_eq!(sample(true)[5..14], ID);
}

#[test]
fn an_id_is_not_shown_as_the_unknown_bits_of_a_guessed_call() {
    let controller = class("", "PlayerController");
    let mut fields = controller.fields.iter();
    let index = fields.find(|it| it.name == "ServerUpdateLevelVisibility").unwrap().index;
    let told = |parameters| {
        let mut talk = opened("HeroPlayerController");
        let call = field(index, controller.field_count.unwrap(), parameters);
        talk.answer(u32::MAX, &[bunch("@3", actor_block(false, call))]);
        talk.capture.read(all()).updates()
    };
    assert!(told(vec![true; 89]).starts_with("call ServerUpdateLevelVisibility"));
    assert_eq!(told([flag(true), account(&ID)].concat()), format!("field {index} of 89?"));
    // The shortest id has eight bytes.
    assert_eq!(told([flag(true), account(&ID[..8])].concat()), format!("field {index} of 81?"));
}

fn sample(options: Options, values: &[(u64, Run)]) -> Vec<u8> {
    let mut talk = opened("BP_Seat_C");
    talk.set(DOOR, values);
    talk.capture.read(options).summary.classes.remove(0).first_unknown.unwrap().sample
}

#[test]
fn an_id_is_found_between_any_handles() {
    let (id, byte) = (account(&ID), uint(255, 8));
    assert_eq!(sample(all(), &[(30, byte.clone()), (70, id.clone())]), [255, 2 * 70]);
    assert_eq!(sample(all(), &[(120, id.clone()), (130, byte.clone())]), [0; 0]);
    assert_eq!(sample(all(), &[(129, byte.clone()), (130, id.clone())]), [255, 5, 2]);
    assert_eq!(sample(all(), &[(60, vec![true; 240]), (61, account(&[255; 255]))]).len(), 31);
    assert_eq!(read("PlayerStateSeat", &[(16, id), (130, byte)]).updates(), "unread 120 at 16");
}

#[test]
fn an_id_is_found_in_the_form_that_replaces_the_engines() {
    let values = [(60, vec![true; 96])];
    assert_eq!(sample(all(), &values).len(), 13);
    assert_eq!(sample(described("replace NetId = u32[3] as private"), &values), [0; 0]);
}

#[test]
fn nothing_is_held_back_if_what_is_private_is_asked_for() {
    let mut options = all();
    options.show_private = true;
    let mut talk = opened("PlayerStateSeat");
    talk.set(DOOR, &[(16, account(&ID))]);
    assert!(talk.capture.read(options).updates().starts_with("Score="));
}

#[test]
fn ordinary_values_are_seldom_taken_for_an_id() {
    let names = ["Player", "DESKTOP-4F2A9C1-77AB", "Alfa", "xXSniperXx", "Bot 12"];
    let is_refused = |&player: &u64| {
        let values = [
            (16, float((player % 31) as f32 * 5.0)),
            (17, uint(256 + player, 32)),
            (18, uint(3 + player % 37, 8)),
            (24, uint(player * 15, 32)),
            (26, string(names[player as usize % names.len()])),
        ];
        !read("HeroPlayerState", &values).updates().contains("PlayerNamePrivate")
    };
    let refused: Vec<u64> = (0..200).filter(is_refused).collect();
    assert!(refused.len() <= 7, "{refused:?}");
}

#[test]
fn an_id_is_followed_by_a_higher_handle() {
    let shown = |next| sample(all(), &[(60, account(&[255; 9])), (next, uint(0, 8))]).len();
    // The id, the next handle, its value and the list's end.
    assert_eq!([60, 61].map(shown), [11 + 3, 0]);
}

#[test]
fn an_id_further_on_does_not_stop_a_guess_that_cannot_reach_it() {
    let values = [(16, float(2.5)), (40, vec![true; 32]), (41, account(&[255; 9]))];
    assert_eq!(read("HeroPlayerState", &values).updates(), "Score=2.5?, unread 136 at 40");
}
