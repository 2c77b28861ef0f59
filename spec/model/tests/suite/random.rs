//! The model's fuzz targets, on their seeds and on seeded bytes.

use crate::VECTORS;
use posewire_properties::seeds::choices;
use posewire_properties::{graph, prediction};

#[test]
fn every_predictor_stays_finite() {
    for bytes in prediction::seeds(&VECTORS).into_iter().chain(choices(300, 1_500)) {
        prediction::predicted_paths(&bytes);
    }
}

#[test]
fn the_graph_decides_as_its_twin_does() {
    for bytes in graph::seeds(&VECTORS).into_iter().chain(choices(250, 4_000)) {
        graph::graph_operations(&bytes);
    }
}
