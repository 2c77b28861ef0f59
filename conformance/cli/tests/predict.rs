//! `posewire predict` on traces.

mod common;

use common::{real, run, run_with, stdout, transcript};
use serde_json::Value as Json;

const HEADER: &str = "frame,uid,x,y,z,yaw\n";

fn trace(xs: impl IntoIterator<Item = f64>) -> String {
    let rows = xs.into_iter().enumerate().map(|(frame, x)| format!("{frame},7,{x},0,0,0\n"));
    HEADER.to_owned() + &rows.collect::<String>()
}

fn column(csv: &str, index: usize) -> Vec<&str> {
    csv.lines().skip(1).map(|row| row.split(',').nth(index).unwrap()).collect()
}

#[test]
fn published_overshoots_and_freezes_to_the_digit() {
    let step = trace((0..13).map(|frame| if frame < 5 { 0.0 } else { 100.0 }));
    let shown = stdout("predict --interval 5 --predictor published --format csv", step);
    assert_eq!(column(&shown, 2)[5..], ["22", "44", "66", "88", "110", "110", "110", "110"]);
}

#[test]
fn messages_are_quantised_and_delayed() {
    let walk = trace((0..8).map(|frame| f64::from(frame) * 10.3));
    let shown = stdout("predict --interval 2 --predictor hold --latency 100 -f csv", walk);
    assert_eq!(column(&shown, 0), ["3", "4", "5", "6", "7"]);
    assert_eq!(column(&shown, 2), ["0", "0", "21", "21", "41"]);
}

#[test]
fn nothing_is_taken_from_the_future() {
    let whole = std::fs::read_to_string("samples/duel.csv").unwrap();
    let start = &whole[..whole.find("\n101,").unwrap()];
    for name in ["published", "clamped", "hold", "interpolate", "blend", "spring"] {
        let arguments =
            format!("predict --interval 6 --jitter 80 --loss 10 -f csv --predictor {name}");
        let shown = stdout(&arguments, start);
        assert!(
            shown.lines().count() > 150 && stdout(&arguments, &whole).starts_with(&shown),
            "{name}"
        );
    }
}

#[test]
fn the_seed_picks_the_losses() {
    let shown = |seed| {
        stdout(&format!("predict samples/duel.csv --interval 3 --loss 20 --seed {seed} -f csv"), "")
    };
    assert!(shown(1) == shown(1) && shown(1) != shown(2));
}

#[test]
fn the_plot_has_true_and_shown_paths_for_each_predictor() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("paths.svg");
    for (more, lines) in [(&[][..], 18), (&["--predictor", "hold"], 3)] {
        let arguments =
            ["predict", "samples/duel.csv", "--interval", "6", "--plot", path.to_str().unwrap()];
        assert_eq!(run_with([&arguments, more].concat(), b"").code, 0);
        let svg = std::fs::read_to_string(&path).unwrap();
        assert_eq!(svg.matches(r#"class="series" d="M"#).count(), lines);
        assert!(!svg.contains("NaN") && !svg.contains("inf"));
    }
}

#[test]
fn tables_and_refusals() {
    let rows = |rows: &str| format!("{HEADER}{rows}");
    insta::assert_snapshot!(transcript(&[
        (
            "predict samples/duel.csv --interval 6 --uid 8 --latency 50 --loss 5% --predictor blend",
            ""
        ),
        ("predict samples/duel.csv --interval 6 --format json", ""),
        ("predict samples/duel.csv", ""),
        ("predict samples/duel.csv --interval 6 --uid 9", ""),
        ("predict samples/duel.csv --interval 6 --speed-factor nan", ""),
        (
            "predict --interval 1 -f csv --no-pawn -1,2,3 --predictor published",
            &rows("5,7,2000,0,0,90\n7,7,2000,0,0,90")
        ),
        ("predict --interval 1 --loss 100", &rows("0,7,0,0,0,0")),
        ("predict --interval 1", &rows("")),
        ("predict --interval 1", &rows("0,7,0,0,0,0\n1,7,0,0,0,0\n0,7,1,0,0,0")),
        ("predict --interval 1", &rows("0,7,nan,0,0,0")),
        ("predict --interval 1 --engine 4.27", &rows("0,7,0,0,0,0\n0,8,2000000,0,0,0")),
        ("predict --interval 1", &rows("0,7,0,0,0,0\n4000000000,7,0,0,0,0")),
    ]));
    assert_eq!(run("predict samples/duel.csv --interval 0", "").code, 2);
}

#[test]
#[ignore = "needs the outside data"]
fn real_matches_are_shown_better_than_by_the_post() {
    for (file, rate) in [("quakeworld_4on4_30hz.csv", 30), ("quakeworld_arena_60hz.csv", 60)] {
        for (link, most_error) in [("--loss 0", 0.5), ("--latency 100 --loss 5", 1.0)] {
            let arguments =
                format!("predict --tick-rate {rate} --interval {} {link} -f json", rate / 5);
            let scores = stdout(&arguments, std::fs::read(real(file)).unwrap());
            let scores: Vec<Json> = scores.lines().map(|line| line.parse().unwrap()).collect();
            let ours = scores.iter().find(|score| score["default"] == true).unwrap();
            let theirs = scores.iter().find(|score| score["predictor"] == "published").unwrap();
            let ratio = |key: &str| ours[key].as_f64().unwrap() / theirs[key].as_f64().unwrap();
            assert!(
                ratio("mean_error") < most_error && ratio("roughness") < 1.0,
                "{ours} {theirs}"
            );
        }
    }
}
