//! Requests played on the model.

pub mod graph;
pub mod prediction;
pub mod unknown_keys;
