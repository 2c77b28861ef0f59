//! The executable part of the posewire specification.
//!
//! Nothing here touches a file, a clock or global state: the caller supplies frames and times.

pub mod cadence;
pub mod compact;
pub mod graph;
#[doc(hidden)]
pub mod limits;
pub mod predict;
