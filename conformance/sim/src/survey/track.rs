//! Where something was seen to be, over time.

use std::collections::BTreeMap;

use posewire_model::limits::DISTANCE;
use posewire_model::predict::{Pose, distance};

use crate::scenario::between;

/// Several clients are told of each move, each with its own delay. Within this many seconds of one
/// client's sighting, the others' are left out.
const SAME_NEWS: f64 = 0.1;
/// Anything that is seen this much faster than it says, in cm/s, has been teleported.
const TELEPORT_SPEED: f64 = 5000.0;

#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub seconds: f64,
    pub pose: Pose,
    /// In cm/s, if the wire gives it.
    pub speed: Option<f64>,
    pub client: usize,
}

/// Sightings by their time in microseconds.
#[derive(Clone, Default)]
pub(crate) struct Track(BTreeMap<i64, Sighting>);

fn key(seconds: f64) -> i64 {
    (seconds * 1e6).round() as i64
}

impl Sighting {
    /// Whether it travelled to the next, and did not wait here and then leap.
    fn leads_to(&self, next: &Self) -> bool {
        let speed =
            distance(self.pose.location, next.pose.location) / (next.seconds - self.seconds);
        self.speed != Some(0.0) && speed <= self.speed.unwrap_or(0.0) + TELEPORT_SPEED
    }
}

impl Track {
    /// Says whether it was kept.
    pub fn add(&mut self, sighting: Sighting) -> bool {
        let near = key(sighting.seconds - SAME_NEWS)..=key(sighting.seconds + SAME_NEWS);
        let is_told = self.0.range(near).any(|(_, other)| other.client != sighting.client);
        let is_in_world = sighting.pose.location.iter().all(|axis| axis.abs() <= DISTANCE);
        !is_told && is_in_world && self.0.insert(key(sighting.seconds), sighting).is_none()
    }

    /// Takes the sightings of a finer track of the same thing.
    pub fn absorb(&mut self, finer: &Self) {
        self.0.extend(&finer.0);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn forget(&mut self, location: [f64; 3]) {
        self.0.retain(|_, sighting| sighting.pose.location != location);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn sightings(&self) -> impl DoubleEndedIterator<Item = &Sighting> {
        self.0.values()
    }

    /// Those from one time to another.
    pub fn within(&self, from: f64, to: f64) -> impl DoubleEndedIterator<Item = &Sighting> {
        self.0.range(key(from)..=key(to.max(from))).map(|(_, sighting)| sighting)
    }

    /// Before the first sighting and after the last, it is where they saw it.
    pub fn at(&self, seconds: f64) -> Option<Pose> {
        let before = self.0.range(..=key(seconds)).next_back().map(|(_, it)| it);
        let after = self.0.range(key(seconds).saturating_add(1)..).next().map(|(_, it)| it);
        match before.zip(after).filter(|(before, after)| before.leads_to(after)) {
            Some((before, after)) => {
                let share = (seconds - before.seconds) / (after.seconds - before.seconds);
                Some(between(before.pose, after.pose, share))
            }
            None => before.or(after).map(|sighting| sighting.pose),
        }
    }
}
