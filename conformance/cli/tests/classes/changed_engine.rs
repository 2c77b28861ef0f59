//! Traffic that the sample does not hold: other scales, account ids, and an engine that was changed.

use posewire::NetVersion;
use posewire_capture::CaptureWriter;
use posewire_properties::game::{Sender, Update};
use posewire_spec::Schema;
use serde_json::{Value as Json, json};

use crate::common::stdout;
use crate::decode;

const PLACE: [f64; 3] = [1200.0, -3400.0, 90.0];

/// A capture in which one actor spawns with these properties.
fn spawning(
    description: &str,
    version: NetVersion,
    class: &str,
    properties: &[(&str, Json)],
) -> Vec<u8> {
    capture_of(description, version, class, update(properties))
}

fn update(properties: &[(&str, Json)]) -> Update {
    let properties = properties.iter().map(|(name, value)| ((*name).to_owned(), value.clone()));
    Update { properties: properties.collect(), ..Update::default() }
}

fn capture_of(description: &str, version: NetVersion, class: &str, first: Update) -> Vec<u8> {
    let schema = Schema::standard().with_files(&[("game.wire", description)]).unwrap();
    let mut sender = Sender::new(&schema, version);
    sender.open(3, 40, class, PLACE, &[first]);
    sender.flush();
    let mut file = CaptureWriter::new(Vec::new()).unwrap();
    let server = "10.0.0.1:7777".parse().unwrap();
    let client = "10.0.0.2:50000".parse().unwrap();
    for (from_server, bytes) in &sender.datagrams {
        let (from, to) = if *from_server { (server, client) } else { (client, server) };
        file.write(Default::default(), from, to, bytes).unwrap();
    }
    file.into_inner()
}

fn movement() -> (&'static str, Json) {
    (
        "ReplicatedMovement",
        json!({ "location": PLACE, "rotation": [0, 0, 0], "velocity": [0, 0, 0] }),
    )
}

#[test]
fn an_opening_gives_away_the_scale_of_movement() {
    for (version, engine) in [(NetVersion::UE4_27, "4.27"), (NetVersion::UE5_7, "5.7")] {
        for scale in [1, 10, 100] {
            let sent = format!("replace struct FRepMovement sent as Movement({scale}, 8, 1)");
            let capture = spawning(&sent, version, "Actor", &[movement()]);
            let decoded = decode(&capture, None, &format!("--engine {engine}"));
            let found = decoded.of_type("Movement").next().unwrap();
            assert_eq!(found["value"]["location"], json!([1200, -3400, 90]));
            assert_eq!(found["settings"][0], scale);
            assert!(!decoded.notes.contains("assumed"), "{}", decoded.notes);
        }
    }
}

#[test]
fn movement_at_an_assumed_scale_is_a_guess_only_among_all_records() {
    let mut away = movement();
    away.1["location"] = json!([5, 5, 5]);
    let capture = spawning("", NetVersion::UE5_7, "Actor", &[away]);
    let is_guess = |flags: &str| {
        let command = format!("decode --engine 5.7 --type Movement -f json{flags}");
        stdout(&command, &capture).contains(r#""guessed":true"#)
    };
    assert_eq!(
        ["", " --all", " --all --movement Actor=100,8,1"].map(is_guess),
        [false, true, false]
    );
}

#[test]
fn a_replaced_handle_is_read_as_described() {
    let changed = "replace PropertyHandle = u11  class Door : Actor { Code : i32  Name : FString }";
    let properties = [("Code", json!(-5)), ("Name", json!("Gate"))];
    let capture = spawning(changed, NetVersion::UE5_7, "Door", &properties);
    let decoded = decode(&capture, Some(changed), "--engine 5.7");
    let values: Vec<&Json> = decoded.of_type("property").map(|it| &it["value"]).collect();
    assert!(decoded.is_exact, "{}", decoded.notes);
    assert_eq!(values, [&properties[0].1, &properties[1].1]);
}

#[test]
fn an_engine_class_that_is_replaced_is_checked_like_any_description() {
    let active = Update {
        subobject: Some((42, "ActorComponent".into())),
        ..update(&[("bIsActive", json!(true))])
    };
    let capture = capture_of("", NetVersion::UE5_7, "Actor", active);
    let swapped = "replace class ActorComponent { bIsActive : bitfield  bReplicates : bitfield }";
    let decoded = decode(&capture, Some(swapped), "--engine 5.7");
    assert!(
        !decoded.is_exact && decoded.notes.contains("ActorComponent differs"),
        "{}",
        decoded.notes
    );
}

#[test]
fn what_no_checksum_confirms_is_named() {
    let sent = "class Door : Actor { Code : u32  Turns : u32 }";
    let capture = spawning(sent, NetVersion::UE5_7, "Door", &[("Code", json!(5))]);
    assert!(!decode(&capture, Some(sent), "--engine 5.7").notes.contains("only by width"));
    for (line, why) in [
        ("Turns : u(32)  Code : u32", "Door.Turns has no C++ type"),
        ("Turns : u32  ...", "Door is described only in part"),
    ] {
        let vague = format!("class Door : Actor {{ {line} }}");
        let decoded = decode(&capture, Some(&vague), "--engine 5.7");
        assert!(
            decoded.notes.contains(&format!("properties of Door ({why})")),
            "{}",
            decoded.notes
        );
    }
}

#[test]
fn a_type_that_takes_in_the_next_property_is_a_fault() {
    let door = "class Door : Actor { Code : u8  Turns : u16 }";
    let capture =
        spawning(door, NetVersion::UE5_7, "Door", &[("Code", json!(5)), ("Turns", json!(6))]);
    let given = |ty| decode(&capture, Some(door), &format!("--engine 5.7 --property Door:16={ty}"));
    assert!(given("i8").is_exact && given("u32").notes.contains("at handle 16 (Code)"));
    let unreached = decode(&capture, None, "--engine 5.7 --property Door:17=u16");
    assert!(unreached.notes.contains("Door:17 was never tried"), "{}", unreached.notes);
}

#[test]
fn replaced_ids_and_handles_are_read_as_described() {
    let changed = "
        replace NetGuid = id { id : u64  server : u32 <- 0  salt : u32 <- 0 }
        replace class Actor {
            Flags : u32
            7 ReplicatedMovement : FRepMovement
            9 Owner : Object<AActor>
            ...
        }
        class Crate_C : Actor {}";
    let properties =
        [("Flags", json!(5)), movement(), ("Owner", json!({ "id": "9007199254740994" }))];
    let capture = spawning(changed, NetVersion::UE5_7, "Crate_C", &properties);
    let decoded = decode(&capture, Some(changed), "--engine 5.7 --class Crate");
    assert!(decoded.is_exact, "{}", decoded.notes);
    let [open, flags, movement, owner] = &decoded.records[..] else {
        panic!("{:?}", decoded.records)
    };
    assert_eq!((&open["actor"], &open["class"]), (&json!(40), &json!("Crate_C")));
    assert_eq!((&flags["value"], &owner["value"]), (&properties[0].1, &properties[2].1));
    assert_eq!((&movement["type"], &movement["handle"]), (&json!("Movement"), &json!(7)));
}

#[test]
fn an_account_id_is_hidden_unless_asked_for() {
    let account = [("UniqueID", json!({ "service": 1, "bytes": "", "text": "hunter22" }))];
    let capture = spawning("", NetVersion::UE5_7, "PlayerState", &account);
    for command in ["decode --all", "decode --property PlayerState:25=NetId", "explain"] {
        for format in ["table", "json", "csv"] {
            let command = format!("{command} --engine 5.7 -f {format}");
            let hidden = stdout(&command, &capture);
            assert!(hidden.contains("(hidden)") && !hidden.contains("hunter"), "{command}");
            assert!(stdout(&format!("{command} --show-private"), &capture).contains("hunter22"));
        }
    }
}

#[test]
fn an_account_id_of_unknown_type_is_left_out_of_the_sample() {
    let hero = "class HeroPlayerState : Actor { Account : FUniqueNetIdRepl }";
    let account = [("Account", json!({ "service": 1, "bytes": "", "text": "hunter22" }))];
    let capture = spawning(hero, NetVersion::UE5_7, "HeroPlayerState", &account);
    let hidden = stdout("inspect --engine 5.7 -f json", &capture);
    assert!(hidden.contains(r#""hex":"""#), "{hidden}");
    let shown = stdout("inspect --engine 5.7 -f json --show-private", &capture);
    assert!(shown.contains(r#""hex":""#) && !shown.contains(r#""hex":"""#), "{shown}");
}

#[test]
fn a_subobjects_handle_can_be_given_a_type() {
    let fuel = update(&[("bIsActive", json!(true)), ("Litres", json!(-7))]);
    let tank = Update { subobject: Some((42, "TankComponent".into())), ..fuel };
    let description = "class TankComponent : ActorComponent { Litres : i32 }";
    let capture = capture_of(description, NetVersion::UE5_7, "Actor", tank);
    let types = "--property TankComponent:2=flag --property TankComponent:3=i32";
    let command = &format!("decode --engine 5.7 --strict {types}");
    assert!(stdout(command, &capture).contains("Actor  TankComponent handle 3 -7"));
    let rows = stdout(&format!("{command} -f csv"), &capture);
    assert!(rows.contains(",server,TankComponent,,3,,32,"), "{rows}");
}
