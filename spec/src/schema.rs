//! A set of checked types.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::chapters::CHAPTERS;
use crate::check::{self, Origin, folded};
use crate::decl::Decl;
use crate::expr::Expr;
use crate::syntax::Source;
use crate::{Layout, SchemaError, limits};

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
    renamed: BTreeMap<String, String>,
    /// The files of each call that added types.
    added: Vec<Arc<[Source]>>,
}

impl Schema {
    /// The `wire` blocks of the specification's chapters.
    pub fn standard() -> Self {
        Self::standard_renaming(BTreeMap::new())
    }

    fn standard_renaming(renamed: BTreeMap<String, String>) -> Self {
        let mut schema = Self::default();
        check::extend(&mut schema, &sources(CHAPTERS), Origin::Standard { renamed: &renamed })
            .expect("the tests check the chapters");
        Self { decls: schema.decls, constants: schema.constants, renamed, ..Self::default() }
    }

    /// This schema with more types, from files given as a name and a text. A file is plain schema
    /// text, or Markdown with `wire` blocks. The names are only for messages.
    pub fn with_files(mut self, files: &[(&str, &str)]) -> Result<Self, SchemaError> {
        if let Some((file, _)) = files.iter().find(|(_, text)| text.len() > limits::SOURCE_BYTES) {
            let limit = limits::SOURCE_BYTES;
            return Err(SchemaError::new(format!("{file} is past the limit of {limit} bytes")));
        }
        self = self.with_sources(sources(files))?;
        // Back ends have one namespace, so the specification's types move out of the way.
        let renamed = self.renamings();
        if renamed == self.renamed {
            return Ok(self);
        }
        self.added.into_iter().try_fold(Self::standard_renaming(renamed), Self::with_sources)
    }

    fn with_sources(mut self, sources: Arc<[Source]>) -> Result<Self, SchemaError> {
        check::extend(&mut self, &sources, Origin::Own)?;
        self.added.push(sources);
        Ok(self)
    }

    /// A free name for each standard type whose own, or one of whose choices', has been claimed.
    fn renamings(&self) -> BTreeMap<String, String> {
        let is_free = |decl: &Decl, prefix: &str| {
            let choices = decl.choices().map(|choice| &choice.name[decl.name.len()..]);
            choices.chain([""]).all(|suffix| {
                !self.claimed.contains_key(&folded(&format!("{prefix}{}{suffix}", decl.written)))
            })
        };
        let renaming = |decl: &Arc<Decl>| {
            let prefix = (0..).map(|n| "Standard".repeat(n)).find(|p| is_free(decl, p))?;
            (!prefix.is_empty()).then(|| (decl.written.clone(), prefix + &decl.written))
        };
        self.decls.iter().filter(|decl| decl.is_standard).filter_map(renaming).collect()
    }

    /// The layout of a type, written as in a schema: `Sync`, `Rotator(8)`, `u12[3]`.
    pub fn layout(&self, ty: &str, net_version: u32) -> Result<Layout, SchemaError> {
        Ok(Layout::new(check::anonymous(self, ty)?.into(), net_version))
    }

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

fn sources(files: &[(&str, &str)]) -> Arc<[Source]> {
    files.iter().map(|(file, text)| Source::new(file, text)).collect()
}
