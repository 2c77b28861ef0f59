//! What is inside a bunch: exports, openings, content blocks and properties.
//!
//! The rest of the crate knows only what is named here. [`read`] changes nothing, so the same bunch
//! can be tried under several framings.

mod blocks;
pub(super) mod control;
mod handle;
mod properties;
mod reference;
mod sync;
mod value;

pub(super) use blocks::read;
pub(super) use reference::take_exports;
pub(super) use value::{Content, Evidence, Finding, Known};
