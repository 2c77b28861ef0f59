//! The crate's one error.

use crate::limits::{Limit, QUOTED_CHARS};
use crate::printable;

/// Why text was refused: the line, the offending text, the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}; {fix}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Error {
    line: Option<usize>,
    cause: String,
    fix: &'static str,
}

impl Error {
    /// The line at fault, counting from 1, if the fault has one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    #[cold]
    pub(crate) fn new(cause: impl Into<String>, fix: &'static str) -> Self {
        Self { line: None, cause: cause.into(), fix }
    }

    /// An error whose `fault` finishes a sentence that starts with the user's `text`.
    #[cold]
    pub(crate) fn about(text: &str, fault: &str, fix: &'static str) -> Self {
        Self::new(format!("{} {fault}", quote(text)), fix)
    }

    pub(crate) fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn in_column(self, name: &str) -> Self {
        Self { cause: format!("in column {name}, {}", self.cause), ..self }
    }
}

impl Limit {
    pub(crate) fn check(&self, count: usize) -> Result<(), Error> {
        if count <= self.most {
            return Ok(());
        }
        Err(Error::new(format!("the input is over the limit of {self}"), "use a smaller one"))
    }
}

/// The user's text, made short and safe for a message.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("`{}...`", printable(&text[..end])),
        None => format!("`{}`", printable(text)),
    }
}
