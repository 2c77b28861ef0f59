//! A game's classes, worked out for one network version: handles, field indexes and checksums.
//!
//! A class is no new kind of type. Its layouts are the templates of the chapter on properties,
//! applied to its members, so whatever can run a `wire` block can read it.

mod checksum;
mod compare;
mod layouts;
mod numbering;
mod resolve;
mod value;

pub use crate::syntax::CallKind;
pub(crate) use layouts::named_layout;
pub use numbering::Classes;
pub(crate) use numbering::check_descriptions;
pub use value::{Class, ELEMENT, Field, FieldKind, Property, UNKNOWN};
