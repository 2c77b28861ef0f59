//! Runs a schema directly, a line of code for each rule of the language.
//!
//! This is the oracle that generated code is tested against, so it is written to be read.

mod branches;
mod build;
mod containers;
mod explain;
mod fault;
mod read;
mod stream;
mod way;
mod write;

pub use branches::Branches;
pub(crate) use build::build;
pub(crate) use explain::Explanation;
pub use explain::Field;
pub use fault::{Fault, FaultKind};
pub use read::Decoded;
pub(crate) use read::read;
pub use stream::Stream;
pub use write::Encoded;
pub(crate) use write::write;

use crate::decl::{Decl, Type};
use crate::expr::{Expr, Function, NET_VERSION, Query};
use crate::value::Datum;

/// The values of one type's names, by slot.
pub(crate) struct Frame(Vec<Datum>);

impl Frame {
    pub fn outermost(net_version: u32) -> Self {
        Self(vec![Datum::Int(net_version.into())])
    }

    /// The frame inside a named type, before any member is known.
    pub fn enter(&self, decl: &Decl, arguments: &[Expr]) -> Self {
        let mut slots = vec![self.0[NET_VERSION].clone()];
        slots.extend(arguments.iter().map(|argument| Datum::Int(self.eval(argument))));
        slots.resize(decl.slot(decl.members.len()), Datum::Absent);
        Self(slots)
    }

    pub fn holds(&self, condition: &Expr) -> bool {
        self.eval(condition) != 0
    }

    /// Whether the value is already settled.
    pub fn knows(&self, expr: &Expr) -> bool {
        expr.slots().into_iter().all(|slot| self.0[slot] != Datum::Absent)
    }

    pub fn eval(&self, expr: &Expr) -> i128 {
        match expr {
            Expr::Int(int) => *int,
            Expr::Var(slot) => self.0[*slot].int().unwrap_or(0),
            Expr::Binary(op, left, right) => op.apply(self.eval(left), self.eval(right)),
            Expr::If(parts) => self.eval(&parts[if self.holds(&parts[0]) { 1 } else { 2 }]),
            Expr::Call(function, arguments) => {
                function.apply(&arguments.iter().map(|a| self.eval(a)).collect::<Vec<_>>())
            }
            Expr::Query(query, slot) => ask(*query, &self.0[*slot]),
        }
    }

    /// The first alternative whose condition holds. The last one's always does.
    fn choose(&self, alternatives: &[(Expr, Type)]) -> usize {
        alternatives.iter().position(|(condition, _)| self.holds(condition)).unwrap_or(0)
    }
}

fn ask(query: Query, datum: &Datum) -> i128 {
    let ints = || datum.items().iter().filter_map(Datum::int).collect::<Vec<_>>();
    match query {
        Query::Has => (*datum != Datum::Absent).into(),
        Query::Is(index) => matches!(datum, Datum::Choice(chosen, _) if *chosen == index).into(),
        Query::Field { index, .. } => datum.items().get(index).and_then(Datum::int).unwrap_or(0),
        Query::Len => datum.items().len().min(u32::MAX as usize) as i128,
        Query::Finite => datum.items().iter().filter_map(Datum::real).all(f64::is_finite).into(),
        Query::BitLength => Function::BitLength.apply(&ints()),
        Query::SignedWidth => Function::SignedWidth.apply(&ints()),
    }
}
