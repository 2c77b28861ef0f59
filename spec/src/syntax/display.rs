//! Writes out the types that a description can hold, so that each has a name.

use std::fmt::{self, Display, Formatter};

use super::{Expr, Type};

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name, arguments) => write!(f, "{name}{}", Arguments(arguments)),
            Self::Generic(name, inner, arguments) => {
                write!(f, "{name}<{inner}>{}", Arguments(arguments))
            }
            Self::Repeated(item, Some(count)) => write!(f, "{item}[{count}]"),
            Self::Until(item, field, last) => write!(f, "{item}[until {field} == {last}]"),
            Self::Sized(inner, length) => write!(f, "{inner} sized by {length}"),
            Self::Optional(inner) => write!(f, "optional {inner}"),
            Self::Meant(inner, name, arguments) => {
                write!(f, "{inner} as {name}{}", Arguments(arguments))
            }
            other => write!(f, "{other:?}"),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Name(name) => f.write_str(name),
            Self::Assigned(name, value) => write!(f, "{name}={value}"),
            Self::Power(base, exponent) => write!(f, "{base}^{exponent}"),
            other => write!(f, "{other:?}"),
        }
    }
}

struct Arguments<'a>(&'a [Expr]);

impl Display for Arguments<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let arguments: Vec<String> = self.0.iter().map(Expr::to_string).collect();
        if arguments.is_empty() { Ok(()) } else { write!(f, "({})", arguments.join(",")) }
    }
}
