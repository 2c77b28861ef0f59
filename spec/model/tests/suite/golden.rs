//! The model gives exactly the published answer to each of its vectors.

use serde_json::Value as Json;

use posewire_conformance::operations::play;
use posewire_properties::seeds::of_operation;

use crate::VECTORS;

fn assert_answers(op: &str, least: usize, answer: fn(&Json) -> Result<Json, String>) {
    assert!(of_operation(&VECTORS, op).count() >= least);
    for vector in of_operation(&VECTORS, op) {
        assert_eq!(answer(&vector.input).as_ref(), Ok(&vector.output), "{}", vector.id);
    }
}

#[test]
fn cadence() {
    assert_answers("cadence", 14, play::prediction::serve);
}

#[test]
fn graph() {
    assert_answers("graph", 86, play::graph::decide);
}

#[test]
fn predictors() {
    assert_answers("predict", 82, play::prediction::show);
}
