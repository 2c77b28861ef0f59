//! The shape of a value: what is left of a type when the bits are forgotten.

use std::sync::Arc;

use crate::range::Range;

/// The last alternative of a property's value, for a handle that is not described. It has no bits,
/// and is always `forbidden`.
pub const UNKNOWN: &str = "(unknown)";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Flag,
    Int(Range),
    Float(Precision),
    Array(Box<Shape>, usize),
    List(Box<Shape>),
    Optional(Box<Shape>),
    Record(Arc<Group>),
    Choice(Arc<Group>),
    /// Only in a layout's shape, where every parameter is known.
    Meant(Meaning<i128>, Box<Shape>),
}

/// The width of an IEEE 754 number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// 32 bits: `float`.
    Single,
    /// 64 bits: `double`.
    Double,
}

/// A record's fields or a choice's alternatives.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Group {
    pub name: String,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    pub name: String,
    pub comment: String,
    pub shape: Shape,
}

/// What a field's numbers stand for. `N` is an expression until the parameters are known.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Meaning<N> {
    Id,
    Marker,
    Text,
    EngineString,
    /// Each name with its number.
    Enum(Vec<(String, i128)>),
    /// Bytes or bits, as hex digits.
    Hex,
    /// A reference, whose path a capture may know from its exports.
    Object,
    /// An index into the game's tag names.
    Tag,
    /// Hidden unless asked for.
    Private,
    Angle {
        bits: N,
    },
    /// `scale` steps to `per` units.
    Fixed {
        scale: N,
        per: N,
    },
    ClampedVector {
        scale: N,
        max_bits: N,
    },
    TaggedVector {
        scale: N,
    },
    /// A choice of which only the first alternative can occur, so its name is left out.
    FirstOnly,
}

impl<N> Meaning<N> {
    /// Whether it only marks a value, which may have meanings of its own within.
    pub fn is_mark(&self) -> bool {
        matches!(self, Self::Object | Self::Private)
    }

    pub fn map<M>(&self, each: impl Fn(&N) -> M) -> Meaning<M> {
        match self {
            Self::Id => Meaning::Id,
            Self::Marker => Meaning::Marker,
            Self::Text => Meaning::Text,
            Self::EngineString => Meaning::EngineString,
            Self::Enum(names) => Meaning::Enum(names.clone()),
            Self::Hex => Meaning::Hex,
            Self::Object => Meaning::Object,
            Self::Tag => Meaning::Tag,
            Self::Private => Meaning::Private,
            Self::Angle { bits } => Meaning::Angle { bits: each(bits) },
            Self::Fixed { scale, per } => Meaning::Fixed { scale: each(scale), per: each(per) },
            Self::ClampedVector { scale, max_bits } => {
                Meaning::ClampedVector { scale: each(scale), max_bits: each(max_bits) }
            }
            Self::TaggedVector { scale } => Meaning::TaggedVector { scale: each(scale) },
            Self::FirstOnly => Meaning::FirstOnly,
        }
    }
}

impl Meaning<i128> {
    /// The text that some units stand for, if this is a meaning of text.
    pub fn text(&self, units: impl Iterator<Item = i128>) -> Option<String> {
        match self {
            Self::Text => {
                let bytes: Vec<u8> = units.map(|unit| unit as u8).collect();
                Some(String::from_utf8_lossy(&bytes).into_owned())
            }
            Self::EngineString => {
                // Single bytes are Latin-1, which is also the start of UTF-16.
                let units: Vec<u16> = units.map(|unit| unit as u16).collect();
                Some(String::from_utf16_lossy(units.strip_suffix(&[0]).unwrap_or(&units)))
            }
            _ => None,
        }
    }

    /// Attaches the meaning to what it describes: each item of a list of angles is an angle.
    pub fn applied_to(self, shape: &Shape) -> Shape {
        let whole =
            matches!(self, Self::Text | Self::Hex | Self::Private | Self::ClampedVector { .. });
        match shape {
            Shape::Optional(inner) => Shape::Optional(self.applied_to(inner).into()),
            Shape::Array(item, len) if !whole => Shape::Array(self.applied_to(item).into(), *len),
            Shape::List(item) if !whole => Shape::List(self.applied_to(item).into()),
            _ => Shape::Meant(self, shape.clone().into()),
        }
    }
}

impl Precision {
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::Single => 32,
            Self::Double => 64,
        }
    }
}

impl Shape {
    /// The range of a shape that is one number.
    pub fn range(&self) -> Option<Range> {
        match self {
            Self::Flag => Some(Range::FLAG),
            Self::Int(range) => Some(*range),
            _ => None,
        }
    }

    /// What an optional holds. Any other shape is itself.
    pub fn when_present(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    /// The name of a record's field or a choice's alternative.
    pub fn part_name(&self, index: usize) -> &str {
        match self {
            Self::Record(group) | Self::Choice(group) => &group.parts[index].name,
            _ => "",
        }
    }

    /// What lies directly within.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Flag | Self::Int(_) | Self::Float(_) => Vec::new(),
            Self::Array(inner, _) | Self::List(inner) | Self::Optional(inner) => vec![inner],
            Self::Meant(_, inner) => vec![inner],
            Self::Record(group) | Self::Choice(group) => {
                group.parts.iter().map(|part| &part.shape).collect()
            }
        }
    }

    pub fn holds_tags(&self) -> bool {
        self.contains(|it| matches!(it, Self::Meant(Meaning::Tag, _)))
    }

    /// Whether it is an item of a list of handles: a `handle`, and the property that has it.
    #[inline]
    pub fn is_listed_property(&self) -> bool {
        let Self::Record(record) = self else { return false };
        let [handle, Part { shape: Self::Choice(value), .. }] = &record.parts[..] else {
            return false;
        };
        handle.name == "handle" && value.parts.last().is_some_and(|last| last.name == UNKNOWN)
    }

    /// Whether this shape, or any within it, passes `test`.
    pub fn contains(&self, test: fn(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.contains(test))
    }

    /// Whether one type in generated code holds values of both shapes.
    pub fn is_stored_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.storage() == b.storage(),
            (Self::Array(a, m), Self::Array(b, n)) => m == n && a.is_stored_as(b),
            (Self::List(a), Self::List(b)) | (Self::Optional(a), Self::Optional(b)) => {
                a.is_stored_as(b)
            }
            _ => self == other,
        }
    }
}
