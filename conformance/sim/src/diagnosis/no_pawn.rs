//! Finds a game's no-pawn location, which nothing on the wire marks.

use std::collections::{BTreeMap, HashMap};

use posewire_model::cadence::NO_PAWN;
use posewire_model::predict::{Pose, Sample, distance};

use crate::limits::MOST_NO_PAWN_CANDIDATES;

/// Watches every player for a place that is sent with yaw 0, and that nobody walks to or from.
#[derive(Default)]
pub struct NoPawnGuess {
    last: HashMap<u64, Pose>,
    places: BTreeMap<[u64; 3], Place>,
}

#[derive(Default)]
struct Place {
    samples: u64,
    leaps: u64,
    is_walked: bool,
}

impl NoPawnGuess {
    /// Further than anyone walks between two messages, in centimetres.
    const LEAP: f64 = 400.0;

    /// Takes the next record of the capture.
    pub fn watch(&mut self, Sample { uid, pose }: Sample) {
        if self.last.len() >= MOST_NO_PAWN_CANDIDATES {
            self.last.clear();
        }
        let before = self.last.insert(uid, pose);
        if let Some(place) = self.place(pose) {
            place.samples += 1;
        }
        let Some(before) = before.filter(|&before| before != pose) else { return };
        let is_leap = distance(before.location, pose.location) >= Self::LEAP;
        for end in [before, pose] {
            if let Some(place) = self.place(end) {
                place.leaps += u64::from(is_leap);
                place.is_walked |= !is_leap;
            }
        }
    }

    fn place(&mut self, pose: Pose) -> Option<&mut Place> {
        let key = pose.location.map(f64::to_bits);
        let has_room = self.places.len() < MOST_NO_PAWN_CANDIDATES;
        (pose.yaw == 0.0 && (has_room || self.places.contains_key(&key)))
            .then(|| self.places.entry(key).or_default())
    }

    /// The likeliest such place, if there is one. A teleport's end can look the same, so one visit
    /// is enough only for the usual choices.
    pub fn location(&self) -> Option<[f64; 3]> {
        let places = self.places.iter().map(|(key, place)| (key.map(f64::from_bits), place));
        let is_likely = |(location, place): &([f64; 3], &Place)| {
            let is_usual = *location == NO_PAWN || *location == [0.0; 3] && place.leaps > 0;
            !place.is_walked && (is_usual || place.leaps >= 2 && place.samples >= 2)
        };
        places.filter(is_likely).max_by_key(|(_, place)| place.leaps).map(|(location, _)| location)
    }
}
