//! Plans the runs of bits.

use super::fetch::LOADED_BITS;
use super::planner::{Field, Place, Planner};
use super::symbol::{Site, Symbol};
use crate::decl::Coding;
use crate::expr::{Expr, Function, Op};
use crate::lower::form::Step;
use crate::range::Range;
use crate::shape::Shape;

impl Planner {
    /// Leaves an array to the exact code where the data makes its items unusually wide.
    pub fn limit_width(&mut self, width: Expr, when: &Expr) -> Option<()> {
        let width = self.bind("width", width)?;
        let widths = self.scope.range(&width);
        // Two items fit one word, and in a window so does a header beside them.
        let common = if self.place == Place::InWindow { 24 } else { 28 };
        if widths.least < common && common < widths.most {
            self.guard(width.op(Op::Le, Expr::Int(common)), when)?;
        }
        Some(())
    }

    /// One run of bits, and its value. With no coding it is a flag.
    pub fn field(&mut self, coding: Option<Coding>, width: Expr, site: Site<'_>) -> Option<Expr> {
        let width = self.bind("width", width)?;
        let widths = self.scope.range(&width);
        let shape = coding.map_or(Shape::Flag, |c| Shape::Int(c.range(widths.most.clamp(0, 64))));
        let coding = coding.unwrap_or(Coding::Unsigned);
        if !Range::new((coding != Coding::Unsigned).into(), 64).covers(widths) {
            return None;
        }
        let (slot, fits) = match site.given {
            Some(Symbol::Number(value) | Symbol::Float(_, value)) => {
                let sent = site.when.clone().select(value.clone(), all_zeros(coding, &width));
                let fits = self.definitions.fits(value, coding, &width, &self.scope.ranges);
                (self.variable(site.name, sent)?, fits)
            }
            Some(_) => return None,
            None => (self.scope.declare(site.name, shape), false),
        };
        let length = self.simplify(&site.when.clone().select(width.clone(), Expr::Int(0)))?;
        // A length that is one of two constants is worth knowing as such.
        let defined = self.scope.small(self.definitions.of(&length));
        let length = if defined.either().is_some() { defined } else { self.scope.small(&length) };
        let offset = self.join_run(site.when, widths);
        let value = self.scope.term(&Expr::Var(slot));
        let width = self.scope.small(&width);
        self.push(Step::Bits(Field { slot, value, coding, width, length, offset, fits }))?;
        Some(Expr::Var(slot))
    }

    /// A field that is present only if the one before it is has a fixed offset from that one, so
    /// a reader need not move between them. Gives the offset from the first of such a run.
    fn join_run(&mut self, when: &Expr, widths: Range) -> i128 {
        let width = widths.single().filter(|&width| width > 0 && *when != Expr::TRUE);
        let follows = |(before, end): &(Expr, i128)| {
            let fits_word = width.is_some_and(|width| end + width <= LOADED_BITS);
            fits_word && self.definitions.chain(when).any(|condition| condition == before)
        };
        let offset = self.run.take().filter(follows).map_or(0, |(_, end)| end);
        self.run = width.map(|width| (when.clone(), offset + width));
        offset
    }
}

/// The number that has no set bits. An absent field must add none, whatever its value is.
fn all_zeros(coding: Coding, width: &Expr) -> Expr {
    if coding != Coding::Biased {
        return Expr::Int(0);
    }
    let half = Expr::Call(Function::PowerOfTwo, vec![width.clone().op(Op::Sub, Expr::Int(1))]);
    Expr::Int(0).op(Op::Sub, half)
}
