//! Single messages and their parts, with no state.

use serde_json::{Value as Json, json};

use crate::builder::{Builder, UE4, UE5, fields, joined};

fn full(uid: u64, location: [i32; 3]) -> Json {
    json!({ "uid": uid, "location": location, "yaw": 64 })
}

fn message(number: u32, losses: u8, slots: Vec<Json>) -> Json {
    json!({ "number": number, "losses": losses, "slots": slots })
}

pub(crate) fn layouts(builder: &mut Builder<'_>) {
    for shape in 0..14 {
        let low = match shape {
            0..4 => json!({ "x": 129, "y": 254, "z": 0, "yaw": 0 }),
            12 => json!({ "x": 0, "y": 0, "z": 0, "yaw": 255 }),
            _ => json!({ "x": 255, "y": 1, "z": 33, "yaw": 130 }),
        };
        builder.of("compact/low", &format!("CompactLow({shape})"), UE5);
        builder.about(&["compact.low"], "Each shape has its own widths, and the yaw has no flag.");
        builder.valid(&shape.to_string(), low);
    }

    builder.of("compact/full", "CompactFull", UE5);
    builder.about(&["compact.full"], "The width is that of two's complement, from 1 to 32.");
    builder.valid("ordinary", full(7, [100, -200, 300]));
    builder.valid("origin", full(0, [0; 3]));
    builder.valid("minus-1024", full(1, [5, -1024, 1023]));
    builder.valid("plus-1024", full(1, [5, 0, 1024]));
    builder.valid("widest", full(u64::MAX, [i32::MIN, i32::MAX, -1]));
    let wide = fields(&[(14, 33), (3, 5), (1, 4), (2, 4), (3, 4), (64, 8)]);
    builder.noncanonical("needlessly-wide", "needlessly_wide", &wide);

    let empty = json!({ "shape": 15 });
    let low = json!({ "shape": 6, "low": { "x": 1000, "y": 3, "z": 200, "yaw": 9 } });
    let whole = json!({ "shape": 14, "full": full(7, [150_000, -90_000, 300]) });
    builder.of("compact/entry", "CompactEntry", UE5);
    builder.about(&["compact.entry"], "The shape says what follows.");
    builder.valid("empty", empty.clone()).valid("low", low.clone()).valid("full", whole.clone());

    let mixed = message(300, 2, vec![low, empty.clone(), whole]);
    builder.of("compact/message", "CompactSync", UE4);
    builder.about(&["compact.message"], "The layout has no dialects.").valid("ue4", mixed.clone());
    builder.of("compact/message", "CompactSync", UE5).valid("ue5", mixed.clone());
    builder.about(&["compact.message"], "Losses other than 2 take four more bits.");
    builder.valid("no-losses", message(0, 0, Vec::new()));
    builder.valid("most-losses", message(u32::MAX, 15, Vec::new()));
    builder.noncanonical("spelled-losses", "needless_field", &fields(&[(0, 8), (5, 5), (0, 5)]));
    builder.about(&["compact.message"], "The count takes ten bits from 16 slots on.");
    for count in [15, 16, 1023] {
        builder.valid(&format!("{count}-slots"), message(1, 2, vec![empty.clone(); count]));
    }
    builder.noncanonical("long-count", "needlessly_wide", &fields(&[(0, 9), (1, 11)]));
    builder.about(&["compact.message"], "The bound on the count is four bits a slot.");
    let header = fields(&[(0, 10), (2, 4)]);
    builder.invalid("7-bits", "count_too_large", &joined(&[&header, &fields(&[(127, 7)])]));
    builder.invalid("8-bits", "truncated", &joined(&[&header, &fields(&[(15, 8)])]));
    builder.about(&["compact.whole"], "Nothing may follow the last entry.");
    let longer = joined(&[&builder.bits_of(&mixed), &fields(&[(15, 4)])]);
    builder.invalid("spare-entry", "trailing_bits", &longer);
}
