//! Turns the steps of a cursor into fields, by having the interpreter read each again.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use posewire::{Bits, NetVersion};
use posewire_spec::run::Names;
use posewire_spec::{Field, Layout, Schema, Stream};

use crate::{Cause, Framing};

/// One packet, down to the bit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The packet's number.
    pub packet: u64,
    /// Whether the server sent it.
    pub from_server: bool,
    /// What it was read with.
    pub framing: Framing,
    /// The datagram's fields, and then those of each payload that it completed. Positions count
    /// from the start of the datagram, or for a payload that was joined, from its own start.
    pub fields: Vec<Field>,
    /// What could not be read.
    pub fault: Option<Cause>,
}

pub(super) struct Notes {
    schema: Arc<Schema>,
    pub fields: Vec<Field>,
    /// The first thing that could not be read.
    pub fault: Option<Cause>,
    /// The groups that have begun and not ended.
    open: Vec<usize>,
}

impl Notes {
    pub fn new(schema: Arc<Schema>) -> Self {
        Self { schema, fields: Vec::new(), fault: None, open: Vec::new() }
    }

    fn path(&self, name: &str) -> String {
        self.open
            .last()
            .map_or(name.to_owned(), |&group| format!("{}.{name}", self.fields[group].path))
    }

    #[cold]
    pub fn plain(&mut self, name: &str, bits: Range<usize>, meaning: Option<&str>, clause: &str) {
        let mut field = Field::default();
        field.depth = self.open.len();
        field.name = name.to_owned();
        field.path = self.path(name);
        field.bits = bits;
        field.meaning = meaning.map(str::to_owned);
        field.clause = clause.to_owned();
        self.fields.push(field);
    }

    #[cold]
    pub fn begin(&mut self, name: &str, start: usize, clause: &str) -> usize {
        self.plain(name, start..start, None, clause);
        self.open.push(self.fields.len() - 1);
        self.fields.len() - 1
    }

    #[cold]
    pub fn end(&mut self, group: usize, end: usize) {
        self.fields[group].bits.end = end;
        self.open.pop();
    }

    #[cold]
    pub fn typed(
        &mut self,
        name: &str,
        ty: &dyn Display,
        bits: Bits<'_>,
        position: usize,
        version: NetVersion,
    ) {
        if let Ok(layout) = self.schema.standard_part().layout(&ty.to_string(), version.0) {
            self.explained(name, &layout, bits, position..usize::MAX, &());
        }
    }

    /// Explains the value at the start of `bits`, which lie at the start of `shown`. What lies past
    /// the end of `shown` is left out.
    #[cold]
    pub fn explained(
        &mut self,
        name: &str,
        layout: &Layout,
        bits: Bits<'_>,
        shown: Range<usize>,
        names: &dyn Names,
    ) {
        let (bytes, start) = bits.as_raw();
        let Some(stream) = Stream::new(bytes, start, Some(bits.len())) else { return };
        let (fields, result) = match names.shows_private() {
            true => layout.clone().showing_private().explain(stream.open_ended()),
            false => layout.explain(stream.open_ended()),
        };
        let root = self.path(name);
        let is_shown = |field: &Field| field.bits.start < shown.len();
        for mut field in condensed(fields).into_iter().filter(is_shown) {
            let dot = if field.path.is_empty() || field.path.starts_with('[') { "" } else { "." };
            field.path = format!("{root}{dot}{}", field.path);
            field.name = if field.depth == 0 { name.to_owned() } else { field.name };
            field.depth += self.open.len();
            field.bits.end = field.bits.end.min(shown.len());
            field.bits = shown.start + field.bits.start..shown.start + field.bits.end;
            field.meaning = field.meaning.take().or_else(|| name_of(&field, names));
            self.fields.push(field);
        }
        if let Err(fault) = result {
            let at = shown.start + fault.bit_offset;
            self.plain(fault.kind.name(), at..at, Some(&fault.message), &fault.clause);
        }
    }
}

/// The path of an object's id, or the name of a tag's index.
fn name_of(field: &Field, names: &dyn Names) -> Option<String> {
    let value = field.value.as_ref()?;
    let number = value.as_u64().or_else(|| value.as_str()?.parse().ok())?;
    match field.clause.as_str() {
        "name.guid" => names.object_path(number),
        // The parts of a tag have its clause too, and are no index.
        "ability.tag" if field.raw.is_empty() => names.tag_name(number),
        _ => None,
    }
    .map(str::to_owned)
}

/// A packet has dozens of integers and strings, so each is given one row and not one for each part.
fn condensed(fields: Vec<Field>) -> Vec<Field> {
    let mut kept: Vec<Field> = Vec::new();
    for field in fields.into_iter().filter(|field| !field.bits.is_empty()) {
        let is_integer = |whole: &Field| {
            ["int.packed", "int.bounded", "name.guid"].contains(&whole.clause.as_str())
        };
        match kept.last_mut().filter(|whole| whole.depth < field.depth) {
            Some(whole) if is_integer(whole) => whole.raw += &field.raw,
            Some(whole) if whole.clause == "name.string" => {}
            _ => kept.push(field),
        }
    }
    kept
}
