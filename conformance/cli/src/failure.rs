//! How a command can end badly, and the notes that it leaves on the way.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use posewire_input::printable;

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Failure {
    /// The input is wrong, or a check failed.
    Wrong(String),
    /// The command could not do its job.
    CannotRun(String),
    /// Whoever was reading the output has seen enough.
    ClosedPipe,
}

impl Failure {
    pub fn wrong(message: impl Display) -> Self {
        Self::Wrong(message.to_string())
    }

    pub fn cannot_run(message: impl Display) -> Self {
        Self::CannotRun(message.to_string())
    }

    /// `--strict` was given, and the capture with this name does not meet it.
    pub fn not_strict(name: &str) -> Self {
        Self::Wrong(format!("{name}: not all of it was read exactly, and --strict was given"))
    }

    pub fn report(self) -> ExitCode {
        let (message, code) = match self {
            Self::Wrong(message) => (message, 1),
            Self::CannotRun(message) => (message, 2),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        tell("error", &message);
        if let Some(id) = cited_clause(&message) {
            note(format_args!("`posewire spec {id}` prints this rule"));
        }
        ExitCode::from(code)
    }
}

/// The first clause that a message cites, as a fault does with `[sync.count]`.
fn cited_clause(message: &str) -> Option<&'static str> {
    let ids = posewire_spec::clauses().into_iter().map(|clause| clause.id);
    let citations = ids.filter_map(|id| Some((message.find(&format!("[{id}]"))?, id)));
    citations.min().map(|(_, id)| id)
}

/// Only writing fails this way: whatever reads a file names it in its own message.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::CannotRun(format!("cannot write the output: {error}")),
        }
    }
}

/// Says something on standard error that is not part of the result.
pub fn note(message: impl Display) {
    tell("note", &message.to_string());
}

fn tell(label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n"));
}
