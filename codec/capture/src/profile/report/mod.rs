//! The report: one HTML file that holds its data, its style and its script.

use posewire_spec::escape::printable;
use serde_json::{Value as Json, json};

use super::comparison::Comparison;
use super::value::Profile;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("style.css");
/// Each comes after those that it imports.
const MODULES: [&str; 5] = [
    include_str!("common.js"),
    include_str!("tree.js"),
    include_str!("time.js"),
    include_str!("map.js"),
    include_str!("main.js"),
];

impl Profile {
    /// A page with nothing to fetch. `notes` are shown beside the profile's own.
    pub fn report(&self, title: &str, notes: &[String], comparison: Option<&Comparison>) -> String {
        let mut data =
            json!({ "title": title, "notes": notes, "profile": self, "comparison": comparison });
        make_printable(&mut data);
        // Only `<` could end the element that holds the data, and only a string can have one.
        let data = data.to_string().replace('<', "\\u003c");
        // The data goes in last, so that nothing in it is taken for a place to fill.
        PAGE.replace("/* style */", STYLE)
            .replace("/* script */", &script())
            .replace("{data}", &data)
    }
}

/// The modules as one, which needs no imports.
fn script() -> String {
    let lines = MODULES.into_iter().flat_map(str::lines);
    lines.filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n")
}

fn make_printable(value: &mut Json) {
    match value {
        Json::String(text) => *text = printable(text).into_owned(),
        Json::Array(items) => items.iter_mut().for_each(make_printable),
        Json::Object(fields) => fields.values_mut().for_each(make_printable),
        _ => {}
    }
}
