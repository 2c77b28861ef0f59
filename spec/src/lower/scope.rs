//! The variables of one function, and the lowering of expressions over them.

use super::term::{Machine, Term, TermKind, Variable};
use crate::decl::{Decl, Role};
use crate::expr::{Expr, Function, NET_VERSION, Op, Query, Slot};
use crate::range::{Range, Ranges};
use crate::shape::Shape;

#[derive(Clone)]
pub(super) struct Scope {
    pub variables: Vec<Variable>,
    /// What each variable can be at the step that is being lowered.
    pub ranges: Ranges,
}

impl Scope {
    /// Only the network version, which is settled if one is given.
    pub fn new(net_version: Option<u32>) -> Self {
        let mut scope = Self { variables: Vec::new(), ranges: Ranges::default() };
        scope.declare("net_version", Shape::Int(Range::U32));
        if let Some(version) = net_version {
            scope.ranges.0[NET_VERSION] = Range::only(version.into());
        }
        scope
    }

    /// A type's names in its own slots. A member's shape is what it is before its rule is tested,
    /// and its range what it is afterwards.
    pub fn of(decl: &Decl, net_version: Option<u32>) -> Self {
        let mut scope = Self::new(net_version);
        for param in &decl.params {
            scope.declare(&param.name, Shape::Int(param.range));
        }
        for member in &decl.members {
            let shape = match &member.role {
                Role::Field { ty, .. } => ty.shape.clone(),
                Role::Let(value) => scope.shape(value),
            };
            let slot = scope.declare(&member.name, shape);
            scope.variables[slot].comment = member.comment.clone();
            scope.ranges.0[slot] = member.shape.range().unwrap_or(Range::FLAG);
        }
        scope
    }

    pub fn declare(&mut self, name: &str, shape: Shape) -> Slot {
        self.ranges.0.push(shape.range().unwrap_or(Range::FLAG));
        let machine = machine_of(&shape);
        self.variables.push(Variable { name: name.into(), comment: String::new(), shape, machine });
        self.variables.len() - 1
    }

    pub fn reshape(&mut self, slot: Slot, shape: Shape) {
        self.variables[slot].machine = machine_of(&shape);
        self.variables[slot].shape = shape;
    }

    pub fn range(&self, expr: &Expr) -> Range {
        self.ranges.of(expr).unwrap_or(Range::signed(127))
    }

    /// The shape of a variable that would hold an expression.
    pub fn shape(&self, expr: &Expr) -> Shape {
        if self.is_bool(expr) { Shape::Flag } else { Shape::Int(self.range(expr)) }
    }

    pub fn condition(&self, expr: &Expr) -> Term {
        self.term(expr).cast(Machine::Bool)
    }

    /// A width, a length or an argument.
    pub fn small(&self, expr: &Expr) -> Term {
        self.term(expr).cast(Machine::I64)
    }

    /// An expression in the machine type of the variable that it is for.
    pub fn definition(&self, slot: Slot, expr: &Expr) -> Term {
        self.term(expr).cast(self.variables[slot].machine.unwrap_or(Machine::I128))
    }

    /// A test of one variable, which must not take for granted what it tests.
    pub fn test(&self, slot: Slot, untested: Range, condition: &Expr) -> Term {
        let mut scope = self.clone();
        scope.ranges.0[slot] = untested;
        scope.condition(condition)
    }

    /// An expression without the parts that the ranges settle.
    pub fn term(&self, expr: &Expr) -> Term {
        self.lowered(&self.ranges.simplify(expr).unwrap_or_else(|| expr.clone()))
    }

    /// Numbers in one machine type that holds them all.
    pub fn numbers(&self, numbers: &[Expr]) -> Vec<Term> {
        let range = numbers.iter().map(|number| self.range(number)).fold(Range::FLAG, Range::join);
        numbers.iter().map(|number| self.term(number).cast(Machine::holding(range))).collect()
    }

    pub fn is_bool(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Var(slot) => self.variables[*slot].machine == Some(Machine::Bool),
            Expr::Binary(op, ..) => op.negated().is_some() || matches!(op, Op::And | Op::Or),
            Expr::If(parts) => self.is_bool(&parts[1]) && Range::FLAG.covers(self.range(&parts[2])),
            Expr::Call(function, _) => *function == Function::Not,
            Expr::Query(query, _) => matches!(query, Query::Has | Query::Finite | Query::Is(_)),
            Expr::Int(_) => false,
        }
    }

    /// Each step runs in the narrowest machine type that holds its operands and its result.
    fn lowered(&self, expr: &Expr) -> Term {
        let range = self.range(expr);
        let operands = expr.children().into_iter().map(|operand| self.range(operand));
        let wide = Machine::holding(operands.fold(range, Range::join));
        let operand = |expr: &Expr, machine| Box::new(self.lowered(expr).cast(machine));
        let (kind, machine) = match expr {
            Expr::Int(int) => (TermKind::Int(*int), wide),
            Expr::Var(slot) => {
                (TermKind::Var(*slot), self.variables[*slot].machine.unwrap_or(wide))
            }
            Expr::Binary(Op::Sub, zero, value)
                if **zero == Expr::Int(0) && wide != Machine::U64 =>
            {
                (TermKind::Negate(operand(value, wide)), wide)
            }
            Expr::Binary(op, left, right) => {
                let inner = if self.is_on_flags(*op, left, right) { Machine::Bool } else { wide };
                let kind = TermKind::Binary(*op, operand(left, inner), operand(right, inner));
                (kind, if self.is_bool(expr) { Machine::Bool } else { wide })
            }
            Expr::If(parts) => {
                let [condition, then, otherwise] = parts.as_ref();
                let either = Machine::holding(self.range(then).join(self.range(otherwise)));
                let machine = if self.is_bool(expr) { Machine::Bool } else { either };
                let parts = [(condition, Machine::Bool), (then, machine), (otherwise, machine)];
                (TermKind::If(parts.map(|(part, machine)| *operand(part, machine)).into()), machine)
            }
            Expr::Call(function, arguments) => {
                let first = |machine| operand(&arguments[0], machine);
                match function {
                    Function::Not => (TermKind::Not(first(Machine::Bool)), Machine::Bool),
                    Function::Abs if wide == Machine::U64 => return *first(wide),
                    Function::Abs => (TermKind::Abs(first(wide)), wide),
                    Function::PowerOfTwo => (TermKind::PowerOfTwo(first(Machine::I64)), wide),
                    Function::BitLength | Function::SignedWidth => {
                        (TermKind::Width(*function, self.numbers(arguments)), Machine::I64)
                    }
                }
            }
            Expr::Query(query, slot) => {
                let machine = if self.is_bool(expr) { Machine::Bool } else { wide };
                (TermKind::Query(*query, *slot), machine)
            }
        };
        Term { kind, machine, range }
    }

    fn is_on_flags(&self, op: Op, left: &Expr, right: &Expr) -> bool {
        let is_flag = |expr| self.is_bool(expr) || matches!(expr, Expr::Int(0 | 1));
        match op {
            Op::And | Op::Or => true,
            Op::Eq | Op::Ne => is_flag(left) && is_flag(right),
            _ => false,
        }
    }
}

fn machine_of(shape: &Shape) -> Option<Machine> {
    match shape {
        Shape::Flag => Some(Machine::Bool),
        Shape::Int(range) => Some(Machine::holding(*range)),
        _ => None,
    }
}

/// `least <= value and value <= most`.
pub(super) fn within(value: &Expr, range: Range) -> Expr {
    let from = value.clone().op(Op::Ge, Expr::Int(range.least));
    from.op(Op::And, value.clone().op(Op::Le, Expr::Int(range.most)))
}

/// Everything that a caller can pass for a shape: a `u5` comes in a whole byte.
pub(super) fn as_passed(shape: &Shape) -> Shape {
    match shape {
        Shape::Int(range) => Shape::Int(range.storage().unwrap_or(*range)),
        _ => shape.clone(),
    }
}
