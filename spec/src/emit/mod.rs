//! A printer of the [lowered form](crate::lower) for each language.

mod code;
mod cpp;
mod identifiers;
mod integers;
mod lua;
mod rust;

pub use lua::Dissector;
