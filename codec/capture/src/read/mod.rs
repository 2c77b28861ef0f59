//! From datagrams to records, in the stages that the crate's README maps.
//!
//! A stage takes values and returns values. It calls no other stage and counts nothing: `pipeline`
//! passes the values along, and shows them to whoever watches.

// The stages, in order.
mod datagram;

mod connection;

mod bunch;

mod channel;
mod content;

mod record;
mod sample;

// What they read bits with.
mod cursor;
mod explain;

// What watches them.
mod accountant;
mod counter;
mod detect;
mod stream;
mod watch;

// What runs them.
mod decoder;
mod flow;
mod flows;
mod pipeline;
mod pipelines;
mod reassemble;

pub use decoder::Decoder;
pub use explain::Explanation;
pub use reassemble::{Bunch, reassemble};
