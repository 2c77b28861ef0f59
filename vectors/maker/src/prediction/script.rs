//! A short way to write down what happens to a client.

use std::ops::RangeInclusive;

use posewire_model::cadence::NO_PAWN;
use posewire_model::predict::{Kind, Pose, Sample};
use posewire_vectors::Vector;
use serde_json::{Value as Json, json};

use posewire_conformance::operations::play::prediction::{number, place, record, show};

/// The player whom most scripts watch.
pub(super) const WATCHED: u64 = 7;

pub(super) fn at(x: i32, y: i32, z: i32, yaw: i32) -> Pose {
    Pose { location: [x, y, z].map(f64::from), yaw: yaw.into() }
}

pub(super) fn along(x: i32) -> Pose {
    at(x, 0, 0, 0)
}

pub(super) struct Script {
    kind: Kind,
    settings: [f64; 2],
    /// A power of two, so that every time is exact in a float of any size.
    frame_rate: u32,
    /// The frame and the time at which that rate began.
    since: (u64, f64),
    steps: Vec<Json>,
}

impl Script {
    /// A client at 32 frames a second, which knows the watched player.
    pub fn new(kind: Kind) -> Self {
        Self { kind, settings: [1.1, 1000.0], frame_rate: 32, since: (0, 0.0), steps: Vec::new() }
            .join(WATCHED)
    }

    pub fn settings(self, speed_factor: f64, jump_distance: f64) -> Self {
        Self { settings: [speed_factor, jump_distance], ..self }
    }

    pub fn rate_from(self, frame: u64, frame_rate: u32) -> Self {
        Self { since: (frame, self.time(frame)), frame_rate, ..self }
    }

    fn time(&self, frame: u64) -> f64 {
        self.since.1 + (frame - self.since.0) as f64 / f64::from(self.frame_rate)
    }

    fn step(mut self, step: Json) -> Self {
        self.steps.push(step);
        self
    }

    pub fn join(self, uid: u64) -> Self {
        self.step(json!({ "do": "join", "uid": uid.to_string() }))
    }

    pub fn leave(self, uid: u64) -> Self {
        self.step(json!({ "do": "leave", "uid": uid.to_string() }))
    }

    pub fn message(self, frame: u64, players: &[(u64, Pose)]) -> Self {
        let players: Json =
            players.iter().map(|&(uid, pose)| record(Sample { uid, pose })).collect();
        let time = self.time(frame);
        self.step(json!({ "do": "receive", "frame": frame, "time": time, "players": players }))
    }

    pub fn sample(self, frame: u64, pose: Pose) -> Self {
        self.message(frame, &[(WATCHED, pose)])
    }

    pub fn read(self, frame: u64, uid: u64, pawn: Option<Pose>) -> Self {
        let mut step = json!({ "do": "read", "frame": frame, "time": self.time(frame), "uid": uid.to_string() });
        if let Some(pawn) = pawn {
            step["pawn"] = place(pawn);
        }
        self.step(step)
    }

    pub fn pawn(self, frame: u64, pawn: Pose) -> Self {
        self.read(frame, WATCHED, Some(pawn))
    }

    pub fn reads(self, frames: impl IntoIterator<Item = u64>) -> Self {
        frames.into_iter().fold(self, |script, frame| script.read(frame, WATCHED, None))
    }

    /// Reads in each frame, after any of the samples that come in it.
    pub fn play(self, frames: RangeInclusive<u64>, samples: &[(u64, Pose)]) -> Self {
        frames.fold(self, |script, frame| {
            let due = samples.iter().filter(|(due, _)| *due == frame);
            due.fold(script, |script, &(_, pose)| script.sample(frame, pose)).reads([frame])
        })
    }

    pub fn vector(self, name: &str, clauses: &[&str], why: &str) -> Vector {
        let input = json!({
            "predictor": self.kind.name(),
            "speed_factor": number(self.settings[0]),
            "jump_distance": number(self.settings[1]),
            "no_pawn": NO_PAWN.map(number),
            "steps": self.steps,
        });
        let id = format!("predict/{}/{name}", self.kind.name());
        let output = show(&input).expect(name);
        Vector::new(&id, clauses, why, "predict", input, output)
    }
}
