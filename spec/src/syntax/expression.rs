//! The grammar of expressions, loosest binding first.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::combinator::{not, opt, value};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded};

use super::Expr;
use super::token::{Parsed, deeper, expect, fail, keyword, name, number, sign};
use crate::expr::Op;
use crate::limits;

type Level = for<'a> fn(&'a str, usize) -> Parsed<'a, Expr>;

pub(super) fn expression(input: &str, depth: usize) -> Parsed<'_, Expr> {
    let (input, depth) = deeper(input, depth)?;
    let (input, then) = condition(input, depth)?;
    let branches = (
        expect("a condition", |i| condition(i, depth)),
        expect("`else`", keyword("else")),
        expect("a value", |i| expression(i, depth)),
    );
    Ok(match opt(preceded(keyword("if"), branches)).parse(input)? {
        (input, None) => (input, then),
        (input, Some((condition, _, otherwise))) => {
            let condition = condition.into();
            let otherwise = otherwise.into();
            (input, Expr::If { condition, then: then.into(), otherwise })
        }
    })
}

/// An expression with no `if` of its own, so that it can stand between a type's `if` and `else`.
pub(super) fn condition(input: &str, depth: usize) -> Parsed<'_, Expr> {
    chain(input, depth, conjunction, |i| value(Op::Or, keyword("or")).parse(i))
}

fn conjunction(input: &str, depth: usize) -> Parsed<'_, Expr> {
    chain(input, depth, negation, |i| value(Op::And, keyword("and")).parse(i))
}

fn negation(input: &str, depth: usize) -> Parsed<'_, Expr> {
    let Ok((input, _)) = keyword("not")(input) else { return comparison(input, depth) };
    let (input, depth) = deeper(input, depth)?;
    expect("a condition", |i| negation(i, depth)).map(|e| Expr::Not(e.into())).parse(input)
}

fn comparison(input: &str, depth: usize) -> Parsed<'_, Expr> {
    let (input, left) = sum(input, depth)?;
    let Ok((input, op)) = comparator(input) else { return Ok((input, left)) };
    let (input, right) = expect("a value", |i| sum(i, depth))(input)?;
    if comparator(input).is_ok() {
        return fail(input, "comparisons do not chain; join them with `and`".into());
    }
    Ok((input, Expr::Binary(op, left.into(), right.into())))
}

fn comparator(input: &str) -> Parsed<'_, Op> {
    alt((
        value(Op::Eq, sign("==")),
        value(Op::Ne, sign("!=")),
        value(Op::Le, sign("<=")),
        value(Op::Ge, sign(">=")),
        value(Op::Lt, (not(tag("<-")), sign("<"))),
        value(Op::Gt, sign(">")),
    ))
    .parse(input)
}

fn sum(input: &str, depth: usize) -> Parsed<'_, Expr> {
    chain(input, depth, product, |i| {
        alt((value(Op::Add, sign("+")), value(Op::Sub, sign("-")))).parse(i)
    })
}

fn product(input: &str, depth: usize) -> Parsed<'_, Expr> {
    chain(input, depth, power, |i| {
        alt((value(Op::Mul, sign("*")), value(Op::Div, sign("/")), value(Op::Rem, sign("%"))))
            .parse(i)
    })
}

fn power(input: &str, depth: usize) -> Parsed<'_, Expr> {
    if let Ok((input, _)) = sign("-")(input) {
        let (input, depth) = deeper(input, depth)?;
        let (input, operand) = expect("a value", |i| power(i, depth))(input)?;
        return Ok((input, Expr::Binary(Op::Sub, Expr::Number(0).into(), operand.into())));
    }
    let (input, base) = atom(input, depth)?;
    let Ok((input, _)) = sign("^")(input) else { return Ok((input, base)) };
    let (input, exponent) = expect("an exponent", |i| atom(i, depth))(input)?;
    Ok((input, Expr::Power(base.into(), exponent.into())))
}

fn atom(input: &str, depth: usize) -> Parsed<'_, Expr> {
    let inner = expect("a value", |i| expression(i, depth));
    let bracketed = delimited(sign("("), inner, expect("`)`", sign(")")));
    alt((number.map(Expr::Number), bracketed, |i| named(i, depth))).parse(input)
}

fn named(input: &str, depth: usize) -> Parsed<'_, Expr> {
    let (input, word) = name(input)?;
    if let (input, Some(field)) = opt(preceded(tag("."), name)).parse(input)? {
        return Ok((input, Expr::Field(word, field)));
    }
    if let (input, Some(arguments)) = opt(|i| arguments(i, depth)).parse(input)? {
        return Ok((input, Expr::Call(word, arguments)));
    }
    Ok(match opt(preceded(keyword("is"), expect("an alternative's name", name))).parse(input)? {
        (input, Some(alternative)) => (input, Expr::Is(word, alternative)),
        (input, None) => (input, Expr::Name(word)),
    })
}

pub(super) fn arguments(input: &str, depth: usize) -> Parsed<'_, Vec<Expr>> {
    let list = separated_list1(sign(","), expect("a value", |i| expression(i, depth)));
    delimited(sign("("), list, expect("`,` or `)`", sign(")"))).parse(input)
}

/// Operands joined from the left.
fn chain<'a>(
    start: &'a str,
    depth: usize,
    operand: Level,
    mut operator: impl FnMut(&'a str) -> Parsed<'a, Op>,
) -> Parsed<'a, Expr> {
    let (mut input, mut left) = operand(start, depth)?;
    while let Ok((rest, op)) = operator(input) {
        let (rest, right) = expect("a value", |i| operand(i, depth))(rest)?;
        input = rest;
        left = Expr::Binary(op, left.into(), right.into());
        if terms(&left) > limits::TERMS {
            return fail(start, format!("this is past the limit of {} terms", limits::TERMS));
        }
    }
    Ok((input, left))
}

fn terms(expr: &Expr) -> usize {
    1 + match expr {
        Expr::Number(_) | Expr::Name(_) | Expr::Is(..) | Expr::Field(..) => 0,
        Expr::Not(operand) | Expr::Assigned(_, operand) => terms(operand),
        Expr::Power(left, right) | Expr::Binary(_, left, right) => terms(left) + terms(right),
        Expr::If { condition, then, otherwise } => {
            terms(condition) + terms(then) + terms(otherwise)
        }
        Expr::Call(_, arguments) => arguments.iter().map(terms).sum(),
    }
}
