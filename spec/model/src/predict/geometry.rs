//! The little arithmetic that the predictors share.

use std::ops::{Add, Mul, Sub};

use super::Pose;

/// A location, a displacement or a velocity.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Vector(pub [f64; 3]);

impl Vector {
    pub fn length(self) -> f64 {
        let [x, y, z] = self.0;
        (x * x + y * y + z * z).sqrt()
    }

    /// The same direction, and no longer than `most`.
    pub fn at_most(self, most: f64) -> Self {
        let length = self.length();
        if length > most { self * (most / length) } else { self }
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] + x, self.0[1] + y, self.0[2] + z])
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

/// The straight-line distance between two locations.
pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (Vector(a) - Vector(b)).length()
}

/// The same angle in [0, 360).
pub(super) fn wrapped(degrees: f64) -> f64 {
    if (0.0..360.0).contains(&degrees) {
        return degrees;
    }
    // The remainder of a tiny negative angle rounds up to a whole turn.
    degrees.rem_euclid(360.0) % 360.0
}

/// The short way from one yaw to another, in [-180, 180) (`predict.yaw`).
pub(super) fn turn(from: f64, to: f64) -> f64 {
    wrapped(to - from + 180.0) - 180.0
}

impl Pose {
    pub(super) fn new(location: Vector, yaw: f64) -> Self {
        Self { location: location.0, yaw: wrapped(yaw) }
    }

    pub(super) fn point(self) -> Vector {
        Vector(self.location)
    }

    /// The pose that is `share` of the way to `to`.
    pub(super) fn towards(self, to: Self, share: f64) -> Self {
        let location = self.point() + (to.point() - self.point()) * share;
        Self::new(location, self.yaw + turn(self.yaw, to.yaw) * share)
    }
}
