//! Vectors for the pieces of users' structs. Plain members are shown in types that have them.

use posewire_vectors::Validity;
use serde_json::json;

use crate::builder::{Builder, UE4, UE5, fields};

pub(super) fn all(builder: &mut Builder<'_>) {
    plain_members(builder);
    named_vectors(builder);
    normals(builder.of("normal", "NetQuantizeNormal", UE5));
    strings(builder.of("string", "FString", UE5));
    guids(builder.of("guid", "NetGuid", UE5));
}

fn plain_members(builder: &mut Builder<'_>) {
    builder.of("piece", "Rotator(8)", UE5);
    builder.about(&["piece.flag", "piece.optional"], "An absent member takes no bits at all.");
    builder.valid("absent-between", json!([255, 0, 255]));
    builder.of("piece", "BoundedInt(5)", UE5);
    builder.about(&["piece.enum"], "The last of five names, as `SerializeInt` sends it.");
    builder.valid("enum", json!(4));
    builder.of("piece", "Ue5Vector(1)", UE5);
    builder.about(&["piece.float"], "Negative zero and the least float keep their bits.");
    builder.valid("floats", json!({ "float32": ["0x80000000", "0x00000001", "0x7f7fffff"] }));
}

fn named_vectors(builder: &mut Builder<'_>) {
    for (scale, max_bits) in [("", 20), ("10", 24), ("100", 30)] {
        for (dialect, version) in [("ue4", UE4), ("ue5", UE5)] {
            let ty = format!("NetQuantize{scale}");
            builder.of(&format!("net-quantize{scale}/{dialect}"), &ty, version);
            builder.about(&["vector.named"], "In ue4, the length of the header shows `max_bits`.");
            let edge = 1i64 << max_bits;
            for (name, x) in [("zero", 0), ("six-bits", 63), ("nine-bits", 511), ("least", -edge)] {
                builder.valid(name, json!({ "scaled": [x, 0, -x / 2] }));
            }
            let beyond = json!({ "scaled": [edge, 0, 0] });
            match version {
                UE4 => builder.unwritable("beyond", beyond),
                _ => builder.valid("beyond", beyond),
            };
            builder.about(&["vector.named", "quantize.decode"], "The scale is not on the wire.");
            let value = json!({ "value": { "scaled": [150, -200, 0] } });
            builder.ask("scale", "dequantize", value, Validity::Valid);
        }
    }
}

fn normals(builder: &mut Builder<'_>) {
    builder.about(&["vector.normal"], "A component is biased by 32768, not two's complement.");
    builder.valid("zero", json!([0, 0, 0])).valid("axes", json!([32767, -32767, 1]));
    builder.valid("below-minus-one", json!([-32768, -1, 0x1234]));
    builder.about(&["bits.truncated", "vector.normal"], "All three components are always sent.");
    builder.invalid("short", "truncated", &fields(&[(0x8000, 16), (0x8000, 16), (0, 15)]));
    builder.about(&["quantize.fixed", "vector.normal"], "The scale is 32767, not 32768.");
    builder.ask("back", "dequantize", json!({ "value": [32767, -32768, 100] }), Validity::Valid);
    for (name, why, reals) in [
        ("nearest", "A component is rounded, not truncated.", [0.25, -0.25, 1.0]),
        ("ties", "A tie goes up, on both sides of zero.", [0.5, -0.5, -1.0]),
        ("saturated", "Each component saturates on its own.", [2.0, -2.0, 0.75]),
        ("not-finite", "Only the component that is not finite is 0.", [f64::INFINITY, 1.0, 0.0]),
    ] {
        let real = reals.map(|real: f64| format!("0x{:016x}", real.to_bits()));
        builder.about(&["quantize.fixed"], why);
        builder.ask(name, "quantize", json!({ "real": real }), Validity::Valid);
    }
}

fn strings(builder: &mut Builder<'_>) {
    builder.about(&["name.string"], "An empty string has no NUL, and a lone NUL is another value.");
    builder.valid("empty", json!({ "narrow": [] })).valid("only-nul", json!({ "narrow": [0] }));
    builder.about(
        &["name.string", "piece.list"],
        "The count includes the NUL, and bytes are Latin-1.",
    );
    builder.valid("ascii", json!({ "narrow": [72, 105, 0] }));
    builder.valid("latin-1", json!({ "narrow": [0xe9, 0xff, 0] }));
    builder.about(
        &["name.string", "piece.integer"],
        "A negative count is of 16-bit units, not bytes.",
    );
    builder.valid("wide", json!({ "wide": [0x73a9, 0x5bb6, 0] }));
    builder.valid("wide-ascii", json!({ "wide": [65, 0] }));
    builder.valid("surrogate-pair", json!({ "wide": [0xd83d, 0xde00, 0] }));
    builder.about(&["name.string"], "The units are kept as they are, even if they are not text.");
    builder.valid("lone-surrogate", json!({ "wide": [0xd800, 0] }));
    builder.valid("no-nul", json!({ "narrow": [65, 0, 66] }));
    builder.about(&["name.string"], "A count of 0 is narrow, so nothing can be wide and empty.");
    builder.unwritable("wide-empty", json!({ "wide": [] }));
    builder.about(&["name.string"], "A count is tested before anything is allocated or negated.");
    for (name, count) in
        [("one-over", 3), ("wide-over", -2), ("most", i32::MAX), ("least", i32::MIN)]
    {
        let bits = fields(&[((count as u32).into(), 32), (65, 16)]);
        builder.invalid(name, "count_too_large", &bits);
    }
    builder.about(&["bits.truncated", "name.string"], "The count has all of its 32 bits.");
    builder.invalid("short-count", "truncated", &fields(&[(0, 31)]));
}

fn guids(builder: &mut Builder<'_>) {
    builder.about(&["name.guid"], "A group is added exactly at each power of 128, up to ten.");
    let edges = (1..10).flat_map(|groups| [(1u64 << (7 * groups)) - 1, 1 << (7 * groups)]);
    for id in [0, 1, 14, 1 << 32, u64::MAX].into_iter().chain(edges) {
        builder.valid(&id.to_string(), json!(id));
    }
    let groups = |more: usize, last| fields(&[vec![(1, 8); more], vec![(last, 8)]].concat());
    builder
        .about(&["name.guid", "bits.canonical"], "Needless groups and bits are read and dropped.");
    builder.noncanonical("padded-zero", "needless_group", &groups(1, 0));
    builder.noncanonical("65-bits", "excess_bits", &groups(9, 6));
    builder.noncanonical("tenth-says-more", "flag_in_last_group", &groups(9, 3));
    builder
        .about(&["bits.truncated", "name.guid"], "A promised group that is missing is not zero.");
    builder.invalid("missing-group", "truncated", &groups(0, 1));
}
