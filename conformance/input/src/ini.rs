//! Unreal's configuration files.
//!
//! The dialect is the engine's own: a key may start with an operator, a line that has no `=` is
//! passed over, and a `:` or a `;` inside a value is plain text. The ini crates refuse or misread
//! those, or lose the line numbers.

use crate::{Error, limits, lines};

/// One `Key=Value` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its line, counting from 1.
    pub line: usize,
    /// The section that it stands in, with no brackets. Empty above the first.
    pub section: std::rc::Rc<str>,
    /// Its key, with no operator. The engine ignores its case.
    pub key: String,
    /// Its value, with no quotes around it.
    pub value: String,
    /// Whether it takes values away (`-Key=Value` and `!Key=`), and does not give one.
    pub removes: bool,
}

/// Every entry of a file, in order.
pub fn entries(text: &str) -> Result<Vec<Entry>, Error> {
    limits::INI_BYTES.check(text.len())?;
    let text = lines::clean(text)?;
    let mut entries = Vec::new();
    let mut section = "".into();
    let mut is_continued = false;
    for line in lines::filled(&text).filter(|line| !is_comment(line.text)) {
        // No value that is read from these files is long enough to be continued.
        if std::mem::replace(&mut is_continued, line.text.ends_with("\\\\")) {
            continue;
        }
        if let Some(header) = line.text.strip_prefix('[') {
            let unclosed = || Error::about(line.text, "has no `]`", "close the section's name");
            let (name, _) = header.split_once(']').ok_or_else(|| unclosed().at(line.number))?;
            section = name.trim().into();
        } else if let Some((key, value)) = line.text.split_once('=') {
            entries.push(Entry {
                line: line.number,
                section: std::rc::Rc::clone(&section),
                key: key.trim_start_matches(['+', '.', '-', '!']).trim().to_owned(),
                value: unquoted(value.trim()).to_owned(),
                removes: key.starts_with(['-', '!']),
            });
        }
    }
    Ok(entries)
}

fn is_comment(line: &str) -> bool {
    line.starts_with([';', '#']) || line.starts_with("//")
}

fn unquoted(value: &str) -> &str {
    value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value)
}

impl Entry {
    /// Its value as a whole number. The engine reads only the digits at the start, so it would take
    /// `100,000` for 100. Such a value is refused.
    pub fn whole_number(&self) -> Result<u32, Error> {
        let bare = self.value.split([';', '#', '/']).next().unwrap_or_default();
        let bare = unquoted(bare.trim());
        if bare.is_empty() {
            let error = Error::about(&self.key, "has no value", "give one, or remove the line");
            return Err(error.at(self.line));
        }
        let (digits, fraction) = bare.split_once('.').unwrap_or((bare, ""));
        // `100.000` may be a hundred thousand, where the engine's own files have six zeros.
        let zeros = fraction.trim_end_matches('f');
        let is_whole = zeros.bytes().all(|digit| digit == b'0') && zeros.len() != 3;
        digits.parse().ok().filter(|_| is_whole).ok_or_else(|| {
            let fault = "is not a whole number as the engine reads one";
            Error::about(&self.value, fault, "write only its digits").at(self.line)
        })
    }

    /// One member of a value such as `(DefName="GameNetDriver",DriverClassName="...")`.
    pub fn member(&self, name: &str) -> Option<&str> {
        let members = self.value.trim_matches(['(', ')']).split(',');
        let mut pairs = members.filter_map(|member| member.split_once('='));
        let (_, value) = pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?;
        Some(unquoted(value.trim()))
    }
}
