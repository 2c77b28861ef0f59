//! Emits a type's exact writer. It refuses what the interpreter refuses, at the same bit.

use super::FastPaths;
use super::expression::{Machine, Variable, Variables, cast};
use super::function::{Function, arguments, chain};
use super::tidy::doc;
use super::types::{ident, lifetime, rust_type, variant};
use crate::decl::{Decl, Kind, Otherwise, Role, Type};
use crate::expr::{Expr, Op};
use crate::names::snake_case;
use crate::range::Range;
use crate::shape::{Shape, storage};

pub(super) fn functions(decl: &Decl, has_fast_path: bool, fast_paths: &FastPaths<'_>) -> String {
    let function = Function::new(decl, "w");
    let (stem, value, params) = (&function.stem, rust_type(&decl.shape), function.signature());
    let comment = doc(&format!("Writes `{}` (`{}`).", decl.signature(), decl.clause));
    let (sink, lifetime) = ("w: &mut rt::Sink<'_>", lifetime(&decl.shape));
    let given = decl.given();
    let name = decl.result.map_or("record", |result| &function.variable(result).ident);
    let access = |index: usize| match decl.result {
        Some(_) => name.to_owned(),
        None => format!("record.{}", ident(&decl.members[index].name)),
    };
    let tail = format!("{lifetime}({sink}, {name}: {value}{params}) -> rt::Result<()>");
    let members = members(&function, fast_paths);
    let checks = function.argument_checks();
    if let Some(item) = function.streamed_item() {
        let (list, item) = (&function.variable(given[0]).ident, rust_type(&item.shape));
        return format!(
            "{comment} pub fn write_{stem}{tail} {{ write_{stem}__from(w, {}.iter(){}) }}
            /// The same, taking the items from an iterator.
            #[inline]
            pub fn write_{stem}__from{lifetime}({sink}, {list}: impl ExactSizeIterator<Item = {item}>{params})
                -> rt::Result<()> {{ {checks} {members} Ok(()) }}\n",
            access(given[0]),
            function.forwarded(),
        );
    }
    let bindings = given.iter().map(|&index| {
        let shape = &decl.members[index].shape;
        match shape.range() {
            Some(_) => checked(&function, index, &Operand::stored(&access(index), shape)),
            None if decl.result.is_some() => String::new(),
            None => format!("let {} = {};", function.variable(index).ident, access(index)),
        }
    });
    let head = match has_fast_path {
        true => format!(
            "/// The exact writer behind the fast one.\n #[inline(never)] fn write_{stem}__exactly"
        ),
        false => format!("{comment} #[inline] pub fn write_{stem}"),
    };
    format!("{head}{tail} {{ {checks} {} {members} Ok(()) }}\n", bindings.collect::<String>())
}

/// Binds a member to a number that may lie outside its range.
fn checked(function: &Function<'_>, index: usize, value: &Operand) -> String {
    let (Variable { ident, machine, .. }, member) =
        (function.variable(index), &function.decl.members[index]);
    let (range, machine) = (member.shape.range().unwrap_or(Range::FLAG), machine.name());
    let (mut code, from) = (value.code.clone(), &value.rust_type);
    if !range.covers(value.range) {
        code = format!("w.within({code}, {}..={}, {:?})?", range.least, range.most, member.clause);
    }
    format!("let {ident}: {machine} = {};\n", cast(&code, from, machine))
}

fn members(function: &Function<'_>, fast_paths: &FastPaths<'_>) -> String {
    let Function { decl, variables, .. } = function;
    let mut code = String::new();
    for (index, member) in decl.members.iter().enumerate() {
        let (slot, clause) = (decl.slot(index), &member.clause);
        match &member.role {
            Role::Let(value) if decl.result == Some(index) => {
                let same = variables.condition(&Expr::Var(slot).op(Op::Eq, value.clone()));
                code += &format!("w.require({same}, {clause:?})?;");
            }
            Role::Let(value) => code += &function.definition(index, value),
            Role::Field { ty, written } => {
                if let Some(written) = written {
                    code += &checked(function, index, &Operand::computed(written, variables));
                }
                let Variable { ident, machine, .. } = function.variable(index);
                let (rust_type, range) = (machine.name().to_owned(), variables.ranges.0[slot]);
                let value = Operand { code: ident.clone(), rust_type, range };
                code += &Writer { clause, fast_paths }.ty(ty, &value, variables);
            }
        }
        if let Some(rule) = function.rule(index) {
            code += &format!("w.require({rule}, {:?})?;", member.rule_clause);
        }
        code.push('\n');
    }
    code
}

/// A value to be written. The type and range matter only if it is one number.
struct Operand {
    code: String,
    rust_type: String,
    range: Range,
}

impl Operand {
    /// A value from the caller, which can be anything that its Rust type holds.
    fn stored(code: &str, shape: &Shape) -> Self {
        let range = match shape {
            Shape::Int(range) => storage(*range).map_or(*range, |(_, whole)| whole),
            _ => Range::FLAG,
        };
        Self { code: code.to_owned(), rust_type: rust_type(shape), range }
    }

    fn computed(expr: &Expr, variables: &Variables) -> Self {
        let range = variables.range(expr);
        let machine = if variables.is_bool(expr) { Machine::Bool } else { Machine::holding(range) };
        let code = match range.single().filter(|_| machine != Machine::Bool) {
            Some(int) => format!("({int}{})", machine.name()),
            None => variables.emit(expr, machine),
        };
        Self { code, rust_type: machine.name().to_owned(), range }
    }
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    clause: &'a str,
    fast_paths: &'a FastPaths<'a>,
}

impl Writer<'_> {
    /// Statements that write `value` as a `ty`.
    fn ty(self, ty: &Type, value: &Operand, variables: &Variables) -> String {
        let (clause, code) = (self.clause, &value.code);
        match &ty.kind {
            Kind::Flag => format!("w.flag({code}, {clause:?})?;"),
            Kind::Int(coding, width) => {
                format!(
                    "w.{}({code}, {}, {clause:?})?;",
                    coding.name(),
                    variables.emit(width, Machine::I64)
                )
            }
            Kind::Float(precision) => {
                format!("w.unsigned({code}.to_bits(), {}, {clause:?})?;", precision.bits())
            }
            Kind::Named(decl, given) => {
                let (stem, given) = (snake_case(&decl.name), arguments(decl, given, variables));
                format!("write_{stem}(w, {}{given})?;", passed(value, decl))
            }
            Kind::Array(item, _) => {
                format!("for item in {code} {{ {} }}", self.item(item, variables))
            }
            Kind::List { item, count, .. } => {
                let check = count.as_ref().map(|count| {
                    let count = variables.emit(count, Machine::I128);
                    format!("w.require({count} == {code}.len() as i128, {clause:?})?;")
                });
                check.unwrap_or_default()
                    + &match &item.kind {
                        Kind::Named(decl, _)
                            if self.fast_paths.contains_key(decl.name.as_str()) =>
                        {
                            format!(
                                "write_{}__all(w, {code}.into_iter())?;",
                                snake_case(&decl.name)
                            )
                        }
                        _ => format!("for item in {code} {{ {} }}", self.item(item, variables)),
                    }
            }
            Kind::If(condition, then, otherwise) => {
                let (yes, no) =
                    (variables.assuming(condition, true), variables.assuming(condition, false));
                let require = |holds: String| format!("w.require({holds}, {clause:?})?;");
                let (then, otherwise) = match otherwise {
                    Otherwise::Absent => {
                        (self.held("Some", code, then, &yes), require(format!("{code}.is_none()")))
                    }
                    Otherwise::Number(n) if value.rust_type == "bool" => (
                        self.ty(then, value, &yes),
                        require(format!("{}{code}", if *n == 0 { "!" } else { "" })),
                    ),
                    Otherwise::Number(n) => {
                        (self.ty(then, value, &yes), require(format!("{code} == {n}")))
                    }
                    Otherwise::Type(other) => {
                        (self.ty(then, value, &yes), self.ty(other, value, &no))
                    }
                };
                format!("if {} {{ {then} }} else {{ {otherwise} }}", variables.condition(condition))
            }
            Kind::OneOf(alternatives) => {
                chain(alternatives, variables, |index, inner, variables| {
                    self.held(&variant(&ty.shape, index), code, inner, variables)
                })
            }
            Kind::AsFirst(inner) => self.held(&variant(&ty.shape, 0), code, inner, variables),
            Kind::Meant(_, inner) => self.ty(inner, value, variables),
        }
    }

    fn item(self, ty: &Type, variables: &Variables) -> String {
        self.ty(ty, &Operand::stored("item", &ty.shape), variables)
    }

    /// Writes what one variant of an enum holds, and refuses the other variants.
    fn held(self, variant: &str, value: &str, ty: &Type, variables: &Variables) -> String {
        let refuse = format!("return Err(w.refusal({:?}));", self.clause);
        format!("let {variant}(item) = {value} else {{ {refuse} }}; {}", self.item(ty, variables))
    }
}

/// A value as the argument of a named type's writer.
fn passed(value: &Operand, decl: &Decl) -> String {
    let (Shape::Int(range), Some(result)) = (&decl.shape, decl.result) else {
        return value.code.clone();
    };
    let wanted = Operand::stored("", &decl.shape);
    let mut code = value.code.clone();
    if !wanted.range.covers(value.range) {
        code = format!(
            "w.within({code}, {}..={}, {:?})?",
            range.least, range.most, decl.members[result].clause
        );
    }
    cast(&code, &value.rust_type, &wanted.rust_type)
}
