//! Finds the first place where a reply differs from the right one.

use serde_json::Value as Json;

use crate::check::{Declaration, Mismatch};

/// An integer may be a number or a string, and null is as good as absent. The reply may have more
/// keys at its top, except `error`.
pub(crate) fn exactly(expected: &Json, reply: &Json) -> Option<Mismatch> {
    within(expected, reply, |_| 0.0)
}

/// As [`exactly`], but a number may be off by `tolerance` of the right one.
pub(crate) fn within(
    expected: &Json,
    reply: &Json,
    tolerance: impl Fn(f64) -> f64,
) -> Option<Mismatch> {
    let keys = expected.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
    let differs = |key| Some(difference(&expected[key], &reply[key], &tolerance)?.under(key));
    ["error"].into_iter().chain(keys).find_map(differs)
}

/// Compares one key of two replies.
pub(crate) fn key(key: &str, expected: &Json, reply: &Json) -> Option<Mismatch> {
    Some(difference(&expected[key], &reply[key], &|_| 0.0)?.under(key))
}

/// Compares a key that a reply may leave out.
pub(crate) fn optional(name: &str, expected: &Json, reply: &Json) -> Option<Mismatch> {
    key(name, expected, reply).filter(|_| !reply[name].is_null())
}

/// Compares a refusal, as far as the implementation says that it can be.
pub(crate) fn refusal(expected: &Json, reply: &Json, declared: &Declaration) -> Option<Mismatch> {
    if !declared.fault_kinds && reply["error"].is_string() {
        return None;
    }
    key("error", expected, reply)
        .or_else(|| optional("at", expected, reply).filter(|_| !expected["at"].is_null()))
}

/// A float counts only where it is sure to be exact.
pub(crate) fn integer(json: &Json) -> Option<i128> {
    let is_exact = |real: &f64| real.fract() == 0.0 && real.abs() < 2f64.powi(53);
    match json {
        Json::String(digits) => digits.parse().ok(),
        Json::Number(n) => n.as_i128().or_else(|| Some(n.as_f64().filter(is_exact)? as i128)),
        _ => None,
    }
}

pub(crate) fn difference(
    expected: &Json,
    got: &Json,
    tolerance: &dyn Fn(f64) -> f64,
) -> Option<Mismatch> {
    let is_same = match (expected, got) {
        _ if expected == got => true,
        (Json::Object(ours), Json::Object(theirs)) => {
            let differs =
                |key: &String| Some(difference(&expected[key], &got[key], tolerance)?.under(key));
            return ours.keys().chain(theirs.keys()).find_map(differs);
        }
        (Json::Array(ours), Json::Array(theirs)) => {
            let differs = |index: usize| {
                let mismatch = match (ours.get(index), theirs.get(index)) {
                    (Some(ours), Some(theirs)) => difference(ours, theirs, tolerance)?,
                    _ => Mismatch::new(&expected[index], &got[index]),
                };
                Some(mismatch.under(&format!("[{index}]")))
            };
            return (0..ours.len().max(theirs.len())).find_map(differs);
        }
        (Json::String(ours), Json::String(theirs)) if ours.starts_with("0x") => {
            ours.eq_ignore_ascii_case(theirs)
        }
        (Json::Number(ours), Json::Number(theirs)) => {
            let is_near = |(ours, theirs): (f64, f64)| (ours - theirs).abs() <= tolerance(ours);
            ours.as_f64().zip(theirs.as_f64()).is_some_and(is_near)
        }
        // Two strings of digits may be hex, where leading zeros count.
        (Json::String(_), Json::String(_)) => false,
        _ => integer(expected).is_some_and(|ours| Some(ours) == integer(got)),
    };
    (!is_same).then(|| Mismatch::new(expected, got))
}
