//! Compiles the members of a declared type, in order.
//!
//! Most members of the engine's types depend on a few flags. Compiling what follows such a flag
//! once for each of its values leaves no condition to work out, and little to do for what is absent.

use super::calculation::Calculation;
use super::code::{Need, Op, Part, Target, Test};
use super::tape::Content;
use crate::decl::{Decl, Role};
use crate::expr::{Expr, Slot};
use crate::lower::{Build, Read, ReadStep, Reader, Term};
use crate::range::Range;

/// The most forks on one way through a routine. Each can double its code.
const FORKS: usize = 4;

/// What compiles a single member.
pub(super) trait Scope {
    /// The variables whose values are settled, by slot. One that is sure to be absent has 0.
    fn known(&mut self) -> &mut Vec<Option<i128>>;
    fn member(&mut self, read: &Read, clause: &str, target: Target) -> Vec<Op>;
}

/// What a routine is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Reading,
    /// Finding where a value ends, with this much of the value. Its form is not tested.
    Measuring(Need),
}

pub(super) struct Members<'a> {
    reader: &'a Reader,
    purpose: Purpose,
    /// By slot.
    needs: Vec<Need>,
    /// The id, if this is a reference.
    reference: Option<Slot>,
    /// The flags that several others depend on.
    forks: Vec<Slot>,
}

/// A member's code, and its slot and value if those do not depend on the bits.
struct Piece {
    code: Vec<Op>,
    constant: Option<(Slot, i128)>,
}

impl Purpose {
    /// That of a routine which this one calls.
    pub fn of_call(self, need: Need) -> Self {
        if self == Self::Reading || need == Need::Node {
            Self::Reading
        } else {
            Self::Measuring(need)
        }
    }
}

impl<'a> Members<'a> {
    pub fn of(decl: &Decl, reader: &'a Reader, purpose: Purpose) -> Self {
        let mut uses = vec![0; reader.variables.len()];
        for member in &decl.members {
            if let Role::Field { ty, .. } = &member.role {
                ty.slots().into_iter().for_each(|slot| uses[slot] += 1);
            }
        }
        let is_flag = |slot: &Slot| reader.variables[*slot].shape.range() == Some(Range::FLAG);
        let forks = (0..uses.len()).filter(|&slot| uses[slot] > 1).filter(is_flag).collect();
        let is_reference = decl.is_standard && decl.written == "Reference" && decl.level == 0;
        let reference = (is_reference && !decl.is_replacement).then(|| decl.slot(0));
        let mut needs = needs(decl, reader, purpose);
        if let Some(id) = reference {
            needs[id] = needs[id].max(Need::Number);
        }
        Self { reader, purpose, needs, reference, forks }
    }

    pub fn code(&self, scope: &mut impl Scope) -> Vec<Op> {
        self.rest(scope, &self.reader.steps, FORKS)
    }

    /// The code of some last steps. Every way through it ends in a `Return`.
    fn rest(&self, scope: &mut impl Scope, mut steps: &[ReadStep], forks_left: usize) -> Vec<Op> {
        let mut pieces = Vec::new();
        let mut form_tests = Vec::new();
        while let Some(step) = steps.split_off_first() {
            let (slot, code) = match step {
                // The machine notes where every member starts.
                ReadStep::Mark(_) => continue,
                ReadStep::Rule { slot, holds, clause } => {
                    let rule = test(scope, *slot, holds, clause).map(Op::Rule);
                    pieces.extend(rule.map(|rule| Piece::of(vec![rule])));
                    continue;
                }
                ReadStep::Canonical { .. } if self.purpose != Purpose::Reading => continue,
                ReadStep::Let(slot, _) if self.needs[*slot] == Need::Nothing => continue,
                ReadStep::Canonical { slot, holds, clause, .. } => {
                    form_tests.extend(test(scope, *slot, holds, clause));
                    continue;
                }
                ReadStep::Let(slot, term) => {
                    let target = Target { slot: *slot, need: Need::Number };
                    (*slot, vec![Op::Let(target, Calculation::of(term, scope.known()))])
                }
                ReadStep::Read { slot, read, clause } => {
                    let target = Target { slot: *slot, need: self.needs[*slot] };
                    (*slot, scope.member(read, clause, target))
                }
            };
            let piece = Piece::of(code);
            let value = piece.constant.map(|(_, value)| value);
            scope.known()[slot] = value;
            pieces.push(piece);
            if self.reference == Some(slot) {
                pieces.push(Piece::of(vec![Op::Refer(slot)]));
            }
            if value.is_none() && forks_left > 0 && self.forks.contains(&slot) {
                pieces.push(Piece::of(self.fork(scope, slot, steps, forks_left - 1)));
                return joined(pieces);
            }
        }
        let number = match &self.reader.value {
            _ if self.purpose == Purpose::Measuring(Need::Nothing) => Calculation::Int(0),
            Build::Number(term) => Calculation::of(term, scope.known()),
            _ => Calculation::Int(0),
        };
        pieces.push(Piece::of(vec![Op::Return(form_tests, number)]));
        joined(pieces)
    }

    fn fork(&self, scope: &mut impl Scope, flag: Slot, steps: &[ReadStep], left: usize) -> Vec<Op> {
        let before = scope.known().clone();
        let [mut if_set, mut if_clear] = [1, 0].map(|value| {
            scope.known().clone_from(&before);
            scope.known()[flag] = Some(value);
            self.rest(scope, steps, left)
        });
        let mut code = vec![Op::SkipUnless(Calculation::Var(flag), if_set.len())];
        code.append(&mut if_set);
        code.append(&mut if_clear);
        code
    }
}

impl Piece {
    fn of(code: Vec<Op>) -> Self {
        let constant = match code[..] {
            [Op::Let(target, Calculation::Int(value))] => Some((target.slot, value)),
            [Op::Part(slot, Part::Absent)] => Some((slot, 0)),
            _ => None,
        };
        Self { code, constant }
    }
}

/// How much is needed of each variable.
fn needs(decl: &Decl, reader: &Reader, purpose: Purpose) -> Vec<Need> {
    let is_number = |slot: Slot| reader.variables[slot].shape.range().is_some();
    let as_used = |slot| if is_number(slot) { Need::Number } else { Need::Node };
    let Purpose::Measuring(of_result) = purpose else {
        let mut needs: Vec<Need> = (0..reader.variables.len()).map(as_used).collect();
        let fields = if decl.result.is_some() { Vec::new() } else { decl.given() };
        fields.into_iter().for_each(|member| needs[decl.slot(member)] = Need::Node);
        return needs;
    };
    let mut needs = vec![Need::Nothing; reader.variables.len()];
    if let Some(result) = decl.result {
        needs[decl.slot(result)] = of_result;
    }
    // A member mentions only itself and those before it.
    for (index, member) in decl.members.iter().enumerate().rev() {
        let mut mention = |slots: Vec<Slot>| {
            slots.into_iter().for_each(|slot| needs[slot] = as_used(slot));
            needs[decl.slot(index)]
        };
        let own_need = mention(member.rule.iter().flat_map(Expr::slots).collect());
        mention(match &member.role {
            Role::Field { ty, .. } => ty.slots(),
            Role::Let(_) if own_need == Need::Nothing => Vec::new(),
            Role::Let(value) => value.slots(),
        });
    }
    needs
}

/// `None` if it always holds.
fn test(scope: &mut impl Scope, slot: Slot, holds: &Term, clause: &str) -> Option<Test> {
    let holds = Calculation::of(holds, scope.known());
    (holds.constant() != Some(1)).then(|| Test { slot, holds, clause: clause.into() })
}

/// A constant has been put wherever it is used, so its variable is kept only if it can be blamed.
fn joined(pieces: Vec<Piece>) -> Vec<Op> {
    let tests = pieces.iter().flat_map(|piece| &piece.code).flat_map(|op| match op {
        Op::Rule(test) => std::slice::from_ref(test),
        Op::Return(tests, _) => tests,
        _ => &[],
    });
    let blamed: Vec<Slot> = tests.map(|test| test.slot).collect();
    let mut all = Vec::new();
    let mut settled = Vec::new();
    // No skip ends between two of these, so they can be made one.
    let mut passed = 0;
    for Piece { mut code, constant } in pieces {
        if let [Op::Pass(bits)] = code[..] {
            passed = usize::saturating_add(passed, bits);
            continue;
        }
        if passed > 0 && !code.is_empty() {
            all.push(Op::Pass(std::mem::take(&mut passed)));
        }
        let Some((_, value)) = constant.filter(|(slot, _)| !blamed.contains(slot)) else {
            if !settled.is_empty() {
                all.push(Op::Settled(std::mem::take(&mut settled)));
            }
            all.append(&mut code);
            continue;
        };
        match code[0] {
            Op::Let(Target { need: Need::Number, .. }, _) => {}
            Op::Let(..) => settled.push(Content::number(value)),
            _ => settled.push(Content::Absent),
        }
    }
    all
}
