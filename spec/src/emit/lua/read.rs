//! Prints each type's exact reader, with the network version settled.

use std::collections::HashMap;
use std::sync::Arc;

use super::syntax::{comment, indexed, key, quoted};
use super::term::{Names, literal};
use crate::decl::Decl;
use crate::lower::{End, List, Read, ReadKind, ReadStep, Reader};
use crate::shape::Shape;

/// The readers that have been needed so far, each after those that it calls.
pub(super) struct Readers {
    net_version: u32,
    /// A tag may then be narrower than the schema says.
    pub lacks_tag_width: bool,
    /// By the type's address. The type is kept, so that no other can come to have that.
    by_type: HashMap<usize, (Arc<Decl>, String)>,
    /// The functions of each name. Types that are made from classes need not have one to themselves.
    by_name: HashMap<String, Vec<String>>,
    pub code: String,
}

impl Readers {
    pub fn new(net_version: u32, lacks_tag_width: bool) -> Self {
        Self {
            net_version,
            lacks_tag_width,
            by_type: HashMap::new(),
            by_name: HashMap::new(),
            code: String::new(),
        }
    }

    /// A function that reads the type of a layout.
    pub fn root(&mut self, root: &Decl) -> String {
        let reader = Reader::of(root, Some(self.net_version));
        let names = Names(&reader.variables);
        let reads =
            reader.steps.iter().filter_map(|step| match step {
                ReadStep::Read {
                    read: Read { kind: ReadKind::Call(decl, arguments), .. }, ..
                } if arguments.is_empty() => Some(self.named(decl)),
                ReadStep::Read { read, .. } => {
                    Some(format!("function(r) return {} end", self.read(read, names)))
                }
                _ => None,
            });
        reads.collect()
    }

    /// The function that reads a declared type. It takes the type's arguments after the reader.
    pub fn named(&mut self, decl: &Arc<Decl>) -> String {
        let address = Arc::as_ptr(decl).addr();
        if let Some((_, name)) = self.by_type.get(&address) {
            return name.clone();
        }
        let function = self.function(decl);
        let namesakes = self.by_name.entry(decl.name.clone()).or_default();
        let known = namesakes.iter().position(|known| *known == function);
        let name = match known.unwrap_or(namesakes.len()) {
            0 => indexed("read", &decl.name),
            place => indexed("read", &format!("{} {}", decl.name, place + 1)),
        };
        if known.is_none() {
            let heading: String = comment(&decl.comment).map(|line| line + "\n").collect();
            self.code += &format!("\n{heading}{name} = {function}");
            namesakes.push(function);
        }
        self.by_type.insert(address, (decl.clone(), name.clone()));
        name
    }

    fn function(&mut self, decl: &Decl) -> String {
        let reader = Reader::of(decl, Some(self.net_version));
        let names = Names(&reader.variables);
        let places = 1..=decl.params.len();
        let parameters: String = places.clone().map(|place| format!(", p{place}")).collect();
        // The tree shows where each field of a record starts and ends.
        let is_record = decl.result.is_none();
        let fields = if is_record { decl.given() } else { Vec::new() };
        let is_field = |slot: &usize| fields.iter().any(|&field| decl.slot(field) == *slot);
        let has_marks = reader.steps.iter().any(|step| matches!(step, ReadStep::Mark(_)));
        let mut lines = vec![String::from(match (is_record, has_marks) {
            (true, false) if fields.is_empty() => "local v = r:begin_record()",
            (true, true) if fields.is_empty() => "local v, at = r:begin_record()",
            (true, _) => "local v, at, to = r:begin_record()",
            (false, true) => "local v, at = {}, {}",
            (false, false) => "local v = {}",
        })];
        lines.extend(places.map(|place| format!("{} = p{place}", names.variable(place))));
        for step in &reader.steps {
            let start = |slot: &usize| indexed("at", &key(&reader.variables[*slot].name));
            let field = |slot: &usize| format!("{}.{}", decl.name, reader.variables[*slot].name);
            let (slot, value) = match step {
                ReadStep::Read { slot, read, .. } => (slot, self.read(read, names)),
                ReadStep::Let(slot, value) => (slot, names.number(value)),
                ReadStep::Mark(slot) => {
                    lines.extend((!is_field(slot)).then(|| format!("{} = r.at", start(slot))));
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
                    let found = names.variable(*slot);
                    let written = names.number(written);
                    let blame =
                        format!("{}, {}, {}", start(slot), quoted(&field(slot)), quoted(clause));
                    lines.push(format!("r:expect({found}, {written}, {blame})"));
                    continue;
                }
            };
            lines.extend(comment(&reader.variables[*slot].comment));
            lines.extend(is_field(slot).then(|| format!("{} = r.at", start(slot))));
            lines.push(format!("{} = {value}", names.variable(*slot)));
            let end = indexed("to", &key(&reader.variables[*slot].name));
            lines.extend(is_field(slot).then(|| format!("{end} = r.at")));
        }
        lines.push(match decl.result {
            Some(result) => format!("return {}", names.variable(decl.slot(result))),
            None => "return r:finish(v)".to_owned(),
        });
        let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
        format!("function(r{parameters})\n{body}end\n")
    }

    /// An expression that reads a value. Nothing that it gives is `false`.
    fn read(&mut self, read: &Read, names: Names<'_>) -> String {
        match &read.kind {
            ReadKind::Flag => "r:unsigned(1)".into(),
            ReadKind::Int(coding, width) => format!("r:{}({})", coding.name(), names.number(width)),
            ReadKind::Float(precision) => format!("r:float({})", precision.bits()),
            ReadKind::Call(decl, arguments) => {
                let arguments = arguments.iter().map(|term| format!(", {}", names.number(term)));
                format!("{}(r{})", self.named(decl), arguments.collect::<String>())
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
                let then = self.read(then, names);
                let otherwise = self.read(otherwise, names);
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
                let may_shrink = self.lacks_tag_width && may_hold_tags(&list.item);
                let least_bits = if may_shrink { 1 } else { list.least_bits };
                format!("r:list({}, {least_bits}, {item})", names.number(count))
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

fn may_hold_tags(read: &Read) -> bool {
    fn holds_tags(decl: &Decl) -> bool {
        decl.written == "TagIndex" || decl.used().any(holds_tags)
    }
    match &read.kind {
        ReadKind::Flag | ReadKind::Int(..) | ReadKind::Float(_) => false,
        ReadKind::Call(decl, _) => holds_tags(decl),
        _ => true,
    }
}

fn may_be_nil(read: &Read) -> bool {
    matches!(read.shape, Shape::Optional(_)) && !matches!(read.kind, ReadKind::Present(_))
}
