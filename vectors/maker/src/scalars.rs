//! Vectors for integers, angles and UIDs.

use posewire_vectors::Validity;
use serde_json::json;

use crate::builder::{Builder, UE4, UE5, fields};

pub(super) fn integers(builder: &mut Builder<'_>) {
    for max in [2u64, 3, 16, 17, 20, 24, 27, 30, 1023, 1 << 31, (1 << 31) + 1, u32::MAX.into()] {
        builder.of(&format!("bounded-int/{max}"), &format!("BoundedInt({max})"), UE4);
        let high = 1 << max.ilog2();
        let mut edges = vec![0, (max - high).max(1) - 1, max - high, high - 1, high, max - 1];
        edges.sort_unstable();
        edges.dedup();
        builder.about(&["int.bounded"], "The last bit is sent only if it could be set.");
        for value in edges.into_iter().filter(|&value| value < max) {
            builder.valid(&value.to_string(), json!(value));
        }
    }
    builder.about(&["int.bounded.range"], "With a max of 1, the only value takes no bits.");
    builder.of("bounded-int/1", "BoundedInt(1)", UE4).valid("0", json!(0));
    builder.about(&["int.bounded.range"], "The max itself is refused, not clamped or wrapped.");
    for max in [1, 16, 20] {
        builder.of(&format!("bounded-int/{max}"), &format!("BoundedInt({max})"), UE4);
        builder.unwritable("max", json!(max));
    }
    builder.about(&["bits.length", "int.bounded"], "After 4 there is no fifth bit to read.");
    builder.invalid("needless-bit", "trailing_bits", &fields(&[(4, 4), (0, 1)]));
    packed_integers(builder.of("packed-int", "PackedInt", UE4));
}

fn packed_integers(builder: &mut Builder<'_>) {
    builder.about(&["int.packed"], "The flag is the low bit of a group, unlike in LEB128.");
    builder.valid("0", json!(0)).valid("1", json!(1)).valid("64", json!(64));
    builder.about(&["int.packed"], "A group is added exactly at each power of 128.");
    for value in [7, 14, 21, 28].into_iter().flat_map(|bits| [(1u32 << bits) - 1, 1 << bits]) {
        builder.valid(&value.to_string(), json!(value));
    }
    builder.about(&["int.packed"], "The value is unsigned, and all 32 bits count.");
    for value in [i32::MAX as u32, 1 << 31, 0x89ab_cdef, u32::MAX] {
        builder.valid(&value.to_string(), json!(value));
    }
    let groups = |bytes: &[i128]| fields(&bytes.iter().map(|&b| (b, 8)).collect::<Vec<_>>());
    builder.about(&["int.packed.overlong", "bits.canonical"], "Needless groups are still read.");
    builder.noncanonical("padded-zero", "needless_group", &groups(&[1, 0]));
    builder.noncanonical("padded-to-five", "needless_group", &groups(&[0xff, 3, 1, 1, 0]));
    builder.about(
        &["int.packed.overlong"],
        "A reader stops after five groups, whatever the flag says.",
    );
    builder.noncanonical("fifth-says-more", "flag_in_last_group", &groups(&[1, 1, 1, 1, 3]));
    builder.invalid("sixth-group", "trailing_bits", &groups(&[1, 1, 1, 1, 3, 0]));
    builder.about(&["int.packed.overlong"], "Bits above the 32nd are dropped.");
    builder.noncanonical("33-bits", "excess_bits", &groups(&[1, 1, 1, 1, 0x22]));
    builder.noncanonical("35-bits", "excess_bits", &groups(&[0xff, 0xff, 0xff, 0xff, 0xfe]));
    builder.about(&["bits.truncated"], "A promised group that is missing is not zero.");
    builder.invalid("missing-group", "truncated", &groups(&[0xff]));
    builder.invalid("nothing", "truncated", &groups(&[]));
    builder.about(&["bits.length"], "Seven bits may be padding, and eight may not.");
    builder.ask("spare-byte", "decode", json!({ "hex": "0200", "offset": 0 }), Validity::Invalid);
    builder.ask("seven-spare", "decode", json!({ "hex": "04fe", "offset": 1 }), Validity::Valid);
}

pub(super) fn angles(builder: &mut Builder<'_>) {
    for bits in [1, 8, 11, 16] {
        let mut steps = vec![0, 1, 1 << (bits - 1), (1 << bits) - 1];
        steps.dedup();
        for step in steps {
            builder.of(&format!("angle/{bits}"), &format!("Angle({bits})"), UE4);
            builder.about(&["angle.steps", "bits.field"], "A step is unsigned, lowest bit first.");
            builder.valid(&step.to_string(), json!(step));
            builder.of(&format!("axis/{bits}"), &format!("Axis({bits})"), UE5);
            builder.about(&["angle.axis"], "The step follows only a set flag.");
            builder.valid(&step.to_string(), json!(step));
        }
    }
    builder.about(&["angle.flag", "bits.canonical"], "A set flag may come before a step of 0.");
    builder.noncanonical("flagged-zero", "flagged_zero", &fields(&[(1, 1), (0, 16)]));
    builder.of("yaw", "Yaw", UE4).noncanonical("flagged-zero", "flagged_zero", &fields(&[(1, 9)]));
    builder.about(&["angle.yaw"], "Step 0 is a value, not a missing one.").valid("0", json!(0));
    builder.about(&["angle.yaw"], "A yaw is an unsigned byte after its flag.");
    for step in [1, 127, 128, 255] {
        builder.valid(&step.to_string(), json!(step));
    }
    builder.about(&["bits.length"], "Given an exact length, even a zero bit may not remain.");
    builder.invalid("spare-bit", "trailing_bits", &fields(&[(0, 2)]));
    builder.about(&["bits.canonical"], "Any other fault outranks a non-canonical field before it.");
    builder.invalid("flagged-zero-and-spare-bit", "trailing_bits", &fields(&[(1, 10)]));
    for (bits, steps) in [(8, [1, 130, 255]), (16, [0x0102, 0x8001, 0xffff])] {
        builder.of(&format!("rotator/{bits}"), &format!("Rotator({bits})"), UE5);
        builder.about(
            &["angle.rotator"],
            "Pitch, yaw and roll each have their own flag, in that order.",
        );
        for (name, mask) in [("none", 0), ("pitch", 1), ("yaw", 2), ("roll", 4), ("all", 7)] {
            builder.valid(name, json!([0, 1, 2].map(|axis| steps[axis] * (mask >> axis & 1))));
        }
        builder.about(
            &["bits.canonical", "angle.flag"],
            "Of two needless flags, the first is reported.",
        );
        let flagged = fields(&[(0, 1), (1, bits + 1), (1, bits + 1)]);
        builder.noncanonical("two-flagged-zeros", "flagged_zero", &flagged);
    }
}

pub(super) fn uids(builder: &mut Builder<'_>) {
    builder.of("uid", "Uid", UE4);
    let each = |builder: &mut Builder<'_>, uids: &[u64]| {
        for uid in uids {
            builder.valid(&uid.to_string(), json!(uid));
        }
    };
    builder.about(&["uid.split"], "A narrow UID is 32 unsigned bits after a clear flag.");
    each(builder, &[1, 0x0102_0304, (1 << 31) - 1, 1 << 31]);
    builder.about(&["uid.wide"], "The flag is set from exactly 2^32.");
    each(builder, &[(1 << 32) - 1, 1 << 32, (1 << 32) + 1]);
    builder
        .about(&["uid.exact"], "Every UID is legal, and none may pass through a double or a sign.");
    each(builder, &[0, (1 << 53) - 1, 1 << 53, (1 << 53) + 1, 0x0123_4567_89ab_cdef]);
    each(builder, &[(1 << 63) - 1, 1 << 63, u64::MAX - 1, u64::MAX]);
    builder.about(&["uid.wide", "bits.canonical"], "The flag decides the width, not the value.");
    builder.noncanonical("wide-zero", "needlessly_wide", &fields(&[(1, 1), (0, 64)]));
    builder.noncanonical("wide-narrow", "needlessly_wide", &fields(&[(1, 1), (0xffff_ffff, 64)]));
    builder.about(&["bits.truncated", "uid.split"], "Half of a wide UID is not a narrow one.");
    builder.invalid("wide-cut-at-32", "truncated", &fields(&[(1, 1), (7, 32)]));

    builder.of("stepped-uid", "SteppedUid", UE5);
    builder.about(&["uid.stepped"], "A step is added exactly at each power of 2^16.");
    each(builder, &[0, (1 << 16) - 1, 1 << 16, (1 << 32) - 1, 1 << 32, (1 << 48) - 1, 1 << 48]);
    builder.about(&["uid.exact", "uid.stepped"], "No UID may pass through a double or a sign.");
    each(builder, &[(1 << 53) + 1, u64::MAX]);
    builder.about(&["uid.stepped", "bits.canonical"], "A needless step is still read.");
    builder.noncanonical("one-step-wide", "needlessly_wide", &fields(&[(1, 2), (0xffff, 32)]));
    builder.noncanonical("widest-zero", "needlessly_wide", &fields(&[(3, 2), (0, 64)]));
}
