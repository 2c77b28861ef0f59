//! Terms as the machine works them out: constants folded, and divisions made cheap.

use crate::expr::{Function, Op, Query, Slot};
use crate::lower::{Machine, Term, TermKind};
use crate::range::Range;

#[derive(Debug)]
pub(super) enum Calculation {
    Int(i128),
    Var(Slot),
    Compound(Box<Compound>),
}

#[derive(Debug)]
pub(super) enum Compound {
    Binary(Op, Calculation, Calculation),
    /// A quotient or a remainder of numbers that fit 64 bits, which the processor divides itself.
    Narrow(Op, Calculation, Calculation),
    ShiftRight(Calculation, u32),
    Mask(Calculation, i128),
    If(Calculation, Calculation, Calculation),
    /// The largest result of a function over its arguments.
    Call(Function, Vec<Calculation>),
    Query(Query, Slot),
}

/// Where a calculation finds its variables.
pub(super) trait Frame {
    fn number(&self, slot: Slot) -> i128;
    fn ask(&self, query: Query, slot: Slot) -> i128;
}

impl Calculation {
    /// `known` holds the variables whose values are settled.
    pub fn of(term: &Term, known: &[Option<i128>]) -> Self {
        let of = |term| Self::of(term, known);
        let call = |function, terms: &[Term]| {
            Compound::Call(function, terms.iter().map(|term| Self::of(term, known)).collect())
        };
        let compound = match &term.kind {
            TermKind::Int(int) => return Self::Int(*int),
            TermKind::Var(slot) => return known[*slot].map_or(Self::Var(*slot), Self::Int),
            TermKind::Cast(inner)
                if term.machine == Machine::Bool && !Range::FLAG.covers(inner.range) =>
            {
                Compound::Binary(Op::Ne, of(inner), Self::Int(0))
            }
            TermKind::Cast(inner) => return of(inner),
            TermKind::Not(inner) => Compound::Binary(Op::Eq, of(inner), Self::Int(0)),
            TermKind::Negate(inner) => Compound::Binary(Op::Sub, Self::Int(0), of(inner)),
            TermKind::Abs(inner) => Compound::Call(Function::Abs, vec![of(inner)]),
            TermKind::PowerOfTwo(inner) => Compound::Call(Function::PowerOfTwo, vec![of(inner)]),
            TermKind::Binary(op, left, right) => {
                let is_narrow = Range::U64.covers(left.range.join(right.range));
                return Self::binary(*op, of(left), of(right), is_narrow);
            }
            TermKind::If(parts) => match of(&parts[0]) {
                Self::Int(truth) => return of(&parts[if truth != 0 { 1 } else { 2 }]),
                condition => Compound::If(condition, of(&parts[1]), of(&parts[2])),
            },
            TermKind::Width(function, terms) => call(*function, terms),
            TermKind::HasWidth(function, terms, width) => {
                let found = call(*function, terms).folded();
                let raised = Compound::Binary(Op::Max, found, Self::Int(1)).folded();
                Compound::Binary(Op::Eq, raised, of(width))
            }
            TermKind::Query(query, slot) => Compound::Query(*query, *slot),
        };
        compound.folded()
    }

    /// Neither side of a division is negative, and both sides of `and` and `or` are 0 or 1.
    fn binary(op: Op, left: Self, right: Self, is_narrow: bool) -> Self {
        let is_power = |int: i128| int > 0 && int.count_ones() == 1;
        let compound = match (op, left.constant(), right.constant()) {
            (Op::And, Some(0), _) | (Op::And, _, Some(0)) => return Self::Int(0),
            (Op::Or, Some(1), _) | (Op::Or, _, Some(1)) => return Self::Int(1),
            (Op::And | Op::Mul, Some(1), _) | (Op::Or | Op::Add, Some(0), _) => return right,
            (Op::And | Op::Mul, _, Some(1)) | (Op::Or | Op::Add, _, Some(0)) => return left,
            (Op::Div, _, Some(by)) if is_power(by) => Compound::ShiftRight(left, by.ilog2()),
            (Op::Rem, _, Some(by)) if is_power(by) => Compound::Mask(left, by - 1),
            (Op::Div | Op::Rem, ..) if is_narrow => Compound::Narrow(op, left, right),
            _ => Compound::Binary(op, left, right),
        };
        compound.folded()
    }

    pub fn constant(&self) -> Option<i128> {
        if let Self::Int(int) = self { Some(*int) } else { None }
    }

    /// If this holds for just one value of a variable: the variable, and that value.
    pub fn key(&self) -> Option<(Slot, i128)> {
        let Self::Compound(compound) = self else { return None };
        match **compound {
            Compound::Binary(Op::Eq, Self::Var(slot), Self::Int(int)) => Some((slot, int)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn value(&self, frame: &impl Frame) -> i128 {
        match self {
            Self::Int(int) => *int,
            Self::Var(slot) => frame.number(*slot),
            Self::Compound(compound) => compound.value(frame),
        }
    }

    #[inline(always)]
    pub fn holds(&self, frame: &impl Frame) -> bool {
        self.value(frame) != 0
    }
}

impl Compound {
    fn folded(self) -> Calculation {
        self.constant().map_or_else(|| Calculation::Compound(self.into()), Calculation::Int)
    }

    /// A branch that is never taken may divide by zero or overflow, and is then left as it is.
    fn constant(&self) -> Option<i128> {
        match self {
            Self::Binary(op, left, right) | Self::Narrow(op, left, right) => {
                let (left, right) = (left.constant()?, right.constant()?);
                match op {
                    Op::Add => left.checked_add(right),
                    Op::Sub => left.checked_sub(right),
                    Op::Mul => left.checked_mul(right),
                    Op::Div | Op::Rem if right <= 0 => None,
                    _ => Some(op.apply(left, right)),
                }
            }
            Self::ShiftRight(value, by) => Some(value.constant()? >> by),
            Self::Mask(value, mask) => Some(value.constant()? & mask),
            Self::Call(function, arguments) => {
                let arguments = arguments.iter().map(Calculation::constant);
                let arguments = arguments.collect::<Option<Vec<_>>>()?;
                let is_safe = *function != Function::PowerOfTwo || (0..127).contains(&arguments[0]);
                is_safe.then(|| function.apply(&arguments))
            }
            Self::If(..) | Self::Query(..) => None,
        }
    }

    fn value(&self, frame: &impl Frame) -> i128 {
        match self {
            Self::Binary(Op::And, left, right) => (left.holds(frame) && right.holds(frame)).into(),
            Self::Binary(Op::Or, left, right) => (left.holds(frame) || right.holds(frame)).into(),
            Self::Binary(op, left, right) => op.apply(left.value(frame), right.value(frame)),
            Self::Narrow(op, left, right) => {
                let (left, right) = (left.value(frame) as u64, right.value(frame) as u64);
                (if *op == Op::Div { left / right } else { left % right }).into()
            }
            Self::ShiftRight(value, by) => value.value(frame) >> by,
            Self::Mask(value, mask) => value.value(frame) & mask,
            Self::If(condition, then, _) if condition.holds(frame) => then.value(frame),
            Self::If(_, _, otherwise) => otherwise.value(frame),
            Self::Call(function, arguments) => {
                let results = arguments.iter().map(|each| function.apply(&[each.value(frame)]));
                results.max().unwrap_or(0)
            }
            Self::Query(query, slot) => frame.ask(*query, *slot),
        }
    }
}
