//! Checks implementations of the posewire specification, beginning with our own two.
//!
//! This crate is a part of the `posewire` command, and has no public API: any release may change it.

#![doc(hidden)]

pub mod cases;
pub mod check;
mod limits;
pub mod operations;
