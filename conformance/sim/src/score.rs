//! How far a shown path is from the true one, and how rough.

use posewire_model::predict::distance;

type Location = [f64; 3];

/// Distances from the truth, in centimetres.
#[derive(Clone, Debug, Default)]
pub struct Errors {
    count: u64,
    sum: f64,
    /// By the leading bits of one more than the error, which is within a thousandth of it.
    buckets: Vec<u64>,
}

impl Errors {
    const DROPPED_BITS: u32 = 13;

    pub(crate) fn add(&mut self, error: f64) {
        let bucket =
            (((error as f32 + 1.0).to_bits() - 1f32.to_bits()) >> Self::DROPPED_BITS) as usize;
        if bucket >= self.buckets.len() {
            self.buckets.resize(bucket + 1, 0);
        }
        self.buckets[bucket] += 1;
        self.count += 1;
        self.sum += error;
    }

    /// How many were measured.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// `None` if there were none.
    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    /// The error that this share of them did not exceed, to a part in a thousand.
    pub fn quantile(&self, share: f64) -> Option<f64> {
        let wanted = ((self.count as f64 * share).ceil() as u64).max(1);
        let mut seen = 0;
        let bucket = self.buckets.iter().position(|count| {
            seen += count;
            seen >= wanted
        })?;
        Some(
            f64::from(f32::from_bits(1f32.to_bits() + ((bucket as u32) << Self::DROPPED_BITS)))
                - 1.0,
        )
    }
}

/// The root mean square of a path's second difference, in centimetres a frame squared.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Roughness {
    count: u64,
    squares: f64,
}

/// The last two points of an unbroken stretch of path.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stretch([Option<Location>; 2]);

impl Roughness {
    pub fn add(&mut self, stretch: &mut Stretch, next: Location) {
        if let [Some(a), Some(b)] = stretch.0 {
            let straight_on = [0, 1, 2].map(|axis| 2.0 * b[axis] - a[axis]);
            self.squares += distance(next, straight_on).powi(2);
            self.count += 1;
        }
        stretch.0 = [stretch.0[1], Some(next)];
    }

    pub fn value(&self) -> Option<f64> {
        (self.count > 0).then(|| (self.squares / self.count as f64).sqrt())
    }
}

/// Follows a true path, to leave out the second after each spawn and teleport. No predictor can
/// know of either until it is told, and one such error would outweigh a minute of the rest.
#[derive(Clone, Copy, Default)]
pub(crate) struct Settling {
    last: Option<Location>,
    last_step: f64,
    frames: u64,
}

impl Settling {
    /// A teleport is a step faster than this, in cm/s, and well beyond the step before.
    const TELEPORT_SPEED: f64 = 5000.0;
    const TELEPORT_RATIO: f64 = 3.0;

    /// Takes the next frame's truth, and says whether that frame is to be scored.
    pub fn is_settled(&mut self, truth: Option<Location>, tick_rate: f64) -> bool {
        let step = self.last.zip(truth).map(|(from, to)| distance(from, to));
        let is_travel = |step: f64| {
            step * tick_rate <= Self::TELEPORT_SPEED
                || step <= Self::TELEPORT_RATIO * self.last_step
        };
        self.frames = if step.is_some_and(is_travel) { self.frames + 1 } else { 0 };
        self.last = truth;
        self.last_step = step.unwrap_or(0.0);
        self.frames as f64 >= tick_rate
    }

    /// Whether the last step was travel, and neither a spawn nor a teleport.
    pub fn has_travelled(&self) -> bool {
        self.frames > 0
    }
}
