//! The runner: puts the vectors to an implementation, and says what it got wrong.
//!
//! ```
//! use posewire_conformance::check::{Filter, Own, Reference, Suite};
//! use posewire_spec::Schema;
//!
//! let mut filter = Filter::default();
//! filter.types.push("Yaw".into());
//! let suite = Suite::new(&posewire_vectors::all(), Schema::standard(), &filter)?;
//! let report = suite.run(&mut Reference::new(Own::Codec, Schema::standard()))?;
//! assert_eq!(report.complaint(), None);
//! # Ok::<(), String>(())
//! ```

mod adapter;
mod case;
mod filter;
mod fuzz;
mod known;
mod own;
mod process;
mod reference;
mod replies;
mod report;
mod shrink;
mod suite;
mod target;

pub(crate) use adapter::Declaration;
pub use adapter::{Adapter, Breakdown};
pub use case::fingerprint;
pub(crate) use case::{Case, Mismatch, Probe, Scene};
pub use filter::Filter;
pub use known::KnownFailures;
pub use own::Own;
pub use process::Process;
pub use reference::Reference;
pub use replies::Replies;
pub use report::{Report, Totals};
pub use suite::Suite;
