//! Checks expressions: every name exists, and every step has a result.

use super::scope::Scope;
use crate::error::suggestion;
use crate::expr::{Expr, Function, NET_VERSION, Op, Query, Slot};
use crate::limits;
use crate::range::Range;
use crate::shape::Shape;
use crate::syntax;
use crate::versions::LAST;

const FUNCTIONS: [&str; 10] =
    ["abs", "bit", "bit_length", "finite", "has", "len", "max", "min", "signed_width", "sum"];

impl Scope<'_> {
    pub fn number(&self, expr: &syntax::Expr) -> Result<Expr, String> {
        let expr = self.resolve(expr)?;
        if expr.terms() > limits::TERMS {
            return Err(format!("this is past the limit of {} terms", limits::TERMS));
        }
        let range = self.ranges.of(&expr)?;
        Ok(if expr.has_names() { expr } else { Expr::Int(range.least) })
    }

    pub fn ranged(&self, expr: &syntax::Expr) -> Result<(Expr, Range), String> {
        let expr = self.number(expr)?;
        let range = self.ranges.of(&expr)?;
        Ok((expr, range))
    }

    fn resolve(&self, expr: &syntax::Expr) -> Result<Expr, String> {
        use syntax::Expr as Written;
        Ok(match expr {
            Written::Number(value) => Expr::Int(*value),
            Written::Name(_) if is_version(expr) => {
                return Err("`net_version` can only be compared, as in `net_version >= 23`".into());
            }
            Written::Name(name) => self.name(name)?,
            Written::Not(operand) => self.number(operand)?.not(),
            Written::Power(base, exponent) if matches!(**base, Written::Number(2)) => {
                Expr::Call(Function::PowerOfTwo, vec![self.number(exponent)?])
            }
            Written::Power(..) => return Err("only 2 can be raised to a power with `^`".into()),
            Written::Binary(op, left, right) if is_version(left) && op.negated().is_some() => {
                match self.number(right)? {
                    Expr::Int(version) if (0..LAST.into()).contains(&version) => {
                        Expr::Var(NET_VERSION).op(*op, Expr::Int(version))
                    }
                    _ => {
                        return Err(format!(
                            "`net_version` is compared with a number below {LAST}"
                        ));
                    }
                }
            }
            Written::Binary(op, left, right) => self.number(left)?.op(*op, self.number(right)?),
            Written::If { condition, then, otherwise } => {
                self.number(condition)?.select(self.number(then)?, self.number(otherwise)?)
            }
            Written::Call(function, arguments) => self.call(function, arguments)?,
            Written::Is(name, alternative) => self.is(name, alternative)?,
            Written::Field(record, field) => self.field_of(record, field)?,
            Written::Assigned(..) => return Err("only the names of an `enum` take a `=`".into()),
        })
    }

    fn name(&self, name: &str) -> Result<Expr, String> {
        if let Some((_, round)) = self.round.as_ref().filter(|(index, _)| index == name) {
            return Ok(Expr::Int(*round));
        }
        if let Some(value) = self.constant(name) {
            return Ok(value.clone());
        }
        let slot = self.slot(name)?;
        match &self.names[slot].1 {
            Shape::Flag | Shape::Int(_) => Ok(Expr::Var(slot)),
            Shape::Optional(_) => {
                Err(format!("`{name}` may be absent; ask `has({name})`, or give it an `else 0`"))
            }
            _ => Err(format!("`{name}` is not a whole number, so it cannot be calculated with")),
        }
    }

    fn is(&self, name: &str, alternative: &str) -> Result<Expr, String> {
        let slot = self.slot(name)?;
        let Shape::Choice(choice) = &self.names[slot].1 else {
            return Err(format!("`{name}` is not a `one of`, so it has no alternatives"));
        };
        let names = || choice.parts.iter().map(|part| part.name.as_str());
        match names().position(|other| other == alternative) {
            Some(index) => Ok(Expr::Query(Query::Is(index), slot)),
            None => Err(format!(
                "`{alternative}` is not an alternative of `{name}`{}",
                suggestion(alternative, names())
            )),
        }
    }

    fn field_of(&self, name: &str, field: &str) -> Result<Expr, String> {
        let slot = self.slot(name)?;
        let Shape::Record(record) = self.names[slot].1.when_present() else {
            return Err(format!("`{name}` is not a record, so it has no fields"));
        };
        let names = || record.parts.iter().map(|part| part.name.as_str());
        let Some(index) = names().position(|other| other == field) else {
            return Err(format!(
                "`{field}` is not a field of `{name}`{}",
                suggestion(field, names())
            ));
        };
        // A writer may use the number before it has checked it, so only its storage bounds it.
        let Range { least, most } = match record.parts[index].shape {
            Shape::Flag => Range::FLAG,
            Shape::Int(range) => range.storage().unwrap_or(range),
            _ => return Err(format!("`{name}.{field}` is not always one whole number")),
        };
        let bits = (most - least).count_ones() as u8;
        Ok(Expr::Query(Query::Field { index, bits, is_signed: least < 0 }, slot))
    }

    fn call(&self, function: &str, arguments: &[syntax::Expr]) -> Result<Expr, String> {
        if let ("handles", [syntax::Expr::Name(subject)]) = (function, arguments) {
            return Ok(Expr::Int(self.subject(subject)?.handle_count.into()));
        }
        if !FUNCTIONS.contains(&function) {
            return Err(format!(
                "`{function}` is not a function{}",
                suggestion(function, FUNCTIONS)
            ));
        }
        match (function, arguments) {
            ("min", [a, b]) => Ok(self.number(a)?.op(Op::Min, self.number(b)?)),
            ("max", [a, b]) => Ok(self.number(a)?.op(Op::Max, self.number(b)?)),
            ("bit", [mask, place]) => {
                let weight = Expr::Call(Function::PowerOfTwo, vec![self.number(place)?]);
                Ok(self.number(mask)?.op(Op::Div, weight).op(Op::Rem, Expr::Int(2)))
            }
            ("min" | "max" | "bit", _) => Err(format!("`{function}` takes two values")),
            ("abs", [value]) => Ok(Expr::Call(Function::Abs, vec![self.number(value)?])),
            ("sum", [term]) => self.sum(term),
            ("bit_length", [value]) => self.width(value, Function::BitLength, Query::BitLength),
            ("signed_width", [value]) => {
                self.width(value, Function::SignedWidth, Query::SignedWidth)
            }
            ("has", [field]) => match self.field(field)? {
                Some((slot, Shape::Optional(_))) => Ok(Expr::Query(Query::Has, slot)),
                _ => Err("`has` takes a field that has an `if` and no `else`".into()),
            },
            ("len", [field]) => {
                self.query(field, Query::Len, |shape| matches!(shape, Shape::List(_)))?.ok_or_else(
                    || "`len` takes a list whose length varies, or a `one of` such lists".into(),
                )
            }
            ("finite", [field]) => self
                .query(field, Query::Finite, |shape| matches!(item(shape), Shape::Float(_)))?
                .ok_or_else(|| "`finite` takes a float, or an array of them".into()),
            _ => Err(format!("`{function}` takes one value")),
        }
    }

    fn width(&self, value: &syntax::Expr, of: Function, query: Query) -> Result<Expr, String> {
        let whole = self.query(value, query, |shape| matches!(item(shape), Shape::Int(_)))?;
        whole.map_or_else(|| Ok(Expr::Call(of, vec![self.number(value)?])), Ok)
    }

    /// Asks about a field that is more than a number, if it or an alternative of it `fits`.
    fn query(
        &self,
        field: &syntax::Expr,
        query: Query,
        fits: fn(&Shape) -> bool,
    ) -> Result<Option<Expr>, String> {
        // An alternative that does not fit adds nothing to the answer. That is plain enough for
        // floats among integers and the reverse, and for nothing else.
        let is_numbers = |shape: &Shape| matches!(item(shape), Shape::Int(_) | Shape::Float(_));
        let fits = |shape: &Shape| match shape {
            Shape::Choice(_) | Shape::Optional(_) => {
                let parts = shape.children();
                let is_allowed =
                    |part: &&Shape| fits(part) || query != Query::Len && is_numbers(part);
                parts.iter().any(|part| fits(part)) && parts.iter().all(is_allowed)
            }
            _ => shape.range().is_none() && fits(shape),
        };
        let field = self.field(field)?.filter(|(_, shape)| fits(shape));
        Ok(field.map(|(slot, _)| Expr::Query(query, slot)))
    }

    fn field(&self, expr: &syntax::Expr) -> Result<Option<(Slot, &Shape)>, String> {
        match expr {
            syntax::Expr::Name(name) if self.name(name).is_err() => {
                self.slot(name).map(|slot| Some((slot, &self.names[slot].1)))
            }
            _ => Ok(None),
        }
    }

    fn sum(&self, term: &syntax::Expr) -> Result<Expr, String> {
        let repeat = first_name(term, &|name| self.repeated.get(name));
        let (Some((index, rounds)), None) = (repeat, &self.round) else {
            return Err("`sum` adds up the rounds of a `repeat` that has ended above it".into());
        };
        (0..*rounds).try_fold(Expr::Int(0), |total, round| {
            let scope = Scope { round: Some((index.clone(), round)), ..self.clone() };
            Ok(total.op(Op::Add, scope.number(term)?))
        })
    }
}

fn is_version(expr: &syntax::Expr) -> bool {
    matches!(expr, syntax::Expr::Name(name) if name == "net_version")
}

fn item(shape: &Shape) -> &Shape {
    if let Shape::Array(item, _) = shape { item } else { shape }
}

fn first_name<T>(expr: &syntax::Expr, find: &impl Fn(&str) -> Option<T>) -> Option<T> {
    use syntax::Expr as Written;
    let operands: Vec<&Written> = match expr {
        Written::Name(name) => return find(name),
        Written::Number(_) | Written::Is(..) | Written::Field(..) => Vec::new(),
        Written::Not(operand) | Written::Assigned(_, operand) => vec![operand],
        Written::Power(left, right) | Written::Binary(_, left, right) => vec![left, right],
        Written::If { condition, then, otherwise } => vec![condition, then, otherwise],
        Written::Call(_, arguments) => arguments.iter().collect(),
    };
    operands.into_iter().find_map(|operand| first_name(operand, find))
}
