//! Expressions in Rust, each step in the narrowest machine type that cannot overflow.

use super::facts::WidthTest;
use super::types::{ident, variant};
use crate::expr::{Expr, Function, Op, Query, Slot};
use crate::range::{Range, Ranges};
use crate::shape::Shape;

/// Names that generated functions use for themselves.
const TAKEN: [&str; 10] =
    ["r", "w", "item", "each", "record", "window", "start", "cursor", "out", "watch"];
const TAKEN_PREFIXES: [&str; 2] = ["read_", "write_"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Machine {
    Bool,
    I64,
    U64,
    I128,
}

impl Machine {
    pub fn holding(range: Range) -> Self {
        if Range::I64.covers(range) {
            Self::I64
        } else if Range::U64.covers(range) {
            Self::U64
        } else {
            Self::I128
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I64 => "i64",
            Self::U64 => "u64",
            Self::I128 => "i128",
        }
    }
}

/// Changes an expression's Rust type. The caller knows that the value fits.
pub(super) fn cast(code: &str, from: &str, to: &str) -> String {
    match to {
        _ if from == to => code.to_owned(),
        "bool" => format!("({code} != 0)"),
        _ => format!("(({code}) as {to})"),
    }
}

#[derive(Clone)]
pub(super) struct Variable {
    pub ident: String,
    /// Meaningless unless the shape is one number.
    pub machine: Machine,
    pub shape: Shape,
}

/// The variables of one generated function, by slot.
#[derive(Clone, Default)]
pub(super) struct Variables {
    pub all: Vec<Variable>,
    pub ranges: Ranges,
    /// Evaluate both sides and select, rather than branch.
    pub branchless: bool,
}

impl Variables {
    pub fn declare(&mut self, name: &str, shape: Shape) -> Slot {
        let mut stem = ident(&name.replace('[', "_").replace(']', ""));
        if TAKEN.contains(&&*stem) || TAKEN_PREFIXES.iter().any(|p| stem.starts_with(p)) {
            stem.push('_');
        }
        let is_free = |ident: &String| self.all.iter().all(|other| other.ident != *ident);
        let numbered = (2..).map(|n| format!("{stem}{n}"));
        let ident = [stem.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        let range = shape.range().unwrap_or(Range::FLAG);
        let machine = if shape == Shape::Flag { Machine::Bool } else { Machine::holding(range) };
        self.all.push(Variable { ident, machine, shape });
        self.ranges.0.push(range);
        self.all.len() - 1
    }

    pub fn assuming(&self, condition: &Expr, truth: bool) -> Self {
        Self { ranges: self.ranges.assuming(condition, truth), ..self.clone() }
    }

    pub fn range(&self, expr: &Expr) -> Range {
        self.ranges.of(expr).unwrap_or(Range::signed(127))
    }

    pub fn condition(&self, expr: &Expr) -> String {
        self.emit(expr, Machine::Bool)
    }

    pub fn emit(&self, expr: &Expr, machine: Machine) -> String {
        self.operand(&self.ranges.simplify(expr).unwrap_or_else(|| expr.clone()), machine)
    }

    /// As any Rust integer type that the value is known to fit.
    pub fn emit_as(&self, expr: &Expr, rust_type: &str) -> String {
        match self.ranges.simplify(expr).unwrap_or_else(|| expr.clone()) {
            Expr::Int(int) if rust_type != "bool" => format!("({int})"),
            expr => {
                let (code, machine) = self.natural(&expr);
                cast(&code, machine.name(), rust_type)
            }
        }
    }

    fn operand(&self, expr: &Expr, machine: Machine) -> String {
        match (expr, machine) {
            (Expr::Int(int), Machine::Bool) => (*int != 0).to_string(),
            (Expr::Int(int), _) => format!("({})", literal(*int)),
            _ => {
                let (code, natural) = self.natural(expr);
                cast(&code, natural.name(), machine.name())
            }
        }
    }

    /// An operand that fixes the type of its operation, even if it is a literal.
    fn typed(&self, expr: &Expr, machine: Machine) -> String {
        match expr {
            Expr::Int(int) if machine != Machine::Bool => {
                format!("({}{})", literal(*int), machine.name())
            }
            _ => self.operand(expr, machine),
        }
    }

    fn natural(&self, expr: &Expr) -> (String, Machine) {
        let ranges = expr.children().into_iter().map(|operand| self.range(operand));
        let machine = Machine::holding(ranges.fold(self.range(expr), Range::join));
        match expr {
            Expr::Int(_) => (self.typed(expr, machine), machine),
            Expr::Var(slot) => (self.all[*slot].ident.clone(), self.all[*slot].machine),
            Expr::Binary(op, left, right) => self.binary(*op, left, right, machine),
            Expr::If(parts) => {
                let [condition, then, otherwise] = parts.as_ref();
                let machine = match self.is_bool(then)
                    && self.range(otherwise).join(Range::FLAG) == Range::FLAG
                {
                    true => Machine::Bool,
                    false => Machine::holding(self.range(then).join(self.range(otherwise))),
                };
                let condition = self.operand(condition, Machine::Bool);
                let (then, otherwise) =
                    (self.typed(then, machine), self.operand(otherwise, machine));
                let code = match self.branchless {
                    true => format!("rt::select({condition}, {then}, {otherwise})"),
                    false => format!("(if {condition} {{ {then} }} else {{ {otherwise} }})"),
                };
                (code, machine)
            }
            Expr::Call(function, arguments) => self.call(*function, arguments, machine),
            Expr::Query(query, slot) => {
                let Variable { ident, shape, .. } = &self.all[*slot];
                let is_number = matches!(query, Query::Len | Query::BitLength | Query::SignedWidth);
                (ask(*query, ident, shape), if is_number { Machine::I64 } else { Machine::Bool })
            }
        }
    }

    pub fn is_bool(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Var(slot) => self.all[*slot].machine == Machine::Bool,
            Expr::Binary(op, ..) => op.negated().is_some() || matches!(op, Op::And | Op::Or),
            Expr::If(parts) => self.is_bool(&parts[1]) && Range::FLAG.covers(self.range(&parts[2])),
            Expr::Call(function, _) => *function == Function::Not,
            Expr::Query(query, _) => matches!(query, Query::Has | Query::Finite | Query::Is(_)),
            Expr::Int(_) => false,
        }
    }

    fn binary(&self, op: Op, left: &Expr, right: &Expr, machine: Machine) -> (String, Machine) {
        let is_flag = |expr| self.is_bool(expr) || matches!(expr, Expr::Int(0 | 1));
        let on_flags = matches!(op, Op::And | Op::Or)
            || matches!(op, Op::Eq | Op::Ne) && is_flag(left) && is_flag(right);
        let machine = if on_flags { Machine::Bool } else { machine };
        let (a, b) = (self.operand(left, machine), self.operand(right, machine));
        let exponent = match right {
            Expr::Int(int) if *int > 0 && int.count_ones() == 1 => Some(int.ilog2().to_string()),
            Expr::Call(Function::PowerOfTwo, k) => Some(self.operand(&k[0], Machine::I64)),
            _ => None,
        };
        let sign = match (op, exponent) {
            (Op::Div, Some(k)) => {
                return (format!("({} >> {k})", self.typed(left, machine)), machine);
            }
            (Op::Rem, Some(_)) => {
                let mask = right.clone().op(Op::Sub, Expr::Int(1));
                return (format!("({a} & {})", self.emit(&mask, machine)), machine);
            }
            // The compiler warns of `--x`.
            (Op::Sub, _)
                if *left == Expr::Int(0) && machine != Machine::U64 && !b.starts_with("(-") =>
            {
                return (format!("(-{b})"), machine);
            }
            (Op::Min, _) => return (format!("{}::min({a}, {b})", machine.name()), machine),
            (Op::Max, _) => return (format!("{}::max({a}, {b})", machine.name()), machine),
            (Op::Add, _) => "+",
            (Op::Sub, _) => "-",
            (Op::Mul, _) => "*",
            (Op::Div, _) => "/",
            (Op::Rem, _) => "%",
            (Op::Eq, _) => "==",
            (Op::Ne, _) => "!=",
            (Op::Lt, _) => "<",
            (Op::Le, _) => "<=",
            (Op::Gt, _) => ">",
            (Op::Ge, _) => ">=",
            (Op::And, _) if self.branchless => "&",
            (Op::Or, _) if self.branchless => "|",
            (Op::And, _) => "&&",
            (Op::Or, _) => "||",
        };
        (format!("({a} {sign} {b})"), if op.negated().is_some() { Machine::Bool } else { machine })
    }

    fn call(&self, function: Function, arguments: &[Expr], machine: Machine) -> (String, Machine) {
        let first = &arguments[0];
        match function {
            Function::Not => (format!("(!{})", self.operand(first, Machine::Bool)), Machine::Bool),
            Function::Abs if machine == Machine::U64 => (self.operand(first, machine), machine),
            Function::Abs => {
                (format!("{}::abs({})", machine.name(), self.operand(first, machine)), machine)
            }
            Function::PowerOfTwo => {
                (format!("(1{} << {})", machine.name(), self.operand(first, Machine::I64)), machine)
            }
            Function::BitLength | Function::SignedWidth => {
                let name =
                    if function == Function::BitLength { "bit_length" } else { "signed_width" };
                (format!("rt::{name}({})", self.array(arguments)), Machine::I64)
            }
        }
    }

    pub fn width_test(&self, test: &WidthTest) -> String {
        let name = if test.function == Function::BitLength {
            "has_bit_length"
        } else {
            "has_signed_width"
        };
        format!(
            "rt::{name}({}, {})",
            self.array(&test.numbers),
            self.emit(&test.width, Machine::I64)
        )
    }

    /// Numbers as an array of the narrowest type that holds them all.
    fn array(&self, numbers: &[Expr]) -> String {
        let range = numbers.iter().map(|number| self.range(number)).fold(Range::FLAG, Range::join);
        let item =
            if Range::signed(32).covers(range) { "i32" } else { Machine::holding(range).name() };
        let items = numbers.iter().map(|number| match number {
            Expr::Int(int) => format!("({int}{item})"),
            _ => self.emit_as(number, item),
        });
        format!("[{}]", items.collect::<Vec<_>>().join(", "))
    }
}

/// Masks and powers of two read better in hex.
fn literal(int: i128) -> String {
    let is_round = int > 999 && (int.count_ones() == 1 || (int + 1).count_ones() == 1);
    if is_round { format!("{int:#x}") } else { int.to_string() }
}

fn ask(query: Query, value: &str, shape: &Shape) -> String {
    let nothing = if query == Query::Finite { "true" } else { "0i64" };
    let of_ints = if query == Query::BitLength { "rt::bit_length" } else { "rt::signed_width" };
    let holds = |test: fn(&Shape) -> bool| shape.contains(test);
    match (query, shape) {
        (Query::Has, _) => format!("{value}.is_some()"),
        (Query::Is(index), _) => format!("matches!({value}, {}(_))", variant(shape, index)),
        (_, Shape::Optional(inner)) => {
            format!("{value}.map_or({nothing}, |item| {})", ask(query, "item", inner))
        }
        (_, Shape::Choice(choice)) => {
            let arms = choice.parts.iter().enumerate().map(|(index, part)| {
                format!("{}(item) => {},", variant(shape, index), ask(query, "item", &part.shape))
            });
            format!("(match {value} {{ {} }})", arms.collect::<String>())
        }
        (Query::Len, _) => format!("rt::count({value}.len())"),
        (Query::Finite, Shape::Float(_)) => format!("{value}.is_finite()"),
        (Query::Finite, _) if holds(|shape| matches!(shape, Shape::Float(_))) => {
            format!("{value}.iter().all(|item| item.is_finite())")
        }
        (Query::BitLength | Query::SignedWidth, Shape::Int(_)) => format!("{of_ints}([{value}])"),
        (Query::BitLength | Query::SignedWidth, _)
            if holds(|shape| matches!(shape, Shape::Int(_))) =>
        {
            format!("{of_ints}({value})")
        }
        _ => nothing.to_owned(),
    }
}
