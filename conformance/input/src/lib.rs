//! Hex dumps, CSV, JSON and ini files as people save and paste them.
//!
//! This crate is a part of the `posewire` command, and has no public API: any release may change it.
//!
//! [`text`] turns a file's bytes into text, and [`hex`], [`csv`], [`json`] and [`ini`] read it. Each
//! gives the value that was meant or an [`Error`] that names the cause. None panics on any input.
//!
//! ```
//! let text = posewire_input::text(b"\xEF\xBB\xBFLogPosewire: bits=9 hex=0100\r\n")?;
//! let dump = posewire_input::hex::parse(&text)?;
//! assert_eq!((dump.bytes, dump.bits), (vec![1, 0], Some(9)));
//! # Ok::<(), posewire_input::Error>(())
//! ```

#![doc(hidden)]

pub mod csv;
pub mod hex;
pub mod ini;
pub mod json;

mod encoding;
mod error;
mod limits;
mod lines;

pub use encoding::{is_text, text};
pub use error::Error;
pub use posewire_spec::escape::{printable, spreadsheet_safe, xml_safe};
