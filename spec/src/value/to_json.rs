//! Writes a value as JSON, straight to a serializer.

use std::borrow::Cow;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value as Json, json};

use super::Datum;
use super::hex::to_hex;
use super::names::{Names, ShowingPrivate};
use crate::range::Range;
use crate::shape::{Meaning, Part, Precision, Shape};

/// The integers that every JSON reader keeps exact.
pub(super) const EXACT: Range = Range::signed(54);

/// What stands in for a private value.
pub(crate) const HIDDEN: &str = "(hidden)";

pub(crate) fn wire(shape: &Shape, datum: &Datum) -> Json {
    json!(View::wire(shape, datum))
}

pub(crate) fn shown(shape: &Shape, datum: &Datum) -> Json {
    json!(View::shown(shape, datum, &ShowingPrivate))
}

/// The word for a value of this shape.
pub(crate) fn noun(shape: &Shape) -> &'static str {
    match shape {
        Shape::Meant(Meaning::ClampedVector { .. } | Meaning::TaggedVector { .. }, _) => "location",
        Shape::Meant(Meaning::FirstOnly, choice) => noun(choice.children()[0]),
        Shape::Array(item, 3) => match **item {
            Shape::Meant(Meaning::Angle { .. }, _) => "rotation",
            Shape::Meant(Meaning::Fixed { .. }, _) => "location",
            _ => "value",
        },
        _ => "value",
    }
}

/// The outermost level of a value, as JSON has it.
pub(crate) enum View<'a> {
    Null,
    Flag(bool),
    Number(i64),
    /// An integer that is written as a string, to keep it exact.
    Digits(i128),
    Real(f64),
    Text(Cow<'a, str>),
    /// An object's id and its path.
    Object(u64, &'a str),
    /// Components, and the scale that integer ones are divided by.
    Vector(&'a [Datum], i128),
    Items(Form<'a>, &'a Shape, &'a [Datum]),
    Record(Form<'a>, &'a [Part], &'a [Datum]),
    Choice(Form<'a>, Option<&'a Part>, &'a Datum),
}

/// How the levels within are viewed.
#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    Wire,
    Shown(&'a dyn Names),
}

impl<'a> Form<'a> {
    fn view(self, shape: &'a Shape, datum: &'a Datum) -> View<'a> {
        match self {
            Self::Wire => View::wire(shape, datum),
            Self::Shown(names) => View::shown(shape, datum, names),
        }
    }
}

impl<'a> View<'a> {
    /// The exact form: integers, tagged choices, and floats as their bits.
    pub fn wire(shape: &'a Shape, datum: &'a Datum) -> Self {
        match (shape, datum) {
            (Shape::Meant(_, inner), _) => Self::wire(inner, datum),
            (_, Datum::Float(Precision::Single, bits)) => Self::text(format!("0x{bits:08x}")),
            (_, Datum::Float(Precision::Double, bits)) => Self::text(format!("0x{bits:016x}")),
            _ => Self::structure(shape, datum, Form::Wire),
        }
    }

    /// The form for people: centimetres, degrees, names and text.
    pub fn shown(shape: &'a Shape, datum: &'a Datum, names: &'a dyn Names) -> Self {
        let form = Form::Shown(names);
        let Shape::Meant(meaning, inner) = shape else {
            return match datum.real() {
                Some(real) => Self::real(real),
                None => Self::structure(shape, datum, form),
            };
        };
        let int = datum.int().unwrap_or(0);
        let units = || datum.items().iter().filter_map(Datum::int);
        match (meaning, datum) {
            (Meaning::Private, _) if !names.shows_private() => Self::text(HIDDEN),
            (Meaning::Object, Datum::Items(fields)) => {
                let id = fields.first().and_then(Datum::int).and_then(|id| id.try_into().ok());
                let object = id.and_then(|id| Some(Self::Object(id, names.object_path(id)?)));
                object.unwrap_or_else(|| form.view(inner, datum))
            }
            (Meaning::Tag, _) => {
                names.tag_name(int as u64).map_or_else(|| form.view(inner, datum), Self::text)
            }
            (Meaning::Id, _) => Self::Digits(int),
            (Meaning::Marker, _) if int == 0 => Self::Null,
            (Meaning::Enum(names), _) => match names.iter().find(|(_, value)| *value == int) {
                Some((name, _)) => Self::text(name),
                None => form.view(inner, datum),
            },
            (Meaning::Hex, _) => Self::text(to_hex(inner, datum.items())),
            (Meaning::Angle { bits }, _) => Self::real(to_real(int) * 360.0 / to_real(1 << bits)),
            (Meaning::Fixed { scale, per }, _) => {
                Self::real(to_real(int) * to_real(*per) / to_real(*scale))
            }
            (Meaning::TaggedVector { .. }, Datum::Choice(1, _)) => Self::Vector(datum.items(), 1),
            (Meaning::ClampedVector { scale, .. } | Meaning::TaggedVector { scale }, _) => {
                Self::Vector(datum.items(), *scale)
            }
            (Meaning::Text | Meaning::EngineString, _) => {
                Self::text(meaning.text(units()).unwrap_or_default())
            }
            (Meaning::FirstOnly, Datum::Choice(0, first)) => form.view(inner.children()[0], first),
            _ => form.view(inner, datum),
        }
    }

    fn structure(shape: &'a Shape, datum: &'a Datum, form: Form<'a>) -> Self {
        match (shape, datum) {
            (_, Datum::Absent) => Self::Null,
            (Shape::Optional(inner), _) => form.view(inner, datum),
            (Shape::Flag, _) => Self::Flag(*datum != Datum::Int(0)),
            (Shape::Int(range), Datum::Int(int)) if EXACT.covers(*range) => {
                Self::Number(*int as i64)
            }
            (Shape::Int(_), Datum::Int(int)) => Self::Digits(*int),
            (Shape::Array(item, _) | Shape::List(item), Datum::Items(items)) => {
                Self::Items(form, item, items)
            }
            (Shape::Record(record), Datum::Items(fields)) => {
                Self::Record(form, &record.parts, fields)
            }
            (Shape::Choice(choice), Datum::Choice(index, chosen)) => {
                Self::Choice(form, choice.parts.get(*index), chosen)
            }
            _ => Self::Null,
        }
    }

    fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    fn real(real: f64) -> Self {
        match real {
            f64::INFINITY => Self::text("Infinity"),
            f64::NEG_INFINITY => Self::text("-Infinity"),
            _ if real.is_nan() => Self::text("NaN"),
            _ if real as i64 as f64 == real && EXACT.holds((real as i64).into()) => {
                Self::Number(real as i64)
            }
            _ => Self::Real(real),
        }
    }
}

/// The processor converts 64 bits itself, and 128 only by a slow call.
fn to_real(int: i128) -> f64 {
    #[inline(never)]
    fn from_wide(int: i128) -> f64 {
        int as f64
    }
    i64::try_from(int).map_or_else(|_| from_wide(int), |int| int as f64)
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => serializer.serialize_unit(),
            Self::Flag(flag) => serializer.serialize_bool(flag),
            Self::Number(number) => serializer.serialize_i64(number),
            Self::Digits(int) => serializer.collect_str(&int),
            Self::Real(real) => serializer.serialize_f64(real),
            Self::Text(ref text) => serializer.serialize_str(text),
            Self::Object(id, path) => serializer
                .collect_map([("id", Self::Digits(id.into())), ("path", Self::text(path))]),
            Self::Vector(components, scale) => {
                let real = |component: &Datum| match component.int() {
                    Some(int) => to_real(int) / to_real(scale),
                    None => component.real().unwrap_or(0.0),
                };
                serializer.collect_seq(components.iter().map(real).map(Self::real))
            }
            Self::Items(form, shape, items) => {
                serializer.collect_seq(items.iter().map(|item| form.view(shape, item)))
            }
            Self::Record(form, parts, fields) => {
                // An id says what the rest is about, so it comes first.
                let is_id = |part: &Part| matches!(part.shape, Shape::Meant(Meaning::Id, _));
                let ids = parts.iter().zip(fields).filter(|(part, _)| is_id(part));
                let others = parts.iter().zip(fields).filter(|(part, _)| !is_id(part));
                let mut object = serializer.serialize_map(None)?;
                for (part, field) in ids.chain(others) {
                    match form.view(&part.shape, field) {
                        Self::Null => {}
                        view => object.serialize_entry(part.name.as_str(), &view)?,
                    }
                }
                object.end()
            }
            Self::Choice(form, part, chosen) => serializer
                .collect_map(part.map(|part| (part.name.as_str(), form.view(&part.shape, chosen)))),
        }
    }
}
