//! Records as a table, JSON and CSV.

use std::time::Duration;

use posewire::{Movement, NetVersion, PackedVector, Player};
use posewire_capture::Record;
use posewire_capture::render::{Entry, Format, Renderer, Subject};

use crate::content::declared::declaring;
use crate::content::messages::{noncanonical, stream};
use crate::content::{DOOR, GAME, call};
use crate::slow::arena;
use crate::support::bits::*;
use crate::support::{START, Talk, VERSION, described, known};

fn rendered(records: &[Record], format: Format, has_members: bool) -> String {
    let mut renderer = Renderer::new(format).with_members(has_members);
    let mut text = Vec::new();
    records.iter().for_each(|record| renderer.render(record, Some(START), &mut text).unwrap());
    assert_eq!(renderer.records(), records.len() as u64);
    renderer.finish(&mut text);
    String::from_utf8(text).unwrap()
}

fn in_each_format(records: &[Record], has_members: bool) -> String {
    [Format::Table, Format::Json, Format::Csv]
        .map(|it| rendered(records, it, has_members))
        .join("\n")
}

fn messages_and_events() -> Vec<Record> {
    let mut talk = Talk::with_replicator();
    talk.capture.now = Duration::from_nanos(1_250_000_001);
    talk.sync(&[1, 76_561_198_000_000_002]);
    talk.capture.now = Duration::from_millis(1500);
    talk.set(2, &[(16, noncanonical())]);
    talk.sync(&[]);
    talk.sync(&[1]);
    talk.say("last @2", Run::new());
    let mut movement = Movement::default();
    movement.sleeping = true;
    movement.location = PackedVector::Scaled([150, -225, 300]);
    movement.rotation = [1, 64, 128];
    movement.velocity = PackedVector::Scaled([4, 5, -6]);
    movement.angular_velocity = Some(PackedVector::Scaled([7, 8, 9]));
    movement.server_frame = Some(10);
    talk.open(DOOR, "Door", update(&[(12, of_movement(&movement)), (20, uint(200, 8))]));
    talk.say("dormant @3 #2", Run::new());
    talk.answer(0b1111_0111, &[]);
    for gap in [1, 2] {
        talk.server += gap;
        talk.send(&[]);
    }
    talk.say("close @2 #2", Run::new());
    talk.capture.read(declaring(known(), &[("Door", 20, "u8")])).records
}

#[test]
fn each_kind_of_record_that_the_first_release_had() {
    insta::assert_snapshot!(in_each_format(&messages_and_events(), false));
}

#[test]
fn an_entry_says_what_filters_need() {
    let about = |record| {
        let entry = Entry::of(record);
        let subject = match entry.subject {
            Subject::Connection => "connection".to_owned(),
            Subject::Actor => "actor".to_owned(),
            Subject::Players => "players".to_owned(),
            Subject::Player(uid) => uid.to_string(),
        };
        format!(
            "{} {} {subject} {}",
            entry.kind(),
            entry.wire_type.unwrap_or("-"),
            entry.has_value()
        )
    };
    let records = messages_and_events();
    let found = [0, 1, 3, 4, 5, 8, 9, 11].map(|index| about(&records[index]));
    assert_eq!(
        found,
        [
            "open - actor false",
            "Sync Sync players true",
            "absent Sync 76561198000000002 false",
            "empty Sync players false",
            "lost Sync players false",
            "Movement Movement actor true",
            "u8 u8 actor true",
            "gap - connection false",
        ]
    );
}

#[test]
fn properties_calls_and_what_is_unread() {
    let mut talk = Talk::greeted();
    talk.open(DOOR, "Door", update(&[(16, float(2.5))]));
    let angle = properties(&[(3, uint(90, 8))]);
    let blocks = [subobject_block(5, None, angle.clone()), subobject_block(44, None, angle)];
    talk.say("exports @3", [exports(&[export(5, "Hinge", None)]), blocks.concat()].concat());
    talk.say("@4", actor_block(false, field(2, 20, uint(7, 3))));
    talk.answer(7, &[bunch("@3", actor_block(false, call("Push", uint(7, 9))))]);
    let mut records = talk.capture.read(described(GAME)).records;
    let arena = arena::capture().picked(0..7).read(described(arena::DESCRIPTION)).records;
    records.extend(arena.into_iter().find(|record| record.name.as_deref() == Some("Entries")));
    insta::assert_snapshot!(in_each_format(&records, true));
}

#[test]
fn compact_messages_in_a_list_with_two_sessions() {
    let messages = stream(7, 1);
    let mut talk = Talk::with_replicator();
    [0, 0, 6].into_iter().for_each(|index| talk.set(2, &[(16, messages[index].clone())]));
    talk.server = 9000;
    talk.sync(&[1]);
    talk.sync(&[1]);
    talk.answer(0b101, &[]);
    let mut options = known();
    options.undelivered = true;
    insta::assert_snapshot!(in_each_format(
        &talk.capture.listed(Some).read(options).records[1..5],
        false
    ));
}

#[test]
fn a_location_that_is_not_in_scaled_integers_keeps_its_wire_value() {
    let mut talk = Talk::with_replicator();
    for location in [
        PackedVector::Unscaled([1, 2, 3]),
        PackedVector::Float32([0.5, 1.5, 2.5]),
        PackedVector::Float64([0.5, -0.0, 1e20]),
        PackedVector::Scaled([(1 << 50) - 1, 0, 0]),
        PackedVector::Scaled([1 << 60, 0, 0]),
    ] {
        let players = [Player { uid: 1, location, yaw: 1 }];
        talk.set(2, &[(16, of_codec(posewire::encode(&players, VERSION, &mut [0; 100]).unwrap()))]);
    }
    insta::assert_snapshot!(in_each_format(&talk.read().records[1..], false));
}

#[test]
fn an_id_that_json_would_round_is_a_string() {
    for (actor, json) in [
        ((1 << 53) - 2, r#""actor":9007199254740990,"#),
        (1 << 53, r#""actor":"9007199254740992","#),
    ] {
        let mut talk = Talk::new();
        talk.say("open @3 #1", opening(actor, 31, None));
        assert!(rendered(&talk.read().records, Format::Json, false).contains(json));
    }
}

#[test]
fn names_from_the_wire_stay_text() {
    let mut talk = Talk::new();
    talk.open(3, "=cmd|\u{1b}[2J", Run::new());
    talk.open(4, "a;=b", Run::new());
    let text = in_each_format(&talk.read().records, false);
    assert!(
        !text.contains('\u{1b}') && !text.contains(",=cmd") && text.contains(",\"a;=b\",open,"),
        "{text}"
    );
}

#[test]
fn with_no_records_only_csv_has_its_header() {
    assert_eq!(in_each_format(&[], false).trim_start().lines().count(), 1);
    assert!(rendered(&[], Format::Csv, true).ends_with(",value,reason,server,session\n"));
}

#[test]
fn a_movement_keeps_its_wire_value_if_its_engine_would_round_it() {
    let has_wire_value = |version, integer: i64| {
        let mut talk = Talk::new();
        talk.set(DOOR, &[(12, movement([integer; 3]))]);
        let mut records = talk.read().records;
        records[0].version = version;
        rendered(&records, Format::Json, false).contains(r#""wire":"#)
    };
    // UE 4 scales in `f32`, which has 24 bits, and UE 5 in `f64`.
    let past_singles = (1 << 28) + 1;
    assert!(has_wire_value(NetVersion::UE4_27, past_singles));
    assert!(!has_wire_value(VERSION, past_singles));
    assert!(has_wire_value(VERSION, (1 << 60) + 1));
}

#[test]
fn so_does_a_player_who_is_too_far_out_on_every_axis() {
    let player = Player { uid: 1, location: PackedVector::Scaled([(1 << 60) + 1; 3]), yaw: 1 };
    let mut talk = Talk::new();
    talk.set(2, &[(16, of_codec(posewire::encode(&[player], VERSION, &mut [0; 100]).unwrap()))]);
    assert!(rendered(&talk.read().records, Format::Json, false).contains(r#""wire":"#));
}
