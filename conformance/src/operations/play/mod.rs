//! Requests played on the model.

pub mod compact;
pub mod graph;
pub mod prediction;
pub mod unknown_keys;
