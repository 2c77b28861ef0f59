//! The posewire specification as a program: its schema, an interpreter, and code generators.
//!
//! The chapters are Markdown, and their `wire` blocks are the schema. The interpreter runs that
//! schema directly. It is slow, handles any type, and can account for every bit. For speed, use
//! the `posewire` crate, whose layouts are generated from the same blocks.
//!
//! ```
//! use posewire_spec::{Schema, Stream};
//!
//! let layout = Schema::standard().layout("PackedVector(1, 20)", 17)?;
//! let stream = Stream::new(&[0x48, 0x26, 0x4e, 0x2c, 0x03], 0, Some(34)).unwrap();
//! let decoded = layout.read(stream)?;
//! assert_eq!(layout.show(&decoded.value).to_string(), "[100,-200,300]");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The writers and plans of the lowered form serve only the generators. The full build still finds what is dead.
#![cfg_attr(not(feature = "generate"), allow(dead_code, unused_imports))]

mod chapters;
mod check;
#[doc(hidden)]
pub mod class;
mod clause;
mod decl;
#[cfg(feature = "generate")]
mod emit;
mod error;
#[doc(hidden)]
pub mod escape;
mod expr;
mod interpret;
mod layout;
mod limits;
mod load;
mod lower;
mod measure;
mod memo;
mod names;
mod picture;
mod range;
#[doc(hidden)]
pub mod run;
mod schema;
mod shape;
mod syntax;
mod value;
mod versions;

pub use chapters::CHAPTERS;
pub use clause::{Clause, Standing, clauses};
#[cfg(feature = "generate")]
pub use emit::Dissector;
pub use error::SchemaError;
#[doc(hidden)]
pub use interpret::Branches;
pub use interpret::{Decoded, Encoded, Fault, FaultKind, Field, Stream};
pub use layout::Layout;
#[doc(hidden)]
pub use picture::picture;
pub use schema::Schema;
pub use shape::Precision;
pub use value::{Loss, Quantized, Value, ValueError};
