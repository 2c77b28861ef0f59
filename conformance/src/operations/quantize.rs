//! `quantize` and `dequantize`: floats to a wire value, and back.

use posewire_bridge::codec;
use posewire_spec::Precision;
use serde_json::{Value as Json, json};

use super::{Operation, Types, compare};
use crate::check::{Declaration, Mismatch, Own, Probe};

pub(super) struct Quantize;
pub(super) struct Dequantize;

impl Operation for Quantize {
    fn name(&self) -> &'static str {
        "quantize"
    }

    fn answer(&self, input: &Json, own: Own, types: &Types) -> Result<Json, String> {
        let layout = types.of(input)?;
        let real = &input["real"];
        let items = real.as_array().map_or(std::slice::from_ref(real), Vec::as_slice);
        let floats: Option<Vec<_>> = items.iter().map(float).collect();
        let (reals, precisions): (Vec<_>, Vec<_>) =
            floats.ok_or("`real` is not the bits of floats")?.into_iter().unzip();
        let precision = *precisions.first().ok_or("`real` is empty")?;
        let (value, loss) = match own {
            Own::Codec => codec::quantize(&layout, &reals, precision).ok_or("no such type")?,
            Own::Interpreter => {
                let wide = |real: &f64| json!(format!("0x{:016x}", real.to_bits()));
                let shown = if real.is_array() {
                    reals.iter().map(wide).collect()
                } else {
                    wide(&reals[0])
                };
                let quantized = layout.quantize(&shown, precision).map_err(|e| e.to_string())?;
                (quantized.value, quantized.losses.first().map(|loss| loss.kind.name()))
            }
        };
        let mut reply = json!({ "value": layout.to_wire_json(&value) });
        if let Some(loss) = loss {
            reply["loss"] = loss.into();
        }
        Ok(reply)
    }

    fn compare(&self, probe: &Probe, reply: &Json, _: &Declaration, _: &Types) -> Option<Mismatch> {
        compare::exactly(&probe.output, reply)
            .or_else(|| compare::key("loss", &probe.output, reply))
    }
}

impl Operation for Dequantize {
    fn name(&self) -> &'static str {
        "dequantize"
    }

    fn answer(&self, input: &Json, own: Own, types: &Types) -> Result<Json, String> {
        let layout = types.of(input)?;
        let value = layout.from_wire_json(&input["value"]).map_err(|error| error.to_string())?;
        let real = match own {
            Own::Codec => codec::dequantize(&layout, &value).ok_or("no such type")?,
            Own::Interpreter => layout.show(&value),
        };
        Ok(json!({ "real": real }))
    }

    fn compare(&self, probe: &Probe, reply: &Json, _: &Declaration, _: &Types) -> Option<Mismatch> {
        compare::within(&probe.output, reply, |real| real.abs() * 2f64.powi(-22))
    }
}

fn float(json: &Json) -> Option<(f64, Precision)> {
    let digits = json.as_str()?.strip_prefix("0x")?;
    let bits = u64::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        8 => Some((f32::from_bits(bits as u32).into(), Precision::Single)),
        16 => Some((f64::from_bits(bits), Precision::Double)),
        _ => None,
    }
}
