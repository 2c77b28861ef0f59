//! Picks the cases to run.

use posewire_spec::{Clause, Standing};
use wildmatch::WildMatch;

use super::Case;

/// A case runs if it fits every list that is not empty.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// Ids of vectors or cases, where `*` stands for any text.
    pub ids: Vec<String>,
    /// Clauses, each with those whose ids continue it.
    pub clauses: Vec<String>,
    /// Bare names of types.
    pub types: Vec<String>,
    /// Dialects. A case that is the same in both always fits.
    pub dialects: Vec<String>,
    /// Operations.
    pub operations: Vec<String>,
    /// Every clause of a case must have one of these.
    pub standings: Vec<Standing>,
}

type Fits = fn(&Case, &str) -> bool;

impl Filter {
    /// The cases that fit. A name that fits none is a slip, which must not pass unseen.
    pub(super) fn apply(&self, mut cases: Vec<Case>, spec: &[Clause]) -> Result<Vec<Case>, String> {
        let lists: [(&str, &[String], Fits); 5] = [
            ("id", &self.ids, |case, id| is_named(case, &WildMatch::new(id))),
            ("clause", &self.clauses, |case, name| case.all_clauses().any(|c| continues(c, name))),
            ("type", &self.types, |case, ty| case.ty.as_deref() == Some(ty)),
            ("dialect", &self.dialects, |case, name| {
                case.dialect.as_ref().is_none_or(|d| d == name)
            }),
            ("operation", &self.operations, |case, op| case.op == op),
        ];
        for (what, names, fits) in lists {
            if let Some(name) = names.iter().find(|name| !cases.iter().any(|c| fits(c, name))) {
                let bare = name.split('(').next().unwrap_or_default();
                let mut types = cases.iter().filter_map(|case| case.ty.as_deref());
                let meant = types.find(|ty| what == "type" && ty.eq_ignore_ascii_case(bare));
                let hint = meant.map(|ty| format!("; write just `{ty}`")).unwrap_or_default();
                return Err(format!("no vector has the {what} {name}{hint}"));
            }
        }
        for (_, names, fits) in lists.into_iter().filter(|(_, names, _)| !names.is_empty()) {
            cases.retain(|case| names.iter().any(|name| fits(case, name)));
        }
        let stands = |id: &str| {
            spec.iter().any(|clause| clause.id == id && self.standings.contains(&clause.standing))
        };
        cases.retain(|case| self.standings.is_empty() || case.all_clauses().all(stands));
        if cases.is_empty() { Err("no vector fits all the filters".to_owned()) } else { Ok(cases) }
    }
}

fn is_named(case: &Case, pattern: &WildMatch) -> bool {
    pattern.matches(&case.id) || pattern.matches(case.vector_id())
}

fn continues(clause: &str, start: &str) -> bool {
    clause.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
