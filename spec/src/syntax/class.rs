//! What describes a game: classes, structs, enums and tags, as written and in their grammar.
//!
//! None of these words is reserved. Each counts only where no name could have stood.

use std::sync::Arc;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while1};
use nom::combinator::{not, opt, value};
use nom::multi::{many_till, separated_list0};
use nom::sequence::{delimited, preceded, terminated};

use super::expression::condition;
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

/// The entries in braces. Each in a `when` takes that condition too.
fn lines<'a>(what: &'static str) -> impl Parser<&'a str, Output = Vec<Line>, Error = Stuck> {
    let group =
        (keyword("when"), not(sign(":")), |i| condition(i, 0), expect("`{`", braced(what, line)));
    let group = group.map(|(_, (), condition, mut lines)| {
        let condition = Arc::new(condition);
        lines.iter_mut().for_each(|line| line.conditions.push(condition.clone()));
        lines
    });
    let groups = braced(what, alt((group, line.map(|line| vec![line]))));
    groups.map(|groups| groups.into_iter().flatten().collect())
}

fn class(input: &str) -> Parsed<'_, Description> {
    let parent = opt(preceded(sign(":"), expect("the parent class", label)));
    let lines = expect("`{`", lines("a property, an RPC or `}`"));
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
    let (rest, parent) =
        opt(preceded(sign(":"), expect("the parent struct", label))).parse(rest)?;
    let (rest, members) = opt(lines("a member or `}`")).parse(rest)?;
    let wire_type = |word| preceded((keyword(word), keyword("as")), expect("a type", plain_type));
    let mut own_coding =
        alt((wire_type("sent").map(Form::Sent), wire_type("delta").map(Form::Delta)));
    let (rest, form) = match members {
        Some(_) => opt(own_coding).map(|form| form.unwrap_or(Form::Flattened)).parse(rest)?,
        None => expect("`{`, `sent as` or `delta as`", |i| own_coding.parse(i))(rest)?,
    };
    let implied = |kind| Line { place: place(input), number: None, kind, conditions: Vec::new() };
    // With no braces, nothing is known of the members.
    let members = members.unwrap_or_else(|| vec![implied(LineKind::More)]);
    let lines = parent.map(LineKind::Parent).map(implied).into_iter().chain(members).collect();
    Ok((rest, Description { place: place(input), name, form, lines }))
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
        (keyword("checksum"), sign("="), expect("a number", number))
            .map(|(_, _, checksum)| LineKind::Checksum(checksum)),
        subobject.map(|(_, name, _, class)| LineKind::Subobject { name, class }),
        (call_kind, sign("...")).map(|_| LineKind::MoreCalls),
        call,
        variable.map(LineKind::Property),
    ));
    (opt(number), kind, if_condition)
        .map(|(number, kind, condition)| {
            let conditions = condition.into_iter().map(Arc::new).collect();
            Line { place: place(input), number, kind, conditions }
        })
        .parse(input)
}

fn call_kind(input: &str) -> Parsed<'_, CallKind> {
    alt((
        value(CallKind::Client, keyword("client")),
        value(CallKind::Server, keyword("server")),
        value(CallKind::Multicast, keyword("multicast")),
    ))
    .parse(input)
}

fn call(input: &str) -> Parsed<'_, LineKind> {
    let parameters = separated_list0(sign(","), variable);
    let parameters =
        delimited(expect("`(`", sign("(")), parameters, expect("`,` or `)`", sign(")")));
    (call_kind, label, parameters)
        .map(|(kind, name, parameters)| LineKind::Call { kind, name, parameters })
        .parse(input)
}

fn variable(input: &str) -> Parsed<'_, Variable> {
    let ty = preceded(expect("`:` and a type", sign(":")), expect("a type", plain_type));
    (label, ty, opt(preceded(keyword("cpp"), quoted)))
        .map(|(name, ty, cpp)| Variable { name, ty, cpp })
        .parse(input)
}
