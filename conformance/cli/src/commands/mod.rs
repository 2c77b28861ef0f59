//! One module for each command: its arguments, and what it does with them.

pub mod check;
pub mod completions;
pub mod decode;
pub mod encode;
pub mod explain;
pub mod generate;
pub mod graph;
pub mod import;
pub mod inspect;
pub mod predict;
pub mod profile;
pub mod simulate;
pub mod spec;
mod wireshark;
