//! Compiles lowered readers, each for the arguments that are constant where it is called.

use std::collections::HashMap;
use std::sync::Arc;

use super::bits::Plain;
use super::calculation::Calculation;
use super::code::{Call, Clause, Count, Number, Part, Routine, Step, Table};
use super::program::Program;
use crate::Layout;
use crate::decl::{Coding, Decl};
use crate::expr::Slot;
use crate::lower::{Build, End, List, Read, ReadKind, ReadStep, Reader, Term};

/// The largest key that a table has a row for.
const LAST_ROW: i128 = 4096;

/// Makes programs, which share the code of the types that they have in common.
#[derive(Debug, Default)]
pub struct Compiler {
    /// The type is kept, so that no other can come to have its address.
    compiled: HashMap<Use, (Arc<Decl>, Compiled)>,
}

/// A type's address, the network version, and those of its arguments that are constant.
type Use = (usize, u32, Vec<Option<i128>>);

#[derive(Clone, Debug)]
enum Compiled {
    Routine(Arc<Routine>),
    /// An alias with constant arguments needs no variables, and so no call.
    Number(Arc<Number>),
    Part(Arc<Part>),
}

impl Compiler {
    pub fn compile(&mut self, layout: &Layout) -> Program {
        let root = layout.shared_root();
        let kind = ReadKind::Call(root.clone(), Vec::new());
        let read = Read { kind, shape: root.shape.clone() };
        let net_version = layout.net_version();
        let mut site = Site { compiler: self, net_version, known: Vec::new(), clause: "".into() };
        Program::of(layout.clone(), site.part(&read))
    }

    fn compiled(&mut self, decl: &Arc<Decl>, version: u32, given: Vec<Option<i128>>) -> Compiled {
        let key = (Arc::as_ptr(decl).addr(), version, given);
        if let Some((_, compiled)) = self.compiled.get(&key) {
            return compiled.clone();
        }
        let reader = Reader::of(decl, Some(version));
        let mut known = [&[Some(version.into())], key.2.as_slice()].concat();
        known.resize(reader.variables.len(), None);
        let mut site = Site { compiler: self, net_version: version, known, clause: "".into() };
        let compiled = match reader.steps.as_slice() {
            [ReadStep::Read { read, clause, .. }] if decl.is_alias && !key.2.contains(&None) => {
                site.clause = clause.as_str().into();
                match read.shape.range() {
                    Some(_) => Compiled::Number(site.number(read).into()),
                    None => Compiled::Part(site.part(read).into()),
                }
            }
            _ => Compiled::Routine(site.routine(decl, &reader).into()),
        };
        self.compiled.insert(key, (decl.clone(), compiled.clone()));
        compiled
    }
}

impl Program {
    /// Compiles one layout. A [`Compiler`] is quicker for several.
    pub fn new(layout: &Layout) -> Self {
        Compiler::default().compile(layout)
    }
}

/// The place in a type that is being compiled.
struct Site<'a> {
    compiler: &'a mut Compiler,
    net_version: u32,
    /// The variables whose values are settled, by slot.
    known: Vec<Option<i128>>,
    clause: Clause,
}

impl Site<'_> {
    fn routine(&mut self, decl: &Decl, reader: &Reader) -> Routine {
        let fields: Vec<Slot> = match decl.result {
            Some(_) => Vec::new(),
            None => decl.given().into_iter().map(|member| decl.slot(member)).collect(),
        };
        let steps = reader.steps.iter().filter_map(|step| self.step(step, &fields)).collect();
        let number = match &reader.value {
            Build::Number(term) => self.calculation(term),
            _ => Calculation::Int(0),
        };
        Routine { slots: reader.variables.len(), steps, number }
    }

    fn step(&mut self, step: &ReadStep, fields: &[Slot]) -> Option<Step> {
        let test = |holds| Some(self.calculation(holds)).filter(|it| it.constant() != Some(1));
        Some(match step {
            // The machine notes where every member starts.
            ReadStep::Mark(_) => return None,
            ReadStep::Rule { slot, holds, clause } => {
                Step::Rule(*slot, test(holds)?, clause.as_str().into())
            }
            ReadStep::Canonical { slot, holds, clause, .. } => {
                Step::Canonical(*slot, test(holds)?, clause.as_str().into())
            }
            ReadStep::Let(slot, term) => {
                let value = self.calculation(term);
                self.known[*slot] = value.constant();
                Step::Let(*slot, value)
            }
            ReadStep::Read { slot, read, clause } => {
                self.clause = clause.as_str().into();
                if read.shape.range().is_none() {
                    return Some(Step::Part(*slot, self.part(read)));
                }
                let number = self.number(read);
                if let Number::Constant(constant) = number {
                    self.known[*slot] = Some(constant);
                }
                let step = if fields.contains(slot) { Step::Field } else { Step::Number };
                step(*slot, number)
            }
        })
    }

    fn number(&mut self, read: &Read) -> Number {
        let clause = self.clause.clone();
        match &read.kind {
            ReadKind::Flag => Number::Field(Coding::Unsigned, Calculation::Int(1), clause),
            ReadKind::Int(coding, width) => Number::Field(*coding, self.calculation(width), clause),
            ReadKind::Number(number) => Number::Constant(*number),
            ReadKind::Sized { length, inner } => {
                Number::Sized([self.number(length), self.number(inner)].into(), clause)
            }
            ReadKind::If(condition, then, otherwise) => match self.calculation(condition) {
                Calculation::Int(0) => self.number(otherwise),
                Calculation::Int(_) => self.number(then),
                condition => {
                    Number::If(condition, [self.number(then), self.number(otherwise)].into())
                }
            },
            ReadKind::Call(decl, arguments) => match self.call(decl, arguments) {
                (Compiled::Number(shared), _) => inlined(shared),
                (Compiled::Routine(routine), arguments) if is_groups(decl) => {
                    Number::Groups(Call { routine, arguments })
                }
                (Compiled::Routine(routine), arguments) => {
                    Number::Call(Call { routine, arguments })
                }
                (Compiled::Part(_), _) => unreachable!("its shape is a number's"),
            },
            _ => unreachable!("nothing else has a number's shape"),
        }
    }

    fn part(&mut self, read: &Read) -> Part {
        if read.shape.range().is_some() {
            return Part::Number(self.number(read));
        }
        match &read.kind {
            ReadKind::Flag | ReadKind::Int(..) | ReadKind::Number(_) => {
                Part::Number(self.number(read))
            }
            ReadKind::Absent => Part::Absent,
            ReadKind::Present(inner) => self.part(inner),
            ReadKind::Float(precision) => Part::Float(*precision, self.clause.clone()),
            ReadKind::Alternative(index, inner) => {
                Part::Alternative(*index, self.part(inner).into())
            }
            ReadKind::Array(item, len) => self.items(Count::Fixed(*len), item),
            ReadKind::List(list) => self.list(list),
            ReadKind::Sized { length, inner } => {
                Part::Sized(self.number(length), self.part(inner).into(), self.clause.clone())
            }
            ReadKind::Optional(inner) => {
                Part::Optional(self.part(inner).into(), self.clause.clone())
            }
            ReadKind::If(condition, then, otherwise) => match self.calculation(condition) {
                Calculation::Int(0) => self.part(otherwise),
                Calculation::Int(_) => self.part(then),
                condition => self.table(read).unwrap_or_else(|| {
                    Part::If(condition, [self.part(then), self.part(otherwise)].into())
                }),
            },
            ReadKind::Call(decl, arguments) => match self.call(decl, arguments) {
                (Compiled::Part(shared), _) => match &*shared {
                    Part::Float(precision, clause) => Part::Float(*precision, clause.clone()),
                    Part::Shared(inner) => Part::Shared(inner.clone()),
                    _ => Part::Shared(shared),
                },
                (Compiled::Routine(routine), arguments) if decl.result.is_some() => {
                    Part::Member(Call { routine, arguments })
                }
                (Compiled::Routine(routine), arguments) => {
                    Part::Record(Call { routine, arguments })
                }
                (Compiled::Number(shared), _) => Part::Number(inlined(shared)),
            },
        }
    }

    fn list(&mut self, list: &List) -> Part {
        let count = match &list.end {
            End::Count(count) => {
                Count::Checked(self.calculation(count), list.least_bits, self.clause.clone())
            }
            End::Rest => Count::While(8),
            End::All => Count::While(1),
            End::Until(last) => {
                return Part::Until(
                    self.number(&last.read),
                    last.value,
                    self.part(&list.item).into(),
                );
            }
        };
        self.items(count, &list.item)
    }

    fn items(&mut self, count: Count, item: &Read) -> Part {
        match self.part(item) {
            Part::Number(Number::Field(coding, width, clause)) => {
                Part::Run(count, Plain::Int(coding), width, clause)
            }
            Part::Float(precision, clause) => {
                let width = Calculation::Int(precision.bits().into());
                Part::Run(count, Plain::Float(precision), width, clause)
            }
            item => Part::Items(count, item.into()),
        }
    }

    /// A table, if the read starts with several tests of `key == number`.
    fn table(&mut self, mut read: &Read) -> Option<Part> {
        let mut key = None;
        let mut rows = Vec::new();
        while let ReadKind::If(condition, then, otherwise) = &read.kind {
            let Some((slot, row @ 0..=LAST_ROW)) = self.calculation(condition).key() else { break };
            if *key.get_or_insert(slot) != slot {
                break;
            }
            rows.push((row as usize, then));
            read = otherwise;
        }
        let last_row = rows.iter().map(|(row, _)| *row).max().filter(|_| rows.len() > 2)?;
        let mut parts: Vec<Option<Part>> = (0..=last_row).map(|_| None).collect();
        for (row, then) in rows {
            parts[row].get_or_insert_with(|| self.part(then));
        }
        Some(Part::Table(Table { key: key?, parts, otherwise: self.part(read) }.into()))
    }

    /// What is called, and the arguments that it must still be given.
    fn call(&mut self, decl: &Arc<Decl>, terms: &[Term]) -> (Compiled, Vec<(Slot, Calculation)>) {
        let arguments: Vec<Calculation> = terms.iter().map(|term| self.calculation(term)).collect();
        let constants = arguments.iter().map(Calculation::constant).collect();
        let compiled = self.compiler.compiled(decl, self.net_version, constants);
        let varying = (1..).zip(arguments).filter(|(_, argument)| argument.constant().is_none());
        (compiled, varying.collect())
    }

    fn calculation(&self, term: &Term) -> Calculation {
        Calculation::of(term, &self.known)
    }
}

/// A copy of the smallest readers, which is quicker to reach.
fn inlined(shared: Arc<Number>) -> Number {
    match &*shared {
        Number::Field(coding, Calculation::Int(width), clause) => {
            Number::Field(*coding, Calculation::Int(*width), clause.clone())
        }
        Number::Groups(call) => {
            Number::Groups(Call { routine: call.routine.clone(), arguments: Vec::new() })
        }
        Number::Shared(inner) => Number::Shared(inner.clone()),
        _ => Number::Shared(shared),
    }
}

fn is_groups(decl: &Decl) -> bool {
    let is_ours = decl.is_standard && !decl.is_replacement;
    is_ours && matches!(decl.written.as_str(), "PackedInt" | "NetGuid")
}
