//! The report's plots.

use posewire_model::predict::Kind;

use crate::chart::{COLOURS, Chart, Series, colour_of};
use crate::score::Errors;
use crate::system::{Figures, Outcome};

/// The most points on the line of bandwidth over time.
const TIME_POINTS: usize = 600;
const MAIN: &str = COLOURS[5];

pub(super) fn kilobytes_a_second(figures: &Figures) -> f64 {
    figures.traffic.for_a_client(figures.traffic.all_bytes()) / 1e3
}

/// One line for each predictor, with a point for each interval of the sweep.
pub(super) fn against_bandwidth(
    outcome: &Outcome,
    title: &str,
    unit: &'static str,
    kinds: &[Kind],
    measure: fn(&Figures) -> Option<f64>,
) -> Chart {
    let line = |&kind: &Kind| {
        let runs = outcome.sweep.iter().filter(|figures| figures.predictor == kind);
        let mut points: Vec<_> = runs
            .filter_map(|run| Some((run.interval, [kilobytes_a_second(run), measure(run)?])))
            .collect();
        points.sort_by_key(|&(interval, _)| interval);
        let tip = |(interval, [cost, value]): &(u32, [f64; 2])| {
            format!("{}, interval {interval}: {value:.1} {unit} for {cost:.1} kB/s", kind.name())
        };
        let places = points.iter().map(|&(_, point)| Some(point));
        let line =
            Series::line(kind.name(), colour_of(kind), places).marked(points.iter().map(tip));
        // Its error is much the same as that of `clamped`, which would hide it.
        if kind == Kind::Published { line.wide() } else { line }
    };
    Chart::new(title, "kB/s to one client, in all", unit, kinds.iter().map(line).collect())
}

pub(super) fn over_time(outcome: &Outcome) -> Chart {
    let traffic = &outcome.figures.traffic;
    let stride = traffic.by_second.len().div_ceil(TIME_POINTS).max(1);
    let marks = traffic.by_second.iter().copied().enumerate().step_by(stride);
    let end = (outcome.seconds(), (traffic.all_bytes(), traffic.client_seconds));
    let marks: Vec<_> =
        marks.map(|(second, totals)| (second as f64, totals)).chain([end]).collect();
    let step = |pair: &[(f64, (f64, f64))]| {
        let (from, before) = pair[0];
        let (to, after) = pair[1];
        let rate = (after.1 > before.1).then(|| (after.0 - before.0) / (after.1 - before.1) / 1e3);
        [from, to].map(|second| Some([second, rate?]))
    };
    let line = Series::line("in all", MAIN, marks.windows(2).flat_map(step));
    Chart::new("Bandwidth to one client", "seconds", "kB/s in all", vec![line])
}

pub(super) fn spread_of_error(outcome: &Outcome) -> Chart {
    let accuracy = &outcome.figures.accuracy;
    let line = |name, colour, errors: &Errors| {
        let point =
            |percent: u8| Some([percent.into(), errors.quantile(f64::from(percent) / 100.0)?]);
        Series::line(name, colour, (1..100).map(point))
    };
    let lines = vec![
        line("near", COLOURS[3], &accuracy.near),
        line("hand-over", COLOURS[1], &accuracy.hand_over),
        line("far", MAIN, &accuracy.far),
    ];
    Chart::new("Spread of the error", "percentile", "cm", lines)
}

pub(super) fn after_hand_over(outcome: &Outcome) -> Chart {
    let means = outcome
        .figures
        .accuracy
        .after_hand_over
        .iter()
        .map(|&(sum, count)| (count > 0).then(|| sum / count as f64));
    let point = |(frames, mean): (usize, Option<f64>)| {
        Some([frames as f64 / f64::from(outcome.tick_rate) * 1e3, mean?])
    };
    let line = Series::line("mean", MAIN, means.enumerate().map(point));
    Chart::new("Mean error after losing a pawn", "ms since the hand-over", "cm", vec![line])
}
