//! A mistake in a scenario, and the name that may have been meant.

/// What is wrong with a scenario.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Error {
    pub(super) line: Option<usize>,
    pub(super) message: String,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    /// The line at fault, counting from 1, if the fault has one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

/// Says that a name is unknown, and gives the nearest that is known.
pub(super) fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    const SHOWN_CHARS: usize = 60;
    let name: String = name.chars().take(SHOWN_CHARS).collect();
    let likeness = |other: &&str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
    match known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!("there is no {what} `{name}`; the nearest is `{nearest}`"),
        None => format!("there is no {what} `{name}`, nor any other"),
    }
}
