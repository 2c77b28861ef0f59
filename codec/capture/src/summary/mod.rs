//! What a capture held, in totals.

mod capture;
mod cause;
mod class;
mod connection;
mod description;
mod notes;

pub use capture::Summary;
pub use cause::Cause;
pub use class::{ClassSummary, UnknownHandle};
pub use connection::{ConnectionSummary, Tally, Traffic};
pub(crate) use description::Verdict;
