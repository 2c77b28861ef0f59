//! Prints a type's exact reader.

use super::names::{Module, doc, rust_type, variant};
use super::syntax::Code;
use super::term::Function;
use crate::decl::Coding;
use crate::emit::code::comment;
use crate::emit::integers::machine_type;
use crate::limits;
use crate::lower::{End, List, Lowered, Machine, Read, ReadKind, ReadStep, Reader};
use crate::names::snake_case;

pub(super) const DISCARD: &str = "|_, _| Ok(())";

pub(super) fn functions(lowered: &Lowered<'_>, module: &Module<'_>) -> String {
    let Lowered { decl, reader, .. } = lowered;
    let function = Function::exact(&reader.variables, "r.net_version()", module);
    let stem = snake_case(&decl.name);
    let parameters = format!("r: &mut rt::Source<'a>{}", function.parameters(decl));
    let result = format!("rt::Result<{}>", rust_type(&decl.shape));
    let body = format!(
        "{}{}Ok({})",
        function.argument_checks(decl, "r"),
        reader.steps.iter().map(|step| function.read_step(step, reader)).collect::<String>(),
        function.build(&reader.value, &decl.shape),
    );
    let head = match reader.streamed {
        Some(list) => format!(
            "{}#[inline]
            pub fn read_{stem}<'a>({parameters}) -> {result} {{
                read_{stem}__each(r{}, {DISCARD})
            }}

            /// The same, handing each item of its list to `each` as it is read.
            #[inline]
            pub fn read_{stem}__each<'a>({parameters}, each: impl FnMut(usize, {}) -> rt::Accepted)",
            summary(lowered),
            function.forwarded(decl),
            rust_type(reader.variables[list].shape.children()[0]),
        ),
        None if lowered.fast_readers.is_empty() => {
            format!("{}#[inline]\npub fn read_{stem}<'a>({parameters})", summary(lowered))
        }
        None => format!(
            "/// The exact reader behind the fast one.
            #[cold]
            #[inline]
            fn read_{stem}__exactly<'a>({parameters})"
        ),
    };
    format!("\n{head} -> {result} {{\n{body}\n}}\n")
}

/// The doc comment of a type's public reader.
pub(super) fn summary(Lowered { decl, .. }: &Lowered<'_>) -> String {
    doc(&format!("Reads `{}` (`{}`). {}", decl.signature(), decl.clause, decl.comment))
}

impl Function<'_> {
    fn read_step(&self, step: &ReadStep, reader: &Reader) -> String {
        let start = |slot: &usize| format!("_{}_at", self.idents[*slot]);
        let comment = |slot: &usize| comment("//", &self.variables[*slot].comment);
        match step {
            ReadStep::Mark(slot) => format!("let {} = r.position();\n", start(slot)),
            ReadStep::Let(slot, value) => comment(slot) + &self.define(*slot, self.term(value)),
            ReadStep::Read { slot, read, clause } => {
                let value = match &read.kind {
                    ReadKind::List(list) if reader.streamed == Some(*slot) => {
                        Code::atom(self.list(list, clause, "each") + "?")
                    }
                    _ => self.read(read, &self.type_of(*slot), clause),
                };
                comment(slot) + &self.define(*slot, value)
            }
            ReadStep::Rule { slot, holds, clause } => {
                format!("r.allowed_if({}, {}, {clause:?})?;\n", self.term(holds), start(slot))
            }
            ReadStep::Canonical { slot, holds, clause, .. } => {
                format!("r.canonical_if({}, {}, {clause:?});\n", self.term(holds), start(slot))
            }
        }
    }

    /// If the value is one number, it gets the Rust type `target`.
    fn read(&self, read: &Read, target: &str, clause: &str) -> Code {
        let part = |part: &Read| self.read(part, &rust_type(&part.shape), clause);
        Code::atom(match &read.kind {
            ReadKind::Flag => format!("r.flag({clause:?})?"),
            ReadKind::Int(coding, width) => {
                let call = format!("r.{}({}, {clause:?})?", coding.name(), self.term(width));
                let from = if *coding == Coding::Unsigned { "u64" } else { "i64" };
                return Code::atom(call).cast(from, target);
            }
            ReadKind::Float(precision) => format!("r.f{}({clause:?})?", precision.bits()),
            ReadKind::Call(decl, arguments) => {
                let arguments = self.arguments(decl, arguments);
                let call = format!("read_{}(r{arguments})?", snake_case(&decl.name));
                if decl.shape.range().is_some() {
                    return Code::atom(call).cast(&rust_type(&decl.shape), target);
                }
                call
            }
            ReadKind::Array(item, len) => {
                format!("r.array::<_, {len}>(|r| {})?", as_result(&part(item)))
            }
            ReadKind::List(list) => self.list(list, clause, DISCARD) + "?",
            ReadKind::Sized { length, inner } => {
                let length = as_result(&self.read(length, "u64", clause));
                let inner = as_result(&self.read(inner, target, clause));
                format!("r.region(|r| {length}, |r| {inner}, {clause:?})?")
            }
            ReadKind::Optional(held) => {
                let code =
                    format!("if r.flag({clause:?})? {{ Some({}) }} else {{ None }}", part(held));
                return Code::block(code);
            }
            ReadKind::If(condition, then, otherwise) => {
                let then = self.read(then, target, clause);
                let mut rest = self.read(otherwise, target, clause).to_string();
                if !matches!(otherwise.kind, ReadKind::If(..)) {
                    rest = format!("{{ {rest} }}");
                }
                return Code::block(format!(
                    "if {} {{ {then} }} else {rest}",
                    self.term(condition)
                ));
            }
            ReadKind::Number(number) if target == "bool" => (*number != 0).to_string(),
            ReadKind::Number(number) => number.to_string(),
            ReadKind::Absent => "None".to_owned(),
            ReadKind::Present(held) => format!("Some({})", part(held)),
            ReadKind::Alternative(index, held) => {
                format!("{}({})", variant(&read.shape, *index), part(held))
            }
        })
    }

    /// A call that gives a `Result`. The list keeps a plain function that reads one item.
    pub fn list(&self, list: &List, clause: &str, each: &str) -> String {
        let least_bits = list.least_bits;
        let count = match &list.end {
            End::Count(count) => {
                let count = self.term_as(count, machine_type(Machine::I128));
                Some(format!("r.count({count}, {least_bits}, {clause:?})?"))
            }
            End::Rest => None,
            End::All if list.is_bits() => Some("r.bits_left()".to_owned()),
            End::All => return format!("r.list_to_end({})", self.item_reader(list, clause)),
            End::Until(sentinel) => {
                let field =
                    self.read(&sentinel.read, &rust_type(&sentinel.read.shape), &sentinel.clause);
                let is_end = format!("|r| Ok(i128::from({field}) == {})", sentinel.value);
                return format!("r.list_until({}, {is_end})", self.item_reader(list, clause));
            }
        };
        if let Some(count) = count.as_ref().filter(|_| list.is_plain && each == DISCARD) {
            let number = number(&list.item, least_bits);
            return format!("r.numbers({count}, {least_bits}, |bits| {number})");
        }
        let count = count.map_or("None".to_owned(), |count| format!("Some({count})"));
        if let ReadKind::Call(decl, _) = &list.item.kind
            && self.module.has_windows(decl)
        {
            let stem = snake_case(&decl.name);
            return format!(
                "r.list_by(|r, _| read_{stem}(r), |r| read_{stem}__all(r, {count}, {each}))"
            );
        }
        format!("r.list({count}, {}, {each})", self.item_reader(list, clause))
    }

    /// Two arguments: the values that a list captures, and the function that reads an item.
    fn item_reader(&self, list: &List, clause: &str) -> String {
        let inside = Function::exact(&list.variables, "r.net_version()", self.module);
        let mut values: Vec<String> =
            list.captured.iter().map(|(value, _)| self.term(value).to_string()).collect();
        values.resize(limits::ITEM_NAMES, "0".to_owned());
        let names: String =
            list.captured.iter().map(|(_, slot)| format!("{}, ", inside.idents[*slot])).collect();
        let item = as_result(&inside.read(&list.item, &rust_type(&list.item.shape), clause));
        format!("[{}], |r, [{names}..]| {item}", values.join(", "))
    }
}

/// An expression as the body of a closure that may fail.
fn as_result(read: &Code) -> String {
    let read = read.to_string();
    read.strip_suffix('?').map_or_else(|| format!("Ok({read})"), str::to_owned)
}

/// A number of a fixed width, made from `bits`.
fn number(read: &Read, width: usize) -> String {
    let ty = rust_type(&read.shape);
    let half = 1u64 << (width - 1);
    match read.kind {
        ReadKind::Flag => "bits != 0".to_owned(),
        ReadKind::Float(_) => format!("{ty}::from_bits(bits as u{width})"),
        ReadKind::Int(Coding::Signed, _) => {
            format!("(bits ^ {half:#x}).wrapping_sub({half:#x}) as {ty}")
        }
        ReadKind::Int(Coding::Biased, _) => format!("bits.wrapping_sub({half:#x}) as {ty}"),
        _ => format!("bits as {ty}"),
    }
}
