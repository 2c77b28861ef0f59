//! A plan in the making, and its steps that take no bits: variables, guards and canonical form.
//!
//! Throughout, `None` means that the type gets no plan, and `when` is the condition under which the
//! part that is being planned is present.

use std::collections::HashMap;

use super::facts::{Definitions, width_test};
use crate::decl::Coding;
use crate::expr::{Expr, Op, Slot};
use crate::lower::form::{Block, Build, Plain, Step};
use crate::lower::scope::Scope;
use crate::lower::term::{Machine, Term, TermKind};
use crate::range::Range;
use crate::shape::Shape;

/// A longer plan would cost more to compile than it saves.
const MOST_STEPS: usize = 600;

/// What a plan is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Alone,
    /// One of many in a row, with no branch if that can be helped.
    InWindow,
}

pub(super) struct Planner {
    pub scope: Scope,
    pub definitions: Definitions,
    pub place: Place,
    /// For the value of a branch that is 0 unless a condition holds, the depth of that condition.
    pub depths: HashMap<Slot, usize>,
    /// The latest field, if the next can join it: its condition, and where in their run it ends.
    pub run: Option<(Expr, i128)>,
    steps: Vec<Step<Field>>,
    step_count: usize,
}

/// One run of bits, before it is known how it will be loaded or stored.
#[derive(Clone)]
pub(super) struct Field {
    /// The variable that is read or written.
    pub slot: Slot,
    pub value: Term,
    pub coding: Coding,
    pub width: Term,
    /// The width, or 0 when the field is absent.
    pub length: Term,
    /// If the field is present, so are the fields of fixed width that take this many bits before it.
    pub offset: i128,
    /// Whether the value to be written is sure to fit.
    pub fits: bool,
}

/// The fields of a block that are outside its branches.
pub(super) fn fields(block: &Block<Field>) -> impl Iterator<Item = &Field> {
    block
        .steps
        .iter()
        .filter_map(|step| if let Step::Bits(field) = step { Some(field) } else { None })
}

impl Planner {
    pub fn new(net_version: u32, place: Place) -> Self {
        Self {
            scope: Scope::new(Some(net_version)),
            definitions: Definitions::default(),
            place,
            depths: HashMap::new(),
            run: None,
            steps: Vec::new(),
            step_count: 0,
        }
    }

    pub fn push(&mut self, step: Step<Field>) -> Option<()> {
        if matches!(step, Step::Branch(..) | Step::List(..)) {
            self.run = None;
        }
        self.steps.push(step);
        self.step_count += 1;
        (self.step_count <= MOST_STEPS).then_some(())
    }

    pub fn plain(&mut self, step: Plain) -> Option<()> {
        self.push(Step::Plain(step))
    }

    /// The steps that `plan` adds, as a block. What it assumes or defines is forgotten afterwards.
    pub fn block(
        &mut self,
        plan: impl FnOnce(&mut Self) -> Option<Option<Build>>,
    ) -> Option<Block<Field>> {
        let outer_steps = std::mem::take(&mut self.steps);
        let outer_ranges = self.scope.ranges.clone();
        let outer_definitions = self.definitions.0.len();
        self.run = None;
        let value = plan(self)?;
        self.scope.ranges.restore(&outer_ranges);
        self.definitions.0.truncate(outer_definitions);
        Some(Block { steps: std::mem::replace(&mut self.steps, outer_steps), value })
    }

    pub fn simplify(&self, expr: &Expr) -> Option<Expr> {
        self.scope.ranges.simplify(expr)
    }

    fn exact_range(&self, expr: &Expr) -> Option<Range> {
        self.definitions.range(expr, &self.scope.ranges)
    }

    pub fn guard(&mut self, condition: Expr, when: &Expr) -> Option<()> {
        let holds =
            if *when == Expr::TRUE { condition } else { when.clone().not().op(Op::Or, condition) };
        let holds = self.simplify(&holds)?;
        if let Some(always) = self.exact_range(&holds)?.truth() {
            return always.then_some(());
        }
        self.plain(Plain::Guard(self.scope.condition(&holds)))?;
        self.scope.ranges.assume(&holds, true);
        Some(())
    }

    pub fn canonical(&mut self, found: Expr, written: Expr, when: &Expr) -> Option<()> {
        let holds = when.clone().not().op(Op::Or, found.clone().op(Op::Eq, written.clone()));
        if self.exact_range(&holds)?.truth() == Some(true) {
            return Some(());
        }
        let test = width_test(found, &written, &self.scope.ranges).filter(|_| *when == Expr::TRUE);
        let Some(test) = test else {
            return self.plain(Plain::Canonical(self.scope.condition(&holds)));
        };
        let numbers = self.scope.numbers(&test.numbers);
        let kind = TermKind::HasWidth(test.function, numbers, self.scope.small(&test.width).into());
        self.plain(Plain::Canonical(Term { kind, machine: Machine::Bool, range: Range::FLAG }))
    }

    /// The expression without its upper clamps, each of which becomes a guard.
    pub fn unclamped(&mut self, expr: &Expr, when: &Expr) -> Option<Expr> {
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
    pub fn bind(&mut self, name: &str, expr: Expr) -> Option<Expr> {
        match self.simplify(&expr)? {
            constant @ Expr::Int(_) => Some(constant),
            expr => self.variable(name, expr).map(Expr::Var),
        }
    }

    pub fn bind_condition(&mut self, name: &str, condition: Expr) -> Option<Expr> {
        let is_bool = self.scope.is_bool(&condition);
        self.bind(name, if is_bool { condition } else { condition.op(Op::Ne, Expr::Int(0)) })
    }

    pub fn variable(&mut self, name: &str, expr: Expr) -> Option<Slot> {
        let expr = self.simplify(&expr)?;
        if let Expr::Var(slot) = expr {
            return Some(slot);
        }
        if let Some(slot) = self.definitions.slot_of(&expr) {
            return Some(slot);
        }
        let is_bool = self.scope.is_bool(&expr);
        let shape = if is_bool { Shape::Flag } else { Shape::Int(self.exact_range(&expr)?) };
        let slot = self.scope.declare(name, shape);
        self.plain(Plain::Let(slot, self.scope.definition(slot, &expr)))?;
        self.definitions.0.push((slot, expr));
        Some(slot)
    }
}
