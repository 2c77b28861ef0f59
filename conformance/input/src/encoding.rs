//! From a file's bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Error, hex, limits, lines};

/// Below this length, random bytes are often printable, so only hex counts as text.
const CONVINCING_UNICODE_BYTES: usize = 12;
/// Any bytes are valid Windows-1252, so it takes more of them to convince.
const CONVINCING_LEGACY_BYTES: usize = 24;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, or failing those Windows-1252.
/// Every line end becomes LF. Bytes that are clearly not text are refused.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    limits::TEXT_BYTES.check(bytes.len())?;
    let text = plain_log(decode(bytes)?.0);
    // A log may hold a stray control character; one in eight random bytes is one.
    if text.contains('\0') || text.bytes().filter(is_binary).count() > text.len() / 32 {
        return Err(Error::new(
            "the input is binary, not text",
            "save it as plain text, such as CSV from a spreadsheet",
        ));
    }
    Ok(lines::with_line_feeds(text))
}

/// Whether a dump is surely text rather than raw bytes. In doubt, it is not.
pub fn is_text(bytes: &[u8]) -> bool {
    let Ok((text, encoding)) = decode(bytes) else { return false };
    let text = plain_log(text);
    let mostly_ascii = text.chars().filter(char::is_ascii).count() * 3 >= text.chars().count() * 2;
    if !mostly_ascii || text.bytes().any(|byte| is_binary(&byte)) {
        return false;
    }
    if encoding == WINDOWS_1252 {
        return bytes.len() >= CONVINCING_LEGACY_BYTES;
    }
    text.len() >= CONVINCING_UNICODE_BYTES || is_short_hex(&text)
}

/// A log without the colour codes that a console adds, the NULs that a crash leaves, or a stray
/// control character. Anything else is left as it is.
fn plain_log(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.bytes().any(|byte| is_binary(&byte)) {
        return text;
    }
    let mut pieces = text.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let code = piece.trim_start_matches(|c| matches!(c, '0'..='?'));
        plain.push_str(code.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(piece));
    }
    plain.retain(|c| c != '\0');
    let is_mostly_text = plain.bytes().filter(is_binary).count() <= plain.len() / 32;
    plain.retain(|c| !u8::try_from(c).is_ok_and(|byte| is_binary(&byte)));
    let is_log = is_mostly_text && plain.len() >= CONVINCING_UNICODE_BYTES && hex::is_log(&plain);
    if is_log { plain.into() } else { text }
}

fn is_short_hex(text: &str) -> bool {
    let belongs = |c: char| c.is_ascii_hexdigit() || " \t\r\n,:-/\\\"'{}[]xXhits=".contains(c);
    text.chars().all(belongs) && text.chars().filter(char::is_ascii_hexdigit).count() >= 2
}

fn is_binary(byte: &u8) -> bool {
    *byte < b' ' && !byte.is_ascii_whitespace()
}

fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, &'static Encoding), Error> {
    if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
        return text.map(|text| (text, encoding)).ok_or_else(|| {
            let cause = format!("the input is marked as {} but is damaged or cut", encoding.name());
            Error::new(cause, "save it again as UTF-8")
        });
    }
    let encoding = unmarked_utf16(bytes).unwrap_or(UTF_8);
    Ok(match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => (text, encoding),
        None => (WINDOWS_1252.decode_without_bom_handling(bytes).0, WINDOWS_1252),
    })
}

/// Our formats are mostly ASCII, which in UTF-16 has a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let mostly_zero = |first: usize| {
        bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count() > bytes.len() / 4
    };
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => Some(UTF_16LE),
        (true, false) => Some(UTF_16BE),
        _ => None,
    }
}
