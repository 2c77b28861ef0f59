//! Finds the declarations that Unreal's macros mark, by matching brackets.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::declaration::{Declarations, Enum, Function, Property, Record};
use crate::error::{Place, Unknown};
use crate::token::{
    Token, Tokens, bracketed, comma_separated, skip_one, split_at_any, starts_with,
};
use crate::variable::{enum_values, signature, variable, without_macros};

const CALL_KINDS: [(&str, &str); 3] =
    [("Client", "client"), ("Server", "server"), ("NetMulticast", "multicast")];

pub(crate) fn file(mut tokens: Tokens<'_>, file: &str, all: &mut Declarations) {
    let file: Rc<str> = file.into();
    // The class whose constructor is being read.
    let mut constructed = None;
    while let Some((first, after)) = tokens.split_first() {
        let place = || Place { file: file.clone(), line: first.line };
        tokens = after;
        match (first.text, after) {
            ("UCLASS" | "USTRUCT" | "UENUM", [open, ..]) if open.text == "(" => {
                let (head, body) = split_at_any(bracketed(after).1, &["{"]);
                let (body, after) = bracketed(body);
                declare(first.text, &without_macros(head), body, place(), all);
                tokens = after;
            }
            ("TStructOpsTypeTraits", [open, name, ..]) if open.text == "<" => {
                let (body, after) = bracketed(split_at_any(after, &["{", ";"]).1);
                traits(name.text, body, all);
                tokens = after;
            }
            (class, [colons, name, open, ..])
                if colons.text == "::" && name.text == class && open.text == "(" =>
            {
                constructed = Some(class);
            }
            ("CreateDefaultSubobject" | "CreateOptionalDefaultSubobject", _) => {
                if let Some((owner, (name, class))) = constructed.zip(subobject(after)) {
                    all.subobjects.entry(owner.to_owned()).or_default().insert(name, class);
                }
            }
            _ => {}
        }
    }
}

/// `head` is what stands between the macro and the brace.
fn declare(kind: &str, head: Tokens<'_>, body: Tokens<'_>, place: Place, all: &mut Declarations) {
    let (declaration, bases) = split_at_any(head, &[":"]);
    let Some(name) = declaration.iter().rfind(|it| it.is_name() && it.text != "final") else {
        all.unknowns.push(place.unknown(format!("this `{kind}` could not be read")));
        return;
    };
    if kind == "UENUM" {
        let is_namespace = starts_with(head, &["namespace"]);
        let body = if is_namespace { bracketed(split_at_any(body, &["{"]).1).0 } else { body };
        let values = Enum { place: place.clone(), values: enum_values(body) };
        all.unknowns.extend(insert(&mut all.enums, name.text, values, &place));
        return;
    }
    let first_base = split_at_any(bases, &[",", "<"]).0;
    let parent = first_base.last().filter(|it| it.is_name()).map(|it| it.text.to_owned());
    let is_class = kind == "UCLASS";
    let record = Record { parent, ..members(body, is_class, &place) };
    let records = if is_class { &mut all.classes } else { &mut all.structs };
    all.unknowns.extend(insert(records, name.text, record, &place));
}

fn insert<T>(all: &mut BTreeMap<String, T>, name: &str, new: T, place: &Place) -> Option<Unknown> {
    if all.contains_key(name) {
        return Some(place.unknown(format!("`{name}` is declared again, and the first is used")));
    }
    all.insert(name.to_owned(), new);
    None
}

/// A class replicates the properties that ask to be, and a struct those that do not opt out.
fn members(mut body: Tokens<'_>, is_class: bool, place: &Place) -> Record {
    let mut record = Record {
        place: place.clone(),
        parent: None,
        properties: Vec::new(),
        functions: Vec::new(),
    };
    let mut offset = Offset::default();
    while let Some((first, after)) = body.split_first() {
        if !["UPROPERTY", "UFUNCTION"].contains(&first.text) || !starts_with(after, &["("]) {
            let (other, after) = split_at_any(body, &[";", "UPROPERTY", "UFUNCTION"]);
            offset.pass(other);
            body = if other.is_empty() { skip_one(after) } else { after };
            continue;
        }
        let place = Place { line: first.line, ..place.clone() };
        let is_conditional = first.is_conditional;
        let (specifiers, after) = bracketed(after);
        let specifiers = comma_separated(specifiers);
        let says = |word: &str| {
            let mut keys = specifiers.iter().filter_map(|specifier| specifier.first());
            keys.any(|key| key.text.eq_ignore_ascii_case(word))
        };
        if first.text == "UFUNCTION" {
            let (declaration, after) = split_at_any(after, &[";", "{"]);
            if let Some(&(_, kind)) = CALL_KINDS.iter().find(|(word, _)| says(word)) {
                let signature = signature(declaration);
                record.functions.push(Function { place, kind, signature, is_conditional });
            }
            body = after;
            continue;
        }
        let (declaration, after) = split_at_any(after, &[";"]);
        let variable = variable(declaration);
        let byte = offset.next(variable.as_ref().is_some_and(|it| it.is_bitfield));
        let asks = says("Replicated") || says("ReplicatedUsing");
        if asks || !is_class && !says("NotReplicated") {
            record.properties.push(Property { place, variable, byte, is_conditional });
        }
        body = after;
    }
    record
}

/// A place in a struct, in bits, as if each member but a bit-field took one byte.
#[derive(Default)]
struct Offset(usize);

impl Offset {
    /// The byte of the next member.
    fn next(&mut self, is_bitfield: bool) -> usize {
        let start = if is_bitfield { self.0 } else { self.0.next_multiple_of(8) };
        self.0 = start + if is_bitfield { 1 } else { 8 };
        start / 8
    }

    /// A member with no `UPROPERTY` takes room too.
    fn pass(&mut self, statement: Tokens<'_>) {
        let is_label = |word| starts_with(statement, &[word, ":"]);
        let has_label = ["public", "protected", "private"].into_iter().any(is_label);
        if let Some(member) = variable(if has_label { &statement[2..] } else { statement }) {
            self.next(member.is_bitfield);
        }
    }
}

fn traits(name: &str, body: Tokens<'_>, all: &mut Declarations) {
    let is_set = |key| body.windows(3).any(|words| starts_with(words, &[key, "=", "true"]));
    if is_set("WithNetSerializer") {
        all.net_serialized.insert(name.to_owned());
    }
    if is_set("WithNetDeltaSerializer") {
        all.delta_serialized.insert(name.to_owned());
    }
}

/// The name and the class in `<UClass>(TEXT("Name"))`, or in a form of it with `this` or `FName`.
fn subobject(tokens: Tokens<'_>) -> Option<(String, String)> {
    let [_, class, close, _, arguments @ ..] = tokens else { return None };
    let is_wrapping = |token: &&Token| ["this", ",", "TEXT", "FName", "("].contains(&token.text);
    let name = arguments.iter().find(|token| !is_wrapping(token)).filter(|_| close.text == ">")?;
    let name = name.text.strip_prefix('"')?.strip_suffix('"')?;
    Some((name.to_owned(), class.text.to_owned()))
}
