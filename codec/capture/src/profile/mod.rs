//! Where every bit of a capture's connections goes. It serves `posewire profile`, and is not promised.
//!
//! Give a [`Profiler`] to [`Options::profiled_by`](crate::Options::profiled_by), run the decoder, and
//! take the [`Profile`]. The watcher that feeds it is `read/accountant/`.

// What is kept while the capture is read.
pub(crate) mod ledger;
mod paths;
mod timeline;
pub(crate) mod tree;

// What is made of it.
mod comparison;
mod records;
pub(crate) mod repeats;
mod report;
pub(crate) mod value;
mod waste;

pub use comparison::{Baseline, Change, Comparison};
pub use ledger::{Profiler, Selection};
pub use value::{Amount, Kind, LargePacket, Phase, Phases, Profile, Row, Waste, WasteKind};
