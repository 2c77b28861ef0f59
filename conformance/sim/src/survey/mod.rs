//! What a capture shows of the world: its actors, when each client had them, and where they went.
//!
//! `import scenario` makes a scenario of it, and `predict` a trace.

pub(crate) mod actor;
mod gather;
mod pace;
mod pawns;
mod readings;
pub(crate) mod track;

pub(crate) use gather::Values;
pub use gather::{Survey, SurveyError};
pub use pawns::Pawns;
pub(crate) use pawns::shown;
