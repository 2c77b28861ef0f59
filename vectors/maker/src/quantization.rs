//! Vectors for quantisation. No product is near a tie without being one, since engines differ there.

use posewire_vectors::Validity::Valid;
use serde_json::{Value as Json, json};

use crate::builder::{Builder, DIALECTS, UE4, UE5, doubles, scaled, singles};

/// Spelled out, since the bits of `f64::NAN` are not promised.
const NAN: &str = "0x7fc00000";
const INFINITY: f64 = f64::INFINITY;

fn two(exponent: u32) -> f64 {
    (1u64 << exponent) as f64
}

impl Builder<'_> {
    fn quantize(&mut self, name: &str, real: Json) -> &mut Self {
        self.ask(name, "quantize", json!({ "real": real }), Valid)
    }

    fn degrees(&mut self, name: &str, degrees: f64) -> &mut Self {
        self.quantize(name, singles(&[degrees])[0].take())
    }

    fn dequantize(&mut self, name: &str, value: Json) -> &mut Self {
        self.ask(name, "dequantize", json!({ "value": value }), Valid)
    }
}

pub(super) fn all(builder: &mut Builder<'_>) {
    let clauses = [["quantize.ue4", "quantize.ue4.ties"], ["quantize.ue5", "quantize.ue5.ties"]];
    for ((dialect, version), [rounding, ties]) in DIALECTS.into_iter().zip(clauses) {
        for (scale, max_bits) in [(1, 20), (10, 24), (100, 30)] {
            let ty = format!("PackedVector({scale},{max_bits})");
            builder.of(&format!("quantize/{dialect}/scale-{scale}"), &ty, version);
            builder.about(
                &[rounding],
                "Values between steps go to the nearer, not towards zero or down.",
            );
            builder.quantize("between", singles(&[0.777, -0.777, 1234.321]));
            builder.quantize("between-doubles", doubles(&[-0.333, 0.003, -1234.987]));
            // Only these fractions are ties at each scale and exact in a float too.
            let half = [0.5, 0.25, 0.125][u32::ilog10(scale) as usize];
            builder
                .about(&[ties], "Ties at odd and even steps, of each sign, tell every rule apart.");
            builder.quantize("positive-ties", singles(&[half, 3.0 * half, 5.0 * half]));
            builder.quantize("negative-ties", singles(&[-half, -3.0 * half, -5.0 * half]));
            builder.about(
                &["quantize.decode"],
                "The integer is divided by the scale, in floating point.",
            );
            builder.dequantize("back", scaled([1, -12_345, 1_048_575]));
        }
        builder.of(&format!("quantize/{dialect}"), "PackedVector(1,20)", version);
        builder.about(&[ties], "A tie goes the same way far from zero, and from a 64-bit input.");
        builder.quantize("far-ties", doubles(&[100_000.5, -100_000.5, -100_001.5]));
        builder.about(&[rounding], "Negative zero and the least floats are plain zero.");
        builder.quantize("tiny", singles(&[-0.0, 1e-45, -1e-45]));
        builder.about(
            &["quantize.non-finite", "quantize.report"],
            "One bad component zeroes all three.",
        );
        builder.quantize("nan", json!(["0x40000000", "0x40400000", NAN]));
        builder.quantize("infinity", singles(&[INFINITY, 2.0, 3.0]));
        builder.quantize("negative-infinity", doubles(&[1.0, -INFINITY, 3.0]));
        builder.about(&["sync.no-pawn"], "A huge marker saturates in ue4, and survives in ue5.");
        builder.quantize("huge-marker", singles(&[f32::MAX.into(); 3]));
        builder.about(
            &["movement.settings"],
            "A movement vector has the scale and max_bits of its level.",
        );
        builder.of(&format!("quantize/{dialect}"), "MovementVector(10)", version);
        builder.quantize("movement", singles(&[two(24), -7.77, 0.0]));
    }
    ue4(builder.of("quantize/ue4", "PackedVector(1,20)", UE4));
    ue5(builder.of("quantize/ue5", "PackedVector(1,20)", UE5));
    angles(builder);
}

fn ue4(builder: &mut Builder<'_>) {
    builder
        .about(&["quantize.ue4.saturate"], "The limit comes after rounding, so these are no loss.");
    builder.quantize("last-in-range", singles(&[two(20) - 1.0, -two(20), 0.0]));
    builder.about(
        &["quantize.ue4.saturate", "quantize.report"],
        "Each component is limited on its own.",
    );
    builder.quantize("past-largest", singles(&[two(20), 5.0, -5.0]));
    builder.quantize("past-least", singles(&[5.0, -two(20) - 1.0, -5.0]));
    builder.quantize("past-integers", singles(&[1e10, -1e20, 7.0]));
    builder.about(&["quantize.report"], "An input that only rounds out of range is a loss too.");
    builder.quantize("rounds-out", singles(&[0.0, 0.0, two(20) - 0.5]));
    builder.about(&["quantize.ue4.ties"], "An input that only rounds into range is no loss.");
    builder.quantize("rounds-in", singles(&[0.0, 0.0, -two(20) - 0.5]));
    builder.of("quantize/ue4", "PackedVector(1,32)", UE4);
    builder.about(
        &["quantize.ue4.saturate"],
        "Whatever max_bits is, the range is -2^30 to 2^30 - 64.",
    );
    builder.quantize("second-limit", singles(&[two(30), -two(31), 0.0]));
    builder.quantize("within-second-limit", singles(&[two(30) - 64.0, -two(30), 0.0]));
    builder.about(&["quantize.ue4"], "A 64-bit input is narrowed first.");
    builder.quantize("narrowed", doubles(&[two(25) + 1.0, 0.0, 0.0]));
    builder.of("quantize/ue4", "Ue4Vector(100,30)", UE4);
    builder.about(&["quantize.ue4"], "The product is a 32-bit float, which has coarse steps here.");
    builder.quantize("single-product", singles(&[1_000_000.062_5, 0.0, 0.0]));
    builder.about(&["quantize.non-finite"], "A product that overflows counts as infinite.");
    builder.quantize("overflow", singles(&[1e37, 1.0, 1.0]));
}

fn ue5(builder: &mut Builder<'_>) {
    builder.about(&["quantize.ue5"], "Nothing saturates, and a 64-bit input is not narrowed.");
    builder.quantize("past-max-bits", doubles(&[two(20), -two(40) - 1.0, two(25) + 1.25]));
    type Floats = fn(&[f64]) -> Json;
    let precisions: [(_, Floats, _, _); 2] =
        [("single", singles, 30, 23), ("double", doubles, 62, 52)];
    for (name, floats, raw, unscaled) in precisions {
        let prefix = format!("quantize/ue5/{name}");
        let last = two(raw) - two(raw - unscaled - 1);
        let whole = two(unscaled);
        builder.of(&prefix, "PackedVector(1,20)", UE5);
        builder
            .about(&["quantize.ue5.raw"], "One product of magnitude R makes the whole vector raw.");
        builder.quantize("below-raw", floats(&[last, -last, 1.0]));
        builder.quantize("raw", floats(&[0.25, -two(raw), 1.0]));
        builder.of(&prefix, "Ue5Vector(10)", UE5);
        builder.about(
            &["quantize.ue5.raw"],
            "It is the product that is tested, and the input that is sent.",
        );
        builder.quantize("raw-by-product", floats(&[two(raw - 3); 3]));
        builder.about(
            &["quantize.ue5.unscaled"],
            "The vector is unscaled only if every input reaches U.",
        );
        builder.quantize("unscaled", floats(&[whole, -whole, 4.0 * whole]));
        builder.quantize("one-below-unscaled", floats(&[whole, whole - 1.0, whole]));
    }
    builder.of("quantize/ue5", "PackedVector(100,30)", UE5);
    builder.about(
        &["quantize.ue5.raw"],
        "A product that overflows makes the vector raw, and is no loss.",
    );
    builder.quantize("overflow", doubles(&[1e308, 1.0, 1.0]));
    builder.about(&["quantize.ue5"], "The product has the precision of the input.");
    builder.quantize("single-product", singles(&[1_000_000.062_5, 0.0, 0.0]));
    builder.quantize("double-product", doubles(&[1_000_000.062_5, 0.0, 0.0]));
    builder.about(&["vector.ue5.unscaled"], "Unscaled components are not divided by the scale.");
    builder.dequantize("unscaled-back", json!({ "unscaled": [1, -200, 30_000] }));
    builder.about(&["vector.ue5.raw"], "Raw components are not divided by the scale.");
    builder.dequantize("raw-back", json!({ "float32": singles(&[1.5, -3.0, two(31)]) }));
}

fn angles(builder: &mut Builder<'_>) {
    for (name, ty, bits) in [("yaw", "Yaw", 8), ("short", "Angle(16)", 16)] {
        let step = 360.0 / two(bits);
        builder.of(&format!("quantize/{name}"), ty, UE5);
        builder
            .about(&["quantize.angle"], "An angle goes to the nearer step, and wraps either way.");
        builder.degrees("down", 10.25 * step).degrees("up", 10.75 * step);
        builder.degrees("negative", -10.75 * step).degrees("half-turn", -180.0);
        builder.degrees("whole-turn", 360.0).degrees("two-turns-on", 765.0);
        builder.about(
            &["angle.flag", "quantize.angle"],
            "Small angles on either side of 0 are step 0.",
        );
        builder.degrees("just-over", 0.25 * step).degrees("just-under", 360.0 - 0.25 * step);
        builder
            .about(&["quantize.angle.ties"], "A tie goes up, whatever its sign and the dialect.");
        for (name, steps) in [("0", 0.5), ("1", 1.5), ("minus-1", -0.5), ("minus-2", -1.5)] {
            builder.degrees(&format!("tie-after-{name}"), steps * step);
        }
        builder.degrees("tie-that-wraps", 360.0 - 0.5 * step);
        builder.about(&["quantize.angle"], "The remainder is taken first, so nothing overflows.");
        builder.quantize("huge", doubles(&[360.0 * two(40) + 45.0])[0].take());
        builder
            .about(&["quantize.non-finite"], "An angle that is not finite is step 0, and a loss.");
        builder.quantize("nan", json!(NAN)).degrees("infinity", -INFINITY);
        builder.about(&["angle.steps"], "Degrees keep their fraction, and run from 0 to 360.");
        builder.dequantize("last-step-back", json!((1 << bits) - 1)).dequantize("3-back", json!(3));
    }
    builder.about(&["quantize.angle"], "A flag before the step changes nothing about rounding.");
    builder.of("quantize/axis", "Axis(16)", UE4).degrees("negative", -1.0);
    builder.about(
        &["angle.rotator", "quantize.angle"],
        "Each axis is converted on its own, in order.",
    );
    builder
        .of("quantize/rotator", "Rotator(8)", UE4)
        .quantize("all", singles(&[-90.0, 181.0, 0.5]));
    builder.dequantize("back", json!([192, 129, 0]));
}
