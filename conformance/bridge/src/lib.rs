//! Our two implementations of the wire types, behind one interface that takes a type by name.
//!
//! This crate is a part of the `posewire` command, and has no public API: any release may change it.

#![doc(hidden)]

pub mod codec;
mod implementation;

pub use codec::Codec;
pub use implementation::{Implementation, Interpreter, Problem, Reading};
