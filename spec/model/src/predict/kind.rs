//! The specification's predictors by name, and their settings.

use super::Predictor;
use super::blend::Blend;
use super::clamped::Clamped;
use super::hold::Hold;
use super::interpolate::Interpolate;
use super::published::Published;
use super::spring::Spring;
use crate::limits::{MOST_COORDINATE, MOST_SPEED_FACTOR};

/// One of the specification's predictors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// The sync post's code exactly, overshoot and all.
    Published,
    /// The post's chase, stopping at its target.
    Clamped,
    /// The last sample, as it is.
    Hold,
    /// Snapshot interpolation, two periods in the past.
    Interpolate,
    /// Extrapolation with projective velocity blending.
    Blend,
    /// A damped spring that follows a fading extrapolation.
    #[default]
    Spring,
}

impl Kind {
    /// Every kind, in the order of the specification.
    pub const ALL: &[Self] =
        &[Self::Published, Self::Clamped, Self::Hold, Self::Interpolate, Self::Blend, Self::Spring];

    /// Its name in the specification, in vectors and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Published => "published",
            Self::Clamped => "clamped",
            Self::Hold => "hold",
            Self::Interpolate => "interpolate",
            Self::Blend => "blend",
            Self::Spring => "spring",
        }
    }

    /// The kind with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// A new predictor, for one player.
    pub fn build(self, settings: Settings) -> Box<dyn Predictor> {
        match self {
            Self::Published => Box::new(Published::new(settings)),
            Self::Clamped => Box::new(Clamped::new(settings)),
            Self::Hold => Box::new(Hold::default()),
            Self::Interpolate => Box::new(Interpolate::new(settings)),
            Self::Blend => Box::new(Blend::new(settings)),
            Self::Spring => Box::new(Spring::new(settings)),
        }
    }
}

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
