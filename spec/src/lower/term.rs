//! Expressions with a machine type at every step, so that a printer only has to spell them.

use crate::expr::{Function, Op, Query, Slot};
use crate::range::Range;
use crate::shape::Shape;

/// A type that a calculation runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Machine {
    Bool,
    I64,
    U64,
    I128,
}

impl Machine {
    /// The narrowest integer that holds a range.
    pub fn holding(range: Range) -> Self {
        if Range::I64.covers(range) {
            Self::I64
        } else if Range::U64.covers(range) {
            Self::U64
        } else {
            Self::I128
        }
    }
}

/// A named value. Slot 0 is always the network version, and a type's parameters follow it.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// From the schema, so it may be a keyword, hold brackets, or be another variable's too.
    pub name: String,
    pub comment: String,
    pub shape: Shape,
    /// How it is held if it is one number. Anything else is held as a value of its shape.
    pub machine: Option<Machine>,
}

/// A calculation that cannot overflow its machine type, divide by zero or shift too far.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Term {
    pub kind: TermKind,
    pub machine: Machine,
    pub range: Range,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TermKind {
    Int(i128),
    Var(Slot),
    /// The same value in another machine type. As a `Bool`, it is whether the value is not 0.
    Cast(Box<Term>),
    Not(Box<Term>),
    Negate(Box<Term>),
    Abs(Box<Term>),
    /// The exponent is an `I64`.
    PowerOfTwo(Box<Term>),
    /// Both operands have the same machine type.
    Binary(Op, Box<Term>, Box<Term>),
    /// The condition, the value if it holds, and the value if not. Both values are safe to
    /// calculate, whichever is taken.
    If(Box<[Term; 3]>),
    /// `bit_length` or `signed_width` of some numbers, which all have the same machine type.
    Width(Function, Vec<Term>),
    /// Whether such a width, raised to 1 if it is 0, equals the last term. This is quicker than
    /// working the width out.
    HasWidth(Function, Vec<Term>, Box<Term>),
    /// A question about a variable that is more than one number.
    Query(Query, Slot),
}

impl Term {
    pub fn int(value: i128, machine: Machine) -> Self {
        Self { kind: TermKind::Int(value), machine, range: Range::only(value) }
    }

    /// The same value in another machine type, which the caller knows to hold it.
    pub fn cast(self, machine: Machine) -> Self {
        let range = if machine == Machine::Bool { Range::FLAG } else { self.range };
        match self.kind {
            _ if self.machine == machine => self,
            TermKind::Int(int) if machine == Machine::Bool => Self::int((int != 0).into(), machine),
            TermKind::Int(int) => Self::int(int, machine),
            _ => Self { kind: TermKind::Cast(self.into()), machine, range },
        }
    }

    /// The sum of two lengths in bits.
    pub fn plus(self, other: Self) -> Self {
        let least = self.range.least + other.range.least;
        let range = Range::new(least, self.range.most + other.range.most);
        let kind = TermKind::Binary(Op::Add, self.into(), other.into());
        Self { kind, machine: Machine::I64, range }
    }

    pub fn constant(&self) -> Option<i128> {
        if let TermKind::Int(int) = self.kind { Some(int) } else { None }
    }

    /// If this is two to some power, that power: a division by it is a shift.
    pub fn exponent(&self) -> Option<Self> {
        match &self.kind {
            TermKind::Int(int) if *int > 0 && int.count_ones() == 1 => {
                Some(Self::int(int.ilog2().into(), Machine::I64))
            }
            TermKind::PowerOfTwo(exponent) => Some(exponent.as_ref().clone()),
            TermKind::Cast(inner) if inner.machine != Machine::Bool => inner.exponent(),
            _ => None,
        }
    }

    /// If this is one of two constants: the condition for the first, and both.
    pub fn either(&self) -> Option<(&Self, i128, i128)> {
        let TermKind::If(parts) = &self.kind else { return None };
        Some((&parts[0], parts[1].constant()?, parts[2].constant()?))
    }
}
