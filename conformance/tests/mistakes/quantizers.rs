//! Mistakes in going between floats and integers.

use posewire_conformance::check::{Filter, Own, Reference, Suite};
use posewire_spec::Schema;
use serde_json::{Value as Json, json};

use super::{Mistake, assert_caught_in};

fn float(json: &Json) -> f64 {
    let digits = &json.as_str().unwrap()[2..];
    let bits = u64::from_str_radix(digits, 16).unwrap();
    if digits.len() == 8 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
}

/// A quantiser that is right but for its rounding. It leaves large inputs alone.
fn rounding(request: &Json, right: &dyn Fn(&Json) -> Json, round: fn(f64) -> f64) -> Json {
    let mut reply = right(request);
    let setting = request["args"][0].as_f64().unwrap_or(8.0);
    let component = |real: &Json| round(float(real) * setting) as i64;
    let is_plain = reply["loss"].is_null() && reply["value"]["scaled"].is_array();
    match &request["real"] {
        Json::Array(xyz) if xyz.iter().any(|real| float(real).abs() > 2e5) => {}
        Json::Array(xyz) if is_plain => {
            reply["value"]["scaled"] = xyz.iter().map(component).collect()
        }
        Json::Array(_) => {}
        real => {
            let steps = setting.exp2();
            reply["value"] = json!(round(float(real) * steps / 360.0).rem_euclid(steps) as i64);
        }
    }
    reply
}

fn ties_up(real: f64) -> f64 {
    (real + 0.5).floor()
}

fn ties_down(real: f64) -> f64 {
    (real - 0.5).ceil()
}

fn ties_in(real: f64) -> f64 {
    ties_down(real.abs()).copysign(real)
}

fn with_reals(mut reply: Json, change: impl Fn(f64) -> f64) -> Json {
    let real = |json: &Json| json!(change(json.as_f64().unwrap()));
    let reals = reply["real"].as_array().map(|all| all.iter().map(real).collect());
    reply["real"] = reals.unwrap_or_else(|| real(&reply["real"]));
    reply
}

#[rustfmt::skip]
const QUANTIZING: &[(&str, &str, Mistake)] = &[
    ("ue4 ties away", "quantize.ue4.ties", |r, right| rounding(&r, right, f64::round)),
    ("ue4 ties to even", "quantize.ue4.ties", |r, right| rounding(&r, right, f64::round_ties_even)),
    ("ue4 ties down", "quantize.ue4.ties", |r, right| rounding(&r, right, ties_down)),
    ("ue4 ties towards zero", "quantize.ue4.ties", |r, right| rounding(&r, right, ties_in)),
    ("ue5 ties up", "quantize.ue5.ties", |r, right| rounding(&r, right, ties_up)),
    ("ue5 ties to even", "quantize.ue5.ties", |r, right| rounding(&r, right, f64::round_ties_even)),
    ("ue5 ties down", "quantize.ue5.ties", |r, right| rounding(&r, right, ties_down)),
    ("ue5 ties towards zero", "quantize.ue5.ties", |r, right| rounding(&r, right, ties_in)),
    ("angle ties away", "quantize.angle.ties", |r, right| rounding(&r, right, f64::round)),
    ("angle ties to even", "quantize.angle.ties", |r, right| rounding(&r, right, f64::round_ties_even)),
    ("angle ties down", "quantize.angle.ties", |r, right| rounding(&r, right, ties_down)),
    ("angle ties towards zero", "quantize.angle.ties", |r, right| rounding(&r, right, ties_in)),
    ("ue4 truncation", "quantize.ue4", |r, right| rounding(&r, right, f64::trunc)),
    ("ue5 truncation", "quantize.ue5", |r, right| rounding(&r, right, f64::trunc)),
    ("angle truncation", "quantize.angle", |r, right| rounding(&r, right, f64::trunc)),
    ("a half added, then truncation", "quantize.ue4", |r, right| rounding(&r, right, |x| (x + 0.5).trunc())),
    ("a 64-bit product in ue4", "quantize.ue4", |request, right| {
        let mut reply = right(&request);
        if request["type"] == "Ue4Vector" && reply["loss"].is_null() {
            let product = float(&request["real"][0]) * request["args"][0].as_f64().unwrap();
            reply["value"][0] = json!(ties_up(product) as i64);
        }
        reply
    }),
    ("no saturation", "quantize.ue4.saturate", |mut request, right| {
        if request["type"] == "PackedVector" {
            request["args"][1] = 32.into();
        }
        right(&request)
    }),
    ("a loss that goes unreported", "quantize.report", |request, right| {
        json!({ "value": right(&request)["value"] })
    }),
    ("a vector left uninitialised after NaN", "quantize.non-finite", |request, right| {
        let mut reply = right(&request);
        if reply["loss"] == "non_finite" && reply["value"].is_object() {
            reply["value"]["scaled"][0] = "-842150451".into();
        }
        reply
    }),
];

const DEQUANTIZING: &[(&str, &str, Mistake)] = &[
    ("integer division", "quantize.decode", |r, right| with_reals(right(&r), f64::trunc)),
    ("degrees in integers", "angle.steps", |r, right| with_reals(right(&r), f64::trunc)),
    ("degrees from -180 to 180", "angle.steps", |request, right| {
        with_reals(
            right(&request),
            |degrees| if degrees > 180.0 { degrees - 360.0 } else { degrees },
        )
    }),
    ("an unscaled vector divided by the scale", "vector.ue5.unscaled", |request, right| {
        let scale = request["args"][0].as_f64().filter(|_| request["value"]["unscaled"].is_array());
        with_reals(right(&request), |real| real / scale.unwrap_or(1.0))
    }),
];

#[test]
fn each_is_caught() {
    assert_caught_in(&["quantize"], QUANTIZING);
    assert_caught_in(&["dequantize"], DEQUANTIZING);
}

/// So it is each wrong rule that is caught, and not the quantiser that carries it.
#[test]
fn the_right_rules_pass() {
    let reference = Reference::new(Own::Interpreter, Schema::standard());
    let mut filter = Filter::default();
    filter.operations.push("quantize".to_owned());
    let suite = Suite::new(&posewire_vectors::all(), Schema::standard(), &filter).unwrap();
    let mut adapter = |request: &Json| {
        let is_away = request["net_version"] == 43 && request["real"].is_array();
        match request["op"].as_str() {
            Some("hello") => json!({}),
            _ => rounding(
                request,
                &|r| reference.reply(r),
                if is_away { f64::round } else { ties_up },
            ),
        }
    };
    let report = suite.run(&mut adapter).unwrap();
    assert_eq!(report.complaint(), None, "{}", report.text(&str::to_owned));
}
