//! What it means to implement a wire type, and the interpreter as the first thing that does.

use posewire_spec::{Encoded, Fault, Layout, Stream, Value};

/// Something that reads and writes wire values. `None` means that it does not have the type.
pub trait Implementation {
    /// Reads one value leniently.
    fn read(&self, layout: &Layout, stream: Stream<'_>) -> Option<Result<Reading, Problem>>;

    /// Writes one value after `offset` bits, and gives the value's own bits.
    fn write(
        &self,
        layout: &Layout,
        value: &Value,
        offset: usize,
    ) -> Option<Result<Encoded, Problem>>;
}

/// A value that was read whole.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The value.
    pub value: Value,
    /// How many bits it took.
    pub bits: usize,
    /// The first field that a writer would have sent otherwise.
    pub noncanonical: Option<Problem>,
}

/// As much of a fault as every implementation can report.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The kind, as the specification names it.
    pub kind: &'static str,
    /// Bits from the start of the value.
    pub bit_offset: usize,
    /// The clause that is broken.
    pub clause: String,
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        Self { kind: fault.kind.name(), bit_offset: fault.bit_offset, clause: fault.clause }
    }
}

impl From<posewire::Error> for Problem {
    fn from(error: posewire::Error) -> Self {
        let clause = error.clause().to_owned();
        Self { kind: error.kind().name(), bit_offset: error.bit_offset(), clause }
    }
}

/// The schema interpreter, which has every type.
#[derive(Clone, Copy, Debug)]
pub struct Interpreter;

impl Implementation for Interpreter {
    fn read(&self, layout: &Layout, stream: Stream<'_>) -> Option<Result<Reading, Problem>> {
        Some(layout.read(stream).map_err(Problem::from).map(|decoded| Reading {
            value: decoded.value,
            bits: decoded.bits,
            noncanonical: decoded.noncanonical.map(Problem::from),
        }))
    }

    fn write(&self, layout: &Layout, value: &Value, _: usize) -> Option<Result<Encoded, Problem>> {
        Some(layout.write(value).map_err(Problem::from))
    }
}
