//! Scenarios and movement traces, run end to end: server, link and clients.

mod limits;
pub mod scenario;
