//! Messages in Unreal's log, and lines that give a length: `bits=84 hex=HEX` or `HEX/84`.

use super::{Dump, digits, listing};
use crate::Error;
use crate::lines::Line;

const VERBOSITIES: [&str; 7] =
    ["Fatal:", "Error:", "Warning:", "Display:", "Log:", "Verbose:", "VeryVerbose:"];
/// A shorter word that is not whole bytes is likelier a count or a word such as "Added".
const SHORTEST_DAMAGED_HEX: usize = 8;

/// A message's hex, which wrapping may have spread over several lines.
struct Message<'a> {
    start: usize,
    hex: Vec<Line<'a>>,
    bits: Option<&'a str>,
    /// Nothing but its looks says that this is hex.
    is_guess: bool,
}

pub(super) fn is_log(lines: &[Line]) -> bool {
    lines.iter().any(|line| after_prefix(line.text).is_some() || labelled(line.text).is_some())
}

pub(super) fn dumps(lines: &[Line]) -> Result<Vec<Dump>, Error> {
    let mut messages = messages(lines)?;
    if messages.iter().any(|message| !message.is_guess) {
        messages.retain(|message| !message.is_guess || message.has_letters());
    }
    let mut dumps = Vec::new();
    for message in &messages {
        let length: usize = message.hex.iter().map(|line| line.text.len()).sum();
        match message.dump() {
            Ok(dump) => dumps.push(dump),
            Err(_) if message.is_guess && length < SHORTEST_DAMAGED_HEX && lines.len() > 1 => {}
            Err(error) => return Err(error),
        }
    }
    if dumps.is_empty() {
        let cause = "no line of the log holds a message in hex";
        return Err(Error::new(cause, "log each message as `bits=N hex=DIGITS`"));
    }
    Ok(dumps)
}

fn messages<'a>(lines: &[Line<'a>]) -> Result<Vec<Message<'a>>, Error> {
    let has_prefixes = lines.iter().any(|line| after_prefix(line.text).is_some());
    let mut messages: Vec<Message> = Vec::new();
    // The line on which the last message would go on, if it was wrapped.
    let mut wrap_line = None;
    for line in lines {
        let logged = after_prefix(line.text);
        let text = without_suffix(logged.unwrap_or(line.text));
        let (hex, bits, is_guess) = match labelled(text) {
            // In a log, `10/12` is as likely to be progress as a byte and its length.
            Some((hex, bits)) => (hex, bits, logged.is_some() && with_slash(text).is_some()),
            None if digits::resembles(text) => (text, None, true),
            // A line pasted alone was chosen for its hex, so any caption is not part of it.
            None if lines.len() == 1 => (after_caption(text), None, true),
            None if has_prefixes => continue,
            None => {
                let fix = "write each line as `bits=N hex=DIGITS`, or start a comment with `#`";
                return Err(Error::about(text, "is not a message", fix).at(line.number));
            }
        };
        let hex = Line { text: hex, ..*line };
        let may_continue = logged.is_none() && label(text, "hex=").is_none();
        match messages.last_mut() {
            Some(last) if may_continue && wrap_line == Some(line.number) && last.lacks(bits) => {
                last.hex.push(hex);
                last.bits = last.bits.or(bits);
                last.is_guess &= is_guess;
            }
            _ => messages.push(Message { start: line.number, hex: vec![hex], bits, is_guess }),
        }
        wrap_line = with_slash(text).is_none().then_some(line.number + 1);
    }
    Ok(messages)
}

impl Message<'_> {
    /// Whether a following line that gives `bits` can be part of this message.
    fn lacks(&self, bits: Option<&str>) -> bool {
        self.bits.is_none() || bits.is_none()
    }

    fn has_letters(&self) -> bool {
        self.hex.iter().any(|line| line.text.contains(|c: char| c.is_ascii_alphabetic()))
    }

    fn dump(&self) -> Result<Dump, Error> {
        self.hex.iter().try_for_each(listing::refuse_offset)?;
        let bytes = digits::bytes(&self.hex)?;
        let Some(count) = self.bits else { return Ok(Dump { bytes, bits: None }) };
        let refuse = |fault: &str, fix| Err(Error::about(count, fault, fix).at(self.start));
        let held = bytes.len().saturating_mul(8);
        match count.parse::<usize>() {
            Err(_) => refuse("is not a number of bits", "write it in decimal, as in `bits=84`"),
            Ok(bits) if bits > held => refuse(
                &format!("is more bits than the {held} that the hex holds"),
                "check that the copy is whole",
            ),
            Ok(bits) if self.hex.len() > 1 && held - bits >= 8 => refuse(
                "is too few bits for these lines to be one wrapped message",
                "give each message its own length",
            ),
            Ok(bits) => Ok(Dump { bytes, bits: Some(bits) }),
        }
    }
}

/// What follows a prefix such as `[2026.01.05-10.11.12:345][ 42]LogTemp: Display: `.
fn after_prefix(line: &str) -> Option<&str> {
    let mut rest = line;
    while let Some((_, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        rest = after.trim_start();
    }
    let (category, message) = rest.split_once(':')?;
    let is_name = category.starts_with(|c: char| c.is_ascii_alphabetic())
        && category.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let message = message.trim_start();
    let after_verbosity = VERBOSITIES.iter().find_map(|word| message.strip_prefix(word));
    let has_time = rest.len() < line.len();
    (is_name && (has_time || category.starts_with("Log") || after_verbosity.is_some()))
        .then(|| after_verbosity.unwrap_or(message).trim_start())
}

/// A message without what a logging macro adds after it, such as `[Sync.cpp:40]`.
fn without_suffix(text: &str) -> &str {
    let starts = [" [", "\t[", " (", "\t(", " <", " |", " //", " #", " --"];
    let after_label = text.len() - label(text, "hex=").unwrap_or(text).len();
    let start = starts.iter().filter_map(|start| text[after_label..].find(start)).min();
    let Some((message, suffix)) = start.map(|start| text.split_at(after_label + start)) else {
        return text;
    };
    let is_message = labelled(message).is_some()
        || digits::resembles(message) && message.len() >= SHORTEST_DAMAGED_HEX;
    let has_more = digits::resembles(suffix) || label(suffix, "bits=").is_some();
    if is_message && !has_more { message.trim_end() } else { text }
}

/// Unbroken hex without the words after it. Where bytes are spaced, a word could be one of them.
fn before_remark(hex: &str) -> &str {
    let Some((first, rest)) = hex.split_once([' ', '\t']) else { return hex };
    let next = rest.split_whitespace().next().unwrap_or_default();
    let digits = next.chars().filter(|c| c.is_ascii_hexdigit() || *c == 'x').count();
    let is_remark = first.len() > 2 && next.len() - digits >= 2 && !digits::resembles(next);
    if is_remark { first } else { hex }
}

fn after_caption(text: &str) -> &str {
    let hex = text.rsplit_once(": ").map(|(_, hex)| hex);
    hex.filter(|hex| digits::resembles(hex)).unwrap_or(text)
}

/// The hex and the bit count of text that marks itself as a message.
fn labelled(text: &str) -> Option<(&str, Option<&str>)> {
    let bits = label(text, "bits=").map(first_word);
    match (label(text, "hex="), bits) {
        (Some(hex), _) => {
            Some((before_remark(before_next_label(hex)), bits.map(|(count, _)| count)))
        }
        (None, Some((count, hex))) => digits::resembles(hex).then_some((hex, Some(count))),
        (None, None) => with_slash(text).map(|(hex, count)| (hex, Some(count))),
    }
}

fn with_slash(text: &str) -> Option<(&str, &str)> {
    let (hex, count) = text.trim_matches(['"', '\'']).rsplit_once('/')?;
    (digits::is_decimal(count.trim()) && digits::resembles(hex)).then_some((hex, count.trim()))
}

/// What follows `name`, which stands in any case at the start of a word.
fn label<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let starts_word = |start: usize| !text[..start].ends_with(|c: char| c.is_alphanumeric());
    let lower = text.to_ascii_lowercase();
    let (start, _) = lower.match_indices(name).find(|&(start, _)| starts_word(start))?;
    Some(text[start + name.len()..].trim_start())
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once([' ', '\t', ',', ';', ':', '"', ')']).unwrap_or((text, ""))
}

fn before_next_label(text: &str) -> &str {
    let before_name = text.split_once('=').and_then(|(before, _)| before.rsplit_once([' ', ',']));
    before_name.map_or(text, |(hex, _)| hex)
}
