//! A mistake in a schema, or in the name of a type, with the line that holds it.

use std::fmt;

/// Why a schema, or a type written out as text, was refused.
///
/// It prints as a compiler would: the message, the line, and a mark under the word at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemaError {
    message: String,
    place: Option<Box<Place>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    file: String,
    line: usize,
    text: String,
    mark: (usize, usize),
}

impl SchemaError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None }
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line at fault, counting from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// Points at a column, or else at the first word that the message quotes.
    pub(crate) fn at(mut self, file: &str, line: usize, text: &str, column: Option<usize>) -> Self {
        const SHOWN_CHARS: usize = 160;
        let printable = |c: char| if c.is_ascii_graphic() || c.is_alphanumeric() { c } else { ' ' };
        let text: String = text.chars().take(SHOWN_CHARS).map(printable).collect();
        let text = text.trim_end().to_owned();
        let quoted = self.message.split('`').nth(1).and_then(|word| find_word(&text, word));
        let indent = text.len() - text.trim_start().len();
        let mark = match (column, quoted) {
            (Some(column), _) => (column.min(SHOWN_CHARS), 1),
            (None, Some(mark)) => mark,
            (None, None) => (indent, text.chars().count() - indent),
        };
        self.place = Some(Box::new(Place { file: file.to_owned(), line, text, mark }));
        self
    }
}

fn find_word(text: &str, word: &str) -> Option<(usize, usize)> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let (start, _) = text.match_indices(word).find(|&(start, _)| {
        !text[..start].ends_with(in_word) && !text[start + word.len()..].starts_with(in_word)
    })?;
    Some((text[..start].chars().count(), word.chars().count()))
}

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(place) = &self.place else { return f.write_str(&self.message) };
        let Place { file, line, text, mark: (start, len) } = place.as_ref();
        let gutter = " ".repeat(line.to_string().len());
        writeln!(f, "{file}:{line}: {}", self.message)?;
        writeln!(f, "  {line} | {text}")?;
        write!(f, "  {gutter} | {}{}", " ".repeat(*start), "^".repeat((*len).max(1)))
    }
}

impl std::error::Error for SchemaError {}

/// Ends a message about an unknown name with the nearest known one, if any is near.
pub(crate) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let distance =
        |other: &str| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    known
        .into_iter()
        .map(|other| (distance(other), other))
        .filter(|&(distance, _)| distance <= name.len().div_ceil(3))
        .min()
        .map_or_else(String::new, |(_, other)| format!("; did you mean `{other}`?"))
}
