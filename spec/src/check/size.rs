//! How deep and how large a type is. The limits on those bound the work of every back end.

use crate::decl::{Decl, Kind, Type};
use crate::limits;

pub(super) fn check_size(decl: &Decl, nesting: usize, fields: usize) -> Result<(), String> {
    let name = decl.outermost_name();
    if decl.depth > nesting {
        return Err(format!("`{name}` nests past the limit of {nesting}"));
    }
    if decl.expanded_fields > fields {
        return Err(format!("`{name}` expands past the limit of {fields} fields"));
    }
    let unrolled = fields.saturating_mul(limits::UNROLLING);
    if decl.unrolled_fields > unrolled {
        return Err(format!("`{name}` unrolls past the limit of {unrolled} fields"));
    }
    Ok(())
}

pub(super) fn depth(decl: &Decl) -> usize {
    decl.types().map(type_depth).max().unwrap_or(0)
}

fn type_depth(ty: &Type) -> usize {
    let below = ty.children().into_iter().map(type_depth).max().unwrap_or(0);
    match &ty.kind {
        Kind::Named(decl, _) => decl.depth + 1,
        Kind::Array(..) | Kind::List { .. } | Kind::OneOf(_) | Kind::Sized { .. } => below + 1,
        _ => below,
    }
}

/// A type that holds itself counts only for its own members: a reference stands in hundreds of
/// properties, and its inner levels are hardly ever there.
pub(super) fn expanded_fields(decl: &Decl) -> usize {
    fields(decl, |used| {
        let holds_itself = used.level == 0 && used.used().any(|inner| inner.level > 0);
        if holds_itself { used.members.len() } else { used.expanded_fields }
    })
}

pub(super) fn unrolled_fields(decl: &Decl) -> usize {
    fields(decl, |used| used.unrolled_fields)
}

fn fields(decl: &Decl, of_named: fn(&Decl) -> usize) -> usize {
    decl.types().map(|ty| type_fields(ty, of_named)).fold(decl.members.len(), usize::saturating_add)
}

fn type_fields(ty: &Type, of_named: fn(&Decl) -> usize) -> usize {
    let children = ty.children().into_iter().map(|child| type_fields(child, of_named));
    let below = children.fold(1, usize::saturating_add);
    match &ty.kind {
        Kind::Named(decl, _) => of_named(decl),
        Kind::Array(_, len) => below.saturating_mul((*len).max(1)),
        _ => below,
    }
}
