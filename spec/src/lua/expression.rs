//! Expressions. Lua's own operators serve wherever the ranges show that a double is exact.

use super::syntax::indexed;
use crate::decl::Decl;
use crate::expr::{Expr, Function, NET_VERSION, Op, Query, Slot};
use crate::range::{Range, Ranges};
use crate::shape::Shape;

/// The integers that the runtime holds as plain numbers.
const PLAIN: Range = Range::new(1 - (1 << 53), (1 << 53) - 1);

/// How tightly Lua binds an operator.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Atom,
}

struct Code(String, Level);

impl Code {
    fn atom(code: String) -> Self {
        Self(code, Level::Atom)
    }

    fn at(self, level: Level) -> String {
        if self.1 >= level { self.0 } else { format!("({})", self.0) }
    }
}

/// The names of one type. Its parameters and members are all in the table `v`, since a function
/// may have only 200 locals.
pub(super) struct Scope<'a> {
    pub decl: &'a Decl,
    pub ranges: Ranges,
}

impl<'a> Scope<'a> {
    pub fn new(decl: &'a Decl, net_version: u32) -> Self {
        let mut ranges = decl.ranges();
        ranges.0[NET_VERSION] = Range::only(net_version.into());
        Self { decl, ranges }
    }

    pub fn name(&self, slot: Slot) -> String {
        match self.decl.params.get(slot - 1) {
            Some(param) => indexed("v", &param.name),
            None => indexed("v", &self.decl.members[slot - self.decl.slot(0)].name),
        }
    }

    /// Whether the condition always holds or never does.
    pub fn truth(&self, condition: &Expr) -> Option<bool> {
        self.ranges.of(condition).ok()?.truth()
    }

    pub fn number(&self, expr: &Expr) -> String {
        self.value(&self.simplified(expr)).0
    }

    /// Safe to put before `and`.
    pub fn condition(&self, expr: &Expr) -> String {
        self.test(&self.simplified(expr), true).at(Level::And)
    }

    pub fn negation(&self, expr: &Expr) -> String {
        self.test(&self.simplified(expr), false).0
    }

    fn simplified(&self, expr: &Expr) -> Expr {
        self.ranges.simplify(expr).unwrap_or_else(|| expr.clone())
    }

    fn is_plain(&self, exprs: &[&Expr]) -> bool {
        exprs.iter().all(|expr| self.ranges.of(expr).is_ok_and(|range| PLAIN.covers(range)))
    }

    fn call(&self, function: &str, arguments: &[&Expr]) -> Code {
        let arguments: Vec<String> = arguments.iter().map(|a| self.value(a).0).collect();
        Code::atom(format!("{function}({})", arguments.join(", ")))
    }

    fn value(&self, expr: &Expr) -> Code {
        match expr {
            Expr::Int(int) => Code::atom(literal(*int)),
            Expr::Var(NET_VERSION) => Code::atom(literal(self.ranges.0[NET_VERSION].least)),
            Expr::Var(slot) => Code::atom(self.name(*slot)),
            Expr::If(parts) => {
                let condition = self.test(&parts[0], true).at(Level::And);
                let (then, otherwise) = (self.value(&parts[1]), self.value(&parts[2]));
                Code(
                    format!("{condition} and {} or {}", then.at(Level::And), otherwise.0),
                    Level::Or,
                )
            }
            Expr::Binary(op, left, right) if !is_condition(expr) => {
                self.arithmetic(*op, left, right, self.is_plain(&[expr, left, right]))
            }
            Expr::Call(Function::Abs, operand) => self.call("Int.abs", &[&operand[0]]),
            Expr::Call(Function::PowerOfTwo, operand) => self.call("Int.pow2", &[&operand[0]]),
            Expr::Call(Function::BitLength, operands) => self.widest("Int.bit_length", operands),
            Expr::Call(Function::SignedWidth, operands) => {
                self.widest("Int.signed_width", operands)
            }
            Expr::Query(Query::Len, slot) => Code::atom(format!("Query.len({})", self.name(*slot))),
            Expr::Query(Query::BitLength, slot) => self.ask("bit_length", *slot, false),
            Expr::Query(Query::SignedWidth, slot) => self.ask("signed_width", *slot, false),
            _ => Code(format!("{} and 1 or 0", self.test(expr, true).at(Level::And)), Level::Or),
        }
    }

    fn arithmetic(&self, op: Op, left: &Expr, right: &Expr, is_plain: bool) -> Code {
        let infix = |symbol: &str, level: Level, tighter: Level| {
            let (left, right) = (self.value(left).at(level), self.value(right).at(tighter));
            Code(format!("{left} {symbol} {right}"), level)
        };
        let function = match (op, is_plain) {
            (Op::Add, true) => return infix("+", Level::Sum, Level::Product),
            (Op::Sub, true) => return infix("-", Level::Sum, Level::Product),
            (Op::Mul, true) => return infix("*", Level::Product, Level::Atom),
            (Op::Rem, true) => return infix("%", Level::Product, Level::Atom),
            (Op::Div, true) => {
                return Code::atom(format!(
                    "math.floor({})",
                    infix("/", Level::Product, Level::Atom).0
                ));
            }
            (Op::Min, true) => "math.min",
            (Op::Max, true) => "math.max",
            (Op::Add, _) => "Int.add",
            (Op::Sub, _) => "Int.sub",
            (Op::Mul, _) => "Int.mul",
            (Op::Div, _) => "Int.div",
            (Op::Rem, _) => "Int.rem",
            (Op::Min, _) => "Int.min",
            _ => "Int.max",
        };
        self.call(function, &[left, right])
    }

    fn widest(&self, function: &str, operands: &[Expr]) -> Code {
        let widths: Vec<String> = operands.iter().map(|n| self.call(function, &[n]).0).collect();
        Code::atom(match &widths[..] {
            [only] => only.clone(),
            _ => format!("math.max({})", widths.join(", ")),
        })
    }

    /// Lua cannot tell a float from an integer, so a query is told which alternatives concern it.
    fn ask(&self, query: &str, slot: Slot, of_floats: bool) -> Code {
        fn holds(shape: &Shape, floats: bool) -> bool {
            match shape {
                Shape::Float(_) => floats,
                Shape::Flag | Shape::Int(_) => !floats,
                Shape::Array(item, _) | Shape::List(item) if !item.children().is_empty() => false,
                Shape::Record(_) => false,
                _ => shape.children().into_iter().any(|inner| holds(inner, floats)),
            }
        }
        let member = slot.checked_sub(self.decl.slot(0)).map(|index| &self.decl.members[index]);
        let mut shape = member.map_or(&Shape::Flag, |member| &member.shape);
        while let Shape::Optional(inner) = shape {
            shape = inner;
        }
        let name = self.name(slot);
        Code::atom(match shape {
            Shape::Choice(_) => {
                let flags = shape.children().into_iter().map(|s| holds(s, of_floats).to_string());
                format!("Query.{query}({name}, {{ {} }})", flags.collect::<Vec<_>>().join(", "))
            }
            _ if holds(shape, of_floats) => format!("Query.{query}({name})"),
            _ => format!("Query.{query}(nil)"),
        })
    }

    /// A boolean that is true when the expression's truth is `wanted`.
    fn test(&self, expr: &Expr, wanted: bool) -> Code {
        let signed = |code: Code| if wanted { code } else { Code::atom(format!("not {}", code.0)) };
        let compared = |left: String, op: Op, right: String| {
            let symbol = match if wanted { Some(op) } else { op.negated() } {
                Some(Op::Eq) => "==",
                Some(Op::Lt) => "<",
                Some(Op::Le) => "<=",
                Some(Op::Gt) => ">",
                Some(Op::Ge) => ">=",
                _ => "~=",
            };
            Code(format!("{left} {symbol} {right}"), Level::Comparison)
        };
        let operand = |expr: &Expr| self.value(expr).at(Level::Sum);
        match expr {
            Expr::Int(int) => Code::atom(((*int != 0) == wanted).to_string()),
            Expr::Call(Function::Not, operand) => self.test(&operand[0], !wanted),
            Expr::Binary(op @ (Op::And | Op::Or), left, right) => {
                let (word, level) = if (*op == Op::And) == wanted {
                    ("and", Level::And)
                } else {
                    ("or", Level::Or)
                };
                let [left, right] = [left, right].map(|side| self.test(side, wanted).at(level));
                Code(format!("{left} {word} {right}"), level)
            }
            Expr::Binary(op, left, right) if is_condition(expr) => {
                match self.is_plain(&[left, right]) {
                    true => compared(operand(left), *op, operand(right)),
                    false => compared(self.call("Int.compare", &[left, right]).0, *op, "0".into()),
                }
            }
            Expr::Query(Query::Has, slot) => compared(self.name(*slot), Op::Ne, "nil".into()),
            Expr::Query(Query::Is(index), slot) => {
                signed(Code::atom(format!("Query.is({}, {})", self.name(*slot), index + 1)))
            }
            Expr::Query(Query::Finite, slot) => signed(self.ask("finite", *slot, true)),
            // Zero is always a plain number.
            _ => compared(operand(expr), Op::Ne, "0".into()),
        }
    }
}

fn is_condition(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(op, ..) if matches!(op, Op::And | Op::Or) || op.negated().is_some())
}

pub(super) fn literal(int: i128) -> String {
    match int {
        _ if PLAIN.holds(int) => int.to_string(),
        ..0 => format!("Int.sub(0, {})", literal(-int)),
        _ if int.count_ones() == 1 => format!("Int.pow2({})", int.ilog2()),
        _ => format!("Int.parse(\"{int}\")"),
    }
}
