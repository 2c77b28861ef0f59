//! Words, numbers and signs. Each parser skips the space and comments that follow it.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while, take_while1};
use nom::character::complete::{digit1, hex_digit1, multispace1, satisfy};
use nom::combinator::{not, recognize, verify};
use nom::error::{ErrorKind, ParseError};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};
use nom::{Err, Parser};

use super::Place;
use crate::limits;

const KEYWORDS: [&str; 13] =
    ["and", "as", "else", "if", "is", "let", "not", "of", "one", "or", "repeat", "where", "while"];

pub(super) type Parsed<'a, T> = nom::IResult<&'a str, T, Stuck>;

/// Where parsing stopped and, once a parser is sure of what belongs there, why.
#[derive(Debug)]
pub(crate) struct Stuck {
    pub place: Place,
    pub message: String,
}

impl ParseError<&str> for Stuck {
    fn from_error_kind(input: &str, _: ErrorKind) -> Self {
        Self { place: place(input), message: String::new() }
    }

    fn append(_: &str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub(super) fn place(input: &str) -> Place {
    Place(input.len())
}

pub(super) fn fail<T>(input: &str, message: String) -> Parsed<'_, T> {
    Err(Err::Failure(Stuck { place: place(input), message }))
}

/// Commits to `parser`: if it does not match, the schema is wrong here.
pub(super) fn expect<'a, T>(
    what: &'static str,
    mut parser: impl Parser<&'a str, Output = T, Error = Stuck>,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| match parser.parse(input) {
        Err(Err::Error(_)) => fail(input, format!("expected {what}, found {}", describe(input))),
        other => other,
    }
}

fn describe(input: &str) -> String {
    let word: String = input.chars().take_while(|&c| in_word(c)).take(40).collect();
    match input.chars().next() {
        None => "the end".to_owned(),
        Some(sign) if word.is_empty() => format!("`{}`", sign.escape_debug()),
        Some(_) => format!("`{word}`"),
    }
}

/// One level further into brackets, refused before the stack is at risk.
pub(super) fn deeper(input: &str, depth: usize) -> Parsed<'_, usize> {
    if depth >= limits::NESTING {
        return fail(input, format!("this nests deeper than the limit of {}", limits::NESTING));
    }
    Ok((input, depth + 1))
}

pub(super) fn space(input: &str) -> Parsed<'_, usize> {
    many0_count(alt((multispace1, preceded(tag("#"), take_till(|c| c == '\n'))))).parse(input)
}

fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn sign<'a>(text: &'static str) -> impl FnMut(&'a str) -> Parsed<'a, &'a str> {
    move |input| terminated(tag(text), space).parse(input)
}

pub(super) fn keyword<'a>(text: &'static str) -> impl FnMut(&'a str) -> Parsed<'a, &'a str> {
    move |input| terminated(tag(text), (not(satisfy(in_word)), space)).parse(input)
}

pub(super) fn name(input: &str) -> Parsed<'_, String> {
    let word = recognize((satisfy(|c| c.is_ascii_alphabetic()), take_while(in_word)));
    let name = verify(word, |word: &str| !KEYWORDS.contains(&word));
    terminated(name, space).map(str::to_owned).parse(input)
}

pub(super) fn clause_id(input: &str) -> Parsed<'_, String> {
    terminated(take_while1(|c| in_word(c) || c == '.' || c == '-'), space)
        .map(str::to_owned)
        .parse(input)
}

/// A number with a point, as its digits over a power of ten.
pub(super) fn decimal(input: &str) -> Parsed<'_, (i128, i128)> {
    let (rest, (whole, _, fraction)) = (digit1, tag("."), digit1).parse(input)?;
    let digits = format!("{whole}{fraction}").parse::<u32>();
    match (digits, 10u32.checked_pow(fraction.len() as u32)) {
        (Ok(digits), Some(over)) => Ok((space(rest)?.0, (digits.into(), over.into()))),
        _ => fail(input, "this number has too many digits".into()),
    }
}

pub(super) fn number(input: &str) -> Parsed<'_, i128> {
    let hex = preceded(tag("0x"), hex_digit1).map(|digits| (digits, 16));
    let (rest, (digits, radix)) = alt((hex, digit1.map(|digits| (digits, 10)))).parse(input)?;
    if rest.starts_with('.') && !rest.starts_with("..") {
        return fail(input, "numbers in a schema are whole; scale a field with `as fixed`".into());
    }
    match i128::from_str_radix(digits, radix) {
        Ok(number) if number >> limits::MAGNITUDE_BITS == 0 => Ok((space(rest)?.0, number)),
        _ => fail(input, format!("this number is past the limit of 2^{}", limits::MAGNITUDE_BITS)),
    }
}
