//! A schema's names and types as Rust spells them.

use std::collections::HashSet;

use crate::decl::Decl;
use crate::emit::code::comment;
use crate::emit::integers::integer_type;
use crate::lower::Lowered;
use crate::names::{camel_case, snake_case};
use crate::shape::Shape;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";

/// Names that generated functions use for themselves.
const TAKEN: [&str; 9] = ["r", "w", "it", "each", "window", "start", "cursor", "out", "watch"];
const TAKEN_PREFIXES: [&str; 2] = ["read_", "write_"];

/// What one type's functions need to know of the others.
#[derive(Default)]
pub(super) struct Module<'a> {
    windowed: HashSet<&'a str>,
}

impl<'a> Module<'a> {
    pub fn of(types: &'a [Lowered<'_>]) -> Self {
        let windowed = types.iter().filter(|lowered| !lowered.window_readers.is_empty());
        Self { windowed: windowed.map(|lowered| &*lowered.decl.name).collect() }
    }

    /// Whether a type has the `__all` functions, which read and write many at once.
    pub fn has_windows(&self, decl: &Decl) -> bool {
        self.windowed.contains(&*decl.name)
    }
}

/// A field's name. No name in a schema ends with an underscore, so none can clash.
pub(super) fn field(name: &str) -> String {
    let name = snake_case(name);
    if KEYWORDS.split_whitespace().any(|keyword| keyword == name) {
        format!("{name}_")
    } else {
        name
    }
}

pub(super) fn variable(name: &str) -> String {
    if TAKEN.contains(&name) || TAKEN_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
        format!("{name}_")
    } else {
        field(name)
    }
}

/// A schema's comment as a doc comment. A fence in it would be a test that rustdoc runs.
pub(super) fn doc(text: &str) -> String {
    comment("///", &text.replace("```", "`").replace("~~~", "~"))
}

pub(super) fn borrows(shape: &Shape) -> bool {
    shape.contains(|shape| matches!(shape, Shape::List(_)))
}

pub(super) fn lifetime(shape: &Shape) -> &'static str {
    if borrows(shape) { "<'a>" } else { "" }
}

pub(super) fn rust_type(shape: &Shape) -> String {
    match shape {
        Shape::Flag => "bool".to_owned(),
        Shape::Int(range) => integer_type(*range),
        Shape::Float(precision) => format!("f{}", precision.bits()),
        Shape::Array(item, len) => format!("[{}; {len}]", rust_type(item)),
        Shape::List(item) => format!("rt::List<'a, {}>", rust_type(item)),
        Shape::Optional(inner) => format!("Option<{}>", rust_type(inner)),
        Shape::Record(group) | Shape::Choice(group) => format!("{}{}", group.name, lifetime(shape)),
        Shape::Meant(_, inner) => rust_type(inner),
    }
}

/// The path of a choice's alternative, as in `Ue5Vector::Scaled`.
pub(super) fn variant(shape: &Shape, index: usize) -> String {
    let name = if let Shape::Choice(choice) = shape { choice.name.as_str() } else { "" };
    format!("{name}::{}", camel_case(shape.part_name(index)))
}
