//! Smaller forms of a request, the boldest first.

use posewire_spec::Layout;
use posewire_vectors::{Validity, Vector};
use serde_json::{Value as Json, json};

use crate::cases::{random, request};
use crate::operations::bits::BitString;
use crate::operations::compare::integer;
use crate::operations::types::merged;

pub(super) type Candidates<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

/// Inputs like the vector's, each simpler in one way.
pub(super) fn smaller<'a>(layout: &'a Layout, vector: &'a Vector) -> Candidates<'a, Json> {
    let input = &vector.input;
    let with = |keys: Json| merged(input.clone(), keys);
    let offset = input["offset"].as_u64().unwrap_or(0) as usize;
    let Some(bits) = BitString::of_request(input) else {
        let key = if input.get("real").is_some() { "real" } else { "value" };
        let aligned = (offset > 0).then(|| with(json!({ "offset": 0 })));
        let values = simpler(&input[key], &[]).map(move |value| with(json!({ key: value })));
        return Box::new(aligned.into_iter().chain(values));
    };
    let aligned = Some(with(request::stream(&bits))).filter(|aligned| aligned != input);
    // A non-canonical stream has a value too, and the disagreement may lie in that.
    let write = |value: Json| random::written(layout, &layout.from_wire_json(&value).ok()?);
    let values = simpler(&vector.output["value"], &[]).filter_map(write);
    let streams = values
        .chain((vector.result != Validity::Valid).then(|| fewer_bits(bits)).into_iter().flatten());
    let placed =
        move |bits: BitString| with(json!({ "hex": bits.hex(offset, false), "bits": bits.len() }));
    Box::new(aligned.into_iter().chain(streams.map(placed)))
}

/// Plans like this one, each simpler in one way. The long list of frames, steps or packets comes
/// last in a plan but for its reports, and is cut first, so that what only it needed can then go.
pub(super) fn smaller_script<'a>(plan: &'a Json, fixed: &'a [&str]) -> Candidates<'a, Json> {
    let keys = plan.as_object().into_iter().flatten().rev();
    let free = keys.filter(|(key, _)| !fixed.contains(&key.as_str()));
    let within = move |(key, part)| simpler(part, fixed).map(move |new| replaced(plan, key, new));
    Box::new(free.flat_map(within))
}

fn fewer_bits(bits: BitString) -> Candidates<'static, BitString> {
    let len = bits.len();
    let cuts: Vec<_> = halvings(len).map(|cut| bits.first(len - cut)).collect();
    let cleared = move |at: usize| {
        bits.0[at].then(|| {
            let mut fewer = bits.clone();
            fewer.0[at] = false;
            fewer
        })
    };
    Box::new(cuts.into_iter().chain((0..len).rev().filter_map(cleared)))
}

fn halvings(from: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(from), |n| Some(n / 2)).take_while(|&n| n > 0)
}

/// Some are not values of the type, and the caller drops those. The `fixed` keys stay as they are.
fn simpler<'a>(value: &'a Json, fixed: &'a [&str]) -> Candidates<'a, Json> {
    match value {
        Json::Array(items) => {
            let without = move |run: usize| {
                let rest = move |at: usize| json!([&items[..at], &items[at + run..]].concat());
                (0..=items.len() - run).step_by(run).map(rest)
            };
            let within =
                move |(at, item)| simpler(item, fixed).map(move |new| replaced(value, at, new));
            Box::new(
                halvings(items.len())
                    .flat_map(without)
                    .chain(items.iter().enumerate().flat_map(within)),
            )
        }
        Json::Object(fields) => {
            let free = fields.iter().filter(|(key, _)| !fixed.contains(&key.as_str()));
            Box::new(free.flat_map(move |(key, field)| {
                let mut without = fields.clone();
                without.shift_remove(key);
                let within = simpler(field, fixed).map(move |new| replaced(value, key, new));
                [without.into()].into_iter().chain(within)
            }))
        }
        Json::Bool(true) => Box::new([json!(false)].into_iter()),
        Json::String(float) if float.starts_with("0x") => {
            let zero = format!("0x{}", "0".repeat(float.len() - 2));
            Box::new((zero != *float).then(|| json!(zero)).into_iter())
        }
        _ => {
            let int = integer(value).unwrap_or(0);
            let steps = std::iter::successors(Some(int), |step| Some(step / 2));
            Box::new(steps.take_while(|&step| step != 0).map(move |step| match value {
                Json::String(_) => json!((int - step).to_string()),
                _ => json!((int - step) as i64),
            }))
        }
    }
}

fn replaced(whole: &Json, at: impl serde_json::value::Index, part: Json) -> Json {
    let mut whole = whole.clone();
    whole[at] = part;
    whole
}
