//! Whatever a client is sent, and whenever, what it shows is sane.

use arbitrary::{Arbitrary, Unstructured};
use posewire_model::cadence::NO_PAWN;
use posewire_model::predict::{Client, Kind, Pose, Sample, Settings, Time, distance};

#[derive(Arbitrary)]
enum Step {
    Receive(Vec<(bool, Place)>),
    Read(Option<Place>),
    Wait { frames: u8, sixteenth_milliseconds: u16 },
    SetClock { frame: u64, seconds: f64 },
}

/// Any float at all is seldom near another, so there are also places on a small map.
#[derive(Arbitrary)]
enum Place {
    Near([i8; 3], u8),
    Anywhere([f64; 3], f64),
    NoPawn,
}

impl Place {
    fn pose(&self) -> Pose {
        match *self {
            Self::Near(xyz, yaw) => {
                Pose { location: xyz.map(|n| f64::from(n) * 5.0), yaw: f64::from(yaw) * 2.0 }
            }
            Self::Anywhere(location, yaw) => Pose { location, yaw },
            Self::NoPawn => Pose { location: NO_PAWN, yaw: 0.0 },
        }
    }
}

/// Every predictor stays finite, with its yaw within one turn. All but `published` then find a
/// player who respawns and stands still.
pub fn predicted_paths(data: &[u8]) {
    let mut data = Unstructured::new(data);
    let Ok((speed_factor, jump_distance)) = data.arbitrary::<(u16, u32)>() else { return };
    let settings =
        Settings::new(f64::from(speed_factor) / 64.0, jump_distance.into()).unwrap_or_default();
    let steps: Vec<Step> =
        std::iter::from_fn(|| (!data.is_empty()).then(|| data.arbitrary().ok())?).collect();
    for (&kind, settings) in
        Kind::ALL.iter().flat_map(|kind| [(kind, settings), (kind, Settings::default())])
    {
        let (mut client, mut now) = (Client::new(Some(NO_PAWN)), Time::default());
        client.join(1, kind.build(settings));
        for step in &steps {
            match step {
                Step::Receive(players) => {
                    let sample = |(uid, place): &(bool, Place)| Sample {
                        uid: (*uid).into(),
                        pose: place.pose(),
                    };
                    client.receive(players.iter().map(sample), now);
                }
                Step::Read(pawn) => {
                    let shown =
                        client.read(1, pawn.as_ref().map(Place::pose), now).unwrap_or_default();
                    assert!(
                        shown.location.iter().all(|real| real.is_finite()),
                        "{kind:?}: {shown:?}"
                    );
                    assert!((0.0..360.0).contains(&shown.yaw), "{kind:?}: {shown:?}");
                }
                &Step::Wait { frames, sixteenth_milliseconds } => {
                    now.frame = now.frame.saturating_add(frames.into());
                    now.seconds += f64::from(sixteenth_milliseconds) / 16e3;
                }
                &Step::SetClock { frame, seconds } => now = Time { frame, seconds },
            }
        }
        if kind != Kind::Published {
            let pose = Pose { location: [1.0, 2.0, 3.0], yaw: 4.0 };
            client.receive([Sample { uid: 0, pose }], now);
            client.receive([Sample { uid: 1, pose }], now);
            now.seconds += 1.0;
            let shown = client.read(1, None, now).expect("the latest message placed the player");
            assert!(distance(shown.location, pose.location) < 1e-6, "{kind:?}: {shown:?}");
        }
    }
}
