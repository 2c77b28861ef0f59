//! `graph`: a setup and each frame's operations, to each frame's decisions.

use serde_json::Value as Json;

use super::play::graph::decide;
use super::{Operation, Types, compare, graph_scene};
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
        let anywhere = compare::within(&probe.output, reply, |_| SCORE_TOLERANCE)?;
        Some(earliest(probe, reply).unwrap_or(anywhere))
    }
}

/// The difference in the earliest frame, whichever report has it: later ones may only follow from it.
fn earliest(probe: &Probe, reply: &Json) -> Option<Mismatch> {
    let reports = probe.output.as_object()?;
    let in_report = |frame: usize, name: &String| {
        let expected = &probe.output[name][frame];
        let got = &reply[name][frame];
        let mut mismatch = compare::difference(expected, got, &|_| SCORE_TOLERANCE)?;
        mismatch.scene =
            graph_scene::of(&probe.input, frame, name, [expected, got], SCORE_TOLERANCE);
        Some(mismatch.under(&format!("[{frame}]")).under(name))
    };
    let mut frames =
        (0..probe.input["frames"].as_array()?.len()).filter(|_| reply["error"].is_null());
    frames.find_map(|frame| reports.keys().find_map(|name| in_report(frame, name)))
}
