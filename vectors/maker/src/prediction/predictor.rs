//! The same scripts for each predictor but `published`.

use posewire_model::cadence::NO_PAWN;
use posewire_model::predict::{Kind, Pose};
use posewire_vectors::Vector;

use super::script::{Script, along, at};

pub(super) fn all() -> Vec<Vector> {
    let spring =
        ["spring.step", "spring.velocity", "spring.estimate", "spring.firmness", "spring.pawn"];
    let kinds: [(Kind, &[&str]); 5] = [
        (Kind::Clamped, &["predict.clamped"]),
        (Kind::Hold, &["predict.hold"]),
        (Kind::Interpolate, &["predict.interpolate"]),
        (Kind::Blend, &["predict.blend"]),
        (Kind::Spring, &spring),
    ];
    kinds.into_iter().flat_map(|(kind, clauses)| scripts(kind, clauses)).collect()
}

/// The nth sample of a hopping run round a bend.
fn bend(n: i32) -> Pose {
    at(200 + 75 * n, 300 - 9 * n * n, 90 + 40 * (n % 2), (30 + 20 * n) % 360)
}

/// Samples of that run, each as its frame and its number.
fn run(arrivals: &[(u64, i32)]) -> Vec<(u64, Pose)> {
    arrivals.iter().map(|&(frame, n)| (frame, bend(n))).collect()
}

fn scripts(kind: Kind, own: &[&'static str]) -> Vec<Vector> {
    let with = |shared: &[&'static str]| [shared, own].concat();
    let new = || Script::new(kind);
    let under_way = || new().play(0..=8, &run(&[(0, 0), (4, 1), (8, 2)]));
    let no_pawn = Pose { location: NO_PAWN, yaw: 0.0 };
    let vehicle: Vec<_> = (0..5).map(|n| (4 * n as u64, along(1200 * n - 2400))).collect();
    let beat = (0..20).map(|n| {
        (if n < 10 { 2 * n } else { 4 * n - 20 }, at(20 * n as i32, 30 * (n % 2) as i32, 0, 0))
    });
    vec![
        under_way().play(9..=28, &[(12, bend(3)), (16, bend(3)), (20, bend(3))]).vector(
            "run-and-stop",
            own,
            "A run round a bend, from the first sample to a standstill.",
        ),
        under_way().play(9..=18, &[(9, bend(2))]).vector(
            "early-repeat",
            own,
            "A repeated sample must not freeze the marker short of its target.",
        ),
        under_way().play(9..=26, &run(&[(13, 3), (16, 4), (21, 5), (21, 6)])).vector(
            "jitter",
            &with(&["predict.span", "client.period"]),
            "Taking arrival times at their word turns jitter into speed, or divides by zero.",
        ),
        under_way().play(9..=42, &run(&[(16, 4), (20, 5), (36, 9)])).reads([200]).vector(
            "gaps",
            &with(&["predict.span", "client.no-timeout"]),
            "One lost message and then three must neither double the speed nor run on for ever.",
        ),
        beat.fold(new(), |script, (frame, pose)| script.sample(frame, pose).reads([frame + 1])).vector(
            "new-beat",
            &with(&["client.period"]),
            "The period follows the last 15 gaps, by their median.",
        ),
        under_way().play(9..=22, &[(12, at(2500, 0, 0, 200)), (16, at(2560, 20, 0, 200)), (20, at(3400, 20, 0, 200))]).vector(
            "teleports",
            &with(&["predict.restart"]),
            "A teleport is shown at once and leaves no velocity; a shorter one is travelled.",
        ),
        under_way()
            .play(9..=19, &[(12, no_pawn), (16, bend(0))])
            .message(20, &[(8, bend(0))])
            .play(20..=30, &run(&[(24, 3), (28, 4)]))
            .vector(
                "respawns",
                &with(&["predict.restart", "client.no-pawn"]),
                "After the no-pawn location or an absence, even a near sample is shown at once.",
            ),
        new().play(0..=19, &vehicle).vector(
            "vehicle",
            &with(&["predict.restart"]),
            "Steady travel beyond the jump distance is not a teleport at every message.",
        ),
        new().play(0..=20, &[(0, at(0, 0, 0, 340)), (4, at(0, 0, 0, 25)), (8, at(0, 0, 0, 250))]).vector(
            "through-north",
            &with(&["predict.yaw"]),
            "Yaw turns the short way, in both directions, and stays within one turn.",
        ),
        under_way()
            .rate_from(8, 128)
            .play(9..=28, &run(&[(24, 3)]))
            .rate_from(28, 8)
            .play(29..=33, &run(&[(29, 4), (30, 5), (31, 6)]))
            .vector("frame-rates", own, "Counting frames gives another path when the frame rate changes."),
        under_way()
            .pawn(9, at(370, 255, 100, 75))
            .sample(12, bend(3))
            .pawn(13, at(445, 200, 120, 95))
            .play(14..=22, &run(&[(16, 4), (20, 5)]))
            .vector(
                "pawn-lost",
                &with(&["client.pawn"]),
                "Samples still count while there is a pawn, and the hand-over starts where it should.",
            ),
        new().settings(1.5, 100.0).play(0..=14, &[(0, along(0)), (4, along(80)), (12, along(-40))]).vector(
            "settings",
            own,
            "The speed factor and the jump distance are settings.",
        ),
    ]
}
