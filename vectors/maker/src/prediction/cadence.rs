//! The vectors of the `cadence` operation.

use posewire_model::cadence::NO_PAWN;
use posewire_vectors::Vector;
use serde_json::{Value as Json, json};

use super::script::{along, at};
use posewire_conformance::operations::play::prediction::{number, place, serve};

/// One player, who is as many centimetres along as there have been frames.
fn collect(frame: u64) -> Json {
    let players = [json!({ "uid": "7", "pawn": place(along((frame % 1000) as i32)) })];
    json!({ "do": "collect", "frame": frame, "players": players })
}

fn send(connection: u64) -> Json {
    json!({ "do": "send", "connection": connection })
}

/// In each frame, a collection and then a message for connection 1.
fn steady(frames: impl IntoIterator<Item = u64>) -> Vec<Json> {
    frames.into_iter().flat_map(|frame| [collect(frame), send(1)]).collect()
}

fn vector(name: &str, clauses: &[&str], why: &str, interval: u32, steps: Vec<Json>) -> Vector {
    let no_pawn = if name == "no-pawn" { [-5.0, 6.0, -70_000.0] } else { NO_PAWN };
    let input = json!({ "interval": interval, "no_pawn": no_pawn.map(number), "steps": steps });
    let output = serve(&input).expect(name);
    Vector::new(&format!("cadence/{name}"), clauses, why, "cadence", input, output)
}

pub(super) fn all() -> Vec<Vector> {
    let players =
        |frame: u64, players: Json| json!({ "do": "collect", "frame": frame, "players": players });
    let both = (3..10).flat_map(|frame| [collect(frame), send(2), send(1)]);
    let crowd = json!([
        { "uid": "18446744073709551615", "pawn": place(at(1, 2, 3, 90)) },
        { "uid": "1", "pawn": place(at(-400_000, 0, 9, 270)) },
        { "uid": "4294967296", "pawn": place(at(0, 0, 0, 0)) },
    ]);
    vec![
        vector(
            "period",
            &["cadence.countdown", "cadence.off-turn"],
            "Never subtracting sends one message; subtracting after the test gives a period of N + 1.",
            3,
            steady(1..=10),
        ),
        vector(
            "every-frame",
            &["cadence.reset"],
            "An interval of 1 sends in every frame.",
            1,
            steady(1..=4),
        ),
        vector(
            "zero-interval",
            &["cadence.reset"],
            "An unsigned countdown wraps below zero.",
            0,
            steady(1..=4),
        ),
        vector(
            "remainder",
            &["cadence.reset", "cadence.elapsed"],
            "Carrying the remainder, or counting calls and not frames, gives another period than 6.",
            5,
            steady((2..=26).step_by(2)),
        ),
        vector(
            "hitch",
            &["cadence.elapsed", "cadence.reset"],
            "After a long hitch there is one message, and no burst to catch up.",
            3,
            steady([1, 2, 500, 501, 502, 503, 504]),
        ),
        vector(
            "wide-frames",
            &["cadence.elapsed"],
            "Narrowing the elapsed frames to 32 bits before the clamp turns 2^32 + 1 into 1.",
            4,
            steady([1, (1 << 32) + 2, (1 << 32) + 3]),
        ),
        vector(
            "passed-over",
            &["cadence.elapsed"],
            "Keeping each connection's own last frame gives back the frames in which it was passed over.",
            3,
            [steady([1]), vec![collect(2), collect(3)], steady(4..=7)].concat(),
        ),
        vector(
            "late-joiner",
            &["cadence.countdown"],
            "A shared countdown, or one that starts at N, makes a new connection wait.",
            3,
            steady(1..=2).into_iter().chain(both).collect(),
        ),
        vector(
            "asked-twice",
            &["cadence.once"],
            "Subtracting each time that a connection is serialised shortens the period.",
            3,
            (1..=5).flat_map(|frame| [collect(frame), send(1), send(1)]).collect(),
        ),
        vector(
            "collected-twice",
            &["cadence.collect"],
            "A second collection in a frame must not replace the first.",
            1,
            vec![collect(4), players(4, crowd.clone()), send(1), collect(5), send(1)],
        ),
        vector(
            "frame-zero",
            &["cadence.first"],
            "Taking frame 0 for already collected sends nothing in it, or a buffer that does not exist.",
            2,
            [vec![send(1)], steady(0..=2)].concat(),
        ),
        vector(
            "nobody",
            &["cadence.off-turn"],
            "A turn with no players is still a turn, and resets the countdown.",
            3,
            [vec![players(1, json!([])), send(1)], steady(2..=5)].concat(),
        ),
        vector(
            "everyone",
            &["cadence.everyone"],
            "Every connection gets every player, unsorted, with all 64 bits of each UID.",
            2,
            vec![players(1, crowd), send(1), send(2)],
        ),
        vector(
            "no-pawn",
            &["cadence.no-pawn"],
            "A player who loses the pawn is neither left out nor left where the pawn was.",
            1,
            vec![
                players(1, json!([{ "uid": "7", "pawn": place(at(1, 2, 3, 90)) }])),
                send(1),
                players(2, json!([{ "uid": "7" }])),
                send(1),
            ],
        ),
    ]
}
