//! A set of checked types.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::decl::Decl;
use crate::expr::Expr;
use crate::syntax::Source;

/// Checked types: the specification's, and any that were added to them.
///
/// An added name hides the specification's, so a schema stays valid whatever later releases add.
/// The specification's types still use their own.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    /// Each follows all that it uses.
    pub(crate) decls: Vec<Arc<Decl>>,
    pub(crate) constants: BTreeMap<String, Expr>,
    /// The names of added types and choices, by their folded form.
    pub(crate) claimed: BTreeMap<String, String>,
    pub(crate) own_constants: BTreeSet<String>,
    /// The standard types that have another name in generated code, by their own.
    pub(crate) renamed: BTreeMap<String, String>,
    /// The files of each call that added types.
    pub(crate) added: Vec<Arc<[Source]>>,
}

impl Schema {
    /// Each declared type with its parameters, as in `Rotator(bits)`.
    pub fn signatures(&self) -> impl Iterator<Item = String> {
        let is_visible = |decl: &&Arc<Decl>| {
            self.find(&decl.written).is_some_and(|found| Arc::ptr_eq(found, decl))
        };
        self.decls.iter().filter(is_visible).map(|decl| decl.signature())
    }

    /// The same for the types that were added to the specification's.
    pub fn own_signatures(&self) -> impl Iterator<Item = String> {
        self.own().map(|decl| decl.signature())
    }

    /// The same for the added types that no other uses: the messages, and not their parts.
    #[doc(hidden)]
    pub fn outermost_signatures(&self) -> impl Iterator<Item = String> {
        let used: BTreeSet<&str> = self.own().flat_map(|d| d.used()).map(|d| &*d.name).collect();
        self.own().filter(move |decl| !used.contains(&*decl.name)).map(|decl| decl.signature())
    }

    fn own(&self) -> impl Iterator<Item = &Arc<Decl>> {
        self.decls.iter().filter(|decl| !decl.is_standard)
    }

    /// The type that a name stands for in a user's text.
    pub(crate) fn find(&self, name: &str) -> Option<&Arc<Decl>> {
        self.decls.iter().rfind(|decl| decl.written == name)
    }
}
