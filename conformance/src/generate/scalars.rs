//! Vectors for integers, angles and UIDs.

use posewire_vectors::Validity;
use serde_json::json;

use super::book::{Book, UE4, UE5, fields};

pub(super) fn integers(book: &mut Book<'_>) {
    for max in [2u64, 3, 16, 17, 20, 24, 27, 30, 1023, 1 << 31, (1 << 31) + 1, u32::MAX.into()] {
        book.of(&format!("bounded-int/{max}"), &format!("BoundedInt({max})"), UE4);
        let high = 1 << max.ilog2();
        let mut edges = vec![0, (max - high).max(1) - 1, max - high, high - 1, high, max - 1];
        edges.sort_unstable();
        edges.dedup();
        book.about(&["int.bounded"], "The last bit is sent only if it could be set.");
        for value in edges.into_iter().filter(|&value| value < max) {
            book.valid(&value.to_string(), json!(value));
        }
    }
    book.about(&["int.bounded.range"], "With a max of 1, the only value takes no bits.");
    book.of("bounded-int/1", "BoundedInt(1)", UE4).valid("0", json!(0));
    book.about(&["int.bounded.range"], "The max itself is refused, not clamped or wrapped.");
    for max in [1, 16, 20] {
        book.of(&format!("bounded-int/{max}"), &format!("BoundedInt({max})"), UE4);
        book.unwritable("max", json!(max));
    }
    book.about(&["bits.length", "int.bounded"], "After 4 there is no fifth bit to read.");
    book.invalid("needless-bit", "trailing_bits", &fields(&[(4, 4), (0, 1)]));
    packed_integers(book.of("packed-int", "PackedInt", UE4));
}

fn packed_integers(book: &mut Book<'_>) {
    book.about(&["int.packed"], "The flag is the low bit of a group, unlike in LEB128.");
    book.valid("0", json!(0)).valid("1", json!(1)).valid("64", json!(64));
    book.about(&["int.packed"], "A group is added exactly at each power of 128.");
    for value in [7, 14, 21, 28].into_iter().flat_map(|bits| [(1u32 << bits) - 1, 1 << bits]) {
        book.valid(&value.to_string(), json!(value));
    }
    book.about(&["int.packed"], "The value is unsigned, and all 32 bits count.");
    for value in [i32::MAX as u32, 1 << 31, 0x89ab_cdef, u32::MAX] {
        book.valid(&value.to_string(), json!(value));
    }
    let groups = |bytes: &[i128]| fields(&bytes.iter().map(|&b| (b, 8)).collect::<Vec<_>>());
    book.about(&["int.packed.overlong", "bits.canonical"], "Needless groups are still read.");
    book.noncanonical("padded-zero", "needless_group", &groups(&[1, 0]));
    book.noncanonical("padded-to-five", "needless_group", &groups(&[0xff, 3, 1, 1, 0]));
    book.about(
        &["int.packed.overlong"],
        "A reader stops after five groups, whatever the flag says.",
    );
    book.noncanonical("fifth-says-more", "flag_in_last_group", &groups(&[1, 1, 1, 1, 3]));
    book.invalid("sixth-group", "trailing_bits", &groups(&[1, 1, 1, 1, 3, 0]));
    book.about(&["int.packed.overlong"], "Bits above the 32nd are dropped.");
    book.noncanonical("33-bits", "excess_bits", &groups(&[1, 1, 1, 1, 0x22]));
    book.noncanonical("35-bits", "excess_bits", &groups(&[0xff, 0xff, 0xff, 0xff, 0xfe]));
    book.about(&["bits.truncated"], "A promised group that is missing is not zero.");
    book.invalid("missing-group", "truncated", &groups(&[0xff]));
    book.invalid("nothing", "truncated", &groups(&[]));
    book.about(&["bits.length"], "Seven bits may be padding, and eight may not.");
    book.ask("spare-byte", "decode", json!({ "hex": "0200", "offset": 0 }), Validity::Invalid);
    book.ask("seven-spare", "decode", json!({ "hex": "04fe", "offset": 1 }), Validity::Valid);
}

pub(super) fn angles(book: &mut Book<'_>) {
    for bits in [1, 8, 11, 16] {
        let mut steps = vec![0, 1, 1 << (bits - 1), (1 << bits) - 1];
        steps.dedup();
        for step in steps {
            book.of(&format!("angle/{bits}"), &format!("Angle({bits})"), UE4);
            book.about(&["angle.steps", "bits.field"], "A step is unsigned, lowest bit first.");
            book.valid(&step.to_string(), json!(step));
            book.of(&format!("axis/{bits}"), &format!("Axis({bits})"), UE5);
            book.about(&["angle.axis"], "The step follows only a set flag.");
            book.valid(&step.to_string(), json!(step));
        }
    }
    book.about(&["angle.flag", "bits.canonical"], "A set flag may come before a step of 0.");
    book.noncanonical("flagged-zero", "flagged_zero", &fields(&[(1, 1), (0, 16)]));
    book.of("yaw", "Yaw", UE4).noncanonical("flagged-zero", "flagged_zero", &fields(&[(1, 9)]));
    book.about(&["angle.yaw"], "Step 0 is a value, not a missing one.").valid("0", json!(0));
    book.about(&["angle.yaw"], "A yaw is an unsigned byte after its flag.");
    for step in [1, 127, 128, 255] {
        book.valid(&step.to_string(), json!(step));
    }
    book.about(&["bits.length"], "Given an exact length, even a zero bit may not remain.");
    book.invalid("spare-bit", "trailing_bits", &fields(&[(0, 2)]));
    book.about(&["bits.canonical"], "Any other fault outranks a non-canonical field before it.");
    book.invalid("flagged-zero-and-spare-bit", "trailing_bits", &fields(&[(1, 10)]));
    for (bits, steps) in [(8, [1, 130, 255]), (16, [0x0102, 0x8001, 0xffff])] {
        book.of(&format!("rotator/{bits}"), &format!("Rotator({bits})"), UE5);
        book.about(
            &["angle.rotator"],
            "Pitch, yaw and roll each have their own flag, in that order.",
        );
        for (name, mask) in [("none", 0), ("pitch", 1), ("yaw", 2), ("roll", 4), ("all", 7)] {
            book.valid(name, json!([0, 1, 2].map(|axis| steps[axis] * (mask >> axis & 1))));
        }
        book.about(
            &["bits.canonical", "angle.flag"],
            "Of two needless flags, the first is reported.",
        );
        let flagged = fields(&[(0, 1), (1, bits + 1), (1, bits + 1)]);
        book.noncanonical("two-flagged-zeros", "flagged_zero", &flagged);
    }
}

pub(super) fn uids(book: &mut Book<'_>) {
    book.of("uid", "Uid", UE4);
    let each = |book: &mut Book<'_>, uids: &[u64]| {
        for uid in uids {
            book.valid(&uid.to_string(), json!(uid));
        }
    };
    book.about(&["uid.split"], "A narrow UID is 32 unsigned bits after a clear flag.");
    each(book, &[1, 0x0102_0304, (1 << 31) - 1, 1 << 31]);
    book.about(&["uid.wide"], "The flag is set from exactly 2^32.");
    each(book, &[(1 << 32) - 1, 1 << 32, (1 << 32) + 1]);
    book.about(&["uid.exact"], "Every UID is legal, and none may pass through a double or a sign.");
    each(book, &[0, (1 << 53) - 1, 1 << 53, (1 << 53) + 1, 0x0123_4567_89ab_cdef]);
    each(book, &[(1 << 63) - 1, 1 << 63, u64::MAX - 1, u64::MAX]);
    book.about(&["uid.wide", "bits.canonical"], "The flag decides the width, not the value.");
    book.noncanonical("wide-zero", "needlessly_wide", &fields(&[(1, 1), (0, 64)]));
    book.noncanonical("wide-narrow", "needlessly_wide", &fields(&[(1, 1), (0xffff_ffff, 64)]));
    book.about(&["bits.truncated", "uid.split"], "Half of a wide UID is not a narrow one.");
    book.invalid("wide-cut-at-32", "truncated", &fields(&[(1, 1), (7, 32)]));

    book.of("stepped-uid", "SteppedUid", UE5);
    book.about(&["uid.stepped"], "A step is added exactly at each power of 2^16.");
    each(book, &[0, (1 << 16) - 1, 1 << 16, (1 << 32) - 1, 1 << 32, (1 << 48) - 1, 1 << 48]);
    book.about(&["uid.exact", "uid.stepped"], "No UID may pass through a double or a sign.");
    each(book, &[(1 << 53) + 1, u64::MAX]);
    book.about(&["uid.stepped", "bits.canonical"], "A needless step is still read.");
    book.noncanonical("one-step-wide", "needlessly_wide", &fields(&[(1, 2), (0xffff, 32)]));
    book.noncanonical("widest-zero", "needlessly_wide", &fields(&[(3, 2), (0, 64)]));
}
