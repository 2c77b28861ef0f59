//! Checks the type of one field, and works out its shape.

use std::sync::Arc;

use super::list::{optional, sized};
use super::scope::{Scope, check_underscores, folded};
use crate::decl::{Coding, Decl, Kind, Otherwise, Type};
use crate::error::suggestion;
use crate::expr::{Expr, Slot};
use crate::limits;
use crate::measure::measure_use;
use crate::names::camel_case;
use crate::range::Range;
use crate::shape::{Group, Part, Precision, Shape};
use crate::syntax;

const BUILT_IN: [&str; 11] =
    ["flag", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f32", "f64"];

/// What people who have just left C++ will type, and what they mean.
const FROM_CPP: [(&str, &str); 6] = [
    ("bool", "flag"),
    ("float", "f32"),
    ("double", "f64"),
    ("int", "i32"),
    ("FVector", "NetQuantize"),
    ("FRotator", "Rotator(16)"),
];

impl Scope<'_> {
    pub fn ty(&self, ty: &syntax::Type) -> Result<Type, String> {
        match ty {
            syntax::Type::Named(name, arguments) => {
                self.whole_subject(name).map_or_else(|| self.named(name, arguments), Ok)
            }
            syntax::Type::Generic(template, subject, arguments) => {
                self.declared_type(&self.instance(template, subject)?, arguments)
            }
            syntax::Type::Property(subject, key) => self.property(subject, key),
            syntax::Type::Repeated(item, count) => self.repeated(self.ty(item)?, count.as_ref()),
            syntax::Type::Until(item, field, last) => self.until(self.ty(item)?, field, last),
            syntax::Type::Sized(inner, length) => sized(self.ty(inner)?, self.ty(length)?),
            syntax::Type::Optional(inner) => optional(self.ty(inner)?),
            syntax::Type::If(then, condition, otherwise) => {
                self.conditional(then, self.number(condition)?, otherwise)
            }
            syntax::Type::OneOf(alternatives) => self.one_of(alternatives),
            syntax::Type::Meant(inner, name, arguments) => {
                let inner = self.ty(inner)?;
                let meaning = self.meaning(name, arguments, &inner)?;
                Ok(Type { shape: inner.shape.clone(), kind: Kind::Meant(meaning, inner.into()) })
            }
        }
    }

    fn named(&self, name: &str, arguments: &[syntax::Expr]) -> Result<Type, String> {
        let float =
            |precision| Type { kind: Kind::Float(precision), shape: Shape::Float(precision) };
        let (word, digits) = name.split_at(name.trim_end_matches(char::is_numeric).len());
        let coding = match word {
            "u" => Some(Coding::Unsigned),
            "i" => Some(Coding::Signed),
            "biased" => Some(Coding::Biased),
            _ => None,
        };
        match (name, coding, digits.parse(), arguments) {
            ("flag", _, _, []) => Ok(Type { kind: Kind::Flag, shape: Shape::Flag }),
            ("f32", _, _, []) => Ok(float(Precision::Single)),
            ("f64", _, _, []) => Ok(float(Precision::Double)),
            (_, Some(coding), Ok(width), []) => self.int(coding, &syntax::Expr::Number(width)),
            (_, Some(coding), _, [width]) if digits.is_empty() => self.int(coding, width),
            (_, Some(_), ..) => {
                Err(format!("`{name}` needs one width, as in `{word}8` or `{word}(bits)`"))
            }
            _ => match self.schema.find(name) {
                Some(decl) => self.declared_type(decl, arguments),
                None => Err(self.unknown_type(name)),
            },
        }
    }

    fn unknown_type(&self, name: &str) -> String {
        let sized = name.trim_end_matches("_t").replace("uint", "u").replace("int", "i");
        let from_cpp = FROM_CPP.iter().find(|(cpp, _)| *cpp == name).map(|(_, ours)| *ours);
        let hint = match from_cpp.or_else(|| BUILT_IN.into_iter().find(|&ours| ours == sized)) {
            Some(ours) if ours == name => return format!("`{name}` takes no arguments"),
            Some(ours) => format!("; did you mean `{ours}`?"),
            None => {
                let checked = self.schema.decls.iter().map(|decl| &decl.written);
                let known = checked.chain(self.schema.claimed.values()).map(String::as_str);
                let unprefixed = name.strip_prefix("FVector_").unwrap_or(name);
                suggestion(unprefixed, known.chain(BUILT_IN))
            }
        };
        format!("`{name}` is not a type{hint}")
    }

    fn int(&self, coding: Coding, width: &syntax::Expr) -> Result<Type, String> {
        let (width, range) = self.ranged(width)?;
        let allowed = Range::new((coding != Coding::Unsigned).into(), 64);
        if !allowed.covers(range) {
            return Err(format!("a width must be {allowed} bits, but this one can be {range}"));
        }
        Ok(Type { kind: Kind::Int(coding, width), shape: Shape::Int(coding.range(range.most)) })
    }

    fn declared_type(&self, decl: &Arc<Decl>, arguments: &[syntax::Expr]) -> Result<Type, String> {
        let name = &decl.written;
        if arguments.len() != decl.params.len() {
            return Err(format!("`{name}` is written `{}`", decl.signature()));
        }
        let mut checked = Vec::new();
        for (index, (argument, param)) in arguments.iter().zip(&decl.params).enumerate() {
            let (argument, range) = self.ranged(argument)?;
            if !param.range.covers(range) {
                let allowed = param.range;
                let param = &param.name;
                let verb = if range.single().is_some() { "is" } else { "can be" };
                return Err(format!(
                    "`{name}` takes {param} from {allowed}, but it {verb} {range}"
                ));
            }
            if decl.has_meaning && shapes_fields(decl, 1 + index) && !self.is_fixed(&argument) {
                return Err(format!(
                    "`{name}` declares a meaning, so its arguments cannot come from the bits; \
                     choose between fixed ones with `one of`"
                ));
            }
            checked.push(argument);
        }
        let shape = match &decl.shape {
            Shape::Int(_) => Shape::Int(measure_use(decl, &checked, &self.ranges)?.value),
            shape => shape.clone(),
        };
        Ok(Type { kind: Kind::Named(decl.clone(), checked), shape })
    }

    pub fn conditional(
        &self,
        then: &syntax::Type,
        condition: Expr,
        otherwise: &syntax::Otherwise,
    ) -> Result<Type, String> {
        let then = self.assuming(&condition, true).ty(then)?;
        let other = match otherwise {
            syntax::Otherwise::Absent if matches!(then.shape, Shape::Optional(_)) => {
                return Err("this type may already be absent, so its `if` needs an `else`".into());
            }
            syntax::Otherwise::Absent => {
                let shape = Shape::Optional(then.shape.clone().into());
                return Ok(Type {
                    kind: Kind::If(condition, then.into(), Otherwise::Absent),
                    shape,
                });
            }
            syntax::Otherwise::Number(number) => return or_number(condition, then, *number),
            syntax::Otherwise::Type(other) => self.assuming(&condition, false).ty(other)?,
        };
        let plain = !then.has_meaning() && !other.has_meaning();
        let fixed = self.is_fixed(&condition);
        let stands_in = |plain: &Shape, choice: &Shape| match choice {
            Shape::Choice(choice) => fixed && plain.is_stored_as(&choice.parts[0].shape),
            _ => false,
        };
        let as_first = |plain: Type, shape: &Shape| Type {
            kind: Kind::AsFirst(plain.into()),
            shape: shape.clone(),
        };
        let (shape, then, other) = match join(&then.shape, &other.shape) {
            Some(shape) if fixed || plain => (shape, then, other),
            _ if stands_in(&other.shape, &then.shape) => {
                let other = as_first(other, &then.shape);
                (then.shape.clone(), then, other)
            }
            _ if stands_in(&then.shape, &other.shape) => {
                (other.shape.clone(), as_first(then, &other.shape), other)
            }
            _ => return Err("the two sides of `else` give unlike values; use `one of`".into()),
        };
        Ok(Type { kind: Kind::If(condition, then.into(), Otherwise::Type(other.into())), shape })
    }

    fn one_of(&self, alternatives: &[syntax::Alternative]) -> Result<Type, String> {
        if !(1..=limits::MEMBERS).contains(&alternatives.len()) {
            return Err(format!("`one of` takes 1 to {} alternatives", limits::MEMBERS));
        }
        let mut scope = self.clone();
        let mut parts = Vec::<Part>::new();
        let mut checked = Vec::new();
        for (index, alternative) in alternatives.iter().enumerate() {
            let name = &alternative.name;
            self.blame.set(Some(alternative.place));
            check_underscores(name)?;
            if camel_case(name) == "Self"
                || parts.iter().any(|part| folded(&part.name) == folded(name))
            {
                return Err(format!("`{name}` is already taken"));
            }
            let condition = match (&alternative.condition, index + 1 == alternatives.len()) {
                (Some(condition), false) => scope.number(condition)?,
                (None, true) => Expr::TRUE,
                (None, false) => return Err(format!("`{name}` needs an `if`, as it is not last")),
                (Some(_), true) => {
                    return Err(format!(
                        "`{name}` is last, so it takes all other cases: drop its `if`"
                    ));
                }
            };
            let ty = scope.assuming(&condition, true).ty(&alternative.ty)?;
            scope = scope.assuming(&condition, false);
            let comment = self.source.map(|s| s.comment(alternative.place)).unwrap_or_default();
            parts.push(Part { name: name.clone(), comment, shape: ty.shape.clone() });
            checked.push((condition, ty));
        }
        self.blame.set(None);
        let shape = Shape::Choice(Group { name: self.choice_name.clone(), parts }.into());
        Ok(Type { kind: Kind::OneOf(checked), shape })
    }
}

/// Whether a parameter has a say in any field's type or meaning, and not only in rules.
fn shapes_fields(decl: &Decl, parameter: Slot) -> bool {
    let has_settings = |ty: &Type| matches!(ty.kind, Kind::Meant(..));
    decl.types()
        .any(|ty| ty.slots().contains(&parameter) || ty.parts().into_iter().any(has_settings))
}

/// `then if condition else number`.
pub(super) fn or_number(condition: Expr, then: Type, number: i128) -> Result<Type, String> {
    let shape = match &then.shape {
        Shape::Flag if Range::FLAG.holds(number) => Some(Shape::Flag),
        shape => join(shape, &Shape::Int(Range::only(number))),
    };
    let shape = shape.ok_or_else(|| {
        format!("`{number}` is not a value of this type; for an optional field, drop the `else`")
    })?;
    Ok(Type { kind: Kind::If(condition, then.into(), Otherwise::Number(number)), shape })
}

/// The one shape that holds the values of two.
fn join(a: &Shape, b: &Shape) -> Option<Shape> {
    match (a, b) {
        (Shape::Int(a), Shape::Int(b)) => a.join(*b).storage().map(|_| Shape::Int(a.join(*b))),
        _ if !a.is_stored_as(b) => None,
        (Shape::Array(a, len), Shape::Array(b, _)) => Some(Shape::Array(join(a, b)?.into(), *len)),
        (Shape::List(a), Shape::List(b)) => Some(Shape::List(join(a, b)?.into())),
        (Shape::Optional(a), Shape::Optional(b)) => Some(Shape::Optional(join(a, b)?.into())),
        _ => Some(a.clone()),
    }
}
