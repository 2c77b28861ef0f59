//! Reads one declaration: a variable, a function or an enum's values.

use crate::declaration::{CppType, Variable};
use crate::limits;
use crate::token::{
    Token, Tokens, bracketed, comma_separated, skip_one, split_at_any, starts_with,
};

/// Words and signs that do not change what is sent.
const QUALIFIERS: [&str; 7] = ["const", "class", "struct", "enum", "mutable", "volatile", "&"];

/// `Type Name`, with any length, bit width and initial value.
pub(crate) fn variable(tokens: Tokens<'_>) -> Option<Variable> {
    let tokens = without_macros(tokens);
    let (declaration, _) = split_at_any(&tokens, &["=", "{"]);
    let (declaration, suffix) = split_at_any(declaration, &[":", "["]);
    let (name, ty) = declaration.split_last().filter(|(name, _)| name.is_name())?;
    let ty: Vec<Token> = ty.iter().filter(|it| !QUALIFIERS.contains(&it.text)).copied().collect();
    let len = starts_with(suffix, &["["]).then(|| bracketed(suffix).0);
    Some(Variable {
        name: name.text.to_owned(),
        ty: cpp_type(&ty, 0)?,
        len: len.map(|len| len.iter().map(|token| token.text).collect()),
        is_bitfield: starts_with(suffix, &[":"]),
    })
}

/// A function's name and parameters.
pub(crate) fn signature(tokens: Tokens<'_>) -> Option<(String, Vec<Variable>)> {
    // An RPC returns nothing, so whatever stands before `void` is decoration.
    let (_, tokens) = split_at_any(tokens, &["void"]);
    let (head, list) = split_at_any(tokens, &["("]);
    let name = skip_one(head).last().filter(|name| name.is_name() && !list.is_empty())?;
    let parameters = match bracketed(list).0 {
        [only] if only.text == "void" => Vec::new(),
        list => comma_separated(list),
    };
    Some((name.text.to_owned(), parameters.into_iter().map(variable).collect::<Option<_>>()?))
}

pub(crate) fn enum_values(body: Tokens<'_>) -> Option<Vec<(String, u64)>> {
    let mut values: Vec<(String, u64)> = Vec::new();
    for entry in comma_separated(body) {
        let entry = without_macros(entry);
        let (name, value) = entry.split_first().filter(|(name, _)| !name.is_conditional)?;
        let texts: Vec<&str> = value.iter().map(|token| token.text).collect();
        let value = match texts[..] {
            [] => values.last().map_or(Some(0), |(_, last)| last.checked_add(1))?,
            ["=", value] => number(value)?,
            ["=", one, "<", "<", shift] | ["=", "(", one, "<", "<", shift, ")"] => {
                number(one)?.checked_shl(number(shift)?.try_into().ok()?)?
            }
            _ => return None,
        };
        values.push((name.text.to_owned(), value));
    }
    Some(values)
}

/// An integer literal.
pub(crate) fn number(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase().replace('\'', "");
    let text = text.trim_end_matches(['u', 'l']);
    let prefixed = [("0x", 16), ("0b", 2), ("0", 8)].into_iter().find_map(|(prefix, radix)| {
        text.strip_prefix(prefix).filter(|digits| !digits.is_empty()).map(|digits| (digits, radix))
    });
    let (digits, radix) = prefixed.unwrap_or((text, 10));
    u64::from_str_radix(digits, radix).ok()
}

/// Drops the likes of `UPARAM(ref)`, `UMETA(Hidden)` and `UE_DEPRECATED(5.1, "")`.
pub(crate) fn without_macros(mut tokens: Tokens<'_>) -> Vec<Token<'_>> {
    let mut kept = Vec::new();
    while let Some((first, after)) = tokens.split_first() {
        let is_macro = first.is_name() && !first.text.contains(char::is_lowercase);
        if is_macro && starts_with(after, &["("]) {
            tokens = bracketed(after).1;
        } else {
            kept.push(*first);
            tokens = after;
        }
    }
    kept
}

fn cpp_type(tokens: Tokens<'_>, depth: usize) -> Option<CppType> {
    let (tokens, is_pointer) = match tokens.split_last()? {
        (last, before) if last.text == "*" => (before, true),
        _ => (tokens, false),
    };
    let (path, arguments) = split_at_any(tokens, &["<"]);
    let is_path = |(index, token): (usize, &Token)| match index % 2 {
        0 => token.is_name(),
        _ => token.text == "::",
    };
    if depth > limits::NESTING || path.len() % 2 == 0 || !path.iter().enumerate().all(is_path) {
        return None;
    }
    let argument = match arguments {
        [] => None,
        [_, inside @ .., last] if last.text == ">" => {
            Some(cpp_type(split_at_any(inside, &[","]).0, depth + 1)?.into())
        }
        _ => return None,
    };
    Some(CppType { name: path.iter().map(|token| token.text).collect(), argument, is_pointer })
}
