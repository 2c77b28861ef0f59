//! What is inside a bunch: exports, openings, content blocks, properties, calls and arrays.
//!
//! The schema's programs read the bits. What is written here is only what a schema cannot say: which
//! class a block has, what has to be guessed, and what each value is to the user.

// What goes in and comes out.
mod lessons;
mod scratch;
mod span;
mod spellings;
mod value;

// What every part reads with.
mod entry;
mod handle;
mod heads;
mod payload;
mod probe;
mod reader;

// The parts of a bunch.
mod blocks;
mod compact;
pub(super) mod control;
mod declared;
mod fields;
mod movement;
mod opening;
mod properties;
mod reference;
mod sync;

// Which class to read with, and what no description gives.
mod accounts;
mod ids;
mod matching;
mod object;
mod onward;
mod rivals;
mod tags;
mod trial;

pub(super) use accounts::first_account;
pub(super) use blocks::read;
pub(super) use lessons::Lessons;
pub(super) use reference::take_exports;
pub(super) use scratch::Scratch;
pub(super) use span::{Part, Span};
pub(super) use value::{Content, Evidence, Finding, Known, Unknown};
