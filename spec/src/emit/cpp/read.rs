//! Prints a type's exact reader, and the lists within any reader.

use super::names::{comment, cpp_type};
use super::scope::choice;
use super::term::{Code, Scope, literal};
use crate::decl::{Coding, Decl};
use crate::lower::{End, List, Lowered, Read, ReadKind, ReadStep};
use crate::names::snake_case;

pub(super) const DISCARD: &str = "rt::Discard{}";

/// Prints the readers of one type, and gathers the functions that they need in `detail`.
pub(super) struct Readers<'a> {
    pub lowered: &'a Lowered<'a>,
    /// Every type of the header.
    pub types: &'a [Lowered<'a>],
    pub detail: Vec<String>,
}

impl Readers<'_> {
    /// The public reader, unless a fast one stands before it.
    pub fn exact(&mut self) -> String {
        let Lowered { decl, reader, fast_readers, .. } = self.lowered;
        let scope = Scope::new(&reader.variables, "r.net_version()");
        let stem = snake_case(&decl.name);
        let ty = cpp_type(&decl.shape);
        let parameters = format!("rt::Reader& r{}", scope.parameters(decl));
        let body = format!(
            "{{\n{}{}return {};\n}}\n",
            scope.argument_checks(decl, "r", "{}"),
            reader.steps.iter().map(|step| self.step(&scope, step)).collect::<String>(),
            scope.build(&reader.value, &decl.shape),
        );
        if reader.streamed.is_some() {
            return format!(
                "\n{}/// Each item of its list is also handed to `each(index, item)` as it is read.
                template <class Each = rt::Discard>
                {ty} read_{stem}({parameters}, Each each = {{}}) {body}",
                summary(decl),
            );
        }
        if fast_readers.is_empty() {
            return format!("\n{}inline {ty} read_{stem}({parameters}) {body}", summary(decl));
        }
        self.detail.push(format!(
            "/// Reads any `{}`, and reports its faults.
            POSEWIRE_COLD {ty} exact_{stem}({parameters}) {body}",
            decl.name
        ));
        String::new()
    }

    fn step(&mut self, scope: &Scope<'_>, step: &ReadStep) -> String {
        let start = |slot: &usize| format!("{}_start", scope.idents[*slot]).replace("__", "_0_");
        let comment = |slot: &usize| comment("//", &scope.variables[*slot].comment);
        match step {
            ReadStep::Mark(slot) => format!("const std::size_t {} = r.position();\n", start(slot)),
            ReadStep::Let(slot, value) => comment(slot) + &scope.define(*slot, scope.term(value)),
            ReadStep::Read { slot, read, clause } => {
                let value = match &read.kind {
                    ReadKind::List(list) if self.lowered.reader.streamed == Some(*slot) => {
                        Code::atom(self.list(scope, list, "r", clause, "each"))
                    }
                    _ => self.read(scope, read, &scope.type_of(*slot), clause),
                };
                comment(slot) + &scope.define(*slot, value) + "if (r.failed()) return {};\n"
            }
            ReadStep::Rule { slot, holds, clause } => {
                let holds = scope.term(holds);
                format!("if (!r.allowed_if({holds}, {}, {clause:?})) return {{}};\n", start(slot))
            }
            ReadStep::Canonical { slot, holds, clause, .. } => {
                format!("r.canonical_if({}, {}, {clause:?});\n", scope.term(holds), start(slot))
            }
        }
    }

    /// If the value is one number, it gets the C++ type `target`.
    fn read(&mut self, scope: &Scope<'_>, read: &Read, target: &str, clause: &str) -> Code {
        let mut part = |part: &Read| self.read(scope, part, &cpp_type(&part.shape), clause);
        let (code, ty) = match &read.kind {
            ReadKind::Flag => (format!("r.flag({clause:?})"), "bool".to_owned()),
            ReadKind::Int(coding, width) => {
                let ty = if *coding == Coding::Unsigned { "u64" } else { "i64" };
                let call = format!("r.{}_int({}, {clause:?})", coding.name(), scope.term(width));
                (call, ty.to_owned())
            }
            ReadKind::Call(decl, arguments) => {
                let arguments = scope.arguments(arguments);
                (format!("read_{}(r{arguments})", snake_case(&decl.name)), cpp_type(&decl.shape))
            }
            ReadKind::Number(number) if target == "bool" => return literal(*number, target),
            ReadKind::Number(number) => (literal(*number, target).to_string(), "int".to_owned()),
            ReadKind::Float(precision) => {
                return Code::atom(format!("r.float{}({clause:?})", precision.bits()));
            }
            ReadKind::Array(item, len) => {
                let ty = cpp_type(&item.shape);
                let item = part(item);
                return Code::atom(format!("rt::array_of<{ty}, {len}>([&] {{ return {item}; }})"));
            }
            ReadKind::Absent => return Code::atom(format!("{}()", cpp_type(&read.shape))),
            ReadKind::Present(held) => {
                let ty = cpp_type(&held.shape);
                return Code::atom(format!("std::make_optional<{ty}>({})", part(held)));
            }
            ReadKind::Alternative(index, held) => return choice(&read.shape, *index, part(held)),
            ReadKind::List(list) => {
                return Code::atom(self.list(scope, list, "r", clause, DISCARD));
            }
            ReadKind::Sized { length, inner } => {
                let length = self.read(scope, length, "u64", clause);
                let inner = self.read(scope, inner, target, clause);
                let inner = format!("[&]() -> {target} {{ return {inner}; }}");
                return Code::atom(format!("r.region({length}, {inner}, {clause:?})"));
            }
            ReadKind::Optional(held) => {
                let present =
                    format!("std::make_optional<{}>({})", cpp_type(&held.shape), part(held));
                let absent = Code::atom(format!("{}()", cpp_type(&read.shape)));
                let flag = Code::atom(format!("r.flag({clause:?})"));
                return Code::conditional(flag, Code::atom(present), absent);
            }
            ReadKind::If(condition, then, otherwise) => {
                let then = self.read(scope, then, target, clause);
                let otherwise = self.read(scope, otherwise, target, clause);
                return Code::conditional(scope.term(condition), then, otherwise);
            }
        };
        if read.shape.range().is_some() {
            Code::atom(code).cast(&ty, target)
        } else {
            Code::atom(code)
        }
    }

    /// A call that checks a list with the reader `r`, and gives its view.
    pub fn list(
        &mut self,
        scope: &Scope<'_>,
        list: &List,
        r: &str,
        clause: &str,
        each: &str,
    ) -> String {
        let least_bits = list.least_bits;
        let values: Vec<String> =
            list.captured.iter().map(|(value, _)| scope.term(value).to_string()).collect();
        let item = format!("{{{}}}, detail::{}", values.join(", "), self.item_reader(list, clause));
        let count = match &list.end {
            End::Count(count) => {
                format!("{r}.count({}, {least_bits}, {clause:?})", scope.term(count))
            }
            End::Rest => "rt::Lists::rest".to_owned(),
            End::All if list.is_bits() => format!("{r}.bits_left()"),
            End::All => return format!("rt::Lists::to_end({r}, {item})"),
            End::Until(sentinel) => {
                let ty = cpp_type(&sentinel.read.shape);
                let field = self.read(scope, &sentinel.read, &ty, &sentinel.clause);
                let is_end = format!("{ty}({field}) == {ty}({})", literal(sentinel.value, &ty));
                return format!("rt::Lists::until({r}, {item}, [&] {{ return {is_end}; }})");
            }
        };
        if let ReadKind::Call(decl, _) = &list.item.kind
            && self.has_windows(decl)
        {
            let run = format!("detail::Run_{}{{{r}}}", snake_case(&decl.name));
            return format!("rt::Lists::read({r}, {count}, {item}, {each}, {run})");
        }
        match list.end {
            End::Count(_) | End::All if list.is_plain && each == DISCARD => {
                format!("rt::Lists::skip({r}, {count}, {least_bits}, {item})")
            }
            _ => format!("rt::Lists::read({r}, {count}, {item}, {each})"),
        }
    }

    fn has_windows(&self, decl: &Decl) -> bool {
        self.types.iter().any(|ty| ty.decl.name == decl.name && !ty.window_readers.is_empty())
    }

    /// Adds the function that a list keeps to read its items again, and gives its name.
    fn item_reader(&mut self, list: &List, clause: &str) -> String {
        let scope = Scope::new(&list.variables, "r.net_version()");
        let ty = cpp_type(&list.item.shape);
        let item = self.read(&scope, &list.item, &ty, clause);
        let names = list.captured.iter().enumerate();
        let names =
            names.map(|(index, (_, slot))| scope.define(*slot, format!("captured[{index}]")));
        let name = format!("item{}_of_{}", self.detail.len(), snake_case(&self.lowered.decl.name));
        self.detail.push(format!(
            "inline {ty} {name}(rt::Reader& r, const rt::Captured&{}) {{
                {}return {item};
            }}\n",
            if list.captured.is_empty() { "" } else { " captured" },
            names.collect::<String>(),
        ));
        name
    }
}

/// The doc comment of a type's public reader.
pub(super) fn summary(decl: &Decl) -> String {
    comment("///", &format!("Reads `{}` (`{}`). {}", decl.signature(), decl.clause, decl.comment))
}
