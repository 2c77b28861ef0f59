//! Requests played on the model. The model's own tests include these files, so they use no other
//! part of this package.

pub(crate) mod graph;
pub(crate) mod prediction;
