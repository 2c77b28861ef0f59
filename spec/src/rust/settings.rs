//! Emits what a schema settles about its values, so that code around the layouts need not repeat it.

use std::collections::BTreeMap;

use super::expression::Variables;
use crate::decl::Decl;
use crate::interpret::Frame;
use crate::layout::decl_shape;
use crate::names::snake_case;
use crate::range::Range;
use crate::shape::{Meaning, Shape};
use crate::{Schema, versions};

/// A function for each named comparison of the network version.
pub(super) fn conditions(schema: &Schema) -> String {
    let mut variables = Variables::default();
    variables.declare("net_version", Shape::Int(Range::U32));
    let is_plain = |code: &String| !code.contains("::");
    let functions = schema.constants.iter().filter(|(_, value)| variables.is_bool(value)).filter_map(|(name, value)| {
        let value = Some(variables.condition(value)).filter(is_plain)?;
        Some(format!("/// The schema's `{name}`.\n #[inline] pub const fn is_{name}(net_version: i64) -> bool {{ {value} }}"))
    });
    functions.collect()
}

/// The scale, width or size of each field of a record, where it is the same in every version.
pub(super) fn constants(decl: &Decl) -> String {
    if decl.result.is_some() || !decl.params.is_empty() {
        return String::new();
    }
    let mut constants: BTreeMap<String, Option<(&str, i128)>> = BTreeMap::new();
    for class in versions::classes(decl) {
        let shape = decl_shape(decl, &[], &Frame::outermost(*class[0].start()));
        for (index, field) in shape.children().into_iter().enumerate() {
            for (setting, rust_type, value) in settings(field) {
                let name =
                    format!("{}__{}_{setting}", snake_case(&decl.name), shape.part_name(index));
                let known =
                    constants.entry(name.to_ascii_uppercase()).or_insert(Some((rust_type, value)));
                known.take_if(|known| *known != (rust_type, value));
            }
        }
    }
    let constant = |(name, known): (String, Option<(&str, i128)>)| {
        known.map(|(rust_type, value)| format!("pub const {name}: {rust_type} = {value};"))
    };
    constants.into_iter().filter_map(constant).collect()
}

fn settings(shape: &Shape) -> Vec<(&'static str, &'static str, i128)> {
    match shape {
        Shape::Meant(Meaning::Angle { bits }, _) => vec![("bits", "u8", *bits)],
        Shape::Meant(Meaning::Fixed { scale } | Meaning::TaggedVector { scale }, _) => {
            vec![("scale", "u32", *scale)]
        }
        Shape::Meant(Meaning::ClampedVector { scale, max_bits }, _) => {
            vec![("scale", "u32", *scale), ("max_bits", "u8", *max_bits)]
        }
        Shape::Meant(Meaning::FirstOnly, choice) => settings(choice.children()[0]),
        Shape::Array(inner, _) | Shape::List(inner) | Shape::Optional(inner) => settings(inner),
        _ => Vec::new(),
    }
}
