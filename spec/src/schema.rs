//! A set of checked types.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::chapters::CHAPTERS;
use crate::decl::Decl;
use crate::expr::Expr;
use crate::syntax::Source;
use crate::{Layout, SchemaError, check, limits};

/// Checked types: the specification's, and any that were added to them.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    /// Each follows all that it uses.
    pub(crate) decls: Vec<Arc<Decl>>,
    pub(crate) constants: BTreeMap<String, Expr>,
    /// The names of types and choices, by their folded form.
    pub(crate) claimed: BTreeMap<String, String>,
}

impl Schema {
    /// The `wire` blocks of the specification's chapters.
    pub fn standard() -> Self {
        Self::default().with_files(CHAPTERS).expect("the tests check the chapters")
    }

    /// This schema with more types, from files given as a name and a text. A file is plain schema
    /// text, or Markdown with `wire` blocks. The names are only for messages.
    pub fn with_files(mut self, files: &[(&str, &str)]) -> Result<Self, SchemaError> {
        if let Some((file, _)) = files.iter().find(|(_, text)| text.len() > limits::SOURCE_BYTES) {
            let limit = limits::SOURCE_BYTES;
            return Err(SchemaError::new(format!("{file} is past the limit of {limit} bytes")));
        }
        let sources: Vec<Source> =
            files.iter().map(|(file, text)| Source::new(file, text)).collect();
        check::extend(&mut self, &sources)?;
        Ok(self)
    }

    /// The layout of a type, written as in a schema: `Sync`, `Rotator(8)`, `u12[3]`.
    pub fn layout(&self, ty: &str, net_version: u32) -> Result<Layout, SchemaError> {
        Ok(Layout::new(check::anonymous(self, ty)?.into(), net_version))
    }

    /// Each declared type with its parameters, as in `Rotator(bits)`.
    pub fn signatures(&self) -> impl Iterator<Item = String> {
        self.decls.iter().map(|decl| decl.signature())
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Arc<Decl>> {
        self.decls.iter().find(|decl| decl.name == name)
    }
}
