//! Writes a value as JSON.

use serde_json::{Map, Value as Json, json};

use super::Datum;
use crate::range::Range;
use crate::shape::{Meaning, Precision, Shape};

/// The integers that every JSON reader keeps exact.
pub(super) const EXACT: Range = Range::signed(54);

/// The exact form: integers, tagged choices, and floats as their bits.
pub(crate) fn wire(shape: &Shape, datum: &Datum) -> Json {
    match (shape, datum) {
        (Shape::Meant(_, inner), _) => wire(inner, datum),
        (_, Datum::Float(Precision::Single, bits)) => json!(format!("0x{bits:08x}")),
        (_, Datum::Float(Precision::Double, bits)) => json!(format!("0x{bits:016x}")),
        _ => structure(shape, datum, wire),
    }
}

/// The form for people: centimetres, degrees, names and text.
pub(crate) fn shown(shape: &Shape, datum: &Datum) -> Json {
    let Shape::Meant(meaning, inner) = shape else {
        return datum.real().map_or_else(|| structure(shape, datum, shown), real);
    };
    let int = datum.int().unwrap_or(0);
    let over = |scale: i128| {
        let component = |c: &Datum| c.real().unwrap_or(c.int().unwrap_or(0) as f64 / scale as f64);
        datum.items().iter().map(component).map(real).collect()
    };
    let units = || datum.items().iter().filter_map(Datum::int);
    match (meaning, datum) {
        (Meaning::Id, _) => json!(int.to_string()),
        (Meaning::Marker, _) if int == 0 => Json::Null,
        (Meaning::Enum(names), _) if (0..names.len() as i128).contains(&int) => {
            json!(names[int as usize])
        }
        (Meaning::Angle { bits }, _) => real(int as f64 * 360.0 / 2f64.powi(*bits as i32)),
        (Meaning::Fixed { scale }, _) => real(int as f64 / *scale as f64),
        (Meaning::TaggedVector { .. }, Datum::Choice(1, _)) => over(1),
        (Meaning::ClampedVector { scale, .. } | Meaning::TaggedVector { scale }, _) => over(*scale),
        (Meaning::Text, _) => {
            json!(String::from_utf8_lossy(&units().map(|unit| unit as u8).collect::<Vec<_>>()))
        }
        (Meaning::EngineString, _) => {
            // Single bytes are Latin-1, which is also the start of UTF-16.
            let units: Vec<u16> = units().map(|unit| unit as u16).collect();
            json!(String::from_utf16_lossy(units.strip_suffix(&[0]).unwrap_or(&units)))
        }
        (Meaning::FirstOnly, Datum::Choice(0, first)) => shown(inner.children()[0], first),
        _ => shown(inner, datum),
    }
}

fn structure(shape: &Shape, datum: &Datum, each: fn(&Shape, &Datum) -> Json) -> Json {
    match (shape, datum) {
        (_, Datum::Absent) => Json::Null,
        (Shape::Optional(inner), _) => each(inner, datum),
        (Shape::Flag, _) => json!(*datum != Datum::Int(0)),
        (Shape::Int(range), Datum::Int(int)) if EXACT.covers(*range) => json!(*int as i64),
        (Shape::Int(_), Datum::Int(int)) => json!(int.to_string()),
        (Shape::Array(item, _) | Shape::List(item), Datum::Items(items)) => {
            items.iter().map(|datum| each(item, datum)).collect()
        }
        (Shape::Record(record), Datum::Items(fields)) => {
            let mut fields: Vec<_> = record.parts.iter().zip(fields).collect();
            fields.sort_by_key(|(part, _)| !matches!(part.shape, Shape::Meant(Meaning::Id, _)));
            let entries = fields.into_iter().map(|(p, d)| (p.name.clone(), each(&p.shape, d)));
            Json::Object(entries.filter(|(_, json)| !json.is_null()).collect())
        }
        (Shape::Choice(choice), Datum::Choice(index, chosen)) => {
            let entry = choice.parts.get(*index).map(|p| (p.name.clone(), each(&p.shape, chosen)));
            Json::Object(Map::from_iter(entry))
        }
        _ => Json::Null,
    }
}

fn real(real: f64) -> Json {
    match real {
        f64::INFINITY => json!("Infinity"),
        f64::NEG_INFINITY => json!("-Infinity"),
        _ if real.is_nan() => json!("NaN"),
        _ if real.fract() == 0.0 && EXACT.holds(real as i128) => json!(real as i64),
        _ => json!(real),
    }
}
