//! Unrolls a type that holds itself into one type for each level, so that no back end recurses.

use crate::SchemaError;
use crate::limits;
use crate::syntax::{Body, Entry, Expr, Member, Role, Source, Type, TypeDecl};

/// The level past the last that a type allows, which is 0 for a type that does not hold itself.
pub(super) fn forbidden_level(source: &Source, decl: &TypeDecl) -> Result<usize, SchemaError> {
    let Some(deepest) = decl.deepest else { return Ok(0) };
    let problem = if !(1..=limits::NESTING as i128).contains(&deepest) {
        format!("a type may hold itself 1 to {} deep", limits::NESTING)
    } else if decl.subject.is_some() || !matches!(decl.body, Body::Members { result: None, .. }) {
        "only a record, as in `Name up to 4 deep = { ... }`, may hold itself".to_owned()
    } else {
        return Ok(deepest as usize + 1);
    };
    Err(source.error(decl.place, problem))
}

/// What stands past the last level: a record that is `forbidden` before any bit is read.
pub(super) fn too_deep(decl: &TypeDecl) -> TypeDecl {
    let place = decl.place;
    let member = |name: &str, role, rule| {
        Entry::Member(Member { place, name: name.to_owned(), role, rule, clause: None })
    };
    let refusal = member("too_deep", Role::Let(Expr::Number(1)), Some(Expr::Number(0)));
    // Never reached, but the item of a list must take bits.
    let ty = Type::Named("u8".to_owned(), Vec::new());
    let filler = member("never_read", Role::Field { ty, written: Some(Expr::Number(0)) }, None);
    TypeDecl {
        place,
        name: decl.name.clone(),
        subject: None,
        params: decl.params.clone(),
        deepest: None,
        body: Body::Members { result: None, members: vec![refusal, filler] },
    }
}
