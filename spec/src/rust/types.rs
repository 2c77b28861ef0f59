//! The Rust types that hold a schema's values.

use super::tidy::doc;
use crate::decl::Decl;
use crate::names::{camel_case, snake_case};
use crate::shape::{Group, Shape, storage};

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";

/// A field's name in Rust. No name in a schema ends with an underscore, so none can clash.
pub(super) fn ident(name: &str) -> String {
    if KEYWORDS.split_whitespace().any(|keyword| keyword == name) {
        format!("{name}_")
    } else {
        name.to_owned()
    }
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
        Shape::Int(range) => storage(*range).map_or("i128".to_owned(), |(name, _)| name),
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

/// The structs and enums that a declaration brings with it.
pub(super) fn definitions(decl: &Decl) -> String {
    let mut code = String::new();
    for choice in decl.choices() {
        let comment = if choice.name == decl.name { &decl.comment } else { "" };
        code += &enumeration(choice, comment);
    }
    match &decl.shape {
        Shape::Record(record) if decl.result.is_none() => code + &structure(decl, record),
        _ => code,
    }
}

fn attributes(shape: &Shape, comment: &str) -> String {
    let (deserialize, arbitrary) = match borrows(shape) {
        true => ("", ""),
        false => (
            ", serde::Deserialize",
            "#[cfg_attr(feature = \"arbitrary\", derive(arbitrary::Arbitrary))]",
        ),
    };
    let default = if matches!(shape, Shape::Record(_)) { "Default," } else { "" };
    format!(
        "{}#[derive(Clone, Copy, Debug, {default} PartialEq)]
        #[cfg_attr(feature = \"serde\", derive(serde::Serialize{deserialize}))] {arbitrary}",
        doc(comment)
    )
}

fn renamed(name: &str) -> String {
    format!("#[cfg_attr(feature = \"serde\", serde(rename = \"{name}\"))]")
}

fn enumeration(choice: &Group, comment: &str) -> String {
    let shape = Shape::Choice(choice.clone().into());
    let (name, lifetime) = (rust_type(&shape), lifetime(&shape));
    let variants = choice.parts.iter().map(|part| {
        let (variant, held) = (camel_case(&part.name), rust_type(&part.shape));
        format!("{}{} {variant}({held}),\n", doc(&part.comment), renamed(&part.name))
    });
    format!(
        "{} pub enum {name} {{ {} }}
        impl{lifetime} Default for {name} {{
            fn default() -> Self {{ Self::{}(Default::default()) }}
        }}\n",
        attributes(&shape, comment),
        variants.collect::<String>(),
        camel_case(&choice.parts[0].name),
    )
}

fn structure(decl: &Decl, record: &Group) -> String {
    let (name, function) = (rust_type(&decl.shape), snake_case(&decl.name));
    let fields = record.parts.iter().map(|part| {
        let field = ident(&part.name);
        let rename = if field == part.name { String::new() } else { renamed(&part.name) };
        format!("{}{rename} pub {field}: {},\n", doc(&part.comment), rust_type(&part.shape))
    });
    let (attributes, fields) = (attributes(&decl.shape, &decl.comment), fields.collect::<String>());
    let definition = format!("{attributes} #[non_exhaustive] pub struct {name} {{ {fields} }}\n");
    if !decl.params.is_empty() {
        return definition;
    }
    let lifetime = lifetime(&decl.shape);
    let bytes = if borrows(&decl.shape) { "'a" } else { "'_" };
    format!(
        "{definition} impl{lifetime} {name} {{
            /// Reads one value.
            pub fn read(reader: &mut ::posewire::Reader<{bytes}>) -> rt::Result<Self> {{
                reader.read(read_{function})
            }}
            /// Writes this value.
            pub fn write(&self, writer: &mut ::posewire::Writer<'_>) -> rt::Result<()> {{
                writer.write(|w| write_{function}(w, *self))
            }}
        }}\n"
    )
}
