//! Records in the form of `lyra-5.7.values.jsonl`, which has a line for each value.

use serde_json::{Value as Json, json};

/// The key has enums as numbers.
const ENUMS: [(&str, u8); 8] = [
    ("ROLE_SimulatedProxy", 1),
    ("ROLE_AutonomousProxy", 2),
    ("ROLE_Authority", 3),
    ("VTBlend_Cubic", 1),
    ("NoCollision", 0),
    ("DeathStarted", 1),
    ("DeathFinished", 2),
    ("Authority", 0),
];

/// A value's name, its innermost handle, and the value.
pub type Line = (String, Json, Json);

pub fn lines(record: &Json) -> Vec<Line> {
    let name = record["name"].as_str().unwrap_or_default();
    let value = &record["value"];
    let line = |name: &str, value: &Json| (name.to_owned(), Json::Null, plain(value));
    match record["type"].as_str().unwrap() {
        "property" => property(name, &record["handle"], value),
        "Movement" => {
            let movement = json!({
                "asleep": value["sleeping"] == true,
                "physics": !value["angular_velocity"].is_null(),
                "Location": value["location"],
                "Rotation": value["rotation"],
                "LinearVelocity": value["velocity"],
            });
            property(name, &record["handle"], &movement)
        }
        "call" => {
            let parameters = value.as_object().unwrap().iter();
            let parameters = parameters.map(|(key, value)| line(&format!("{name}.{key}"), value));
            [line(name, &Json::Null)].into_iter().chain(parameters).collect()
        }
        "array" if value["key"].is_null() => vec![line(name, &value["value"])],
        "array" => {
            let items = value["changed"].as_array().unwrap();
            let header = json!({
                "key": value["key"],
                "base_key": value["base_key"],
                "deleted": value["deleted"],
                "changed": items.len(),
            });
            let item = |item: &Json| {
                changes(&item["properties"], |_| format!("{name}[id={}]", item["id"]))
            };
            [line(name, &header)].into_iter().chain(items.iter().flat_map(item)).collect()
        }
        _ => Vec::new(),
    }
}

fn property(name: &str, handle: &Json, value: &Json) -> Vec<Line> {
    if value["changes"].is_null() {
        return vec![(name.to_owned(), handle.clone(), plain(value))];
    }
    let mut lines = property(&format!("{name}.count"), handle, &value["length"]);
    // Every array in the capture that has changes takes one handle for an element.
    lines.extend(changes(&value["changes"], |handle| format!("{name}[{}]", handle - 1)));
    lines
}

fn changes(list: &Json, holder: impl Fn(u64) -> String) -> Vec<Line> {
    let change = |change: &Json| {
        let (member, value) = change["value"].as_object().unwrap().iter().next().unwrap();
        let name = format!("{}.{member}", holder(change["handle"].as_u64().unwrap()));
        property(name.trim_end_matches(".(element)"), &change["handle"], value)
    };
    list.as_array().into_iter().flatten().flat_map(change).collect()
}

/// A value without the wrappers that say how it was sent, and with every number as a float.
pub fn plain(value: &Json) -> Json {
    match value {
        Json::Number(number) => json!(number.as_f64()),
        Json::String(text) => match ENUMS.iter().find(|(name, _)| name == text) {
            Some((_, number)) => json!(f64::from(*number)),
            None => value.clone(),
        },
        Json::Array(items) => items.iter().map(plain).collect(),
        Json::Object(members) => {
            if let Some(id) = value["id"].as_str() {
                return json!(id.parse::<f64>().unwrap());
            }
            let wrapped = ["/Data", "/doubles", "/spelled/text"].map(|path| value.pointer(path));
            if let Some(inner) = wrapped.into_iter().flatten().next() {
                return plain(inner);
            }
            let sent =
                members.iter().filter(|(key, value)| *key != "Actors" || **value != json!([]));
            sent.map(|(key, value)| (key.clone(), plain(value))).collect()
        }
        _ => value.clone(),
    }
}
