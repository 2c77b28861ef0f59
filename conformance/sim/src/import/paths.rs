//! The members' paths as tables, with no row that a straight line makes needless.

use std::collections::BTreeSet;
use std::fmt::Write;

use posewire_model::predict::{Pose, distance};

use super::cast::Member;
use super::clock::Clock;
use crate::limits::IMPORTED_ROWS;
use crate::scenario::between;
use crate::survey::SurveyError;

/// How far a path may stray, in centimetres, unless that takes too many rows.
const FINEST: f64 = 10.0;
/// A degree of yaw counts as this many centimetres.
const DEGREE: f64 = 1.0;
/// Rows are thinned this many at a time, which bounds the cost of a path that keeps turning.
const STRETCH: usize = 512;

type Row = (u32, Pose);

pub(super) struct Tables {
    /// One for each group of members.
    pub texts: Vec<String>,
    /// How far they may stray, in centimetres.
    pub tolerance: f64,
}

pub(super) fn tables(groups: &[&[Member<'_>]], clock: &Clock) -> Result<Tables, SurveyError> {
    let all_rows = |members: &&[Member<'_>]| members.iter().map(|it| rows(it, clock)).collect();
    let all: Vec<Vec<Vec<Row>>> = groups.iter().map(all_rows).collect();
    for tolerance in (0..12).map(|doublings| FINEST * f64::from(1 << doublings)) {
        let thin = |paths: &Vec<Vec<Row>>| paths.iter().map(|it| thinned(it, tolerance)).collect();
        let kept: Vec<Vec<Vec<Row>>> = all.iter().map(thin).collect();
        if kept.iter().flatten().map(Vec::len).sum::<usize>() <= IMPORTED_ROWS {
            return Ok(Tables {
                texts: kept.iter().map(|paths| table(paths)).collect(),
                tolerance,
            });
        }
    }
    Err(SurveyError(format!(
        "its paths are over the limit of {IMPORTED_ROWS} rows; take a part of it, with --from and --to"
    )))
}

/// A row for its first frame and its last, and for the frames around each sighting between.
fn rows(member: &Member<'_>, clock: &Clock) -> Vec<Row> {
    let Member { first, last, track } = *member;
    let sightings = track.within(clock.seconds(first), clock.seconds(last));
    let seen = sightings.map(|sighting| clock.frame(sighting.seconds));
    let around = seen.flat_map(|frame| [frame.saturating_sub(1), frame, frame + 1]);
    let frames: BTreeSet<u32> =
        around.filter(|frame| (first..last).contains(frame)).chain([first, last]).collect();
    // A frame's time may fall just before the sighting that began the member's life.
    let born = track.within(clock.seconds(first), clock.seconds(first + 1)).next();
    let earliest = born.map_or(f64::MIN, |sighting| sighting.seconds);
    let nowhere = Pose { location: [0.0; 3], yaw: 0.0 };
    let row = |frame| (frame, track.at(clock.seconds(frame).max(earliest)).unwrap_or(nowhere));
    frames.into_iter().map(row).collect()
}

/// Douglas and Peucker's method, with each row held against where the line is in its frame.
fn thinned(rows: &[Row], tolerance: f64) -> Vec<Row> {
    let last = rows.len() - 1;
    let mut kept: BTreeSet<usize> = (0..last).step_by(STRETCH).chain([last]).collect();
    let mut stretches: Vec<(usize, usize)> =
        kept.iter().copied().zip(kept.iter().copied().skip(1)).collect();
    while let Some((from, to)) = stretches.pop() {
        let strays = (from + 1..to).map(|at| (at, stray(rows[from], rows[at], rows[to])));
        let worst = strays.max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((at, _)) = worst.filter(|&(_, stray)| stray > tolerance) {
            kept.insert(at);
            stretches.extend([(from, at), (at, to)]);
        }
    }
    kept.into_iter().map(|at| rows[at]).collect()
}

fn stray(from: Row, (frame, pose): Row, to: Row) -> f64 {
    let on_line = between(from.1, to.1, f64::from(frame - from.0) / f64::from(to.0 - from.0));
    let turn = (on_line.yaw - pose.yaw + 180.0).rem_euclid(360.0) - 180.0;
    distance(on_line.location, pose.location).max(turn.abs() * DEGREE)
}

fn table(paths: &[Vec<Row>]) -> String {
    let mut text = "frame,uid,x,y,z,yaw\n".to_owned();
    for (uid, path) in paths.iter().enumerate() {
        for (frame, Pose { location, yaw }) in path {
            let [x, y, z] = location.map(|axis| axis.round() as i64);
            let _ = writeln!(text, "{frame},{uid},{x},{y},{z},{}", yaw.round() as i64 % 360);
        }
    }
    text
}
