//! Finding sync and compact messages among an actor's properties.

use posewire::Player;
use posewire::compact::Sender;
use posewire_capture::{Event, Options};

use super::{DOOR, opened};
use crate::support::bits::*;
use crate::support::{Talk, VERSION, described, known, players};

const REPLICATOR: &str = "PlayerSyncInfoReplicator";

/// Each list of properties is a bunch.
fn read(class: &str, options: Options, lists: &[&[(u64, Run)]]) -> String {
    let mut talk = opened(class);
    lists.iter().for_each(|list| talk.set(DOOR, list));
    let decoded = talk.capture.read(options);
    format!("{}; {}", decoded.updates(), decoded.faults())
}

fn with_handle(handle: u32) -> Options {
    let mut options = known();
    options.handle = Some(handle);
    options
}

/// A message of one player, whose count has a needless second byte.
pub fn noncanonical() -> Run {
    [uint(3, 8), uint(0, 8), sync(&[1])[8..].to_vec()].concat()
}

#[test]
fn the_replicators_message_must_be_one() {
    let one = |list: &[(u64, Run)]| read(REPLICATOR, known(), &[list]);
    assert_eq!(one(&[(16, sync(&[]))]), "Empty; ");
    assert_eq!(one(&[(16, sync(&[1])), (17, uint(5, 9))]), "sync 1; ");
    assert_eq!(one(&[(16, uint(4, 20))]), "; message 1");
    assert_eq!(one(&[(16, sync(&[1])), (16, uint(5, 9))]), "; message 1");
    // Only the end of its block bears out one that no writer would send.
    assert_eq!(one(&[(16, noncanonical())]), "sync 1; ");
    assert_eq!(one(&[(16, noncanonical()), (17, uint(5, 9))]), "; message 1");
}

#[test]
fn another_class_needs_a_canonical_message_that_fills_its_block() {
    let one = |list: &[(u64, Run)]| read("Radar", known(), &[list]);
    assert_eq!(one(&[(16, sync(&[1]))]), "sync 1?; ");
    assert_eq!(one(&[(16, sync(&[]))]), "; ");
    assert_eq!(one(&[(16, noncanonical())]), "; ");
    assert_eq!(one(&[(16, sync(&[1])), (17, uint(5, 9))]), "; ");
}

#[test]
fn another_handle_needs_two_players_or_the_replicator() {
    assert_eq!(
        read("Radar", known(), &[&[(18, sync(&[1]))], &[(18, sync(&[1, 2]))]]),
        "sync 1 2?; "
    );
    assert_eq!(read(REPLICATOR, known(), &[&[(18, sync(&[]))], &[(18, sync(&[1]))]]), "sync 1; ");
    assert_eq!(
        read("Radar", known(), &[&[(144, sync(&[3, 4]))], &[(143, sync(&[1, 2]))]]),
        "sync 1 2?; "
    );
    assert_eq!(
        read("Radar", with_handle(18), &[&[(16, sync(&[3, 4]))], &[(18, sync(&[1]))]]),
        "sync 1?; "
    );
}

#[test]
fn what_a_handle_has_shown_is_remembered() {
    let message = |handle| [(handle, sync(&[1, 2]))];
    let other = |handle| [(handle, uint(4, 20))];
    assert_eq!(
        read("Radar", known(), &[&other(17), &other(17), &[(17, sync(&[3, 4]))], &message(18)]),
        "sync 1 2?; "
    );
    let after =
        read("Radar", known(), &[&message(18), &[(18, sync(&[]))], &message(16), &other(18)]);
    assert_eq!(after, "sync 1 2?, Empty?; message 1");
}

#[test]
fn the_replicators_class_may_be_given_or_described() {
    let mut options = known();
    options.class = "ARADAR".to_owned();
    assert_eq!(read("Radar_C", options, &[&[(16, sync(&[1]))]]), "sync 1; ");
    let radar =
        || described("class Radar : Actor { bOn : bool  Players : Sync  Packed : CompactSync }");
    assert_eq!(read("Radar", radar(), &[&[(17, sync(&[]))]]), "Empty; ");
    assert_eq!(read("Radar", radar(), &[&[(18, stream(1, 1).remove(0))]]), "sync 1; ");
}

#[test]
fn a_guess_says_why() {
    let mut talk = opened("Radar");
    talk.set(DOOR, &[(16, sync(&[1]))]);
    talk.sync(&[1]);
    let decoded = talk.read();
    let reasons: Vec<_> = decoded.records.iter().filter_map(|it| it.reason.as_deref()).collect();
    assert_eq!(
        reasons,
        ["the class is not the replicator's", "the channel's opening is not in the capture"]
    );
    assert_eq!(decoded.notes("confirms, marked as guesses: 2").connection().guesses, 2);
}

#[test]
fn players_who_leave_are_absent_once() {
    let mut talk = Talk::with_replicator();
    for uids in [&[1, 2, 3, 3][..], &[2, 1], &[1, 2], &[], &[1, 6], &[2, 5], &[2], &[2, 4]] {
        talk.sync(uids);
    }
    let story = "sync 1 2 3 3, sync 2 1, Absent(3), sync 1 2, Empty, sync 1 6, Absent(2), \
        sync 2 5, Absent(1), Absent(6), sync 2, Absent(5), sync 2 4";
    assert_eq!(talk.read().updates(), story);
}

#[test]
fn a_message_of_the_shortest_records_is_whole() {
    let players = [Player::<[i32; 3]>::default(); 40];
    let message = of_codec(posewire::encode(&players, VERSION, &mut [0; 400]).unwrap());
    assert_eq!(read(REPLICATOR, known(), &[&[(16, message)]]), "sync of 40; ");
}

/// The first compact messages of a stream.
pub fn stream(messages: i32, count: i32) -> Vec<Run> {
    let mut sender = Sender::<4>::default();
    let send = |step| of_codec(sender.send(&players(count, step), VERSION, &mut [0; 200]).unwrap());
    (0..messages).map(send).collect()
}

#[test]
fn a_compact_stream_is_read_as_its_client_would() {
    let messages = stream(7, 2);
    let mut talk = Talk::with_replicator();
    for index in [0, 1, 1, 6] {
        talk.set(2, &[(16, messages[index].clone())]);
    }
    let decoded = talk.read();
    let about = |event: &Event| match event {
        Event::Sync { players, bits, compact: Some(it), .. } => {
            (players.len(), *bits, it.number, it.unplaced, it.is_late)
        }
        _ => panic!("{event:?}"),
    };
    let found: Vec<_> = decoded.records[1..].iter().map(|record| about(&record.event)).collect();
    let bits = |index: usize| messages[index].len();
    let expected = [
        (2, bits(0), 0, 0, false),
        (2, bits(1), 1, 0, false),
        (0, bits(1), 1, 0, true),
        (0, bits(6), 6, 2, false),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_compact_message_that_never_arrived_or_is_another_actors_leaves_no_mark() {
    let first = stream(1, 2).remove(0);
    let mut talk = Talk::with_replicator();
    talk.open(DOOR, REPLICATOR, Run::new());
    for channel in [2, 2, DOOR] {
        talk.set(channel, &[(16, first.clone())]);
    }
    talk.answer(0b1_1011, &[]);
    assert_eq!(talk.read().updates(), "Lost(NotAcknowledged), sync 1 2, sync 1 2");
}

#[test]
fn another_class_needs_two_players_in_full_to_be_taken_for_compact() {
    let at = |handle, message: &Run| [(handle, message.clone())];
    let pair = stream(6, 2);
    let single = stream(1, 1).remove(0);
    assert_eq!(
        read("Radar", known(), &[&at(16, &single), &at(16, &pair[5]), &at(17, &pair[0])]),
        "; "
    );
    assert_eq!(
        read("Radar", known(), &[&at(16, &pair[0]), &at(16, &pair[1])]),
        "sync 1 2?, sync 1 2?; "
    );
    assert_eq!(read(REPLICATOR, with_handle(17), &[&at(17, &single)]), "sync 1; ");
    // Once a handle has held something else, it is not tried again.
    let followed = [(16, pair[0].clone()), (17, uint(5, 9))];
    assert_eq!(read("Radar", known(), &[&followed, &at(16, &pair[0])]), "; ");
    assert_eq!(
        read(REPLICATOR, known(), &[&at(16, &sync(&[1])), &at(16, &pair[1])]),
        "sync 1; message 1"
    );
    let backwards = [(16, pair[1].clone()), (15, uint(0, 8))];
    assert_eq!(read(REPLICATOR, known(), &[&at(16, &pair[0]), &backwards]), "sync 1 2; message 1");
}

#[test]
fn a_compact_message_says_who_has_left_only_if_it_places_everyone() {
    let after_a_third_player = |message: &Run| {
        let mut talk = Talk::with_replicator();
        talk.open(DOOR, REPLICATOR, update(&[(16, sync(&[1, 2, 3]))]));
        talk.set(2, &[(16, message.clone())]);
        talk.read().updates()
    };
    let messages = stream(7, 2);
    assert_eq!(after_a_third_player(&messages[0]), "sync 1 2 3, sync 1 2, Absent(3)");
    assert_eq!(after_a_third_player(&messages[6]), "sync 1 2 3, sync");
}
