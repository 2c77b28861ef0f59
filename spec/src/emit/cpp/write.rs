//! Prints a type's writer.

use super::names::cpp_type;
use super::term::Scope;
use crate::lower::{Lowered, WriteStep};
use crate::names::snake_case;

pub(super) fn function(Lowered { decl, writer, .. }: &Lowered<'_>) -> String {
    let scope = Scope::new(&writer.variables, "w.net_version()");
    let ty = cpp_type(&decl.shape);
    let value = &scope.idents[writer.value];
    let (parameter, accepted) = match scope.variables[writer.value].machine {
        Some(_) if scope.type_of(writer.value) == ty => (format!("{ty} {value}"), String::new()),
        Some(_) => (format!("{ty} out"), scope.accept(writer.value, "out")),
        None => (format!("const {ty}& {value}"), String::new()),
    };
    format!(
        "\n/// Writes `{}` (`{}`), unless there is a fault.
        inline bool write_{}(rt::Writer& w, {parameter}{}) {{
            {}{accepted}{}return true;
        }}\n",
        decl.signature(),
        decl.clause,
        snake_case(&decl.name),
        scope.parameters(decl),
        scope.argument_checks(decl, "w", "false"),
        steps(&scope, &writer.steps),
    )
}

fn steps(scope: &Scope<'_>, steps: &[WriteStep]) -> String {
    steps.iter().map(|each| step(scope, each)).collect()
}

fn step(scope: &Scope<'_>, this: &WriteStep) -> String {
    let call = match this {
        WriteStep::Let(slot, value) => return scope.define(*slot, scope.term(value)),
        WriteStep::Take(take, clause) => return scope.take(take, &format!("w.refuse({clause:?})")),
        WriteStep::Require(holds, clause) => {
            format!("w.require({}, {clause:?})", scope.term(holds))
        }
        WriteStep::Count(list, count, clause) => {
            format!(
                "w.has_items({}.size(), {}, {clause:?})",
                scope.idents[*list],
                scope.term(count)
            )
        }
        WriteStep::Flag(value, clause) => format!("w.flag({}, {clause:?})", scope.term(value)),
        WriteStep::Int(coding, value, width, clause) => {
            let value = scope.term(value);
            let width = scope.term(width);
            format!("w.{}_int({value}, {width}, {clause:?})", coding.name())
        }
        WriteStep::Call(decl, value, arguments) => {
            let value = scope.build(value, &decl.shape);
            let arguments = scope.arguments(arguments);
            format!("write_{}(w, {value}{arguments})", snake_case(&decl.name))
        }
        WriteStep::Each { item, of, steps: inner } => {
            let ty = match scope.variables[*item].machine {
                Some(_) => scope.type_of(*item),
                None => "auto&".to_owned(),
            };
            let item = &scope.idents[*item];
            let items = &scope.idents[*of];
            return format!("for (const {ty} {item} : {items}) {{\n{}}}\n", steps(scope, inner));
        }
        WriteStep::Sized { inner, length, prefix } => {
            let inner = steps(scope, inner);
            let prefix = steps(scope, prefix);
            return format!(
                "if (!w.region([&] {{
                    {inner}return true;
                }}, [&](i64 {}) {{
                    {prefix}return true;
                }})) return false;\n",
                scope.idents[*length],
            );
        }
        WriteStep::If(condition, then, otherwise) => {
            let rest = match &otherwise[..] {
                [] => "\n".to_owned(),
                [only @ WriteStep::If(..)] => format!(" else {}", step(scope, only)),
                others => format!(" else {{\n{}}}\n", steps(scope, others)),
            };
            return format!("if ({}) {{\n{}}}{rest}", scope.term(condition), steps(scope, then));
        }
    };
    format!("if (!{call}) return false;\n")
}
