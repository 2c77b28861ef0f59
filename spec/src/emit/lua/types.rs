//! The table of types: how to read each, and how to show it.

use std::collections::HashMap;
use std::fmt::Write;

use super::read::Readers;
use super::syntax::{filter_name, quoted};
use super::tags::lacks_width;
use super::view::Views;
use crate::{Layout, Schema, SchemaError};

/// The types that have been needed so far. Each is written once, as `types[n]`.
pub(super) struct Types<'a> {
    pub net_version: u32,
    pub readers: Readers,
    pub views: Views<'a>,
    /// By the type's name, and whether that is the specification's.
    places: HashMap<(String, bool), usize>,
    pub code: String,
}

impl<'a> Types<'a> {
    pub fn new(schema: &'a Schema, net_version: u32) -> Self {
        Self {
            net_version,
            readers: Readers::new(net_version, lacks_width(schema)),
            views: Views::new(schema),
            places: HashMap::new(),
            code: String::new(),
        }
    }

    /// A type as a schema writes it.
    pub fn named(&mut self, schema: &Schema, ty: &str) -> Result<String, SchemaError> {
        let layout = schema.layout(ty, self.net_version)?;
        let key = (layout.name().to_owned(), layout.is_standard());
        if !self.places.contains_key(&key) {
            let bare_name = layout.declared().map_or(layout.name(), |(name, _)| name);
            let entry = self.entry(layout.name(), &filter_name(bare_name), &layout);
            let _ = writeln!(self.code, "    {entry},");
            self.places.insert(key.clone(), self.places.len() + 1);
        }
        Ok(format!("types[{}]", self.places[&key]))
    }

    /// A type that is in no table. The names of its fields start with `filter`.
    pub fn entry(&mut self, name: &str, filter: &str, layout: &Layout) -> String {
        let read = self.readers.root(layout.root());
        let view = self.views.of(layout.shape());
        let name = quoted(name);
        let filter = quoted(filter);
        let is_unsure = self.readers.lacks_tag_width && layout.shape().holds_tags();
        let flags = [
            ("has_unknown_tags", is_unsure),
            ("holds_private", layout.holds_private()),
            ("holds_handle_lists", layout.holds_handle_lists()),
        ];
        let set = flags.iter().filter(|(_, is_set)| *is_set);
        let flags: String = set.map(|(flag, _)| format!(", {flag} = true")).collect();
        format!("{{ name = {name}, filter = {filter}, read = {read}, view = {view}{flags} }}")
    }
}
