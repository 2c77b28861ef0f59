//! The crate's behaviour, through its public API. It is one program, so that a mutant is cheap.

mod connection;
mod content;
mod detection;
mod explain;
mod file;
mod framer;
mod limits;
mod profile;
mod render;
mod summary;
mod support;
