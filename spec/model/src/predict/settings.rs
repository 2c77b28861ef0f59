//! What a game may tune in its predictors.

use crate::limits::{MOST_COORDINATE, MOST_SPEED_FACTOR};

/// The two numbers that the post leaves to the game. The defaults are 1.1 and 1000 cm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    speed_factor: f64,
    jump_distance: f64,
}

/// A setting that is out of its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// The speed factor.
    #[error("the speed factor must be from 0 to {MOST_SPEED_FACTOR}")]
    SpeedFactor,
    /// The jump distance.
    #[error("the jump distance must be from 0 to {MOST_COORDINATE:e} cm")]
    JumpDistance,
}

impl Default for Settings {
    fn default() -> Self {
        Self { speed_factor: 1.1, jump_distance: 1000.0 }
    }
}

impl Settings {
    /// Settings within the ranges in which every predictor stays finite.
    pub fn new(speed_factor: f64, jump_distance: f64) -> Result<Self, SettingsError> {
        if !(0.0..=MOST_SPEED_FACTOR).contains(&speed_factor) {
            return Err(SettingsError::SpeedFactor);
        }
        if !(0.0..=MOST_COORDINATE).contains(&jump_distance) {
            return Err(SettingsError::JumpDistance);
        }
        Ok(Self { speed_factor, jump_distance })
    }

    /// How much faster than the player `published` and `clamped` chase.
    pub fn speed_factor(self) -> f64 {
        self.speed_factor
    }

    /// The gap, in centimetres, that is jumped and not travelled.
    pub fn jump_distance(self) -> f64 {
        self.jump_distance
    }
}
