//! Makes schemas and layouts from text, by way of the checker.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use crate::chapters::CHAPTERS;
use crate::check::{self, Origin, Parsed, folded};
use crate::decl::Decl;
use crate::expr::Expr;
use crate::syntax::Item;
use crate::syntax::Source;
use crate::{Layout, Schema, SchemaError, class, limits};

impl Schema {
    /// The `wire` blocks of the specification's chapters.
    pub fn standard() -> Self {
        static STANDARD: LazyLock<Schema> = LazyLock::new(|| {
            Schema::standard_with(BTreeMap::new(), Vec::new())
                .expect("the tests check the chapters")
        });
        STANDARD.clone()
    }

    fn standard_with(
        renamed: BTreeMap<String, String>,
        replacements: Vec<Parsed>,
    ) -> Result<Self, SchemaError> {
        let mut standard = Self::default();
        let items = check::replace(&mut standard, check::parse(&sources(CHAPTERS))?, replacements)?;
        check::extend(&mut standard, items, Origin::Standard { renamed: &renamed })?;
        standard.changed = standard.changed_names();
        Ok(Self {
            decls: standard.decls.clone(),
            constants: standard.constants.clone(),
            engine_constants: standard.engine_constants.clone(),
            standard: Some(standard.into()),
            renamed,
            ..Self::default()
        })
    }

    /// This schema with more types, from files given as a name and a text. A file is plain schema
    /// text, or Markdown with `wire` blocks. The names are only for messages.
    pub fn with_files(self, files: &[(&str, &str)]) -> Result<Self, SchemaError> {
        Self::load(Some(self), files)
    }

    /// The same as `Schema::standard().with_files(files)`, and quicker if they replace anything.
    #[doc(hidden)]
    pub fn of_files(files: &[(&str, &str)]) -> Result<Self, SchemaError> {
        Self::load(None, files)
    }

    fn load(before: Option<Self>, files: &[(&str, &str)]) -> Result<Self, SchemaError> {
        if let Some((file, _)) = files.iter().find(|(_, text)| text.len() > limits::SOURCE_BYTES) {
            let limit = limits::SOURCE_BYTES;
            return Err(SchemaError::new(format!("{file} is past the limit of {limit} bytes")));
        }
        let sources = sources(files);
        let mut schema = if check::parse(&sources)?.iter().any(Parsed::is_replacement) {
            let mut schema = before.unwrap_or_default();
            schema.added.push(sources);
            schema.reloaded(schema.renamed.clone())?
        } else {
            before.unwrap_or_else(Self::standard).with_sources(sources)?
        };
        // Back ends have one namespace, so the specification's types move out of the way.
        let renamed = schema.renamings();
        if renamed != schema.renamed {
            schema = schema.reloaded(renamed)?;
        }
        class::check_descriptions(&schema)?;
        Ok(schema)
    }

    /// Checks everything again, for when the user's files change the specification's part.
    fn reloaded(&self, renamed: BTreeMap<String, String>) -> Result<Self, SchemaError> {
        let mut replacements = check::parse(&self.added.concat())?;
        replacements.retain(Parsed::is_replacement);
        let standard = Self::standard_with(renamed, replacements)?;
        self.added.iter().cloned().try_fold(standard, Self::with_sources)
    }

    /// A type of the specification that uses no other, as it would be with another value of a
    /// constant. This is far quicker than a `replace`, which checks every chapter again.
    pub(crate) fn with_constant(
        &self,
        ty: &str,
        constant: &str,
        value: i128,
    ) -> Result<Arc<Decl>, SchemaError> {
        let declaration = format!("\n{ty} =");
        let chapter = CHAPTERS.iter().find(|(_, text)| text.contains(&declaration));
        let mut items = check::parse(&sources(chapter.copied().as_slice()))?;
        items.retain(|it| matches!(&it.item, Item::Type(decl) if decl.name == ty));
        let mut alone =
            Self { constants: self.standard_part().constants.clone(), ..Self::default() };
        alone.constants.insert(constant.to_owned(), Expr::Int(value));
        check::extend(&mut alone, items, Origin::Standard { renamed: &self.renamed })?;
        alone.find(ty).cloned().ok_or_else(|| SchemaError::new(format!("there is no `{ty}`")))
    }

    fn with_sources(mut self, sources: Vec<Arc<Source>>) -> Result<Self, SchemaError> {
        check::extend(&mut self, check::parse(&sources)?, Origin::Own)?;
        self.added.push(sources);
        Ok(self)
    }

    /// A free name for each standard type whose own, or one of whose choices', has been claimed.
    fn renamings(&self) -> BTreeMap<String, String> {
        let is_free = |decl: &Decl, prefix: &str| {
            let is_level = |other: &&Arc<Decl>| other.is_standard && other.written == decl.written;
            self.decls.iter().filter(is_level).all(|level| {
                let choices = level.choices().map(|choice| &choice.name);
                let mut suffixes =
                    choices.chain([&level.name]).map(|name| &name[decl.name.len()..]);
                suffixes.all(|suffix| {
                    let name = format!("{prefix}{}{suffix}", decl.written);
                    !self.claimed.contains_key(&folded(&name))
                })
            })
        };
        let renaming = |decl: &Arc<Decl>| {
            let prefix = (0..).map(|n| "Standard".repeat(n)).find(|p| is_free(decl, p))?;
            (!prefix.is_empty()).then(|| (decl.written.clone(), prefix + &decl.written))
        };
        self.decls
            .iter()
            .filter(|decl| decl.is_standard && decl.level == 0)
            .filter_map(renaming)
            .collect()
    }

    /// The layout of a type, written as in a schema: `Sync`, `Rotator(8)`, `u12[3]`.
    ///
    /// A class has layouts too, such as `Properties<Pawn>` and `Controller.ClientSetRotation`.
    /// Those hold the class as it is at this network version.
    pub fn layout(&self, ty: &str, net_version: u32) -> Result<Layout, SchemaError> {
        class::named_layout(self, ty, net_version)
            .unwrap_or_else(|| Ok(Layout::new(check::anonymous(self, ty)?.into(), net_version)))
    }
}

fn sources(files: &[(&str, &str)]) -> Vec<Arc<Source>> {
    files.iter().map(|(file, text)| Source::new(file, text).into()).collect()
}
