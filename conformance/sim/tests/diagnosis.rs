//! Each cause of a jump or a stall, planted alone in a stream of arrivals.

use posewire_model::predict::{Pose, Sample, Settings};
use posewire_sim::diagnosis::{Diagnosis, NoPawnGuess, Received};

const NO_PAWN: f64 = 900_000.0;
const ABSENT: f64 = f64::NAN;

fn at(x: f64) -> Pose {
    Pose { location: [x, 0.0, 0.0], yaw: 0.0 }
}

/// Each arrival is a time in tenths of a second, and a location. Gives what was seen, and when.
fn seen(speed_factor: f64, arrivals: &[(u32, f64)]) -> Vec<String> {
    let received = |&(tenths, x): &(u32, f64)| {
        let mut received = Received::new(tenths.into(), f64::from(tenths) / 10.0);
        received.poses.extend((!x.is_nan()).then(|| at(x)));
        received
    };
    let settings = Settings::new(speed_factor, 1000.0).unwrap();
    let diagnosis =
        Diagnosis::new(arrivals.iter().map(received).collect(), 60.0, settings).unwrap();
    let incidents = diagnosis.incidents(Some(at(NO_PAWN).location));
    incidents
        .iter()
        .map(|seen| format!("{} {} {:.1}", seen.effect.name(), seen.cause.name(), seen.seconds))
        .collect()
}

/// A steady walk with a message every 0.4 s, and then these. A factor of 1 does not overshoot.
fn after_a_walk(then: &[(u32, f64)]) -> Vec<String> {
    seen(1.0, &[&[(0, 5000.0), (4, 5120.0), (8, 5240.0), (12, 5360.0)], then].concat())
}

#[test]
fn a_steady_walk_has_no_incident() {
    assert_eq!(after_a_walk(&[(16, 5480.0), (20, 5480.0)]), [""; 0]);
}

#[test]
fn each_cause_is_named() {
    assert_eq!(after_a_walk(&[(20, 5600.0)]), ["stall lost_message 1.6"]);
    assert_eq!(after_a_walk(&[(52, 6560.0)]), ["stall lost_message 1.6", "jump lost_message 5.2"]);
    assert_eq!(after_a_walk(&[(16, 9000.0)]), ["jump jump_limit 1.6"]);
    assert_eq!(
        after_a_walk(&[(16, ABSENT), (20, ABSENT), (24, 5720.0)]),
        ["stall absent 1.6", "jump absent 2.4"]
    );
    assert_eq!(
        after_a_walk(&[(16, NO_PAWN), (20, NO_PAWN), (24, NO_PAWN), (28, 5000.0)]),
        ["jump no_pawn 1.6", "stall no_pawn 2.0", "jump no_pawn 2.8"]
    );
    assert_eq!(
        after_a_walk(&[(19, 5480.0), (20, 5600.0)]),
        ["stall bunched 1.6", "jump bunched 2.0"]
    );
    assert_eq!(after_a_walk(&[(16, 5480.0), (16, 5600.0)]), ["stall bunched 1.6"]);
    assert_eq!(seen(1.0, &[(0, 300.0), (4, 420.0)])[0], "jump first_sample 0.0");
}

#[test]
fn overshoot_is_one_run_and_can_leave_the_marker_frozen() {
    let walk = [(0, 5000.0), (4, 5240.0), (8, 5480.0), (12, 5480.0), (16, 5480.0)];
    assert_eq!(seen(1.3, &walk), ["jump overshoot 0.4", "stall overshoot 1.2"]);
    assert_eq!(seen(0.5, &walk), ["stall repeated 1.2"]);
}

#[test]
fn the_no_pawn_location_is_one_that_nobody_walks_to() {
    let guess = |xs: &[f64]| {
        let mut guess = NoPawnGuess::default();
        xs.iter().for_each(|&x| guess.watch(Sample { uid: 1, pose: at(x) }));
        guess.location().map(|[x, ..]| x)
    };
    assert_eq!(guess(&[10.0, 20.0, 7777.0, 7777.0, 3000.0, 3010.0]), Some(7777.0));
    assert_eq!(guess(&[10.0, 20.0, 7777.0, 7777.0, 7790.0]), None);
    assert_eq!(guess(&[0.0, 0.0, 10.0]), None);
}

#[test]
fn a_clock_that_leaps_by_years_is_refused() {
    assert!(
        Diagnosis::new(
            vec![Received::new(1, 0.0), Received::new(2, 1.7e9)],
            60.0,
            Settings::default()
        )
        .is_err()
    );
}
