//! `decode`: bits to a wire value.

use posewire_spec::{Layout, Stream};
use posewire_vectors::{Validity, Vector};
use serde_json::{Value as Json, json};

use super::bits::{BitString, count};
use super::{Operation, Types, compare, types};
use crate::check::{Case, Declaration, Mismatch, Own, Probe};

pub(super) struct Decode;

/// A longer value is a whole message, which is tried at fewer offsets and lengths.
const SHORT_BITS: usize = 1000;

impl Operation for Decode {
    fn name(&self) -> &'static str {
        "decode"
    }

    fn answer(&self, input: &Json, own: Own, types: &Types) -> Result<Json, String> {
        let layout = types.of(input)?;
        let bytes = input["hex"].as_str().and_then(|digits| hex::decode(digits).ok());
        let bytes = bytes.ok_or("`hex` is not pairs of hex digits")?;
        let bits = Stream::new(&bytes, count(&input["offset"]).unwrap_or(0), count(&input["bits"]));
        let bits = bits.ok_or("`hex` is too short for `offset` and `bits`")?;
        Ok(match own.implementation().read(&layout, bits).ok_or("no such type")? {
            Err(problem) => json!({ "error": problem.kind, "at": problem.bit_offset }),
            Ok(reading) => {
                let value = layout.to_wire_json(&reading.value);
                let mut reply = json!({ "value": value, "bits": reading.bits });
                if let Some(problem) = reading.noncanonical {
                    reply["noncanonical_at"] = problem.bit_offset.into();
                }
                reply
            }
        })
    }

    fn compare(
        &self,
        probe: &Probe,
        reply: &Json,
        declared: &Declaration,
        types: &Types,
    ) -> Option<Mismatch> {
        let noncanonical_at = &probe.output["noncanonical_at"];
        let refusal = json!({ "error": "noncanonical", "at": noncanonical_at });
        let is_refused = declared.strict && !noncanonical_at.is_null();
        let expected = if is_refused { &refusal } else { &probe.output };
        let mut mismatch = if expected["error"].is_null() {
            let differs = |key| compare::key(key, expected, reply);
            let first = ["error", "value", "bits"].into_iter().find_map(differs);
            first.or_else(|| compare::optional("noncanonical_at", expected, reply))?
        } else {
            compare::refusal(expected, reply, declared)?
        };
        if let (Ok(layout), Some(bits)) =
            (types.of(&probe.input), BitString::of_request(&probe.input))
        {
            mismatch.bit = first_wrong_bit(&layout, &bits, expected, reply);
            mismatch.field = mismatch.bit.and_then(|bit| bits.field_at(&layout, bit));
        }
        Some(mismatch)
    }

    fn derive(&self, vector: &Vector, types: &Types) -> Vec<Case> {
        let layout = types.of(&vector.input).ok().filter(|_| vector.result != Validity::Invalid);
        let (Some(layout), Some(bits), Some(len)) =
            (layout, BitString::of_request(&vector.input), count(&vector.output["bits"]))
        else {
            return Vec::new();
        };
        let bits = bits.first(len);
        let offsets: &[usize] = if len > SHORT_BITS { &[3] } else { &[1, 2, 3, 4, 5, 6, 7] };
        let same = |more| Probe::new(types::input(&layout, more), vector.output.clone());
        let shifted = |&offset: &usize| {
            same(json!({ "hex": bits.hex(offset, true), "offset": offset, "bits": len }))
        };
        let padded = same(json!({ "hex": bits.hex(0, true), "offset": 0 }));
        let mut cases =
            vec![Case::derived(vector, "offsets", Some("bits.field"), offsets.iter().map(shifted))];
        // A value that ends with all the bits that remain cannot tell padding from its own.
        let unbounded = self.answer(&padded.input, Own::Interpreter, types).unwrap_or_default();
        if unbounded["bits"].as_u64() <= Some(len as u64) {
            cases.push(Case::derived(vector, "padding", Some("bits.length"), [padded]));
        }
        if vector.result == Validity::Valid {
            let cut = |len: usize| {
                // The rest of the last byte stays, for a reader that looks past its end to find.
                let hex = bits.first(len.next_multiple_of(8)).hex(0, false);
                let input = types::input(&layout, json!({ "hex": hex, "offset": 0, "bits": len }));
                let output = self.answer(&input, Own::Interpreter, types).ok()?;
                Some(Probe::new(input, output))
            };
            let cuts = cuts(&layout, &bits).into_iter().filter_map(cut);
            cases.push(Case::derived(vector, "truncated", Some("bits.truncated"), cuts));
            let written = |&offset: &usize| {
                let more = json!({ "value": vector.output["value"], "offset": offset });
                let output = json!({ "hex": bits.hex(offset, false), "bits": len });
                Probe::new(types::input(&layout, more), output)
            };
            let encode =
                Case::derived(vector, "encode", None, [0, 1 + len % 7].iter().map(written));
            cases.push(Case { op: "encode".to_owned(), ..encode });
        }
        cases.retain(|case| !case.probes.is_empty());
        cases
    }
}

/// Every shorter length of a small value. Of a larger one, those that end at a field or one bit
/// short of it, for its first and last few fields.
fn cuts(layout: &Layout, bits: &BitString) -> Vec<usize> {
    match bits.len() {
        len @ ..=16 => (0..len).collect(),
        len @ SHORT_BITS.. => vec![len / 2, len - 1],
        _ => {
            let fields = bits.fields(layout);
            let ends = fields.iter().take(2).chain(fields.iter().skip(2).rev().take(3).rev());
            let mut cuts: Vec<_> = ends.flat_map(|f| [f.bits.start, f.bits.end - 1]).collect();
            cuts.dedup();
            cuts
        }
    }
}

/// Where the bits of the reply's value leave those that were sent, or else where either stops.
fn first_wrong_bit(
    layout: &Layout,
    sent: &BitString,
    expected: &Json,
    reply: &Json,
) -> Option<usize> {
    let rewritten = || {
        compare::key("value", expected, reply).filter(|_| expected["error"].is_null())?;
        let written = layout.write(&layout.from_wire_json(&reply["value"]).ok()?).ok()?;
        sent.first_difference(&BitString::new(&written.bytes, written.bits))
    };
    let marks = [&expected["at"], &reply["at"], &expected["noncanonical_at"]];
    let shorter = || {
        compare::key("bits", expected, reply)?;
        Some(count(&expected["bits"])?.min(count(&reply["bits"])?))
    };
    marks.into_iter().find_map(count).or_else(rewritten).or_else(shorter)
}
