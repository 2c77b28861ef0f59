//! What a layout is compiled to.

use std::sync::Arc;

use super::bits::Plain;
use super::calculation::Calculation;
use crate::decl::Coding;
use crate::expr::Slot;
use crate::shape::Precision;

pub(super) type Clause = Arc<str>;

/// Reads one number, and leaves the tape alone.
#[derive(Debug)]
pub(super) enum Number {
    Constant(i128),
    Field(Coding, Calculation, Clause),
    /// A `PackedInt` or a `NetGuid`. The routine reads only what is long, cut or non-canonical.
    Groups(Call),
    Call(Call),
    Shared(Arc<Number>),
    If(Calculation, Box<[Number; 2]>),
    /// A length, and the number that fills it.
    Sized(Box<[Number; 2]>, Clause),
}

/// Reads a value, and adds its node to the tape.
#[derive(Debug)]
pub(super) enum Part {
    Absent,
    Number(Number),
    Float(Precision, Clause),
    /// A list or an array of plain numbers of one width.
    Run(Count, Plain, Calculation, Clause),
    Items(Count, Box<Part>),
    /// Items up to where a number, read ahead, has this value.
    Until(Number, i128, Box<Part>),
    /// A length, and the value that fills it.
    Sized(Number, Box<Part>, Clause),
    Optional(Box<Part>, Clause),
    Alternative(usize, Box<Part>),
    /// A routine whose steps add a record's fields.
    Record(Call),
    /// A routine whose steps add one node, which is the value.
    Member(Call),
    Shared(Arc<Part>),
    If(Calculation, Box<[Part; 2]>),
    Table(Box<Table>),
}

#[derive(Debug)]
pub(super) enum Count {
    Fixed(usize),
    /// A count from the data, with the least size of an item.
    Checked(Calculation, usize, Clause),
    /// Items follow while this many bits remain.
    While(usize),
}

/// A part for each value of a variable, from 0.
#[derive(Debug)]
pub(super) struct Table {
    pub key: Slot,
    pub parts: Vec<Option<Part>>,
    pub otherwise: Part,
}

#[derive(Debug)]
pub(super) struct Call {
    pub routine: Arc<Routine>,
    /// The parameters that the routine was not compiled for a constant value of.
    pub arguments: Vec<(Slot, Calculation)>,
}

/// The reader of one declared type.
#[derive(Debug)]
pub(super) struct Routine {
    pub slots: usize,
    pub steps: Vec<Step>,
    /// The value, if it is one number.
    pub number: Calculation,
}

/// A variable that is more than one number holds the place of its node on the tape.
#[derive(Debug)]
pub(super) enum Step {
    /// Reads a number that is no field of the value.
    Number(Slot, Number),
    /// Reads a number, and adds its node.
    Field(Slot, Number),
    Part(Slot, Part),
    Let(Slot, Calculation),
    Rule(Slot, Calculation, Clause),
    Canonical(Slot, Calculation, Clause),
}
