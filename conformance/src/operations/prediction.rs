//! `cadence` and `predict`: a script of steps for the server, or for a client.

use serde_json::{Value as Json, json};

use super::play::prediction::{serve, show};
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
}
