//! What users made with the first release works with today's code. See the README beside this.

#[path = "../common/mod.rs"]
mod common;
mod module;
mod stored;
