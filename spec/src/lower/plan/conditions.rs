//! Plans what is sent on a condition: by selecting if it is a small number, and else by branching.

use super::planner::{Place, Planner};
use super::symbol::{Site, Symbol};
use crate::decl::{Kind, Otherwise, Type};
use crate::expr::{Expr, Op, Query};
use crate::lower::form::{Part, Step};
use crate::shape::Shape;

/// A type with more members than this costs more to read in vain than a branch does.
const MOST_SELECTED_FIELDS: usize = 8;
/// A field behind this many conditions in a row is unlikely enough for a branch to be foreseen.
const UNLIKELY_DEPTH: usize = 2;
/// Behind this many, it is left to the exact code.
const RARE_DEPTH: usize = 4;

/// Whether a type is read even where it may be absent, and then kept or dropped.
pub(super) fn is_selected(ty: &Type) -> bool {
    let is_small = |part: &&Type| match &part.kind {
        Kind::Named(decl, _) => decl.expanded_fields <= MOST_SELECTED_FIELDS,
        _ => true,
    };
    ty.shape.range().is_some() && ty.parts().iter().all(is_small)
}

impl Planner {
    pub fn conditional(
        &mut self,
        condition: &Expr,
        then: &Type,
        otherwise: &Otherwise,
        shape: &Shape,
        site: Site<'_>,
    ) -> Option<Symbol> {
        let mut condition = self.substitute(condition, site.frame)?;
        // A writer works each condition out from the value, so to it none is deep.
        let depth = if site.given.is_none() { self.depth(&condition) } else { 1 };
        if depth >= RARE_DEPTH && self.scope.range(&condition).truth().is_none() {
            self.guard(condition.not(), site.when)?;
            condition = Expr::Int(0);
        }
        let is_small = match otherwise {
            Otherwise::Type(other) => is_selected(then) && is_selected(other),
            _ => is_selected(then),
        };
        let may_branch = self.place == Place::Alone && *site.when == Expr::TRUE;
        let selects = is_small && !(may_branch && depth >= UNLIKELY_DEPTH);
        match self.scope.range(&condition).truth() {
            Some(true) => return self.if_true(then, otherwise, site),
            Some(false) => return self.if_false(otherwise, site),
            None if selects => return self.select(condition, then, otherwise, site),
            None => {}
        }
        let value = self.branch(&[condition, Expr::TRUE], shape, site, |this, arm| match arm {
            0 => this.if_true(then, otherwise, site),
            _ => this.if_false(otherwise, site),
        })?;
        if let (Some(Expr::Var(slot)), Otherwise::Number(0)) = (value.number(), otherwise) {
            self.depths.insert(*slot, depth);
        }
        Some(value)
    }

    /// How many conditions in a row must hold for this one to, counting itself.
    fn depth(&self, condition: &Expr) -> usize {
        let outer = match (condition, self.definitions.precondition(condition)) {
            (_, Some(precondition)) => self.depth(precondition),
            (Expr::Var(slot), None) => self.depths.get(slot).copied().unwrap_or(0),
            _ => 0,
        };
        outer + 1
    }

    fn if_true(&mut self, then: &Type, otherwise: &Otherwise, site: Site<'_>) -> Option<Symbol> {
        if !matches!(otherwise, Otherwise::Absent) {
            return self.ty(then, site);
        }
        let held = match site.given {
            Some(Symbol::Whole(optional)) => {
                Some(self.take(site.name, *optional, Part::Present)?)
            }
            Some(Symbol::Optional(present, held)) => {
                self.guard(present.clone(), site.when)?;
                Some(held.as_ref().clone())
            }
            Some(_) => return None,
            None => None,
        };
        let value = self.ty(then, Site { given: held.as_ref(), ..site })?;
        Some(Symbol::Optional(Expr::TRUE, value.into()))
    }

    fn if_false(&mut self, otherwise: &Otherwise, site: Site<'_>) -> Option<Symbol> {
        let value = match otherwise {
            Otherwise::Type(other) => return self.ty(other, site),
            Otherwise::Absent => Symbol::Absent,
            Otherwise::Number(number) => Symbol::Number(Expr::Int(*number)),
        };
        let is_same = match site.given {
            Some(Symbol::Whole(optional)) => Expr::Query(Query::Has, *optional).not(),
            Some(Symbol::Optional(present, _)) => present.clone().not(),
            Some(given) => given.number()?.clone().op(Op::Eq, value.number()?.clone()),
            None => Expr::TRUE,
        };
        self.guard(is_same, site.when).map(|()| value)
    }

    /// Plans both sides, each with a length of 0 unless it is taken.
    fn select(
        &mut self,
        condition: Expr,
        then: &Type,
        otherwise: &Otherwise,
        site: Site<'_>,
    ) -> Option<Symbol> {
        let condition = self.bind_condition(&format!("has_{}", site.name), condition)?;
        let when = self.simplify(&site.when.clone().op(Op::And, condition.clone()))?;
        let first = self.if_true(then, otherwise, Site { when: &when, ..site })?;
        let when = self.simplify(&site.when.clone().op(Op::And, condition.clone().not()))?;
        let second = self.if_false(otherwise, Site { when: &when, ..site })?;
        Some(match first {
            Symbol::Optional(_, held) => Symbol::Optional(condition, held),
            _ if site.given.is_some() => first,
            _ => {
                let value = condition.select(first.number()?.clone(), second.number()?.clone());
                Symbol::Number(self.bind(site.name, value)?)
            }
        })
    }

    pub fn choice(
        &mut self,
        alternatives: &[(Expr, Type)],
        shape: &Shape,
        site: Site<'_>,
    ) -> Option<Symbol> {
        let conditions = alternatives.iter().map(|(when, _)| self.substitute(when, site.frame));
        let conditions: Vec<Expr> = conditions.collect::<Option<_>>()?;
        self.branch(&conditions, shape, site, |this, index| {
            this.alternative(index, &alternatives[index].1, site)
        })
    }

    pub fn alternative(&mut self, index: usize, ty: &Type, site: Site<'_>) -> Option<Symbol> {
        let held = match site.given {
            Some(Symbol::Whole(choice)) => {
                Some(self.take(site.name, *choice, Part::Alternative(index))?)
            }
            Some(Symbol::Alternative(given, held)) if *given == index => Some(*held.clone()),
            Some(_) => return None,
            None => None,
        };
        let value = self.ty(ty, Site { given: held.as_ref(), ..site })?;
        Some(Symbol::Alternative(index, value.into()))
    }

    /// Takes the first arm whose condition holds. The last condition is true.
    fn branch(
        &mut self,
        conditions: &[Expr],
        shape: &Shape,
        site: Site<'_>,
        plan_arm: impl Fn(&mut Self, usize) -> Option<Symbol>,
    ) -> Option<Symbol> {
        // What is selected holds no branch, so all of this is present.
        debug_assert_eq!(*site.when, Expr::TRUE);
        let outer_ranges = self.scope.ranges.clone();
        let mut arms = Vec::new();
        for (index, condition) in conditions.iter().enumerate() {
            let holds = self.scope.condition(condition);
            match holds.constant() {
                Some(0) => continue,
                Some(_) if arms.is_empty() => return plan_arm(self, index),
                _ => {}
            }
            let block = self.block(|this| {
                this.scope.ranges.assume(condition, true);
                let value = plan_arm(this, index)?;
                Some(site.given.is_none().then(|| this.build(&value)))
            })?;
            let is_last = holds.constant().is_some();
            arms.push((holds, block));
            if is_last {
                break;
            }
            self.scope.ranges.assume(condition, false);
        }
        self.scope.ranges.restore(&outer_ranges);
        let (slot, value) = self.declare_result(site.name, shape);
        self.push(Step::Branch(site.given.is_none().then_some(slot), arms))?;
        Some(value)
    }
}
