//! What an expression can be, given what its names can be.
//!
//! Ranges are how the checker proves that no calculation overflows, and how the generator picks
//! machine types and folds constants.

use std::fmt;

use crate::expr::{Expr, Function, Op, Query};
use crate::limits;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub least: i128,
    pub most: i128,
}

impl Range {
    pub const FLAG: Self = Self::new(0, 1);
    pub const U32: Self = Self::unsigned(32);
    pub const U64: Self = Self::unsigned(64);
    pub const I64: Self = Self::signed(64);

    pub const fn new(least: i128, most: i128) -> Self {
        Self { least, most }
    }

    pub const fn only(value: i128) -> Self {
        Self::new(value, value)
    }

    pub const fn unsigned(width: i128) -> Self {
        Self::new(0, (1 << width) - 1)
    }

    pub const fn signed(width: i128) -> Self {
        Self::new(-(1 << width >> 1), (1 << width >> 1) - 1)
    }

    pub fn single(self) -> Option<i128> {
        (self.least == self.most).then_some(self.least)
    }

    pub fn holds(self, value: i128) -> bool {
        self.least <= value && value <= self.most
    }

    pub fn covers(self, other: Self) -> bool {
        self.holds(other.least) && self.holds(other.most)
    }

    pub fn join(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    /// The range of the narrowest integer type that holds this one.
    pub fn storage(self) -> Option<Self> {
        let types = [8, 16, 32, 64].map(|width| [Self::unsigned(width), Self::signed(width)]);
        types.into_iter().flatten().find(|whole| whole.covers(self))
    }

    /// As a condition: whether it always holds or never does, if that is known.
    pub fn truth(self) -> Option<bool> {
        match self.single() {
            Some(0) => Some(false),
            _ => (!self.holds(0)).then_some(true),
        }
    }

    fn of_truth(truth: Option<bool>) -> Self {
        truth.map_or(Self::FLAG, |truth| Self::only(truth.into()))
    }

    /// The part that stands in relation `op` to some value of `other`. Never empty.
    fn narrowed(self, op: Op, other: Self) -> Self {
        let Self { mut least, mut most } = self;
        match op {
            Op::Eq => {
                least = least.max(other.least);
                most = most.min(other.most);
            }
            Op::Ne if other.single() == Some(least) => least += 1,
            Op::Ne if other.single() == Some(most) => most -= 1,
            Op::Lt => most = most.min(other.most - 1),
            Op::Le => most = most.min(other.most),
            Op::Gt => least = least.max(other.least + 1),
            Op::Ge => least = least.max(other.least),
            _ => {}
        }
        if least <= most { Self::new(least, most) } else { self }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.single() {
            Some(value) => write!(f, "{value}"),
            None => write!(f, "{} to {}", self.least, self.most),
        }
    }
}

/// The range of each slot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ranges(pub Vec<Range>);

impl Ranges {
    /// Fails, saying why, if the expression cannot be evaluated for some values of its names.
    pub fn of(&self, expr: &Expr) -> Result<Range, String> {
        let range = match expr {
            Expr::Int(value) => Range::only(*value),
            Expr::Var(slot) => self.0[*slot],
            Expr::Binary(op, left, right) => binary(*op, self.of(left)?, self.of(right)?)?,
            Expr::If(parts) => {
                let then = self.of(&parts[1])?;
                let otherwise = self.of(&parts[2])?;
                match self.of(&parts[0])?.truth() {
                    Some(true) => then,
                    Some(false) => otherwise,
                    None => then.join(otherwise),
                }
            }
            Expr::Call(function, arguments) => {
                let arguments: Result<Vec<_>, _> = arguments.iter().map(|a| self.of(a)).collect();
                call(*function, &arguments?)?
            }
            Expr::Query(Query::Has | Query::Finite | Query::Is(_), _) => Range::FLAG,
            Expr::Query(Query::Field { bits, is_signed: true, .. }, _) => {
                Range::signed((*bits).into())
            }
            Expr::Query(Query::Field { bits, .. }, _) => Range::unsigned((*bits).into()),
            Expr::Query(Query::Len, _) => Range::U32,
            Expr::Query(Query::BitLength, _) => Range::new(0, 64),
            Expr::Query(Query::SignedWidth, _) => Range::new(0, 65),
        };
        let allowed = Range::signed((limits::MAGNITUDE_BITS + 1).into());
        if allowed.covers(range) { Ok(range) } else { Err(too_large()) }
    }

    /// Narrows the names that `condition` compares, now that its truth is known.
    pub fn assume(&mut self, condition: &Expr, truth: bool) {
        match (condition, truth) {
            (Expr::Call(Function::Not, operand), _) => self.assume(&operand[0], !truth),
            (Expr::Binary(Op::And, left, right), true)
            | (Expr::Binary(Op::Or, left, right), false) => {
                self.assume(left, truth);
                self.assume(right, truth);
            }
            (Expr::Var(_), _) => self.assume(&condition.clone().op(Op::Ne, Expr::Int(0)), truth),
            (Expr::Binary(op, left, right), _) => {
                if let (Some(negated), Expr::Var(slot), Ok(other)) =
                    (op.negated(), left.as_ref(), self.of(right))
                {
                    self.0[*slot] =
                        self.0[*slot].narrowed(if truth { *op } else { negated }, other);
                }
            }
            _ => {}
        }
    }

    pub fn assuming(&self, condition: &Expr, truth: bool) -> Self {
        let mut narrowed = self.clone();
        narrowed.assume(condition, truth);
        narrowed
    }

    /// Forgets what was assumed of the names that an earlier copy has.
    pub fn restore(&mut self, earlier: &Self) {
        self.0[..earlier.0.len()].copy_from_slice(&earlier.0);
    }

    /// An equal expression without the parts that the ranges settle.
    pub fn simplify(&self, expr: &Expr) -> Option<Expr> {
        if let Some(value) = self.of(expr).ok()?.single() {
            return Some(Expr::Int(value));
        }
        Some(match expr.try_map(|operand| self.simplify(operand))? {
            Expr::Binary(op, left, right) => {
                let a = self.of(&left).ok()?;
                let b = self.of(&right).ok()?;
                if is_neutral(op, a, b) {
                    *left
                } else if !matches!(op, Op::Sub | Op::Div | Op::Rem) && is_neutral(op, b, a) {
                    *right
                } else {
                    Expr::Binary(op, left, right)
                }
            }
            Expr::If(parts) => {
                let [condition, then, otherwise] = *parts;
                match self.of(&condition).ok()?.truth() {
                    Some(true) => then,
                    Some(false) => otherwise,
                    None => condition.select(then, otherwise),
                }
            }
            other => other,
        })
    }
}

/// Whether `a op b` is always just `a`.
fn is_neutral(op: Op, a: Range, b: Range) -> bool {
    match op {
        Op::Add | Op::Sub => b.single() == Some(0),
        Op::Mul | Op::Div => b.single() == Some(1),
        Op::Rem => a.most < b.least,
        Op::Min => a.most <= b.least,
        Op::Max => a.least >= b.most,
        Op::And => Range::FLAG.covers(a) && b.truth() == Some(true),
        Op::Or => Range::FLAG.covers(a) && b.truth() == Some(false),
        _ => false,
    }
}

fn too_large() -> String {
    format!("this calculation can pass the limit of 2^{}", limits::MAGNITUDE_BITS)
}

fn binary(op: Op, a: Range, b: Range) -> Result<Range, String> {
    let corners = [(a.least, b.least), (a.least, b.most), (a.most, b.least), (a.most, b.most)];
    Ok(match op {
        Op::Div | Op::Rem if a.least < 0 => {
            return Err(format!("what is divided must not be negative, but it can be {a}"));
        }
        Op::Div | Op::Rem if b.least <= 0 => {
            return Err(format!("a divisor must be above zero, but this one can be {b}"));
        }
        Op::Mul if corners.iter().any(|&(x, y)| x.checked_mul(y).is_none()) => {
            return Err(too_large());
        }
        Op::Rem if a.most < b.least => a,
        Op::Rem if a.single().and(b.single()).is_none() => Range::new(0, a.most.min(b.most - 1)),
        Op::Eq | Op::Ne if a.most < b.least || b.most < a.least => {
            Range::only((op == Op::Ne).into())
        }
        Op::Eq | Op::Ne if a.single().and(b.single()).is_none() => Range::FLAG,
        Op::And | Op::Or => {
            let deciding = Some(op == Op::Or);
            let decided = a.truth() == deciding || b.truth() == deciding;
            Range::of_truth(if decided { deciding } else { a.truth().and(b.truth()) })
        }
        // What is left rises or falls steadily with each operand, so its extremes are at corners.
        _ => {
            let [p, q, r, s] = corners.map(|(x, y)| Range::only(op.apply(x, y)));
            p.join(q).join(r).join(s)
        }
    })
}

fn call(function: Function, arguments: &[Range]) -> Result<Range, String> {
    let first = arguments[0];
    let at = |pick: fn(Range) -> i128| {
        function.apply(&arguments.iter().map(|&range| pick(range)).collect::<Vec<_>>())
    };
    Ok(match function {
        Function::Not => Range::of_truth(first.truth().map(|truth| !truth)),
        Function::PowerOfTwo if first.least < 0 => {
            return Err(format!("an exponent must not be negative, but this one can be {first}"));
        }
        Function::PowerOfTwo if first.most >= limits::MAGNITUDE_BITS.into() => {
            return Err(too_large());
        }
        Function::BitLength | Function::SignedWidth
            if !arguments.iter().all(|&a| Range::U64.covers(a) || Range::I64.covers(a)) =>
        {
            return Err("only the width of a number that fits 64 bits can be taken".into());
        }
        _ => Range::new(
            at(|range| 0.clamp(range.least, range.most)),
            at(|range| range.least).max(at(|range| range.most)),
        ),
    })
}
