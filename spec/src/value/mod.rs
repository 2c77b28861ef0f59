//! Wire values, and their two forms in JSON: exact, and as people read them.

mod from_json;
mod hex;
mod names;
mod quantize;
mod sample;
mod to_json;

pub use from_json::{Loss, Quantized, ValueError};
pub(crate) use from_json::{from_shown, from_wire, is_shown_exactly};
pub use names::Names;
pub(crate) use names::ShowingPrivate;
pub(crate) use sample::sample;
pub(crate) use to_json::{HIDDEN, View, noun, shown, wire};

use crate::shape::Precision;

/// Exactly what some bits say: integers, and floats as their bits. Nothing is rounded yet.
///
/// A value has no names of its own. Its [`Layout`](crate::Layout) turns it into JSON and back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value(pub(crate) Datum);

/// For a decoder that has read the bits some other way. Parts are in the schema's order.
#[doc(hidden)]
impl Value {
    pub const ABSENT: Self = Self(Datum::Absent);

    pub fn int(int: i128) -> Self {
        Self(Datum::Int(int))
    }

    pub fn real(precision: Precision, real: f64) -> Self {
        Self(Datum::from_real(precision, real))
    }

    pub fn items(items: impl IntoIterator<Item = Self>) -> Self {
        Self(Datum::Items(items.into_iter().map(|item| item.0).collect()))
    }

    pub fn choice(alternative: usize, chosen: Self) -> Self {
        Self(Datum::Choice(alternative, chosen.0.into()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Datum {
    /// Flags too.
    Int(i128),
    Float(Precision, u64),
    /// The items of an array or a list, or the fields of a record.
    Items(Vec<Datum>),
    Choice(usize, Box<Datum>),
    Absent,
}

impl Datum {
    pub fn from_real(precision: Precision, real: f64) -> Self {
        match precision {
            Precision::Single => Self::Float(precision, (real as f32).to_bits().into()),
            Precision::Double => Self::Float(precision, real.to_bits()),
        }
    }

    pub fn int(&self) -> Option<i128> {
        if let Self::Int(int) = self { Some(*int) } else { None }
    }

    pub fn real(&self) -> Option<f64> {
        match *self {
            Self::Float(Precision::Single, bits) => Some(f32::from_bits(bits as u32).into()),
            Self::Float(Precision::Double, bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// The items that it holds, looking through a choice. A lone number is its own only item.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Items(items) => items,
            Self::Choice(_, chosen) => chosen.items(),
            Self::Absent => &[],
            Self::Int(_) | Self::Float(..) => std::slice::from_ref(self),
        }
    }
}

/// The way from a whole value down to one part of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Path<'a>(Vec<Step<'a>>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step<'a> {
    Name(&'a str),
    Index(usize),
}

impl<'a> Path<'a> {
    pub fn push(&mut self, step: Step<'a>) {
        self.0.push(step);
    }

    pub fn pop(&mut self) {
        self.0.pop();
    }
}

impl std::fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Index(index) => write!(f, "[{index}]"),
        }
    }
}

impl std::fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Name(name) if position > 0 => write!(f, ".{name}"),
            _ => write!(f, "{step}"),
        })
    }
}
