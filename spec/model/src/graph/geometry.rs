//! Viewers, distances and directions, in the order of operations that `graph.arithmetic` fixes.

use serde::{Deserialize, Serialize};

use super::error::within;
use super::{ActorId, Error};
use crate::limits::DISTANCE;

/// x, y and z, in centimetres for a location. z is up.
pub type Vector = [f64; 3];

/// A camera. A split screen has several.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Viewer {
    /// Where it is.
    pub location: Vector,
    /// A unit vector along which it looks.
    pub direction: Vector,
    /// Its player controller.
    pub controller: Option<ActorId>,
    /// Its view target, usually the player's pawn.
    pub target: Option<ActorId>,
}

impl Default for Viewer {
    fn default() -> Self {
        Self::at([0.0; 3])
    }
}

impl Viewer {
    /// A camera that looks along x, and has no actors of its own.
    pub fn at(location: Vector) -> Self {
        Self { location, direction: [1.0, 0.0, 0.0], controller: None, target: None }
    }

    /// Whether an actor is its controller or view target.
    pub fn owns(&self, actor: ActorId) -> bool {
        self.controller == Some(actor) || self.target == Some(actor)
    }
}

#[inline]
pub(super) fn distance_squared(from: Vector, to: Vector) -> f64 {
    let [x, y, z] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
    x * x + y * y + z * z
}

pub(super) fn flat_distance_squared(from: Vector, to: Vector) -> f64 {
    distance_squared([from[0], from[1], 0.0], [to[0], to[1], 0.0])
}

/// The squared distance to the nearest viewer.
#[inline]
pub(super) fn nearest_squared(viewers: &[Viewer], to: Vector) -> f64 {
    let distances = viewers.iter().map(|viewer| distance_squared(viewer.location, to));
    distances.fold(f64::INFINITY, |least, distance| if distance < least { distance } else { least })
}

/// The cosine of the angle between where a viewer looks and a location.
pub(super) fn facing(viewer: &Viewer, to: Vector) -> f64 {
    let distance = distance_squared(viewer.location, to).sqrt();
    let along = |axis: usize| viewer.direction[axis] * (to[axis] - viewer.location[axis]);
    if distance == 0.0 {
        1.0
    } else {
        ((along(0) + along(1) + along(2)) / distance).clamp(-1.0, 1.0)
    }
}

#[inline]
pub(super) fn check_location(setting: &'static str, location: &[f64]) -> Result<(), Error> {
    location.iter().try_for_each(|&axis| within(setting, axis, -DISTANCE..=DISTANCE))
}
