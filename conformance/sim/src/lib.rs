//! Scenarios and movement traces, run end to end: server, link and clients.
//!
//! This crate is a part of the `posewire` command, and has no public API: any release may change it.

#![doc(hidden)]

mod chart;
pub mod diagnosis;
pub mod import;
mod limits;
mod network;
pub mod playback;
pub mod scenario;
mod score;
pub mod survey;
pub mod system;
mod wire;
mod words;

pub use network::Network;
pub use score::Errors;
pub use wire::MessageKind;
