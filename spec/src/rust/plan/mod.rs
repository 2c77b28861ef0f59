//! Flattens the common case of a record into straight-line steps, for one network version.
//!
//! Named types are opened, constant arguments are folded, and a conditional number becomes a field
//! whose length is selected. The common case is canonical form, the first alternative of each
//! choice, no `min` at work, and at most 24 bits wherever the data sets a width. Anything else
//! fails a guard.

mod fields;
mod steps;
mod values;

use super::expression::Variables;
use super::facts::Definitions;
use crate::decl::{Coding, Decl, Kind, Role, Type};
use crate::expr::{Expr, Op, Slot};
use crate::range::Range;

const MOST_STEPS: usize = 400;

pub(super) struct Plan {
    pub variables: Variables,
    pub steps: Vec<Step>,
    definitions: Definitions,
}

pub(super) enum Step {
    /// A statement that defines a variable from others.
    Let(String),
    /// A condition without which the exact code must take over.
    Guard(String),
    /// The same, for a reader that watches for non-canonical forms.
    Canonical(String),
    Field(Field),
}

pub(super) struct Field {
    /// The variable that is read or written.
    pub slot: Slot,
    pub coding: Coding,
    pub width: String,
    pub widths: Range,
    /// The width, or 0 when the field is absent.
    pub length: String,
    pub lengths: Range,
    /// If the length is one of two constants: the condition for the first, and both.
    pub either: Option<(String, i128, i128)>,
    /// Whether the value to be written is sure to fit.
    pub fits: bool,
}

/// A value whose numbers are expressions over the plan's variables.
#[derive(Clone)]
enum Symbol {
    Number(Expr),
    /// The bits of a float.
    Float(Expr),
    Items(Vec<Symbol>),
    First(Box<Symbol>),
    Optional(Expr, Expr),
}

/// One type's names, by slot.
type Frame = Vec<Option<Symbol>>;

impl Plan {
    /// The steps that read a record, and the Rust expression that then builds it.
    pub fn reading(decl: &Decl, net_version: u32) -> Option<(Self, String)> {
        let mut plan = Self::new();
        let value = plan.decl(decl, &[], &outermost(net_version), &Expr::TRUE, None)?;
        let value = plan.build(&value, &decl.shape)?;
        Some((plan, value))
    }

    /// The steps that write the variable `record`.
    pub fn writing(decl: &Decl, net_version: u32) -> Option<Self> {
        let mut plan = Self::new();
        let value = plan.take_apart("record", "record", &decl.shape)?;
        plan.decl(decl, &[], &outermost(net_version), &Expr::TRUE, Some(&value))?;
        Some(plan)
    }

    fn new() -> Self {
        Self {
            variables: Variables { branchless: true, ..Variables::default() },
            steps: Vec::new(),
            definitions: Definitions::default(),
        }
    }

    /// Flattens a type that is present `when`. It is written if a value is `given`, else read.
    fn decl(
        &mut self,
        decl: &Decl,
        arguments: &[Expr],
        outer: &Frame,
        when: &Expr,
        given: Option<&Symbol>,
    ) -> Option<Symbol> {
        let mut frame = vec![outer[0].clone()];
        for (argument, param) in arguments.iter().zip(&decl.params) {
            let argument = self.substitute(argument, outer)?;
            frame.push(Some(Symbol::Number(self.bind(&param.name, argument)?)));
        }
        frame.resize(decl.slot(decl.members.len()), None);
        for (position, index) in decl.given().into_iter().enumerate() {
            frame[decl.slot(index)] = match given {
                Some(Symbol::Items(fields)) if decl.result.is_none() => {
                    Some(fields[position].clone())
                }
                whole => whole.cloned(),
            };
        }
        for index in 0..decl.members.len() {
            self.member(decl, index, &mut frame, when, given.is_some())?;
        }
        for (index, member) in decl.members.iter().enumerate().filter(|_| given.is_none()) {
            if let Role::Field { written: Some(written), .. } = &member.role {
                let found = self.substitute(&Expr::Var(decl.slot(index)), &frame)?;
                self.canonical(found, self.substitute(written, &frame)?, when)?;
            }
        }
        let fields = decl.given().into_iter().map(|index| frame[decl.slot(index)].take());
        let mut fields: Vec<Symbol> = fields.collect::<Option<_>>()?;
        if decl.result.is_some() { fields.pop() } else { Some(Symbol::Items(fields)) }
    }

    fn member(
        &mut self,
        decl: &Decl,
        index: usize,
        frame: &mut Frame,
        when: &Expr,
        writing: bool,
    ) -> Option<()> {
        let (member, slot) = (&decl.members[index], decl.slot(index));
        match &member.role {
            Role::Let(value) if frame[slot].is_some() => {
                self.guard(
                    self.substitute(&Expr::Var(slot).op(Op::Eq, value.clone()), frame)?,
                    when,
                )?;
            }
            Role::Let(value) => {
                let value = self.substitute(value, frame)?;
                let value = self.definitions.select_last(&value).unwrap_or(value);
                frame[slot] = Some(Symbol::Number(self.bind(&member.name, value)?));
            }
            Role::Field { ty, written } => {
                if let Some(written) = written.as_ref().filter(|_| writing) {
                    let written = self.unclamped(&self.substitute(written, frame)?, when)?;
                    frame[slot] = Some(Symbol::Number(self.bind(&member.name, written)?));
                }
                frame[slot] = Some(self.ty(ty, &member.name, frame, when, frame[slot].as_ref())?);
            }
        }
        match &member.rule {
            Some(rule) => self.guard(self.substitute(rule, frame)?, when),
            None => Some(()),
        }
    }

    fn ty(
        &mut self,
        ty: &Type,
        name: &str,
        frame: &Frame,
        when: &Expr,
        given: Option<&Symbol>,
    ) -> Option<Symbol> {
        if self.steps.len() > MOST_STEPS {
            return None;
        }
        let first = |given: Option<&Symbol>| match given {
            Some(Symbol::First(first)) => Some(first.as_ref().clone()),
            _ => None,
        };
        Some(match &ty.kind {
            Kind::Flag => Symbol::Number(self.field(name, None, Expr::Int(1), when, given)?),
            Kind::Int(coding, width) => {
                let width = self.substitute(width, frame)?;
                Symbol::Number(self.field(name, Some(*coding), width, when, given)?)
            }
            Kind::Float(precision) => {
                let width = Expr::Int(precision.bits().into());
                Symbol::Float(self.field(name, Some(Coding::Unsigned), width, when, given)?)
            }
            Kind::Named(decl, arguments) => self.decl(decl, arguments, frame, when, given)?,
            Kind::Array(item, len) => {
                let items = (0..*len).map(|index| {
                    let given = if let Some(Symbol::Items(items)) = given {
                        items.get(index)
                    } else {
                        None
                    };
                    self.ty(item, &format!("{name}[{index}]"), frame, when, given)
                });
                Symbol::Items(items.collect::<Option<_>>()?)
            }
            Kind::List { .. } => return None,
            Kind::If(..) => self.conditional(ty, name, frame, when, given)?,
            Kind::OneOf(alternatives) => {
                let (condition, inner) = &alternatives[0];
                self.guard(self.substitute(condition, frame)?, when)?;
                Symbol::First(self.ty(inner, name, frame, when, first(given).as_ref())?.into())
            }
            Kind::AsFirst(inner) => {
                Symbol::First(self.ty(inner, name, frame, when, first(given).as_ref())?.into())
            }
            Kind::Meant(_, inner) => self.ty(inner, name, frame, when, given)?,
        })
    }
}

fn outermost(net_version: u32) -> Frame {
    vec![Some(Symbol::Number(Expr::Int(net_version.into())))]
}
