//! `encode`: a wire value to bits.

use serde_json::{Value as Json, json};

use super::bits::{BitString, count};
use super::{Operation, Types, compare};
use crate::check::{Declaration, Mismatch, Own, Probe};
use crate::limits::OFFSET_BITS;

pub(super) struct Encode;

impl Operation for Encode {
    fn name(&self) -> &'static str {
        "encode"
    }

    fn answer(&self, input: &Json, own: Own, types: &Types) -> Result<Json, String> {
        let layout = types.of(input)?;
        let offset = count(&input["offset"]).unwrap_or(0);
        if offset > OFFSET_BITS {
            return Err(format!("`offset` is past the limit of {OFFSET_BITS} bits"));
        }
        let value = layout.from_wire_json(&input["value"]).map_err(|error| error.to_string())?;
        Ok(match own.implementation().write(&layout, &value, offset).ok_or("no such type")? {
            Err(problem) => json!({ "error": problem.kind }),
            Ok(written) => {
                let hex = BitString::new(&written.bytes, written.bits).hex(offset, false);
                json!({ "hex": hex, "bits": written.bits })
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
        let expected = &probe.output;
        if !expected["error"].is_null() {
            return compare::refusal(expected, reply, declared);
        }
        let hex = reply["hex"].as_str().map(str::to_ascii_lowercase);
        let reply = json!({ "error": reply["error"], "hex": hex, "bits": reply["bits"] });
        let mut mismatch = compare::exactly(expected, &reply)?;
        let written = |output: &Json, bits: &Json| {
            let offset = &probe.input["offset"];
            BitString::of_request(&json!({ "hex": output["hex"], "offset": offset, "bits": bits }))
        };
        let differs =
            |ours, theirs| written(expected, ours)?.first_difference(&written(&reply, theirs)?);
        // If the values' own bits agree, the fault may be in the padding.
        mismatch.bit = differs(&expected["bits"], &reply["bits"])
            .or_else(|| differs(&Json::Null, &Json::Null));
        if let (Ok(layout), Some(ours), Some(bit)) =
            (types.of(&probe.input), written(expected, &expected["bits"]), mismatch.bit)
        {
            mismatch.field = ours.field_at(&layout, bit);
        }
        Some(mismatch)
    }
}
