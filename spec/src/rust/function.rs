//! What a type's exact reader and writer have in common.

use super::expression::{Machine, Variable, Variables};
use super::types::rust_type;
use crate::decl::{Decl, Kind, Role, Type};
use crate::expr::Expr;
use crate::names::snake_case;
use crate::range::Range;
use crate::shape::Shape;

pub(super) struct Function<'a> {
    pub decl: &'a Decl,
    /// The type's name as it stands in the names of functions.
    pub stem: String,
    /// With the ranges that hold once each member's rule has been tested.
    pub variables: Variables,
    /// `r` or `w`.
    stream: &'static str,
}

impl<'a> Function<'a> {
    pub fn new(decl: &'a Decl, stream: &'static str) -> Self {
        let mut variables = Variables::default();
        let (ident, shape) = (format!("{stream}.net_version()"), Shape::Int(Range::U32));
        variables.all.push(Variable { ident, machine: Machine::I64, shape });
        variables.ranges.0.push(Range::U32);
        for param in &decl.params {
            variables.declare(&param.name, Shape::Int(param.range));
        }
        let ruled = decl.ranges();
        for member in &decl.members {
            let unruled = match &member.role {
                Role::Field { ty, .. } => ty.shape.clone(),
                Role::Let(value) if variables.is_bool(value) => Shape::Flag,
                Role::Let(value) => Shape::Int(variables.range(value)),
            };
            let slot = variables.declare(&member.name, unruled);
            variables.ranges.0[slot] = ruled.0[slot];
        }
        Self { decl, stem: snake_case(&decl.name), variables, stream }
    }

    pub fn variable(&self, member: usize) -> &Variable {
        &self.variables.all[self.decl.slot(member)]
    }

    /// A member's rule, which must not be assumed while it is being tested.
    pub fn rule(&self, member: usize) -> Option<String> {
        let rule = self.decl.members[member].rule.as_ref()?;
        let mut variables = self.variables.clone();
        if let Some(unruled) = self.variable(member).shape.range() {
            variables.ranges.0[self.decl.slot(member)] = unruled;
        }
        Some(variables.condition(rule))
    }

    /// `let name = value;` for a `let` member.
    pub fn definition(&self, member: usize, value: &Expr) -> String {
        let Variable { ident, machine, .. } = self.variable(member);
        format!("let {ident}: {} = {};", machine.name(), self.variables.emit(value, *machine))
    }

    fn params(&self) -> impl Iterator<Item = &Variable> {
        self.variables.all.iter().skip(1).take(self.decl.params.len())
    }

    /// `, name: type` for each parameter.
    pub fn signature(&self) -> String {
        self.params()
            .map(|param| format!(", {}: {}", param.ident, rust_type(&param.shape)))
            .collect()
    }

    /// `, name` for each parameter.
    pub fn forwarded(&self) -> String {
        self.params().map(|param| format!(", {}", param.ident)).collect()
    }

    /// Callers outside the schema can pass anything, and the proofs need the declared range.
    pub fn argument_checks(&self) -> String {
        let checks = self.params().zip(&self.decl.params).map(|(Variable { ident, .. }, param)| {
            let (Range { least, most }, clause) = (param.range, &self.decl.clause);
            format!(
                "let {ident} = {}.argument({ident}, {least}..={most}, {clause:?})?;\n",
                self.stream
            )
        });
        checks.collect()
    }

    /// The type of the items, if the whole value is a list that nothing looks at afterwards.
    /// Such a list can be streamed to the caller, or from it.
    pub fn streamed_item(&self) -> Option<&'a Type> {
        let last = self.decl.members.last().filter(|member| member.rule.is_none())?;
        match &last.role {
            Role::Field { ty: Type { kind: Kind::List { item, .. }, .. }, written: None }
                if self.decl.given().len() == 1 =>
            {
                Some(item)
            }
            _ => None,
        }
    }
}

/// `, value` for each argument of a named type.
pub(super) fn arguments(decl: &Decl, arguments: &[Expr], variables: &Variables) -> String {
    let each = arguments.iter().zip(&decl.params).map(|(argument, param)| {
        format!(", {}", variables.emit_as(argument, &rust_type(&Shape::Int(param.range))))
    });
    each.collect()
}

/// `if a { .. } else if b { .. } else { .. }`, each body seeing what its conditions imply.
pub(super) fn chain(
    alternatives: &[(Expr, Type)],
    variables: &Variables,
    body: impl Fn(usize, &Type, &Variables) -> String,
) -> String {
    let (mut code, mut variables) = (String::new(), variables.clone());
    for (index, (condition, ty)) in alternatives.iter().enumerate() {
        let body = body(index, ty, &variables.assuming(condition, true));
        code += &match index + 1 == alternatives.len() {
            true => format!("{{ {body} }}"),
            false => format!("if {} {{ {body} }} else ", variables.condition(condition)),
        };
        variables = variables.assuming(condition, false);
    }
    code
}
