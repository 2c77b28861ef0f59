//! The Rust types that hold a schema's values.

use super::names::{borrows, doc, field, lifetime, rust_type};
use crate::decl::Decl;
use crate::names::{camel_case, snake_case};
use crate::shape::{Group, Shape};

/// The structs and enums that a declaration brings with it. A crate gets a warning for each feature
/// that it names and does not have, so the attributes that name them are optional.
pub(super) fn definitions(decl: &Decl, has_features: bool) -> String {
    let mut code = String::new();
    for choice in decl.choices() {
        let comment = if choice.name == decl.name { &decl.comment } else { "" };
        code += &enumeration(choice, comment);
    }
    if let (Shape::Record(record), None) = (&decl.shape, decl.result) {
        code += &structure(decl, record);
    }
    let is_wanted =
        |line: &&str| has_features || !line.trim_start().starts_with("#[cfg_attr(feature");
    code.split_inclusive('\n').filter(is_wanted).collect()
}

fn attributes(shape: &Shape, comment: &str) -> String {
    let default = if matches!(shape, Shape::Record(_)) { "Default, " } else { "" };
    let features = if borrows(shape) {
        "#[cfg_attr(feature = \"serde\", derive(serde::Serialize))]"
    } else {
        "#[cfg_attr(feature = \"serde\", derive(serde::Serialize, serde::Deserialize))]\n\
         #[cfg_attr(feature = \"arbitrary\", derive(arbitrary::Arbitrary))]"
    };
    format!("\n{}#[derive(Clone, Copy, Debug, {default}PartialEq)]\n{features}\n", doc(comment))
}

fn renamed(name: &str) -> String {
    format!("#[cfg_attr(feature = \"serde\", serde(rename = \"{name}\"))]\n")
}

fn enumeration(choice: &Group, comment: &str) -> String {
    let shape = Shape::Choice(choice.clone().into());
    let name = rust_type(&shape);
    let lifetime = lifetime(&shape);
    let variants = choice.parts.iter().map(|part| {
        let variant = camel_case(&part.name);
        let held = rust_type(&part.shape);
        format!("{}{}{variant}({held}),\n", doc(&part.comment), renamed(&part.name))
    });
    format!(
        "{}pub enum {name} {{
            {}}}

        impl{lifetime} Default for {name} {{
            #[inline]
            fn default() -> Self {{
                Self::{}(Default::default())
            }}
        }}\n",
        attributes(&shape, comment),
        variants.collect::<String>(),
        camel_case(&choice.parts[0].name),
    )
}

fn structure(decl: &Decl, record: &Group) -> String {
    let name = rust_type(&decl.shape);
    let stem = snake_case(&decl.name);
    let fields = record.parts.iter().map(|part| {
        let field = field(&part.name);
        let rename = if field == part.name { String::new() } else { renamed(&part.name) };
        format!("{}{rename}pub {field}: {},\n", doc(&part.comment), rust_type(&part.shape))
    });
    let definition = format!(
        "{}#[non_exhaustive]\npub struct {name} {{\n{}}}\n",
        attributes(&decl.shape, &decl.comment),
        fields.collect::<String>()
    );
    if !decl.params.is_empty() {
        return definition;
    }
    let lifetime = lifetime(&decl.shape);
    let bytes = if borrows(&decl.shape) { "'a" } else { "'_" };
    format!(
        "{definition}
        impl{lifetime} {name} {{
            /// Reads one value.
            #[inline]
            pub fn read(reader: &mut ::posewire::Reader<{bytes}>) -> rt::Result<Self> {{
                reader.read(read_{stem})
            }}

            /// Writes this value.
            #[inline]
            pub fn write(&self, writer: &mut ::posewire::Writer<'_>) -> rt::Result<()> {{
                writer.write(|w| write_{stem}(w, *self))
            }}
        }}\n"
    )
}
