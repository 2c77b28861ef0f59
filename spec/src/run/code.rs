//! What a layout is compiled to: lists of operations on a routine's variables.

use std::sync::Arc;

use super::bits::Plain;
use super::calculation::Calculation;
use super::tape::Content;
use crate::decl::Coding;
use crate::expr::{NET_VERSION, Slot};
use crate::shape::Precision;

pub(super) type Clause = Arc<str>;

/// The network version is settled in compiling, so its variable is free. It takes whatever is no
/// member: an item, a length, or a routine's result.
pub(super) const SCRATCH: Slot = NET_VERSION;

/// Where a value goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    /// It gets a number itself, and for anything else the place of its node on the tape.
    pub slot: Slot,
    pub need: Need,
}

/// How much of a value is needed. With less than a node, stray ones may still be left on the tape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Need {
    /// Only that it is sound, and where it ends.
    Nothing,
    Number,
    Node,
}

#[derive(Debug)]
pub(super) enum Op {
    /// The commonest `Int`: unsigned, and of a fixed width that one load holds.
    Bits(Target, u8, Clause),
    /// Moves past bits that nothing needs, and that cannot be wrong.
    Pass(usize),
    Int(Target, Coding, Calculation, Clause),
    /// A `PackedInt` or a `NetGuid`. The routine reads only what is long, cut or non-canonical.
    Groups(Target, Call),
    /// A routine whose value is one number.
    Number(Target, Call),
    Let(Target, Calculation),
    /// Reads a value that is more than one number, and adds its node.
    Part(Slot, Part),
    /// Notes the place of the next node, which is that of an optional number.
    Place(Slot),
    /// Notes that a variable is the id in a reference.
    Refer(Slot),
    /// Runs code that must fill as many bits as [`SCRATCH`] says.
    Sized(Target, Vec<Op>, Clause),
    /// Adds the nodes of values that take no bits.
    Settled(Vec<Content>),
    Rule(Test),
    /// Passes over this many operations.
    Skip(usize),
    SkipUnless(Calculation, usize),
    /// Tests canonical form, puts the routine's number in [`SCRATCH`], and ends it.
    Return(Vec<Test>, Calculation),
}

#[derive(Debug)]
pub(super) enum Part {
    Absent,
    Float(Precision, Clause),
    /// A list or an array of plain numbers of one width.
    Run(Count, Plain, Calculation, Clause),
    Items(Count, Vec<Op>),
    Until(Box<Sentinel>, Vec<Op>),
    Optional(Vec<Op>, Clause),
    Alternative(usize, Vec<Op>),
    /// A routine that adds a record's fields.
    Record(Call),
    /// A routine that adds one node, which is the value.
    Member(Call),
    Table(Table),
}

#[derive(Debug)]
pub(super) enum Count {
    Fixed(usize),
    /// A count from the data, with the least size of an item.
    Checked(Calculation, usize, Clause),
    /// Items follow while this many bits remain.
    While(usize),
}

/// A number that starts each item of a list, and is read ahead into [`SCRATCH`].
#[derive(Debug)]
pub(super) struct Sentinel {
    pub code: Vec<Op>,
    /// The value that ends the list.
    pub last: i128,
    pub is_handle: bool,
}

/// Code for each value of a variable, from 0.
#[derive(Debug)]
pub(super) struct Table {
    pub key: Slot,
    pub rows: Vec<Option<Vec<Op>>>,
    pub otherwise: Vec<Op>,
}

#[derive(Debug)]
pub(super) struct Call {
    pub routine: Arc<Routine>,
    /// Where its variables start, among the caller's.
    pub base: usize,
    /// The parameters that the routine was not compiled for a constant value of.
    pub arguments: Vec<(Slot, Calculation)>,
}

/// The reader of one declared type.
#[derive(Debug)]
pub(super) struct Routine {
    pub code: Vec<Op>,
    /// How many variables it needs, with those of all that it calls.
    pub variables: usize,
}

/// A condition, and the member that is blamed if it does not hold.
#[derive(Debug)]
pub(super) struct Test {
    pub slot: Slot,
    pub holds: Calculation,
    pub clause: Clause,
}

impl Target {
    /// An item, or whatever else has a node and no name.
    pub const NODE: Self = Self { slot: SCRATCH, need: Need::Node };
    /// A number that is needed only by the next operation.
    pub const PASSING: Self = Self { slot: SCRATCH, need: Need::Number };
    pub const UNNEEDED: Self = Self { slot: SCRATCH, need: Need::Nothing };

    /// Where the values within this one go.
    pub fn within(self) -> Self {
        if self.need == Need::Nothing { Self::UNNEEDED } else { Self::NODE }
    }
}

/// How many bits some code takes, if it does nothing but move past them.
pub(super) fn passed_bits(code: &[Op]) -> Option<usize> {
    code.iter().try_fold(0, |sum: usize, op| match op {
        Op::Pass(bits) => sum.checked_add(*bits),
        Op::Return(..) => Some(sum),
        _ => None,
    })
}
