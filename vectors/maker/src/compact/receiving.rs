//! What a receiver makes of messages that are lost, repeated, reordered or damaged.

use posewire_conformance::operations::Types;
use posewire_conformance::operations::bits::BitString;
use posewire_vectors::Vector;
use serde_json::{Value as Json, json};

use super::stream::{Stream, edges, handover, receiving, respawn, round_the_end};

fn walking(messages: usize) -> Stream {
    Stream::walking(&[1, 2, u64::MAX], messages)
}

fn whole(types: &Types, stream: &Stream) -> Vec<Json> {
    stream.arriving(types, 0..stream.messages.len())
}

/// A message's bits, cut short or followed by zeros.
fn resized(message: &Json, change: isize) -> Json {
    let mut bits = BitString::of_request(message).expect("a message");
    bits.0.resize(bits.len().saturating_add_signed(change), false);
    json!({ "hex": bits.hex(0, false), "bits": bits.len() })
}

pub(super) fn all(types: &Types) -> Vec<Vector> {
    let mut vectors = Vec::new();
    let mut add = |name: &str, clauses: &[&str], why, messages| {
        vectors.push(receiving(types, name, clauses, why, messages));
    };
    let nearest = ["compact.nearest"];
    add("edges", &nearest, "A match lies one further down than up.", whole(types, &edges()));
    let wrapping = whole(types, &round_the_end());
    add("round-the-end", &nearest, "The arithmetic wraps at 32 bits.", wrapping);
    add(
        "two-lost",
        &["compact.gap"],
        "Two messages in a row may be lost, again and again, from the very first.",
        walking(15).arriving(types, [2, 5, 8, 9, 11, 14]),
    );
    add(
        "three-lost",
        &["compact.gap", "compact.unplaced", "compact.refresh"],
        "After a longer gap, each slot is unplaced until its full entry.",
        walking(27).arriving(
            types,
            [0, 1, 2, 3, 7, 8].into_iter().chain((10..23).step_by(3)).chain(23..27),
        ),
    );
    add(
        "five-losses",
        &["compact.gap"],
        "The message says how many may be lost.",
        Stream { losses: 5, ..walking(20) }.arriving(types, [5, 11, 18]),
    );
    add(
        "no-losses",
        &["compact.gap"],
        "With losses of 0, one lost message is a gap.",
        Stream { losses: 0, ..walking(4) }.arriving(types, [0, 1, 3]),
    );
    for bits in [8, 16, 24] {
        let later = Stream { first_number: 1 << bits, ..walking(6) };
        add(
            &format!("gap-of-{bits}-bits"),
            &["compact.gap", "compact.number"],
            "All 32 bits of the number count.",
            [walking(4).arriving(types, 0..4), later.arriving(types, 4..6)].concat(),
        );
    }
    add(
        "joins-late",
        &["compact.unplaced", "compact.refresh", "compact.client"],
        "A first message can place nobody, and is never late.",
        Stream { refresh: 6, first_number: 3 << 30, ..walking(13) }.arriving(types, 7..13),
    );
    add(
        "handover",
        &["compact.unplaced", "compact.history"],
        "A slot's new holder is known from any one of its three full entries.",
        handover().arriving(types, [2, 4, 7, 8]),
    );
    add(
        "handover-missed",
        &["compact.unplaced", "compact.gap"],
        "A slot that changed hands in a gap is not taken for its old holder.",
        handover().arriving(types, [2, 4, 8, 9, 10, 11, 12]),
    );
    let lists: [&[u64]; 6] = [&[1, 2, 3], &[1, 3], &[1], &[], &[4], &[4]];
    add(
        "leaving",
        &["compact.client", "compact.slots"],
        "A slot that is empty, or beyond the list, places nobody.",
        whole(types, &Stream { losses: 0, ..Stream::of_uids(lists) }),
    );
    let stays = Stream { losses: 1, ..walking(4) };
    for (name, uids) in [("emptied", &[1, u64::MAX][..]), ("shortened", &[1])] {
        let leaves =
            Stream { losses: 1, ..Stream::of_uids([&[1, 2, u64::MAX], &[1, 2, u64::MAX], uids]) };
        add(
            name,
            &["compact.unplaced"],
            "Only the last message counts, though no sender puts a low entry in a slot just freed.",
            [leaves.arriving(types, 0..3), stays.arriving(types, [3])].concat(),
        );
    }
    add(
        "respawn",
        &["compact.same"],
        "A jump is followed through losses, and the no-pawn location is given like any other.",
        respawn().arriving(types, [2, 3, 6, 8, 11, 13]),
    );
    add(
        "reordered",
        &["compact.late"],
        "A repeat or an older message changes nothing, even one that is all in full.",
        walking(10).arriving(types, [0, 2, 1, 3, 3, 6, 4, 0, 9]),
    );
    let numbered = |first_number| Stream { first_number, ..walking(1) }.arriving(types, [0]);
    add(
        "half-way-round",
        &["compact.late"],
        "A message 2^31 ahead is late, and one fewer is not.",
        [5, 5 + (1 << 31), 4 + (1 << 31)].map(numbered).concat(),
    );
    add(
        "number-wraps",
        &["compact.number", "compact.late"],
        "0 follows 2^32 - 1.",
        Stream { first_number: u32::MAX - 4, ..walking(9) }.arriving(types, [2, 3, 6, 4, 8]),
    );
    let sent = whole(types, &walking(13));
    add(
        "damaged",
        &["compact.whole"],
        "A faulty message moves neither the number nor any player, and forgets nobody.",
        vec![sent[2].clone(), resized(&sent[12], -1), resized(&sent[4], 1), sent[3].clone()],
    );
    vectors
}
