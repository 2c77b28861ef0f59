//! Descriptions as schema text, and the check that the text loads.

use std::fmt::Write;

use posewire_spec::Schema;

use crate::error::{Error, Place, Unknown};
use crate::limits;

const INTRODUCTION: &str = "\
# Written by `posewire import headers`. Search for \"Unknown\" to find what is left to do.
#
# C++ does not show a game's Blueprints or its tags. Add each Blueprint class that is replicated,
# as in `class B_Hero_C : Hero {}`, and set the width of a tag, as in `replace tag_bits = 9`.
";

/// The result of an import.
#[derive(Debug)]
pub struct Import {
    /// A schema.
    pub text: String,
    /// What the headers do not settle, by file and line.
    pub unknowns: Vec<Unknown>,
    /// How many of the game's classes it describes.
    pub classes: usize,
    /// How many replicated properties those declare.
    pub properties: usize,
    /// How many RPCs those declare.
    pub calls: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Class,
    /// A parent class that is in neither the headers nor the specification.
    MissingClass,
    /// A struct or an enum.
    Type,
}

/// One class, struct or enum.
pub(crate) struct Description {
    pub kind: Kind,
    pub name: String,
    pub place: Place,
    /// What stands before the brace, and after the closing one.
    pub head: String,
    pub tail: String,
    /// `None` for a struct with no braces.
    pub entries: Option<Vec<Entry>>,
    pub unknown: Option<Unknown>,
}

pub(crate) enum Entry {
    Property { name: String, ty: String },
    Call(String),
    Other(String),
    Unknown(Unknown),
    Blank,
}

impl Description {
    pub fn new(kind: Kind, name: &str, place: &Place, head: String, entries: Vec<Entry>) -> Self {
        let name = name.to_owned();
        let place = place.clone();
        Self { kind, name, place, head, tail: String::new(), entries: Some(entries), unknown: None }
    }

    /// A description that gives only the name, and says why.
    pub fn opaque(kind: Kind, name: &str, why: Unknown) -> Self {
        let description = match kind {
            Kind::Type => {
                let head = format!("struct {name} sent as unknown");
                Self { entries: None, ..Self::new(kind, name, &why.place, head, Vec::new()) }
            }
            _ => {
                let more = vec![Entry::Other("...".into())];
                Self::new(kind, name, &why.place, format!("class {}", label(name)), more)
            }
        };
        Self { unknown: Some(why), ..description }
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().flatten()
    }

    fn unknowns(&self) -> impl Iterator<Item = &Unknown> {
        self.unknown.iter().chain(self.entries().filter_map(|entry| match entry {
            Entry::Unknown(unknown) => Some(unknown),
            _ => None,
        }))
    }

    fn text(&self) -> String {
        let mut text = format!("\n# {}\n", self.place);
        if let Some(unknown) = &self.unknown {
            _ = writeln!(text, "# Unknown: {}.", unknown.message);
        }
        text += &self.head;
        let name_width = |entry: &Entry| match entry {
            Entry::Property { name, .. } => name.chars().count(),
            _ => 0,
        };
        let width = self.entries().map(name_width).max().unwrap_or(0).min(MOST_PADDING);
        let line = |entry: &Entry| match entry {
            Entry::Property { name, ty } => format!("    {name:width$} : {ty}\n"),
            Entry::Call(text) | Entry::Other(text) => format!("    {text}\n"),
            Entry::Unknown(unknown) => format!("    # Unknown: {}.\n", unknown.message),
            Entry::Blank => "\n".to_owned(),
        };
        match self.entries.as_deref() {
            None => {}
            Some([]) => text += " {}",
            Some(entries) => {
                _ = write!(text, " {{\n{}}}", entries.iter().map(line).collect::<String>());
            }
        }
        text + &self.tail + "\n"
    }
}

/// One very long name does not push every type to the right.
const MOST_PADDING: usize = 48;

/// Words that a schema does not take as a name, or that would start another kind of entry.
const RESERVED: [&str; 19] = [
    "and",
    "as",
    "client",
    "cpp",
    "else",
    "if",
    "is",
    "let",
    "multicast",
    "not",
    "of",
    "one",
    "or",
    "repeat",
    "server",
    "subobject",
    "when",
    "where",
    "while",
];

pub(crate) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !RESERVED.contains(&name)
}

/// A name, in quotes if it needs them.
pub(crate) fn label(name: &str) -> String {
    if is_plain_name(name) { name.to_owned() } else { format!("\"{name}\"") }
}

/// The schema's checker is the judge of what loads. A description that it refuses keeps only its name.
pub(crate) fn loadable(
    mut descriptions: Vec<Description>,
    unknowns: &[Unknown],
    engine: &Schema,
) -> Result<Import, Error> {
    let mut refusals = 0;
    loop {
        let mut text = INTRODUCTION.to_owned();
        let mut line = text.lines().count();
        let mut last_lines = Vec::new();
        for part in descriptions.iter().map(Description::text) {
            line += part.lines().count();
            last_lines.push(line);
            text += &part;
        }
        let Err(error) = engine.clone().with_files(&[("import.wire", &text)]) else {
            return Ok(summary(text, &descriptions, unknowns));
        };
        refusals += 1;
        let index = error.line().map(|line| last_lines.partition_point(|&last| last < line));
        match index.and_then(|index| descriptions.get_mut(index)) {
            Some(refused) if refusals <= limits::REFUSALS => {
                let why = format!("`{}` cannot be described: {}", refused.name, error.message());
                *refused =
                    Description::opaque(refused.kind, &refused.name, refused.place.unknown(why));
            }
            Some(_) => return Err(Error::TooManyRefusals(error)),
            None => return Err(Error::TooMuchSchema(error)),
        }
    }
}

fn summary(text: String, descriptions: &[Description], unknowns: &[Unknown]) -> Import {
    let unknowns = unknowns.iter().chain(descriptions.iter().flat_map(Description::unknowns));
    let mut unknowns: Vec<Unknown> = unknowns.cloned().collect();
    unknowns.sort();
    unknowns.dedup();
    let classes = || descriptions.iter().filter(|it| it.kind == Kind::Class);
    let entries = || classes().flat_map(Description::entries);
    Import {
        text,
        unknowns,
        classes: classes().count(),
        properties: entries().filter(|entry| matches!(entry, Entry::Property { .. })).count(),
        calls: entries().filter(|entry| matches!(entry, Entry::Call(_))).count(),
    }
}
