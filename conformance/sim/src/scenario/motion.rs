//! How actors move.

use std::sync::Arc;

use posewire_model::graph::Vector;
use posewire_model::limits::DISTANCE;
use rand::Rng;
use rand_pcg::Pcg64;

/// One row of a trace.
#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    pub frame: u32,
    pub location: Vector,
    pub yaw: f64,
}

/// The least and the greatest corner.
pub(super) type Area = [Vector; 2];

#[derive(Clone)]
pub(super) enum Motion {
    Still,
    /// In centimetres a second.
    Straight(Vector),
    /// Curves about at a steady speed, and turns back at the edge of its area.
    Wander {
        speed: f64,
        area: Area,
        turn: f64,
    },
    Trace(Arc<[Waypoint]>),
}

/// An actor's place, facing and motion.
#[derive(Clone)]
pub(super) struct Body {
    pub location: Vector,
    /// A unit vector in the ground plane.
    pub heading: [f64; 2],
    pub motion: Motion,
}

pub(super) fn heading(yaw: f64) -> [f64; 2] {
    let (sine, cosine) = yaw.to_radians().sin_cos();
    [cosine, sine]
}

pub(super) fn unit([x, y]: [f64; 2]) -> Option<[f64; 2]> {
    let length = (x * x + y * y).sqrt();
    (length > 1e-9).then(|| [x / length, y / length].map(|axis| axis.clamp(-1.0, 1.0)))
}

impl Body {
    /// Moves it to where it is in `frame`, from where it was in the frame before.
    pub fn advance(&mut self, frame: u32, seconds: f64, random: &mut Pcg64) {
        match &mut self.motion {
            Motion::Still => {}
            Motion::Straight(velocity) => {
                let moved = |axis: usize| self.location[axis] + velocity[axis] * seconds;
                self.location = [0, 1, 2].map(|axis| moved(axis).clamp(-DISTANCE, DISTANCE));
            }
            Motion::Wander { speed, area, turn } => {
                // It picks a new rate of turn about once a second, and mostly a gentle one.
                if random.random::<f64>() < seconds {
                    let pick: f64 = random.random_range(-1.0..1.0);
                    *turn = 2.0 * pick * pick * pick;
                }
                let ([x, y], angle) = (self.heading, *turn * seconds);
                self.heading = unit([x - y * angle, y + x * angle]).unwrap_or(self.heading);
                for (axis, heading) in self.heading.iter_mut().enumerate() {
                    let wanted = self.location[axis] + *heading * *speed * seconds;
                    self.location[axis] = wanted.clamp(area[0][axis], area[1][axis]);
                    if self.location[axis] != wanted {
                        *heading = -*heading;
                    }
                }
            }
            Motion::Trace(trace) => {
                if let Ok(at) = trace.binary_search_by_key(&frame, |waypoint| waypoint.frame) {
                    self.location = trace[at].location;
                    self.heading = heading(trace[at].yaw);
                }
            }
        }
    }
}
