//! The quantisation chapter, step by step, with no thought for speed.

use super::Datum;
use crate::FaultKind;
use crate::range::Range;
use crate::shape::Precision;

/// A wire value, and what was lost on the way to it beyond rounding.
pub(super) type Rounded = (Datum, Option<FaultKind>);

fn ints(values: [i128; 3]) -> Datum {
    Datum::Items(values.map(Datum::Int).to_vec())
}

/// Adding a half first would round twice.
fn ties_up(real: f64) -> i128 {
    let floor = real.floor();
    (floor as i128).saturating_add((real - floor >= 0.5).into())
}

/// `quantize.ue4`
pub(super) fn clamped_vector(input: [f64; 3], scale: i128, max_bits: i128) -> Rounded {
    let scaled = input.map(|real| real as f32 * scale as f32);
    if scaled.iter().any(|real| !real.is_finite()) {
        return (ints([0; 3]), Some(FaultKind::NonFinite));
    }
    let rounded = scaled.map(|real| ties_up(real.into()));
    let least = -(1 << max_bits.min(30));
    let most = ((1 << max_bits) - 1).min((1 << 30) - 64);
    let saturated = rounded.map(|int| int.clamp(least, most));
    (ints(saturated), (saturated != rounded).then_some(FaultKind::OutOfRange))
}

/// `quantize.ue5`
pub(super) fn tagged_vector(input: [f64; 3], scale: i128, precision: Precision) -> Rounded {
    let (narrow, raw_from, unscaled_from, raw_tag): (fn(f64) -> f64, _, _, _) = match precision {
        Precision::Single => (|real| f64::from(real as f32), 2f64.powi(30), 2f64.powi(23), 2),
        Precision::Double => (|real| real, 2f64.powi(62), 2f64.powi(52), 3),
    };
    let tagged = |tag, datum: Datum| Datum::Choice(tag, datum.into());
    let ties_away = |reals: [f64; 3]| ints(reals.map(|real| real.round() as i128));
    let input = input.map(narrow);
    // The product of two 32-bit floats is exact in 64 bits, so this rounds only once.
    let scaled = input.map(|real| narrow(real * scale as f64));
    if input.iter().any(|real| !real.is_finite()) {
        (tagged(0, ints([0; 3])), Some(FaultKind::NonFinite))
    } else if scaled.iter().any(|real| real.abs() >= raw_from) {
        let raw = input.map(|real| Datum::from_real(precision, real));
        (tagged(raw_tag, Datum::Items(raw.to_vec())), None)
    } else if input.iter().all(|real| real.abs() >= unscaled_from) {
        (tagged(1, ties_away(input)), None)
    } else {
        (tagged(0, ties_away(scaled)), None)
    }
}

/// `quantize.angle`
pub(super) fn angle(degrees: f64, bits: i128) -> Rounded {
    if !degrees.is_finite() {
        return (Datum::Int(0), Some(FaultKind::NonFinite));
    }
    let steps = 1 << bits;
    (Datum::Int(ties_up(degrees % 360.0 * steps as f64 / 360.0).rem_euclid(steps)), None)
}

/// `quantize.fixed`
pub(super) fn fixed(real: f64, scale: i128, per: i128, range: Range) -> Rounded {
    if !real.is_finite() {
        return (Datum::Int(0.clamp(range.least, range.most)), Some(FaultKind::NonFinite));
    }
    let rounded = ties_up(real * scale as f64 / per as f64);
    let saturated = rounded.clamp(range.least, range.most);
    (Datum::Int(saturated), (saturated != rounded).then_some(FaultKind::OutOfRange))
}
