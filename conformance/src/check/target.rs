//! What the fuzzer draws cases of: a wire operation on one type, or an operation that plays a script.

use std::collections::HashSet;
use std::rc::Rc;

use posewire_spec::{Layout, Stream};
use posewire_vectors::Vector;
use rand::Rng;
use rand_pcg::Pcg64;
use serde_json::{Value as Json, json};

use super::shrink::{self, Candidates};
use super::{Case, Own};
use crate::cases::scripts::{self, Scripted};
use crate::cases::{random, request};
use crate::operations::bits::BitString;
use crate::operations::{self, Types, types};

const WIRE_OPERATIONS: [&str; 3] = ["decode", "encode", "quantize"];

/// A plan is what is drawn and shrunk. For a wire operation it is the request itself.
pub(super) enum Target {
    Wire { op: &'static str, layout: Rc<Layout>, example: Json },
    Script { script: &'static Scripted, examples: Vec<Json> },
}

/// The targets of each operation that these cases have.
pub(super) fn by_operation<'a>(
    cases: impl Iterator<Item = &'a Case> + Clone,
    types: &Types,
) -> Vec<Vec<Target>> {
    let inputs = |op: &'static str| {
        let own = cases.clone().filter(move |case| case.op == op);
        own.filter_map(|case| Some(&case.probes.first()?.input))
    };
    let wire = WIRE_OPERATIONS.map(|op| {
        let mut seen = HashSet::new();
        let target = |input: &Json| {
            let layout = types.of(input).ok()?;
            let is_new = seen.insert((layout.name().to_owned(), layout.net_version()));
            is_new.then(|| Target::Wire { op, layout, example: input.clone() })
        };
        inputs(op).filter_map(target).collect::<Vec<_>>()
    });
    let scripted = scripts::ALL.iter().filter_map(|script| {
        let examples: Vec<Json> = inputs(script.op).cloned().collect();
        (!examples.is_empty()).then(|| vec![Target::Script { script, examples }])
    });
    wire.into_iter().filter(|targets| !targets.is_empty()).chain(scripted).collect()
}

impl Target {
    pub fn plan(&self, random: &mut Pcg64) -> Json {
        match self {
            Self::Wire { op, layout, example } => {
                types::input(layout, wire_input(op, layout, example, random))
            }
            Self::Script { script, examples } => script.plan(examples, random),
        }
    }

    /// The plan's request, with our answer to it.
    pub fn vector(&self, id: &str, plan: &Json, types: &Types) -> Result<Vector, String> {
        match self {
            Self::Wire { op, layout, .. } => {
                let clause = wire_clause(op, layout, plan)?;
                let why =
                    "A random case, on which an implementation disagreed with the interpreter.";
                request::answered(id, &[&clause], why, op, plan.clone(), types)
            }
            Self::Script { script, .. } => {
                let input = (script.request)(plan, types).ok_or("it has no one right answer")?;
                let operation = operations::find(script.op).ok_or("no such operation")?;
                let output = operation.answer(&input, Own::Interpreter, types)?;
                let why = "A random case, on which an implementation disagreed with ours.";
                Ok(Vector::new(id, &[script.clause], why, script.op, input, output))
            }
        }
    }

    /// Plans like this one, each simpler in one way.
    pub fn smaller<'a>(&'a self, plan: &'a Json, vector: &'a Vector) -> Candidates<'a, Json> {
        match self {
            Self::Wire { layout, .. } => shrink::smaller(layout, vector),
            Self::Script { script, .. } => shrink::smaller_script(plan, script.fixed),
        }
    }
}

/// The clause of the input's fault, or else that of its type.
fn wire_clause(op: &str, layout: &Layout, input: &Json) -> Result<String, String> {
    let bits = BitString::of_request(input).unwrap_or_default();
    let bytes = bits.bytes(0, false);
    let stream = Stream::new(&bytes, 0, Some(bits.len())).ok_or("no stream")?;
    let (fields, result) = layout.explain(stream);
    let fault = result.map_or_else(Some, |decoded| decoded.noncanonical).filter(|_| op == "decode");
    let clause = match (op, types::dialect(layout)) {
        ("quantize", Some("ue4")) => "quantize.ue4",
        ("quantize", Some(_)) => "quantize.ue5",
        ("quantize", None) => "quantize.angle",
        _ => fault.as_ref().map_or(&fields[0].clause, |fault| &fault.clause),
    };
    Ok(clause.to_owned())
}

fn wire_input(op: &str, layout: &Layout, example: &Json, random: &mut Pcg64) -> Json {
    let offset = random.random_range(0..8);
    match op {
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
            json!({ "real": if example["real"].is_array() { real } else { real[0].take() } })
        }
    }
}
