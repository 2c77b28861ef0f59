//! A value laid flat, for a table.

use serde_json::Value as Json;

/// A row's cells, each with the name of its column.
pub type Row = Vec<(String, String)>;

/// One row, or one for each item if the value is nothing but a list of records.
/// `noun` names the columns of a value that has no fields.
pub fn rows(noun: &str, value: &Json) -> Vec<Row> {
    let only_field =
        value.as_object().filter(|fields| fields.len() == 1).and_then(|f| f.values().next());
    let list =
        only_field.unwrap_or(value).as_array().filter(|items| items.iter().all(Json::is_object));
    let name = if value.is_object() { "" } else { noun };
    let row = |name: &str, value: &Json| {
        let mut row = Row::new();
        flatten(name, value, &mut row);
        row
    };
    match list {
        Some(records) => records.iter().map(|record| row("", record)).collect(),
        None => vec![row(name, value)],
    }
}

fn flatten(name: &str, value: &Json, row: &mut Row) {
    let within =
        |part: &str| if name.is_empty() { part.to_owned() } else { format!("{name}_{part}") };
    match value {
        Json::Null => {}
        Json::Object(fields) => {
            fields.iter().for_each(|(key, field)| flatten(&within(key), field, row))
        }
        Json::Array(items) if items.len() == 3 && items.iter().all(Json::is_number) => {
            let names = match name {
                "location" => ["x", "y", "z"].map(String::from),
                "rotation" => ["pitch", "yaw", "roll"].map(String::from),
                _ => ["x", "y", "z"].map(within),
            };
            // A record can have a field of one of these names beside its vector.
            let is_free = names.iter().all(|name| row.iter().all(|(taken, _)| taken != name));
            row.extend(
                names
                    .into_iter()
                    .zip(items)
                    .map(|(n, item)| (if is_free { n } else { within(&n) }, item.to_string())),
            );
        }
        _ => {
            let taken = row.iter().any(|(taken, _)| taken == name);
            let cell = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            row.push((if taken { format!("{name}_") } else { name.to_owned() }, cell));
        }
    }
}
