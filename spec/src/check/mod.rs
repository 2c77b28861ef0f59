//! The checker: from schema text to types that are known to be readable and writable.

mod expression;
mod items;
mod list;
mod meaning;
mod member;
mod recursion;
mod scope;
mod size;
mod template;
mod ty;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::decl::Decl;
use crate::expr::Expr;
use crate::schema::Described;
use crate::syntax::{
    self, Body, Description, Entry, Form, Item, Otherwise, Role, Source, Type, TypeDecl,
};
use crate::{Schema, SchemaError, limits};
pub(crate) use items::{Parsed, parse, replace};
use scope::Scope;
pub(crate) use scope::{Subject, folded};
pub(crate) use template::{
    alias, constant_value, identifier, instantiate, record, root, takes_whole,
};

const FORMAT: i128 = 1;

/// Generated code could not use these as the names of types.
const RESERVED_TYPES: [&str; 13] = [
    "Self",
    "Option",
    "Some",
    "None",
    "Ok",
    "Err",
    "Default",
    "Copy",
    "Clone",
    "Fn",
    "FnMut",
    "Iterator",
    "ExactSizeIterator",
];

/// Whose declarations are being checked.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    Standard { renamed: &'a BTreeMap<String, String> },
    Own,
}

/// Adds declarations to a schema. They may use each other in any order.
pub(crate) fn extend(
    schema: &mut Schema,
    items: Vec<Parsed>,
    origin: Origin<'_>,
) -> Result<(), SchemaError> {
    let mut waiting = Vec::new();
    for Parsed { source, item } in items {
        match item {
            // A replacement has already taken its place among the specification's items.
            Item::Format(_, FORMAT) | Item::Replace(..) => {}
            Item::Format(place, format) => {
                let message = format!(
                    "this posewire reads schema format {FORMAT}, not {format}; upgrade posewire"
                );
                return Err(source.error(place, message));
            }
            Item::Constant(place, name, value) => {
                let value = constant(schema, &name, &value);
                let value = value.map_err(|message| source.error(place, message))?;
                schema.own_constants.insert(name.clone());
                if matches!(origin, Origin::Standard { .. }) && source.is_in("engine/") {
                    schema.engine_constants.insert(name.clone());
                } else {
                    schema.engine_constants.remove(&name);
                }
                schema.constants.insert(name, value);
            }
            Item::Type(decl) if decl.subject.is_none() => waiting.push((source, decl)),
            Item::Type(decl) if schema.standard.is_some() => {
                return Err(source.error(decl.place, "only the specification declares templates"));
            }
            Item::Type(decl) => {
                _ = schema.templates.insert(decl.name.clone(), (source, decl).into())
            }
            Item::Description(description) => describe(schema, source, description, origin)?,
            Item::Tags(place, tags) => {
                if !schema.tags.is_empty() {
                    return Err(source.error(place, "the game's tags are already listed"));
                }
                schema.tags = tags;
            }
        }
    }
    let waiting: Vec<_> = waiting.iter().map(|(source, decl)| (source.as_ref(), decl)).collect();
    let mut checker = Checker { schema, origin, waiting: HashMap::new(), path: Vec::new() };
    checker.reserve_names(&waiting)?;
    waiting.iter().try_for_each(|(source, decl)| checker.declare(source, decl))
}

fn describe(
    schema: &mut Schema,
    source: Arc<Source>,
    syntax: Description,
    origin: Origin<'_>,
) -> Result<(), SchemaError> {
    if schema.classes.len() + schema.structs.len() >= limits::DESCRIPTIONS {
        let limit = limits::DESCRIPTIONS;
        let message = format!("this is past the limit of {limit} classes, structs and enums");
        return Err(source.error(syntax.place, message));
    }
    let is_replacement = schema.replaced.contains(&syntax.name);
    let is_class = matches!(syntax.form, Form::Class { .. });
    let all = if is_class { &mut schema.classes } else { &mut schema.structs };
    if all.contains_key(&syntax.name) {
        return Err(source.error(syntax.place, format!("`{}` is already declared", syntax.name)));
    }
    let is_standard = matches!(origin, Origin::Standard { .. });
    all.insert(
        syntax.name.clone(),
        Described { source, syntax, is_standard, is_replacement }.into(),
    );
    Ok(())
}

/// Checks a type on its own, as though it were declared as `Name = text`.
pub(crate) fn anonymous(schema: &Schema, text: &str) -> Result<Decl, SchemaError> {
    let source = Source::new("", text);
    let ty = syntax::parse_type(source.code()).map_err(|stuck| SchemaError::new(stuck.message))?;
    let decl = member::alias(&mut Scope::new(schema, "Value"), &ty, "bits.field");
    let name = text.split_whitespace().collect::<Vec<_>>().join(" ").replace(", ", ",");
    let decl = decl.map_err(SchemaError::new)?;
    size::check_size(&decl, limits::DEPTH, limits::EXPANDED_FIELDS).map_err(SchemaError::new)?;
    Ok(Decl { name, ..decl })
}

fn constant(schema: &Schema, name: &str, value: &syntax::Expr) -> Result<Expr, String> {
    let scope = Scope::new(schema, "");
    scope.check_new_name(name)?;
    scope::check_unlike(name, schema.constants.keys())?;
    if schema.own_constants.contains(name) {
        return Err(format!("`{name}` is already declared"));
    }
    scope.number(value)
}

struct Checker<'a> {
    schema: &'a mut Schema,
    origin: Origin<'a>,
    /// The types that have not been checked yet.
    waiting: HashMap<&'a str, (&'a Source, &'a TypeDecl)>,
    /// The types being declared, outermost first.
    path: Vec<&'a str>,
}

impl<'a> Checker<'a> {
    fn reserve_names(&mut self, decls: &[(&'a Source, &'a TypeDecl)]) -> Result<(), SchemaError> {
        for &(source, decl) in decls {
            let name = decl.name.as_str();
            let problem = if !name.starts_with(|c: char| c.is_ascii_uppercase()) {
                format!("`{name}` must start with a capital letter, as every type's name does")
            } else if RESERVED_TYPES.contains(&name) {
                format!("`{name}` is reserved; give the type another name")
            } else if name.contains("__") || name.ends_with('_') {
                format!("`{name}` may have an underscore only between two words")
            } else if self.schema.own_signatures().count() + self.waiting.len() >= limits::TYPES {
                format!("this is past the limit of {} types", limits::TYPES)
            } else if let Err(message) = self.claim(name) {
                message
            } else {
                self.waiting.insert(name, (source, decl));
                continue;
            };
            return Err(source.error(decl.place, problem));
        }
        Ok(())
    }

    /// Back ends change the case of names, so two must differ by more than that.
    fn claim(&mut self, name: &str) -> Result<(), String> {
        match self.schema.claimed.insert(scope::folded(name), name.to_owned()) {
            None => Ok(()),
            Some(other) if other == name => Err(format!("`{name}` is already declared")),
            Some(other) => Err(format!("`{name}` is too like `{other}`, which is declared")),
        }
    }

    fn declare(&mut self, source: &'a Source, decl: &'a TypeDecl) -> Result<(), SchemaError> {
        if !self.waiting.contains_key(decl.name.as_str()) {
            return Ok(());
        }
        let error = |message| source.error(decl.place, message);
        if let Some(start) = self.path.iter().position(|&name| name == decl.name) {
            let name = &decl.name;
            let cycle = self.path[start..].join(" holds ");
            let hint = if cycle == *name {
                format!("; give it a limit: `{name} up to 8 deep`")
            } else {
                String::new()
            };
            return Err(error(format!("`{name}` can never end: {cycle} holds {name}{hint}")));
        }
        if self.path.len() >= limits::DEPTH {
            return Err(error(format!("types nest past the limit of {}", limits::DEPTH)));
        }
        self.path.push(&decl.name);
        let may_hold = |name: &&str| decl.deepest.is_some() && *name == decl.name;
        for name in types_used(decl).into_iter().filter(|name| !may_hold(name)) {
            if let Some(&(source, used)) = self.waiting.get(name) {
                self.declare(source, used)?;
            }
        }
        self.path.pop();
        self.waiting.remove(decl.name.as_str());
        // Each level finds the one below it under the type's own name.
        let forbidden = recursion::forbidden_level(source, decl)?;
        if forbidden > 0 {
            self.add(source, &recursion::too_deep(decl), forbidden)?;
        }
        (0..forbidden.max(1)).rev().try_for_each(|level| self.add(source, decl, level))
    }

    fn add(&mut self, source: &Source, decl: &TypeDecl, level: usize) -> Result<(), SchemaError> {
        let (outermost, is_standard) = match self.origin {
            Origin::Standard { renamed } => (renamed.get(&decl.name).unwrap_or(&decl.name), true),
            Origin::Own => (&decl.name, false),
        };
        let name = Decl::level_name(outermost, level);
        let error = |message| source.error(decl.place, message);
        let is_replacement = self.schema.replaced.contains(&decl.name);
        let checked = member::declaration(Scope::new(self.schema, &name), source, decl)?;
        size::check_size(&checked, limits::DEPTH, limits::EXPANDED_FIELDS).map_err(error)?;
        let choices =
            checked.choices().map(|choice| &choice.name).filter(|choice| **choice != name);
        for made_up in choices.chain((level > 0).then_some(&name)) {
            self.claim(made_up).map_err(error)?;
        }
        self.schema.decls.push(Decl { is_standard, is_replacement, level, ..checked }.into());
        Ok(())
    }
}

fn types_used(decl: &TypeDecl) -> Vec<&str> {
    let entries = match &decl.body {
        Body::Alias(ty) => return names_in(ty),
        Body::Members { members, .. } => members,
    };
    let members = entries.iter().flat_map(|entry| match entry {
        Entry::Member(member) => std::slice::from_ref(member),
        Entry::Repeat(repeat) => &repeat.members,
    });
    members
        .flat_map(|member| match &member.role {
            Role::Field { ty, .. } => names_in(ty),
            Role::Let(_) => Vec::new(),
        })
        .collect()
}

fn names_in(ty: &Type) -> Vec<&str> {
    match ty {
        Type::Named(name, _) | Type::Generic(name, ..) => vec![name],
        Type::Property(..) => Vec::new(),
        Type::If(then, _, Otherwise::Type(other)) => [names_in(then), names_in(other)].concat(),
        Type::Repeated(inner, _) | Type::If(inner, ..) | Type::Meant(inner, ..) => names_in(inner),
        Type::Until(inner, ..) | Type::Optional(inner) => names_in(inner),
        Type::Sized(inner, length) => [names_in(inner), names_in(length)].concat(),
        Type::OneOf(alternatives) => alternatives.iter().flat_map(|a| names_in(&a.ty)).collect(),
    }
}
