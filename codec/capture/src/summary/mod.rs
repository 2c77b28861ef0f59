//! What a capture held, in totals.

mod capture;
mod cause;
mod class;
mod connection;
mod description;
mod diagnosis;
mod gaps;
mod given;
mod notes;

pub use capture::Summary;
pub use cause::Cause;
pub(crate) use class::Unread;
pub use class::{ClassSummary, UnknownHandle};
pub(crate) use connection::Signs;
pub use connection::{ConnectionSummary, Tally, Traffic};
pub(crate) use description::{Checks, Verdict};
pub(crate) use given::{Beyond, CLASS_RIVAL, Misfit, Rivals, TypeTrial, TypeTrials};
