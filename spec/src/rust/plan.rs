//! Flattens the common case of a record into straight-line steps, for one network version.
//!
//! Named types are opened, constant arguments are folded, and a conditional number becomes a field
//! whose length is selected. The common case is canonical form, the first alternative of each
//! choice, no `min` at work, and at most 24 bits wherever the data sets a width. Anything else
//! fails a guard.

use super::expression::{Machine, Variables};
use super::facts::{Definitions, width_test};
use super::types::{ident, rust_type, variant};
use crate::decl::{Coding, Decl, Kind, Otherwise, Role, Type};
use crate::expr::{Expr, Function, Op, Query, Slot};
use crate::range::Range;
use crate::shape::{Shape, storage};

/// Two fields this wide, and a header, fit one word.
const COMMON_WIDTH: i128 = 24;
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

    fn conditional(
        &mut self,
        ty: &Type,
        name: &str,
        frame: &Frame,
        when: &Expr,
        given: Option<&Symbol>,
    ) -> Option<Symbol> {
        let Kind::If(condition, then, otherwise) = &ty.kind else { return None };
        let condition = self.substitute(condition, frame)?;
        let truth = self.variables.range(&condition).truth();
        match (truth, otherwise) {
            (Some(true), Otherwise::Number(_) | Otherwise::Type(_)) => {
                return self.ty(then, name, frame, when, given);
            }
            (Some(false), Otherwise::Type(other)) => {
                return self.ty(other, name, frame, when, given);
            }
            _ => {}
        }
        let condition = self.bind_condition(&format!("has_{name}"), condition)?;
        let number = match given {
            Some(Symbol::Optional(present, number)) => {
                self.guard(present.clone().op(Op::Eq, condition.clone()), when)?;
                Some(Symbol::Number(number.clone()))
            }
            given => given.cloned(),
        };
        let mut side = |ty: &Type, condition: Expr| {
            let when = self.variables.ranges.simplify(&when.clone().op(Op::And, condition))?;
            match when {
                Expr::Int(0) if ty.shape.range().is_some() => Some(Expr::Int(0)),
                _ => match self.ty(ty, name, frame, &when, number.as_ref())? {
                    Symbol::Number(number) => Some(number),
                    _ => None,
                },
            }
        };
        let then = side(then, condition.clone())?;
        let otherwise = match otherwise {
            Otherwise::Absent => {
                return Some(given.cloned().unwrap_or(Symbol::Optional(condition, then)));
            }
            Otherwise::Number(number) => Expr::Int(*number),
            Otherwise::Type(other) => side(other, condition.clone().not())?,
        };
        if let Some(Symbol::Number(given)) = given {
            if let Expr::Int(_) = otherwise {
                self.guard(condition.op(Op::Or, given.clone().op(Op::Eq, otherwise)), when)?;
            }
            return Some(Symbol::Number(given.clone()));
        }
        Some(Symbol::Number(self.bind(name, condition.select(then, otherwise))?))
    }

    /// One run of bits. With no coding it is a flag.
    fn field(
        &mut self,
        name: &str,
        coding: Option<Coding>,
        width: Expr,
        when: &Expr,
        given: Option<&Symbol>,
    ) -> Option<Expr> {
        let width = self.bind("width", width)?;
        let widths = self.variables.range(&width);
        if widths.least < COMMON_WIDTH && COMMON_WIDTH < widths.most {
            self.guard(width.clone().op(Op::Le, Expr::Int(COMMON_WIDTH)), when)?;
        }
        let widths = self.variables.range(&width);
        let is_signed = coding.is_some_and(|coding| coding != Coding::Unsigned);
        if !Range::new(is_signed.into(), 64).covers(widths) {
            return None;
        }
        let length =
            self.variables.ranges.simplify(&when.clone().select(width.clone(), Expr::Int(0)))?;
        let mut fits = false;
        let (slot, value) = match given {
            Some(Symbol::Number(value) | Symbol::Float(value)) => {
                fits = self.definitions.fits(
                    value,
                    coding.unwrap_or(Coding::Unsigned),
                    &width,
                    &self.variables.ranges,
                );
                // An absent field must add no bits, whatever the value beside it is.
                let zero = if coding == Some(Coding::Biased) {
                    Expr::Int(0).op(
                        Op::Sub,
                        Expr::Call(
                            Function::PowerOfTwo,
                            vec![width.clone().op(Op::Sub, Expr::Int(1))],
                        ),
                    )
                } else {
                    Expr::Int(0)
                };
                (self.variable(name, when.clone().select(value.clone(), zero))?, value.clone())
            }
            Some(_) => return None,
            None => {
                let slot = self.variables.declare(
                    name,
                    coding.map_or(Shape::Flag, |c| Shape::Int(c.range(widths.most))),
                );
                (slot, Expr::Var(slot))
            }
        };
        let either = match self.definitions.of(&length) {
            Expr::If(parts) => match parts.as_ref() {
                [condition, Expr::Int(a), Expr::Int(b)] => {
                    Some((self.variables.condition(condition), *a, *b))
                }
                _ => None,
            },
            _ => None,
        };
        self.steps.push(Step::Field(Field {
            either,
            slot,
            coding: coding.unwrap_or(Coding::Unsigned),
            width: self.variables.emit(&width, Machine::I64),
            widths,
            length: self.variables.emit(&length, Machine::I64),
            lengths: self.variables.range(&length),
            fits,
        }));
        Some(value)
    }

    fn range(&self, expr: &Expr) -> Option<Range> {
        self.definitions.range(expr, &self.variables.ranges)
    }

    fn guard(&mut self, condition: Expr, when: &Expr) -> Option<()> {
        let holds =
            if *when == Expr::TRUE { condition } else { when.clone().not().op(Op::Or, condition) };
        let holds = self.variables.ranges.simplify(&holds)?;
        match self.range(&holds)?.truth() {
            Some(always) => always.then_some(()),
            None => {
                self.steps.push(Step::Guard(self.variables.condition(&holds)));
                self.variables.ranges.assume(&holds, true);
                Some(())
            }
        }
    }

    fn canonical(&mut self, found: Expr, written: Expr, when: &Expr) -> Option<()> {
        let test = width_test(found.clone(), &written, &self.variables.ranges)
            .filter(|_| *when == Expr::TRUE);
        let holds = when.clone().not().op(Op::Or, found.op(Op::Eq, written));
        if self.range(&holds)?.truth() != Some(true) {
            let code = test.map_or_else(
                || self.variables.condition(&holds),
                |test| self.variables.width_test(&test),
            );
            self.steps.push(Step::Canonical(code));
        }
        Some(())
    }

    /// The expression without its upper clamps, each of which becomes a guard.
    fn unclamped(&mut self, expr: &Expr, when: &Expr) -> Option<Expr> {
        match expr.try_map(|operand| self.unclamped(operand, when))? {
            Expr::Binary(Op::Min, value, most)
                if matches!(*most, Expr::Int(_)) && *when == Expr::TRUE =>
            {
                let value = self.bind("unclamped", *value)?;
                self.guard(value.clone().op(Op::Le, *most), when).map(|()| value)
            }
            expr => Some(expr),
        }
    }

    /// A constant or a variable with the value of `expr`, so that it is calculated once.
    fn bind(&mut self, name: &str, expr: Expr) -> Option<Expr> {
        match self.variables.ranges.simplify(&expr)? {
            constant @ Expr::Int(_) => Some(constant),
            expr => self.variable(name, expr).map(Expr::Var),
        }
    }

    fn bind_condition(&mut self, name: &str, condition: Expr) -> Option<Expr> {
        let is_bool = self.variables.is_bool(&condition);
        self.bind(name, if is_bool { condition } else { condition.op(Op::Ne, Expr::Int(0)) })
    }

    fn variable(&mut self, name: &str, expr: Expr) -> Option<Slot> {
        let expr = self.variables.ranges.simplify(&expr)?;
        if let Expr::Var(slot) = expr {
            return Some(slot);
        }
        if let Some(slot) = self.definitions.slot_of(&expr) {
            return Some(slot);
        }
        let shape = if self.variables.is_bool(&expr) {
            Shape::Flag
        } else {
            Shape::Int(self.range(&expr)?)
        };
        let slot = self.variables.declare(name, shape);
        let variable = &self.variables.all[slot];
        let value = self.variables.emit(&expr, variable.machine);
        let code = format!("let {}: {} = {value};", variable.ident, variable.machine.name());
        self.steps.push(Step::Let(code));
        self.definitions.0.push((slot, expr));
        Some(slot)
    }

    /// An expression of the schema, over the plan's variables.
    fn substitute(&self, expr: &Expr, frame: &Frame) -> Option<Expr> {
        let expr = match expr {
            Expr::Var(slot) => match frame[*slot].as_ref()? {
                Symbol::Number(number) => number.clone(),
                _ => return None,
            },
            Expr::Query(query, slot) => ask(*query, frame[*slot].as_ref()?)?,
            _ => expr.try_map(|operand| self.substitute(operand, frame))?,
        };
        self.variables.ranges.simplify(&expr)
    }

    /// Binds each number of a Rust value to a variable.
    fn take_apart(&mut self, code: &str, name: &str, shape: &Shape) -> Option<Symbol> {
        let mut input = |name: &str, shape: Shape, code: String| {
            let slot = self.variables.declare(name, shape);
            let variable = &self.variables.all[slot];
            let code =
                format!("let {} = {}::from({code});", variable.ident, variable.machine.name());
            self.steps.push(Step::Let(code));
            Expr::Var(slot)
        };
        let stored = |shape: &Shape| match shape {
            Shape::Int(range) => storage(*range).map(|(_, whole)| Shape::Int(whole)),
            Shape::Flag => Some(Shape::Flag),
            _ => None,
        };
        Some(match shape {
            Shape::Flag | Shape::Int(_) => {
                Symbol::Number(input(name, stored(shape)?, code.to_owned()))
            }
            Shape::Float(precision) => {
                let bits = Shape::Int(Range::unsigned(precision.bits().into()));
                Symbol::Float(input(name, bits, format!("{code}.to_bits()")))
            }
            Shape::Optional(inner) => Symbol::Optional(
                input(&format!("has_{name}"), Shape::Flag, format!("{code}.is_some()")),
                input(name, stored(inner)?, format!("{code}.unwrap_or_default()")),
            ),
            Shape::Array(item, len) => {
                let items = (0..*len).map(|i| {
                    self.take_apart(&format!("{code}[{i}]"), &format!("{name}[{i}]"), item)
                });
                Symbol::Items(items.collect::<Option<_>>()?)
            }
            Shape::Record(record) => {
                let fields = record.parts.iter().map(|part| {
                    self.take_apart(
                        &format!("{code}.{}", ident(&part.name)),
                        &part.name,
                        &part.shape,
                    )
                });
                Symbol::Items(fields.collect::<Option<_>>()?)
            }
            Shape::Choice(choice) => {
                let slot = self.variables.declare(name, shape.clone());
                let held = self.variables.all[slot].ident.clone();
                let code =
                    format!("let {}({held}) = {code} else {{ return None; }};", variant(shape, 0));
                self.steps.push(Step::Let(code));
                Symbol::First(self.take_apart(&held, name, &choice.parts[0].shape)?.into())
            }
            Shape::List(_) | Shape::Meant(..) => return None,
        })
    }

    /// The Rust expression for a value that has been read.
    fn build(&self, symbol: &Symbol, shape: &Shape) -> Option<String> {
        let emit = |number, shape| self.variables.emit_as(number, &rust_type(shape));
        Some(match (symbol, shape) {
            (Symbol::Number(number), _) => emit(number, shape),
            (Symbol::Float(bits), Shape::Float(precision)) => {
                format!(
                    "f{0}::from_bits({1})",
                    precision.bits(),
                    self.variables.emit_as(bits, &format!("u{}", precision.bits()))
                )
            }
            (Symbol::Optional(present, number), Shape::Optional(inner)) => {
                format!(
                    "({}).then_some({})",
                    self.variables.condition(present),
                    emit(number, inner)
                )
            }
            (Symbol::First(first), _) => {
                format!("{}({})", variant(shape, 0), self.build(first, shape.children()[0])?)
            }
            (Symbol::Items(items), Shape::Array(item, _)) => {
                let items: Vec<String> =
                    items.iter().map(|s| self.build(s, item)).collect::<Option<_>>()?;
                format!("[{}]", items.join(", "))
            }
            (Symbol::Items(fields), Shape::Record(record)) => {
                let fields = record.parts.iter().zip(fields).map(|(part, field)| {
                    Some(format!("{}: {},", ident(&part.name), self.build(field, &part.shape)?))
                });
                format!("{} {{ {} }}", record.name, fields.collect::<Option<String>>()?)
            }
            _ => return None,
        })
    }
}

fn outermost(net_version: u32) -> Frame {
    vec![Some(Symbol::Number(Expr::Int(net_version.into())))]
}

fn ask(query: Query, symbol: &Symbol) -> Option<Expr> {
    let numbers = |items: &[Symbol]| -> Option<Vec<Expr>> {
        let number =
            |item: &Symbol| if let Symbol::Number(n) = item { Some(n.clone()) } else { None };
        items.iter().map(number).collect::<Option<Vec<_>>>().filter(|numbers| !numbers.is_empty())
    };
    match (query, symbol) {
        (Query::Has, Symbol::Optional(present, _)) => Some(present.clone()),
        (Query::Is(index), Symbol::First(_)) => Some(Expr::Int((index == 0).into())),
        (_, Symbol::First(first)) => ask(query, first),
        (Query::Finite, Symbol::Items(items)) => numbers(items).map(|_| Expr::TRUE),
        (Query::BitLength, Symbol::Items(items)) => {
            Some(Expr::Call(Function::BitLength, numbers(items)?))
        }
        (Query::SignedWidth, Symbol::Items(items)) => {
            Some(Expr::Call(Function::SignedWidth, numbers(items)?))
        }
        _ => None,
    }
}
