//! Who is sent a message, and when.

use posewire_model::cadence::{Countdown, NO_PAWN, Replicator};
use posewire_model::predict::Pose;

/// The frames in which one connection is sent players, if it is serialised in those that `asks`.
fn sent_in(interval: u32, frames: impl Iterator<Item = u64>, asks: fn(u64) -> bool) -> Vec<u64> {
    let mut replicator = Replicator::new(interval, NO_PAWN);
    let mut countdown = Countdown::default();
    let is_sent = |&frame: &u64| {
        replicator.collect(frame, [(7, None)]);
        asks(frame) && !replicator.message(&mut countdown).is_empty()
    };
    frames.filter(is_sent).collect()
}

#[test]
fn the_period_is_the_interval() {
    assert_eq!(sent_in(5, 0..12, |_| true), [0, 5, 10]);
    assert_eq!(sent_in(1, 0..3, |_| true), [0, 1, 2]);
    assert_eq!(sent_in(0, 0..3, |_| true), [0, 1, 2]);
    assert_eq!(sent_in(u32::MAX, [0, 1, u64::MAX].into_iter(), |_| true), [0, u64::MAX]);
}

#[test]
fn the_remainder_is_dropped() {
    assert_eq!(sent_in(5, (0..20).step_by(2), |_| true), [0, 6, 12, 18]);
}

#[test]
fn a_connection_that_is_passed_over_loses_those_frames() {
    assert_eq!(sent_in(3, 0..9, |frame| !(1..=2).contains(&frame)), [0, 5, 8]);
}

#[test]
fn a_frame_is_collected_once_and_counted_once() {
    let mut replicator = Replicator::new(2, [1.0; 3]);
    let mut countdown = Countdown::default();
    assert!(replicator.message(&mut countdown).is_empty());
    assert!(replicator.collect(0, [(7, None)]));
    assert!(!replicator.collect(0, []));
    for _ in 0..3 {
        assert_eq!(
            replicator.message(&mut countdown)[0].pose,
            Pose { location: [1.0; 3], yaw: 0.0 }
        );
    }
    replicator.collect(1, [(7, None)]);
    assert!((0..3).all(|_| replicator.message(&mut countdown).is_empty()));
}

#[test]
fn a_player_with_no_pawn_is_put_far_below_the_map() {
    let mut replicator = Replicator::new(1, NO_PAWN);
    replicator.collect(0, [(7, None)]);
    let records = replicator.records().iter().map(|record| (record.uid, record.pose.location));
    assert!(records.eq([(7, [0.0, 0.0, -1e6])]));
}
