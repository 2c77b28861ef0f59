//! Mistakes planted in the Python cadence and predictors fail the vectors, and 32-bit floats do not.

mod common;

use std::fs;
use std::path::Path;

/// A module of `prediction/`, some of its text, what replaces that, and a vector that must then fail.
const MISTAKES: &[(&str, &str, &str, &str)] = &[
    ("cadence", "connection.left -= self.elapsed", "pass", "cadence/period"),
    ("cadence", "connection.left <= 0", "connection.left < 0", "cadence/period"),
    (
        "cadence",
        "connection.left = self.interval",
        "connection.left += self.interval",
        "cadence/remainder",
    ),
    ("cadence", "-= self.elapsed", "-= 1", "cadence/remainder"),
    (
        "cadence",
        "frame - self.collected_in,",
        "(frame - self.collected_in) % 2**32,",
        "cadence/wide-frames",
    ),
    ("cadence", "connection.counted_in != self.collected_in", "True", "cadence/asked-twice"),
    ("cadence", "if frame == self.collected_in", "if False", "cadence/collected-twice"),
    (
        "cadence",
        "self.collected_in: int | None = None",
        "self.collected_in = 0",
        "cadence/frame-zero",
    ),
    ("cadence", "in players]", "in players if pawn]", "cadence/no-pawn"),
    ("client", "if not records", "if False", "predict/published/empty-message"),
    ("client", "self.valid &= ", "", "predict/published/absent"),
    ("client", "if pawn:", "if pawn and uid in self.valid:", "predict/published/pawn-first"),
    ("client", "<= 1e15", "<= math.inf", "predict/published/out-of-reach"),
    (
        "client",
        " and not predictor.takes_no_pawn_location",
        "",
        "predict/published/no-pawn-location",
    ),
    ("client", "median_low", "mean", "predict/spring/new-beat"),
    ("client", "[-15:]", "", "predict/blend/new-beat"),
    ("published", "(step / abs(gap))", "min(1, step / abs(gap))", "predict/published/overshoot"),
    (
        "published",
        "location - self.target)",
        "location - self.shown)",
        "predict/published/frozen-past",
    ),
    ("published", "* self.speed_factor", "* 1.1", "predict/published/settings"),
    ("published", "if frames else 0", "if frames else self.speed", "predict/published/same-frame"),
    ("published", " * (now.frame - self.read_in)", "", "predict/published/rare-reads"),
    (
        "published",
        ">= self.jump_distance",
        "> self.jump_distance",
        "predict/published/at-the-jump-distance",
    ),
    (
        "published",
        "self.target = self.shown = pawn",
        "self.shown = pawn",
        "predict/published/pawn-lost",
    ),
    ("pose", "(end - start + 180) % 360 - 180", "end - start", "predict/interpolate/through-north"),
    ("pose", "(self.yaw + turned) % 360", "self.yaw + turned", "predict/clamped/through-north"),
    (
        "predictors",
        "not was_valid or ",
        "not hasattr(self, 'shown') or ",
        "predict/spring/respawns",
    ),
    ("predictors", "(stride.long and is_surprise)", "stride.long", "predict/blend/vehicle"),
    ("predictors", "(stride.long and is_surprise)", "False", "predict/interpolate/teleports"),
    (
        "predictors",
        "span = period * max(1, ",
        "span = period * min(1, 9 + ",
        "predict/clamped/gaps",
    ),
    (
        "predictors",
        "max(abs(stride.travel), behind)",
        "abs(stride.travel)",
        "predict/clamped/early-repeat",
    ),
    ("predictors", "min(age, 2 * self.period)", "age", "predict/blend/gaps"),
    ("predictors", "max(dt, 1 / 60)", "dt", "predict/spring/frame-rates"),
    ("predictors", "2.3 * self.firmness", "2.3", "predict/spring/run-and-stop"),
    ("predictors", "shown_at = pawn, self.v", "shown_at = pawn, ZERO", "predict/spring/pawn-lost"),
];

/// Checks a copy of the Python with one change, and gives the exit code and the report.
fn check_changed(module: &str, old: &str, new: &str, filter: &[&str]) -> (i32, String) {
    let python = Path::new(env!("CARGO_MANIFEST_DIR")).join("../adapters/python");
    let copy = tempfile::tempdir().unwrap();
    common::copy_folder(&python, copy.path());
    let changed = copy.path().join("prediction").join(module).with_extension("py");
    let text = fs::read_to_string(&changed).unwrap();
    assert_eq!(text.matches(old).count(), 1, "{module}: {old}");
    fs::write(changed, text.replace(old, new)).unwrap();
    let adapter = copy.path().join("adapter.py");
    let run = common::run_with(
        [&["check"], filter, &["--", "python3", adapter.to_str().unwrap()]].concat(),
        b"",
    );
    (run.code, run.stdout + &run.stderr)
}

#[test]
#[ignore = "needs Python"]
fn each_mistake_gets_a_wrong_answer_to_its_vector() {
    let is_caught = |&&(module, old, new, id): &&(&str, &str, &str, &str)| {
        let (code, report) = check_changed(module, old, new, &["--id", id]);
        code == 1 && report.contains("1 failed") && !report.contains("Traceback")
    };
    let missed: Vec<_> = MISTAKES.iter().filter(|mistake| !is_caught(mistake)).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
#[ignore = "needs Python"]
fn vectors_in_32_bit_floats_are_within_the_tolerance() {
    let narrowing = "\
    def __post_init__(self):
        import struct
        for name in 'xyz':
            object.__setattr__(self, name, struct.unpack('f', struct.pack('f', getattr(self, name)))[0])

    def __add__(";
    let (code, report) =
        check_changed("pose", "def __add__(", narrowing, &["--op", "predict", "--require"]);
    assert!(code == 0 && report.contains("0 failed, 0 unsupported"), "{report}");
}

#[test]
#[ignore = "needs Python"]
fn the_python_passes_as_it_is() {
    let adapter = "python3 -B ../adapters/python/adapter.py";
    let report = common::stdout(&format!("check --op cadence,predict --require -- {adapter}"), "");
    assert!(report.contains("0 failed, 0 unsupported"), "{report}");
}
