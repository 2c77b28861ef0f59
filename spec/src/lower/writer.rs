//! Lowers a type's exact writer: the caller's numbers are checked, then members go out in order.

use super::form::{Part, Take, WriteStep, Writer};
use super::reader::whole;
use super::scope::{Scope, as_passed, within};
use super::term::Term;
use crate::decl::{Coding, Decl, End, Kind, Otherwise, Role, Type};
use crate::expr::{Expr, Op, Query, Slot};
use crate::range::Range;
use crate::shape::Shape;

impl Writer {
    pub fn of(decl: &Decl) -> Self {
        let mut lowering = Lowering { scope: Scope::of(decl, None), steps: Vec::new() };
        let value = lowering.take_value(decl);
        for index in 0..decl.members.len() {
            lowering.member(decl, index);
        }
        let streamed = decl.final_list().filter(|_| decl.given().len() == 1);
        let streamed = streamed.map(|index| decl.slot(index));
        Self { variables: lowering.scope.variables, value, steps: lowering.steps, streamed }
    }
}

struct Lowering {
    scope: Scope,
    steps: Vec<WriteStep>,
}

impl Lowering {
    /// Binds the members that the caller gives, and gives the variable that they come from.
    fn take_value(&mut self, decl: &Decl) -> Slot {
        let value = match decl.result {
            Some(result) => decl.slot(result),
            None => self.scope.declare("record", decl.shape.clone()),
        };
        for (field, index) in decl.given().into_iter().enumerate() {
            let member = &decl.members[index];
            let slot = decl.slot(index);
            self.scope.reshape(slot, as_passed(&member.shape));
            if slot != value {
                let take = Take { slot, of: value, part: Part::Field(field) };
                self.steps.push(WriteStep::Take(take, member.clause.clone()));
            }
            self.check_range(slot, &member.clause);
        }
        value
    }

    /// The checker's proofs hold only for numbers within their ranges.
    fn check_range(&mut self, slot: Slot, clause: &str) {
        if let Some(unchecked) = self.scope.variables[slot].shape.range() {
            let condition = within(&Expr::Var(slot), self.scope.ranges.0[slot]);
            self.require(self.scope.test(slot, unchecked, &condition), clause);
        }
    }

    fn require(&mut self, holds: Term, clause: &str) {
        if holds.constant() != Some(1) {
            self.steps.push(WriteStep::Require(holds, clause.to_owned()));
        }
    }

    fn require_that(&mut self, condition: &Expr, clause: &str) {
        self.require(self.scope.condition(condition), clause);
    }

    fn member(&mut self, decl: &Decl, index: usize) {
        let member = &decl.members[index];
        let slot = decl.slot(index);
        let mut untested = self.scope.ranges.0[slot];
        match &member.role {
            Role::Let(value) if decl.result == Some(index) => {
                self.require_that(&Expr::Var(slot).op(Op::Eq, value.clone()), &member.clause);
            }
            Role::Let(value) => {
                untested = self.scope.range(value);
                self.define(slot, value);
            }
            Role::Field { ty, written } => {
                if let Some(written) = written {
                    self.define(slot, written);
                    self.check_range(slot, &member.clause);
                }
                self.write(ty, slot, &member.clause);
            }
        }
        if let Some(rule) = &member.rule {
            self.require(self.scope.test(slot, untested, rule), &member.rule_clause);
        }
    }

    fn define(&mut self, slot: Slot, value: &Expr) {
        self.scope.reshape(slot, self.scope.shape(value));
        self.steps.push(WriteStep::Let(slot, self.scope.definition(slot, value)));
    }

    /// Writes a variable as a `ty`.
    fn write(&mut self, ty: &Type, slot: Slot, clause: &str) {
        let value = Expr::Var(slot);
        let step = match &ty.kind {
            Kind::Flag => {
                self.require_that(&within(&value, Range::FLAG), clause);
                WriteStep::Flag(self.scope.condition(&value), clause.into())
            }
            Kind::Int(coding, width) => {
                let width = self.scope.small(width);
                WriteStep::Int(*coding, self.scope.term(&value), width, clause.into())
            }
            Kind::Float(precision) => {
                let bits = self.take(slot, Part::Bits, clause);
                let bits = self.scope.term(&Expr::Var(bits));
                let width = self.scope.small(&Expr::Int(precision.bits().into()));
                WriteStep::Int(Coding::Unsigned, bits, width, clause.into())
            }
            Kind::Named(decl, arguments) => {
                self.check_passable(decl, &value);
                let arguments = arguments.iter().map(|a| self.scope.small(a)).collect();
                WriteStep::Call(decl.clone(), whole(&self.scope, slot), arguments)
            }
            Kind::Array(item, _) => self.each(item, slot, clause),
            Kind::List { item, end, .. } => return self.list(item, end, slot, clause),
            Kind::Sized { length: ty, inner } => {
                let inner = self.nested(|this| this.write(inner, slot, clause));
                let length = self.scope.declare("length", Shape::Int(Range::unsigned(63)));
                let prefix = self.nested(|this| this.write(ty, length, clause));
                WriteStep::Sized { inner, length, prefix }
            }
            Kind::Optional(inner) => {
                let is_present = Expr::Query(Query::Has, slot);
                self.steps.push(WriteStep::Flag(self.scope.condition(&is_present), clause.into()));
                let present = |this: &mut Self| this.write_part(inner, slot, Part::Present, clause);
                return self.branch(&is_present, present, |_| ());
            }
            Kind::If(condition, then, otherwise) => {
                return self.conditional(condition, then, otherwise, slot, clause);
            }
            Kind::OneOf(alternatives) => return self.choice(alternatives, 0, slot, clause),
            Kind::AsFirst(first) => {
                return self.write_part(first, slot, Part::Alternative(0), clause);
            }
            Kind::Meant(_, plain) => return self.write(plain, slot, clause),
        };
        self.steps.push(step);
    }

    fn list(&mut self, item: &Type, end: &End, slot: Slot, clause: &str) {
        if let End::Count(count) = end {
            self.steps.push(WriteStep::Count(slot, self.scope.term(count), clause.into()));
        }
        let each = self.each(item, slot, clause);
        self.steps.push(each);
        if let (End::Until(last), Some((field, ty))) = (end, item.first_field()) {
            let sentinel = self.scope.declare("sentinel", Shape::Int(Range::only(*last)));
            self.define(sentinel, &Expr::Int(*last));
            self.write(ty, sentinel, &field.clause);
        }
    }

    /// A number that is too wide to be passed to a type's writer is refused as that would refuse it.
    fn check_passable(&mut self, decl: &Decl, value: &Expr) {
        if let (Some(passable), Some(result)) = (as_passed(&decl.shape).range(), decl.result) {
            self.require_that(&within(value, passable), &decl.members[result].clause);
        }
    }

    fn take(&mut self, of: Slot, part: Part, clause: &str) -> Slot {
        let whole = &self.scope.variables[of];
        let name = match part {
            Part::Alternative(index) => whole.shape.part_name(index).to_owned(),
            Part::Bits => format!("{}_bits", whole.name),
            _ => format!("{}_value", whole.name),
        };
        let slot = self.scope.declare(&name, as_passed(&part.shape_in(&whole.shape)));
        self.steps.push(WriteStep::Take(Take { slot, of, part }, clause.into()));
        slot
    }

    fn write_part(&mut self, ty: &Type, of: Slot, part: Part, clause: &str) {
        let slot = self.take(of, part, clause);
        self.write(ty, slot, clause);
    }

    fn each(&mut self, ty: &Type, of: Slot, clause: &str) -> WriteStep {
        let item = self.scope.declare("item", as_passed(&ty.shape));
        let steps = self.nested(|this| this.write(ty, item, clause));
        WriteStep::Each { item, of, steps }
    }

    fn conditional(
        &mut self,
        condition: &Expr,
        then: &Type,
        otherwise: &Otherwise,
        slot: Slot,
        clause: &str,
    ) {
        let then = |this: &mut Self| match otherwise {
            Otherwise::Absent => this.write_part(then, slot, Part::Present, clause),
            _ => this.write(then, slot, clause),
        };
        self.branch(condition, then, |this| match otherwise {
            Otherwise::Absent => this.require_that(&Expr::Query(Query::Has, slot).not(), clause),
            Otherwise::Number(number) => {
                this.require_that(&Expr::Var(slot).op(Op::Eq, Expr::Int(*number)), clause);
            }
            Otherwise::Type(other) => this.write(other, slot, clause),
        });
    }

    fn choice(&mut self, alternatives: &[(Expr, Type)], index: usize, slot: Slot, clause: &str) {
        let (condition, ty) = &alternatives[index];
        self.branch(
            condition,
            |this| this.write_part(ty, slot, Part::Alternative(index), clause),
            |this| this.choice(alternatives, index + 1, slot, clause),
        );
    }

    fn branch(
        &mut self,
        condition: &Expr,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let holds = self.scope.condition(condition);
        match holds.constant() {
            Some(0) => otherwise(self),
            Some(_) => then(self),
            None => {
                let then = self.nested(|this| {
                    this.scope.ranges.assume(condition, true);
                    then(this);
                });
                let otherwise = self.nested(|this| {
                    this.scope.ranges.assume(condition, false);
                    otherwise(this);
                });
                self.steps.push(WriteStep::If(holds, then, otherwise));
            }
        }
    }

    /// The steps of an inner block. What is assumed within it is forgotten afterwards.
    fn nested(&mut self, lower: impl FnOnce(&mut Self)) -> Vec<WriteStep> {
        let outer_steps = std::mem::take(&mut self.steps);
        let outer_ranges = self.scope.ranges.clone();
        lower(self);
        self.scope.ranges.restore(&outer_ranges);
        std::mem::replace(&mut self.steps, outer_steps)
    }
}
