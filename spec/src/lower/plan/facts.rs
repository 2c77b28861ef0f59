//! What a plan can prove about its variables, so that the fast path need not test it.

use crate::decl::Coding;
use crate::expr::{Expr, Function, Op, Slot};
use crate::range::{Range, Ranges};

/// An expression over no more combinations than this is simply tried on each.
const MOST_CASES: i128 = 4096;

/// `function(numbers) == width`, with the result raised to 1 if it is 0.
pub(super) struct WidthTest {
    pub function: Function,
    pub numbers: Vec<Expr>,
    pub width: Expr,
}

/// A test that implies `found == written`, and is the same wherever no clamp is at work.
pub(super) fn width_test(found: Expr, written: &Expr, ranges: &Ranges) -> Option<WidthTest> {
    let range = ranges.of(&found).ok()?;
    match written {
        Expr::Binary(op, inner, bound) => match (op, bound.as_ref()) {
            (Op::Sub, Expr::Int(_)) => width_test(found.op(Op::Add, *bound.clone()), inner, ranges),
            (Op::Min, Expr::Int(most)) if range.most <= *most => width_test(found, inner, ranges),
            (Op::Max, Expr::Int(1)) => match inner.as_ref() {
                Expr::Call(Function::BitLength, numbers)
                    if range.least >= 1 && range.most <= 64 =>
                {
                    Some(WidthTest {
                        function: Function::BitLength,
                        numbers: numbers.clone(),
                        width: found,
                    })
                }
                _ => None,
            },
            _ => None,
        },
        Expr::Call(Function::SignedWidth, numbers) if range.least >= 1 && range.most <= 63 => {
            Some(WidthTest {
                function: Function::SignedWidth,
                numbers: numbers.clone(),
                width: found,
            })
        }
        _ => None,
    }
}

/// The calculated variables of a plan, each with its expression.
#[derive(Default)]
pub(super) struct Definitions(pub Vec<(Slot, Expr)>);

impl Definitions {
    pub fn slot_of(&self, expr: &Expr) -> Option<Slot> {
        self.0.iter().find(|(_, other)| other == expr).map(|(slot, _)| *slot)
    }

    /// What a variable was defined as. Any other expression is its own definition.
    pub fn of<'a>(&'a self, expr: &'a Expr) -> &'a Expr {
        self.0.iter().find(|(slot, _)| *expr == Expr::Var(*slot)).map_or(expr, |(_, expr)| expr)
    }

    /// The condition without which another is sure to be false, if its definition shows one.
    pub fn precondition<'a>(&'a self, condition: &'a Expr) -> Option<&'a Expr> {
        match self.of(condition) {
            Expr::If(parts) if parts[2] == Expr::Int(0) => Some(&parts[0]),
            Expr::Binary(Op::And, first, _) => Some(first),
            _ => None,
        }
    }

    /// A condition, and each that it depends on in turn.
    pub fn chain<'a>(&'a self, condition: &'a Expr) -> impl Iterator<Item = &'a Expr> {
        std::iter::successors(Some(condition), |condition| self.precondition(condition))
    }

    /// The range of an expression, exactly if it comes from a few small numbers.
    pub fn range(&self, expr: &Expr, ranges: &Ranges) -> Option<Range> {
        let loose = ranges.of(expr).ok()?;
        let exact = self.by_cases(expr, ranges).filter(|&exact| loose.covers(exact));
        Some(exact.unwrap_or(loose))
    }

    fn by_cases(&self, expr: &Expr, ranges: &Ranges) -> Option<Range> {
        let mut budget = crate::limits::TERMS;
        let expr = self.expanded(expr, &mut budget)?;
        let mut slots = expr.slots();
        slots.sort_unstable();
        slots.dedup();
        let size = |slot: Slot| ranges.0[slot].most - ranges.0[slot].least + 1;
        let cases = slots.iter().try_fold(1i128, |cases, &slot| cases.checked_mul(size(slot)))?;
        let mut settled = ranges.clone();
        let results = (0..Some(cases).filter(|&cases| cases <= MOST_CASES)?).map(|mut case| {
            for &slot in &slots {
                settled.0[slot] = Range::only(ranges.0[slot].least + case % size(slot));
                case /= size(slot);
            }
            settled.of(&expr).ok()
        });
        results.reduce(|a, b| Some(a?.join(b?)))?
    }

    /// In terms of fields and of widths, which are small even when what they measure is not.
    fn expanded(&self, expr: &Expr, budget: &mut usize) -> Option<Expr> {
        *budget = budget.checked_sub(1)?;
        match self.of(expr) {
            definition if measures(definition) && matches!(expr, Expr::Var(_)) => {
                Some(expr.clone())
            }
            definition => definition.try_map(|operand| self.expanded(operand, budget)),
        }
    }

    /// An expression over one selected variable, as a selection between two expressions. The two
    /// can then be calculated before the condition is known.
    pub fn select_last(&self, expr: &Expr) -> Option<Expr> {
        let selected = |slot: Slot| match self.0.iter().find(|(other, _)| *other == slot) {
            Some((_, Expr::If(parts))) => Some((slot, parts)),
            _ => None,
        };
        let mut all = expr.slots().into_iter().filter_map(selected);
        let (slot, parts) = all.next().filter(|_| all.next().is_none())?;
        Some(
            parts[0]
                .clone()
                .select(replaced(expr, slot, &parts[1])?, replaced(expr, slot, &parts[2])?),
        )
    }

    /// Whether `number` is sure to fit a field, most often because the width came from it.
    pub fn fits(&self, number: &Expr, coding: Coding, width: &Expr, ranges: &Ranges) -> bool {
        let fits_least = |width: &Expr, ranges: &Ranges| match (ranges.of(width), ranges.of(number))
        {
            (Ok(widths), Ok(range)) => coding.range(widths.least).covers(range),
            _ => false,
        };
        let fits_either = match self.of(width) {
            Expr::If(parts) => {
                [(true, &parts[1]), (false, &parts[2])].into_iter().all(|(truth, width)| {
                    fits_least(width, &ranges.assuming(self.of(&parts[0]), truth))
                })
            }
            _ => false,
        };
        let is_measured = self.spare_bits(width, number).is_some_and(|spare| spare >= 0);
        fits_least(width, ranges) || fits_either || is_measured && coding != Coding::Unsigned
    }

    /// How many bits `width` surely has beyond those that `number` needs as two's complement.
    fn spare_bits(&self, width: &Expr, number: &Expr) -> Option<i128> {
        match self.of(width) {
            Expr::Call(Function::SignedWidth, numbers) if numbers.contains(number) => Some(0),
            Expr::Call(Function::BitLength, numbers) if numbers.contains(number) => Some(-1),
            Expr::Binary(op, inner, other) => match (op, other.as_ref()) {
                (Op::Add, Expr::Int(more)) => Some(self.spare_bits(inner, number)? + more),
                (Op::Sub, Expr::Int(fewer)) => Some(self.spare_bits(inner, number)? - fewer),
                (Op::Max, Expr::Int(_)) => self.spare_bits(inner, number),
                _ => None,
            },
            _ => None,
        }
    }
}

fn measures(expr: &Expr) -> bool {
    matches!(expr, Expr::Call(Function::BitLength | Function::SignedWidth, _))
        || expr.children().into_iter().any(measures)
}

fn replaced(expr: &Expr, slot: Slot, with: &Expr) -> Option<Expr> {
    if *expr == Expr::Var(slot) {
        Some(with.clone())
    } else {
        expr.try_map(|e| replaced(e, slot, with))
    }
}
