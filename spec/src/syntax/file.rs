//! The grammar of a whole file.

use nom::branch::alt;
use nom::combinator::eof;
use nom::multi::many_till;
use nom::sequence::{preceded, terminated};
use nom::{Finish, Parser};

use super::grammar::{definition, type_decl, value};
use super::token::{Parsed, Stuck, expect, keyword, name, number, place, sign, space};
use super::{Item, class};

pub(crate) fn parse(text: &str) -> Result<Vec<Item>, Stuck> {
    let items = many_till(expect("a type such as `Name = { ... }`", item), eof);
    preceded(space, items).parse(text).finish().map(|(_, (items, _))| items)
}

fn item(input: &str) -> Parsed<'_, Item> {
    let at = place(input);
    alt((
        preceded(keyword("format"), expect("a number", number)).map(|n| Item::Format(at, n)),
        preceded(keyword("replace"), expect("a type, a class or a constant", replacement))
            .map(|item| Item::Replace(at, item.into())),
        definition.map(|(name, value)| Item::Constant(at, name, value)),
        class::item,
        type_decl.map(Item::Type),
    ))
    .parse(input)
}

fn replacement(input: &str) -> Parsed<'_, Item> {
    let at = place(input);
    if input.starts_with(|c: char| c.is_ascii_uppercase()) {
        return type_decl.map(Item::Type).parse(input);
    }
    let constant = alt((definition, (terminated(name, sign("=")), value)));
    alt((class::item, constant.map(|(name, value)| Item::Constant(at, name, value)))).parse(input)
}
