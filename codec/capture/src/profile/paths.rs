//! Where actors and players went, thinned as it fills.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;

use crate::limits::{PROFILE_POINTS, PROFILE_TRACKS};

/// Several clients are told of each move, and one telling is enough.
const FIRST_INTERVAL: f64 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mover {
    Actor(u64),
    /// Of a sync message.
    Player(u64),
}

#[derive(Default)]
pub struct Paths {
    tracks: HashMap<Mover, Track>,
}

#[derive(Debug, Serialize)]
pub struct Track {
    name: String,
    /// Of the actor, or of the one that carries the player's messages.
    class: Option<String>,
    /// The least time between two points.
    interval: f64,
    /// Seconds, and then x and y in centimetres.
    points: Vec<[f32; 3]>,
    #[serde(skip)]
    last_time: f64,
}

impl Paths {
    pub fn add(&mut self, mover: Mover, class: Option<&Arc<str>>, time: f64, [x, y, _]: [f64; 3]) {
        if self.tracks.len() >= PROFILE_TRACKS && !self.tracks.contains_key(&mover) {
            self.drop_shortest();
        }
        let track = self.tracks.entry(mover).or_insert_with(|| Track::new(mover, class));
        let point = [time as f32, x.round() as f32, y.round() as f32];
        if time - track.last_time < track.interval || !point.iter().all(|it| it.is_finite()) {
            return;
        }
        track.last_time = time;
        track.points.push(point);
        if track.points.len() > PROFILE_POINTS {
            track.thin();
        }
    }

    /// The longest first.
    pub fn into_tracks(self) -> Vec<Track> {
        self.longest_first().into_iter().map(|(_, track)| track).collect()
    }

    /// Makes room. The shortest paths are mostly those of projectiles.
    fn drop_shortest(&mut self) {
        let kept = std::mem::take(self).longest_first().into_iter().take(PROFILE_TRACKS * 3 / 4);
        self.tracks = kept.collect();
    }

    fn longest_first(self) -> Vec<(Mover, Track)> {
        let mut tracks: Vec<_> = self.tracks.into_iter().collect();
        tracks.sort_by_key(|(mover, track)| (Reverse(track.points.len()), *mover));
        tracks
    }
}

impl Track {
    fn new(mover: Mover, class: Option<&Arc<str>>) -> Self {
        let name = match mover {
            Mover::Actor(id) => format!("actor {id}"),
            Mover::Player(uid) => format!("player {uid}"),
        };
        let class = class.map(|class| class.to_string());
        Self { name, class, interval: FIRST_INTERVAL, points: Vec::new(), last_time: f64::MIN }
    }

    /// Keeps every other point, and takes new ones as far apart as those now are.
    fn thin(&mut self) {
        self.points = self.points.iter().copied().step_by(2).collect();
        let mut steps: Vec<f32> = self.points.windows(2).map(|it| it[1][0] - it[0][0]).collect();
        steps.sort_by(f32::total_cmp);
        self.interval = self.interval.max(0.99 * f64::from(steps[steps.len() / 2]));
    }
}
