//! Compiles lowered readers, each for the arguments that are constant where it is called.

use std::collections::HashMap;
use std::sync::Arc;

use super::bits::{Plain, WORD_BITS};
use super::calculation::Calculation;
use super::code::{
    Call, Clause, Count, Need, Op, Part, Routine, SCRATCH, Sentinel, Table, Target, passed_bits,
};
use super::members::{Members, Purpose, Scope};
use super::program::Program;
use crate::Layout;
use crate::decl::{Coding, Decl};
use crate::lower::{End, List, Read, ReadKind, ReadStep, Reader, Term};
use crate::shape::Shape;

/// The largest key that a table has a row for.
const LAST_ROW: i128 = 4096;

/// Makes programs, which share the code of the types that they have in common.
#[derive(Default)]
pub struct Compiler {
    /// Each type is kept, so that no other can come to have its address.
    readers: HashMap<Version, (Arc<Decl>, Arc<Reader>)>,
    /// By those of the arguments that are constant, too.
    routines: HashMap<(Version, Constants, Purpose), Arc<Routine>>,
}

/// A type's address, and the network version.
type Version = (usize, u32);
type Constants = Vec<Option<i128>>;

impl Compiler {
    pub fn compile(&mut self, layout: &Layout) -> Program {
        let root = layout.shared_root();
        let kind = ReadKind::Call(root.clone(), Vec::new());
        let read = Read { kind, shape: root.shape.clone() };
        let mut routine = |purpose, target| {
            let mut site = Site::new(self, layout.net_version(), purpose, SCRATCH + 1);
            let code = site.read(&read, target);
            Routine { code, variables: site.variables }
        };
        let reading = routine(Purpose::Reading, Target::NODE);
        let measuring = routine(Purpose::Measuring(Need::Nothing), Target::UNNEEDED);
        Program::of(layout.clone(), reading, measuring)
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
    purpose: Purpose,
    known: Vec<Option<i128>>,
    clause: Clause,
    /// How many variables the routine has, and how many with those of all that it calls.
    own_variables: usize,
    variables: usize,
}

impl Scope for Site<'_> {
    fn known(&mut self) -> &mut Vec<Option<i128>> {
        &mut self.known
    }

    fn member(&mut self, read: &Read, clause: &str, target: Target) -> Vec<Op> {
        self.clause = clause.into();
        let is_optional_number = read.shape.range().is_none() && may_be_a_number(&read.shape);
        if !is_optional_number || target.need == Need::Nothing {
            return self.read(read, target);
        }
        let mut code = self.read(read, Target::NODE);
        match &mut code[..] {
            [Op::Part(slot, _)] => *slot = target.slot,
            _ => code.insert(0, Op::Place(target.slot)),
        }
        code
    }
}

impl<'a> Site<'a> {
    fn new(
        compiler: &'a mut Compiler,
        net_version: u32,
        purpose: Purpose,
        variables: usize,
    ) -> Self {
        let known = Vec::new();
        Self {
            compiler,
            net_version,
            purpose,
            known,
            clause: "".into(),
            own_variables: variables,
            variables,
        }
    }

    fn read(&mut self, read: &Read, target: Target) -> Vec<Op> {
        let clause = self.clause.clone();
        let part = |part| Op::Part(target.slot, part);
        if target.need == Need::Nothing
            && let Some(code) = self.passing(read)
        {
            return code;
        }
        let op = match &read.kind {
            ReadKind::Flag => Op::Bits(target, 1, clause),
            ReadKind::Int(coding, width) => match (coding, self.calculation(width)) {
                (Coding::Unsigned, Calculation::Int(width)) if width <= WORD_BITS as i128 => {
                    Op::Bits(target, width as u8, clause)
                }
                (_, width) => Op::Int(target, *coding, width, clause),
            },
            ReadKind::Number(number) => Op::Let(target, Calculation::Int(*number)),
            ReadKind::Absent => part(Part::Absent),
            ReadKind::Present(inner) => return self.read(inner, target),
            ReadKind::Float(precision) => part(Part::Float(*precision, clause)),
            ReadKind::Alternative(index, inner) => {
                part(Part::Alternative(*index, self.read(inner, Target::NODE)))
            }
            ReadKind::Array(item, len) => part(self.items(Count::Fixed(*len), item, target)),
            ReadKind::List(list) => part(self.list(list, target)),
            ReadKind::Optional(inner) => {
                part(Part::Optional(self.read(inner, target.within()), clause))
            }
            ReadKind::Sized { length, inner } => {
                let mut code = self.read(length, Target::PASSING);
                code.push(Op::Sized(target, self.read(inner, target), clause));
                return code;
            }
            ReadKind::If(condition, then, otherwise) => match self.calculation(condition) {
                Calculation::Int(0) => return self.read(otherwise, target),
                Calculation::Int(_) => return self.read(then, target),
                condition => match self.table(read, target) {
                    Some(table) => part(Part::Table(table)),
                    None => return self.branch(condition, then, otherwise, target),
                },
            },
            ReadKind::Call(decl, arguments) => return self.call(decl, arguments, read, target),
        };
        vec![op]
    }

    /// Shorter code for a value that is not needed, if there is any.
    fn passing(&mut self, read: &Read) -> Option<Vec<Op>> {
        let bits = match &read.kind {
            ReadKind::Number(_) | ReadKind::Absent => return Some(Vec::new()),
            ReadKind::Alternative(_, inner) => return Some(self.read(inner, Target::UNNEEDED)),
            ReadKind::Flag => 1,
            ReadKind::Int(_, width) => self.calculation(width).constant()?.try_into().ok()?,
            ReadKind::Float(precision) => precision.bits() as usize,
            ReadKind::Array(item, len) => passed_bits(&self.passing(item)?)?.checked_mul(*len)?,
            _ => return None,
        };
        Some(vec![Op::Pass(bits)])
    }

    fn branch(&mut self, test: Calculation, then: &Read, otherwise: &Read, to: Target) -> Vec<Op> {
        let mut then = self.read(then, to);
        let mut otherwise = self.read(otherwise, to);
        if !otherwise.is_empty() {
            then.push(Op::Skip(otherwise.len()));
        }
        let mut code = vec![Op::SkipUnless(test, then.len())];
        code.append(&mut then);
        code.append(&mut otherwise);
        code
    }

    fn list(&mut self, list: &List, target: Target) -> Part {
        let count = match &list.end {
            End::Count(count) => {
                Count::Checked(self.calculation(count), list.least_bits, self.clause.clone())
            }
            End::Rest => Count::While(8),
            End::All => Count::While(1),
            End::Until(last) => {
                let sentinel = Sentinel {
                    code: self.read(&last.read, Target::PASSING),
                    last: last.value,
                    is_handle: list.item.shape.is_listed_property(),
                };
                return Part::Until(sentinel.into(), self.read(&list.item, target.within()));
            }
        };
        self.items(count, &list.item, target)
    }

    fn items(&mut self, count: Count, item: &Read, target: Target) -> Part {
        let fixed = |width: u32| Calculation::Int(width.into());
        match <[Op; 1]>::try_from(self.read(item, target.within())) {
            Ok([Op::Pass(width @ 1..=64)]) => {
                let clause = self.clause.clone();
                Part::Run(count, Plain::Int(Coding::Unsigned), fixed(width as u32), clause)
            }
            Ok([Op::Bits(_, width, clause)]) => {
                Part::Run(count, Plain::Int(Coding::Unsigned), fixed(width.into()), clause)
            }
            Ok([Op::Int(_, coding, width, clause)]) => {
                Part::Run(count, Plain::Int(coding), width, clause)
            }
            Ok([Op::Part(_, Part::Float(precision, clause))]) => {
                Part::Run(count, Plain::Float(precision), fixed(precision.bits()), clause)
            }
            Ok(code) => Part::Items(count, code.into()),
            Err(code) => Part::Items(count, code),
        }
    }

    /// A table, if the read is no number and starts with several tests of `key == number`.
    fn table(&mut self, mut read: &Read, target: Target) -> Option<Table> {
        if read.shape.range().is_some() {
            return None;
        }
        let mut key = None;
        let mut cases = Vec::new();
        while let ReadKind::If(condition, then, otherwise) = &read.kind {
            let Some((slot, row @ 0..=LAST_ROW)) = self.calculation(condition).key() else { break };
            if *key.get_or_insert(slot) != slot {
                break;
            }
            cases.push((row as usize, then));
            read = otherwise;
        }
        let last_row = cases.iter().map(|(row, _)| *row).max().filter(|_| cases.len() > 2)?;
        let mut rows: Vec<Option<Vec<Op>>> = (0..=last_row).map(|_| None).collect();
        for (row, then) in cases {
            rows[row].get_or_insert_with(|| self.read(then, target.within()));
        }
        Some(Table { key: key?, rows, otherwise: self.read(read, target.within()) })
    }

    fn call(&mut self, decl: &Arc<Decl>, terms: &[Term], read: &Read, target: Target) -> Vec<Op> {
        let arguments: Vec<Calculation> = terms.iter().map(|term| self.calculation(term)).collect();
        let constants: Constants = arguments.iter().map(Calculation::constant).collect();
        let version = (Arc::as_ptr(decl).addr(), self.net_version);
        let lowered = || (decl.clone(), Reader::of(decl, Some(version.1)).into());
        let reader = self.compiler.readers.entry(version).or_insert_with(lowered).1.clone();
        let mut known = [&[Some(self.net_version.into())], constants.as_slice()].concat();
        known.resize(reader.variables.len(), None);

        // An alias with constant arguments needs no variables, and so no call.
        if let [ReadStep::Read { read, clause, .. }] = reader.steps.as_slice()
            && decl.is_alias
            && !constants.contains(&None)
        {
            let own_known = std::mem::replace(&mut self.known, known);
            let own_clause = self.clause.clone();
            let code = self.member(read, clause, target);
            self.known = own_known;
            self.clause = own_clause;
            return code;
        }

        let purpose = self.purpose.of_call(target.need);
        let key = (version, constants, purpose);
        let routine = self.compiler.routines.get(&key).cloned().unwrap_or_else(|| {
            let mut site = Site::new(self.compiler, version.1, purpose, known.len());
            site.known = known;
            let code = Members::of(decl, &reader, purpose).code(&mut site);
            let routine = Arc::new(Routine { code, variables: site.variables });
            self.compiler.routines.insert(key, routine.clone());
            routine
        });
        if let Some(bits) = passed_bits(&routine.code).filter(|_| target.need == Need::Nothing) {
            return vec![Op::Pass(bits)];
        }
        self.variables = self.variables.max(self.own_variables + routine.variables);
        let varying = (1..).zip(arguments).filter(|(_, argument)| argument.constant().is_none());
        let call = Call { routine, base: self.own_variables, arguments: varying.collect() };
        vec![match read.shape.range() {
            Some(_) if is_groups(decl) => Op::Groups(target, call),
            Some(_) => Op::Number(target, call),
            None if target.need == Need::Nothing => Op::Number(target, call),
            None if decl.result.is_some() => Op::Part(target.slot, Part::Member(call)),
            None => Op::Part(target.slot, Part::Record(call)),
        }]
    }

    fn calculation(&self, term: &Term) -> Calculation {
        Calculation::of(term, &self.known)
    }
}

fn may_be_a_number(shape: &Shape) -> bool {
    shape.range().is_some() || matches!(shape, Shape::Optional(inner) if may_be_a_number(inner))
}

fn is_groups(decl: &Decl) -> bool {
    let is_ours = decl.is_standard && !decl.is_replacement;
    is_ours && matches!(decl.written.as_str(), "PackedInt" | "NetGuid")
}
