//! From datagrams to records. Each module is one layer, and uses only those listed before it.
//!
//! | Module | Job |
//! |---|---|
//! | `cursor`, `explain` | read a field with generated code, noting it if an explanation is wanted |
//! | `packet` | one datagram to its header and bunches |
//! | `window`, `assembly` | duplicates and gaps; reliable order and fragments |
//! | `actor`, `properties` | one delivered bunch to what it says |
//! | `link` | one connection, under one guess at its framing |
//! | `vote`, `connection` | which guess is right, and which packets arrived |
//! | `decoder` | all connections |

mod actor;
mod assembly;
mod connection;
mod cursor;
mod decoder;
mod explain;
mod link;
mod packet;
mod properties;
mod vote;
mod window;

pub use assembly::{Bunch, reassemble};
pub use decoder::Decoder;
pub use explain::Explanation;
