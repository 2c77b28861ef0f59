//! Lowers a type's exact reader: members from top to bottom, then the tests of canonical form.

use super::form::{Build, End, List, Read, ReadKind, ReadStep, Reader, Sentinel};
use super::scope::Scope;
use super::term::Term;
use crate::decl::{self, Decl, Kind, Otherwise, Role, Type};
use crate::expr::{Expr, Op};
use crate::range::Range;
use crate::shape::Shape;

impl Reader {
    /// With a network version, whatever depends on it is settled.
    pub fn of(decl: &Decl, net_version: Option<u32>) -> Self {
        let scope = Scope::of(decl, net_version);
        let mut steps = Vec::new();
        let mut canonical_tests = Vec::new();
        for (index, member) in decl.members.iter().enumerate() {
            let slot = decl.slot(index);
            let clause = member.clause.clone();
            let mut is_blamed = false;
            let mut own = vec![match &member.role {
                Role::Let(value) => ReadStep::Let(slot, scope.definition(slot, value)),
                Role::Field { ty, .. } => {
                    ReadStep::Read { slot, read: read(ty, &scope), clause: clause.clone() }
                }
            }];
            if let Some(rule) = &member.rule {
                let untested = scope.variables[slot].shape.range().unwrap_or(scope.ranges.0[slot]);
                let holds = scope.test(slot, untested, rule);
                own.push(ReadStep::Rule { slot, holds, clause: member.rule_clause.clone() });
                is_blamed = true;
            }
            if let Role::Field { written: Some(written), .. } = &member.role {
                let holds = scope.condition(&Expr::Var(slot).op(Op::Eq, written.clone()));
                let written = scope.term(written);
                canonical_tests.push(ReadStep::Canonical { slot, holds, written, clause });
                is_blamed = true;
            }
            steps.extend(is_blamed.then_some(ReadStep::Mark(slot)));
            steps.append(&mut own);
        }
        steps.append(&mut canonical_tests);
        let member = |index| whole(&scope, decl.slot(index));
        let value = match decl.result {
            Some(result) => member(result),
            None => Build::Items(decl.given().into_iter().map(member).collect()),
        };
        let streamed = decl.final_list().map(|index| decl.slot(index));
        Self { variables: scope.variables, steps, value, streamed }
    }
}

/// A variable as a value.
pub(super) fn whole(scope: &Scope, slot: usize) -> Build {
    match scope.variables[slot].machine {
        Some(_) => Build::Number(scope.term(&Expr::Var(slot))),
        None => Build::Whole(slot),
    }
}

fn read(ty: &Type, scope: &Scope) -> Read {
    let shaped = |kind| Read { kind, shape: ty.shape.clone() };
    let inner = |ty, scope: &Scope| Box::new(read(ty, scope));
    shaped(match &ty.kind {
        Kind::Flag => ReadKind::Flag,
        Kind::Int(coding, width) => ReadKind::Int(*coding, scope.small(width)),
        Kind::Float(precision) => ReadKind::Float(*precision),
        Kind::Named(decl, arguments) => {
            ReadKind::Call(decl.clone(), arguments.iter().map(|a| scope.small(a)).collect())
        }
        Kind::Array(item, len) => ReadKind::Array(inner(item, scope), *len),
        Kind::Sized { length, inner: filling } => {
            ReadKind::Sized { length: inner(length, scope), inner: inner(filling, scope) }
        }
        Kind::Optional(held) => ReadKind::Optional(inner(held, scope)),
        Kind::List { item, end, least_bits } => {
            let end = lowered_end(end, item, scope);
            let values = item.slots().into_iter().map(|slot| scope.small(&Expr::Var(slot)));
            ReadKind::List(list(item, end, *least_bits, values.collect(), scope).into())
        }
        Kind::If(condition, then, otherwise) => {
            let then = |scope: &Scope| match otherwise {
                Otherwise::Absent => shaped(ReadKind::Present(inner(then, scope))),
                _ => read(then, scope),
            };
            let otherwise = |scope: &Scope| match otherwise {
                Otherwise::Absent => shaped(ReadKind::Absent),
                Otherwise::Number(number) => shaped(ReadKind::Number(*number)),
                Otherwise::Type(other) => read(other, scope),
            };
            return branch(condition, &ty.shape, scope, then, otherwise);
        }
        Kind::OneOf(alternatives) => return choice(alternatives, 0, &ty.shape, scope),
        Kind::AsFirst(first) => ReadKind::Alternative(0, inner(first, scope)),
        Kind::Meant(_, plain) => return read(plain, scope),
    })
}

fn lowered_end(end: &decl::End, item: &Type, scope: &Scope) -> End {
    match (end, item.first_field()) {
        (decl::End::Count(count), _) => End::Count(scope.term(count)),
        (decl::End::Until(value), Some((field, ty))) => End::Until(Box::new(Sentinel {
            read: read(ty, scope),
            value: *value,
            clause: field.clause.clone(),
        })),
        (decl::End::Rest, _) => End::Rest,
        _ => End::All,
    }
}

fn choice(alternatives: &[(Expr, Type)], index: usize, shape: &Shape, scope: &Scope) -> Read {
    let (condition, ty) = &alternatives[index];
    let this = |scope: &Scope| Read {
        kind: ReadKind::Alternative(index, read(ty, scope).into()),
        shape: shape.clone(),
    };
    branch(condition, shape, scope, this, |scope| choice(alternatives, index + 1, shape, scope))
}

/// Each side sees what its condition implies, and a side that is never taken is left out.
fn branch(
    condition: &Expr,
    shape: &Shape,
    scope: &Scope,
    then: impl Fn(&Scope) -> Read,
    otherwise: impl Fn(&Scope) -> Read,
) -> Read {
    let assuming =
        |truth| Scope { ranges: scope.ranges.assuming(condition, truth), ..scope.clone() };
    let condition = scope.condition(condition);
    match condition.constant() {
        Some(0) => otherwise(scope),
        Some(_) => then(scope),
        None => {
            let then = then(&assuming(true));
            let kind = ReadKind::If(condition, then.into(), otherwise(&assuming(false)).into());
            Read { kind, shape: shape.clone() }
        }
    }
}

/// `values` are those of the names that the item mentions, and `scope` is of the type that holds it.
pub(super) fn list(
    item: &Type,
    end: End,
    least_bits: usize,
    values: Vec<Term>,
    scope: &Scope,
) -> List {
    let slots = item.slots();
    let mut inside = scope.clone();
    for &slot in &slots {
        inside.reshape(slot, Shape::Int(Range::I64));
    }
    let item = read(item, &inside);
    List {
        end,
        least_bits,
        is_plain: plain_bits(&item) == Some(least_bits as i128),
        captured: values.into_iter().zip(slots).collect(),
        variables: inside.variables,
        item,
    }
}

/// The width of a number that has just one.
fn plain_bits(read: &Read) -> Option<i128> {
    match &read.kind {
        ReadKind::Flag => Some(1),
        ReadKind::Int(_, width) => width.constant(),
        ReadKind::Float(precision) => Some(precision.bits().into()),
        _ => None,
    }
}
