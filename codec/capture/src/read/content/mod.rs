//! What is inside a bunch: exports, openings, content blocks and properties.
//!
//! The rest of the crate knows only what is named here. [`read`] changes nothing, so the same bunch
//! can be tried under several framings.

mod blocks;
pub(super) mod control;
mod handle;
mod properties;
mod reference;
mod span;
mod sync;
mod value;

pub(super) use blocks::read;
pub(super) use reference::take_exports;
#[allow(unused_imports)]
pub(super) use span::{Part, Span};
pub(super) use value::{Content, Evidence, Finding, Known};
