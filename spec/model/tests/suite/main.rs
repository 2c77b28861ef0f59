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

use std::sync::LazyLock;

static VECTORS: LazyLock<Vec<posewire_vectors::Vector>> = LazyLock::new(posewire_vectors::all);
