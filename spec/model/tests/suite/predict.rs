//! The client and its predictors, on paths whose right answer is plain.

use posewire_model::cadence::NO_PAWN;
use posewire_model::predict::{Arrival, Client, Kind, Pose, Predictor, Sample, Settings, Time};

fn client(kind: Kind) -> Client {
    let mut client = Client::new(Some(NO_PAWN));
    client.join(7, kind.build(Settings::default()));
    client
}

fn at(x: f64) -> Pose {
    Pose { location: [x, 0.0, 0.0], yaw: 0.0 }
}

/// What is shown in each frame, given the sample that comes in it.
fn shown(kind: Kind, fps: f64, frames: u64, sample: impl Fn(u64) -> Option<Pose>) -> Vec<Pose> {
    let mut client = client(kind);
    let show = |frame| {
        client.receive(sample(frame).map(|pose| Sample { uid: 7, pose }), Time::at(frame, fps));
        client.read(7, None, Time::at(frame, fps)).unwrap_or(at(f64::NAN))
    };
    (0..frames).map(show).collect()
}

fn xs(poses: &[Pose]) -> Vec<f64> {
    poses.iter().map(|pose| (pose.location[0] * 1e9).round() / 1e9).collect()
}

fn mended() -> impl Iterator<Item = Kind> {
    Kind::ALL.iter().copied().filter(|&kind| kind != Kind::Published)
}

#[test]
fn published_gives_the_table_in_its_chapter() {
    let row = |again: u64| {
        let sample = |frame| match frame {
            0 => Some(at(0.0)),
            _ => (frame == 5 || frame == again).then_some(at(100.0)),
        };
        xs(&shown(Kind::Published, 30.0, 13, sample)[5..])
    };
    assert_eq!(row(99), [22.0, 44.0, 66.0, 88.0, 110.0, 88.0, 110.0, 88.0]);
    assert_eq!(row(10), [22.0, 44.0, 66.0, 88.0, 110.0, 110.0, 110.0, 110.0]);
    assert_eq!(row(7), [22.0, 44.0, 44.0, 44.0, 44.0, 44.0, 44.0, 44.0]);
}

#[test]
fn clamped_is_the_same_chase_and_stops() {
    let sample = |frame| [(0, 0.0), (5, 100.0)].iter().find(|s| s.0 == frame).map(|s| at(s.1));
    let path = shown(Kind::Clamped, 30.0, 11, sample);
    assert_eq!(xs(&path[5..]), [22.0, 44.0, 66.0, 88.0, 100.0, 100.0]);
}

#[test]
fn a_pawn_comes_first_and_absence_makes_a_player_invalid() {
    for &kind in Kind::ALL {
        let mut client = client(kind);
        let now = Time::at(9, 30.0);
        assert_eq!(client.read(7, None, now), None);
        client.receive([Sample { uid: 7, pose: at(5000.0) }], now);
        client.receive([], now);
        assert_eq!((client.received(), client.read(7, None, now)), (1, Some(at(5000.0))));
        client.receive([Sample { uid: 8, pose: at(1.0) }], now);
        assert_eq!(client.read(7, None, now), None);
        assert_eq!(client.read(7, Some(at(3.0)), now), Some(at(3.0)));
        assert_eq!(client.read(8, None, now), None);
    }
}

#[test]
fn a_spawn_a_teleport_and_a_respawn_are_shown_at_once() {
    let sample = |frame: u64| match frame {
        0 | 6 => Some(at(300.0)),
        12 | 18 => Some(at(9000.0)),
        24 => Some(Pose { location: NO_PAWN, yaw: 0.0 }),
        30 => Some(at(9200.0)),
        _ => None,
    };
    for kind in mended() {
        let path = xs(&shown(kind, 30.0, 36, sample));
        assert_eq!([&path[..12], &path[12..24]], [[300.0; 12], [9000.0; 12]], "{kind:?}");
        assert!(path[24..30].iter().all(|x| x.is_nan()), "{kind:?}");
        assert_eq!(path[30..], [9200.0; 6], "{kind:?}");
    }
}

#[test]
fn a_player_who_stops_is_reached_at_any_frame_rate() {
    for (kind, per_message) in mended().flat_map(|kind| [1u64, 2, 6, 200].map(|n| (kind, n))) {
        let sample = |frame: u64| {
            frame
                .is_multiple_of(per_message)
                .then(|| at((frame / per_message).min(5) as f64 * 120.0))
        };
        let path = xs(&shown(kind, 5.0 * per_message as f64, 20 * per_message, sample));
        assert!((path.last().unwrap() - 600.0).abs() < 0.01, "{kind:?} {per_message}");
        assert!(path.iter().all(|x| (-1.0..760.0).contains(x)), "{kind:?} {per_message}");
    }
}

#[test]
fn the_marker_comes_to_rest_when_messages_stop() {
    for kind in mended() {
        let sample = |frame| (frame % 6 == 0 && frame <= 30).then(|| at(frame as f64 * 20.0));
        let path = xs(&shown(kind, 30.0, 300, sample));
        assert!((path[299] - path[250]).abs() < 0.01, "{kind:?}");
        assert!((600.0..=960.0).contains(&path[299]), "{kind:?}");
    }
}

#[test]
fn a_vehicle_that_covers_the_jump_distance_is_followed() {
    for kind in mended().filter(|&kind| kind != Kind::Hold) {
        let sample = |frame| (frame % 6 == 0).then(|| at(frame as f64 * 300.0));
        let path = xs(&shown(kind, 30.0, 90, sample));
        let is_steady =
            path[60..].windows(2).all(|pair| (100.0..500.0).contains(&(pair[1] - pair[0])));
        assert!(is_steady, "{kind:?}: {path:?}");
    }
}

#[test]
fn yaw_turns_through_north() {
    for kind in mended() {
        let yaw = |frame| if frame == 0 { 350.0 } else { 10.0 };
        let path = shown(kind, 30.0, 60, |f| (f % 6 == 0).then(|| Pose { yaw: yaw(f), ..at(0.0) }));
        let is_near_north = |yaw| (350.0..360.0).contains(&yaw) || (0.0..=10.001).contains(&yaw);
        assert!(path.iter().all(|pose| is_near_north(pose.yaw)), "{kind:?}");
        assert!((path[59].yaw - 10.0).abs() < 0.001, "{kind:?}");
    }
}

#[test]
fn settings_out_of_range_are_refused() {
    assert!(Settings::new(f64::NAN, 1.0).is_err() && Settings::new(1.0, -1.0).is_err());
    assert_eq!(Settings::new(1.1, 1000.0), Ok(Settings::default()));
}

#[test]
fn only_messages_with_players_are_counted() {
    let mut client = client(Kind::Hold);
    for players in [1, 0, 2] {
        client.receive(vec![Sample::default(); players], Time::default());
    }
    assert_eq!(client.received(), 2);
}

#[test]
fn distance_is_in_a_straight_line() {
    assert_eq!(posewire_model::predict::distance([1.0; 3], [3.0, 4.0, 7.0]), 7.0);
}

fn send(client: &mut Client, x: f64, seconds: f64) {
    client.receive([Sample { uid: 7, pose: at(x) }], Time { frame: 1, seconds });
}

fn x_at(client: &mut Client, seconds: f64) -> f64 {
    client.read(7, None, Time { frame: 2, seconds }).unwrap().location[0]
}

/// Shows the period that it was last told of.
struct Period(f64);

impl Predictor for Period {
    fn receive(&mut self, _: Pose, arrival: Arrival) {
        self.0 = arrival.period;
    }

    fn show(&mut self, _: Time) -> Pose {
        at(self.0)
    }
}

#[test]
fn the_period_is_the_median_of_the_last_fifteen_gaps() {
    let mut client = Client::new(None);
    client.join(7, Box::new(Period(0.0)));
    // The gaps shrink from 20 to 1.
    let times = (0..=20).map(|n| f64::from(210 - (20 - n) * (21 - n) / 2));
    times.for_each(|seconds| send(&mut client, 0.0, seconds));
    assert_eq!(x_at(&mut client, 210.0), 8.0);
}

#[test]
fn interpolation_catches_up_with_a_burst_within_three_periods() {
    let mut client = client(Kind::Interpolate);
    (0..4).for_each(|n| send(&mut client, 0.0, 0.25 * f64::from(n)));
    (1..=6).for_each(|n| send(&mut client, f64::from(n), 1.0));
    assert_eq!(x_at(&mut client, 1.75), 6.0);
}

#[test]
fn published_takes_no_step_where_the_engine_finds_no_direction() {
    let moves = |gap| {
        let mut client = client(Kind::Published);
        send(&mut client, gap, 0.0);
        x_at(&mut client, 0.1) != 0.0
    };
    assert_eq!([0.9e-4, 1.1e-4].map(moves), [false, true]);
}

#[test]
fn the_spring_waits_for_a_step_of_a_tenth_of_a_millisecond() {
    let mut client = client(Kind::Spring);
    [0.0, 100.0].into_iter().for_each(|x| send(&mut client, x, 0.0));
    assert_eq!([0.9e-4, 1e-4].map(|seconds| x_at(&mut client, seconds) != 0.0), [false, true]);
}
