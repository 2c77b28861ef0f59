//! What stops an import, and what it only leaves open.

use std::fmt;
use std::rc::Rc;

use posewire_spec::SchemaError;
use posewire_spec::escape::printable;

use crate::limits;

/// Why there is no result.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("this file is past the limit of {} MiB", limits::FILE_BYTES >> 20)]
    FileTooLarge,
    #[error("the C++ is past the limit of {} MiB; name fewer folders", limits::TOTAL_BYTES >> 20)]
    TooMuchText,
    #[error("no actor, component or replicated `UCLASS` is here; name the game's Source folder")]
    NoClass,
    #[error("the descriptions are more than a schema can hold ({0}); name fewer folders")]
    TooMuchSchema(SchemaError),
    #[error(
        "the descriptions that cannot be loaded are past the limit of {most} ({0})",
        most = limits::REFUSALS
    )]
    TooManyRefusals(SchemaError),
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub file: Rc<str>,
    pub line: usize,
}

/// Something that the headers do not settle.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unknown {
    pub(crate) place: Place,
    pub(crate) message: String,
}

impl Place {
    pub fn unknown(&self, message: impl AsRef<str>) -> Unknown {
        Unknown { place: self.clone(), message: one_line(message.as_ref()) }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", one_line(&self.file), self.line)
    }
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

/// Text from a file must not end the comment that it is written in.
fn one_line(text: &str) -> String {
    printable(&text.replace(['\n', '\r'], " ")).into_owned()
}
