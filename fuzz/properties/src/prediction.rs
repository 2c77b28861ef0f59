//! Whatever a client is sent, and whenever, what it shows is sane.
//!
//! The model's own tests include this file.

use arbitrary::{Result, Unstructured};
use posewire_model::cadence::NO_PAWN;
use posewire_model::predict::{Client, Kind, Pose, Sample, Settings, Time, distance};
use posewire_vectors::Vector;
use serde_json::Value as Json;

use super::seeds::{Seeds, of_operation};

enum Step {
    Receive(Vec<Sample>),
    Read(Option<Pose>),
    Wait { frames: u8, sixteenth_milliseconds: u16 },
    SetClock { frame: u64, seconds: f64 },
}

fn step(data: &mut Unstructured<'_>) -> Result<Step> {
    let sample = |data: &mut Unstructured<'_>| {
        Ok(Sample { uid: data.arbitrary::<bool>()?.into(), pose: pose(data)? })
    };
    Ok(match data.int_in_range(0..=4u8)? {
        0 => Step::SetClock { frame: data.arbitrary()?, seconds: data.arbitrary()? },
        1 => Step::Receive(
            (0..data.int_in_range(0..=3u8)?).map(|_| sample(data)).collect::<Result<_>>()?,
        ),
        2 => Step::Read(None),
        3 => Step::Read(Some(pose(data)?)),
        _ => Step::Wait { frames: data.arbitrary()?, sixteenth_milliseconds: data.arbitrary()? },
    })
}

/// Any float at all is seldom near another, so there are also places on a small map.
fn pose(data: &mut Unstructured<'_>) -> Result<Pose> {
    Ok(match data.int_in_range(0..=3u8)? {
        0 => Pose { location: data.arbitrary()?, yaw: data.arbitrary()? },
        1 => Pose { location: NO_PAWN, yaw: 0.0 },
        _ => {
            let (xyz, yaw): ([i8; 3], u8) = data.arbitrary()?;
            Pose { location: xyz.map(|n| f64::from(n) * 5.0), yaw: f64::from(yaw) * 2.0 }
        }
    })
}

/// The vectors' scripts, as the bytes that `step` reads. Every player becomes the watched one.
pub fn seeds(vectors: &[Vector]) -> Seeds {
    let real = |real: &Json| real.as_f64().unwrap_or(0.0).to_le_bytes();
    let pose = |pose: &Json| {
        let at = &pose["location"];
        [&[0][..], [&at[0], &at[1], &at[2], &pose["yaw"]].map(real).as_flattened()].concat()
    };
    let step = |step: &Json| {
        let frame = step["frame"].as_u64().unwrap_or(0).to_le_bytes();
        let action = match (step["players"].get(0), step.get("pawn")) {
            (Some(player), _) => [vec![1, 1, 1], pose(player)].concat(),
            (_, Some(pawn)) => [vec![3], pose(pawn)].concat(),
            _ => vec![2],
        };
        [&[0][..], &frame, &real(&step["time"]), &action].concat()
    };
    let seed = |vector: &Vector| {
        let steps = vector.input["steps"].as_array().into_iter().flatten();
        [70, 0, 232, 3, 0, 0].into_iter().chain(steps.flat_map(step)).collect()
    };
    of_operation(vectors, "predict").map(seed).collect()
}

/// Every predictor stays finite, with its yaw within one turn. All but `published` then find a
/// player who respawns and stands still.
pub fn predicted_paths(data: &[u8]) {
    let mut data = Unstructured::new(data);
    let Ok((speed_factor, jump_distance)) = data.arbitrary::<(u16, u32)>() else { return };
    let settings =
        Settings::new(f64::from(speed_factor) / 64.0, jump_distance.into()).unwrap_or_default();
    let steps: Vec<Step> =
        std::iter::from_fn(|| (!data.is_empty()).then(|| step(&mut data).ok())?).collect();
    for (&kind, settings) in
        Kind::ALL.iter().flat_map(|kind| [(kind, settings), (kind, Settings::default())])
    {
        let mut client = Client::new(Some(NO_PAWN));
        let mut now = Time::default();
        client.join(1, kind.build(settings));
        for step in &steps {
            match step {
                Step::Receive(players) => client.receive(players.iter().copied(), now),
                Step::Read(pawn) => {
                    let shown = client.read(1, *pawn, now).unwrap_or_default();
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
