//! 50,000 actors, of which 5,000 move and 100 of those are viewers.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

pub const CULL_DISTANCE: f32 = 15_000.0;
const TOP_SPEED: f32 = 40.0;

/// The viewers come first, then the other movers, then the still actors.
#[derive(Clone)]
pub struct World {
    pub side: f32,
    pub viewers: usize,
    pub locations: Vec<[f32; 2]>,
    velocities: Vec<[f32; 2]>,
}

impl World {
    /// `scale` times the actors and viewers of a square with this side, at the same density.
    pub fn new(side: f32, scale: usize) -> Self {
        let side = side * (scale as f32).sqrt();
        let mut random = Pcg64::seed_from_u64(1);
        let locations =
            (0..50_000 * scale).map(|_| [(); 2].map(|()| random.random_range(0.0..side))).collect();
        let velocity = |_| {
            let speed = random.random_range(0.0..TOP_SPEED);
            let angle = random.random_range(0.0..std::f32::consts::TAU);
            [speed * angle.cos(), speed * angle.sin()]
        };
        Self {
            side,
            viewers: 100 * scale,
            locations,
            velocities: (0..5_000 * scale).map(velocity).collect(),
        }
    }

    pub fn movers(&self) -> &[[f32; 2]] {
        &self.locations[..self.velocities.len()]
    }

    pub fn distance(&self, from: usize, to: usize) -> f32 {
        let [from_x, from_y] = self.locations[from];
        let [x, y] = self.locations[to];
        (x - from_x).hypot(y - from_y)
    }

    pub fn advance(&mut self) {
        let axes =
            self.locations.as_flattened_mut().iter_mut().zip(self.velocities.as_flattened_mut());
        for (at, speed) in axes {
            if !(0.0..self.side).contains(&(*at + *speed)) {
                *speed = -*speed;
            }
            *at += *speed;
        }
    }
}
