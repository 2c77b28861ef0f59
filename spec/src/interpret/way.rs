//! Which way a reader goes at each decision.

use std::collections::HashSet;

use super::Frame;
use crate::decl::{Kind, Type};
use crate::expr::Expr;

/// A decision by its address in the schema, and one way that it can go.
pub(super) type Way = (usize, bool, usize);

pub(super) fn address<T>(node: &T) -> usize {
    std::ptr::from_ref(node).addr()
}

/// Records the ways that a type is about to go, with `left` bits remaining.
pub(super) fn record(ways: &mut HashSet<Way>, ty: &Type, frame: &Frame, left: usize) {
    let arm = match &ty.kind {
        Kind::If(condition, ..) => Some(frame.holds(condition).into()),
        Kind::List { count, .. } => {
            Some(count.as_ref().map_or(left >= 8, |n| frame.holds(n)).into())
        }
        Kind::OneOf(alternatives) => Some(frame.choose(alternatives)),
        _ => None,
    };
    ways.extend(arm.map(|arm| (address(ty), false, arm)));
    let mut pending = ty.expressions();
    if let (Kind::OneOf(_), Some(chosen)) = (&ty.kind, arm) {
        pending.truncate(chosen + 1);
    }
    while let Some(expr) = pending.pop() {
        let Expr::If(parts) = expr else {
            pending.extend(expr.children());
            continue;
        };
        let holds = frame.holds(&parts[0]);
        ways.insert((address(expr), true, holds.into()));
        pending.extend([&parts[0], &parts[if holds { 1 } else { 2 }]]);
    }
}
