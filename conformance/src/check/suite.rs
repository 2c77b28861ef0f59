//! The cases that a set of vectors gives, and the running of them.

use std::collections::HashSet;
use std::time::Instant;

use posewire_spec::{Clause, Schema};
use posewire_vectors::Vector;
use serde_json::Value as Json;

use super::report::{Cause, Failure, Outcome, Report, Verdict};
use super::{Adapter, Case, Declaration, Filter, Probe};
use crate::operations::{self, Types, compare};

/// Vectors, with the cases that are derived from them.
#[derive(Debug)]
pub struct Suite {
    pub(super) cases: Vec<Case>,
    /// Of every case, before filtering.
    pub(super) ids: HashSet<String>,
    pub(super) clauses: Vec<Clause>,
    pub(super) types: Types,
    features: HashSet<String>,
    required: Option<Vec<String>>,
}

impl Suite {
    /// The cases of these vectors that fit the filter.
    pub fn new(vectors: &[Vector], schema: Schema, filter: &Filter) -> Result<Self, String> {
        let types = Types::new(schema);
        let clauses = posewire_spec::clauses();
        let mut cases = Vec::new();
        let mut ids = HashSet::new();
        for vector in vectors {
            validate(vector).map_err(|what| format!("the vector {} {what}", vector.id))?;
            cases.push(Case::of(vector));
            cases.extend(
                operations::find(&vector.op).into_iter().flat_map(|op| op.derive(vector, &types)),
            );
        }
        if let Some(case) = cases.iter().find(|case| !ids.insert(case.id.clone())) {
            return Err(format!("two vectors have the id {}", case.id));
        }
        let features = cases.iter().flat_map(Case::features).map(str::to_owned).collect();
        let cases = filter.apply(cases, &clauses)?;
        Ok(Self { cases, ids, clauses, types, features, required: None })
    }

    /// Makes it a failure not to support these types, dialects or operations; with none, anything.
    pub fn require(&mut self, names: &[String]) -> Result<(), String> {
        if let Some(name) = names.iter().find(|name| !self.features.contains(*name)) {
            return Err(format!("no vector has a type, dialect or operation named {name}"));
        }
        self.required = Some(names.to_vec());
        Ok(())
    }

    /// Every request once, starting with `hello`.
    pub fn requests(&self) -> impl Iterator<Item = Json> {
        let mut seen = HashSet::new();
        let all = self.cases.iter().flat_map(|case| case.probes.iter().map(|p| case.request(p)));
        let distinct = all.filter(move |request| seen.insert(request["id"].to_string()));
        [Declaration::request()].into_iter().chain(distinct)
    }

    /// Runs every case. It is an error if the adapter cannot even say what it is.
    pub fn run(&self, adapter: &mut dyn Adapter) -> Result<Report<'_>, String> {
        let declared = Declaration::of(adapter)?;
        let mut report = self.empty_report(&declared.name);
        let mut failed_vector = None;
        for case in &self.cases {
            let start = Instant::now();
            let mut verdict = self.judge(case, adapter, &declared);
            if let Verdict::Failed(failure) = &mut verdict {
                // A variation is to blame only if the vector itself was right.
                if case.id == case.vector_id() {
                    failed_vector = Some(case.vector_id());
                } else if let Some(clause) = case.variation_clause
                    && failed_vector != Some(case.vector_id())
                {
                    failure.clause = clause.to_owned();
                }
                if let Cause::Breakdown(breakdown) = &failure.cause {
                    report.abandoned = breakdown.is_final.then(|| breakdown.message.clone());
                }
            }
            report.outcomes.push(Outcome { case, verdict, time: start.elapsed() });
            if report.abandoned.is_some() {
                break;
            }
        }
        Ok(report)
    }

    pub(super) fn empty_report(&self, name: &str) -> Report<'_> {
        Report::new(name, self.cases.len(), &self.ids, &self.clauses)
    }

    pub(super) fn judge(
        &self,
        case: &Case,
        adapter: &mut dyn Adapter,
        declared: &Declaration,
    ) -> Verdict {
        let failed = |probe: &Probe, cause| {
            let clause = case.clauses[0].clone();
            let request = case.request(probe);
            let expected = probe.output.clone();
            Verdict::Failed(Box::new(Failure { clause, request, expected, cause, is_known: false }))
        };
        let mut unsupported = declared.lacks(case);
        let probes = if unsupported.is_some() { &[][..] } else { &case.probes };
        for probe in probes {
            let reply = match adapter.ask(&case.request(probe)) {
                Ok(reply) => reply,
                Err(breakdown) => return failed(probe, Cause::Breakdown(breakdown)),
            };
            if !matches!(reply["unsupported"], Json::Null | Json::Bool(false)) {
                let why = reply["unsupported"].as_str().unwrap_or("no reason given");
                unsupported = Some(format!("{}: {why}", case.ty.as_ref().unwrap_or(&case.op)));
                continue;
            }
            let mismatch = match operations::find(&case.op) {
                Some(operation) => operation.compare(probe, &reply, declared, &self.types),
                None => compare::exactly(&probe.output, &reply),
            };
            if let Some(mismatch) = mismatch {
                return failed(probe, Cause::Wrong(reply, mismatch.into()));
            }
        }
        match unsupported {
            None => Verdict::Passed,
            Some(what) if self.requires(case) => failed(&case.probes[0], Cause::Required(what)),
            Some(what) => Verdict::Unsupported(what),
        }
    }

    pub(super) fn requires(&self, case: &Case) -> bool {
        let is_named = |name: &String| case.features().any(|feature| feature == name);
        self.required.as_ref().is_some_and(|names| names.is_empty() || names.iter().any(is_named))
    }
}

fn validate(vector: &Vector) -> Result<(), &'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_./-".contains(c);
    if vector.id.is_empty() || !vector.id.chars().all(is_plain) {
        Err("needs an id of letters, digits and `_./-`")
    } else if vector.clauses.is_empty() {
        Err("names no clause")
    } else if !vector.input.is_object() || vector.output.as_object().is_none_or(|o| o.is_empty()) {
        Err("needs objects for its `input` and `output`, and something to expect")
    } else if ["id", "op"].iter().any(|key| vector.input.get(key).is_some()) {
        Err("has `id` or `op` in its `input`, which the request needs for itself")
    } else {
        Ok(())
    }
}
