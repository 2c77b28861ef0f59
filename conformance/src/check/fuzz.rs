//! Compares an implementation with the interpreter on random cases, and shrinks a disagreement.

use std::collections::HashSet;
use std::rc::Rc;

use posewire_spec::Layout;
use posewire_vectors::Vector;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value as Json, json};

use super::report::{Cause, Outcome, Report, Verdict};
use super::{Adapter, Case, Declaration, Suite, shrink};
use crate::generate::{random, request};
use crate::limits::SHRINK_STEPS;
use crate::operations::bits::BitString;
use crate::operations::types;

/// An operation on a layout, with a case of the suite that has both.
type Target = (Rc<Layout>, Case);

impl Suite {
    /// Runs `count` random cases, on the types and wire operations of this suite's own. It stops at
    /// the first disagreement, and gives the smallest form of it as a vector.
    pub fn fuzz(
        &mut self,
        adapter: &mut dyn Adapter,
        count: usize,
        seed: u64,
    ) -> Result<(Report<'_>, Option<Vector>), String> {
        let declared = Declaration::of(adapter)?;
        let (targets, mut random) = (self.targets(&declared)?, Pcg64::seed_from_u64(seed));
        let (mut passed, mut unsupported, mut found) = (0, 0, None);
        for number in 1..=count {
            let (layout, like) = &targets[random.random_range(0..targets.len())];
            let input = types::input(layout, random_input(layout, like, &mut random));
            let vector = self.vector(&format!("fuzz/{seed}-{number}"), &like.op, input)?;
            match self.judge(&Case::of(&vector), adapter, &declared) {
                Verdict::Passed => passed += 1,
                Verdict::Unsupported(_) => unsupported += 1,
                failed => {
                    found = Some(self.shrunk((vector, failed), adapter, &declared));
                    break;
                }
            }
        }
        let (vector, verdict) = found.unzip();
        self.cases = vector.iter().map(Case::of).collect();
        let mut report = self.empty_report(&declared.name);
        report.unlisted.passed = passed;
        report.unlisted.unsupported = unsupported;
        let outcomes =
            self.cases.iter().zip(verdict).map(|(case, verdict)| Outcome { case, verdict });
        report.outcomes = outcomes.collect();
        Ok((report, vector))
    }

    fn targets(&self, declared: &Declaration) -> Result<Vec<Target>, String> {
        let mut seen = HashSet::new();
        let target = |case: &Case| {
            let is_wanted = declared.lacks(case).is_none() || self.requires(case);
            let is_wire = ["decode", "encode", "quantize"].contains(&case.op.as_str());
            let layout =
                self.types.of(&case.probes[0].input).ok().filter(|_| is_wanted && is_wire)?;
            let key = (case.op.clone(), layout.name().to_owned(), layout.net_version());
            seen.insert(key).then(|| (layout, case.clone()))
        };
        let targets: Vec<Target> = self.cases.iter().filter_map(target).collect();
        if targets.is_empty() {
            return Err(
                "there is nothing to fuzz: no wire operation is both chosen and declared".into()
            );
        }
        Ok(targets)
    }

    /// The vector cites the clause of its fault, or else that of its type.
    fn vector(&self, id: &str, op: &str, input: Json) -> Result<Vector, String> {
        let layout = self.types.of(&input)?;
        let bits = BitString::of_request(&input).unwrap_or_default();
        let bytes = bits.bytes(0, false);
        let stream = posewire_spec::Stream::new(&bytes, 0, Some(bits.len())).ok_or("no stream")?;
        let (fields, result) = layout.explain(stream);
        let fault =
            result.map_or_else(Some, |decoded| decoded.noncanonical).filter(|_| op == "decode");
        let clause = match (op, types::dialect(&layout)) {
            ("quantize", Some("ue4")) => "quantize.ue4",
            ("quantize", Some(_)) => "quantize.ue5",
            ("quantize", None) => "quantize.angle",
            _ => fault.as_ref().map_or(&fields[0].clause, |fault| &fault.clause),
        };
        let why = "A random case, on which an implementation disagreed with the interpreter.";
        request::answered(id, &[clause], why, op, input, &self.types)
    }

    fn shrunk(
        &self,
        mut found: (Vector, Verdict),
        adapter: &mut dyn Adapter,
        declared: &Declaration,
    ) -> (Vector, Verdict) {
        let mut steps = 0;
        'smaller: while let Ok(layout) = self.types.of(&found.0.input) {
            for input in shrink::smaller(&layout, &found.0.clone()) {
                steps += 1;
                let Ok(vector) = self.vector(&found.0.id, &found.0.op, input) else { continue };
                let verdict = self.judge(&Case::of(&vector), adapter, declared);
                if let Verdict::Failed(failure) = &verdict {
                    let is_last = matches!(&failure.cause, Cause::Breakdown(b) if b.is_final);
                    found = (vector, verdict);
                    if is_last || steps >= SHRINK_STEPS {
                        return found;
                    }
                    continue 'smaller;
                } else if steps >= SHRINK_STEPS {
                    break;
                }
            }
            break;
        }
        found
    }
}

fn random_input(layout: &Layout, like: &Case, random: &mut Pcg64) -> Json {
    let offset = random.random_range(0..8);
    match like.op.as_str() {
        "encode" => {
            json!({ "value": layout.to_wire_json(&random::value(layout, random)), "offset": offset })
        }
        "decode" => {
            let mut bits = random::stream(layout, random);
            if random.random() {
                bits = random::damaged(layout, &bits, random);
            }
            json!({ "hex": bits.hex(offset, random.random()), "offset": offset, "bits": bits.len() })
        }
        _ => {
            // Eighths this small multiply exactly, so none is near a tie without being one.
            let most = if types::dialect(layout).is_some() { 1 << 14 } else { 8 * 180 };
            let reals = [(); 3].map(|()| f64::from(random.random_range(-most..=most)) / 8.0);
            let mut real =
                if random.random() { request::singles(&reals) } else { request::doubles(&reals) };
            json!({ "real": if like.probes[0].input["real"].is_array() { real } else { real[0].take() } })
        }
    }
}
