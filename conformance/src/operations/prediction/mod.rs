//! `cadence` and `predict`: a script of steps for the server, or for a client.

mod cadence_vectors;
mod client_vectors;
mod predictor_vectors;
mod script;

use posewire_vectors::{File, Vector};
use serde_json::{Value as Json, json};

use super::play::prediction::{number, place, record, serve, show};
use super::{Operation, Types, compare};
use crate::check::{Declaration, Mismatch, Own, Probe};

/// In centimetres and in degrees (`client.tolerance`).
const TOLERANCE: f64 = 0.05;

pub(super) struct Cadence;
pub(super) struct Predict;

impl Operation for Cadence {
    fn name(&self) -> &'static str {
        "cadence"
    }

    fn answer(&self, input: &Json, _: Own, _: &Types) -> Result<Json, String> {
        serve(input)
    }

    fn vectors(&self, _: &Types) -> Vec<(&'static str, File)> {
        vec![(
            "cadence",
            File::new("Which connection is sent players, and when.", cadence_vectors::all()),
        )]
    }
}

impl Operation for Predict {
    fn name(&self) -> &'static str {
        "predict"
    }

    fn answer(&self, input: &Json, _: Own, _: &Types) -> Result<Json, String> {
        show(input)
    }

    fn compare(&self, probe: &Probe, reply: &Json, _: &Declaration, _: &Types) -> Option<Mismatch> {
        // A yaw of 359.99 is near one of 0.
        let mut reply = reply.clone();
        let poses = reply.get_mut("shown").and_then(Json::as_array_mut).into_iter().flatten();
        for (index, pose) in poses.enumerate() {
            if let Some((got, right)) =
                pose["yaw"].as_f64().zip(probe.output["shown"][index]["yaw"].as_f64())
                && (0.0..=360.0).contains(&got)
                && (got - right).abs() >= 360.0 - TOLERANCE
            {
                pose["yaw"] = json!(right);
            }
        }
        compare::within(&probe.output, &reply, |_| TOLERANCE)
    }

    fn vectors(&self, _: &Types) -> Vec<(&'static str, File)> {
        let file = |about, vectors: Vec<Vector>| File::new(about, vectors);
        vec![
            (
                "published",
                file("The client, and the sync post's predictor.", client_vectors::all()),
            ),
            ("predictors", file("The other predictors.", predictor_vectors::all())),
        ]
    }
}
