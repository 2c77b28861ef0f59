//! A printer of the [lowered form](crate::lower) for each language.

mod code;
mod identifiers;
mod lua;
mod rust;

pub use lua::Dissector;
