//! A function for each type, which follows its schema line by line.

use std::fmt::Write;

use super::expression::{Scope, literal};
use super::syntax::{comment, indexed, quoted};
use crate::decl::{Decl, Kind, Otherwise, Role, Type};
use crate::expr::Expr;
use crate::range::Range;
use crate::shape::Shape;

/// The readers that have been needed so far, each after those that it calls.
pub(super) struct Readers {
    net_version: u32,
    names: Vec<String>,
    pub code: String,
}

impl Readers {
    pub fn new(net_version: u32) -> Self {
        Self { net_version, names: Vec::new(), code: String::new() }
    }

    /// A function that reads the type of a layout.
    pub fn root(&mut self, root: &Decl) -> String {
        let scope = Scope::new(root, self.net_version);
        let read: String = root.types().map(|ty| self.ty(ty, &scope)).collect();
        format!("function(r) return {read} end")
    }

    fn need(&mut self, decl: &Decl) {
        if !self.names.contains(&decl.name) {
            self.names.push(decl.name.clone());
            let function = self.function(decl);
            self.code += &function;
        }
    }

    fn function(&mut self, decl: &Decl) -> String {
        let mut scope = Scope::new(decl, self.net_version);
        let mut body = String::new();
        let mut checks = String::new();
        for (index, member) in decl.members.iter().enumerate() {
            let (slot, start) = (decl.slot(index), format!("at[{}]", index + 1));
            let (name, field) = (scope.name(slot), format!("{}.{}", decl.name, member.name));
            let (value, range) = match &member.role {
                Role::Field { ty, .. } => (self.ty(ty, &scope), ty.shape.range()),
                Role::Let(value) => (scope.number(value), scope.ranges.of(value).ok()),
            };
            body += &comment(&member.comment, "    ");
            let _ = writeln!(body, "    {start} = r.at\n    {name} = {value}");
            if let Some(rule) = &member.rule {
                // The member's own range takes the rule for granted.
                let range = range.unwrap_or(Range::signed(crate::limits::MAGNITUDE_BITS.into()));
                let narrowed = std::mem::replace(&mut scope.ranges.0[slot], range);
                let why = format!("{field} breaks its `where` rule [{}]", member.rule_clause);
                let fail = format!("r:fail(\"forbidden\", {}, {start})", quoted(&why));
                let _ =
                    writeln!(body, "    if {} then\n        {fail}\n    end", scope.negation(rule));
                scope.ranges.0[slot] = narrowed;
            }
            if let Role::Field { written: Some(written), .. } = &member.role {
                let (written, field) = (scope.number(written), quoted(&field));
                let clause = quoted(&member.clause);
                let _ =
                    writeln!(checks, "    r:expect({name}, {written}, {start}, {field}, {clause})");
            }
        }
        let result = decl.result.map_or("r:record(v, at)".into(), |i| scope.name(decl.slot(i)));
        let places: Vec<String> =
            (1..=decl.params.len()).map(|place| format!(", p{place}")).collect();
        let mut head = format!("read.{} = function(r{})\n", decl.name, places.concat());
        head += "    local v, at = {}, {}\n";
        for (place, param) in decl.params.iter().enumerate() {
            let _ = writeln!(head, "    {} = p{}", indexed("v", &param.name), place + 1);
        }
        if decl.result.is_some() && checks.is_empty() && !body.contains("r:fail(") {
            // Nothing asks where a field starts.
            head = head.replace("v, at = {}, {}", "v = {}");
            body = body
                .lines()
                .filter(|line| !line.starts_with("    at["))
                .flat_map(|l| [l, "\n"])
                .collect();
        }
        format!("\n{}{head}{body}{checks}    return {result}\nend\n", comment(&decl.comment, ""))
    }

    /// An expression that reads a value. Nothing that it gives is `false`.
    fn ty(&mut self, ty: &Type, scope: &Scope<'_>) -> String {
        match &ty.kind {
            Kind::Flag => "r:unsigned(1)".into(),
            Kind::Int(coding, width) => format!("r:{}({})", coding.name(), scope.number(width)),
            Kind::Float(precision) => format!("r:float({})", precision.bits()),
            Kind::Named(decl, arguments) => {
                self.need(decl);
                let arguments: Vec<String> = arguments
                    .iter()
                    .map(|argument| format!(", {}", scope.number(argument)))
                    .collect();
                format!("read.{}(r{})", decl.name, arguments.concat())
            }
            Kind::Array(item, len) => format!("r:items({len}, {})", self.closure(item, scope)),
            Kind::List { item, count: None, .. } => {
                format!("r:items(nil, {})", self.closure(item, scope))
            }
            Kind::List { item, count: Some(count), least_bits } => {
                let (count, item) = (scope.number(count), self.closure(item, scope));
                format!("r:list({count}, {least_bits}, {item})")
            }
            Kind::If(condition, then, otherwise) => self.branch(condition, then, otherwise, scope),
            Kind::OneOf(alternatives) => {
                let mut arms = Vec::new();
                for (index, (condition, ty)) in alternatives.iter().enumerate() {
                    match scope.truth(condition) {
                        Some(false) => {}
                        Some(true) => {
                            arms.push(self.choice(index, ty, scope));
                            break;
                        }
                        None => {
                            let choice = self.choice(index, ty, scope);
                            arms.push(format!("{} and {choice}", scope.condition(condition)));
                        }
                    }
                }
                format!("({})", arms.join("\n        or "))
            }
            Kind::AsFirst(inner) => self.choice(0, inner, scope),
            Kind::Meant(_, inner) => self.ty(inner, scope),
        }
    }

    fn branch(
        &mut self,
        when: &Expr,
        then: &Type,
        otherwise: &Otherwise,
        scope: &Scope<'_>,
    ) -> String {
        let truth = scope.truth(when);
        if truth == Some(true) {
            return self.ty(then, scope);
        }
        let other = match otherwise {
            Otherwise::Absent => "nil".to_owned(),
            Otherwise::Number(number) => literal(*number),
            Otherwise::Type(ty) => self.ty(ty, scope),
        };
        if truth == Some(false) {
            return other;
        }
        let (when, read) = (scope.condition(when), self.ty(then, scope));
        match (&then.shape, otherwise) {
            // A nil would fall through to the other branch.
            (Shape::Optional(_), Otherwise::Type(_)) => {
                format!("({when} and {{ {read} }} or {{ {other} }})[1]")
            }
            _ => format!("({when} and {read} or {other})"),
        }
    }

    fn choice(&mut self, index: usize, ty: &Type, scope: &Scope<'_>) -> String {
        format!("{{ Index = {}, Chosen = {} }}", index + 1, self.ty(ty, scope))
    }

    fn closure(&mut self, item: &Type, scope: &Scope<'_>) -> String {
        format!("function() return {} end", self.ty(item, scope))
    }
}
