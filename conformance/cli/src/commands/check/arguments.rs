//! The options of `posewire check`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use posewire_conformance::check::Filter;
use posewire_spec::Standing;

use crate::options::Schemas;

const EXAMPLES: &str = "\
Examples:
  posewire check
  posewire check -- python3 adapter.py
  posewire check --type PackedVector --dialect ue5 --require -- ./adapter
  posewire check --known-failures known.txt -o report.xml -- node adapter.js
  posewire check --fuzz 100000 --seed 1 -- ./adapter
  posewire check --schema game.wire -- ./adapter
  posewire check --write-requests requests.jsonl
  posewire check --replies replies.jsonl";

/// Run the golden vectors against an implementation, or against our own
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A program with no `--` before it, which is only refused.
    #[arg(hide = true)]
    pub stray: Vec<String>,

    /// The program to check, which speaks the adapter protocol
    #[arg(last = true, value_name = "COMMAND", group = "subject")]
    pub command: Vec<OsString>,

    /// Check our interpreter, and not our codec
    #[arg(long, conflicts_with_all = ["command", "replies", "write_requests"])]
    pub interpreter: bool,

    /// Write the requests to this file, for a program that cannot be started from here
    #[arg(long, value_name = "FILE", group = "subject")]
    pub write_requests: Option<PathBuf>,

    /// Grade the replies in this file
    #[arg(long, value_name = "FILE", group = "subject")]
    pub replies: Option<PathBuf>,

    /// Be an adapter: answer the requests on standard input as posewire does
    #[arg(long, group = "subject")]
    pub serve: bool,

    /// Use the vectors in this folder or file, and not the built-in ones
    #[arg(long, value_name = "DIR")]
    pub vectors: Option<PathBuf>,

    #[command(flatten)]
    pub schemas: Schemas,

    #[command(flatten)]
    pub filters: Filters,

    /// Fail what is unsupported: these types, dialects or operations, or with none named, anything
    #[arg(long, value_name = "NAMES", num_args = 0.., value_delimiter = ',')]
    pub require: Option<Vec<String>>,

    /// Excuse the cases in this file, and fail if one of them does not fail
    #[arg(long, value_name = "FILE")]
    pub known_failures: Option<PathBuf>,

    /// Write this run's failures to the known-failures file, keeping its comments
    #[arg(long, requires = "known_failures")]
    pub update: bool,

    /// In place of the vectors, compare with the interpreter on this many random cases
    #[arg(long, value_name = "N", conflicts_with_all = ["replies", "write_requests", "serve", "known_failures"])]
    pub fuzz: Option<usize>,

    /// The seed of the random cases
    #[arg(long, value_name = "S", default_value_t = 0, requires = "fuzz")]
    pub seed: u64,

    /// Save a disagreement as a vector here [default: a new file, fuzz-HASH.json]
    #[arg(long, value_name = "FILE", requires = "fuzz")]
    pub save: Option<PathBuf>,

    /// How long to wait for each reply
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub timeout: Duration,

    /// The form of the report [default: text, or as the ending of -o says]
    #[arg(long, short = 'f', value_enum, value_name = "FORMAT")]
    format: Option<Format>,

    /// Write the report to this file
    #[arg(long, short = 'o', value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Filters {
    /// Only these vectors or cases; * stands for any text
    #[arg(long, value_delimiter = ',', help_heading = "Filters")]
    id: Vec<String>,

    /// Only these clauses, or families such as `quantize`
    #[arg(long, value_delimiter = ',', help_heading = "Filters")]
    clause: Vec<String>,

    /// Only these types, by their bare names
    #[arg(
        long = "type",
        short = 't',
        value_name = "TYPE",
        value_delimiter = ',',
        help_heading = "Filters"
    )]
    ty: Vec<String>,

    /// Leave out the other dialect
    #[arg(long, value_delimiter = ',', value_parser = ["ue4", "ue5"], help_heading = "Filters")]
    dialect: Vec<String>,

    /// Only these operations, such as `decode`
    #[arg(long, value_delimiter = ',', help_heading = "Filters")]
    op: Vec<String>,

    /// Only cases whose clauses all have one of these standings: confirmed, agreed, ruling
    #[arg(long, value_delimiter = ',', value_parser = standing, help_heading = "Filters")]
    standing: Vec<Standing>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Failures by clause
    #[value(alias = "table")]
    Text,
    /// A record for each case, and then the totals
    Json,
    /// XML for a CI server
    Junit,
}

impl Arguments {
    pub fn format(&self) -> Format {
        let ending = self.output.as_ref().and_then(|path| path.extension()?.to_str());
        self.format.unwrap_or(match ending.map(str::to_ascii_lowercase).as_deref() {
            Some("json" | "jsonl") => Format::Json,
            Some("xml") => Format::Junit,
            _ => Format::Text,
        })
    }

    /// The command that runs one case again.
    pub fn rerun(&self, id: &str, vectors: Option<&PathBuf>) -> String {
        let mut words: Vec<OsString> = ["posewire", "check", "--id", id].map(Into::into).into();
        for (flag, path) in [("--vectors", vectors), ("--replies", self.replies.as_ref())] {
            words.extend(path.iter().flat_map(|path| [flag.into(), path.into()]));
        }
        words.extend(self.schemas.files.iter().flat_map(|path| ["--schema".into(), path.into()]));
        words.extend(self.interpreter.then(|| "--interpreter".into()));
        words.extend(self.require.as_ref().map(|_| "--require".into()));
        words.extend(self.command.first().map(|_| "--".into()));
        let words = words.iter().chain(&self.command).map(|word| quoted(&word.to_string_lossy()));
        words.collect::<Vec<_>>().join(" ")
    }
}

impl Filters {
    pub fn filter(&self) -> Filter {
        let mut filter = Filter::default();
        filter.ids.clone_from(&self.id);
        filter.clauses.clone_from(&self.clause);
        filter.types.clone_from(&self.ty);
        filter.dialects.clone_from(&self.dialect);
        filter.operations.clone_from(&self.op);
        filter.standings.clone_from(&self.standing);
        filter
    }
}

/// For a POSIX shell, or on Windows for PowerShell.
fn quoted(word: &str) -> String {
    let (plain, quote) = if cfg!(windows) { ("_-./:=+\\", "''") } else { ("_-./:=+", "'\\''") };
    if !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || plain.contains(c)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', quote))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number from 0.001 to 1000000")
}

fn standing(text: &str) -> Result<Standing, &'static str> {
    Standing::from_name(text).ok_or("the standings are confirmed, agreed and ruling")
}
