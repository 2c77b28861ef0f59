//! Prints each type's exact reader, with the network version settled.

use std::collections::HashSet;

use super::syntax::{comment, quoted};
use super::term::{Names, literal};
use crate::decl::Decl;
use crate::lower::{End, List, Read, ReadKind, ReadStep, Reader};
use crate::shape::Shape;

/// The readers that have been needed so far, each after those that it calls.
pub(super) struct Readers {
    net_version: u32,
    printed: HashSet<String>,
    pub code: String,
}

impl Readers {
    pub fn new(net_version: u32) -> Self {
        Self { net_version, printed: HashSet::new(), code: String::new() }
    }

    /// A function that reads the type of a layout.
    pub fn root(&mut self, root: &Decl) -> String {
        let reader = Reader::of(root, Some(self.net_version));
        let names = Names(&reader.variables);
        let reads = reader.steps.iter().filter_map(|step| match step {
            ReadStep::Read { read, .. } => Some(self.read(read, names)),
            _ => None,
        });
        format!("function(r) return {} end", reads.collect::<String>())
    }

    fn need(&mut self, decl: &Decl) {
        if self.printed.insert(decl.name.clone()) {
            let function = self.function(decl);
            self.code += &function;
        }
    }

    fn function(&mut self, decl: &Decl) -> String {
        let reader = Reader::of(decl, Some(self.net_version));
        let names = Names(&reader.variables);
        let places = 1..=decl.params.len();
        let parameters: String = places.clone().map(|place| format!(", p{place}")).collect();
        // The tree shows where each field of a record starts.
        let is_record = decl.result.is_none();
        let has_marks = is_record || reader.steps.iter().any(|s| matches!(s, ReadStep::Mark(_)));
        let mut lines =
            vec![if has_marks { "local v, at = {}, {}" } else { "local v = {}" }.into()];
        lines.extend(places.map(|place| format!("{} = p{place}", names.variable(place))));
        for step in &reader.steps {
            let start = |slot: &usize| format!("at[{}]", slot - decl.params.len());
            let field = |slot: &usize| format!("{}.{}", decl.name, reader.variables[*slot].name);
            let (slot, value) = match step {
                ReadStep::Read { slot, read, .. } => (slot, self.read(read, names)),
                ReadStep::Let(slot, value) => (slot, names.number(value)),
                ReadStep::Mark(slot) => {
                    lines.extend((!is_record).then(|| format!("{} = r.at", start(slot))));
                    continue;
                }
                ReadStep::Rule { slot, holds, clause } => {
                    let why =
                        quoted(&format!("{} breaks its `where` rule [{clause}]", field(slot)));
                    lines.push(format!("if {} then", names.negation(holds)));
                    lines.push(format!("    r:fail(\"forbidden\", {why}, {})", start(slot)));
                    lines.push("end".to_owned());
                    continue;
                }
                ReadStep::Canonical { slot, written, clause, .. } => {
                    let (found, written) = (names.variable(*slot), names.number(written));
                    let blame =
                        format!("{}, {}, {}", start(slot), quoted(&field(slot)), quoted(clause));
                    lines.push(format!("r:expect({found}, {written}, {blame})"));
                    continue;
                }
            };
            lines.extend(comment(&reader.variables[*slot].comment));
            lines.extend(is_record.then(|| format!("{} = r.at", start(slot))));
            lines.push(format!("{} = {value}", names.variable(*slot)));
        }
        lines.push(match decl.result {
            Some(result) => format!("return {}", names.variable(decl.slot(result))),
            None => "return r:record(v, at)".to_owned(),
        });
        let heading: String = comment(&decl.comment).map(|line| line + "\n").collect();
        let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
        format!("\n{heading}read.{} = function(r{parameters})\n{body}end\n", decl.name)
    }

    /// An expression that reads a value. Nothing that it gives is `false`.
    fn read(&mut self, read: &Read, names: Names<'_>) -> String {
        match &read.kind {
            ReadKind::Flag => "r:unsigned(1)".into(),
            ReadKind::Int(coding, width) => format!("r:{}({})", coding.name(), names.number(width)),
            ReadKind::Float(precision) => format!("r:float({})", precision.bits()),
            ReadKind::Call(decl, arguments) => {
                self.need(decl);
                let arguments = arguments.iter().map(|term| format!(", {}", names.number(term)));
                format!("read.{}(r{})", decl.name, arguments.collect::<String>())
            }
            ReadKind::Array(item, len) => format!("r:items({len}, {})", self.closure(item, names)),
            ReadKind::List(list) => self.list(list, names),
            ReadKind::Sized { length, inner } => {
                format!("r:region({}, {})", self.read(length, names), self.closure(inner, names))
            }
            ReadKind::Optional(held) => {
                format!("(r:unsigned(1) == 1 and {} or nil)", self.read(held, names))
            }
            ReadKind::If(condition, then, otherwise) if may_be_nil(then) => {
                let (then, otherwise) = (self.read(then, names), self.read(otherwise, names));
                // A nil would fall through to the other branch.
                format!("({} and {{ {then} }} or {{ {otherwise} }})[1]", names.condition(condition))
            }
            ReadKind::If(..) => self.chain(read, names),
            ReadKind::Number(number) => literal(*number),
            ReadKind::Absent => "nil".to_owned(),
            ReadKind::Present(held) => self.read(held, names),
            ReadKind::Alternative(index, held) => {
                format!("{{ Index = {}, Chosen = {} }}", index + 1, self.read(held, names))
            }
        }
    }

    /// Branches side by side, since Lua allows only 200 brackets within each other.
    fn chain(&mut self, mut rest: &Read, names: Names<'_>) -> String {
        let mut code = String::new();
        while let ReadKind::If(condition, then, otherwise) = &rest.kind
            && !may_be_nil(then)
        {
            code += &format!("{} and {} or ", names.condition(condition), self.read(then, names));
            rest = otherwise;
        }
        format!("({code}{})", self.read(rest, names))
    }

    /// A closure sees its function's names, so nothing need be captured.
    fn list(&mut self, list: &List, names: Names<'_>) -> String {
        let item = self.closure(&list.item, names);
        match &list.end {
            End::Count(count) if list.is_bits() => format!("r:bits({})", names.number(count)),
            End::Count(count) => {
                format!("r:list({}, {}, {item})", names.number(count), list.least_bits)
            }
            End::Rest => format!("r:items(nil, {item})"),
            End::All if list.is_bits() => "r:bits(r:left())".to_owned(),
            End::All => format!("r:items_to_end({item})"),
            End::Until(sentinel) => {
                let field = self.closure(&sentinel.read, names);
                format!("r:items_until({item}, {field}, {})", literal(sentinel.value))
            }
        }
    }

    fn closure(&mut self, item: &Read, names: Names<'_>) -> String {
        format!("function() return {} end", self.read(item, names))
    }
}

fn may_be_nil(read: &Read) -> bool {
    matches!(read.shape, Shape::Optional(_)) && !matches!(read.kind, ReadKind::Present(_))
}
