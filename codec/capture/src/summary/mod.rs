//! What a capture held, in totals.

mod capture;
mod cause;
mod class;
mod connection;
mod notes;

pub use capture::Summary;
pub use cause::Cause;
pub use class::{ClassSummary, UnknownHandle};
pub use connection::{ConnectionSummary, Tally, Traffic};
