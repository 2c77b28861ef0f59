//! Checks that a declared meaning suits the field that it follows.

use super::scope::Scope;
use crate::decl::Type;
use crate::error::suggestion;
use crate::expr::Expr;
use crate::range::Range;
use crate::shape::{Meaning, Precision, Shape};
use crate::syntax;

/// Each meaning as it is written, and what it can follow.
const MEANINGS: [(&str, &str, &str); 13] = [
    ("id", "id", "an integer"),
    ("marker", "marker", "a flag"),
    ("text", "text", "a list of `u8`"),
    ("hex", "hex", "a list of `u8` or of `flag`"),
    ("object", "object", "a record whose first field is `id`, such as a `Reference`"),
    ("tag", "tag", "an unsigned integer"),
    ("private", "private", "a type"),
    ("engine_string", "engine_string", "a `one of` a list of `u8` and a list of `u16`"),
    ("enum", "enum(first, second, ...)", "an integer"),
    ("angle", "angle(bits)", "an unsigned integer"),
    ("fixed", "fixed(scale)", "an integer"),
    ("clamped_vector", "clamped_vector(scale, max_bits)", "three signed integers"),
    ("tagged_vector", "tagged_vector(scale)", "the four alternatives of `Ue5Vector`"),
];

/// A scale must be exact as a 32-bit float.
const SCALES: Range = Range::new(1, 1 << 24);
const WIDTHS: Range = Range::new(1, 32);

impl Scope<'_> {
    pub fn meaning(
        &self,
        name: &str,
        arguments: &[syntax::Expr],
        of: &Type,
    ) -> Result<Meaning<Expr>, String> {
        let Some((_, usage, subject)) = MEANINGS.iter().find(|meaning| meaning.0 == name) else {
            let known = MEANINGS.map(|meaning| meaning.0);
            return Err(format!("`{name}` is not a meaning{}", suggestion(name, known)));
        };
        let meaning = match (name, arguments) {
            ("id", []) => Meaning::Id,
            ("marker", []) => Meaning::Marker,
            ("text", []) => Meaning::Text,
            ("engine_string", []) => Meaning::EngineString,
            ("hex", []) => Meaning::Hex,
            ("object", []) => Meaning::Object,
            ("tag", []) => Meaning::Tag,
            ("private", []) => Meaning::Private,
            ("enum", [_, ..]) => Meaning::Enum(self.enum_names(arguments)?),
            ("angle", [bits]) => Meaning::Angle { bits: self.setting(bits, WIDTHS)? },
            ("fixed", [scale]) => {
                Meaning::Fixed { scale: self.setting(scale, SCALES)?, per: Expr::Int(1) }
            }
            ("fixed", [scale, per]) => Meaning::Fixed {
                scale: self.setting(scale, SCALES)?,
                per: self.setting(per, SCALES)?,
            },
            ("clamped_vector", [scale, max_bits]) => Meaning::ClampedVector {
                scale: self.setting(scale, SCALES)?,
                max_bits: self.setting(max_bits, WIDTHS)?,
            },
            ("tagged_vector", [scale]) => {
                Meaning::TaggedVector { scale: self.setting(scale, SCALES)? }
            }
            _ => return Err(format!("`{name}` is written `as {usage}`")),
        };
        if of.has_meaning() && !meaning.is_mark() {
            return Err(format!("`{name}` follows a type that already has a meaning"));
        }
        if !suits(&meaning, &of.shape) {
            return Err(format!("`{name}` must follow {subject}"));
        }
        Ok(meaning)
    }

    fn setting(&self, setting: &syntax::Expr, allowed: Range) -> Result<Expr, String> {
        let (setting, range) = self.ranged(setting)?;
        if !self.is_fixed(&setting) {
            return Err("a meaning's settings cannot come from the bits; use `one of`".into());
        }
        if !allowed.covers(range) {
            return Err(format!("this setting must be {allowed}, but it can be {range}"));
        }
        Ok(setting)
    }

    /// As in C++, a name with no value of its own has one more than the name before it.
    fn enum_names(&self, arguments: &[syntax::Expr]) -> Result<Vec<(String, i128)>, String> {
        if arguments.len() > crate::limits::MEMBERS {
            return Err(format!("`enum` takes at most {} names", crate::limits::MEMBERS));
        }
        let mut names: Vec<(String, i128)> = Vec::new();
        for argument in arguments {
            let (name, value) = match argument {
                syntax::Expr::Name(name) => (name, names.last().map_or(0, |(_, last)| last + 1)),
                syntax::Expr::Assigned(name, value) => match self.number(value)? {
                    Expr::Int(value) if Range::I64.holds(value) => (name, value),
                    _ => return Err(format!("`{name}` needs a constant that fits an `i64`")),
                },
                _ => return Err("`enum` takes names, for the values 0, 1, 2 and so on".into()),
            };
            if names.iter().any(|(other, _)| other == name) {
                return Err(format!("`{name}` stands twice"));
            }
            names.push((name.clone(), value));
        }
        Ok(names)
    }
}

fn suits(meaning: &Meaning<Expr>, shape: &Shape) -> bool {
    let signed_triple = |shape: &Shape| matches!(shape, Shape::Array(item, 3) if item.range().is_some_and(|range| range.least < 0));
    let float_triple = |precision| Shape::Array(Shape::Float(precision).into(), 3);
    let units = |width| Shape::List(Shape::Int(Range::unsigned(width)).into());
    match (meaning, shape) {
        (_, Shape::Optional(inner)) => suits(meaning, inner),
        (Meaning::Private, _) => true,
        (Meaning::Hex, Shape::Array(item, _) | Shape::List(item)) => {
            [Shape::Flag, Shape::Int(Range::unsigned(8))].contains(item)
        }
        (Meaning::Hex, _) => false,
        (Meaning::Text, _) => *shape == units(8),
        (Meaning::EngineString, Shape::Choice(_)) => shape.children() == [&units(8), &units(16)],
        (Meaning::ClampedVector { .. }, _) => signed_triple(shape),
        (Meaning::TaggedVector { .. }, Shape::Choice(_)) => match shape.children()[..] {
            [scaled, unscaled, single, double] => {
                signed_triple(scaled)
                    && signed_triple(unscaled)
                    && *single == float_triple(Precision::Single)
                    && *double == float_triple(Precision::Double)
            }
            _ => false,
        },
        (Meaning::TaggedVector { .. } | Meaning::EngineString, _) => false,
        (Meaning::Marker, _) => *shape == Shape::Flag,
        (_, Shape::Array(item, _) | Shape::List(item)) => suits(meaning, item),
        (Meaning::Object, Shape::Record(record)) => record
            .parts
            .first()
            .is_some_and(|id| id.name == "id" && id.shape.range().is_some_and(|ids| ids.holds(1))),
        (Meaning::Object, _) => false,
        (Meaning::Angle { .. } | Meaning::Tag, Shape::Int(range)) => range.least >= 0,
        _ => matches!(shape, Shape::Int(_)),
    }
}
