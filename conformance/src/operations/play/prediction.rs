//! Plays a `cadence` or a `predict` request.

use std::collections::HashMap;

use posewire_model::cadence::{Countdown, Replicator};
use posewire_model::predict::{Client, Kind, Pose, Sample, Settings, Time};
use serde::Deserialize;
use serde_json::{Value as Json, json};

#[derive(Deserialize)]
struct CadenceRequest {
    interval: u32,
    no_pawn: [f64; 3],
    steps: Vec<ServerStep>,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
enum ServerStep {
    Collect { frame: u64, players: Vec<Player> },
    Send { connection: u64 },
}

#[derive(Deserialize)]
struct Player {
    uid: Uid,
    pawn: Option<Place>,
}

#[derive(Deserialize)]
struct PredictRequest {
    predictor: String,
    speed_factor: f64,
    jump_distance: f64,
    no_pawn: [f64; 3],
    steps: Vec<ClientStep>,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
enum ClientStep {
    Join { uid: Uid },
    Leave { uid: Uid },
    Receive { frame: u64, time: f64, players: Vec<Record> },
    Read { frame: u64, time: f64, uid: Uid, pawn: Option<Place> },
}

#[derive(Deserialize)]
struct Record {
    uid: Uid,
    location: [f64; 3],
    yaw: f64,
}

#[derive(Deserialize)]
struct Place {
    location: [f64; 3],
    yaw: f64,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Uid(u64);

impl TryFrom<String> for Uid {
    type Error = std::num::ParseIntError;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        digits.parse().map(Self)
    }
}

impl From<Place> for Pose {
    fn from(Place { location, yaw }: Place) -> Self {
        Self { location, yaw }
    }
}

/// To four decimals, so that the files do not depend on the last bit of a platform's `exp`.
pub fn number(real: f64) -> Json {
    let rounded = (real * 1e4).round() / 1e4;
    if rounded.fract() == 0.0 && rounded.abs() < 1e15 {
        json!(rounded as i64)
    } else {
        json!(rounded)
    }
}

pub fn place(pose: Pose) -> Json {
    json!({ "location": pose.location.map(number), "yaw": number(pose.yaw) })
}

pub fn record(Sample { uid, pose }: Sample) -> Json {
    json!({ "uid": uid.to_string(), "location": pose.location.map(number), "yaw": number(pose.yaw) })
}

pub fn serve(input: &Json) -> Result<Json, String> {
    let request = CadenceRequest::deserialize(input).map_err(|error| error.to_string())?;
    let mut replicator = Replicator::new(request.interval, request.no_pawn);
    let mut countdowns = HashMap::<u64, Countdown>::new();
    let mut messages = Vec::<Json>::new();
    for step in request.steps {
        match step {
            ServerStep::Collect { frame, players } => {
                let player = |Player { uid, pawn }| (uid.0, pawn.map(Pose::from));
                replicator.collect(frame, players.into_iter().map(player));
            }
            ServerStep::Send { connection } => {
                let message = replicator.message(countdowns.entry(connection).or_default());
                messages.push(message.iter().copied().map(record).collect());
            }
        }
    }
    Ok(json!({ "messages": messages }))
}

pub fn show(input: &Json) -> Result<Json, String> {
    let request = PredictRequest::deserialize(input).map_err(|error| error.to_string())?;
    let kind = Kind::named(&request.predictor).ok_or("no such predictor")?;
    let settings = Settings::new(request.speed_factor, request.jump_distance)
        .map_err(|error| error.to_string())?;
    let mut client = Client::new(Some(request.no_pawn));
    let mut shown = Vec::new();
    for step in request.steps {
        match step {
            ClientStep::Join { uid } => client.join(uid.0, kind.build(settings)),
            ClientStep::Leave { uid } => client.leave(uid.0),
            ClientStep::Receive { frame, time, players } => {
                let sample = |Record { uid, location, yaw }| Sample {
                    uid: uid.0,
                    pose: Pose { location, yaw },
                };
                client.receive(players.into_iter().map(sample), Time { frame, seconds: time });
            }
            ClientStep::Read { frame, time, uid, pawn } => {
                let now = Time { frame, seconds: time };
                shown.push(client.read(uid.0, pawn.map(Pose::from), now).map(place));
            }
        }
    }
    Ok(json!({ "shown": shown }))
}
