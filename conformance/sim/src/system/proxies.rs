//! A client's copies of other players' pawns, and the channels that they come on.

use std::collections::BTreeMap;

use posewire::{
    Movement, MovementSettings, NetVersion, PackedVector, angle_to_degrees, quantize_angle,
};
use posewire_model::predict::Pose;

use super::players::Pawn;

/// With no news, a copy goes on at its last velocity for this many seconds.
const COASTING: f64 = 0.5;
/// What the engine uses for a pawn (`movement.layout`).
pub(super) const SETTINGS: MovementSettings =
    MovementSettings { location_scale: 100, angle_bits: 8, velocity_scale: 1 };
const LOCATION_BITS: u8 = 30;
const VELOCITY_BITS: u8 = 24;

pub(super) fn movement(pawn: &Pawn, version: NetVersion) -> Movement {
    let vector =
        |xyz, scale: u8, bits| PackedVector::quantize(xyz, scale.into(), bits, version).value;
    let mut movement = Movement::default();
    movement.location = vector(pawn.pose.location, SETTINGS.location_scale, LOCATION_BITS);
    movement.velocity = vector(pawn.velocity, SETTINGS.velocity_scale, VELOCITY_BITS);
    movement.rotation[1] = quantize_angle(pawn.pose.yaw, SETTINGS.angle_bits).value;
    movement
}

/// One channel for each player.
pub(super) struct Proxies(Vec<Channel>);

#[derive(Clone, Default)]
struct Channel {
    is_open: bool,
    /// The number of the next reliable bunch to act on, and those that came ahead of it.
    next: u32,
    held: BTreeMap<u32, bool>,
    replica: Option<Replica>,
}

#[derive(Clone)]
struct Replica {
    pose: Pose,
    velocity: [f64; 3],
    since: f64,
}

impl Proxies {
    pub fn new(players: usize) -> Self {
        Self(vec![Channel::default(); players])
    }

    /// Takes a reliable bunch, after which the channel is open or is not.
    pub fn reliable(&mut self, player: usize, number: u32, leaves_open: bool) {
        let channel = &mut self.0[player];
        channel.held.insert(number, leaves_open);
        while let Some(is_open) = channel.held.remove(&channel.next) {
            channel.is_open = is_open;
            channel.next += 1;
            channel.replica = None;
        }
    }

    /// Takes an update, unless the channel's opening has yet to come.
    pub fn update(&mut self, player: usize, movement: &Movement, seconds: f64) {
        let location = movement.location.to_floats(SETTINGS.location_scale.into());
        let velocity = movement.velocity.to_floats(SETTINGS.velocity_scale.into());
        let pose =
            Pose { location, yaw: angle_to_degrees(movement.rotation[1], SETTINGS.angle_bits) };
        let channel = &mut self.0[player];
        channel.replica = channel.is_open.then_some(Replica { pose, velocity, since: seconds });
    }

    pub fn pawn(&self, player: usize, seconds: f64) -> Option<Pose> {
        let Replica { pose, velocity, since } = self.0[player].replica.as_ref()?;
        let coasted = (seconds - since).min(COASTING);
        Some(Pose {
            location: [0, 1, 2].map(|axis| pose.location[axis] + velocity[axis] * coasted),
            ..*pose
        })
    }
}
