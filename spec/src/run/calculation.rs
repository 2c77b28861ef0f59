//! Terms as the machine works them out: constants folded, and divisions made cheap.

use super::machine::Machine;
use super::tape::Variable;
use crate::expr::{Function, Op, Query, Slot};
use crate::lower::{self, Term, TermKind};
use crate::range::Range;

#[derive(Debug)]
pub(super) enum Calculation {
    Int(i128),
    Var(Slot),
    /// A variable compared with a number: the result if it is less, if equal, and if greater.
    Compare(Slot, i64, [bool; 3]),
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
                if term.machine == lower::Machine::Bool && !Range::FLAG.covers(inner.range) =>
            {
                return Self::binary(Op::Ne, of(inner), Self::Int(0), false);
            }
            TermKind::Cast(inner) => return of(inner),
            TermKind::Not(inner) => return Self::binary(Op::Eq, of(inner), Self::Int(0), false),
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
            // Only of what is absent is anything known.
            TermKind::Query(query, slot) if known[*slot].is_some() => {
                return Self::Int((*query == Query::Finite).into());
            }
            TermKind::Query(query, slot) => Compound::Query(*query, *slot),
        };
        compound.folded()
    }

    /// Neither side of a division is negative, and both sides of `and` and `or` are 0 or 1.
    fn binary(op: Op, left: Self, right: Self, is_narrow: bool) -> Self {
        if let (Self::Var(slot), Self::Int(int), Some(_)) = (&left, &right, op.negated())
            && let Ok(int) = i64::try_from(*int)
        {
            return Self::Compare(*slot, int, [-1, 0, 1].map(|sign| op.apply(sign, 0) != 0));
        }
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
        match *self {
            Self::Compare(slot, int, [false, true, false]) => Some((slot, int.into())),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn value(&self, variables: &[Variable], machine: &Machine<'_>) -> i128 {
        match self {
            Self::Int(int) => *int,
            Self::Var(slot) => variables[*slot].value,
            Self::Compare(slot, int, results) => {
                let order = variables[*slot].value.cmp(&(*int).into());
                results[(order as isize + 1) as usize].into()
            }
            Self::Compound(compound) => compound.value(variables, machine),
        }
    }

    #[inline(always)]
    pub fn holds(&self, variables: &[Variable], machine: &Machine<'_>) -> bool {
        self.value(variables, machine) != 0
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

    fn value(&self, variables: &[Variable], machine: &Machine<'_>) -> i128 {
        let of = |operand: &Calculation| operand.value(variables, machine);
        match self {
            Self::Binary(Op::And, left, right) => (of(left) != 0 && of(right) != 0).into(),
            Self::Binary(Op::Or, left, right) => (of(left) != 0 || of(right) != 0).into(),
            Self::Binary(op, left, right) => op.apply(of(left), of(right)),
            Self::Narrow(Op::Div, left, right) => (of(left) as u64 / of(right) as u64).into(),
            Self::Narrow(_, left, right) => (of(left) as u64 % of(right) as u64).into(),
            Self::ShiftRight(value, by) => of(value) >> by,
            Self::Mask(value, mask) => of(value) & mask,
            Self::If(condition, then, _) if of(condition) != 0 => of(then),
            Self::If(_, _, otherwise) => of(otherwise),
            Self::Call(function, arguments) => {
                arguments.iter().map(|each| function.apply(&[of(each)])).max().unwrap_or(0)
            }
            Self::Query(query, slot) => machine.ask(*query, variables[*slot].value as usize),
        }
    }
}
