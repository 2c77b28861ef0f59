//! The vectors for the client's own rules, and for `published`.

use posewire_model::cadence::NO_PAWN;
use posewire_model::predict::{Kind, Pose};
use posewire_vectors::Vector;

use super::script::{Script, WATCHED, along, at};

fn published() -> Script {
    Script::new(Kind::Published)
}

/// At the origin, and then given a sample of 100 after five frames.
fn set_off() -> Script {
    published().play(0..=5, &[(0, along(0)), (5, along(100))])
}

pub(super) fn all() -> Vec<Vector> {
    [client(), motion(), edges()].concat()
}

fn client() -> Vec<Vector> {
    let wide = WATCHED + (1 << 32);
    vec![
        set_off().message(6, &[]).play(6..=8, &[]).message(9, &[]).play(9..=11, &[(10, along(300))]).vector(
            "empty-message",
            &["client.empty", "client.counter"],
            "Counting an empty message makes everyone invalid between turns.",
        ),
        published()
            .reads([1])
            .sample(2, along(5000))
            .reads([2])
            .message(4, &[(8, along(1))])
            .reads([4, 5])
            .play(6..=8, &[(6, along(5090))])
            .vector(
                "absent",
                &["client.valid", "client.counter", "client.apply"],
                "A player is invalid before any message, and after one that holds only strangers.",
            ),
        published()
            .message(1, &[(wide, along(3000)), (WATCHED, along(2000))])
            .join(wide)
            .read(1, wide, None)
            .message(2, &[(WATCHED, along(-2000)), (wide, along(4000))])
            .reads([2])
            .read(2, wide, None)
            .leave(wide)
            .read(3, wide, None)
            .vector(
                "by-uid",
                &["client.apply", "client.valid"],
                "Samples go by all 64 bits of the UID, and are not kept for a player who is yet to come.",
            ),
        set_off().message(7, &[(WATCHED, along(900)), (WATCHED, along(-2000))]).reads([7, 8]).vector(
            "repeated-uid",
            &["client.apply", "published.same-frame"],
            "A UID that comes twice is two samples, in order.",
        ),
        published().pawn(1, at(1, 2, 3, 45)).reads([2]).sample(3, along(5000)).pawn(3, at(4, 5, 6, 50)).vector(
            "pawn-first",
            &["client.pawn"],
            "A pawn is shown with no message at all, and despite one.",
        ),
        set_off().sample(6, Pose { location: [1e16, 0.0, 0.0], yaw: 0.0 }).reads([6]).play(7..=8, &[(7, along(140))]).vector(
            "out-of-reach",
            &["client.finite"],
            "An absurd sample must not reach the predictor.",
        ),
        set_off().play(6..=8, &[]).reads([100_000, 100_001]).vector(
            "silence",
            &["client.no-timeout", "published.reads"],
            "No time-out makes the player invalid.",
        ),
    ]
}

fn motion() -> Vec<Vector> {
    let walk: Vec<_> =
        (0..5).map(|n| (4 * n as u64, at(70 * n, -13 * n * n, 9 * n, 80 * n))).collect();
    vec![
        set_off().play(6..=13, &[]).vector(
            "overshoot",
            &["published.step", "published.speed", "client.order", "client.tolerance"],
            "Stopping at the target gives 100 where the post gives 110 and 88.",
        ),
        set_off().play(6..=13, &[(10, along(100))]).vector(
            "frozen-past",
            &["published.freeze"],
            "Measuring the speed from the shown location brings the marker back from 110.",
        ),
        set_off().play(6..=10, &[(7, along(100))]).vector(
            "frozen-short",
            &["published.freeze"],
            "A repeated sample is not to be skipped: it leaves the marker at 44.",
        ),
        published().play(0..=20, &walk).vector(
            "curve",
            &["published.chase", "published.yaw"],
            "Extrapolating, chasing on each axis apart or smoothing the yaw gives another path.",
        ),
        published().settings(1.5, 150.0).play(0..=14, &[(0, along(0)), (4, along(100)), (10, along(400))]).vector(
            "settings",
            &["published.speed", "published.jump"],
            "The speed factor and the jump distance are settings.",
        ),
        set_off().play(6..=9, &[(6, along(200))]).vector(
            "early",
            &["published.speed"],
            "Dividing by the interval, and not by the frames between arrivals, hides the fivefold speed.",
        ),
        set_off().play(6..=12, &[(8, along(150)), (8, along(200)), (11, along(260))]).vector(
            "same-frame",
            &["published.same-frame"],
            "Two samples in a frame stall the marker, and do not divide by zero.",
        ),
        set_off().reads([5, 5, 6, 6, 16, 17]).vector(
            "rare-reads",
            &["published.reads"],
            "A second read in a frame does not move, and a late one takes all its frames in one step.",
        ),
        set_off().rate_from(5, 128).play(6..=9, &[]).rate_from(9, 8).play(10..=13, &[(11, along(220))]).vector(
            "frame-rate",
            &["published.frames"],
            "Counting seconds gives another path when the frame rate changes.",
        ),
    ]
}

fn edges() -> Vec<Vector> {
    let no_pawn = Pose { location: NO_PAWN, yaw: 0.0 };
    vec![
        published().play(0..=6, &[(0, along(0)), (5, at(600, 800, 0, 0))]).vector(
            "at-the-jump-distance",
            &["published.jump"],
            "A gap of exactly the jump distance jumps, and then has no direction to move in.",
        ),
        published().play(0..=10, &[(0, along(0)), (5, along(999))]).vector(
            "below-the-jump-distance",
            &["published.jump"],
            "A teleport just below the jump distance is a slide.",
        ),
        published().sample(50, at(300, 400, 0, 0)).reads(50..=53).vector(
            "first-sample-near",
            &["published.start"],
            "Starting at the first sample misses the overshoot of a tenth.",
        ),
        published().play(0..=2, &[(0, along(5000))]).vector(
            "first-sample-in-frame-zero",
            &["published.start"],
            "In frame 0 no frames have passed, so the marker is still at the origin.",
        ),
        set_off().play(6..=13, &[(8, no_pawn), (12, along(200))]).vector(
            "no-pawn-location",
            &["published.no-pawn", "client.no-pawn"],
            "The post shows the no-pawn location as if it were real.",
        ),
        set_off()
            .pawn(6, along(130))
            .pawn(9, along(190))
            .play(10..=13, &[(10, along(160))])
            .vector(
                "pawn-lost",
                &["published.pawn", "client.pawn"],
                "The speed after a pawn is measured from the pawn, and the marker steps back.",
            ),
    ]
}
