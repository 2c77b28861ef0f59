//! Finds the bytes in source code, such as a C array with its declaration and comments.

use crate::Error;
use crate::lines::Counter;

const WIDE_TYPES: [&str; 11] = [
    "short", "long", "uint16", "uint32", "uint64", "uint16_t", "uint32_t", "uint64_t", "u16",
    "u32", "u64",
];

/// The text without its comments and declaration. Every line keeps its number.
pub(super) fn literal(text: &str) -> Result<String, Error> {
    let code = without_comments(text)?;
    let is_start = |c| matches!(c, '=' | '{' | '"' | '\'' | '\\');
    let start = code.find(is_start).filter(|&start| code[start..].starts_with(['=', '{']));
    let Some(start) = start else { return Ok(code) };
    let start = code.find('{').unwrap_or(start);
    let (declaration, value) = code.split_at(start);
    // A declaration has a name; without one, what stands before the brace is data.
    if super::digits::resembles(declaration) && !value.starts_with('=') {
        return Ok(code);
    }
    let (value, after) = value.split_once(';').unwrap_or((value, ""));
    let refuse = |offset: usize, fault, fix| {
        let text = code[offset..].trim_start().lines().next().unwrap_or_default();
        Err(Error::about(text, fault, fix).at(Counter::new(&code).line_from(offset)))
    };

    let mut names = declaration.split(|c: char| !c.is_alphanumeric() && c != '_');
    if names.any(|name| WIDE_TYPES.contains(&name)) {
        return refuse(0, "declares words whose byte order is unknown", "give an array of bytes");
    }
    if value.starts_with('{') && !value.contains('}') {
        return refuse(start, "opens an array that never closes", "copy all of it");
    }
    if value.trim_matches(|c: char| c == '=' || c.is_whitespace()).is_empty() {
        return refuse(0, "is not hex", "use only the digits 0-9 and a-f");
    }
    if !after.trim().is_empty() && !is_length_declaration(after) {
        return refuse(code.len() - after.len(), "follows the array", "give one array at a time");
    }
    let value = value.trim_start_matches(['=', ' ', '&']).trim_start_matches("vec!");
    Ok("\n".repeat(declaration.matches('\n').count()) + value)
}

/// `xxd -i` ends with `unsigned int name_len = 11;`.
fn is_length_declaration(code: &str) -> bool {
    code.split_once('=').is_some_and(|(name, value)| {
        name.trim().to_ascii_lowercase().ends_with("_len")
            && super::digits::is_decimal(value.trim().trim_end_matches(';'))
    })
}

fn without_comments(text: &str) -> Result<String, Error> {
    let mut code = String::with_capacity(text.len());
    let mut open_quote = None;
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        if open_quote.is_none() && super::is_comment(rest) {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        } else if open_quote.is_none() && rest.starts_with("/*") {
            let Some((comment, after)) = rest[2..].split_once("*/") else {
                let line = Counter::new(text).line_from(text.len() - rest.len());
                return Err(Error::new("a `/*` comment never closes", "end it with `*/`").at(line));
            };
            code.push(' ');
            code.extend(comment.matches('\n'));
            rest = after;
        } else {
            match open_quote {
                Some(quote) if c == quote || c == '\n' => open_quote = None,
                None if c == '"' || c == '\'' => open_quote = Some(c),
                _ => {}
            }
            code.push(c);
            rest = &rest[c.len_utf8()..];
        }
    }
    Ok(code)
}
