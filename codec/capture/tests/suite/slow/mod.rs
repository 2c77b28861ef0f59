//! Searches, whole games and limits. Tests run in order of name, so most mutants never get here.

pub mod arena;
mod changes;
mod diagnoses;
mod limits;
mod replaced;
mod right_types;
mod searches;
