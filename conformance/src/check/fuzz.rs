//! Compares an implementation with ours on random cases, and shrinks a disagreement.

use std::time::Instant;

use posewire_vectors::Vector;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::Value as Json;

use super::report::{Cause, Outcome, Report, Verdict};
use super::target::{self, Target};
use super::{Adapter, Case, Declaration, Suite};
use crate::limits::{DRAWS, SHRINK_STEPS};

/// A case on which the implementation failed.
struct Found {
    plan: Json,
    vector: Vector,
    verdict: Verdict,
}

impl Suite {
    /// Runs `count` random cases, on the types and operations of this suite's own. It stops at
    /// the first disagreement, and gives the smallest form of it as a vector.
    pub fn fuzz(
        &mut self,
        adapter: &mut dyn Adapter,
        count: usize,
        seed: u64,
    ) -> Result<(Report<'_>, Option<Vector>), String> {
        let start = Instant::now();
        let declared = Declaration::of(adapter)?;
        let is_wanted = |case: &&Case| declared.lacks(case).is_none() || self.requires(case);
        let operations = target::by_operation(self.cases.iter().filter(is_wanted), &self.types);
        if operations.is_empty() {
            return Err("there is nothing to fuzz: no operation is both chosen and declared".into());
        }
        let mut random = Pcg64::seed_from_u64(seed);
        let mut passed = 0;
        let mut unsupported = 0;
        let mut found = None;
        for number in 1..=count {
            let targets = &operations[random.random_range(0..operations.len())];
            let target = &targets[random.random_range(0..targets.len())];
            let (plan, vector) =
                self.draw(target, &format!("fuzz/{seed}-{number}"), &mut random)?;
            match self.judge(&Case::of(&vector), adapter, &declared) {
                Verdict::Passed => passed += 1,
                Verdict::Unsupported(_) => unsupported += 1,
                verdict => {
                    let first = Found { plan, vector, verdict };
                    found = Some(self.shrunk(target, first, adapter, &declared));
                    break;
                }
            }
        }
        let (vector, verdict) = found.map(|found| (found.vector, found.verdict)).unzip();
        self.cases = vector.iter().map(Case::of).collect();
        let mut report = self.empty_report(&declared.name);
        report.unlisted.passed = passed;
        report.unlisted.unsupported = unsupported;
        let outcomes = self.cases.iter().zip(verdict).map(|(case, verdict)| Outcome {
            case,
            verdict,
            time: start.elapsed(),
        });
        report.outcomes = outcomes.collect();
        Ok((report, vector))
    }

    /// A random plan that has an answer, and its vector.
    fn draw(
        &self,
        target: &Target,
        id: &str,
        random: &mut Pcg64,
    ) -> Result<(Json, Vector), String> {
        let mut refusal = String::new();
        for _ in 0..DRAWS {
            let plan = target.plan(random);
            match target.vector(id, &plan, &self.types) {
                Ok(vector) => return Ok((plan, vector)),
                Err(why) => refusal = why,
            }
        }
        Err(format!("no random case could be made: {refusal}"))
    }

    /// After each success it goes on from the same place among the candidates, since most of those
    /// before it would fail again. It ends once a whole round has found nothing.
    fn shrunk(
        &self,
        target: &Target,
        mut found: Found,
        adapter: &mut dyn Adapter,
        declared: &Declaration,
    ) -> Found {
        let mut start = 0;
        let mut steps = 0;
        while steps < SHRINK_STEPS && !is_final(&found.verdict) {
            let attempt = |(place, plan): (usize, Json)| {
                let vector = target.vector(&found.vector.id, &plan, &self.types).ok()?;
                let verdict = self.judge(&Case::of(&vector), adapter, declared);
                matches!(verdict, Verdict::Failed(_))
                    .then_some((place, Found { plan, vector, verdict }))
            };
            let candidates = target.smaller(&found.plan, &found.vector).enumerate().skip(start);
            let better =
                candidates.take(SHRINK_STEPS - steps).inspect(|_| steps += 1).find_map(attempt);
            match better {
                Some((place, smaller)) => {
                    start = place;
                    found = smaller;
                }
                None if start > 0 => start = 0,
                None => break,
            }
        }
        found
    }
}

fn is_final(verdict: &Verdict) -> bool {
    let Verdict::Failed(failure) = verdict else { return false };
    matches!(&failure.cause, Cause::Breakdown(breakdown) if breakdown.is_final)
}
