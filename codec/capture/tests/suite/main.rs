//! The crate's behaviour, through its public API. It is one program, so that a mutant is cheap.

mod connection;
mod content;
mod detection;
mod explain;
mod file;
mod framer;
mod notes;
mod profile;
mod render;
mod slow;
mod support;
