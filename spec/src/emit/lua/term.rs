//! Terms. Lua's own operators serve wherever the ranges show that a double is exact.

use super::syntax::{indexed, key};
use crate::expr::{Function, Op, Query, Slot};
use crate::lower::{Machine, Term, TermKind, Variable};
use crate::range::Range;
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
/// may have only 200 locals. A flag is 0 or 1 there.
#[derive(Clone, Copy)]
pub(super) struct Names<'a>(pub &'a [Variable]);

impl Names<'_> {
    pub fn variable(self, slot: Slot) -> String {
        indexed("v", &key(&self.0[slot].name))
    }

    pub fn number(self, term: &Term) -> String {
        self.value(term).0
    }

    /// Safe to put before `and`.
    pub fn condition(self, term: &Term) -> String {
        self.test(term, true).at(Level::And)
    }

    pub fn negation(self, term: &Term) -> String {
        self.test(term, false).0
    }

    fn call(self, function: &str, arguments: &[&Term]) -> Code {
        let arguments: Vec<String> = arguments.iter().map(|a| self.value(a).0).collect();
        Code::atom(format!("{function}({})", arguments.join(", ")))
    }

    fn value(self, term: &Term) -> Code {
        match &term.kind {
            TermKind::Int(int) => Code::atom(literal(*int)),
            TermKind::Var(slot) => Code::atom(self.variable(*slot)),
            TermKind::If(parts) => {
                let then = self.value(&parts[1]).at(Level::And);
                let otherwise = self.value(&parts[2]).0;
                Code(format!("{} and {then} or {otherwise}", self.condition(&parts[0])), Level::Or)
            }
            _ if term.machine == Machine::Bool => {
                Code(format!("{} and 1 or 0", self.condition(term)), Level::Or)
            }
            TermKind::Cast(inner) => self.value(inner),
            TermKind::Binary(op, left, right) => {
                self.arithmetic(*op, left, right, is_plain(&[term, left, right]))
            }
            TermKind::Negate(operand) => {
                let zero = Term::int(0, term.machine);
                self.arithmetic(Op::Sub, &zero, operand, is_plain(&[term, operand]))
            }
            TermKind::Abs(operand) => self.call("Int.abs", &[operand]),
            TermKind::PowerOfTwo(exponent) => self.call("Int.pow2", &[exponent]),
            TermKind::Width(Function::BitLength, numbers) => self.widest("Int.bit_length", numbers),
            TermKind::Width(_, numbers) => self.widest("Int.signed_width", numbers),
            TermKind::Query(Query::BitLength, slot) => self.ask("bit_length", *slot, false),
            TermKind::Query(Query::SignedWidth, slot) => self.ask("signed_width", *slot, false),
            TermKind::Query(Query::Field { index, .. }, slot) => {
                let record = self.variable(*slot);
                let field =
                    indexed(&record, &key(self.0[*slot].shape.when_present().part_name(*index)));
                Code(format!("{record} and {field} or 0"), Level::Or)
            }
            TermKind::Query(_, slot) => Code::atom(format!("Query.len({})", self.variable(*slot))),
            TermKind::Not(_) | TermKind::HasWidth(..) => unreachable!("these are conditions"),
        }
    }

    fn arithmetic(self, op: Op, left: &Term, right: &Term, is_plain: bool) -> Code {
        let infix = |symbol: &str, level: Level, tighter: Level| {
            let left = self.value(left).at(level);
            let right = self.value(right).at(tighter);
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

    fn widest(self, function: &str, operands: &[Term]) -> Code {
        let widths: Vec<String> = operands.iter().map(|n| self.call(function, &[n]).0).collect();
        Code::atom(match &widths[..] {
            [only] => only.clone(),
            _ => format!("math.max({})", widths.join(", ")),
        })
    }

    /// Lua cannot tell a float from an integer, so a query is told which alternatives concern it.
    fn ask(self, query: &str, slot: Slot, of_floats: bool) -> Code {
        fn holds(shape: &Shape, floats: bool) -> bool {
            match shape {
                Shape::Float(_) => floats,
                Shape::Flag | Shape::Int(_) => !floats,
                Shape::Array(item, _) | Shape::List(item) if !item.children().is_empty() => false,
                Shape::Record(_) => false,
                _ => shape.children().into_iter().any(|inner| holds(inner, floats)),
            }
        }
        let mut shape = &self.0[slot].shape;
        while let Shape::Optional(inner) = shape {
            shape = inner;
        }
        let name = self.variable(slot);
        Code::atom(match shape {
            Shape::Choice(_) => {
                let flags = shape.children().into_iter().map(|s| holds(s, of_floats).to_string());
                format!("Query.{query}({name}, {{ {} }})", flags.collect::<Vec<_>>().join(", "))
            }
            _ if holds(shape, of_floats) => format!("Query.{query}({name})"),
            _ => format!("Query.{query}(nil)"),
        })
    }

    /// A boolean that is true when the term's truth is `wanted`.
    fn test(self, term: &Term, wanted: bool) -> Code {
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
        let operand = |term: &Term| self.value(term).at(Level::Sum);
        match &term.kind {
            TermKind::Int(int) => Code::atom(((*int != 0) == wanted).to_string()),
            TermKind::Cast(inner) => self.test(inner, wanted),
            TermKind::Not(inner) => self.test(inner, !wanted),
            TermKind::Binary(op @ (Op::And | Op::Or), left, right) => {
                let is_and = (*op == Op::And) == wanted;
                let (word, level) = if is_and { ("and", Level::And) } else { ("or", Level::Or) };
                let [left, right] = [left, right].map(|side| self.test(side, wanted).at(level));
                Code(format!("{left} {word} {right}"), level)
            }
            TermKind::Binary(op, left, right) if op.negated().is_some() => {
                if is_plain(&[left, right]) {
                    compared(operand(left), *op, operand(right))
                } else {
                    compared(self.call("Int.compare", &[left, right]).0, *op, "0".into())
                }
            }
            TermKind::Query(Query::Has, slot) => {
                compared(self.variable(*slot), Op::Ne, "nil".into())
            }
            TermKind::Query(Query::Is(index), slot) => {
                signed(Code::atom(format!("Query.is({}, {})", self.variable(*slot), index + 1)))
            }
            TermKind::Query(Query::Finite, slot) => signed(self.ask("finite", *slot, true)),
            // Zero is always a plain number.
            _ => compared(operand(term), Op::Ne, "0".into()),
        }
    }
}

fn is_plain(terms: &[&Term]) -> bool {
    terms.iter().all(|term| PLAIN.covers(term.range))
}

pub(super) fn literal(int: i128) -> String {
    match int {
        _ if PLAIN.holds(int) => int.to_string(),
        ..0 => format!("Int.sub(0, {})", literal(-int)),
        _ if int.count_ones() == 1 => format!("Int.pow2({})", int.ilog2()),
        _ => format!("Int.parse(\"{int}\")"),
    }
}
