//! Mistakes in handling bits, integers and faults.

use serde_json::{Value as Json, json};

use super::{Mistake, assert_caught_in};

fn with_bytes(mut message: Json, change: impl Fn(&mut Vec<u8>)) -> Json {
    if let Some(digits) = message["hex"].as_str() {
        let mut bytes = hex::decode(digits).unwrap();
        change(&mut bytes);
        message["hex"] = hex::encode(bytes).into();
    }
    message
}

/// Changes each wide integer of a value.
fn with_wide_integers(mut json: Json, change: fn(i128) -> i128) -> Json {
    match &mut json {
        Json::String(digits) => {
            *digits = digits.parse().map_or(digits.clone(), |n| change(n).to_string())
        }
        Json::Array(items) => {
            items.iter_mut().for_each(|i| *i = with_wide_integers(i.take(), change))
        }
        Json::Object(keys) => {
            keys.values_mut().for_each(|v| *v = with_wide_integers(v.take(), change))
        }
        _ => {}
    }
    json
}

fn with_players(mut reply: Json, change: fn(&mut Vec<Json>)) -> Json {
    reply.pointer_mut("/value/players").and_then(Json::as_array_mut).map(change);
    reply
}

const READING: &[(&str, &str, Mistake)] = &[
    ("high bit first", "bits.order", |request, right| {
        right(&with_bytes(request, |bytes| bytes.iter_mut().for_each(|b| *b = b.reverse_bits())))
    }),
    ("big-endian fields", "bits.field", |request, right| {
        right(&with_bytes(request, |bytes| bytes.reverse()))
    }),
    (
        "a packed integer read from the byte that it starts in",
        "bits.field",
        |mut request, right| {
            if request["type"] == "PackedInt" {
                request["offset"] = 0.into();
            }
            right(&request)
        },
    ),
    ("a count of bytes for a count of bits", "bits.truncated", |mut request, right| {
        request["bits"] = Json::Null;
        right(&request)
    }),
    ("zeros past the end", "bits.truncated", |mut request, right| {
        let reply = right(&request);
        if reply["error"] != "truncated" {
            return reply;
        }
        request["bits"] = Json::Null;
        right(&with_bytes(request, |bytes| bytes.push(0)))
    }),
    ("trailing bits ignored", "bits.length", |mut request, right| {
        let reply = right(&request);
        if reply["error"] == "trailing_bits" {
            request["bits"] = reply["at"].clone();
        }
        right(&request)
    }),
    ("padding that must be zero", "bits.length", |request, right| {
        let is_dirty =
            request["bits"].is_null() && request["hex"].as_str().unwrap().ends_with("fe");
        if is_dirty { json!({ "error": "trailing_bits" }) } else { right(&request) }
    }),
    ("a strict reader that claims to be lenient", "bits.canonical", |request, right| {
        let reply = right(&request);
        if reply["noncanonical_at"].is_null() { reply } else { json!({ "error": "noncanonical" }) }
    }),
    ("a UID through a double", "uid.exact", |request, right| {
        with_wide_integers(right(&request), |int| int as f64 as i128)
    }),
    ("a signed UID", "uid.exact", |request, right| {
        with_wide_integers(right(&request), |int| (int as i64).into())
    }),
    ("32-bit components", "vector.ue5", |request, right| {
        with_wide_integers(right(&request), |int| (int as i32).into())
    }),
    ("width 63 as zero, with its bits unread", "vector.ue5", |request, right| {
        let reply = right(&request);
        let is_widest = request["type"] == "PackedVector" && reply["bits"] == 196;
        if is_widest { json!({ "value": { "scaled": [0, 0, 0] }, "bits": 7 }) } else { reply }
    }),
    ("a count that is never checked", "sync.count", |request, right| {
        let reply = right(&request);
        if reply["error"] == "count_too_large" { json!({ "error": "truncated" }) } else { reply }
    }),
    ("the records before a fault kept", "sync.whole", |request, right| {
        let reply = right(&request);
        if request["type"] != "Sync" || reply["error"] != "truncated" {
            return reply;
        }
        let mut first = with_bytes(request, |bytes| bytes.iter_mut().take(1).for_each(|b| *b = 2));
        first["bits"] = right(&first)["at"].take();
        right(&first)
    }),
    ("an empty message refused", "sync.empty", |request, right| {
        let reply = right(&request);
        if reply["value"]["players"] == json!([]) { json!({ "error": "forbidden" }) } else { reply }
    }),
    ("records kept in a map", "sync.order", |request, right| {
        with_players(right(&request), |players| {
            players.sort_by_key(|player| player["uid"].to_string());
            players.dedup_by_key(|player| player["uid"].to_string());
        })
    }),
];

const WRITING: &[(&str, &str, Mistake)] = &[
    ("a writer that clamps to max - 1", "int.bounded.range", |mut request, right| {
        if request["type"] == "BoundedInt" && request["value"] == request["args"][0] {
            request["value"] = json!(request["value"].as_u64().unwrap() - 1);
        }
        right(&request)
    }),
    ("a writer that leaves the padding dirty", "angle.yaw", |request, right| {
        with_bytes(right(&request), |bytes| bytes.last_mut().into_iter().for_each(|b| *b |= 0x80))
    }),
];

#[test]
fn each_is_caught() {
    assert_caught_in(&["decode"], READING);
    assert_caught_in(&["encode"], WRITING);
}
