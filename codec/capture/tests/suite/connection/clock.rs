//! Steady times, whatever the capture's clock does.

use std::time::Duration;

use crate::support::{Decoded, START, Talk};

/// A message at each of these times, in milliseconds.
fn stamped(times: &[u64]) -> Decoded {
    let mut talk = Talk::new();
    for &time in times {
        talk.capture.now = Duration::from_millis(time);
        talk.sync(&[1]);
    }
    talk.read()
}

fn steady(times: &[u64]) -> Vec<u128> {
    stamped(times).records.iter().map(|it| (it.steady_time.unwrap() - START).as_millis()).collect()
}

#[test]
fn a_step_back_takes_the_last_interval_up_to_100_ms() {
    assert_eq!(steady(&[5000, 5030, 5030, 1000, 1020]), [5000, 5030, 5030, 5060, 5080]);
    assert_eq!(steady(&[5000, 7000, 1000, 0]), [5000, 7000, 7100, 7200]);
}

#[test]
fn jitter_and_steps_forward_are_left_alone() {
    assert_eq!(steady(&[5000, 4900, 9000, 8950]), [5000, 4900, 9000, 8950]);
    assert_eq!(steady(&[5000, 4899]), [5000, 5000]);
}

#[test]
fn two_clocks_may_take_turns() {
    let times = [5000, 5010, 1000, 5030, 1020, 5050];
    assert_eq!(steady(&times), [5000, 5010, 5020, 5030, 5040, 5050]);
    stamped(&times).notes("steps back by 4.0 s at packet 3; elapsed");
}

#[test]
fn eight_former_clocks_are_remembered() {
    for (steps, last) in [(8, 10_000), (9, 19_000)] {
        let times: Vec<u64> =
            (0..=steps).map(|step| 10_000 - 1000 * step).chain([10_000]).collect();
        assert_eq!(steady(&times).last(), Some(&last));
        stamped(&times).notes(&format!("by 1.0 s at packet 2, and {} more after that;", steps - 1));
    }
}

#[test]
fn a_later_step_is_measured_from_the_clock_before_it() {
    let decoded = stamped(&[9000, 5000, 5400, 2400]);
    let (first, last) = decoded.connection().times.unwrap();
    assert_eq!(((first - START).as_millis(), (last - START).as_millis()), (9000, 9500));
    assert_eq!(decoded.records[3].time, Some(START + Duration::from_millis(2400)));
}
