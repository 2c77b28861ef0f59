//! Vectors for packed vectors.

use serde_json::json;

use crate::builder::{Builder, UE4, UE5, doubles, fields, scaled, singles};

pub(super) fn all(builder: &mut Builder<'_>) {
    ue4(builder.of("ue4-vector", "PackedVector(1,20)", UE4));
    ue5(builder.of("ue5-vector", "PackedVector(1,20)", UE5));
    forms(builder.of("ue5-vector", "PackedVector(100,30)", UE5));
    builder.about(&["vector.dialect"], "The layout changes at version 23, and 26 has the old one.");
    for version in [0, 22, 23, 25, 26, 27, 255] {
        builder.of("dialect", "PackedVector(10,24)", version);
        builder.valid(&version.to_string(), scaled([5, -300, 1234]));
    }
    builder.about(&["vector.dialect"], "The old layout has only the scaled form.");
    builder.of("dialect", "PackedVector(10,24)", 26);
    builder.unwritable("unscaled-in-ue4", json!({ "unscaled": [1, 2, 3] }));
    builder.unwritable("raw-in-ue4", json!({ "float32": singles(&[1.0, 2.0, 3.0]) }));
    builder.about(&["vector.ue4"], "A type that names its dialect has it at any version.");
    builder.of("dialect", "Ue4Vector(1,20)", UE5).valid("named-ue4", json!([100, -200, 300]));
    builder.about(&["vector.ue5"], "A type that names its dialect has it at any version.");
    builder.of("dialect", "Ue5Vector(1)", UE4).valid("named-ue5", scaled([100, -200, 300]));
}

/// The largest component takes each place in turn.
fn led_by(largest: i64, turn: u32) -> serde_json::Value {
    let mut xyz = [largest, largest / 3, -largest / 5];
    xyz.rotate_right(turn as usize % 3);
    scaled(xyz)
}

fn ue4(builder: &mut Builder<'_>) {
    for bits in 1..=20 {
        builder.about(
            &["vector.ue4"],
            "The header's own length varies, and the bias follows the width.",
        );
        builder.valid(&format!("{bits}-bits-largest"), led_by((1 << bits) - 1, bits));
        builder.about(&["vector.ue4.width"], "The width follows the absolute value, even of -2^n.");
        builder.valid(&format!("{bits}-bits-least"), led_by(-(1 << (bits - 1)), bits + 1));
    }
    builder.about(
        &["vector.ue4.width"],
        "The width stops at max_bits, which still holds -2^max_bits.",
    );
    builder.valid("corners", scaled([-(1 << 20), (1 << 20) - 1, 0]));
    builder.about(
        &["vector.ue4.width"],
        "A wire value past the widest field is refused, not clamped.",
    );
    builder.unwritable("past-largest", scaled([0, 1 << 20, 0]));
    builder.unwritable("past-least", scaled([0, 0, -(1 << 20) - 1]));
    builder.about(&["vector.ue4.width", "bits.canonical"], "A reader accepts any header.");
    let widest = fields(&[(19, 5), (1 << 20, 21), (1 << 20, 21), (1 << 20, 21)]);
    builder.noncanonical("widest-zero", "needlessly_wide", &widest);
    let shorter = fields(&[(9, 4), (0, 11), (1024, 11), (1024, 11)]);
    builder.noncanonical("shorter", "shorter_than_written", &shorter);
    builder.about(&["vector.ue4"], "Which headers take five bits depends on max_bits.");
    for (scale, max_bits) in [(10, 24), (10, 27), (100, 30)] {
        builder.of(
            &format!("ue4-vector/max-{max_bits}"),
            &format!("PackedVector({scale},{max_bits})"),
            UE4,
        );
        for bits in [max_bits - 16, max_bits - 15, 16, 17, max_bits] {
            builder.valid(&format!("{bits}-bits"), led_by((1 << bits) - 1, bits));
        }
    }
    builder.about(&["vector.ue4"], "A field may be as narrow as 2 bits, or as wide as 33.");
    builder.of("ue4-vector/max-2", "PackedVector(1,2)", UE4).valid("corners", scaled([-4, 3, 0]));
    builder.of("ue4-vector/max-32", "PackedVector(1,32)", UE4).valid("31-bits", led_by(1 << 30, 0));
    builder.valid("corners", scaled([-(1 << 32), (1 << 32) - 1, 0]));
}

fn ue5(builder: &mut Builder<'_>) {
    for width in 1..=63 {
        let half = 1i64 << (width - 1);
        builder.about(&["vector.ue5", "bits.signed"], "Both ends of a width extend their sign.");
        let mut xyz = [half - 1, -half, half / 3];
        xyz.rotate_right(width as usize % 3);
        builder.valid(&format!("{width}-bits-corners"), scaled(xyz));
        if width > 1 {
            // One value past the width below, on each side in turn.
            let past = if width % 2 == 0 { half / 2 } else { -half / 2 - 1 };
            builder.about(&["vector.ue5.width"], "The width grows at 2^n, and at one below -2^n.");
            builder.valid(&format!("{width}-bits-least"), led_by(past, width));
        }
    }
    builder.about(&["vector.ue5.width"], "There is no width of 64.");
    builder.unwritable("past-largest", scaled([1 << 62, 0, 0]));
    builder.about(&["vector.ue5.width", "bits.canonical"], "A reader accepts any width.");
    let wide =
        |width: u32| fields(&[(width.into(), 6), (1, 1), (-4, width), (3, width), (0, width)]);
    builder.noncanonical("one-bit-wide", "needlessly_wide", &wide(4));
    builder.noncanonical("widest", "needlessly_wide", &wide(63));
}

fn forms(builder: &mut Builder<'_>) {
    builder
        .about(&["vector.ue5.unscaled"], "A clear mode is another form, which must not be lost.");
    builder.valid("unscaled", json!({ "unscaled": [1i64 << 52, -(1i64 << 53) - 1, 1i64 << 54] }));
    builder.about(&["vector.ue5.raw"], "With a width of 0, the mode picks 32 or 64 bits.");
    builder.valid("float32", json!({ "float32": singles(&[2e9, -1.5, f32::MAX.into()]) }));
    builder.valid("float64", json!({ "float64": doubles(&[1e19, -0.1, f64::MAX]) }));
    builder.about(&["vector.ue5.form"], "Any form is canonical, however small its components.");
    builder.valid("unscaled-zero", json!({ "unscaled": [0, 0, 0] }));
    builder.valid("float32-tiny", json!({ "float32": singles(&[0.0, -0.0, 1e-45]) }));
    builder.valid("float64-tiny", json!({ "float64": doubles(&[0.0, -0.0, 5e-324]) }));
    builder.about(&["vector.ue5.finite"], "NaN or infinity in any component is refused, at x.");
    let raw = |mode, width, [x, y, z]: [i128; 3]| {
        fields(&[(0, 6), (mode, 1), (x, width), (y, width), (z, width)])
    };
    builder.invalid("float32-nan", "forbidden", &raw(0, 32, [0, 0x7fc0_0000, 0]));
    builder.invalid("float32-infinite", "forbidden", &raw(0, 32, [0, 0, 0xff80_0000]));
    builder.invalid("float64-nan", "forbidden", &raw(1, 64, [0, 0, 0x7ff0_0000_0000_0001]));
    builder.invalid("float64-infinite", "forbidden", &raw(1, 64, [0x7ff0_0000_0000_0000, 0, 0]));
    builder.about(&["vector.ue5.finite"], "A writer refuses what no reader would accept.");
    builder.unwritable("write-infinite", json!({ "float64": doubles(&[0.0, f64::INFINITY, 0.0]) }));
}
