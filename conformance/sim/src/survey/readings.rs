//! Sizes and poses, from records.

use posewire::{Movement, MovementSettings, angle_to_degrees};
use posewire_capture::Event;
use posewire_model::predict::{Pose, distance};

pub(super) fn value_bits(event: &Event) -> Option<usize> {
    match *event {
        Event::Sync { bits, .. }
        | Event::Movement { bits, .. }
        | Event::Property { bits, .. }
        | Event::Member { bits, .. }
        | Event::Call { bits, .. }
        | Event::Array { bits, .. }
        | Event::Field { bits, .. }
        | Event::Unread { bits, .. } => Some(bits),
        Event::Empty => Some(0),
        _ => None,
    }
}

/// With its speed.
pub(super) fn moved_pose(movement: &Movement, settings: MovementSettings) -> (Pose, f64) {
    let location = movement.location.to_floats(settings.location_scale.into());
    let velocity = movement.velocity.to_floats(settings.velocity_scale.into());
    let yaw = angle_to_degrees(movement.rotation[1], settings.angle_bits);
    (Pose { location, yaw }, distance(velocity, [0.0; 3]))
}

/// The same from an opening, unless the actor is in the map, or is at the origin as those with no place are.
pub(super) fn spawn_pose(opening: &str) -> Option<(Pose, f64)> {
    let opening: serde_json::Value = serde_json::from_str(opening).ok()?;
    let vector = |key| serde_json::from_value::<[f64; 3]>(opening.get(key)?.clone()).ok();
    let pose = Pose {
        location: vector("location").filter(|&at| at != [0.0; 3])?,
        yaw: vector("rotation").unwrap_or_default()[1],
    };
    Some((pose, distance(vector("velocity").unwrap_or_default(), [0.0; 3])))
}
