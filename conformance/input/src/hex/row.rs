//! One row of a listing: an offset, hex, and perhaps the same bytes again as text.

use super::digits::{after_prefix, is_hex, pairs};
use crate::{Error, limits};

/// `od` counts in octal, and no other tool that shows single bytes writes seven digits.
const OCTAL_OFFSET_DIGITS: usize = 7;
/// PowerShell 7 leaves only one space between a row of this many bytes and its text.
const FULL_ROW_BYTES: usize = 16;

pub(super) struct Row {
    pub offset: u64,
    /// False if, judged by this row alone, the offset could be data.
    pub has_sure_offset: bool,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Word<'a> {
    /// The width of the white space before the word.
    gap: usize,
    text: &'a str,
    /// The word and the rest of its line.
    onward: &'a str,
}

struct Offset {
    value: u64,
    digits: usize,
    has_colon: bool,
}

/// Whether the first word is set apart from the rest as an offset is.
pub(super) fn starts_listing(line: &str, has_more_lines: bool) -> bool {
    let mut words = words(line);
    let Some(offset) = words.next().and_then(Offset::parse) else { return false };
    let Some(first) = words.next() else { return false };
    let second = words.next();
    let is_narrower = first.text.len() < offset.digits;
    let is_unlike = first.text.len() != offset.digits || second.is_some_and(|word| word.gap == 1);
    let stands_apart = first.gap > 1 && is_unlike;
    // The last group of `0248 26` is narrower too, but nothing follows it.
    let leads_on = is_narrower && (second.is_some() || has_more_lines);
    is_hex(first.text) && (offset.has_colon || stands_apart || leads_on)
}

impl Row {
    pub fn parse(line: &str) -> Result<Self, Error> {
        let limit = limits::LISTING_ROW_WORDS;
        let words: Vec<Word> = words(line).take(limit.most + 1).collect();
        limit.check(words.len())?;
        let Some(offset) = words.first().copied().and_then(Offset::parse) else {
            let fix = "give one dump, with nothing between or after its rows";
            return Err(Error::about(line, "does not start with an offset", fix));
        };
        let words = &words[1..];
        let group =
            words.first().filter(|word| is_hex(word.text)).map_or(0, |word| word.text.len());
        let gap = words.first().map_or(0, |word| word.gap);
        // `xxd -e` pushes a short word to the right.
        let is_padded_word = offset.has_colon && group > 2 && gap > 2;
        // `xxd` and tcpdump, which write a colon, keep their pairs in wire order.
        if matches!(group, 8 | 16) || (group == 4 && !offset.has_colon) || is_padded_word {
            let fault = "shows words, whose bytes plain `hexdump` and others swap";
            return Err(Error::about(line, fault, "dump single bytes, as `hexdump -C` does"));
        }
        let Some((bytes, has_text)) = split_off_text(words) else {
            let fault = "is not hex bytes followed by the same bytes as text";
            return Err(Error::about(line, fault, "copy the row again, or remove its text column"));
        };
        let has_sure_offset = has_text
            || offset.has_colon
            || after_prefix(line).is_some()
            || (gap > 1 && offset.value % 8 == 0);
        Ok(Self { offset: offset.value, has_sure_offset, bytes })
    }
}

impl Offset {
    fn parse(word: Word) -> Option<Self> {
        let text = word.text.strip_suffix(':').unwrap_or(word.text);
        let has_colon = text.len() < word.text.len();
        // WinDbg splits a 64-bit address with a backtick.
        let digits = after_prefix(text).unwrap_or(text).replacen('`', "", 1);
        if !is_hex(&digits) || !(4..=16).contains(&digits.len()) {
            return None;
        }
        let is_octal = text.len() == OCTAL_OFFSET_DIGITS && !has_colon;
        let value = u64::from_str_radix(&digits, if is_octal { 8 } else { 16 }).ok()?;
        Some(Self { value, digits: digits.len(), has_colon })
    }
}

/// The row's bytes, and whether text followed them. Text such as `cafe 12` looks like more hex,
/// so the hex ends where the rest of the line spells the bytes so far.
fn split_off_text(words: &[Word]) -> Option<(Vec<u8>, bool)> {
    let is_bytes =
        |word: &Word| word.text.split('-').all(|digits| is_hex(digits) && digits.len() % 2 == 0);
    let mut bytes = Vec::new();
    for word in words {
        let may_start_text = word.gap > 1 || bytes.len() == FULL_ROW_BYTES || !is_bytes(word);
        if !bytes.is_empty() && may_start_text && spells(word.onward, &bytes) {
            return Some((bytes, true));
        }
        // Tools put at most two spaces between groups, so a wider gap starts the text.
        if !is_bytes(word) || (word.gap > 2 && !bytes.is_empty()) {
            return None;
        }
        bytes.extend(word.text.split('-').flat_map(pairs));
    }
    Some((bytes, false))
}

/// Tools agree on how to show letters and digits, and show any other byte as one character at most.
fn spells(text: &str, bytes: &[u8]) -> bool {
    let frame = if text.starts_with(['|', '>']) { 2 } else { 0 };
    let shown = text.chars().filter(|c| !c.is_whitespace());
    let is_all_hex = || shown.clone().all(|c| c.is_ascii_hexdigit());
    let letters = text.bytes().filter(u8::is_ascii_alphanumeric);
    shown.clone().nth(bytes.len() + frame).is_none()
        && letters.eq(bytes.iter().copied().filter(u8::is_ascii_alphanumeric))
        // Other bytes would have left dots, so this is data that spells them by chance.
        && !(is_all_hex() && bytes.iter().any(u8::is_ascii_control))
}

fn words(line: &str) -> impl Iterator<Item = Word<'_>> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let onward = rest.trim_start();
        let space = &rest[..rest.len() - onward.len()];
        let gap = space.chars().map(|c| if c == '\t' { 2 } else { 1 }).sum();
        let text = onward.split_whitespace().next()?;
        rest = &onward[text.len()..];
        Some(Word { gap, text, onward })
    })
}
