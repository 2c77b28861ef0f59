//! C++ text to tokens, without comments, directives, or code that a packaged game lacks.

use nom::branch::alt;
use nom::bytes::complete::{tag, take, take_till, take_until, take_while, take_while1};
use nom::character::complete::{multispace1, none_of};
use nom::combinator::{opt, recognize, rest};
use nom::multi::many0_count;
use nom::{IResult, Parser};

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub line: usize,
    /// It is under an `#if` whose outcome is not known.
    pub is_conditional: bool,
}

pub(crate) type Tokens<'a> = &'a [Token<'a>];

impl Token<'_> {
    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && self.text.chars().all(in_word)
    }
}

/// Conditions whose value is the same in every packaged game, as Unreal's header tool sees it.
const KNOWN_CONDITIONS: [(&str, bool); 5] = [
    ("0", false),
    ("1", true),
    ("CPP", false),
    ("WITH_EDITOR", false),
    ("WITH_EDITORONLY_DATA", false),
];

/// The state of one `#if`, with those around it.
#[derive(Clone, Copy)]
struct Branch {
    is_read: bool,
    /// A later `#else` is to be skipped.
    is_settled: bool,
    is_conditional: bool,
}

const OUTERMOST: Branch = Branch { is_read: true, is_settled: true, is_conditional: false };

pub(crate) fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut branches = Vec::new();
    let mut line = 1;
    while let Ok((after, piece)) = piece(text) {
        let Branch { is_read, is_conditional, .. } = *branches.last().unwrap_or(&OUTERMOST);
        let is_blank =
            piece.trim().is_empty() || piece.starts_with("//") || piece.starts_with("/*");
        if let Some(directive) = piece.strip_prefix('#') {
            follow(directive, &mut branches);
        } else if is_read && !is_blank {
            tokens.push(Token { text: piece, line, is_conditional });
        }
        line += piece.matches('\n').count();
        text = after;
    }
    tokens
}

/// Of a condition that is not known, the first branch is read.
fn follow(directive: &str, branches: &mut Vec<Branch>) {
    let directive = directive.split('/').next().unwrap_or_default().trim();
    let (word, condition) =
        directive.split_at(directive.find(|c| !in_word(c)).unwrap_or(directive.len()));
    let earlier = match word {
        "if" | "ifdef" | "ifndef" => None,
        "elif" | "else" | "endif" => branches.pop(),
        _ => return,
    };
    let value = match word {
        "endif" => return,
        "else" => Some(true),
        // An include guard is the usual `#ifndef`.
        "ifndef" if branches.is_empty() => Some(true),
        _ => known_value(condition),
    };
    let outer = *branches.last().unwrap_or(&OUTERMOST);
    let was_settled = earlier.is_some_and(|earlier| earlier.is_settled);
    branches.push(Branch {
        is_read: outer.is_read && !was_settled && value != Some(false),
        is_settled: was_settled || value != Some(false),
        is_conditional: outer.is_conditional || value.is_none(),
    });
}

fn known_value(condition: &str) -> Option<bool> {
    let condition = condition.trim().trim_start_matches('(').trim_end_matches(')');
    let name = condition.strip_prefix('!').unwrap_or(condition);
    let (_, value) = KNOWN_CONDITIONS.iter().find(|(known, _)| *known == name.trim())?;
    Some(*value == (name == condition))
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The next token, comment, directive or run of space. It fails only at the end.
fn piece(input: &str) -> IResult<&str, &str> {
    let line_comment = recognize((tag("//"), take_till(|c| c == '\n')));
    let comment = recognize((tag("/*"), through("*/")));
    let raw_string = recognize((tag("R\"("), through(")\"")));
    let directive = recognize((tag("#"), many0_count(alt((escape, recognize(comment_or_char))))));
    let number = recognize((
        take_while1(|c: char| c.is_ascii_digit()),
        take_while(|c| in_word(c) || c == '\''),
    ));
    alt((
        multispace1,
        line_comment,
        comment,
        raw_string,
        directive,
        quoted("\"", "\"\n"),
        quoted("'", "'\n"),
        number,
        take_while1(in_word),
        tag("::"),
        take(1usize),
    ))
    .parse(input)
}

/// Within a directive, where only a comment can hold a line break.
fn comment_or_char(input: &str) -> IResult<&str, &str> {
    let line_comment = recognize((tag("//"), take_till(|c| c == '\n')));
    let comment = recognize((tag("/*"), through("*/")));
    alt((line_comment, comment, quoted("\"", "\"\n"), recognize(none_of("\n")))).parse(input)
}

fn escape(input: &str) -> IResult<&str, &str> {
    recognize((tag("\\"), take(1usize))).parse(input)
}

/// Up to and including `end`, or all that is left.
fn through<'a>(end: &'static str) -> impl FnMut(&'a str) -> IResult<&'a str, &'a str> {
    move |input| alt((recognize((take_until(end), tag(end))), rest)).parse(input)
}

/// A literal. One that is not closed ends with its line.
fn quoted<'a>(
    quote: &'static str,
    ends: &'static str,
) -> impl FnMut(&'a str) -> IResult<&'a str, &'a str> {
    move |input| {
        let characters = many0_count(alt((escape, recognize(none_of(ends)))));
        recognize((tag(quote), characters, opt(tag(quote)))).parse(input)
    }
}

/// Whether the tokens start with these texts.
pub(crate) fn starts_with(tokens: Tokens<'_>, texts: &[&str]) -> bool {
    tokens.len() >= texts.len() && tokens.iter().zip(texts).all(|(token, text)| token.text == *text)
}

/// Splits before the first of `ends` that is outside all brackets, or else at the end.
pub(crate) fn split_at_any<'a>(tokens: Tokens<'a>, ends: &[&str]) -> (Tokens<'a>, Tokens<'a>) {
    let mut depth = 0usize;
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            text if depth == 0 && ends.contains(&text) => return tokens.split_at(index),
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    (tokens, &[])
}

/// What is inside the bracket that the tokens start with, and what follows its end.
pub(crate) fn bracketed(tokens: Tokens<'_>) -> (Tokens<'_>, Tokens<'_>) {
    let (inside, after) = split_at_any(skip_one(tokens), &[")", "]", "}"]);
    (inside, skip_one(after))
}

/// The parts of a list, between the commas that are outside all brackets.
pub(crate) fn comma_separated(mut tokens: Tokens<'_>) -> Vec<Tokens<'_>> {
    let mut parts = Vec::new();
    while !tokens.is_empty() {
        let (part, after) = split_at_any(tokens, &[","]);
        parts.push(part);
        tokens = skip_one(after);
    }
    parts
}

pub(crate) fn skip_one(tokens: Tokens<'_>) -> Tokens<'_> {
    tokens.get(1..).unwrap_or_default()
}
