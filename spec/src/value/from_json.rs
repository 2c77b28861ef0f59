//! Reads a value from JSON.

use std::fmt;

use serde_json::{Map, Value as Json};

use super::hex::from_hex;
use super::quantize::{self, Rounded};
use super::to_json::{EXACT, HIDDEN, shown};
use super::{Datum, Path, Step, Value};
use crate::FaultKind;
use crate::error::suggestion;
use crate::range::Range;
use crate::shape::{Group, Meaning, Precision, Shape};

/// JSON that is not a value of the type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueError {
    /// Where in the value, as in `players[3].uid`. Empty for the value as a whole.
    pub field: String,
    /// What is wrong there.
    pub message: String,
}

/// A wire value made from centimetres, degrees and the like.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quantized {
    /// What the engine would send.
    pub value: Value,
    /// Each input that changed by more than rounding.
    pub losses: Vec<Loss>,
}

/// An input that was saturated, or replaced by zero.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// [`FaultKind::OutOfRange`] or [`FaultKind::NonFinite`].
    pub kind: FaultKind,
    /// Where in the value.
    pub field: String,
    /// The input, and what stands in for it.
    pub message: String,
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field.as_str() {
            "" => f.write_str(&self.message),
            field => write!(f, "{field}: {}", self.message),
        }
    }
}

impl std::error::Error for ValueError {}

pub(crate) fn from_wire(shape: &Shape, json: &Json) -> Result<Value, ValueError> {
    Reader::default().whole(shape, json).map(|quantized| quantized.value)
}

pub(crate) fn from_shown(
    shape: &Shape,
    json: &Json,
    precision: Precision,
) -> Result<Quantized, ValueError> {
    Reader { quantizing: Some(precision), ..Reader::default() }.whole(shape, json)
}

/// Whether the form for people gives this very value back. Only leaves are turned into JSON.
pub(crate) fn is_shown_exactly(shape: &Shape, datum: &Datum) -> bool {
    match (shape, datum) {
        (Shape::Array(item, _) | Shape::List(item), Datum::Items(items)) => {
            items.iter().all(|datum| is_shown_exactly(item, datum))
        }
        (Shape::Record(record), Datum::Items(fields)) => record
            .parts
            .iter()
            .zip(fields)
            .all(|(part, field)| is_shown_exactly(&part.shape, field)),
        // The commonest values need no trial.
        (Shape::Optional(_), Datum::Absent)
        | (Shape::Flag | Shape::Meant(Meaning::Marker | Meaning::Angle { .. }, _), Datum::Int(_)) => {
            true
        }
        (Shape::Optional(inner), _) => is_shown_exactly(inner, datum),
        (Shape::Meant(Meaning::TaggedVector { .. }, _), Datum::Choice(0, scaled))
            if scaled
                .items()
                .iter()
                .all(|it| it.int().is_some_and(|it| SAFELY_SCALED.holds(it))) =>
        {
            true
        }
        _ => from_shown(shape, &shown(shape, datum), Precision::Double)
            .is_ok_and(|again| again.value.0 == *datum),
    }
}

/// Dividing these by a scale and multiplying again is off by much less than a half.
const SAFELY_SCALED: Range = Range::signed(50);

#[derive(Default)]
struct Reader<'a> {
    /// The precision of the input, if it is in the form for people.
    quantizing: Option<Precision>,
    path: Path<'a>,
    losses: Vec<Loss>,
}

impl<'a> Reader<'a> {
    fn whole(mut self, shape: &'a Shape, json: &Json) -> Result<Quantized, ValueError> {
        match self.read(shape, json) {
            Ok(datum) => Ok(Quantized { value: Value(datum), losses: self.losses }),
            Err(message) => Err(ValueError { field: self.path.to_string(), message }),
        }
    }

    fn within(&mut self, step: Step<'a>, shape: &'a Shape, json: &Json) -> Result<Datum, String> {
        self.path.push(step);
        let datum = self.read(shape, json)?;
        self.path.pop();
        Ok(datum)
    }

    fn read(&mut self, shape: &'a Shape, json: &Json) -> Result<Datum, String> {
        Ok(match (shape, json) {
            (Shape::Meant(meaning, inner), _) => match self.quantizing {
                Some(precision) => self.meant(meaning, inner, json, precision)?,
                None => self.read(inner, json)?,
            },
            (Shape::Optional(_), Json::Null) => Datum::Absent,
            (Shape::Optional(inner), _) => self.read(inner, json)?,
            (_, Json::Null) => return Err("this is missing".into()),
            (Shape::Flag, Json::Bool(flag)) => Datum::Int((*flag).into()),
            (Shape::Flag, _) => Datum::Int(
                json.as_u64()
                    .filter(|&n| n <= 1)
                    .ok_or_else(|| expected("true or false", json))?
                    .into(),
            ),
            (Shape::Int(range), _) => int(json, *range)?,
            (Shape::Float(precision), _) => self.float(*precision, json)?,
            (Shape::Array(_, len), Json::Array(items)) if items.len() != *len => {
                return Err(format!("expected {len} items, found {}", items.len()));
            }
            (Shape::Array(item, _) | Shape::List(item), Json::Array(items)) => {
                let items = items.iter().enumerate();
                let items = items.map(|(index, json)| self.within(Step::Index(index), item, json));
                Datum::Items(items.collect::<Result<_, _>>()?)
            }
            (Shape::Array(..) | Shape::List(_), _) => return Err(expected("a list", json)),
            (Shape::Record(record), Json::Object(entries)) => self.record(record, entries)?,
            (Shape::Record(record), _) => {
                return Err(expected(&format!("an object with {}", names(record)), json));
            }
            (Shape::Choice(choice), _) => self.choice(choice, json)?,
        })
    }

    fn record(&mut self, record: &'a Group, entries: &Map<String, Json>) -> Result<Datum, String> {
        let known = || record.parts.iter().map(|part| part.name.as_str());
        if let Some(key) = entries.keys().find(|key| known().all(|name| name != *key)) {
            let hint = Some(suggestion(key, known())).filter(|hint| !hint.is_empty());
            let hint = hint.unwrap_or_else(|| format!(", which has {}", names(record)));
            return Err(format!(
                "{} is not a field of {}{hint}",
                quote(&key.as_str().into()),
                record.name
            ));
        }
        let fields = record.parts.iter().map(|part| {
            let json = entries.get(&part.name).unwrap_or(&Json::Null);
            self.within(Step::Name(&part.name), &part.shape, json)
        });
        fields.collect::<Result<_, _>>().map(Datum::Items)
    }

    fn choice(&mut self, choice: &'a Group, json: &Json) -> Result<Datum, String> {
        let only = json.as_object().filter(|entries| entries.len() == 1);
        let chosen = choice
            .parts
            .iter()
            .enumerate()
            .find_map(|(index, part)| only?.get(&part.name).map(|json| (index, part, json)));
        let Some((index, part, json)) = chosen else {
            return Err(expected(&format!("an object with just one of {}", names(choice)), json));
        };
        Ok(Datum::Choice(index, self.within(Step::Name(&part.name), &part.shape, json)?.into()))
    }

    fn float(&mut self, precision: Precision, json: &Json) -> Result<Datum, String> {
        if let Some((same, bits)) = float_bits(json).filter(|&(same, _)| same == precision) {
            return Ok(Datum::Float(same, bits));
        }
        let real = real(json)?;
        let datum = Datum::from_real(precision, real);
        if real.is_finite() && datum.real().is_some_and(f64::is_infinite) {
            return Err(format!("{} is too large for a 32-bit float", quote(json)));
        }
        Ok(datum)
    }

    fn meant(
        &mut self,
        meaning: &Meaning<i128>,
        inner: &'a Shape,
        json: &Json,
        precision: Precision,
    ) -> Result<Datum, String> {
        let units = |units: Vec<u16>| {
            Datum::Items(units.into_iter().map(|u| Datum::Int(u.into())).collect())
        };
        let text = || json.as_str().ok_or_else(|| expected("text", json));
        let (datum, loss): Rounded = match (meaning, json) {
            (Meaning::Marker, Json::Null) => (Datum::Int(0), None),
            (Meaning::Private, _) if json == HIDDEN => {
                return Err("this private value was hidden; give the real one".into());
            }
            (Meaning::Object, Json::Number(_) | Json::String(_)) => {
                (self.read(inner, &serde_json::json!({ "id": json }))?, None)
            }
            (
                Meaning::Id | Meaning::Marker | Meaning::Object | Meaning::Tag | Meaning::Private,
                _,
            )
            | (_, Json::Null) => (self.read(inner, json)?, None),
            (Meaning::Hex, _) => (from_hex(inner, text()?)?, None),
            (Meaning::FirstOnly, _) => {
                (Datum::Choice(0, self.read(inner.children()[0], json)?.into()), None)
            }
            (Meaning::Enum(names), _) => match names.iter().find(|(name, _)| json == name) {
                Some((_, value)) => (self.read(inner, &(*value as i64).into())?, None),
                None if real(json).is_ok() => (self.read(inner, json)?, None),
                None => {
                    let names: Vec<&str> = names.iter().map(|(name, _)| name.as_str()).collect();
                    return Err(expected(&format!("one of {}", names.join(", ")), json));
                }
            },
            (Meaning::Text, _) => (units(text()?.bytes().map(u16::from).collect()), None),
            (Meaning::EngineString, _) => {
                let text = text()?;
                let terminated = text.encode_utf16().chain((!text.is_empty()).then_some(0));
                (Datum::Choice((!text.is_ascii()).into(), units(terminated.collect()).into()), None)
            }
            (Meaning::Angle { bits }, _) => quantize::angle(real(json)?, *bits),
            (Meaning::Fixed { scale, per }, _) => {
                quantize::fixed(real(json)?, *scale, *per, inner.range().unwrap_or(Range::I64))
            }
            (Meaning::ClampedVector { scale, max_bits }, _) => {
                quantize::clamped_vector(triple(json)?, *scale, *max_bits)
            }
            (Meaning::TaggedVector { scale }, _) => {
                quantize::tagged_vector(triple(json)?, *scale, precision)
            }
        };
        if let Some(kind) = loss {
            let sent = shown(&Shape::Meant(meaning.clone(), inner.clone().into()), &datum);
            let fault = if kind == FaultKind::NonFinite { "not finite" } else { "out of range" };
            let message = format!("{} is {fault}; the engine sends {sent}", quote(json));
            self.losses.push(Loss { kind, field: self.path.to_string(), message });
        }
        Ok(datum)
    }
}

fn int(json: &Json, range: Range) -> Result<Datum, String> {
    let int = match json {
        Json::String(digits) => digits.trim().parse().ok(),
        Json::Number(number) => number.as_i128().or_else(|| {
            let whole = number.as_f64().filter(|real| real.fract() == 0.0)? as i128;
            // A larger float has already lost digits.
            EXACT.holds(whole.saturating_abs()).then_some(whole)
        }),
        _ => None,
    };
    // What only the wire forbids is left for the writer, which knows the clause.
    let stored = range.storage().unwrap_or(range);
    match int {
        Some(int) if stored.holds(int) => Ok(Datum::Int(int)),
        _ => Err(expected(&format!("a whole number from {range}"), json)),
    }
}

/// `0x` and 8 or 16 hex digits.
fn float_bits(json: &Json) -> Option<(Precision, u64)> {
    let digits = json.as_str()?.strip_prefix("0x")?;
    let precision = [Precision::Single, Precision::Double]
        .into_iter()
        .find(|p| p.bits() as usize == digits.len() * 4)?;
    Some((precision, u64::from_str_radix(digits, 16).ok()?))
}

fn real(json: &Json) -> Result<f64, String> {
    let from_bits =
        || float_bits(json).and_then(|(precision, bits)| Datum::Float(precision, bits).real());
    let from_text = || json.as_str()?.trim().parse().ok();
    json.as_f64().or_else(from_bits).or_else(from_text).ok_or_else(|| expected("a number", json))
}

fn triple(json: &Json) -> Result<[f64; 3], String> {
    match json.as_array().map(Vec::as_slice) {
        Some([x, y, z]) => Ok([real(x)?, real(y)?, real(z)?]),
        _ => Err(expected("three numbers, as in [100, -200, 300]", json)),
    }
}

fn names(group: &Group) -> String {
    group.parts.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(", ")
}

fn expected(what: &str, found: &Json) -> String {
    format!("expected {what}, found {}", quote(found))
}

fn quote(json: &Json) -> String {
    const SHOWN_CHARS: usize = 80;
    let text = json.to_string();
    let escape = |c: char| if c.is_ascii() { c.to_string() } else { c.escape_debug().to_string() };
    let start: String = text.chars().take(SHOWN_CHARS).map(escape).collect();
    if text.chars().count() > SHOWN_CHARS { start + "..." } else { start }
}
