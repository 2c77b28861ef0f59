//! `graph`: a setup and each frame's operations, to each frame's decisions.

use serde_json::Value as Json;

use super::play::graph::decide;
use super::{Operation, Types, compare};
use crate::check::{Declaration, Mismatch, Own, Probe};

pub(super) struct Replicate;

/// Scores are given to four decimals, as the engine logs them.
const SCORE_TOLERANCE: f64 = 1e-4;

impl Operation for Replicate {
    fn name(&self) -> &'static str {
        "graph"
    }

    fn answer(&self, input: &Json, _: Own, _: &Types) -> Result<Json, String> {
        decide(input)
    }

    fn compare(&self, probe: &Probe, reply: &Json, _: &Declaration, _: &Types) -> Option<Mismatch> {
        compare::within(&probe.output, reply, |_| SCORE_TOLERANCE)
    }
}
