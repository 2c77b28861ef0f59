//! Rust expressions, with brackets only where precedence needs them.

use std::fmt;

/// How tightly Rust binds an operator.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Block,
    Or,
    And,
    Comparison,
    BitOr,
    BitAnd,
    Shift,
    Sum,
    Product,
    Cast,
    Unary,
    Atom,
}

/// An expression, and how tightly it holds together.
pub(super) struct Code(String, Level);

impl Code {
    pub fn atom(code: String) -> Self {
        Self(code, Level::Atom)
    }

    pub fn block(code: String) -> Self {
        Self(code, Level::Block)
    }

    pub fn prefix(sign: &str, operand: Self) -> Self {
        Self(format!("{sign}{}", operand.within(Level::Unary)), Level::Unary)
    }

    /// Changes its Rust type. The caller knows that the value fits.
    pub fn cast(self, from: &str, to: &str) -> Self {
        match to {
            _ if from == to => self,
            "bool" => Self(format!("{} != 0", self.within(Level::Comparison)), Level::Comparison),
            _ => Self(format!("{} as {to}", self.within(Level::Product)), Level::Cast),
        }
    }

    /// Safe to put before a `-`.
    pub fn operand(self) -> String {
        self.within(Level::Shift)
    }

    /// As an operand of an operator at `level`.
    pub fn within(self, level: Level) -> String {
        if self.1 > level { self.0 } else { format!("({})", self.0) }
    }

    pub fn infix(self, sign: &str, right: Self, level: Level) -> Self {
        let chains = self.1 == level && level != Level::Comparison;
        // Rust takes a `<` after a type for the start of its arguments.
        let ends_with_type = self.0.rsplit(' ').nth(1) == Some("as");
        let left = match self {
            left if ends_with_type && sign.starts_with('<') => format!("({left})"),
            left if chains => left.0,
            left => left.within(level),
        };
        Self(format!("{left} {sign} {}", right.within(level)), level)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Masks and powers of two read better in hex.
pub(super) fn literal(int: i128, suffix: &str) -> Code {
    let is_round = int > 999 && (int.count_ones() == 1 || (int + 1).count_ones() == 1);
    let digits = if is_round { format!("{int:#x}") } else { int.to_string() };
    Code(digits + suffix, if int < 0 { Level::Unary } else { Level::Atom })
}
