//! Lowers checked types, once, to the [form](form) that every language is printed from.
//!
//! Every type gets an exact reader and writer, which follow its schema line by line. Most also get
//! [plans](plan) for their common case. The interpreter shares none of this, so it can check it.

mod form;
mod plan;
mod reader;
mod scope;
mod settings;
mod term;
mod writer;

use std::collections::HashSet;

use crate::decl::{Decl, Kind, Type};
use crate::error::suggestion;
use crate::{Schema, SchemaError};
pub(crate) use form::*;
pub(crate) use settings::{Setting, conditions, settings};
pub(crate) use term::{Machine, Term, TermKind, Variable};

/// The named types and all that they use, each after those that it uses.
pub(crate) fn lower<'a>(
    schema: &'a Schema,
    types: &[&str],
) -> Result<Vec<Lowered<'a>>, SchemaError> {
    let decls = closure(schema, types)?;
    let parts = decls.iter().flat_map(|decl| decl.types()).flat_map(Type::parts);
    let list_items: HashSet<&str> = parts.filter_map(item_name).collect();
    Ok(decls.iter().map(|decl| lowered(decl, list_items.contains(&*decl.name))).collect())
}

fn lowered(decl: &Decl, is_list_item: bool) -> Lowered<'_> {
    // An alias has the plans of what it names. A final list is read item by item, by their plans.
    let is_planned = !decl.is_alias && decl.final_list().is_none();
    let fast_readers = if is_planned { plan::readers(decl) } else { Vec::new() };
    let fast_writers = if is_planned { plan::writers(decl, is_list_item) } else { Vec::new() };
    let has_windows =
        is_list_item && decl.result.is_none() && decl.params.is_empty() && !fast_writers.is_empty();
    Lowered {
        decl,
        reader: Reader::of(decl, None),
        writer: Writer::of(decl),
        fast_readers,
        fast_writers,
        window_readers: if has_windows { plan::window_readers(decl) } else { Vec::new() },
    }
}

fn item_name(ty: &Type) -> Option<&str> {
    let Kind::List { item, .. } = &ty.kind else { return None };
    let Kind::Named(decl, _) = &item.kind else { return None };
    Some(&decl.name)
}

fn closure<'a>(schema: &'a Schema, types: &[&str]) -> Result<Vec<&'a Decl>, SchemaError> {
    let named = |name: &&str| {
        schema.find(name).map(|decl| decl.name.as_str()).ok_or_else(|| {
            let hint = suggestion(name, schema.decls.iter().map(|decl| decl.written.as_str()));
            SchemaError::new(format!("`{}` is not a type{hint}", name.escape_debug()))
        })
    };
    let mut wanted: HashSet<&str> = types.iter().map(named).collect::<Result<_, _>>()?;
    for decl in schema.decls.iter().rev() {
        if wanted.contains(decl.name.as_str()) {
            wanted.extend(decl.used().map(|used| used.name.as_str()));
        }
    }
    let decls = schema.decls.iter().map(AsRef::as_ref);
    Ok(decls.filter(|decl: &&Decl| wanted.contains(&*decl.name)).collect())
}
