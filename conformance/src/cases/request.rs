//! The parts of a request about a wire type, and the vector that its answer makes.

use posewire_vectors::{Validity, Vector};
use serde_json::{Value as Json, json};

use crate::check::Own;
use crate::operations::bits::BitString;
use crate::operations::{self, Types, types};

/// The keys of a request to decode exactly these bits.
pub fn stream(bits: &BitString) -> Json {
    json!({ "hex": bits.hex(0, false), "offset": 0, "bits": bits.len() })
}

/// The vector of a request about a wire type, with the interpreter's answer.
pub fn answered(
    id: &str,
    clauses: &[&str],
    why: &str,
    op: &str,
    input: Json,
    types: &Types,
) -> Result<Vector, String> {
    let operation = operations::find(op).ok_or("no such operation")?;
    let layout = types.of(&input)?;
    let output = operation.answer(&input, Own::Interpreter, types)?;
    let mut vector = Vector::new(id, clauses, why, op, input, output);
    vector.dialect = types::dialect(&layout).map(str::to_owned);
    if vector.output.get("noncanonical_at").is_some() {
        let value = layout.from_wire_json(&vector.output["value"]).map_err(|e| e.to_string())?;
        let written = layout.write(&value).map_err(|fault| fault.to_string())?;
        vector.result = Validity::Noncanonical;
        vector.reason = Some("differs_from_writer".to_owned());
        vector.canonical = Some(json!({ "hex": hex::encode(written.bytes), "bits": written.bits }));
    }
    Ok(vector)
}

pub fn singles(reals: &[f64]) -> Json {
    reals.iter().map(|&real| format!("0x{:08x}", (real as f32).to_bits())).collect()
}

pub fn doubles(reals: &[f64]) -> Json {
    reals.iter().map(|real| format!("0x{:016x}", real.to_bits())).collect()
}
