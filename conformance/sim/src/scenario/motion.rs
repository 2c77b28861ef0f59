//! How actors move.

use std::sync::Arc;

use posewire_model::graph::Vector;
use posewire_model::limits::DISTANCE;
use posewire_model::predict::Pose;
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
    /// The way that it faces, at this speed.
    Ahead(f64),
    /// Curves about at a steady speed, and turns back at the edge of its area.
    Wander {
        speed: f64,
        area: Area,
        turn: f64,
    },
    /// Leaps from row to row.
    Trace(Arc<[Waypoint]>),
    /// Goes straight from row to row.
    Path(Arc<[Waypoint]>),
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

impl Waypoint {
    /// Where it is in a frame on the way to a later one.
    pub fn toward(&self, to: &Self, frame: u32) -> Self {
        let share = f64::from(frame - self.frame) / f64::from(to.frame - self.frame);
        let pose = |it: &Self| Pose { location: it.location, yaw: it.yaw };
        let Pose { location, yaw } = between(pose(self), pose(to), share);
        Self { frame, location, yaw }
    }
}

/// The pose that is this share of the way from one to another, turning the shorter way.
pub(crate) fn between(from: Pose, to: Pose, share: f64) -> Pose {
    let along =
        |axis: usize| from.location[axis] + (to.location[axis] - from.location[axis]) * share;
    let turn = (to.yaw - from.yaw + 180.0).rem_euclid(360.0) - 180.0;
    Pose { location: [0, 1, 2].map(along), yaw: (from.yaw + turn * share).rem_euclid(360.0) }
}

impl Body {
    /// Moves it, but not out of the world.
    pub fn shift(&mut self, by: Vector) {
        let moved = |axis: usize| (self.location[axis] + by[axis]).clamp(-DISTANCE, DISTANCE);
        self.location = [0, 1, 2].map(moved);
    }

    /// Moves it to where it is in `frame`, from where it was in the frame before.
    pub fn advance(&mut self, frame: u32, seconds: f64, random: &mut Pcg64) {
        match &mut self.motion {
            Motion::Still => {}
            &mut Motion::Straight(velocity) => self.shift(velocity.map(|axis| axis * seconds)),
            &mut Motion::Ahead(speed) => {
                let [x, y] = self.heading.map(|axis| axis * speed * seconds);
                self.shift([x, y, 0.0]);
            }
            Motion::Wander { speed, area, turn } => {
                // It picks a new rate of turn about once a second, and mostly a gentle one.
                if random.random::<f64>() < seconds {
                    let pick: f64 = random.random_range(-1.0..1.0);
                    *turn = 2.0 * pick * pick * pick;
                }
                let [x, y] = self.heading;
                let angle = *turn * seconds;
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
            Motion::Path(path) => {
                let next = path.partition_point(|waypoint| waypoint.frame < frame);
                if let Some([from, to]) = path.get(next.saturating_sub(1)..=next) {
                    let reached = from.toward(to, frame);
                    self.location = reached.location;
                    self.heading = heading(reached.yaw);
                }
            }
        }
    }
}
