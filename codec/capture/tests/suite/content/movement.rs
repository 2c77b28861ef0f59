//! `ReplicatedMovement`: its scale, its settings and its two handles.

use posewire::{Bits, Movement, MovementSettings, NetVersion, PackedVector};
use posewire_capture::{Event, Framing, Options};

use super::{DOOR, opened};
use crate::support::bits::*;
use crate::support::{Capture, Decoded, Match, PAWN, SERVER, Talk, address, all, described, known};

fn settings(location_scale: u8, angle_bits: u8) -> MovementSettings {
    MovementSettings { location_scale, angle_bits, velocity_scale: 1 }
}

/// A door spawns at a place, and then moves to these integers twice.
fn spawned(place: [f64; 3], location: [i64; 3]) -> Talk {
    let mut talk = opened("Door");
    talk.say("open @4 #1", opening(40, 31, Some(place)));
    (0..2).for_each(|_| talk.set(4, &[(12, movement(location))]));
    talk
}

/// The scale that is used, unless it is only assumed.
fn scale(decoded: &Decoded) -> Option<u8> {
    let used = decoded.summary.classes[0].movement.unwrap().location_scale;
    (!decoded.has_note(&format!("--movement {used},8,1 for Door,"))).then_some(used)
}

#[test]
fn an_opening_gives_away_the_scale() {
    let found = |place, location| scale(&spawned(place, location).read());
    for scale in [1, 10, 100] {
        let location = [1200, -3400, 90].map(|it| it * i64::from(scale));
        assert_eq!(found([1200.0, -3400.0, 90.0], location), Some(scale));
    }
    // The actor may have gone a quarter of its distance from the origin, which must be 50 cm.
    assert_eq!(found([600.0, 800.0, 0.0], [7500, 8000, 2000]), Some(10));
    assert_eq!(found([600.0, 800.0, 0.0], [7500, 8000, 2001]), None);
    assert_eq!(found([30.0, 40.0, 0.0], [30, 40, 0]), Some(1));
    assert_eq!(found([30.0, 39.0, 0.0], [30, 39, 0]), None);
}

#[test]
fn the_scale_then_holds_for_the_whole_class() {
    let mut talk = spawned([1000.0, 0.0, 0.0], [10_000, 0, 0]);
    talk.set(DOOR, &[(12, movement([50, 0, 0]))]);
    talk.open(5, "Lamp", update(&[(12, movement([50, 0, 0]))]));
    assert_eq!(
        talk.read().notes("--movement 100,8,1 for Lamp,").updates(),
        "move 1000, move 1000, move 5, move 0.5"
    );
}

#[test]
fn the_last_settings_that_name_the_class_win() {
    let mut talk = opened("BP_Door_C");
    talk.set(DOOR, &[(12, movement([500, 0, 0]))]);
    let with = |given: &[(&str, u8)]| {
        let mut options = known();
        options.movement =
            given.iter().map(|&(class, scale)| (class.to_owned(), settings(scale, 8))).collect();
        talk.capture.read(options)
    };
    for name in ["*", "BP_Door_C", "bp_door", "ABP_Door"] {
        let decoded = with(&[("*", 1), (name, 10), ("Door", 100)]);
        assert_eq!(
            decoded.does_not_note("assumed").notes("names no class Door;").updates(),
            "move 50"
        );
        decoded.does_not_note(&format!("names no class {name}"));
    }
}

#[test]
fn a_description_gives_the_settings_or_another_type() {
    let mut talk = opened("Door");
    talk.set(DOOR, &[(12, movement([500, 0, 0]))]);
    let read = |description| talk.capture.read(described(description)).updates();
    assert_eq!(
        read("replace class Actor { 12 ReplicatedMovement : Movement(10, 8, 1) ... }"),
        "move 50"
    );
    let changed = read("replace struct FRepMovement sent as Movement(10, 8, 1)");
    assert!(changed.starts_with(r#"ReplicatedMovement={"location":[50,0,0],"#), "{changed}");
}

#[test]
fn movement_that_does_not_fit_is_counted_and_changes_no_engine() {
    let mut options = Options::default();
    options.movement = vec![("BP_Hero".to_owned(), settings(100, 16))];
    let decoded = Match::new(Framing::new(NetVersion::UE5_7)).with_walk(3).capture.read(options);
    decoded.gives(0).notes("the movement of BP_Hero_C does not fit").notes("read as UE 5.5 to 5.7");
    let hero = decoded.summary.classes.iter().find(|it| it.name.as_deref() == Some("BP_Hero_C"));
    assert_eq!((hero.unwrap().misfits, &*decoded.faults()), (3, "movement 3"));
}

#[test]
fn its_name_and_handle_come_only_with_every_kind_of_record() {
    let mut talk = opened("Door");
    talk.set(DOOR, &[(12, movement([500, 0, 0]))]);
    for (options, expected) in [(known(), None), (all(), Some(12))] {
        let record = talk.capture.read(options).records.remove(1);
        let Event::Movement { handle, bits, .. } = record.event else { panic!("{record:?}") };
        assert_eq!((handle, bits), (expected, movement([500, 0, 0]).len()));
        assert_eq!(record.name.as_deref(), expected.map(|_| "ReplicatedMovement"));
    }
}

#[test]
fn the_attachments_handles_make_way_for_it() {
    for (version, movement_handle, attach_parent) in
        [(34, 6, 7), (34, 12, 6), (23, 6, 7), (23, 12, 6)]
    {
        let mut framing = Framing::new(NetVersion(version));
        framing.movement_handle = movement_handle;
        let mut played = Match::new(framing).with_walk(3);
        let id = Bits::from(&[8]).take(8).unwrap();
        played
            .framer
            .properties(PAWN, &[(attach_parent, id), (attach_parent + 5, id), (13, id)])
            .unwrap();
        played.tick(true);
        let mut options = all();
        options.version = Some(framing.version);
        let decoded = played.capture.read(options);
        let names: Vec<_> =
            decoded.records.iter().rev().take(3).filter_map(|it| it.name.as_deref()).collect();
        assert_eq!(
            names,
            [
                "Owner",
                "AttachmentReplication.AttachComponent",
                "AttachmentReplication.AttachParent"
            ]
        );
    }
}

#[test]
fn in_ue4_each_scale_is_tried_with_its_own_layout() {
    let mut played = Match::new(Framing::new(NetVersion::UE4_27));
    let place = [uint(1, 2), [1000.0, 0.0, 0.0].map(float).concat()].concat();
    let spawn = [packed(40), packed(31), packed(0), place, uint(0, 3)].concat();
    let bytes = to_bytes(&spawn);
    played.framer.server_bunch(4, true, None, Bits::new(&bytes, 0, spawn.len()).unwrap()).unwrap();
    // At this size, the width of a component takes four bits at scale 1, and five at scale 100.
    let mut movement = Movement::default();
    movement.location = PackedVector::Scaled([1000, 0, 0]);
    played.framer.movement(4, &movement, settings(1, 8)).unwrap();
    played.tick(true);
    let mut options = known();
    options.version = Some(NetVersion::UE4_27);
    assert_eq!(played.capture.read(options).updates(), "move 1000");
}

#[test]
fn the_summary_has_the_scale_of_the_first_connection() {
    let mut capture = Capture::default();
    for client in 0..40 {
        let x = if client == 0 { 1000 } else { 10_000 };
        let played = spawned([1000.0, 0.0, 0.0], [x, 0, 0]).capture;
        capture = capture.merged(&played.between(SERVER, address(2, 50_000 + client)));
    }
    assert_eq!(scale(&capture.read(known())), Some(1));
}
