//! The settings of the specification's nodes, with their defaults and ranges.

use serde::{Deserialize, Serialize};

use super::Error;
use super::error::within;
use super::geometry::check_location;
use crate::limits::{BUCKETS, DISTANCE, PERIOD, SCALE};

/// The settings of a frequency-buckets node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BucketSettings {
    /// How many buckets it starts with.
    pub buckets: u32,
    /// Whether the buckets whose turn it is not are offered to the fast shared path.
    pub fast_path: bool,
    /// They are offered in frames that this divides.
    pub fast_modulo: u32,
    /// The first that holds sets the number of buckets.
    pub thresholds: Vec<Threshold>,
}

/// A number of buckets for up to some number of actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    /// The most actors for which it holds.
    pub max_actors: u32,
    /// The number of buckets.
    pub buckets: u32,
}

impl Default for BucketSettings {
    fn default() -> Self {
        Self { buckets: 3, fast_path: false, fast_modulo: 1, thresholds: Vec::new() }
    }
}

impl BucketSettings {
    pub(super) fn check(&self) -> Result<(), Error> {
        within("fast_modulo", self.fast_modulo, 1..=PERIOD)?;
        let counts = self.thresholds.iter().map(|threshold| threshold.buckets);
        counts.chain([self.buckets]).try_for_each(|count| within("buckets", count, 1..=BUCKETS))
    }
}

/// The settings of a dormancy node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DormancySettings {
    /// Whether actors that are out of range are sent all the same, one a frame.
    pub trickle: bool,
    /// The gathers for a connection before that starts.
    pub trickle_after: u32,
}

impl Default for DormancySettings {
    fn default() -> Self {
        Self { trickle: true, trickle_after: 10 }
    }
}

/// The settings of a dynamic spatial frequency node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FrequencySettings {
    /// The zones of actors that have no fast shared data.
    pub zones: Vec<Zone>,
    /// The zones of actors that have.
    pub fast_zones: Vec<Zone>,
    /// Bits a frame for each connection.
    pub budget: u32,
    /// Only this many of the nearest actors are considered.
    pub max_nearest: Option<u32>,
}

/// Periods for the actors in some directions from a viewer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    /// The greatest cosine that it takes. The engine calls this `MinDotProduct`.
    pub max_dot: f64,
    /// The shares of the cull distance at which the near and the far periods hold.
    pub distance: [f64; 2],
    /// The near and far periods.
    pub period: [u32; 2],
    /// The same on the fast shared path, if the zone uses it.
    pub fast_period: Option<[u32; 2]>,
}

impl Default for FrequencySettings {
    fn default() -> Self {
        let zone =
            |max_dot, period| Zone { max_dot, distance: [0.05, 0.1], period, fast_period: None };
        let ahead =
            |period, fast_period| Zone { max_dot: 1.0, distance: [0.1, 0.5], period, fast_period };
        Self {
            zones: vec![zone(0.0, [6, 30]), zone(0.71, [3, 6]), ahead([2, 6], None)],
            fast_zones: vec![
                zone(0.0, [30, 30]),
                zone(0.71, [30, 30]),
                ahead([6, 30], Some([2, 3])),
            ],
            budget: 2730,
            max_nearest: None,
        }
    }
}

impl FrequencySettings {
    pub(super) fn check(&self) -> Result<(), Error> {
        for zone in self.zones.iter().chain(&self.fast_zones) {
            within("max_dot", zone.max_dot, -1.0..=1.0)?;
            within("distance", zone.distance[0], 0.0..=SCALE)?;
            within("distance", zone.distance[1], zone.distance[0]..=SCALE)?;
            for [near, far] in zone.fast_period.into_iter().chain([zone.period]) {
                within("period", near, 1..=PERIOD).and(within("period", far, near..=PERIOD))?;
            }
        }
        Ok(())
    }
}

/// The settings of a grid and its cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GridSettings {
    /// The side of a cell.
    pub cell_size: f64,
    /// The least x and y of the first cell.
    pub bias: [f64; 2],
    /// The greatest x and y. With it, what is outside is clamped, and the bias never moves.
    pub far_corner: Option<[f64; 2]>,
    /// A viewer above this height gets nothing from the grid.
    pub max_z: Option<f64>,
    /// The buckets that hold a cell's moving actors.
    pub moving: BucketSettings,
    /// If given, this holds them instead.
    pub spatial_frequency: Option<FrequencySettings>,
    /// The node that holds a cell's sleeping actors.
    pub dormancy: DormancySettings,
}

impl Default for GridSettings {
    fn default() -> Self {
        Self {
            cell_size: 10_000.0,
            bias: [-150_000.0, -200_000.0],
            far_corner: None,
            max_z: None,
            moving: BucketSettings::default(),
            spatial_frequency: None,
            dormancy: DormancySettings::default(),
        }
    }
}

impl GridSettings {
    pub(super) fn check(&self) -> Result<(), Error> {
        within("cell_size", self.cell_size, 1.0..=DISTANCE)?;
        check_location("bias", &self.bias)?;
        check_location("max_z", self.max_z.as_slice())?;
        for (&corner, bias) in self.far_corner.iter().flatten().zip(self.bias) {
            within("far_corner", corner, bias..=DISTANCE)?;
        }
        self.spatial_frequency.iter().try_for_each(FrequencySettings::check)?;
        self.moving.check()
    }
}
