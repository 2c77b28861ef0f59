//! What a schema settles about its values, so that code around the layouts need not repeat it.

use std::collections::BTreeMap;

use super::scope::Scope;
use super::term::{Machine, Term, TermKind};
use crate::decl::Decl;
use crate::interpret::Frame;
use crate::layout::decl_shape;
use crate::range::Range;
use crate::shape::{Meaning, Shape};
use crate::{Schema, versions};

/// The scale, width or size of a record's field, where it is the same in every version.
#[derive(PartialEq)]
pub(crate) struct Setting {
    /// The field's name and the setting's, as in `location_scale`.
    pub name: String,
    /// Of the integer type that the quantisers take it in.
    pub shape: Shape,
    pub value: i128,
}

/// Each named comparison of the network version, which is slot 0.
pub(crate) fn conditions(schema: &Schema) -> Vec<(&str, Term)> {
    let scope = Scope::new(None);
    let constants = schema.constants.iter().filter(|it| !schema.engine_constants.contains(it.0));
    let terms = constants.map(|(name, value)| (name.as_str(), scope.term(value)));
    terms.filter(|(_, term)| term.machine == Machine::Bool && is_comparison(term)).collect()
}

fn is_comparison(term: &Term) -> bool {
    match &term.kind {
        TermKind::Int(_) | TermKind::Var(_) => true,
        TermKind::Not(operand) => is_comparison(operand),
        TermKind::Binary(_, left, right) => {
            term.machine == Machine::Bool && is_comparison(left) && is_comparison(right)
        }
        _ => false,
    }
}

pub(crate) fn settings(decl: &Decl) -> Vec<Setting> {
    if decl.result.is_some() || !decl.params.is_empty() {
        return Vec::new();
    }
    let mut agreed: BTreeMap<String, Option<(i128, i128)>> = BTreeMap::new();
    for class in versions::classes(decl) {
        let shape = decl_shape(decl, &[], &Frame::outermost(*class[0].start()));
        for (index, field) in shape.children().into_iter().enumerate() {
            for (setting, bits, value) in of_shape(field) {
                let name = format!("{}_{setting}", shape.part_name(index));
                let known = agreed.entry(name).or_insert(Some((bits, value)));
                known.take_if(|known| *known != (bits, value));
            }
        }
    }
    let setting = |(name, known): (String, Option<(i128, i128)>)| {
        known.map(|(bits, value)| Setting { name, shape: Shape::Int(Range::unsigned(bits)), value })
    };
    agreed.into_iter().filter_map(setting).collect()
}

/// Each setting's name, the bits of its integer type, and its value.
fn of_shape(shape: &Shape) -> Vec<(&'static str, i128, i128)> {
    match shape {
        Shape::Meant(Meaning::Angle { bits }, _) => vec![("bits", 8, *bits)],
        Shape::Meant(Meaning::Fixed { scale, per: 1 } | Meaning::TaggedVector { scale }, _) => {
            vec![("scale", 32, *scale)]
        }
        Shape::Meant(Meaning::Fixed { scale, per }, _) => {
            vec![("scale", 32, *scale), ("per", 32, *per)]
        }
        Shape::Meant(Meaning::Private, inner) => of_shape(inner),
        Shape::Meant(Meaning::ClampedVector { scale, max_bits }, _) => {
            vec![("scale", 32, *scale), ("max_bits", 8, *max_bits)]
        }
        Shape::Meant(Meaning::FirstOnly, choice) => of_shape(choice.children()[0]),
        Shape::Array(inner, _) | Shape::List(inner) | Shape::Optional(inner) => of_shape(inner),
        _ => Vec::new(),
    }
}
