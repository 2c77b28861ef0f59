//! Makes the manual's sample capture of a described game. `POSEWIRE_UPDATE=1` writes it again.

use std::path::Path;
use std::time::Duration;

use posewire::NetVersion;
use posewire_capture::CaptureWriter;
use posewire_properties::game::{Sender, Update};
use posewire_spec::Schema;
use serde_json::{Value as Json, json};

const FRAMES: u32 = 200;
const FRAME: Duration = Duration::from_millis(100);
const NAMES: [&str; 4] = ["Alfa", "Bravo", "Charlie", "Delta"];

const GAME_STATE: u32 = 2;
const FIRST_PLAYER_STATE: u32 = 3;
const FIRST_HERO: u32 = 7;
const ROCKET: u32 = 11;

fn named<const N: usize>(values: [(&str, Json); N]) -> Vec<(String, Json)> {
    values.map(|(name, value)| (name.to_owned(), value)).into()
}

fn properties<const N: usize>(values: [(&str, Json); N]) -> Update {
    Update { properties: named(values), ..Update::default() }
}

fn field(name: &str, value: Json) -> Update {
    Update { fields: named([(name, value)]), ..Update::default() }
}

fn actor_id(channel: u32) -> u64 {
    u64::from(100 + 2 * channel)
}

/// One item of a fast array, whose two members have changed.
fn item(key: u32, members: [(&str, Json); 2]) -> Json {
    let member = |((name, value), handle): (&(&str, Json), u32)| json!({ "handle": handle, "value": { *name: value } });
    let members: Json = members.iter().zip(1..).map(member).collect();
    json!({
        "supports_delta": true, "key": key, "base_key": key - 1, "deleted": [],
        "changed": [{ "id": 1, "properties": members }],
    })
}

/// Each hero runs round a square of its own size. Gives the place, the velocity and the yaw.
fn lap(hero: u32, frame: u32) -> ([f64; 3], [f64; 3], f64) {
    let side = 15 + 7 * hero;
    let corner = (frame / side + hero) % 4;
    let half = 30.0 * f64::from(side);
    let along = 60.0 * f64::from(frame % side) - half;
    let turned = |[x, y]: [f64; 2]| (0..corner).fold([x, y], |[x, y], _| [-y, x]);
    let [x, y] = turned([along, -half]);
    let [east, north] = turned([600.0, 0.0]);
    ([x + 400.0 * f64::from(hero), y, 90.0], [east, north, 0.0], 90.0 * f64::from(corner))
}

fn movement((location, velocity, yaw): ([f64; 3], [f64; 3], f64)) -> (&'static str, Json) {
    let value = json!({ "location": location, "rotation": [0, yaw, 0], "velocity": velocity });
    ("ReplicatedMovement", value)
}

fn inventory(sender: &mut Sender<'_>, hero: u32, key: u32) -> Update {
    let rifle = sender.object("B_Rifle_C");
    Update {
        subobject: Some((200 + 2 * u64::from(hero), "ArenaInventoryComponent".into())),
        ..field("Entries", item(key, [("Item", rifle), ("Count", json!(61 - key))]))
    }
}

fn join(sender: &mut Sender<'_>) {
    let state = properties([("SecondsLeft", json!(300)), ("MapName", json!("L_Foundry"))]);
    sender.open(GAME_STATE, actor_id(GAME_STATE), "ArenaGameState", [0.0; 3], &[state]);
    for (hero, name) in (0..).zip(NAMES) {
        let channel = FIRST_PLAYER_STATE + hero;
        let state_id = actor_id(channel);
        let state =
            properties([("PlayerId", json!(256 + hero)), ("PlayerNamePrivate", json!(name))]);
        sender.open(channel, state_id, "ArenaPlayerState", [0.0; 3], &[state]);
        let pawn = properties([
            movement(lap(hero, 0)),
            ("PlayerState", json!({ "id": state_id })),
            ("Health", json!(100)),
            ("Team.TeamID", json!(1 + hero % 2)),
        ]);
        let first = [pawn, inventory(sender, hero, 1)];
        let channel = FIRST_HERO + hero;
        sender.open(channel, actor_id(channel), "B_Hero_C", lap(hero, 0).0, &first);
    }
}

fn play(sender: &mut Sender<'_>, frame: u32) {
    for hero in 0..4 {
        sender.update(FIRST_HERO + hero, &[properties([movement(lap(hero, frame))])]);
    }
    if frame.is_multiple_of(10) {
        // The map's name goes again, unchanged, for the profile to find.
        let seconds = ("SecondsLeft", json!(300 - frame / 10));
        sender.update(GAME_STATE, &[properties([seconds, ("MapName", json!("L_Foundry"))])]);
    }
    let shot = frame / 20;
    let target = 1 + shot % 3;
    match frame % 20 {
        5 => {
            sender.call(
                FIRST_HERO,
                &[field("ServerFire", json!({ "Direction": [1, 0, 0], "bAimed": true }))],
            );
            let rounds = inventory(sender, 0, shot + 2);
            sender.update(FIRST_HERO, &[rounds]);
            sender.open(ROCKET, 300 + 2 * u64::from(shot), "B_Rocket_C", lap(0, frame).0, &[]);
        }
        9 => {
            sender.close(ROCKET);
            let impact = json!({ "Location": lap(target, frame).0, "Damage": 25 });
            let health = ("Health", json!(75 - 25 * (shot / 3)));
            let hit = properties([health, ("Stance", json!("Crouching"))]);
            let fields = named([("MulticastImpact", impact)]);
            sender.update(FIRST_HERO + target, &[Update { fields, ..hit }]);
        }
        _ => {}
    }
    if frame == FRAMES - 10 {
        let kills = item(1, [("Tag", json!(3)), ("StackCount", json!(1))]);
        let fields =
            named([("StatTags", kills), ("ClientAnnounce", json!({ "Text": "First blood" }))]);
        sender.update(FIRST_PLAYER_STATE, &[Update { fields, ..Update::default() }]);
        let trophy = json!({ "(element)": { "spelled": { "text": "FirstBlood", "number": 0 } } });
        let trophies = json!({ "length": 1, "changes": [{ "handle": 1, "value": trophy }] });
        sender.update(FIRST_HERO, &[properties([("Trophies", trophies)])]);
    }
}

#[test]
fn the_sample_is_fresh() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/cli/samples");
    let description = std::fs::read_to_string(samples.join("arena.wire")).unwrap();
    let schema = Schema::standard().with_files(&[("arena.wire", &description)]).unwrap();
    let mut sender = Sender::new(&schema, NetVersion::UE5_7);
    let mut file = CaptureWriter::new(Vec::new()).unwrap();
    let server = "10.0.0.1:7777".parse().unwrap();
    let client = "10.0.0.2:50000".parse().unwrap();
    for frame in 0..FRAMES {
        if frame == 0 {
            join(&mut sender)
        } else {
            play(&mut sender, frame)
        }
        sender.flush();
        for (millisecond, (from_server, bytes)) in (0..).zip(sender.datagrams.drain(..)) {
            let time = FRAME * frame + Duration::from_millis(millisecond);
            let (from, to) = if from_server { (server, client) } else { (client, server) };
            file.write(time, from, to, &bytes).unwrap();
        }
    }
    let fresh = file.into_inner();
    if std::env::var_os("POSEWIRE_UPDATE").is_some() {
        std::fs::write(samples.join("arena.pcap"), &fresh).unwrap();
    }
    assert!(std::fs::read(samples.join("arena.pcap")).unwrap() == fresh, "arena.pcap is stale");
}
