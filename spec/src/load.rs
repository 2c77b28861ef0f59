//! Makes schemas and layouts from text, by way of the checker.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::chapters::CHAPTERS;
use crate::check::{self, Origin, folded};
use crate::decl::Decl;
use crate::syntax::Source;
use crate::{Layout, Schema, SchemaError, limits};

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
}

fn sources(files: &[(&str, &str)]) -> Arc<[Source]> {
    files.iter().map(|(file, text)| Source::new(file, text)).collect()
}
