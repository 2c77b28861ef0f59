//! Emits a type's exact reader.

use super::FastPaths;
use super::expression::{Machine, Variable, Variables, cast};
use super::function::{Function, arguments, chain};
use super::tidy::doc;
use super::types::{ident, rust_type, variant};
use crate::decl::{Coding, Decl, Kind, Otherwise, Role, Type};
use crate::expr::{Expr, Op};
use crate::limits;
use crate::names::snake_case;
use crate::shape::Shape;

const DISCARD: &str = "|_, _| Ok(())";

pub(super) fn functions(decl: &Decl, has_fast_path: bool, fast_paths: &FastPaths<'_>) -> String {
    let function = Function::new(decl, "r");
    let (stem, value, params) = (&function.stem, rust_type(&decl.shape), function.signature());
    let comment =
        doc(&format!("Reads `{}` (`{}`). {}", decl.signature(), decl.clause, decl.comment));
    let source = "r: &mut rt::Source<'a>";
    let streamed = function.streamed_item();
    let body = body(&function, streamed.is_some(), fast_paths);
    if let Some(item) = streamed {
        let each = format!("each: impl FnMut(usize, {}) -> rt::Accepted", rust_type(&item.shape));
        return format!(
            "{comment} pub fn read_{stem}<'a>({source}{params}) -> rt::Result<{value}> {{
                read_{stem}__each(r{}, {DISCARD})
            }}
            /// The same, handing each item to `each` as it is read.
            #[inline]
            pub fn read_{stem}__each<'a>({source}{params}, {each}) -> rt::Result<{value}> {{ {body} }}\n",
            function.forwarded(),
        );
    }
    let head = match has_fast_path {
        true => format!(
            "/// The exact reader behind the fast one.\n #[inline(never)] fn read_{stem}__exactly"
        ),
        false => format!("{comment} #[inline] pub fn read_{stem}"),
    };
    format!("{head}<'a>({source}{params}) -> rt::Result<{value}> {{ {body} }}\n")
}

fn body(function: &Function<'_>, streams: bool, fast_paths: &FastPaths<'_>) -> String {
    let Function { decl, variables, .. } = function;
    let (mut code, mut canonical_checks) = (function.argument_checks(), String::new());
    for (index, member) in decl.members.iter().enumerate() {
        let (Variable { ident, machine, shape }, clause) =
            (function.variable(index), &member.clause);
        code += &doc(&member.comment);
        if member.rule.is_some() || matches!(member.role, Role::Field { written: Some(_), .. }) {
            code += &format!("let _{ident}_at = r.position();\n");
        }
        match &member.role {
            Role::Let(value) => code += &function.definition(index, value),
            Role::Field { ty, written } => {
                let each =
                    if streams && index + 1 == decl.members.len() { "each" } else { DISCARD };
                let reader = Reader { clause, each, fast_paths };
                code += &match shape.range() {
                    Some(_) => format!(
                        "let {ident}: {} = {};",
                        machine.name(),
                        reader.ty(ty, machine.name(), variables)
                    ),
                    None => format!("let {ident} = {};", reader.stored(ty, variables)),
                };
                if let Some(written) = written {
                    let same = variables
                        .condition(&Expr::Var(decl.slot(index)).op(Op::Eq, written.clone()));
                    canonical_checks +=
                        &format!("r.canonical_if({same}, _{ident}_at, {clause:?});");
                }
            }
        }
        if let Some(rule) = function.rule(index) {
            code += &format!("r.allowed_if({rule}, _{ident}_at, {:?})?;", member.rule_clause);
        }
        code.push('\n');
    }
    let stored = |index: usize| {
        let (Variable { ident, machine, .. }, shape) =
            (function.variable(index), &decl.members[index].shape);
        shape.range().map_or(ident.clone(), |_| cast(ident, machine.name(), &rust_type(shape)))
    };
    let field = |index: usize| match (ident(&decl.members[index].name), stored(index)) {
        (name, value) if name == value => format!("{name},"),
        (name, value) => format!("{name}: {value},"),
    };
    let value = decl.result.map_or_else(
        || {
            format!(
                "{} {{ {} }}",
                decl.name,
                decl.given().into_iter().map(field).collect::<String>()
            )
        },
        stored,
    );
    format!("{code} {canonical_checks} Ok({value})")
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    clause: &'a str,
    /// What receives the items of a list.
    each: &'a str,
    fast_paths: &'a FastPaths<'a>,
}

impl Reader<'_> {
    fn stored(self, ty: &Type, variables: &Variables) -> String {
        self.ty(ty, &rust_type(&ty.shape), variables)
    }

    /// An expression that reads `ty`. If that is one number, it has the Rust type `target`.
    fn ty(self, ty: &Type, target: &str, variables: &Variables) -> String {
        let clause = self.clause;
        match &ty.kind {
            Kind::Flag => format!("r.flag({clause:?})?"),
            Kind::Int(coding, width) => {
                let read = format!(
                    "r.{}({}, {clause:?})?",
                    coding.name(),
                    variables.emit(width, Machine::I64)
                );
                cast(&read, if *coding == Coding::Unsigned { "u64" } else { "i64" }, target)
            }
            Kind::Float(precision) => format!("r.f{}({clause:?})?", precision.bits()),
            Kind::Named(decl, given) => {
                let read = format!(
                    "read_{}(r{})?",
                    snake_case(&decl.name),
                    arguments(decl, given, variables)
                );
                ty.shape
                    .range()
                    .map_or(read.clone(), |_| cast(&read, &rust_type(&decl.shape), target))
            }
            Kind::Array(item, len) => {
                format!(
                    "r.array::<_, {len}>(|r| {})?",
                    wrapped(self.inner().stored(item, variables))
                )
            }
            Kind::List { item, count, least_bits } => {
                let count = count.as_ref().map_or("None".to_owned(), |count| {
                    let count = variables.emit(count, Machine::I128);
                    format!("Some(r.count({count}, {least_bits}, {clause:?})?)")
                });
                self.list(item, &count, variables)
            }
            Kind::If(condition, then, otherwise) => {
                let (yes, no) =
                    (variables.assuming(condition, true), variables.assuming(condition, false));
                let (then, otherwise) = match otherwise {
                    Otherwise::Absent => {
                        (format!("Some({})", self.stored(then, &yes)), "None".to_owned())
                    }
                    Otherwise::Number(n) if target == "bool" => {
                        (self.ty(then, target, &yes), (*n != 0).to_string())
                    }
                    Otherwise::Number(n) => (self.ty(then, target, &yes), n.to_string()),
                    Otherwise::Type(other) => {
                        (self.ty(then, target, &yes), self.ty(other, target, &no))
                    }
                };
                format!(
                    "(if {} {{ {then} }} else {{ {otherwise} }})",
                    variables.condition(condition)
                )
            }
            Kind::OneOf(alternatives) => {
                chain(alternatives, variables, |index, inner, variables| {
                    format!("{}({})", variant(&ty.shape, index), self.stored(inner, variables))
                })
            }
            Kind::AsFirst(inner) => {
                format!("{}({})", variant(&ty.shape, 0), self.stored(inner, variables))
            }
            Kind::Meant(_, inner) => self.ty(inner, target, variables),
        }
    }

    fn inner(self) -> Self {
        Self { each: DISCARD, ..self }
    }

    /// The list keeps a plain function that reads one item, and the values that the item mentions.
    fn list(self, item: &Type, count: &str, variables: &Variables) -> String {
        let each = self.each;
        if let Kind::Named(decl, _) = &item.kind
            && self.fast_paths.contains_key(decl.name.as_str())
        {
            let stem = snake_case(&decl.name);
            return format!(
                "r.list_by(|r, _| read_{stem}(r), |r| read_{stem}__all(r, {count}, {each}))?"
            );
        }
        let (mut values, mut names, mut inside) = (vec![], vec![], variables.clone());
        for slot in item.slots() {
            let Variable { ident, machine, .. } = &variables.all[slot];
            values.push(cast(ident, machine.name(), "i64"));
            names.push(ident.as_str());
            inside.all[slot].machine = Machine::I64;
            inside.all[slot].shape = Shape::Int(variables.ranges.0[slot]);
        }
        values.resize(limits::ITEM_NAMES, "0".to_owned());
        names.push("..");
        let (values, names, item) =
            (values.join(", "), names.join(", "), self.inner().stored(item, &inside));
        format!("r.list({count}, [{values}], |r, [{names}]| {}, {each})?", wrapped(item))
    }
}

/// An expression as the body of a closure that may fail.
fn wrapped(read: String) -> String {
    match read.strip_suffix('?') {
        Some(call) => call.to_owned(),
        None => format!("Ok({read})"),
    }
}
