//! Goes between the plan's variables and the values that they are parts of.

use super::{Frame, Plan, Step, Symbol};
use crate::expr::{Expr, Function, Query};
use crate::range::Range;
use crate::rust::types::{ident, rust_type, variant};
use crate::shape::{Shape, storage};

impl Plan {
    /// An expression of the schema, over the plan's variables.
    pub(super) fn substitute(&self, expr: &Expr, frame: &Frame) -> Option<Expr> {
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
    pub(super) fn take_apart(&mut self, code: &str, name: &str, shape: &Shape) -> Option<Symbol> {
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
    pub(super) fn build(&self, symbol: &Symbol, shape: &Shape) -> Option<String> {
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
