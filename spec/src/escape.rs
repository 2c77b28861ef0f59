//! Keeps text from users or the wire from acting on whatever shows it.

use std::borrow::Cow;

/// Escapes control and bidirectional characters, so that a terminal shows them as text.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_plain_ascii = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    if is_plain_ascii || !text.contains(needs_escape) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if needs_escape(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

/// As [`printable`], and puts `'` before text that a spreadsheet would run as a formula.
///
/// This is for names: it would also turn a negative number into text.
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        Cow::Owned(format!("'{text}"))
    } else {
        text
    }
}

/// Escapes the same characters in the JSON from `start` on. JSON itself lets some of them through.
pub fn make_json_printable(text: &mut Vec<u8>, start: usize) {
    const DELETE: u8 = 0x7f;
    if text[start..].iter().fold(0, |most, &byte| byte.max(most)) < DELETE {
        return;
    }
    for c in String::from_utf8_lossy(&text.split_off(start)).chars() {
        if needs_escape(c) {
            // None of them is past U+FFFF.
            text.extend(format!("\\u{:04x}", u32::from(c)).bytes());
        } else {
            text.extend(c.encode_utf8(&mut [0; 4]).bytes());
        }
    }
}

/// As [`printable`], for text in XML, SVG or HTML: in an element, or in an attribute between `"`.
pub fn xml_safe(text: &str) -> String {
    // XML has no way to hold the last two characters of the basic plane.
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn needs_escape(c: char) -> bool {
    let sets_direction = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    let breaks_line = matches!(c, '\u{2028}' | '\u{2029}');
    let is_invisible = matches!(c, '\u{200b}' | '\u{feff}');
    c.is_control() || sets_direction || breaks_line || is_invisible
}
