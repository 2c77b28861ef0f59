//! What a sender writes.

use posewire_conformance::operations::Types;
use posewire_vectors::Vector;

use super::stream::{Stream, at, edges, handover, respawn, round_the_end};

pub(super) fn all(types: &Types) -> Vec<Vector> {
    let mut vectors = Vec::new();
    let mut add = |name, clauses: &[&str], why, stream: Stream| {
        vectors.push(stream.sending(types, name, clauses, why));
    };
    add(
        "first-messages",
        &["compact.history", "compact.cadence"],
        "The first three messages are in full, and each call makes one message for everyone.",
        Stream::walking(&[1, 2, u64::MAX], 5),
    );
    for (name, losses) in [("no-losses", 0), ("five-losses", 5), ("most-losses", 15)] {
        let why = "The history is one longer than the losses.";
        add(name, &["compact.history"], why, Stream { losses, ..Stream::walking(&[4], 18) });
    }
    add(
        "handover",
        &["compact.history", "compact.slots"],
        "A slot's new holder inherits no history, however near it stands.",
        handover(),
    );
    let lists: [&[u64]; 9] =
        [&[5, 3, 8, 1], &[1, 8, 3, 5], &[1, 3], &[9, 1, 3, 4], &[9, 3], &[3], &[], &[1], &[1, 3]];
    add(
        "slots",
        &["compact.slots"],
        "Holders keep their slots, newcomers fill the lowest in order, and the list shrinks.",
        Stream { losses: 0, ..Stream::of_uids(lists) },
    );
    let lists: [&[u64]; 6] = [&[1, 2], &[1, 2], &[1, 2], &[1], &[1, 2], &[1, 2]];
    add(
        "left-out-once",
        &["compact.history", "compact.slots"],
        "A player who was left out is a newcomer, even in its old slot.",
        Stream::of_uids(lists),
    );
    add(
        "edges",
        &["compact.fit", "compact.nearest"],
        "A shape reaches one further down than up, and the fewest bits win.",
        edges(),
    );
    add(
        "there-and-back",
        &["compact.fit"],
        "A shape must fit from every recent location, and not only the oldest or the latest.",
        Stream::path([0, 0, 0, 700, 0, 0, 0, 0].map(|x| [x, 0, 0])),
    );
    add(
        "round-the-end",
        &["compact.nearest", "compact.same"],
        "The arithmetic wraps at 32 bits.",
        round_the_end(),
    );
    add(
        "respawn",
        &["compact.same", "compact.fit"],
        "The no-pawn location is like any other, and a long jump goes in full three times.",
        respawn(),
    );
    add(
        "refresh",
        &["compact.refresh"],
        "Slot 0 goes in full in messages 0 and 25, and slot 1 in message 24.",
        Stream::walking(&[1, 2, 3], 28),
    );
    add(
        "refresh-always",
        &["compact.refresh"],
        "With a refresh of 1, every entry is full.",
        Stream { refresh: 1, ..Stream::walking(&[1, 2], 5) },
    );
    let settings = Stream { losses: 0, refresh: 7, ..Stream::walking(&[1, 2, 3], 10) };
    add(
        "number-wraps",
        &["compact.number", "compact.refresh"],
        "0 follows 2^32 - 1, and the turn takes no notice of the number.",
        Stream { first_number: u32::MAX - 3, ..settings },
    );
    let lists: [&[u64]; 5] = [&[1, 2], &[1, 2, 1], &[3, 4, 3], &[1, 2], &[1, 2]];
    add(
        "uid-twice",
        &["compact.refuse"],
        "A refusal uses no number, frees no slot and adds no history.",
        Stream { losses: 1, ..Stream::of_uids(lists) },
    );
    let crowd = |count| (0..count).map(|uid| at(uid, [0; 3])).collect();
    add(
        "most-players",
        &["compact.refuse"],
        "There are 1,023 slots.",
        Stream::new([crowd(1024), crowd(1023)]),
    );
    vectors
}
