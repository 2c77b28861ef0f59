//! Values from JSON, bare or in the records that `decode` prints.

use posewire::NetVersion;
use posewire_input::json;
use posewire_spec::{Layout, Precision, Schema};
use serde_json::{Value as Json, json};

use super::input::Input;
use crate::failure::note;
use crate::options::standard_name;

pub fn inputs(
    text: &str,
    schema: &Schema,
    layout: &Layout,
    type_is_given: bool,
) -> Result<Vec<Input>, String> {
    let mut values = json::values(text).map_err(|error| error.to_string())?;
    let is_record = |value: &Json| {
        value["type"].is_string() && layout.quantize(value, Precision::Double).is_err()
    };
    // Tools such as `jq -s` gather records into one list.
    if let [only] = &values[..]
        && let Some(records) =
            only.value.as_array().filter(|items| !items.is_empty() && items.iter().all(is_record))
    {
        values = records
            .iter()
            .map(|record| json::Located { line: only.line, value: record.clone() })
            .collect();
    }
    let mut inputs = Vec::new();
    for json::Located { line, mut value } in values {
        let mut input = Input::new(layout.clone(), Json::Null, line);
        if is_record(&value) {
            let name = value["type"].as_str().unwrap_or_default();
            if value.get("value").is_none() {
                note(format!("line {line}: passing over a `{name}` record, which has no value"));
                continue;
            }
            // A capture's movement has its arguments beside it.
            let settings = value
                .get("settings")
                .filter(|_| !type_is_given)
                .map(|settings| settings.to_string().replace('[', "(").replace(']', ")"));
            let name = format!("{name}{}", settings.unwrap_or_default());
            input.layout = record_layout(&name, schema, layout, type_is_given)
                .map_err(|why| format!("line {line}: {why}"))?;
            input.wire = value.get("wire").cloned();
            value = value["value"].take();
        }
        input.shown = if standard_name(&input.layout) == "Sync" && value.is_array() {
            json!({ "players": value })
        } else {
            value
        };
        inputs.push(input);
    }
    if inputs.is_empty() { Err("there is no value to encode".to_owned()) } else { Ok(inputs) }
}

fn record_layout(
    name: &str,
    schema: &Schema,
    given: &Layout,
    type_is_given: bool,
) -> Result<Layout, String> {
    if given.name() == name
        || type_is_given && given.declared().is_some_and(|(bare, _)| bare == name)
    {
        return Ok(given.clone());
    }
    if type_is_given {
        return Err(format!("this record is a {name}, but --type says {}", given.name()));
    }
    schema
        .layout(name, given.net_version())
        .map_err(|error| format!("{error}; say which type with --type"))
}

pub fn first_record_layout(text: &str, schema: &Schema, version: NetVersion) -> Option<Layout> {
    let first = json::values(text).ok()?.into_iter().next()?.value;
    let record = first.get(0).unwrap_or(&first);
    schema.layout(record.get("value").and(record["type"].as_str())?, version.0).ok()
}
