//! Views: tables that tell the runtime how to show a value. They come from shapes and meanings.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::sync::Arc;

use super::syntax::{filter_name, key, quoted};
use crate::Schema;
use crate::range::Range;
use crate::shape::{Group, Meaning, Part, Shape};

/// The views of the records met so far. Each is written once, as `views[n]`.
pub(super) struct Views<'a> {
    schema: &'a Schema,
    records: Vec<String>,
    /// The place of each record's view, by the record's address. The record is kept with it.
    places: HashMap<usize, (Arc<Group>, usize)>,
}

impl<'a> Views<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        Self { schema, records: Vec::new(), places: HashMap::new() }
    }

    pub fn code(&self) -> String {
        let entry = |(index, view)| format!("\nviews[{}] = {view}\n", index + 1);
        self.records.iter().enumerate().map(entry).collect()
    }

    pub fn of(&mut self, shape: &Shape) -> String {
        match shape {
            Shape::Flag => view("flag", ""),
            Shape::Int(range) => integer(*range, ""),
            Shape::Float(_) => view("real", ", is_float = true"),
            Shape::Optional(inner) => self.of(inner),
            Shape::Array(item, 3) if is_real(item) => {
                let is_angle = matches!(**item, Shape::Meant(Meaning::Angle { .. }, _));
                let axes = if is_angle { r#", axes = { "pitch", "yaw", "roll" }"# } else { "" };
                view("triple", &format!(", inner = {}{axes}", self.of(item)))
            }
            Shape::List(item) if item.is_listed_property() => {
                view("list", &format!(", has_handles = true, inner = {}", self.of(item)))
            }
            Shape::Array(item, _) | Shape::List(item) => {
                view("list", &format!(", inner = {}", self.of(item)))
            }
            Shape::Record(record) => self.record(record),
            Shape::Choice(choice) => {
                let parts: Vec<String> =
                    choice.parts.iter().map(|part| self.part(part, "")).collect();
                view("choice", &format!(", parts = {{ {} }}", parts.join(", ")))
            }
            Shape::Meant(meaning, inner) => self.meant(meaning, inner),
        }
    }

    fn meant(&mut self, meaning: &Meaning<i128>, inner: &Shape) -> String {
        match meaning {
            Meaning::Id => self.of(inner),
            Meaning::Tag if self.schema.tag_names().is_empty() => self.of(inner),
            Meaning::Tag => integer(inner.range().unwrap_or(Range::U32), ", names = tags"),
            Meaning::Object => view("object", &format!(", inner = {}", self.of(inner))),
            Meaning::Private => view("private", &format!(", inner = {}", self.of(inner))),
            Meaning::Hex if inner.children() == [&Shape::Flag] => {
                view("hex", ", holds_bits = true")
            }
            Meaning::Hex => view("hex", ""),
            Meaning::Marker => view("marker", ""),
            Meaning::Text => view("text", ""),
            Meaning::EngineString => view("engine_string", ""),
            Meaning::Enum(names) => {
                // Of two names for one number, the first is shown.
                let by_value: BTreeMap<_, _> = names.iter().rev().map(|(n, v)| (v, n)).collect();
                let entry =
                    |(value, name): (&i128, &String)| format!("[{value}] = {}", quoted(name));
                let names: Vec<String> = by_value.into_iter().map(entry).collect();
                let names = format!(", names = {{ {} }}", names.join(", "));
                integer(inner.range().unwrap_or(Range::U32), &names)
            }
            Meaning::Angle { bits } => {
                view("real", &format!(", times = 360, over = {}", 1i128 << bits))
            }
            Meaning::Fixed { scale, per: 1 } => view("real", &format!(", over = {scale}")),
            Meaning::Fixed { scale, per } => {
                view("real", &format!(", times = {per}, over = {scale}"))
            }
            Meaning::ClampedVector { scale, .. } | Meaning::TaggedVector { scale } => {
                view("triple", &format!(", inner = {{ over = {scale} }}"))
            }
            Meaning::FirstOnly => {
                view("first", &format!(", inner = {}", self.of(inner.children()[0])))
            }
        }
    }

    fn part(&mut self, part: &Part, more: &str) -> String {
        let name = quoted(&part.name);
        let filter = quoted(&filter_name(&part.name));
        let mut entry = format!("{{ name = {name}, filter = {filter}{more}");
        if key(&part.name) != part.name {
            let _ = write!(entry, ", key = {}", quoted(&key(&part.name)));
        }
        if !part.comment.is_empty() {
            let _ = write!(entry, ", comment = {}", quoted(&part.comment.replace('\n', " ")));
        }
        format!("{entry}, view = {} }}", self.of(&part.shape))
    }

    fn record(&mut self, record: &Arc<Group>) -> String {
        let address = Arc::as_ptr(record).addr();
        if !self.places.contains_key(&address) {
            let code = self.record_code(record);
            let known = self.records.iter().position(|known| *known == code);
            let place = known.unwrap_or(self.records.len());
            self.records.extend(known.is_none().then_some(code));
            self.places.insert(address, (record.clone(), place));
        }
        format!("views[{}]", self.places[&address].1 + 1)
    }

    fn record_code(&mut self, record: &Group) -> String {
        let mut parts: Vec<&Part> = record.parts.iter().collect();
        parts.sort_by_key(|part| !matches!(part.shape, Shape::Meant(Meaning::Id, _)));
        // A record's only vector is where it is, so its axes also stand directly under the record.
        let has_position = record.parts.iter().filter(|part| is_vector(&part.shape)).count() == 1
            && !record.parts.iter().any(|part| ["x", "y", "z"].contains(&part.name.as_str()));
        let mut lines = String::new();
        for part in parts {
            let is_position = has_position && is_vector(&part.shape);
            let position = if is_position { ", is_position = true" } else { "" };
            let part = self.part(part, position);
            let _ = writeln!(lines, "    {part},");
        }
        // One that is made from a class has no name of its own, and is named for where it is used.
        let decl = self.schema.decls.iter().find(|decl| decl.name == record.name);
        let name = decl.map(|decl| format!(", name = {}", quoted(&filter_name(&decl.written))));
        view("record", &format!("{}, parts = {{\n{lines}}}", name.unwrap_or_default()))
    }
}

fn view(kind: &str, more: &str) -> String {
    format!("{{ kind = \"{kind}\"{more} }}")
}

fn integer(range: Range, more: &str) -> String {
    let types = [
        ("uint32", Range::U32),
        ("int32", Range::signed(32)),
        ("uint64", Range::U64),
        ("int64", Range::I64),
    ];
    let ty = types.iter().find(|(_, whole)| whole.covers(range)).map_or("string", |(ty, _)| ty);
    view("integer", &format!(", type = \"{ty}\"{more}"))
}

fn is_real(shape: &Shape) -> bool {
    matches!(
        shape,
        Shape::Float(_) | Shape::Meant(Meaning::Angle { .. } | Meaning::Fixed { .. }, _)
    )
}

fn is_vector(shape: &Shape) -> bool {
    match shape {
        Shape::Optional(inner) => is_vector(inner),
        Shape::Meant(Meaning::FirstOnly, choice) => is_vector(choice.children()[0]),
        shape => matches!(
            shape,
            Shape::Meant(Meaning::ClampedVector { .. } | Meaning::TaggedVector { .. }, _)
        ),
    }
}
