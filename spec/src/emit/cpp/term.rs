//! Terms as C++ expressions.

use std::fmt;

use super::names::{alternative, cpp_type, member};
use crate::emit::integers::machine_type;
use crate::expr::{Function, Op, Query};
use crate::lower::{Machine, Term, TermKind, Variable};
use crate::range::Range;
use crate::shape::Shape;

/// How tightly an expression holds together. Compilers ask for more brackets than C++ needs, so
/// the operators on bits share the loosest level with `?:`, and take only tight operands.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Loose,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Unary,
    Atom,
}

pub(super) struct Code(String, Level);

impl Code {
    pub fn atom(code: String) -> Self {
        Self(code, Level::Atom)
    }

    pub fn conditional(condition: Self, then: Self, otherwise: Self) -> Self {
        let [condition, then] = [condition, then].map(|code| code.within(Level::Loose));
        Self(format!("{condition} ? {then} : {otherwise}"), Level::Loose)
    }

    /// Changes its C++ type. The caller knows that the value fits.
    pub fn cast(self, from: &str, to: &str) -> Self {
        match to {
            _ if from == to => self,
            "bool" => Self(format!("{} != 0", self.within(Level::Comparison)), Level::Comparison),
            _ => Self::atom(format!("{to}({self})")),
        }
    }

    pub fn negated(self) -> Self {
        Self(format!("!{}", self.within(Level::Unary)), Level::Unary)
    }

    /// As an operand of an operator at `level`.
    fn within(self, level: Level) -> String {
        if self.1 > level { self.0 } else { format!("({})", self.0) }
    }

    fn infix(self, sign: &str, right: Self, level: Level) -> Self {
        let operands = match level {
            Level::Loose => Level::Product,
            Level::Or => Level::And,
            Level::Comparison if self.0.starts_with('!') => Level::Unary,
            _ => level,
        };
        let chains = self.1 == level && !matches!(level, Level::Loose | Level::Comparison);
        let left = if chains { self.0 } else { self.within(operands) };
        Self(format!("{left} {sign} {}", right.within(operands)), level)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The variables of one function.
pub(super) struct Scope<'a> {
    pub variables: &'a [Variable],
    pub idents: Vec<String>,
    /// Whether to work out both sides of a condition and choose, rather than branch.
    pub chooses: bool,
}

impl Scope<'_> {
    /// As any C++ integer type that the value is known to fit.
    pub fn term_as(&self, term: &Term, cpp_type: &str) -> Code {
        match &term.kind {
            TermKind::Int(int) => literal(*int, cpp_type),
            TermKind::Cast(inner) if term.machine != Machine::Bool => self.term_as(inner, cpp_type),
            _ => self.term(term).cast(machine_type(term.machine), cpp_type),
        }
    }

    /// A term that has its machine type, even if it is a literal.
    pub fn typed(&self, term: &Term) -> Code {
        match term.constant().filter(|_| term.machine != Machine::Bool) {
            Some(_) => self.term(term).cast("int", machine_type(term.machine)),
            None => self.term(term),
        }
    }

    pub fn term(&self, term: &Term) -> Code {
        let ty = machine_type(term.machine);
        match &term.kind {
            TermKind::Int(int) => literal(*int, ty),
            TermKind::Var(slot) => Code::atom(self.idents[*slot].clone()),
            TermKind::Cast(inner) if inner.constant().is_some() => self.term(inner).cast("int", ty),
            TermKind::Cast(inner) => self.term(inner).cast(machine_type(inner.machine), ty),
            TermKind::Not(operand) => self.term(operand).negated(),
            TermKind::Negate(operand) => {
                Code(format!("-{}", self.typed(operand).within(Level::Unary)), Level::Unary)
            }
            TermKind::Abs(operand) => Code::atom(format!("rt::absolute({})", self.typed(operand))),
            TermKind::PowerOfTwo(exponent) => {
                Code::atom(format!("{ty}(1)")).infix("<<", self.term(exponent), Level::Loose)
            }
            TermKind::Binary(op, left, right) => self.binary(*op, left, right),
            TermKind::If(parts) if self.chooses => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.term(part));
                Code::atom(format!("rt::choose<{ty}>({condition}, {then}, {otherwise})"))
            }
            TermKind::If(parts) => {
                Code::conditional(self.term(&parts[0]), self.typed(&parts[1]), self.term(&parts[2]))
            }
            TermKind::Width(function, numbers) => {
                Code::atom(format!("rt::{}({})", width_name(*function), self.list(numbers)))
            }
            TermKind::HasWidth(function, numbers, width) => {
                let name = width_name(*function);
                let numbers = self.list(numbers);
                let found = Code::atom(format!("rt::greatest<i64>(rt::{name}({numbers}), 1)"));
                found.infix("==", self.term_as(width, "i64"), Level::Comparison)
            }
            TermKind::Query(query, slot) => self.query(*query, *slot, ty),
        }
    }

    fn list(&self, terms: &[Term]) -> String {
        terms.iter().map(|term| self.typed(term).0).collect::<Vec<_>>().join(", ")
    }

    fn binary(&self, op: Op, left: &Term, right: &Term) -> Code {
        let ty = machine_type(left.machine);
        let a = if right.constant().is_some() { self.typed(left) } else { self.term(left) };
        let b = self.term(right);
        let (sign, level) = match (op, right.exponent()) {
            (Op::Div, Some(exponent)) => {
                return self.typed(left).infix(">>", self.term(&exponent), Level::Loose);
            }
            (Op::Rem, Some(_)) => {
                let mask = match right.constant() {
                    Some(divisor) => literal(divisor - 1, ty),
                    None => b.infix("-", literal(1, ty), Level::Sum),
                };
                return a.infix("&", mask, Level::Loose);
            }
            (Op::Min, _) => return Code::atom(format!("rt::least<{ty}>({a}, {b})")),
            (Op::Max, _) => return Code::atom(format!("rt::greatest<{ty}>({a}, {b})")),
            (Op::Add, _) => ("+", Level::Sum),
            (Op::Sub, _) => ("-", Level::Sum),
            (Op::Mul, _) => ("*", Level::Product),
            (Op::Div, _) => ("/", Level::Product),
            (Op::Rem, _) => ("%", Level::Product),
            (Op::Eq, _) => ("==", Level::Comparison),
            (Op::Ne, _) => ("!=", Level::Comparison),
            (Op::Lt, _) => ("<", Level::Comparison),
            (Op::Le, _) => ("<=", Level::Comparison),
            (Op::Gt, _) => (">", Level::Comparison),
            (Op::Ge, _) => (">=", Level::Comparison),
            (Op::And, _) => ("&&", Level::And),
            (Op::Or, _) => ("||", Level::Or),
        };
        a.infix(sign, b, level)
    }

    fn query(&self, query: Query, slot: usize, ty: &str) -> Code {
        let value = &self.idents[slot];
        let (code, from) = match query {
            Query::Has => (format!("{value}.has_value()"), "bool"),
            Query::Is(index) => {
                let mut shape = &self.variables[slot].shape;
                while let Shape::Optional(inner) = shape {
                    shape = inner;
                }
                (format!("rt::holds<{}>({value})", alternative(shape, index)), "bool")
            }
            Query::Field { index, .. } => {
                let shape = &self.variables[slot].shape;
                let record = shape.when_present();
                let field = member(shape.when_present().part_name(index));
                let code = match shape {
                    Shape::Optional(_) => format!(
                        "({value} ? {value}->{field} : {}())",
                        cpp_type(record.children()[index])
                    ),
                    _ => format!("{value}.{field}"),
                };
                return Code::atom(code).cast(&cpp_type(record.children()[index]), ty);
            }
            Query::Finite => (format!("rt::all_finite({value})"), "bool"),
            Query::Len => (format!("rt::length_of({value})"), "i64"),
            Query::BitLength => (format!("rt::bit_length_of({value})"), "i64"),
            Query::SignedWidth => (format!("rt::signed_width_of({value})"), "i64"),
        };
        Code::atom(code).cast(from, ty)
    }
}

/// A number that converts to `cpp_type` without a warning. Masks read better in hex.
pub(super) fn literal(int: i128, cpp_type: &str) -> Code {
    let is_round = int > 999 && (int.count_ones() == 1 || (int + 1).count_ones() == 1);
    let digits = if is_round { format!("{int:#x}") } else { int.to_string() };
    let code = match cpp_type {
        "bool" => (int != 0).to_string(),
        _ if int == i64::MIN.into() => "INT64_MIN".to_owned(),
        _ if Range::signed(32).holds(int) && cpp_type == "u64" => digits + "u",
        _ if Range::signed(32).holds(int) => digits,
        _ if Range::I64.holds(int) => format!("{cpp_type}({digits})"),
        _ if Range::U64.holds(int) => format!("{cpp_type}({digits}u)"),
        _ => format!("i128({:#x}u, {:#x}u)", (int >> 64) as u64, int as u64),
    };
    Code(code, if int < 0 { Level::Unary } else { Level::Atom })
}

fn width_name(function: Function) -> &'static str {
    if function == Function::BitLength { "bit_length" } else { "signed_width" }
}
