//! The first step of every reader: plain, numbered lines.

use std::borrow::Cow;

use crate::{Error, limits};

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// The lines that are not blank, trimmed.
pub(crate) fn filled(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = (1..).zip(text.lines()).map(|(number, text)| Line { number, text: text.trim() });
    lines.filter(|line| !line.text.is_empty())
}

/// Removes what saving and pasting add: a byte-order mark, CRs and Markdown code fences.
/// Every line keeps its number.
pub(crate) fn clean(text: &str) -> Result<Cow<'_, str>, Error> {
    limits::TEXT_BYTES.check(text.len())?;
    let text = with_line_feeds(text.trim_start_matches('\u{feff}').into());
    if !text.lines().any(is_fence) {
        return Ok(text);
    }
    Ok(text.split_inclusive('\n').map(|line| if is_fence(line) { "\n" } else { line }).collect())
}

pub(crate) fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

fn is_fence(line: &str) -> bool {
    let language = line.trim().strip_prefix("```");
    language.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '+'))
}

/// Numbers the lines of a text as a parser moves through it, counting each line end once.
pub(crate) struct Counter<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
}

impl<'a> Counter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), offset: 0, line: 1 }
    }

    /// The line of the first character at or after `offset` that is not white space.
    pub fn line_from(&mut self, offset: usize) -> usize {
        while let Some(byte) = self.text.get(self.offset)
            && (self.offset < offset || byte.is_ascii_whitespace())
        {
            self.line += usize::from(*byte == b'\n');
            self.offset += 1;
        }
        self.line
    }
}
