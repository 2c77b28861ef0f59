//! The answer to why an actor did or did not reach a connection.

use super::Sent;

/// What became of one actor on one connection in one frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The frame.
    pub frame: u32,
    /// The send, if there was one.
    pub sent: Option<Sent>,
    /// If it was sent, why. Otherwise all that stood in its way, the most lasting first. Never empty.
    pub reasons: Vec<Reason>,
}

/// One cause, in plain words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// A permanent name, such as `culled`.
    pub cause: &'static str,
    /// The clause that it follows from.
    pub clause: &'static str,
    /// What happened, with the numbers.
    pub text: String,
    /// What to change. It may be empty.
    pub remedy: String,
    /// Whether it passes by itself within a few frames.
    pub is_passing: bool,
}

impl Reason {
    /// A cause that lasts until something changes.
    pub fn new(cause: &'static str, clause: &'static str, text: impl Into<String>) -> Self {
        Self { cause, clause, text: text.into(), remedy: String::new(), is_passing: false }
    }

    /// Adds what to change.
    #[must_use]
    pub fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    /// Marks it as one that passes by itself.
    #[must_use]
    pub fn passing(self) -> Self {
        Self { is_passing: true, ..self }
    }
}
