//! Which way a reader goes at each decision.

use std::collections::HashSet;

use super::Frame;
use crate::decl::{End, Kind, Type};
use crate::expr::Expr;
use crate::value::Datum;

/// A decision by its address in the schema, and one way that it can go.
pub(super) type Way = (usize, bool, usize);

pub(super) fn address<T>(node: &T) -> usize {
    std::ptr::from_ref(node).addr()
}

/// Records the ways that a type has gone. With no datum, it ended in a fault.
pub(super) fn record(ways: &mut HashSet<Way>, ty: &Type, frame: &Frame, datum: Option<&Datum>) {
    let arm = match &ty.kind {
        Kind::If(condition, ..) => Some(frame.holds(condition).into()),
        Kind::List { end: End::Count(count), .. } => Some(frame.holds(count).into()),
        Kind::List { .. } => Some(datum.is_none_or(|list| !list.items().is_empty()).into()),
        Kind::Optional(_) => Some((datum != Some(&Datum::Absent)).into()),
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
