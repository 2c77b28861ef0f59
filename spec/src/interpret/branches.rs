//! The decisions that a reader makes, and which way a stream takes each.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Stream;
use super::way::{Way, address};
use crate::Layout;
use crate::decl::{Decl, Kind, Role, Type};
use crate::expr::Expr;

/// Each way that reading a type can go: both sides of every `if`, every alternative, and every list
/// empty and not. Some may be closed by the type's arguments or network version.
#[derive(Clone, Debug)]
pub struct Branches {
    /// Keeps the addresses alive.
    layout: Layout,
    names: HashMap<Way, String>,
}

impl Branches {
    /// The branches of a type and of all that it uses.
    pub fn of(layout: &Layout) -> Self {
        let mut branches = Self { layout: layout.clone(), names: HashMap::new() };
        branches.add(layout.root(), &mut HashSet::new());
        branches
    }

    /// Their names, as in `Axis.step: else`. A branch has one name whichever type uses it.
    pub fn all(&self) -> BTreeSet<&str> {
        self.names.values().map(String::as_str).collect()
    }

    /// Those that are taken in reading a stream, up to its end or its fault.
    pub fn taken(&self, stream: Stream<'_>) -> BTreeSet<&str> {
        let ways = super::read::ways(self.layout.root(), self.layout.net_version(), stream);
        ways.iter().filter_map(|way| self.names.get(way)).map(String::as_str).collect()
    }

    fn add(&mut self, decl: &Decl, seen: &mut HashSet<usize>) {
        for member in &decl.members {
            let Role::Field { ty, .. } = &member.role else { continue };
            let place = match decl.is_alias {
                true => decl.name.clone(),
                false => format!("{}.{}", decl.outermost_name(), member.name),
            };
            for (index, (at, in_expr, arms)) in
                ty.parts().into_iter().flat_map(decisions).enumerate()
            {
                let nth = if index == 0 { String::new() } else { format!(" ({})", index + 1) };
                let name = |(arm, name)| ((at, in_expr, arm), format!("{place}{nth}: {name}"));
                self.names.extend(arms.into_iter().enumerate().map(name));
            }
            for part in ty.parts() {
                if let Kind::Named(inner, _) = &part.kind
                    && seen.insert(address(&**inner))
                {
                    self.add(inner, seen);
                }
            }
        }
    }
}

/// A type's own decision and those in its expressions, each with the names of its arms.
fn decisions(ty: &Type) -> Vec<(usize, bool, Vec<&str>)> {
    let arms = match &ty.kind {
        Kind::If(..) => vec!["else", "if"],
        Kind::Optional(_) => vec!["absent", "present"],
        Kind::List { .. } => vec!["empty", "not empty"],
        Kind::OneOf(all) => (0..all.len()).map(|index| ty.shape.part_name(index)).collect(),
        _ => Vec::new(),
    };
    let mut found = Vec::from_iter((!arms.is_empty()).then_some((address(ty), false, arms)));
    let mut pending = ty.expressions();
    while let Some(expr) = pending.pop() {
        found
            .extend(matches!(expr, Expr::If(_)).then(|| (address(expr), true, vec!["else", "if"])));
        pending.extend(expr.children());
    }
    found
}
