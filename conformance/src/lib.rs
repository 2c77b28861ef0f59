//! Checks implementations of the posewire specification, beginning with our own two.

mod codec;
mod implementation;
pub mod properties;

pub use codec::Codec;
pub use implementation::{Implementation, Input, Interpreter, Problem, Reading, Written};
