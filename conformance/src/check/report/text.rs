//! The report for people: failures by clause, then what was left out, then the totals.

use std::collections::BTreeMap;

use posewire_input::printable;
use serde_json::Value as Json;

use super::{Case, Cause, Failure, Report, Rerun, Totals, Verdict, cases, clipped};

/// Under each clause, this many vectors are shown in full, and this many more cases are named.
const SHOWN: usize = 2;
const NAMED: usize = 6;

impl Report<'_> {
    /// The report as text. `rerun` gives the command that runs a case again, from its id.
    pub fn text(&self, rerun: Rerun<'_>) -> String {
        let mut lines = Vec::new();
        for (id, failures) in self.failures_by_clause(|failure| !failure.is_known) {
            let clause = self.clauses.iter().find(|clause| clause.id == id);
            let standing = clause.map(|c| format!(" ({})", c.standing.name())).unwrap_or_default();
            lines.push(format!("{id}{standing}: {} failed", cases(failures.len())));
            lines.extend(clause.map(|clause| format!("  {}", clause.summary)));
            let mut shown = Vec::new();
            let mut others = Vec::new();
            for (case, failure) in failures {
                if shown.len() < SHOWN && !shown.contains(&case.vector_id()) {
                    shown.push(case.vector_id());
                    lines.extend([String::new(), format!("  FAIL {}", case.id)]);
                    lines.extend(details(case, failure, rerun).iter().map(|l| format!("    {l}")));
                } else {
                    others.push(case.id.as_str());
                }
            }
            if !others.is_empty() {
                let more = if others.len() > NAMED { ", ..." } else { "" };
                let named = others[..others.len().min(NAMED)].join(", ");
                lines.extend([String::new(), format!("  and {}: {named}{more}", others.len())]);
            }
            lines.push(String::new());
        }
        lines.extend(self.stale.iter().map(|id| format!("STALE {id} is listed, but did not fail")));
        lines.extend(self.unsupported());
        lines.push(format!("{}: {}", self.name, summary(self.totals())));
        lines.iter().map(|line| format!("{}\n", printable(line))).collect()
    }

    fn unsupported(&self) -> Vec<String> {
        let mut counts = BTreeMap::<&str, usize>::new();
        for outcome in &self.outcomes {
            if let Verdict::Unsupported(what) = &outcome.verdict {
                *counts.entry(what).or_default() += 1;
            }
        }
        let line = |(what, count)| format!("unsupported: {} ({})", clipped(what), cases(count));
        counts.into_iter().map(line).collect()
    }
}

fn summary(totals: Totals) -> String {
    let Totals { passed, failed, unsupported, known, stale, not_run } = totals;
    let rare = [(known, "known to fail"), (stale, "stale"), (not_run, "not run")];
    let rare = rare.iter().filter(|(count, _)| *count > 0).map(|(n, what)| format!(", {n} {what}"));
    format!(
        "{passed} passed, {failed} failed, {unsupported} unsupported{}",
        rare.collect::<String>()
    )
}

/// One failure, a line for each thing that there is to say.
pub(super) fn details(case: &Case, failure: &Failure, rerun: Rerun<'_>) -> Vec<String> {
    let row = |label: &str, text: &str| format!("{label:<9} {text}");
    let mut lines = vec![case.why.clone(), row("request", &brief(&failure.request))];
    match &failure.cause {
        Cause::Wrong(reply, mismatch) => {
            let expected = part(&mismatch.expected);
            let got = part(&mismatch.got);
            lines.push(row("expected", &brief(&failure.expected)));
            lines.push(row("got", &brief(reply)));
            lines.push(row(
                "differs",
                &format!("{} is {got}, and should be {expected}", mismatch.key),
            ));
            let field = mismatch.field.as_ref().map(|f| format!(", in {f}")).unwrap_or_default();
            lines.extend(mismatch.bit.map(|bit| row("from", &format!("bit {bit}{field}"))));
            let story = mismatch.scene.iter().flat_map(|scene| &scene.story);
            lines.extend(story.map(|(label, text)| row(label, text)));
        }
        Cause::Breakdown(breakdown) => {
            let labels = ["no reply"].into_iter().chain(std::iter::repeat(""));
            lines.extend(labels.zip(breakdown.message.lines()).map(|(label, l)| row(label, l)));
        }
        Cause::Required(what) => lines.push(row("required", &format!("but unsupported: {what}"))),
    }
    lines.push(row("rerun", &rerun(&case.id)));
    lines
}

fn brief(message: &Json) -> String {
    let mut message = message.clone();
    if let Some(keys) = message.as_object_mut() {
        keys.shift_remove("id");
    }
    clipped(&message.to_string())
}

fn part(json: &Json) -> String {
    if json.is_null() { "absent".to_owned() } else { clipped(&json.to_string()) }
}
