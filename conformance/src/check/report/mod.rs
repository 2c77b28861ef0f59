//! What came of a run.

mod json;
mod junit;
mod text;

use std::collections::HashSet;
use std::time::Duration;

use posewire_spec::Clause;
use serde_json::Value as Json;

use super::{Breakdown, Case, Mismatch};

/// The verdict on each case.
#[derive(Debug)]
pub struct Report<'a> {
    /// How many cases were to be run.
    planned: usize,
    /// Of every case, before filtering.
    pub(super) ids: &'a HashSet<String>,
    clauses: &'a [Clause],
    pub(super) name: String,
    pub(super) outcomes: Vec<Outcome<'a>>,
    /// Random cases, which are only counted.
    pub(super) unlisted: Totals,
    /// Known failures that are not failures.
    pub(super) stale: Vec<String>,
    /// The last breakdown, if it ended the run.
    pub(super) abandoned: Option<String>,
}

/// How many cases ended each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// Answered rightly.
    pub passed: usize,
    /// Failed, and not known to.
    pub failed: usize,
    /// Not implemented.
    pub unsupported: usize,
    /// Failed as the known-failures file says.
    pub known: usize,
    /// Entries of that file which are not failures.
    pub stale: usize,
    /// Left when the run was ended.
    pub not_run: usize,
}

#[derive(Debug)]
pub(super) struct Outcome<'a> {
    pub case: &'a Case,
    pub verdict: Verdict,
    pub time: Duration,
}

#[derive(Debug)]
pub(super) enum Verdict {
    Passed,
    Unsupported(String),
    Failed(Box<Failure>),
}

#[derive(Debug)]
pub(super) struct Failure {
    pub clause: String,
    pub request: Json,
    pub expected: Json,
    pub cause: Cause,
    pub is_known: bool,
}

#[derive(Debug)]
pub(super) enum Cause {
    Wrong(Json, Box<Mismatch>),
    Breakdown(Breakdown),
    Required(String),
}

/// Gives the command that runs one case again, from its id.
type Rerun<'a> = &'a dyn Fn(&str) -> String;

type Failures<'a> = Vec<(&'a Case, &'a Failure)>;

impl<'a> Report<'a> {
    pub(super) fn new(
        name: &str,
        planned: usize,
        ids: &'a HashSet<String>,
        clauses: &'a [Clause],
    ) -> Self {
        Self {
            planned,
            ids,
            clauses,
            name: clipped(name),
            outcomes: Default::default(),
            unlisted: Default::default(),
            stale: Default::default(),
            abandoned: Default::default(),
        }
    }

    /// How many cases ended each way.
    pub fn totals(&self) -> Totals {
        let not_run = self.planned - self.outcomes.len();
        let mut totals = Totals { stale: self.stale.len(), not_run, ..self.unlisted };
        for outcome in &self.outcomes {
            *match &outcome.verdict {
                Verdict::Passed => &mut totals.passed,
                Verdict::Unsupported(_) => &mut totals.unsupported,
                Verdict::Failed(failure) if failure.is_known => &mut totals.known,
                Verdict::Failed(_) => &mut totals.failed,
            } += 1;
        }
        totals
    }

    /// Why the run is not a success, if it is not.
    pub fn complaint(&self) -> Option<String> {
        let Totals { passed, failed, stale, .. } = self.totals();
        if let Some(last) = &self.abandoned {
            Some(format!("the run was ended, as the program keeps breaking down. Last, {last}"))
        } else if failed > 0 {
            Some(format!("{} failed", cases(failed)))
        } else if stale > 0 {
            Some(format!("the known-failures file lists {} that did not fail", cases(stale)))
        } else {
            (passed == 0).then(|| "nothing passed".to_owned())
        }
    }

    /// The clauses under which cases failed, known failures aside.
    pub fn failed_clauses(&self) -> Vec<&str> {
        self.failures_by_clause(|f| !f.is_known).into_iter().map(|(clause, _)| clause).collect()
    }

    /// In the order of the specification, which starts with what the rest depends on.
    pub(super) fn failures_by_clause(
        &self,
        keep: fn(&Failure) -> bool,
    ) -> Vec<(&str, Failures<'_>)> {
        let mut groups: Vec<(&str, Failures<'_>)> = Vec::new();
        for Outcome { case, verdict, .. } in &self.outcomes {
            if let Verdict::Failed(failure) = verdict
                && keep(failure)
            {
                match groups.iter_mut().find(|(clause, _)| *clause == failure.clause) {
                    Some((_, failures)) => failures.push((case, failure)),
                    None => groups.push((&failure.clause, vec![(case, failure)])),
                }
            }
        }
        groups.sort_by_key(|(id, _)| self.clauses.iter().position(|clause| clause.id == *id));
        groups
    }
}

impl Outcome<'_> {
    fn clause(&self) -> &str {
        match &self.verdict {
            Verdict::Failed(failure) => &failure.clause,
            _ => self.case.variation_clause.unwrap_or(&self.case.clauses[0]),
        }
    }
}

fn cases(count: usize) -> String {
    format!("{count} case{}", if count == 1 { "" } else { "s" })
}

/// Short enough for a line or two.
pub(super) fn clipped(text: &str) -> String {
    match text.char_indices().nth(200) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
