//! The layout that a request names.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use posewire::{Dialect, NetVersion};
use posewire_spec::{Layout, Schema};
use serde_json::{Value as Json, json};

/// A schema, and the layouts that have been asked of it.
#[derive(Clone, Debug)]
pub struct Types {
    schema: Schema,
    layouts: RefCell<HashMap<(String, u32), Rc<Layout>>>,
}

impl Types {
    pub fn new(schema: Schema) -> Self {
        Self { schema, layouts: RefCell::default() }
    }

    pub fn layout(&self, ty: &str, net_version: u32) -> Result<Rc<Layout>, String> {
        let key = (ty.to_owned(), net_version);
        if let Some(layout) = self.layouts.borrow().get(&key) {
            return Ok(layout.clone());
        }
        let layout = Rc::new(self.schema.layout(ty, net_version).map_err(|e| e.to_string())?);
        self.layouts.borrow_mut().insert(key, layout.clone());
        Ok(layout)
    }

    /// The layout of a request's `type`, `args` and `net_version`.
    pub fn of(&self, input: &Json) -> Result<Rc<Layout>, String> {
        let version = input["net_version"].as_u64().and_then(|version| version.try_into().ok());
        let ty = written(input).ok_or("the request has no `type`")?;
        self.layout(&ty, version.ok_or("the request has no `net_version`")?)
    }
}

/// A request's type as a schema writes it: `Rotator(8)`.
pub fn written(input: &Json) -> Option<String> {
    let name = input["type"].as_str()?;
    let arguments: Vec<String> =
        input["args"].as_array().into_iter().flatten().map(Json::to_string).collect();
    Some(if arguments.is_empty() {
        name.into()
    } else {
        format!("{name}({})", arguments.join(","))
    })
}

/// The input of a request about a layout, with more keys.
pub fn input(layout: &Layout, more: Json) -> Json {
    let (name, arguments) = layout.declared().unwrap_or((layout.name(), Vec::new()));
    merged(json!({ "type": name, "args": arguments, "net_version": layout.net_version() }), more)
}

/// One object with the keys of both.
pub fn merged(mut first: Json, second: Json) -> Json {
    if let (Some(keys), Json::Object(more)) = (first.as_object_mut(), second) {
        keys.extend(more);
    }
    first
}

/// The dialect of a layout, unless it is the same in both.
pub fn dialect(layout: &Layout) -> Option<&'static str> {
    let is_ue4 = match layout.declared().filter(|_| layout.is_standard()) {
        Some(("Ue4Vector", _)) => true,
        Some(("Ue5Vector", _)) => false,
        _ if layout.distinct_versions().len() < 2 => return None,
        _ => NetVersion(layout.net_version()).dialect() == Dialect::Ue4,
    };
    Some(if is_ue4 { "ue4" } else { "ue5" })
}
