//! A set of checked types.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::decl::Decl;
use crate::expr::Expr;
use crate::syntax::{Description, Source, TypeDecl};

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
    /// Those of the engine chapters. They choose among classes, so generated code leaves them out.
    pub(crate) engine_constants: BTreeSet<String>,
    /// The standard types that have another name in generated code, by their own.
    pub(crate) renamed: BTreeMap<String, String>,
    /// The files of each call that added types.
    pub(crate) added: Vec<Vec<Arc<Source>>>,
    /// The specification's part alone, once anything has been added to it.
    pub(crate) standard: Option<Arc<Schema>>,
    /// The standard types and constants that a user's files replace.
    pub(crate) replaced: BTreeSet<String>,
    /// The same, with the types that hold one of those.
    pub(crate) changed: BTreeSet<String>,
    /// These three hold only this part's own, and not those of `standard`.
    pub(crate) templates: BTreeMap<String, Arc<(Arc<Source>, TypeDecl)>>,
    pub(crate) classes: BTreeMap<String, Arc<Described>>,
    /// Enums too.
    pub(crate) structs: BTreeMap<String, Arc<Described>>,
    pub(crate) tags: Vec<String>,
}

/// A class, a struct or an enum. It is worked out when it is needed, for one network version.
#[derive(Debug)]
pub(crate) struct Described {
    pub source: Arc<Source>,
    pub syntax: Description,
    pub is_standard: bool,
    pub is_replacement: bool,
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

    /// The user's classes, and then those of the engine that they do not hide.
    #[doc(hidden)]
    pub fn class_names(&self) -> impl Iterator<Item = &str> {
        let standard = self.standard.iter().flat_map(|standard| standard.classes.keys());
        let visible = standard.filter(|name| !self.classes.contains_key(*name));
        self.classes.keys().chain(visible).map(String::as_str)
    }

    /// Whether a struct or an enum has this name.
    #[doc(hidden)]
    pub fn has_struct(&self, name: &str) -> bool {
        self.find_struct(name).is_some()
    }

    /// Whether a user has described any class.
    #[doc(hidden)]
    pub fn has_own_classes(&self) -> bool {
        !self.classes.is_empty()
    }

    /// Whether the user's files neither declare nor replace anything but their own constants.
    #[doc(hidden)]
    pub fn adds_nothing(&self) -> bool {
        let describes = !self.classes.is_empty() || !self.structs.is_empty();
        let changes = !self.tags.is_empty() || !self.standard_part().replaced.is_empty();
        self.own().next().is_none() && !describes && !changes
    }

    /// The game's tags, by their index on the wire.
    #[doc(hidden)]
    pub fn tag_names(&self) -> &[String] {
        &self.tags
    }

    /// Whether a standard type, constant or class is replaced, or is a type that holds one which is.
    #[doc(hidden)]
    pub fn is_replaced(&self, name: &str) -> bool {
        self.standard_part().changed.contains(name)
    }

    /// The names that are replaced, and those of the types that hold one.
    pub(crate) fn changed_names(&self) -> BTreeSet<String> {
        let mut changed: BTreeSet<String> = self.replaced.iter().cloned().collect();
        for decl in &self.decls {
            if !changed.is_empty() && decl.used().any(|used| changed.contains(&used.written)) {
                changed.insert(decl.written.clone());
            }
        }
        changed
    }

    /// The specification's types and classes, as no name of the user's hides them.
    #[doc(hidden)]
    pub fn standard_part(&self) -> &Self {
        self.standard.as_deref().unwrap_or(self)
    }

    pub(crate) fn shared_standard_part(&self) -> Arc<Self> {
        self.standard.clone().unwrap_or_else(|| self.clone().into())
    }

    pub(crate) fn find_class(&self, name: &str) -> Option<&Described> {
        self.classes.get(name).or(self.standard_part().classes.get(name)).map(AsRef::as_ref)
    }

    /// A user's wire type hides a struct of the engine's.
    pub(crate) fn find_struct(&self, name: &str) -> Option<&Described> {
        let is_hidden = self.find(name).is_some_and(|decl| !decl.is_standard);
        let standard = self.standard_part().structs.get(name).filter(|_| !is_hidden);
        self.structs.get(name).or(standard).map(AsRef::as_ref)
    }

    fn own(&self) -> impl Iterator<Item = &Arc<Decl>> {
        self.decls.iter().filter(|decl| !decl.is_standard && decl.level == 0)
    }

    /// The type that a name stands for in a user's text. Of one that holds itself, the outermost
    /// level so far.
    pub(crate) fn find(&self, name: &str) -> Option<&Arc<Decl>> {
        self.decls.iter().rfind(|decl| decl.written == name)
    }
}
