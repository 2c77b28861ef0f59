//! Checked expressions. Every value is a whole number, and a condition is 0 or 1.

/// A name's place in its type: the network version, then the parameters, then the members.
pub(crate) type Slot = usize;

pub(crate) const NET_VERSION: Slot = 0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expr {
    Int(i128),
    Var(Slot),
    Binary(Op, Box<Expr>, Box<Expr>),
    /// The condition, the value if it holds, and the value if not.
    If(Box<[Expr; 3]>),
    Call(Function, Vec<Expr>),
    Query(Query, Slot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Min,
    Max,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Not,
    Abs,
    PowerOfTwo,
    BitLength,
    SignedWidth,
}

/// A question about a field that is more than one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    Has,
    Len,
    Finite,
    Is(usize),
    /// A number in a record, which is stored in so many bits. It is 0 if the record is absent.
    Field {
        index: usize,
        bits: u8,
        is_signed: bool,
    },
    BitLength,
    SignedWidth,
}

impl Op {
    /// The checker has shown that no operand overflows, and that no division has a sign.
    #[inline]
    pub fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Rem => a % b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Gt => (a > b).into(),
            Self::Ge => (a >= b).into(),
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
        }
    }

    /// The comparison that holds exactly when this one does not.
    pub fn negated(self) -> Option<Self> {
        Some(match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
            _ => return None,
        })
    }
}

impl Function {
    pub fn apply(self, arguments: &[i128]) -> i128 {
        let widest = |width: fn(i128) -> u32| arguments.iter().map(|&n| width(n)).max();
        match self {
            Self::Not => (arguments[0] == 0).into(),
            Self::Abs => arguments[0].abs(),
            Self::PowerOfTwo => 1 << arguments[0],
            Self::BitLength => widest(|n| 128 - n.abs().leading_zeros()).unwrap_or(0).into(),
            Self::SignedWidth => widest(|n| 129 - n.max(!n).leading_zeros()).unwrap_or(0).into(),
        }
    }
}

impl Expr {
    pub const TRUE: Self = Self::Int(1);

    pub fn op(self, op: Op, other: Self) -> Self {
        Self::Binary(op, self.into(), other.into())
    }

    pub fn not(self) -> Self {
        Self::Call(Function::Not, vec![self])
    }

    pub fn select(self, then: Self, otherwise: Self) -> Self {
        Self::If(Box::new([self, then, otherwise]))
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Int(_) | Self::Var(_) | Self::Query(..) => Vec::new(),
            Self::Binary(_, left, right) => vec![left, right],
            Self::If(parts) => parts.iter().collect(),
            Self::Call(_, arguments) => arguments.iter().collect(),
        }
    }

    /// The same expression over other operands.
    pub fn try_map(&self, mut each: impl FnMut(&Self) -> Option<Self>) -> Option<Self> {
        Some(match self {
            Self::Int(_) | Self::Var(_) | Self::Query(..) => self.clone(),
            Self::Binary(op, left, right) => each(left)?.op(*op, each(right)?),
            Self::If(parts) => each(&parts[0])?.select(each(&parts[1])?, each(&parts[2])?),
            Self::Call(function, arguments) => {
                Self::Call(*function, arguments.iter().map(each).collect::<Option<_>>()?)
            }
        })
    }

    /// Every name that the expression mentions, with repeats.
    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Self::Var(slot) | Self::Query(_, slot) => vec![*slot],
            _ => self.children().into_iter().flat_map(Self::slots).collect(),
        }
    }

    pub fn has_names(&self) -> bool {
        matches!(self, Self::Var(_) | Self::Query(..))
            || self.children().into_iter().any(Self::has_names)
    }

    pub fn terms(&self) -> usize {
        1 + self.children().into_iter().map(Self::terms).sum::<usize>()
    }
}
