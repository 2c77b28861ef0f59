//! `graph.arithmetic`. The twin has its own, so that a mistake in the model's would show.

use posewire_model::graph::{Vector, Viewer};

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn offset(from: Vector, to: Vector) -> Vector {
    [0, 1, 2].map(|axis| to[axis] - from[axis])
}

pub(super) fn distance_squared(from: Vector, to: Vector) -> f64 {
    dot(offset(from, to), offset(from, to))
}

pub(super) fn flat_distance_squared(from: Vector, to: Vector) -> f64 {
    let [x, y, _] = offset(from, to);
    x * x + y * y
}

/// The cosine of the angle between where a viewer looks and a location.
pub(super) fn facing(viewer: &Viewer, to: Vector) -> f64 {
    let distance = distance_squared(viewer.location, to).sqrt();
    if distance == 0.0 {
        return 1.0;
    }
    (dot(viewer.direction, offset(viewer.location, to)) / distance).clamp(-1.0, 1.0)
}
