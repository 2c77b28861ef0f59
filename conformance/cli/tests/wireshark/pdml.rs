//! Finds the values in a dissection, and compares each with a record of `decode`.

use serde_json::Value as Json;

/// A property, a call or an array's changes, with the fields at the tips of its tree.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    pub packet: u64,
    pub is_guess: bool,
    /// As a record of `decode` has it.
    ty: String,
    name: Option<String>,
    subobject: Option<String>,
    subobject_class: Option<String>,
    leaves: Vec<Leaf>,
}

#[derive(Clone, Debug)]
struct Leaf {
    name: String,
    label: String,
    show: String,
}

fn attribute(line: &str, name: &str) -> String {
    let value =
        line.split_once(&format!(" {name}=\"")).and_then(|(_, rest)| rest.split('"').next());
    let entities =
        [("&quot;", "\""), ("&#x27;", "'"), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];
    entities.iter().fold(value.unwrap_or("").to_owned(), |text, (from, to)| text.replace(from, to))
}

/// PDML has a field on each line, indented by its depth.
fn depth(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The lines of the fields that are neither hidden nor within one that is.
fn visible(pdml: &str) -> Vec<&str> {
    let mut hidden_at = None;
    let is_visible = |line: &&str| {
        hidden_at = hidden_at.filter(|&outer| depth(line) > outer);
        hidden_at = hidden_at.or(line.contains(" hide=\"yes\"").then(|| depth(line)));
        hidden_at.is_none()
    };
    pdml.lines().filter(|line| line.contains("<field ")).filter(is_visible).collect()
}

/// A value follows the field that names it, or that gives its type.
pub fn values(pdml: &str) -> Vec<Shown> {
    let lines = visible(pdml);
    let mut place = Shown::default();
    let mut values: Vec<Shown> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let field = attribute(line, "name");
        let show = attribute(line, "show");
        let rest = &lines[index + 1..];
        let next = rest.first().map(|next| attribute(next, "name")).unwrap_or_default();
        match field.strip_prefix("posewire.").unwrap_or(&field) {
            "num" => place.packet = show.parse().unwrap(),
            "block" => place = Shown { packet: place.packet, ..Shown::default() },
            "expert.guessed" => values.last_mut().into_iter().for_each(|last| last.is_guess = true),
            "subobject" => place.subobject = Some(show),
            "subobject_class" => place.subobject_class = Some(show),
            "type" => values.push(Shown { ty: show, leaves: leaves(rest), ..place.clone() }),
            ty @ ("property" | "call" | "array") if next != "posewire.type" => {
                let ty = ty.to_owned();
                let name = Some(show);
                let leaves = leaves(rest);
                values.push(Shown { ty, name, leaves, ..place.clone() });
            }
            _ => {}
        }
    }
    values
}

/// The tips of the first field's tree. An empty list, record or text has nothing to compare.
fn leaves(lines: &[&str]) -> Vec<Leaf> {
    let below = lines[1..].iter().take_while(|line| depth(line) > depth(lines[0]));
    let leaf = |line: &&str| {
        let [name, label, show] = ["name", "showname", "show"].map(|it| attribute(line, it));
        Leaf { name, label, show }
    };
    let tips = lines[..1].iter().chain(below).filter(|line| line.ends_with("/>")).map(leaf);
    tips.filter(|leaf| !leaf.show.is_empty() && !leaf.name.starts_with("_ws.")).collect()
}

/// The scalars of a value, in order, each with the nearest key above it.
fn scalars<'a>(key: &'a str, json: &'a Json) -> Vec<(&'a str, &'a Json)> {
    match json {
        Json::Array(items) => items.iter().flat_map(|item| scalars(key, item)).collect(),
        Json::Object(fields) => {
            fields.iter().flat_map(|(key, field)| scalars(key, field)).collect()
        }
        Json::String(text) if text.is_empty() => Vec::new(),
        _ => vec![(key, json)],
    }
}

impl Shown {
    pub fn is(&self, record: &Json) -> bool {
        let expected = || scalars("", &record["value"]);
        record["packet"] == self.packet
            && record["type"].as_str().unwrap().split('(').next() == Some(&self.ty)
            && self.name.as_ref().is_none_or(|name| record["name"] == **name)
            && record["subobject"]["name"].as_str() == self.subobject.as_deref()
            && record["subobject"]["class"].as_str() == self.subobject_class.as_deref()
            && expected().len() == self.leaves.len()
            && self.leaves.iter().zip(expected()).all(|(leaf, (key, json))| leaf.is(key, json))
    }
}

impl Leaf {
    fn is(&self, key: &str, json: &Json) -> bool {
        let real = self.show.parse::<f64>().ok();
        let spelled = |c: char| match c.is_control() {
            true => format!("\\x{:02x}", c as u32),
            false => c.to_string(),
        };
        let is_equal = match json {
            Json::Bool(flag) => ["1", "True"].contains(&&*self.show) == *flag,
            // tshark prints a double to 15 digits.
            Json::Number(number) => real.zip(number.as_f64()).is_some_and(|(a, b)| {
                a.is_infinite() && b.abs() == f64::MAX || (a - b).abs() <= b.abs() * 1e-14
            }),
            Json::String(text) if text == "NaN" => real.is_some_and(f64::is_nan),
            Json::String(text) if text.ends_with("Infinity") => real == text.parse().ok(),
            Json::String(text) => {
                self.show == text.chars().map(spelled).collect::<String>()
                    || self.label.contains(&format!(": {text} ("))
            }
            _ => false,
        };
        // A field is named in snake case, and the dots of a flattened member are underscores there.
        let letters = |name: &str| name.replace(['_', '(', ')', '[', ']'], "").to_lowercase();
        is_equal && letters(&self.name).contains(&format!(".{}", letters(key).replace('.', "")))
    }
}
