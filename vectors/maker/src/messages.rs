//! Vectors for players and whole messages.

use serde_json::{Value as Json, json};

use crate::builder::{Builder, DIALECTS, UE5, doubles, fields, joined, scaled};
use posewire_conformance::operations::bits::BitString;

fn player(uid: u64, xyz: [i64; 3], yaw: u8) -> Json {
    json!({ "uid": uid, "location": scaled(xyz), "yaw": yaw })
}

/// Players of every size. They come from arithmetic, since no random generator is promised for ever.
fn crowd(count: u64) -> Vec<Json> {
    let one = |n: u64| {
        let mixed = (n + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let component = |shift: u32| mixed.rotate_left(shift) as i64 >> (63 - (n * 7 + 13) % 21);
        let yaw = if n % 5 == 4 { 0 } else { (mixed >> 24) as u8 };
        player(if n % 4 == 1 { mixed } else { 1000 + n }, [0, 21, 42].map(component), yaw)
    };
    (0..count).map(one).collect()
}

pub(super) fn all(builder: &mut Builder<'_>) {
    for (dialect, version) in DIALECTS {
        builder.of(&format!("player/{dialect}"), "Player", version);
        builder.about(&["sync.player"], "The order is location, yaw, UID, with nothing aligned.");
        builder.valid("ordinary", player(7, [100, -200, 300], 64));
        builder.valid("shortest", player(0, [0; 3], 0));
        builder.about(
            &["uid.exact", "sync.player"],
            "A wide UID keeps every bit when it is not aligned.",
        );
        builder.valid("wide-uid", player(0xfedc_ba98_7654_3211, [-5000, 70_000, 12], 255));
        builder.about(&["sync.location"], "A location has a max_bits of 20, and no fixed length.");
        builder.valid("sixty-four", player(1, [64, 0, 0], 1));
        builder
            .about(&["sync.no-pawn"], "No location is reserved, not even the corner of the range.");
        builder.valid("corner", player(2, [1_048_575, -1_048_576, 1_048_575], 0));
        let [first, second] = [0, 1].map(|n| builder.bits_of(&crowd(2)[n]));
        let shortest = builder.bits_of(&player(0, [0; 3], 0));
        messages(builder.of(&format!("sync/{dialect}"), "Sync", version));
        faults(builder, &first, &second, &shortest);
        builder.of(&format!("players/{dialect}"), "Players", version);
        builder.about(&["sync.players"], "Records run to the end, with no count.");
        for count in [0, 1, 9] {
            builder.valid(&count.to_string(), json!(crowd(count)));
        }
        builder.about(&["sync.players"], "Eight spare bits start a record, and seven do not.");
        builder.invalid("seven-spare", "trailing_bits", &joined(&[&first, &fields(&[(1, 7)])]));
        builder.invalid("eight-spare", "truncated", &joined(&[&first, &fields(&[(1, 8)])]));
    }
    builder.of("sync/ue5", "Sync", UE5);
    builder
        .about(&["sync.location", "vector.ue5.form"], "A location may take any of the four forms.");
    let forms = [
        scaled([1 << 40, 0, -1]),
        json!({ "unscaled": [1, 2, 3] }),
        json!({ "float32": ["0x4e800000", "0x3f800000", "0x00000000"] }),
        json!({ "float64": doubles(&[1e19, 0.0, -1.0]) }),
    ];
    let players = forms.map(|location| json!({ "uid": u64::MAX, "location": location, "yaw": 3 }));
    builder.valid("every-form", json!({ "players": players }));
}

fn messages(builder: &mut Builder<'_>) {
    let message = |players: Vec<Json>| json!({ "players": players });
    builder.about(&["sync.empty"], "A count of 0 is valid.").valid("0", message(Vec::new()));
    builder.about(&["sync.message"], "Records abut, and the count takes a second group from 128.");
    for count in [1, 2, 9, 127, 128, 300] {
        builder.valid(&count.to_string(), message(crowd(count)));
    }
    builder.about(&["sync.order"], "Records are neither sorted nor merged by UID.");
    let unsorted = [9, 3, 9, 0].into_iter().zip(1..).map(|(uid, x)| player(uid, [x, 0, 0], 0));
    builder.valid("unsorted", message(unsorted.collect()));
    builder.about(&["sync.count"], "The bound on the count lets the shortest records through.");
    builder.valid("shortest", message(vec![player(0, [0; 3], 0); 12]));
}

fn faults(builder: &mut Builder<'_>, first: &BitString, second: &BitString, shortest: &BitString) {
    let count = |count: i128| fields(&[(2 * count, 8)]);
    builder
        .about(&["sync.count"], "A count that cannot fit is refused before anything is allocated.");
    let largest = fields(&[(0xffff_ffff, 32), (0x1e, 8)]);
    builder.invalid("count-largest", "count_too_large", &joined(&[&largest, first]));
    let negative = fields(&[(0x0101_0101, 32), (0x10, 8)]);
    builder.invalid("count-sign-bit", "count_too_large", &negative);
    builder.about(&["sync.count"], "The bound is 44 bits a record, in both dialects.");
    builder.invalid("43-bits", "count_too_large", &joined(&[&count(1), &first.first(43)]));
    builder.invalid("44-bits", "truncated", &joined(&[&count(1), &first.first(44)]));
    builder.about(&["sync.whole"], "A fault in the last record voids the good ones before it.");
    let cut = second.first(second.len() - 1);
    builder.invalid("last-record-cut", "truncated", &joined(&[&count(2), first, &cut]));
    builder.about(&["sync.message", "bits.length"], "Nothing may follow the last record.");
    builder.invalid("count-too-small", "trailing_bits", &joined(&[&count(1), first, second]));
    builder.about(&["bits.canonical"], "An offset counts from the start of the whole message.");
    let padded = joined(&[&fields(&[(3, 16)]), first]);
    builder.noncanonical("padded-count", "needless_group", &padded);
    let location = shortest.first(shortest.len() - 34);
    let wide = fields(&[(0, 1), (1, 1), (7, 64)]);
    builder.noncanonical(
        "wide-uid",
        "needlessly_wide",
        &joined(&[&count(2), first, &location, &wide]),
    );
}
