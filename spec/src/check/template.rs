//! Applies a template, such as `Properties<C>`, to a class or a struct. The result is an ordinary
//! checked type, in which `property of C at handle` has become a `one of`.

use std::sync::Arc;

use super::member::{self, assemble, field};
use super::scope::{Scope, Subject};
use super::size::check_size;
use crate::decl::{Decl, Kind, Member, Role, Type};
use crate::error::suggestion;
use crate::expr::{Expr, Op};
use crate::interpret::Frame;
use crate::shape::{Group, Part, Shape, UNKNOWN};
use crate::syntax;
use crate::{Schema, SchemaError, limits};

const CLAUSE: &str = "class.properties";

pub(crate) fn instantiate(
    schema: &Schema,
    template: &str,
    subject: &Subject,
) -> Result<Arc<Decl>, SchemaError> {
    let Some((source, decl)) = schema.templates.get(template).map(AsRef::as_ref) else {
        let hint = suggestion(template, schema.templates.keys().map(String::as_str));
        return Err(SchemaError::new(format!("`{template}` is not a template{hint}")));
    };
    let name = format!("{template}Of{}", subject.name);
    let subject = decl.subject.as_deref().map(|parameter| (parameter, subject));
    let scope = Scope { subject, ..Scope::new(schema, &name) };
    let decl = member::declaration(scope, source, decl)?;
    checked_size(Decl { is_standard: true, ..decl })
}

/// Whether a template uses its subject as a type, rather than by handles.
pub(crate) fn takes_whole(schema: &Schema, template: &str) -> bool {
    let Some((_, decl)) = schema.templates.get(template).map(AsRef::as_ref) else { return false };
    let used = super::types_used(decl);
    let is_subject = |name: &&str| Some(*name) == decl.subject.as_deref();
    used.iter().any(|name| is_subject(name) || *name != template && takes_whole(schema, name))
}

/// A type that a description writes out, with a name of its own.
pub(crate) fn alias(schema: &Schema, ty: &syntax::Type) -> Result<Arc<Decl>, String> {
    let name = format!("As{}", identifier(&ty.to_string()));
    let decl = member::alias(&mut Scope::new(schema, &name), ty, "class.properties")?;
    // Plain names need no type around them.
    if let Some(Kind::Named(named, arguments)) = decl.types().next().map(|ty| &ty.kind)
        && arguments.is_empty()
    {
        return Ok(named.clone());
    }
    let is_standard = decl.used().all(|used| used.is_standard);
    Ok(Decl { is_standard, ..decl }.into())
}

/// What a layout holds: a type that only names another.
pub(crate) fn root(name: String, decl: Arc<Decl>) -> Decl {
    let clause = decl.clause.clone();
    let members = vec![field("value", &clause, named(decl))];
    Decl { is_alias: true, ..assemble(&name, &clause, members, Some(0)) }
}

/// A record of fields, each with its type and, for a static array, its length.
pub(crate) fn record(
    name: &str,
    fields: Vec<(String, Arc<Decl>, Option<usize>)>,
) -> Result<Arc<Decl>, SchemaError> {
    let member = |(name, decl, len): (String, Arc<Decl>, Option<usize>)| {
        let item = named(decl);
        let ty = match len {
            Some(len) => {
                let shape = Shape::Array(item.shape.clone().into(), len);
                Type { kind: Kind::Array(item.into(), len), shape }
            }
            None => item,
        };
        field(&name, "class.whole", ty)
    };
    checked_size(assemble(name, "class.whole", fields.into_iter().map(member).collect(), None))
}

/// Any text as a part of a type's name, with different texts kept apart.
pub(crate) fn identifier(text: &str) -> String {
    let spell = |c: char| match c {
        _ if c.is_ascii_alphanumeric() => c.to_string(),
        '_' => "__".to_owned(),
        _ => format!("_{:x}_", u32::from(c)),
    };
    text.chars().map(spell).collect()
}

/// The value of an expression that names only constants and the network version.
pub(crate) fn constant_value(
    schema: &Schema,
    expr: &syntax::Expr,
    net_version: u32,
) -> Result<i128, String> {
    Ok(Frame::outermost(net_version).eval(&Scope::new(schema, "").number(expr)?))
}

fn checked_size(decl: Decl) -> Result<Arc<Decl>, SchemaError> {
    check_size(&decl, limits::CLASS_NESTING, limits::CLASS_FIELDS).map_err(SchemaError::new)?;
    Ok(decl.into())
}

fn named(decl: Arc<Decl>) -> Type {
    Type { shape: decl.shape.clone(), kind: Kind::Named(decl, Vec::new()) }
}

fn never() -> Arc<Decl> {
    let member = Member {
        role: Role::Let(Expr::Int(0)),
        rule: Some(Expr::Int(0)),
        ..field("described", CLAUSE, Type { kind: Kind::Flag, shape: Shape::Flag })
    };
    Decl { is_standard: true, ..assemble("UndescribedProperty", CLAUSE, vec![member], None) }.into()
}

impl Scope<'_> {
    /// The subject, if this is the name that the template gives it.
    pub fn subject(&self, name: &str) -> Result<&Subject, String> {
        let subject = self.subject.filter(|(parameter, _)| *parameter == name);
        subject.map(|(_, subject)| subject).ok_or_else(|| {
            format!("`{name}` is not the subject of a template; angle brackets belong in a class")
        })
    }

    /// The subject as a type.
    pub fn whole_subject(&self, name: &str) -> Option<Type> {
        self.subject(name).ok()?.whole.clone().map(named)
    }

    /// `Template<C>` within a template.
    pub fn instance(&self, template: &str, subject: &syntax::Type) -> Result<Arc<Decl>, String> {
        let subject = self.subject(&subject.to_string())?;
        instantiate(self.schema, template, subject).map_err(|error| error.message().to_owned())
    }

    /// `property of C at key`.
    pub fn property(&self, subject: &str, key: &syntax::Expr) -> Result<Type, String> {
        let key = self.number(key)?;
        let known = self.subject(subject)?.properties.iter().map(|(handle, name, decl)| {
            (key.clone().op(Op::Eq, Expr::Int((*handle).into())), name.as_str(), decl.clone())
        });
        let mut parts = Vec::new();
        let mut alternatives = Vec::new();
        for (condition, name, decl) in known.chain([(Expr::TRUE, UNKNOWN, never())]) {
            parts.push(Part {
                name: name.into(),
                comment: String::new(),
                shape: decl.shape.clone(),
            });
            alternatives.push((condition, named(decl)));
        }
        let shape = Shape::Choice(Group { name: self.choice_name.clone(), parts }.into());
        Ok(Type { kind: Kind::OneOf(alternatives), shape })
    }
}
