//! Plans the runs of bits, and those that are sent only on a condition.

use super::{Field, Frame, Plan, Step, Symbol};
use crate::decl::{Coding, Kind, Otherwise, Type};
use crate::expr::{Expr, Function, Op};
use crate::range::Range;
use crate::rust::expression::Machine;
use crate::shape::Shape;

/// Two fields this wide, and a header, fit one word.
const COMMON_WIDTH: i128 = 24;

impl Plan {
    pub(super) fn conditional(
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
    pub(super) fn field(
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
}
