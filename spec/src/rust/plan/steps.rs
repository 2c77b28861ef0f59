//! Plans the steps that take no bits: guards, tests of canonical form, and variables.

use super::{Plan, Step};
use crate::expr::{Expr, Op, Slot};
use crate::range::Range;
use crate::rust::facts::width_test;
use crate::shape::Shape;

impl Plan {
    fn range(&self, expr: &Expr) -> Option<Range> {
        self.definitions.range(expr, &self.variables.ranges)
    }

    pub(super) fn guard(&mut self, condition: Expr, when: &Expr) -> Option<()> {
        let holds =
            if *when == Expr::TRUE { condition } else { when.clone().not().op(Op::Or, condition) };
        let holds = self.variables.ranges.simplify(&holds)?;
        match self.range(&holds)?.truth() {
            Some(always) => always.then_some(()),
            None => {
                self.steps.push(Step::Guard(self.variables.condition(&holds)));
                self.variables.ranges.assume(&holds, true);
                Some(())
            }
        }
    }

    pub(super) fn canonical(&mut self, found: Expr, written: Expr, when: &Expr) -> Option<()> {
        let test = width_test(found.clone(), &written, &self.variables.ranges)
            .filter(|_| *when == Expr::TRUE);
        let holds = when.clone().not().op(Op::Or, found.op(Op::Eq, written));
        if self.range(&holds)?.truth() != Some(true) {
            let code = test.map_or_else(
                || self.variables.condition(&holds),
                |test| self.variables.width_test(&test),
            );
            self.steps.push(Step::Canonical(code));
        }
        Some(())
    }

    /// The expression without its upper clamps, each of which becomes a guard.
    pub(super) fn unclamped(&mut self, expr: &Expr, when: &Expr) -> Option<Expr> {
        match expr.try_map(|operand| self.unclamped(operand, when))? {
            Expr::Binary(Op::Min, value, most)
                if matches!(*most, Expr::Int(_)) && *when == Expr::TRUE =>
            {
                let value = self.bind("unclamped", *value)?;
                self.guard(value.clone().op(Op::Le, *most), when).map(|()| value)
            }
            expr => Some(expr),
        }
    }

    /// A constant or a variable with the value of `expr`, so that it is calculated once.
    pub(super) fn bind(&mut self, name: &str, expr: Expr) -> Option<Expr> {
        match self.variables.ranges.simplify(&expr)? {
            constant @ Expr::Int(_) => Some(constant),
            expr => self.variable(name, expr).map(Expr::Var),
        }
    }

    pub(super) fn bind_condition(&mut self, name: &str, condition: Expr) -> Option<Expr> {
        let is_bool = self.variables.is_bool(&condition);
        self.bind(name, if is_bool { condition } else { condition.op(Op::Ne, Expr::Int(0)) })
    }

    pub(super) fn variable(&mut self, name: &str, expr: Expr) -> Option<Slot> {
        let expr = self.variables.ranges.simplify(&expr)?;
        if let Expr::Var(slot) = expr {
            return Some(slot);
        }
        if let Some(slot) = self.definitions.slot_of(&expr) {
            return Some(slot);
        }
        let shape = if self.variables.is_bool(&expr) {
            Shape::Flag
        } else {
            Shape::Int(self.range(&expr)?)
        };
        let slot = self.variables.declare(name, shape);
        let variable = &self.variables.all[slot];
        let value = self.variables.emit(&expr, variable.machine);
        let code = format!("let {}: {} = {value};", variable.ident, variable.machine.name());
        self.steps.push(Step::Let(code));
        self.definitions.0.push((slot, expr));
        Some(slot)
    }
}
