//! One file of schema, plain or Markdown: its code, and what stands around the code.

use super::Place;
use super::token::Stuck;
use crate::{SchemaError, clause};

#[derive(Debug)]
pub(crate) struct Source {
    file: String,
    /// The file with its prose blanked, so that lines keep their numbers.
    code: String,
    line_starts: Vec<usize>,
    /// The line on which each clause begins, in order.
    clauses: Vec<(usize, String)>,
}

impl Source {
    pub fn is_in(&self, folder: &str) -> bool {
        self.file.starts_with(folder)
    }

    pub fn new(file: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let markdown = file.to_ascii_lowercase().ends_with(".md")
            || text.lines().any(|line| fence(line).is_some());
        let mut code = String::new();
        let mut line_starts = Vec::new();
        let mut clauses = Vec::new();
        let mut block = None;
        for (index, line) in text.lines().enumerate() {
            line_starts.push(code.len());
            match (fence(line), block) {
                (Some(language), None) => block = Some(language),
                (Some(""), Some(_)) => block = None,
                (_, Some("wire")) => code.push_str(line),
                (None, None) if !markdown => code.push_str(line),
                (None, None) => {
                    clauses.extend(clause::id_in(line).map(|id| (index + 1, id.to_owned())));
                }
                (_, Some(_)) => {}
            }
            code.push('\n');
        }
        Self { file: file.to_owned(), code, line_starts, clauses }
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    /// The clause that a place stands under.
    pub fn clause(&self, place: Place) -> Option<&str> {
        let line = self.line_number(place);
        let before = self.clauses.partition_point(|(start, _)| *start <= line);
        Some(&self.clauses.get(before.checked_sub(1)?)?.1)
    }

    /// The comment lines directly above a place, and the comment that ends its line.
    pub fn comment(&self, place: Place) -> String {
        let line = self.line_number(place);
        let above = (1..line).rev().map_while(|line| self.line(line).trim().strip_prefix('#'));
        let mut lines: Vec<&str> = above.collect();
        lines.reverse();
        lines.extend(self.line(line).split_once('#').map(|(_, comment)| comment));
        let words = lines.iter().flat_map(|line| line.split_whitespace());
        // After a letter, Rust escapes only what cannot be seen, and not an accent.
        let printable =
            |c: &char| c.is_ascii_graphic() || format!("a{c}").escape_debug().count() == 2;
        words.collect::<Vec<_>>().join(" ").chars().filter(printable).collect()
    }

    pub fn error(&self, place: Place, message: impl Into<String>) -> SchemaError {
        let line = self.line_number(place);
        SchemaError::new(message).at(&self.file, line, self.line(line), None)
    }

    pub fn syntax_error(&self, stuck: Stuck) -> SchemaError {
        let mut offset = self.offset(stuck.place);
        let missing = stuck.message.starts_with("expected") && !stuck.message.contains("`}`");
        let starts_line = self.code[..offset].rsplit('\n').next().is_some_and(|s| s.trim() == "");
        if offset == self.code.len() || (missing && starts_line && !stuck.message.contains("such"))
        {
            // What is missing belongs at the end of the line before, not at the start of this one.
            offset = self.code[..offset].trim_end().len();
        }
        let line = self.line_starts.partition_point(|&start| start <= offset).max(1);
        let start = self.line_starts.get(line - 1).copied().unwrap_or(0);
        let column = self.code[start..offset].chars().count();
        SchemaError::new(stuck.message).at(&self.file, line, self.line(line), Some(column))
    }

    fn offset(&self, place: Place) -> usize {
        self.code.len() - place.0
    }

    fn line_number(&self, place: Place) -> usize {
        self.line_starts.partition_point(|&start| start <= self.offset(place)).max(1)
    }

    fn line(&self, number: usize) -> &str {
        let start = self.line_starts.get(number - 1).copied().unwrap_or(0);
        self.code[start..].lines().next().unwrap_or("")
    }
}

/// The language named by a Markdown fence, if the line is one.
fn fence(line: &str) -> Option<&str> {
    let line = line.trim();
    let language = line.strip_prefix("```").or_else(|| line.strip_prefix("~~~"))?;
    Some(language.trim_start_matches(['`', '~']).trim())
}
