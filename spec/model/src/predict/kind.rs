//! The specification's predictors by name.

use super::blend::Blend;
use super::clamped::Clamped;
use super::hold::Hold;
use super::interpolate::Interpolate;
use super::published::Published;
use super::spring::Spring;
use super::{Predictor, Settings};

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
