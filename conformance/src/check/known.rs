//! The known-failures file: a case's id on each line, with `#` comments.

use std::collections::HashSet;

use super::report::{Report, Verdict};

const HEADER: &str = "format 1";

/// The cases that an implementation is known to fail.
#[derive(Clone, Debug, Default)]
pub struct KnownFailures {
    text: String,
}

fn entry(line: &str) -> Option<&str> {
    let entry = line.split('#').next().unwrap_or_default().trim();
    (!entry.is_empty() && entry != HEADER).then_some(entry)
}

impl KnownFailures {
    /// Reads the file's text.
    pub fn parse(text: &str) -> Result<Self, String> {
        for (number, line) in (1..).zip(text.lines()) {
            match entry(line) {
                Some(entry) if entry.starts_with("format ") => {
                    return Err(format!(
                        "line {number}: this is {entry}, and only {HEADER} is known"
                    ));
                }
                Some(entry) if entry.contains(char::is_whitespace) => {
                    return Err(format!("line {number}: expected one id; a comment starts with #"));
                }
                _ => {}
            }
        }
        Ok(Self { text: text.to_owned() })
    }

    /// Excuses the failures that are listed, and marks as stale each entry that no longer fails.
    pub fn apply(&self, report: &mut Report<'_>) {
        let entries: HashSet<&str> = self.text.lines().filter_map(entry).collect();
        for outcome in &mut report.outcomes {
            if let Verdict::Failed(failure) = &mut outcome.verdict {
                failure.is_known = entries.contains(outcome.case.id.as_str());
            }
        }
        report.stale = self.stale(report).into_iter().map(str::to_owned).collect();
    }

    /// The file brought up to date. Comments stay, and so do entries for cases that were not run.
    pub fn updated(&self, report: &Report<'_>) -> Self {
        let stale: HashSet<&str> = self.stale(report).into_iter().collect();
        let listed: HashSet<&str> = self.text.lines().filter_map(entry).collect();
        let kept = self.text.lines().filter(|line| entry(line).is_none_or(|e| !stale.contains(e)));
        let mut text: String = kept.map(|line| format!("{line}\n")).collect();
        if text.is_empty() {
            text = format!("{HEADER}\n");
        }
        for (clause, failures) in report.failures_by_clause(|_| true) {
            let ids = failures.iter().map(|(case, _)| case.id.as_str());
            let new: Vec<&str> = ids.filter(|id| !listed.contains(id)).collect();
            if !new.is_empty() {
                text += &format!("\n# {}\n{}\n", posewire_input::printable(clause), new.join("\n"));
            }
        }
        Self { text }
    }

    /// The file's text.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn stale(&self, report: &Report<'_>) -> Vec<&str> {
        let others = report.outcomes.iter().filter(|o| !matches!(o.verdict, Verdict::Failed(_)));
        let not_failing: HashSet<&str> = others.map(|outcome| outcome.case.id.as_str()).collect();
        let is_stale = |id: &&str| not_failing.contains(id) || !report.ids.contains(*id);
        self.text.lines().filter_map(entry).filter(is_stale).collect()
    }
}
