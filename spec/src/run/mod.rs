//! Runs any layout quickly, with no compiler at hand and no allocation for each value.
//!
//! A [`Program`] is made once from the lowered exact reader. It writes what it reads on a [`Tape`],
//! which is looked at through [`Node`]s. It gives the interpreter's values and faults, except that
//! every position counts from the start of the stream's bytes. [`Program::measure`] finds only where
//! a value ends.
//!
//! ```
//! use posewire_spec::run::{Program, Tape};
//! use posewire_spec::{Schema, Stream};
//!
//! let program = Program::new(&Schema::standard().layout("SpelledName", 43)?);
//! let stream = Stream::new(b"\x03\0\0\0Hi\0\x07\0\0\0", 0, None).unwrap();
//! let mut tape = Tape::default();
//! let name = program.read(stream, &mut tape).whole().unwrap();
//! assert_eq!(name.get("text").unwrap().text().unwrap(), "Hi");
//! assert_eq!(name.get("number").unwrap().first_bit(), 56);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bits;
mod calculation;
mod code;
mod compile;
mod execute;
mod machine;
mod members;
mod node;
mod program;
mod tape;

pub use crate::value::Names;
pub use compile::Compiler;
pub use machine::Fault;
pub use node::Node;
pub use program::{Program, Reading};
pub use tape::Tape;
