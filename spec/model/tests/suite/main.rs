//! One small and quick program, since `cargo mutants` builds and runs it once for each mutant.

mod cadence;
mod explanations;
mod golden;
mod graph;
mod graph_refusals;
mod graph_views;
mod predict;
mod random;
mod volume;

// What the conformance package asks of the model, without the rest of that package to build.
#[path = "../../../../conformance/src/operations/play/mod.rs"]
mod play;
#[path = "../../../../conformance/src/properties"]
mod properties {
    pub mod graph;
    mod graph_choices;
    pub mod prediction;
    pub mod seeds;
}

use std::sync::LazyLock;

static VECTORS: LazyLock<Vec<posewire_vectors::Vector>> = LazyLock::new(posewire_vectors::all);
