//! Groups the network versions that a type cannot tell apart.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::decl::{Decl, Kind, Role, Type};
use crate::expr::{Expr, NET_VERSION};
use crate::interpret::Frame;

/// Versions from here on are taken to be alike. The checker allows no higher threshold.
pub(crate) const LAST: u32 = 255;

/// Each class as runs of versions, in order of their lowest. The last run of all has no end.
pub(crate) fn classes(decl: &Decl) -> Vec<Vec<RangeInclusive<u32>>> {
    let mut tests = Vec::new();
    collect(decl, &mut HashSet::new(), &mut tests);
    let mut classes: Vec<(Vec<i128>, Vec<RangeInclusive<u32>>)> = Vec::new();
    for version in 0..=LAST {
        let frame = Frame::outermost(version);
        let answers: Vec<i128> = tests.iter().map(|test| frame.eval(test)).collect();
        let end = if version == LAST { u32::MAX } else { version };
        match classes.iter_mut().find(|(other, _)| *other == answers) {
            None => classes.push((answers, vec![version..=end])),
            Some((_, runs)) => match runs.last_mut().filter(|run| *run.end() + 1 == version) {
                Some(run) => *run = *run.start()..=end,
                None => runs.push(version..=end),
            },
        }
    }
    classes.into_iter().map(|(_, runs)| runs).collect()
}

fn collect<'a>(decl: &'a Decl, seen: &mut HashSet<&'a str>, tests: &mut Vec<&'a Expr>) {
    for member in &decl.members {
        let value = match &member.role {
            Role::Field { written, .. } => written.as_ref(),
            Role::Let(value) => Some(value),
        };
        value.into_iter().chain(&member.rule).for_each(|expr| version_tests(expr, tests));
    }
    for ty in decl.types().flat_map(Type::parts) {
        ty.expressions().into_iter().for_each(|expr| version_tests(expr, tests));
        if let Kind::Named(inner, _) = &ty.kind
            && seen.insert(&inner.name)
        {
            collect(inner, seen, tests);
        }
    }
}

/// The largest parts of an expression that depend on the version and nothing else.
fn version_tests<'a>(expr: &'a Expr, tests: &mut Vec<&'a Expr>) {
    let slots = expr.slots();
    if slots.iter().any(|&slot| slot != NET_VERSION) {
        expr.children().into_iter().for_each(|child| version_tests(child, tests));
    } else if !slots.is_empty() && !tests.contains(&expr) {
        tests.push(expr);
    }
}
