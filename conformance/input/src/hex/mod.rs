//! Bytes written as hex, in the forms that logs, debuggers and dump tools give.

mod digits;
mod listing;
mod log;
mod row;
mod source;

use crate::Error;
use crate::lines::{self, Line};

/// One buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dump {
    /// The bytes, in the order written.
    pub bytes: Vec<u8>,
    /// The length in bits, if the text gives one. It never exceeds the bytes.
    pub bits: Option<usize>,
}

/// One line of a list of datagrams.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datagram {
    /// The arrow that starts the line, if any.
    pub direction: Option<Direction>,
    /// The payload.
    pub bytes: Vec<u8>,
}

/// The way a datagram's arrow points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// `<`
    Left,
    /// `>`
    Right,
}

/// Reads one buffer. Empty text is zero bytes, and several messages are an error.
pub fn parse(text: &str) -> Result<Dump, Error> {
    let mut dumps = parse_all(text)?;
    if dumps.len() > 1 {
        let cause = format!("the text holds {} messages", dumps.len());
        return Err(Error::new(cause, "give one at a time"));
    }
    Ok(dumps.pop().unwrap_or_default())
}

/// Reads a buffer for each log line that holds hex and each line that gives a length in bits.
/// Any other text is one buffer, so the list is never empty.
pub fn parse_all(text: &str) -> Result<Vec<Dump>, Error> {
    let text = lines::clean(text)?;
    let lines: Vec<Line> = lines::filled(&text).filter(|line| !is_comment(line.text)).collect();
    // Listings go first, since their text column can hold anything, even `hex=`.
    let bytes = if let Some(rows) = listing::rows(&lines) {
        listing::bytes(rows)?
    } else if log::is_log(&lines) {
        return log::dumps(&lines);
    } else {
        digits::bytes(&lines::filled(&source::literal(&text)?).collect::<Vec<_>>())?
    };
    Ok(vec![Dump { bytes, bits: None }])
}

/// Reads one line of a list of datagrams. Blank lines and `#` comments give `None`.
pub fn datagram(line: &str, line_number: usize) -> Result<Option<Datagram>, Error> {
    let line = lines::clean(line).map_err(|error| error.at(line_number))?;
    let line = line.split('#').next().unwrap_or_default().trim();
    let (direction, text) = match line.as_bytes().first() {
        None => return Ok(None),
        Some(b'<') => (Some(Direction::Left), &line[1..]),
        Some(b'>') => (Some(Direction::Right), &line[1..]),
        Some(_) => (None, line),
    };
    let line = Line { number: line_number, text: text.trim() };
    listing::refuse_offset(&line)?;
    Ok(Some(Datagram { direction, bytes: digits::bytes(&[line])? }))
}

/// Whether a file that starts so, in any encoding, is a list of datagrams after `<` and `>`.
/// It is `None` until the first line that is not blank or a comment is whole.
pub fn has_arrows(start: &[u8]) -> Option<bool> {
    // Without its mark and its zeros, UTF-16 is ASCII in all that matters here.
    let unmarked = start.iter().skip_while(|byte| [0xef, 0xbb, 0xbf, 0xfe, 0xff].contains(byte));
    let text: String = unmarked.filter(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
    let (whole_lines, _) = text.rsplit_once(['\r', '\n'])?;
    let mut lines = whole_lines.split(['\r', '\n']).map(str::trim);
    let line = lines.find(|line| !line.is_empty() && !line.starts_with(['#', '`']))?;
    let first = datagram(line, 1).ok().flatten();
    Some(first.is_some_and(|first| first.direction.is_some() && !first.bytes.is_empty()))
}

/// Whether any line has the prefix of Unreal's log, or marks itself as a message.
pub(crate) fn is_log(text: &str) -> bool {
    lines::filled(text).any(|line| log::is_log(&[line]))
}

/// Two lower-case digits for each byte, with nothing between them.
pub fn format(bytes: &[u8]) -> String {
    let digit = |value: u8| char::from(b"0123456789abcdef"[usize::from(value)]);
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}
