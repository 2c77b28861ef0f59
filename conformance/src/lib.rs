//! Checks implementations of the posewire specification, beginning with our own two.
//!
//! This crate is a part of the `posewire` command, and has no public API: any release may change it.

#![doc(hidden)]

pub mod check;
pub mod codec;
pub mod generate;
mod implementation;
mod limits;
pub mod operations;

pub use codec::Codec;
pub use implementation::{Implementation, Interpreter, Problem, Reading};
