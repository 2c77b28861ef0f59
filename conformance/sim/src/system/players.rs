//! The truth about each connection's player, in the frame that was just played.

use posewire_model::graph::{ActorId, ConnectionId};
use posewire_model::predict::Pose;

use crate::scenario::{Run, Scenario};
use crate::score::Settling;

#[derive(Clone, Copy)]
pub(super) struct Pawn {
    pub actor: ActorId,
    pub pose: Pose,
    /// Centimetres a second. Zero in the frame of a spawn or a teleport.
    pub velocity: [f64; 3],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Player {
    pub is_connected: bool,
    pub pawn: Option<Pawn>,
    pub is_scored: bool,
    settling: Settling,
}

pub(super) struct Players {
    /// By connection.
    pub all: Vec<Player>,
    /// By actor, the connection whose pawn it last was.
    owners: Vec<Option<u32>>,
}

pub(super) fn uid(player: usize) -> u64 {
    player as u64 + 1
}

impl Players {
    pub fn new(scenario: &Scenario) -> Self {
        let all = vec![Player::default(); scenario.connection_count() as usize];
        Self { all, owners: vec![None; scenario.actor_count() as usize] }
    }

    pub fn update(&mut self, run: &Run<'_>) {
        let tick_rate = f64::from(run.scenario().setup().settings.tick_rate);
        // Backwards, so that a pawn which spectators also follow belongs to the first connection.
        for (index, player) in self.all.iter_mut().enumerate().rev() {
            let connection = ConnectionId(index as u32);
            player.is_connected = run.graph().connection(connection).is_some();
            let posed = |actor| {
                Some((actor, Pose { location: run.location(actor)?, yaw: run.yaw(actor)? }))
            };
            let now = run.pawn(connection).filter(|_| player.is_connected).and_then(posed);
            player.is_scored =
                player.settling.is_settled(now.map(|(_, pose)| pose.location), tick_rate);
            let before = player.pawn.filter(|_| player.settling.has_travelled());
            player.pawn = now.map(|(actor, pose)| {
                self.owners[actor.index()] = Some(connection.0);
                let from = before.map_or(pose, |pawn| pawn.pose).location;
                let velocity = [0, 1, 2].map(|axis| (pose.location[axis] - from[axis]) * tick_rate);
                Pawn { actor, pose, velocity }
            });
        }
    }

    /// The player whose pawn an actor is.
    pub fn owner(&self, actor: ActorId) -> Option<(usize, Pawn)> {
        let player = self.owners[actor.index()]? as usize;
        Some((player, self.all[player].pawn.filter(|pawn| pawn.actor == actor)?))
    }

    /// What the replicator collects.
    pub fn poses(&self) -> impl Iterator<Item = (u64, Option<Pose>)> {
        let connected = self.all.iter().enumerate().filter(|(_, player)| player.is_connected);
        connected.map(|(index, player)| (uid(index), player.pawn.map(|pawn| pawn.pose)))
    }
}
