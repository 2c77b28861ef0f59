//! The join burst, the timeline and the map.

use std::time::Duration;

use posewire_capture::profile::Profiler;
use posewire_capture::{Decoder, Framing};
use serde_json::{Value as Json, json};

use super::profile;
use crate::content::opened;
use crate::support::bits::*;
use crate::support::{Match, START, Talk, VERSION, known};

/// In whole milliseconds.
fn rounded(seconds: &Json) -> Vec<i64> {
    seconds
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (1000.0 * it.as_f64().unwrap()).round() as i64)
        .collect()
}

/// The milliseconds of the join and of steady play. After each wait, a channel opens or not.
fn phases(mut talk: Talk, steps: &[(u64, bool)]) -> Vec<i64> {
    for (&(wait, opens), channel) in steps.iter().zip(10..) {
        talk.capture.wait(wait);
        if opens {
            talk.say(&format!("open @{channel} #1"), opening(2, 3, None))
        } else {
            talk.send(&[])
        }
    }
    let seconds = profile(&talk.capture).seconds;
    rounded(&json!([seconds.join, seconds.steady]))
}

#[test]
fn the_join_ends_a_quarter_of_a_second_after_the_latest_opening() {
    let steps = [(2000, false), (1000, true), (250, true), (250, false), (1, false), (100, true)];
    assert_eq!(phases(Talk::greeted(), &steps), [3500, 101]);
    // The capture began after it.
    assert_eq!(phases(opened("Door"), &steps), [0, 3601]);
}

#[test]
fn it_ends_ten_seconds_after_the_first_at_the_latest() {
    assert_eq!(phases(Talk::greeted(), &[(250, true); 43]), [10_250, 500]);
}

#[test]
fn a_silence_of_over_ten_seconds_is_no_time() {
    assert_eq!(
        phases(opened("Door"), &[(10_000, false), (10_001, false), (5, false)]),
        [0, 10_005]
    );
}

#[test]
fn a_handshake_starts_a_join_only_before_any_data() {
    let mut capture = Match::new(Framing::new(VERSION)).capture;
    assert_eq!(profile(&capture.picked([0, 1, 5])).seconds.steady, 0.0);
    capture = capture.picked([5, 6, 0, 1]);
    assert!(profile(&capture).directions.iter().all(|row| row.amounts.join.bits == 0));
}

#[test]
fn each_bucket_has_its_time_its_packets_and_its_bits() {
    let mut talk = Talk::greeted();
    talk.capture.wait(150);
    talk.open(3, "Door", Run::new());
    talk.capture.wait(150);
    talk.server += 2;
    talk.set(3, &[(18, uint(1, 8))]);
    talk.capture.wait(150);
    talk.send(&[]);
    talk.answer(0b1_0001, &[]);
    let found = json!(profile(&talk.capture));
    let timeline = &found["timeline"];
    assert_eq!(rounded(&timeline["seconds"]), [100, 100, 100, 100, 50]);
    assert_eq!(rounded(&timeline["joining"]), [100, 100, 100, 0, 0]);
    assert_eq!(timeline["server"], json!({ "sent": [0, 1, 0, 3, 1], "lost": [0, 0, 0, 3, 0] }));
    assert_eq!(timeline["client"], json!({ "sent": [1, 0, 0, 0, 1], "lost": [0, 0, 0, 0, 0] }));
    let rows = found["directions"][0]["children"].as_array().unwrap();
    let door = rows.iter().find(|row| row["name"] == "Door").unwrap();
    assert_eq!(
        door["series"],
        json!([0, opening(30, 31, None).len(), 0, update(&[(18, uint(1, 8))]).len()])
    );
    assert!(found["directions"][0]["series"].is_null() && door["children"][0]["series"].is_null());
}

#[test]
fn a_late_packet_is_no_longer_lost_and_time_counts_from_the_start_that_is_given() {
    let mut talk = Talk::new();
    for _ in 0..4 {
        talk.capture.wait(20);
        talk.send(&[]);
    }
    let profiler = Profiler::new((), false);
    profiler.start_at(START - Duration::from_secs(5));
    talk.capture.picked([0, 3, 1]).read_at_once(known().profiled_by(&profiler));
    let timeline = &json!(profiler.finish())["timeline"];
    assert_eq!(timeline["server"], json!({ "sent": [4], "lost": [1] }));
    assert_eq!(rounded(&json!([timeline["origin"], timeline["seconds"][0]])), [5020, 60]);
}

#[test]
fn past_256_buckets_each_two_become_one() {
    for (last_wait, width) in [(599, 100), (600, 200)] {
        let mut talk = Talk::greeted();
        for wait in [5000, 5000, 5000, 5000, 5000, last_wait] {
            talk.capture.wait(wait);
            talk.send(&[]);
        }
        let found = json!(profile(&talk.capture));
        let timeline = &found["timeline"];
        assert_eq!(rounded(&json!([timeline["width"]])), [width]);
        assert_eq!(rounded(&timeline["seconds"])[..127], [width; 127]);
        let second = 10_000 / width as usize;
        assert_eq!(timeline["server"]["sent"][second], 1);
        assert_eq!(
            found["directions"][0]["children"][0]["series"][second],
            8 * talk.capture.datagrams[2].payload.len()
        );
    }
}

fn tracks(talk: &Talk) -> Vec<Json> {
    json!(profile(&talk.capture))["tracks"].as_array().unwrap().clone()
}

#[test]
fn a_path_has_a_point_every_40_ms_at_most() {
    let mut talk = Talk::with_replicator();
    talk.open(3, "Door", Run::new());
    for (wait, x) in [(1000, 150), (30, 900), (220, 300)] {
        talk.capture.wait(wait);
        talk.set(3, &[(12, movement([x, -700, 0]))]);
        // An actor whose opening was missed has none.
        talk.set(4, &[(12, movement([x, -700, 0]))]);
    }
    talk.sync(&[7]);
    let found: Vec<_> =
        tracks(&talk).iter().map(|it| json!([it["name"], it["class"], it["points"]])).collect();
    assert_eq!(
        found,
        [
            json!(["actor 30", "Door", [[1.0, 2.0, -7.0], [1.25, 3.0, -7.0]]]),
            json!(["player 7", "PlayerSyncInfoReplicator", [[1.25, 100.0, -200.0]]]),
        ]
    );

    let profiler = Profiler::new((), false);
    talk.capture.read_with(Decoder::new(known().profiled_by(&profiler)).unwrap());
    assert_eq!(json!(profiler.finish())["tracks"], json!([]));
}

#[test]
fn a_path_of_over_400_points_keeps_every_other() {
    assert_eq!([400, 405].map(|messages| points_after(&vec![125; messages])), [400, 203]);
}

#[test]
fn past_256_paths_the_shortest_quarter_is_dropped() {
    let with_players = |count: u64| {
        let mut talk = Talk::with_replicator();
        talk.sync(&[256]);
        talk.capture.wait(100);
        Vec::from_iter((1..=count).chain([256])).chunks(64).for_each(|uids| talk.sync(uids));
        tracks(&talk)
    };
    assert_eq!(with_players(256).len(), 256);
    let kept = with_players(257);
    assert_eq!((kept.len(), &kept[0]["name"]), (192 + 1, &json!("player 256")));
}

#[test]
fn an_acknowledgement_is_enough_to_show_that_the_join_is_over() {
    let capture = Match::new(Framing::new(VERSION)).capture.picked([6, 0, 1]);
    let found = profile(&capture);
    assert!(found.directions.iter().all(|row| row.amounts.join.bits == 0), "{found:#?}");
}

/// The points of a player's path, who is sent after each of these waits.
fn points_after(waits: &[u64]) -> usize {
    let mut talk = Talk::with_replicator();
    let message = [bunch("@2", update(&[(16, sync(&[7]))]))];
    for &wait in waits {
        talk.capture.wait(wait);
        talk.send(&message);
    }
    tracks(&talk)[0]["points"].as_array().unwrap().len()
}

#[test]
fn points_may_be_exactly_40_ms_apart() {
    assert_eq!([39, 40].map(|wait| points_after(&[0, wait])), [1, 2]);
}

#[test]
fn a_thinned_path_goes_on_at_its_usual_step_and_not_at_its_shortest() {
    // The 401st point leaves 201. Of the six that follow, every other is kept.
    assert_eq!(points_after(&[&[50; 3][..], &[125; 404]].concat()), 201 + 3);
}
