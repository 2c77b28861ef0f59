//! Scenarios and movement traces, run end to end: server, link and clients.
//!
//! This crate is a part of the `posewire` command, and has no public API: any release may change it.

#![doc(hidden)]

mod chart;
mod limits;
mod link;
pub mod playback;
pub mod replay;
pub mod scenario;
mod score;
pub mod system;
mod wire;

pub use link::Link;
pub use score::Errors;
