//! Values as a plan knows them, and the way between those and whole values.

use super::planner::Planner;
use crate::decl::Decl;
use crate::expr::{Expr, Function, Op, Query, Slot};
use crate::lower::form::{Build, Part, Plain, Take};
use crate::lower::scope::as_passed;
use crate::shape::{Precision, Shape};

/// A value whose numbers are expressions over the plan's variables.
#[derive(Clone)]
pub(super) enum Symbol {
    Number(Expr),
    /// The bits of a float.
    Float(Precision, Expr),
    /// A variable whose parts are not known one by one.
    Whole(Slot),
    Items(Vec<Symbol>),
    Alternative(usize, Box<Symbol>),
    Absent,
    /// Present if the expression holds.
    Optional(Expr, Box<Symbol>),
}

/// One type's names, by slot.
pub(super) type Frame = Vec<Option<Symbol>>;

/// Where a type is used.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    /// The type that holds it, and the values of that type's names.
    pub decl: &'a Decl,
    pub frame: &'a Frame,
    pub name: &'a str,
    /// The condition under which it is present.
    pub when: &'a Expr,
    /// The value to write. With none, it is read.
    pub given: Option<&'a Symbol>,
}

impl Symbol {
    pub fn number(&self) -> Option<&Expr> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// The schema's answer to a query.
    fn ask(&self, query: Query) -> Option<Expr> {
        let items = match (query, self) {
            (_, Self::Whole(slot)) => return Some(Expr::Query(query, *slot)),
            (Query::Field { index, .. }, Self::Items(fields)) => {
                return fields[index].number().cloned();
            }
            (Query::Has, Self::Absent) => return Some(Expr::Int(0)),
            (Query::Has, Self::Optional(present, _)) => return Some(present.clone()),
            (Query::Is(asked), Self::Alternative(index, _)) => {
                return Some(Expr::Int((asked == *index).into()));
            }
            (_, Self::Alternative(_, chosen)) => return chosen.ask(query),
            (_, Self::Items(items)) if !items.is_empty() => &items[..],
            (_, Self::Float(..)) => std::slice::from_ref(self),
            _ => return None,
        };
        let width = |function| {
            let numbers = items.iter().map(|item| item.number().cloned());
            Some(Expr::Call(function, numbers.collect::<Option<_>>()?))
        };
        match query {
            Query::BitLength => width(Function::BitLength),
            Query::SignedWidth => width(Function::SignedWidth),
            Query::Finite => items.iter().map(Self::is_finite).reduce(|a, b| a.op(Op::And, b)),
            Query::Has | Query::Is(_) | Query::Len | Query::Field { .. } => None,
        }
    }

    /// Only NaN and the infinities have every bit of their exponent set.
    fn is_finite(&self) -> Expr {
        let Self::Float(precision, bits) = self else { return Expr::TRUE };
        let infinity = match precision {
            Precision::Single => f32::INFINITY.to_bits().into(),
            Precision::Double => f64::INFINITY.to_bits().into(),
        };
        let unsigned = bits.clone().op(Op::Rem, Expr::Int(1 << (precision.bits() - 1)));
        unsigned.op(Op::Lt, Expr::Int(infinity))
    }
}

impl Planner {
    /// An expression of the schema, over the plan's variables.
    pub fn substitute(&self, expr: &Expr, frame: &Frame) -> Option<Expr> {
        let expr = match expr {
            Expr::Var(slot) => frame[*slot].as_ref()?.number()?.clone(),
            Expr::Query(query, slot) => frame[*slot].as_ref()?.ask(*query)?,
            _ => expr.try_map(|operand| self.substitute(operand, frame))?,
        };
        self.simplify(&expr)
    }

    /// A variable as a symbol.
    pub fn symbol(&self, slot: Slot) -> Symbol {
        match self.scope.variables[slot].machine {
            Some(_) => Symbol::Number(Expr::Var(slot)),
            None => Symbol::Whole(slot),
        }
    }

    /// Binds a variable to a part of a value that is to be written.
    pub fn take(&mut self, name: &str, of: Slot, part: Part) -> Option<Symbol> {
        let shape = as_passed(&part.shape_in(&self.scope.variables[of].shape));
        let slot = self.scope.declare(name, shape);
        self.plain(Plain::Take(Take { slot, of, part }))?;
        Some(self.symbol(slot))
    }

    /// A value that has been read.
    pub fn build(&self, symbol: &Symbol) -> Build {
        match symbol {
            Symbol::Number(number) => Build::Number(self.scope.term(number)),
            Symbol::Float(_, bits) => Build::Float(self.scope.term(bits)),
            Symbol::Whole(slot) => Build::Whole(*slot),
            Symbol::Items(items) => Build::Items(items.iter().map(|i| self.build(i)).collect()),
            Symbol::Alternative(index, chosen) => {
                Build::Alternative(*index, self.build(chosen).into())
            }
            Symbol::Absent => Build::Absent,
            Symbol::Optional(present, held) => {
                Build::Optional(self.scope.condition(present), self.build(held).into())
            }
        }
    }

    /// A variable for the value of a branch or a list.
    pub fn declare_result(&mut self, name: &str, shape: &Shape) -> (Slot, Symbol) {
        let slot = self.scope.declare(name, shape.clone());
        (slot, self.symbol(slot))
    }
}
