//! What describes a game: classes, structs, enums and tags, as written and in their grammar.
//!
//! None of these words is reserved. Each counts only where no name could have stood.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while1};
use nom::combinator::{opt, value};
use nom::multi::{many_till, separated_list0};
use nom::sequence::{delimited, preceded, terminated};

use super::grammar::{if_condition, plain_type, separator};
use super::token::{Parsed, Stuck, expect, keyword, name, number, place, sign, space};
use super::{CallKind, Description, Form, Item, Line, LineKind, Variable};

pub(super) fn item(input: &str) -> Parsed<'_, Item> {
    alt((alt((class, structure, enumeration)).map(Item::Description), tags)).parse(input)
}

/// A name, or in quotes any text: a Blueprint's names can hold spaces.
fn label(input: &str) -> Parsed<'_, String> {
    alt((name, quoted)).parse(input)
}

fn quoted(input: &str) -> Parsed<'_, String> {
    let text = take_till1(|c: char| c == '"' || c.is_control());
    delimited(tag("\""), text, expect("`\"`", sign("\""))).map(str::to_owned).parse(input)
}

fn braced<'a, T>(
    what: &'static str,
    entry: impl Parser<&'a str, Output = T, Error = Stuck>,
) -> impl Parser<&'a str, Output = Vec<T>, Error = Stuck> {
    let entries = many_till(terminated(expect(what, entry), separator), sign("}"));
    preceded(sign("{"), entries).map(|(entries, _)| entries)
}

fn class(input: &str) -> Parsed<'_, Description> {
    let parent = opt(preceded(sign(":"), expect("the parent class", label)));
    let lines = expect("`{`", braced("a property, an RPC or `}`", line));
    preceded(keyword("class"), (expect("the class's name", label), parent, lines))
        .map(|(name, parent, lines)| Description {
            place: place(input),
            name,
            form: Form::Class { parent },
            lines,
        })
        .parse(input)
}

fn structure(input: &str) -> Parsed<'_, Description> {
    let (rest, name) =
        preceded(keyword("struct"), expect("the struct's name", name)).parse(input)?;
    let (rest, members) = opt(braced("a member or `}`", line)).parse(rest)?;
    let wire_type = |word| preceded((keyword(word), keyword("as")), expect("a type", plain_type));
    let mut own_coding =
        alt((wire_type("sent").map(Form::Sent), wire_type("delta").map(Form::Delta)));
    let (rest, form) = match members {
        Some(_) => opt(own_coding).map(|form| form.unwrap_or(Form::Flattened)).parse(rest)?,
        None => expect("`{`, `sent as` or `delta as`", |i| own_coding.parse(i))(rest)?,
    };
    // With no braces, nothing is known of the members.
    let more = Line { place: place(input), number: None, kind: LineKind::More, condition: None };
    Ok((
        rest,
        Description { place: place(input), name, form, lines: members.unwrap_or(vec![more]) },
    ))
}

fn enumeration(input: &str) -> Parsed<'_, Description> {
    let value = (name, opt(preceded(sign("="), expect("a number", number))));
    let values = expect("`{`", braced("a name or `}`", value));
    preceded(keyword("enum"), (expect("the enum's name", name), values))
        .map(|(name, values)| Description {
            place: place(input),
            name,
            form: Form::Enum(values),
            lines: Vec::new(),
        })
        .parse(input)
}

fn tags(input: &str) -> Parsed<'_, Item> {
    let word = take_while1(|c: char| c.is_alphanumeric() || "._-".contains(c));
    let tag = alt((terminated(word, space).map(str::to_owned), quoted));
    preceded(keyword("tags"), expect("`{`", braced("a tag or `}`", tag)))
        .map(|tags| Item::Tags(place(input), tags))
        .parse(input)
}

fn line(input: &str) -> Parsed<'_, Line> {
    let subobject =
        (keyword("subobject"), label, expect("`:`", sign(":")), expect("a class", label));
    let kind = alt((
        sign("...").map(|_| LineKind::More),
        (keyword("fields"), sign("="), expect("a number", number))
            .map(|(_, _, count)| LineKind::FieldCount(count)),
        subobject.map(|(_, name, _, class)| LineKind::Subobject { name, class }),
        call,
        variable.map(LineKind::Property),
    ));
    (opt(number), kind, if_condition)
        .map(|(number, kind, condition)| Line { place: place(input), number, kind, condition })
        .parse(input)
}

fn call(input: &str) -> Parsed<'_, LineKind> {
    let kind = alt((
        value(CallKind::Client, keyword("client")),
        value(CallKind::Server, keyword("server")),
        value(CallKind::Multicast, keyword("multicast")),
    ));
    let parameters = separated_list0(sign(","), variable);
    let parameters =
        delimited(expect("`(`", sign("(")), parameters, expect("`,` or `)`", sign(")")));
    (kind, label, parameters)
        .map(|(kind, name, parameters)| LineKind::Call { kind, name, parameters })
        .parse(input)
}

fn variable(input: &str) -> Parsed<'_, Variable> {
    let ty = preceded(expect("`:` and a type", sign(":")), expect("a type", plain_type));
    (label, ty, opt(preceded(keyword("cpp"), quoted)))
        .map(|(name, ty, cpp)| Variable { name, ty, cpp })
        .parse(input)
}
