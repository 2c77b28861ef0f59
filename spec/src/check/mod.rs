//! The checker: from schema text to types that are known to be readable and writable.

mod expression;
mod meaning;
mod member;
mod scope;
mod ty;

use std::collections::{BTreeMap, HashMap};

use crate::decl::Decl;
use crate::expr::Expr;
use crate::syntax::{self, Body, Entry, Item, Otherwise, Role, Source, Type, TypeDecl};
use crate::{Schema, SchemaError, limits};
use scope::Scope;
pub(crate) use scope::folded;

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

/// Adds the declarations of `sources` to a schema. They may use each other in any order.
pub(crate) fn extend(
    schema: &mut Schema,
    sources: &[Source],
    origin: Origin<'_>,
) -> Result<(), SchemaError> {
    let mut waiting = Vec::new();
    for source in sources {
        for item in syntax::parse(source.code()).map_err(|stuck| source.syntax_error(stuck))? {
            match item {
                Item::Format(_, FORMAT) => {}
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
                    schema.constants.insert(name, value);
                }
                Item::Type(decl) => waiting.push((source, decl)),
            }
        }
    }
    let mut checker = Checker { schema, origin, waiting: HashMap::new(), path: Vec::new() };
    checker.reserve_names(&waiting)?;
    waiting.iter().try_for_each(|(source, decl)| checker.declare(source, decl))
}

/// Checks a type on its own, as though it were declared as `Name = text`.
pub(crate) fn anonymous(schema: &Schema, text: &str) -> Result<Decl, SchemaError> {
    let source = Source::new("", text);
    let ty = syntax::parse_type(source.code()).map_err(|stuck| SchemaError::new(stuck.message))?;
    let decl = member::alias(&mut Scope::new(schema, "Value"), &ty, "bits.field");
    let name = text.split_whitespace().collect::<Vec<_>>().join(" ").replace(", ", ",");
    Ok(Decl { name, ..decl.map_err(SchemaError::new)? })
}

fn constant(schema: &Schema, name: &str, value: &syntax::Expr) -> Result<Expr, String> {
    let scope = Scope::new(schema, "");
    scope.check_new_name(name)?;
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
    fn reserve_names(&mut self, decls: &'a [(&'a Source, TypeDecl)]) -> Result<(), SchemaError> {
        for (source, decl) in decls {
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
            let (name, cycle) = (&decl.name, self.path[start..].join(" holds "));
            return Err(error(format!("`{name}` can never end: {cycle} holds {name}")));
        }
        if self.path.len() >= limits::NESTING {
            return Err(error(format!("types nest past the limit of {}", limits::NESTING)));
        }
        self.path.push(&decl.name);
        for name in types_used(decl) {
            if let Some(&(source, used)) = self.waiting.get(name) {
                self.declare(source, used)?;
            }
        }
        self.path.pop();
        self.waiting.remove(decl.name.as_str());
        let (name, is_standard) = match self.origin {
            Origin::Standard { renamed } => (renamed.get(&decl.name).unwrap_or(&decl.name), true),
            Origin::Own => (&decl.name, false),
        };
        let checked = Decl { is_standard, ..member::declaration(self.schema, source, decl, name)? };
        for choice in checked.choices().filter(|choice| choice.name != *name) {
            self.claim(&choice.name).map_err(error)?;
        }
        self.schema.decls.push(checked.into());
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
        Type::Named(name, _) => vec![name],
        Type::If(then, _, Otherwise::Type(other)) => [names_in(then), names_in(other)].concat(),
        Type::Repeated(inner, _) | Type::If(inner, ..) | Type::Meant(inner, ..) => names_in(inner),
        Type::OneOf(alternatives) => alternatives.iter().flat_map(|a| names_in(&a.ty)).collect(),
    }
}
