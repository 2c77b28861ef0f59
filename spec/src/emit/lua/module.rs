//! The generated module: a schema's types and classes, and the dissector's settings.

use std::fmt::Write;

use super::classes::classes;
use super::dissector::Dissector;
use super::syntax::{or_nil, quoted};
use super::tags::width_setter;
use super::types::Types;
use crate::{Schema, SchemaError};

pub(super) fn schema_module(schema: &Schema, dissector: &Dissector) -> Result<String, SchemaError> {
    let mut types = Types::new(schema, dissector.net_version);
    // The framing is the specification's, even where one of the user's names hides a part of it.
    let standard = schema.standard_part();
    let mut framing = String::new();
    for (key, ty) in dissector.framing_types() {
        let _ = writeln!(framing, "    {key} = {},", types.named(standard, &ty)?);
    }
    let field = standard.find("Field").ok_or_else(|| SchemaError::new("there is no `Field`"))?;
    let read_field = types.readers.named(field);
    let settings = settings(schema, dissector, &mut types)?;
    for ty in dissector.nameable_types() {
        types.named(schema, &ty)?;
    }
    let classes = classes(schema, &mut types)?;
    let set_tag_width = width_setter(schema, &mut types.readers)?;
    let tag = |(index, name): (usize, &String)| format!("\n    [{index}] = {},", quoted(name));
    let tags: String = schema.tag_names().iter().enumerate().map(tag).collect();
    Ok(format!(
        "-- The schema's types and classes: how to read each, and how to show it.\n\
         -- luacheck: push no max line length\n\
         local tags = {{{tags}\n}}\n\n\
         local read, views = {{}}, {{}}\n{readers}{views}\n\
         {set_tag_width}\n\
         local types = {{\n{types}}}\n\n\
         local framing = {{\n{framing}}}\n\n\
         local classes = {{}}\n{classes}\n\
         local settings = {{\n{settings}}}\n\
         -- luacheck: pop\n\n\
         return {{\n    \
             types = types,\n    \
             framing = framing,\n    \
             read_field = {read_field},\n    \
             classes = classes,\n    \
             tags = tags,\n    \
             set_tag_width = set_tag_width,\n    \
             settings = settings,\n\
         }}\n",
        readers = types.readers.code,
        views = types.views.code(),
        types = types.code,
    ))
}

fn settings(
    schema: &Schema,
    dissector: &Dissector,
    types: &mut Types<'_>,
) -> Result<String, SchemaError> {
    let mut movement = String::new();
    for (class, ty) in &dissector.movement {
        let class = quoted(class);
        let ty = types.named(schema.standard_part(), ty)?;
        let _ = write!(movement, "\n        {{ class = {class}, type = {ty} }},");
    }
    let mut properties = String::new();
    for (class, handle, ty) in &dissector.properties {
        let class = quoted(class);
        let ty = types.named(schema, ty)?;
        let _ =
            write!(properties, "\n        {{ class = {class}, handle = {handle}, type = {ty} }},");
    }
    let has_stock_actor = !["Actor", "late_movement"].iter().any(|name| schema.is_replaced(name));
    let rows = [
        ("net_version", dissector.net_version.to_string()),
        ("port", dissector.port.to_string()),
        ("session_ids", or_nil(dissector.session_ids)),
        ("wrapper_bits", dissector.wrapper_bits().to_string()),
        ("handler_bits", dissector.handler_bits.to_string()),
        ("class", quoted(&dissector.class)),
        ("handle", or_nil(dissector.handle)),
        ("show_private", dissector.show_private.to_string()),
        ("has_stock_actor", has_stock_actor.to_string()),
        ("movement", format!("{{{movement}\n    }}")),
        ("properties", format!("{{{properties}\n    }}")),
    ];
    Ok(rows.iter().map(|(name, value)| format!("    {name} = {value},\n")).collect())
}
