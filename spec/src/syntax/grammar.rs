//! The grammar of declarations and types.

use nom::branch::alt;
use nom::combinator::{eof, not, opt, peek, verify};
use nom::multi::{many_till, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{Finish, Parser};

use super::expression::{arguments, condition, expression};
use super::token::{
    Parsed, Stuck, clause_id, decimal, deeper, expect, keyword, name, number, place, sign, space,
};
use super::{
    Alternative, Body, Entry, Expr, Member, Otherwise, Param, Repeat, Role, Type, TypeDecl,
};
use crate::limits;

/// A type on its own, as a command line names it.
pub(crate) fn parse_type(text: &str) -> Result<Type, Stuck> {
    let ty = expect("a type", |i| full_type(i, 0));
    delimited(space, ty, expect("the end", eof)).parse(text).finish().map(|(_, ty)| ty)
}

pub(super) fn definition(input: &str) -> Parsed<'_, (String, Expr)> {
    let name = terminated(expect("a name", name), expect("`=`", sign("=")));
    preceded(keyword("let"), (name, value)).parse(input)
}

pub(super) fn value(input: &str) -> Parsed<'_, Expr> {
    expect("a value", |i| expression(i, 0))(input)
}

pub(super) fn type_decl(input: &str) -> Parsed<'_, TypeDecl> {
    let at = place(input);
    let params = separated_list1(sign(","), param);
    let params = opt(delimited(sign("("), params, expect("`,` or `)`", sign(")"))));
    let deepest =
        expect("a depth, as in `up to 16 deep`", (keyword("to"), number, keyword("deep")));
    let deepest = opt(preceded(keyword("up"), deepest).map(|(_, deepest, _)| deepest));
    let members = (opt(name), sign("{"), many_till(entry, sign("}")))
        .map(|(result, _, (members, _))| Body::Members { result, members });
    let alias = (|i| full_type(i, 0)).map(Body::Alias);
    let subject = opt(delimited(sign("<"), name, expect("`>`", sign(">"))));
    (
        name,
        subject,
        params,
        deepest,
        expect("`=`", sign("=")),
        expect("`{` or a type", alt((members, alias))),
    )
        .map(|(name, subject, params, deepest, _, body)| {
            let params = params.unwrap_or_default();
            TypeDecl { place: at, name, subject, params, deepest, body }
        })
        .parse(input)
}

fn param(input: &str) -> Parsed<'_, Param> {
    let colon = expect("the parameter's range, as in `bits: 1..16`", sign(":"));
    (expect("a parameter's name", name), colon, value, expect("`..`", sign("..")), value)
        .map(|(name, _, least, _, most)| Param { name, least, most })
        .parse(input)
}

fn entry(input: &str) -> Parsed<'_, Entry> {
    alt((repeat.map(Entry::Repeat), member.map(Entry::Member))).parse(input)
}

fn repeat(input: &str) -> Parsed<'_, Repeat> {
    let at = place(input);
    let up_to = expect("`up to` and the most rounds", (keyword("up"), keyword("to"), number));
    let again = preceded(expect("`while`", keyword("while")), value);
    let body = preceded(expect("`{`", sign("{")), many_till(member, sign("}")));
    preceded(keyword("repeat"), (expect("a name for the round", name), up_to, again, body))
        .map(|(index, (_, _, rounds), again, (members, _))| Repeat {
            place: at,
            index,
            rounds,
            again,
            members,
        })
        .parse(input)
}

fn member(input: &str) -> Parsed<'_, Member> {
    let at = place(input);
    let field = (labelled_type(0, full_type), opt(preceded(sign("<-"), value)))
        .map(|((name, ty), written)| (name, Role::Field { ty, written }));
    let definition = definition.map(|(name, value)| (name, Role::Let(value)));
    let rule = opt(preceded(keyword("where"), value));
    let clause = opt(preceded(sign("@"), expect("a clause id", clause_id)));
    (expect("a field or `}`", alt((definition, field))), rule, clause, separator)
        .map(|((name, role), rule, clause, _)| Member { place: at, name, role, rule, clause })
        .parse(input)
}

/// Not needed, but people who have just left C++ will type one.
pub(super) fn separator(input: &str) -> Parsed<'_, Option<&str>> {
    opt(alt((sign(","), sign(";")))).parse(input)
}

fn labelled_type<'a>(
    depth: usize,
    ty: for<'b> fn(&'b str, usize) -> Parsed<'b, Type>,
) -> impl Parser<&'a str, Output = (String, Type), Error = Stuck> {
    // A name before a colon is the next field: this one has no type.
    let ty = preceded(not((name, sign(":"))), move |i| ty(i, depth));
    (name, preceded(expect("`:` and a type", sign(":")), expect("a type", ty)))
}

fn full_type(input: &str, depth: usize) -> Parsed<'_, Type> {
    let (input, ty) = conditional(input, depth)?;
    with_meaning(input, ty)
}

/// A type with no condition.
pub(super) fn plain_type(input: &str) -> Parsed<'_, Type> {
    let (input, ty) = repeated(input, 0)?;
    with_meaning(input, ty)
}

/// A meaning, and then perhaps `as private`.
fn with_meaning(input: &str, ty: Type) -> Parsed<'_, Type> {
    let (input, Some((name, settings))) = opt(meaning).parse(input)? else {
        return Ok((input, ty));
    };
    let ty = Type::Meant(ty.into(), name, settings);
    let (input, ty) = match opt(meaning).parse(input)? {
        (input, Some((name, settings))) => (input, Type::Meant(ty.into(), name, settings)),
        (input, None) => (input, ty),
    };
    Ok(match opt(length).parse(input)? {
        (input, Some(length)) => (input, Type::Sized(ty.into(), length.into())),
        (input, None) => (input, ty),
    })
}

fn meaning(input: &str) -> Parsed<'_, (String, Vec<Expr>)> {
    let (input, meaning) = preceded(keyword("as"), expect("a meaning", name)).parse(input)?;
    let assigned = (name, sign("="), not(sign("=")), value)
        .map(|(name, _, _, value)| Expr::Assigned(name, value.into()));
    let list = separated_list1(sign(","), alt((assigned, value)));
    // `fixed(2.55)` is short for `fixed(255, 100)`.
    let fraction = verify(decimal, |_| meaning == "fixed")
        .map(|(digits, over)| vec![Expr::Number(digits), Expr::Number(over)]);
    let settings = delimited(sign("("), alt((fraction, list)), expect("`,` or `)`", sign(")")));
    let (input, settings) = opt(settings).parse(input)?;
    Ok((input, (meaning, settings.unwrap_or_default())))
}

fn conditional(input: &str, depth: usize) -> Parsed<'_, Type> {
    let (input, depth) = deeper(input, depth)?;
    let (input, ty) = alt((|i| one_of(i, depth), |i| repeated(i, depth))).parse(input)?;
    let (input, Some(condition)) = if_condition(input)? else { return Ok((input, ty)) };
    let otherwise = alt((
        number.map(Otherwise::Number),
        preceded(sign("-"), number).map(|n| Otherwise::Number(-n)),
        (|i| conditional(i, depth)).map(|ty| Otherwise::Type(ty.into())),
    ));
    let (input, otherwise) =
        opt(preceded(keyword("else"), expect("a number or a type", otherwise))).parse(input)?;
    Ok((input, Type::If(ty.into(), condition, otherwise.unwrap_or(Otherwise::Absent))))
}

pub(super) fn if_condition(input: &str) -> Parsed<'_, Option<Expr>> {
    opt(preceded(keyword("if"), expect("a condition", |i| condition(i, 0)))).parse(input)
}

fn one_of(input: &str, depth: usize) -> Parsed<'_, Type> {
    let opening = (keyword("one"), expect("`of {`", (keyword("of"), sign("{"))));
    let alternative = expect("an alternative or `}`", |i| alternative(i, depth));
    preceded(opening, many_till(alternative, sign("}")))
        .map(|(alternatives, _)| Type::OneOf(alternatives))
        .parse(input)
}

fn alternative(input: &str, depth: usize) -> Parsed<'_, Alternative> {
    let at = place(input);
    let (input, (name, ty)) = labelled_type(depth, repeated).parse(input)?;
    let (input, condition) = if_condition(input)?;
    let (input, ty) = with_meaning(input, ty)?;
    Ok((separator(input)?.0, Alternative { place: at, name, ty, condition }))
}

/// A named type with whatever wraps it: `optional` before it, and counts and lengths after it.
fn repeated(input: &str, mut depth: usize) -> Parsed<'_, Type> {
    if let Ok((input, _)) = keyword("optional")(input) {
        let (input, depth) = deeper(input, depth)?;
        let inner = preceded(not((name, sign(":"))), |i| repeated(i, depth));
        return expect("a type", inner).map(|ty| Type::Optional(ty.into())).parse(input);
    }
    let (mut input, mut ty) = alt((property, |i| named(i, depth))).parse(input)?;
    loop {
        (input, ty) = if let (after, Some(length)) = opt(length).parse(input)? {
            (after, Type::Sized(ty.into(), length.into()))
        } else if let (after, Some((field, last))) = opt(until).parse(input)? {
            (after, Type::Until(ty.into(), field, last))
        } else if let (after, Some(count)) = opt(count).parse(input)? {
            (after, Type::Repeated(ty.into(), count))
        } else {
            return Ok((input, ty));
        };
        depth = deeper(input, depth)?.1;
    }
}

fn named(input: &str, depth: usize) -> Parsed<'_, Type> {
    let inner = |input| {
        let (input, depth) = deeper(input, depth)?;
        let (input, ty) = expect("a type", |i| repeated(i, depth))(input)?;
        with_meaning(input, ty)
    };
    let inner = opt(delimited((not(sign("<-")), sign("<")), inner, expect("`>`", sign(">"))));
    (name, inner, opt(|i| arguments(i, 0)))
        .map(|(name, inner, arguments)| match inner {
            Some(inner) => Type::Generic(name, inner.into(), arguments.unwrap_or_default()),
            None => Type::Named(name, arguments.unwrap_or_default()),
        })
        .parse(input)
}

fn property(input: &str) -> Parsed<'_, Type> {
    let key = preceded(expect("`at`", keyword("at")), value);
    preceded((keyword("property"), keyword("of")), (expect("a class", name), key))
        .map(|(subject, key)| Type::Property(subject, key))
        .parse(input)
}

/// The type of a length is never generic, so it is parsed with no depth to spare.
fn length(input: &str) -> Parsed<'_, Type> {
    let ty = expect(
        "the type of the length",
        preceded(not((name, sign(":"))), |i| named(i, limits::NESTING)),
    );
    preceded((keyword("sized"), keyword("by")), ty).parse(input)
}

fn until(input: &str) -> Parsed<'_, (String, Expr)> {
    let last = preceded(expect("`==` and the value that ends the list", sign("==")), value);
    delimited((sign("["), keyword("until")), (name, last), expect("`]`", sign("]"))).parse(input)
}

fn count(input: &str) -> Parsed<'_, Option<Expr>> {
    let rest = (keyword("rest"), peek(sign("]"))).map(|_| None);
    delimited(sign("["), alt((rest, value.map(Some))), expect("`]`", sign("]"))).parse(input)
}
