//! The table of classes. Each lists what it adds to its parent, and comes after that.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::syntax::{filter_name, or_nil, quoted};
use super::types::Types;
use crate::class::{CallKind, Class, Field, FieldKind, Property};
use crate::decl::Kind;
use crate::expr::Expr;
use crate::{Layout, Schema, SchemaError};

/// The scales that the location in an actor's movement can have.
const SCALES: [i128; 3] = [100, 10, 1];

/// A class whose description does not hold at this version is left out.
pub(super) fn classes(schema: &Schema, types: &mut Types<'_>) -> Result<String, SchemaError> {
    let classes_of = |schema: &Schema| -> Vec<Class> {
        schema.class_names().filter_map(|it| schema.class(it, types.net_version)?.ok()).collect()
    };
    let mut classes = classes_of(schema);
    let engines = classes_of(&Schema::standard());
    classes.sort_by_key(|class| class.ancestors.len());
    let is_stock = |names: &[&str]| !names.iter().any(|name| schema.is_replaced(name));
    let mut printer = Printer {
        standard: schema.standard_part(),
        engines,
        types,
        has_stock_movement: is_stock(&["Movement", "PackedVector", "Rotator"]),
    };
    let mut code = String::new();
    for (place, class) in classes.iter().enumerate() {
        let parent = classes[..place].iter().position(|parent| is_parent(parent, class));
        let table = printer.class(class, parent.map(|place| (place, &classes[place])))?;
        let _ = write!(code, "\nclasses[{}] = {table}\n", place + 1);
    }
    Ok(code)
}

/// A user's class may hide the one that an engine's class derives from.
fn is_parent(parent: &Class, class: &Class) -> bool {
    class.ancestors.first() == Some(&parent.name) && (parent.is_standard || !class.is_standard)
}

struct Printer<'a, 't> {
    standard: &'a Schema,
    /// As the specification has them, with nothing replaced.
    engines: Vec<Class>,
    types: &'a mut Types<'t>,
    has_stock_movement: bool,
}

impl Printer<'_, '_> {
    fn class(
        &mut self,
        class: &Class,
        parent: Option<(usize, &Class)>,
    ) -> Result<String, SchemaError> {
        let mut properties = String::new();
        for property in &class.properties {
            let is_same = |it: &Property| {
                (it.handle, &it.name, &it.type_name)
                    == (property.handle, &property.name, &property.type_name)
            };
            if !parent.is_some_and(|(_, parent)| parent.properties.iter().any(is_same)) {
                let entry = self.property(class, property)?;
                let _ = write!(properties, "\n        [{}] = {entry},", property.handle);
            }
        }
        let mut fields = String::new();
        for field in &class.fields {
            let is_same = |it: &Field| (it.index, &it.name) == (field.index, &field.name);
            if !parent.is_some_and(|(_, parent)| parent.fields.iter().any(is_same)) {
                let _ =
                    write!(fields, "\n        [{}] = {},", field.index, self.field(class, field));
            }
        }
        let subobject = |(name, class): &(String, String)| {
            format!("\n        [{}] = {},", quoted(name), quoted(class))
        };
        let subobjects: String = class.subobjects.iter().map(subobject).collect();
        let is_actor = class.ancestors.iter().chain([&class.name]).any(|name| name == "Actor");
        let after_last_field = class.fields.last().map_or(0, |field| field.index + 1);
        let rows = [
            ("name", quoted(&class.name)),
            ("parent", or_nil(parent.map(|(place, _)| format!("classes[{}]", place + 1)))),
            ("is_standard", class.is_standard.to_string()),
            ("is_users", class.is_users().to_string()),
            ("is_actor", is_actor.to_string()),
            ("is_complete", class.is_complete.to_string()),
            ("checksum", or_nil(class.checksum)),
            ("unlike", self.unlike(class)),
            ("last_handle", class.properties.last().map_or(0, |last| last.handle).to_string()),
            ("field_count", or_nil(class.field_count)),
            ("least_fields", class.field_count.unwrap_or(after_last_field).to_string()),
            ("properties", braced(&properties)),
            ("fields", braced(&fields)),
            ("subobjects", braced(&subobjects)),
        ];
        let rows = rows.iter().filter(|(_, value)| value != "nil");
        let rows: String = rows.map(|(name, value)| format!("    {name} = {value},\n")).collect();
        Ok(format!("{{\n{rows}}}"))
    }

    /// The set of exported checksums that stand for one of the engine's classes which this is not.
    fn unlike(&self, class: &Class) -> String {
        let checksums = class.comparable_checksums(&self.engines);
        let is_unlike = |&it: &u32| class.difference_from_engine(it, self.engines.iter()).is_some();
        let checksums: BTreeSet<u32> = checksums.filter(is_unlike).collect();
        let rows: String = checksums.iter().map(|it| format!("\n        [{it}] = true,")).collect();
        or_nil((!rows.is_empty()).then(|| braced(&rows)))
    }

    fn property(&mut self, class: &Class, property: &Property) -> Result<String, SchemaError> {
        let name = quoted(&property.name);
        let layout = class.property_layout(property.handle).and_then(Result::ok);
        let is_movement = property.name == "ReplicatedMovement" && self.has_stock_movement;
        if let Some([usual, angle_bits, velocity_scale]) =
            layout.as_ref().filter(|_| is_movement).and_then(movement_settings)
        {
            let mut at = |scale| {
                let ty = format!("Movement({scale},{angle_bits},{velocity_scale})");
                self.types.named(self.standard, &ty)
            };
            let usual = at(usual)?;
            let scaled = SCALES.map(at);
            let scaled = scaled.into_iter().collect::<Result<Vec<_>, _>>()?.join(", ");
            let is_written =
                property.type_name != "FRepMovement" || self.standard.is_replaced("FRepMovement");
            return Ok(format!(
                "{{ name = {name}, type = {usual}, is_written = {is_written}, \
                 at_each_scale = {{ {scaled} }} }}"
            ));
        }
        let ty = layout.map(|layout| self.member_type(class, &property.name, &layout));
        Ok(format!("{{ name = {name}, type = {} }}", or_nil(ty)))
    }

    fn field(&mut self, class: &Class, field: &Field) -> String {
        let layout = class.field_layout(field.index).and_then(Result::ok);
        let ty = or_nil(layout.map(|layout| self.member_type(class, &field.name, &layout)));
        let kind = if matches!(field.kind, FieldKind::Call(_)) { "call" } else { "array" };
        let from_server = field.kind != FieldKind::Call(CallKind::Server);
        let name = quoted(&field.name);
        format!("{{ name = {name}, kind = \"{kind}\", from_server = {from_server}, type = {ty} }}")
    }

    fn member_type(&mut self, class: &Class, name: &str, layout: &Layout) -> String {
        let words = [class.name.as_str()].into_iter().chain(name.split('.')).map(filter_name);
        self.types.entry(layout.name(), &words.collect::<Vec<_>>().join("."), layout)
    }
}

fn braced(rows: &str) -> String {
    if rows.is_empty() { "{}".to_owned() } else { format!("{{{rows}\n    }}") }
}

/// The arguments of the `Movement` that a layout stands for.
fn movement_settings(layout: &Layout) -> Option<[i128; 3]> {
    let mut alias = layout.root();
    loop {
        let Kind::Named(decl, arguments) = &alias.types().next()?.kind else { return None };
        match (decl.written.as_str(), arguments.as_slice()) {
            ("Movement", [Expr::Int(scale), Expr::Int(angle_bits), Expr::Int(velocity_scale)])
                if decl.is_standard =>
            {
                return Some([*scale, *angle_bits, *velocity_scale]);
            }
            _ if decl.is_alias => alias = decl,
            _ => return None,
        }
    }
}
