//! The executable part of the posewire specification.
//!
//! Nothing here touches a file, a clock or global state: the caller supplies frames and times.

pub mod cadence;
#[doc(hidden)] // It serves the tests of `posewire::compact`, which is the one to use.
pub mod compact;
pub mod graph;
#[doc(hidden)]
pub mod limits;
pub mod predict;
