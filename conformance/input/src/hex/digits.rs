//! Hex digits with separators, `0x` prefixes or `\x` escapes.

use crate::Error;
use crate::lines::Line;

const TWO_DIGITS: &str = "write two digits for each byte, and check that the copy is whole";
/// No window is so narrow that it wraps a run of digits sooner.
const NARROWEST_WRAP: usize = 8;

pub(super) fn bytes(lines: &[Line]) -> Result<Vec<u8>, Error> {
    if lines.iter().any(|line| line.text.contains("\\x")) {
        return escaped(lines);
    }
    let words = lines.iter().flat_map(|line| words(line.text).map(|text| Line { text, ..*line }));
    let words: Vec<Line> = words.collect();
    if let (Some(line), true) = (lines.first(), may_be_decimal(lines, &words)) {
        let fix = "write `0x` before each hex byte";
        return Err(
            Error::about(line.text, "may be a list of decimal numbers", fix).at(line.number)
        );
    }
    if words.iter().any(|word| after_prefix(word.text).is_some()) {
        prefixed(&words)
    } else {
        bare(&words)
    }
}

/// Whether the text is only hex words, though perhaps not whole bytes.
pub(super) fn resembles(text: &str) -> bool {
    let is_hex_word = |word| is_hex(after_prefix(word).unwrap_or(word)) || word.starts_with("\\x");
    words(text).next().is_some() && words(text).all(is_hex_word)
}

pub(super) fn is_hex(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn is_decimal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn after_prefix(word: &str) -> Option<&str> {
    word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"))
}

/// The bytes of digits that passed [`is_hex`]. A lone digit is one byte.
pub(super) fn pairs(digits: &str) -> impl Iterator<Item = u8> {
    let value = |digit: &u8| char::from(*digit).to_digit(16).unwrap_or_default() as u8;
    digits.as_bytes().chunks(2).map(move |pair| pair.iter().fold(0, |byte, d| byte << 4 | value(d)))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

fn is_separator(c: char) -> bool {
    !c.is_ascii_alphanumeric()
        && (c.is_whitespace() || ",:;-_\"'`‘’“”()[]{}\u{200b}\u{feff}".contains(c))
}

/// `[12, 72]` is how most languages print bytes in decimal. None of them writes `02`.
fn may_be_decimal(lines: &[Line], words: &[Line]) -> bool {
    let is_plain_number =
        |word: &str| is_decimal(word) && word.len() <= 3 && (word == "0" || !word.starts_with('0'));
    lines.first().is_some_and(|line| line.text.starts_with(['[', '{', '(']))
        && !words.is_empty()
        && words.iter().all(|word| is_plain_number(word.text))
}

fn bare(words: &[Line]) -> Result<Vec<u8>, Error> {
    if let Some(word) = words.iter().find(|word| !is_hex(word.text)) {
        return Err(not_hex(word));
    }
    let digits: String = words.iter().map(|word| word.text).collect();
    // Wrapping may cut one long run in the middle of a byte.
    let is_wrapped_run =
        words.windows(2).all(|w| w[0].number != w[1].number && w[0].text.len() >= NARROWEST_WRAP);
    match words.iter().rfind(|word| word.text.len() % 2 == 1) {
        Some(word) if !is_wrapped_run || digits.len() % 2 == 1 => Err(odd(word)),
        _ => Ok(pairs(&digits).collect()),
    }
}

fn prefixed(words: &[Line]) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    for word in words {
        let refuse = |fault, fix| Err(Error::about(word.text, fault, fix).at(word.number));
        let digits = after_prefix(word.text).unwrap_or(word.text);
        if !is_hex(digits) {
            return Err(not_hex(word));
        } else if digits == word.text && digits != "0" {
            return refuse("has no `0x`, so it may be decimal", "write `0x` before each byte");
        } else if digits.len() > 2 && words.len() > 1 {
            return refuse("is a word whose byte order is unknown", "write single bytes");
        } else if digits.len() > 2 && digits.len() % 2 == 1 {
            return Err(odd(word));
        }
        bytes.extend(pairs(digits));
    }
    Ok(bytes)
}

/// Within quotes even a comma or a space is a byte, as in Python's `b'\x02,\x07'`, so only
/// escapes may stand there.
fn escaped(lines: &[Line]) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut open_quote = None;
    for line in lines {
        let mut rest = line.text;
        while let Some(c) = rest.chars().next() {
            let escape = rest.strip_prefix("\\x").and_then(|after| after.get(..2));
            if let Some(digits) = escape.filter(|digits| is_hex(digits)) {
                bytes.extend(pairs(digits));
                rest = &rest[4..];
                continue;
            }
            let is_bytes_prefix = rest.starts_with("b'") || rest.starts_with("b\"");
            match open_quote {
                Some(quote) if c == quote => open_quote = None,
                None if c == '"' || c == '\'' => open_quote = Some(c),
                None if is_separator(c) || is_bytes_prefix || rest == "\\" => {}
                _ => {
                    let fix = "escape every byte, or print the bytes as plain hex";
                    return Err(Error::about(rest, "is not a `\\xNN` escape", fix).at(line.number));
                }
            }
            rest = &rest[c.len_utf8()..];
        }
    }
    Ok(bytes)
}

fn odd(word: &Line) -> Error {
    Error::about(word.text, "has an odd number of hex digits", TWO_DIGITS).at(word.number)
}

fn not_hex(word: &Line) -> Error {
    let digits = after_prefix(word.text).unwrap_or(word.text);
    let error = match digits.matches(|c: char| !c.is_ascii_hexdigit()).next() {
        _ if digits.contains("...") || digits.contains('…') => {
            Error::about(word.text, "was cut short by the tool that showed it", "copy all of it")
        }
        Some(stray) => {
            let fault = format!("is not hex, because of {}", crate::error::quote(stray));
            Error::about(word.text, &fault, "use only the digits 0-9 and a-f")
        }
        None => Error::about(word.text, "has no digits", TWO_DIGITS),
    };
    error.at(word.number)
}
