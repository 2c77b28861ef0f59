//! The report for programs: a record for each case, and then the totals.

use serde_json::{Value as Json, json};

use super::{Cause, Failure, Outcome, Report, Rerun, Totals, Verdict};
use crate::check::Scene;
use crate::operations::types::merged;

impl Report<'_> {
    /// The report as JSON records. The last holds the totals.
    pub fn records(&self, rerun: Rerun<'_>) -> Vec<Json> {
        let Totals { passed, failed, unsupported, known, stale, not_run } = self.totals();
        let totals = json!({
            "type": "totals", "name": self.name, "passed": passed, "failed": failed,
            "unsupported": unsupported, "known": known, "stale": stale, "not_run": not_run,
            "ok": self.complaint().is_none(),
        });
        let cases = self.outcomes.iter().map(|outcome| record(outcome, rerun));
        let stale = self.stale.iter().map(|id| json!({ "type": "stale", "id": id }));
        cases.chain(stale).chain([totals]).collect()
    }
}

fn record(outcome: &Outcome<'_>, rerun: Rerun<'_>) -> Json {
    let case = outcome.case;
    let more = match &outcome.verdict {
        Verdict::Passed => json!({ "status": "passed" }),
        Verdict::Unsupported(what) => json!({ "status": "unsupported", "message": what }),
        Verdict::Failed(failure) => {
            let status = if failure.is_known { "known" } else { "failed" };
            let common = json!({
                "status": status, "why": case.why, "rerun": rerun(&case.id),
                "request": failure.request, "expected": failure.expected,
            });
            merged(common, cause(failure))
        }
    };
    merged(json!({ "type": "case", "id": case.id, "clause": outcome.clause() }), more)
}

fn cause(failure: &Failure) -> Json {
    match &failure.cause {
        Cause::Wrong(reply, at) => {
            let wrong =
                json!({ "got": reply, "differs": at.key, "bit": at.bit, "field": at.field });
            let Some(scene) = &at.scene else { return wrong };
            let Scene { frame, connection, actor, .. } = scene;
            merged(wrong, json!({ "frame": frame, "connection": connection, "actor": actor }))
        }
        Cause::Breakdown(breakdown) => json!({ "message": breakdown.message }),
        Cause::Required(what) => json!({ "message": format!("required, but unsupported: {what}") }),
    }
}
