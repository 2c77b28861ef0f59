//! The end of a connection's turn: acknowledgements, timeouts and destruction notices.

use super::geometry::flat_distance_squared;
use super::{ActorId, Channel, Close, CloseReason, Connection, Link, Turn, Viewer, World};

impl Link {
    pub(super) fn close(&mut self, reason: CloseReason, acknowledged: u32, turn: &mut Turn) {
        self.channel = Channel::Closing(acknowledged);
        self.on_client &= !matches!(reason, CloseReason::Timeout | CloseReason::Destroyed);
        turn.closed.push(Close { actor: self.actor, reason });
    }

    fn reason_to_close(&self, world: &World) -> Option<CloseReason> {
        let has_timed_out =
            || (1..=world.frame).contains(&self.close_frame) && !world.at(self.actor).in_map;
        match self.channel {
            Channel::Open | Channel::Settling(_) if self.destroyed => Some(CloseReason::Destroyed),
            Channel::Settling(until) if until <= world.frame => Some(CloseReason::Dormant),
            Channel::Open if has_timed_out() => Some(CloseReason::Timeout),
            _ => None,
        }
    }
}

impl Connection {
    pub(super) fn close_channels(&mut self, world: &World, turn: &mut Turn) {
        self.newly_dormant.clear();
        self.newly_trickled.retain(|&(frame, _)| frame == world.frame);
        self.links.review(|link| {
            if let Some(reason) = link.reason_to_close(world) {
                link.close(reason, world.frame + self.client.ack_delay, turn);
                if reason == CloseReason::Dormant && link.dormant_since.is_none() {
                    link.dormant_since = Some(world.frame);
                    link.trickled = false;
                    self.newly_dormant.push(link.actor);
                }
            }
            if matches!(link.channel, Channel::Closing(until) if until <= world.frame) {
                link.channel = Channel::None;
                self.channels -= 1;
            }
            // One that passed the filters lately, and was starved, will soon be wanted again.
            let is_awaited = link.close_frame > world.frame && link.dormant_since.is_none();
            link.channel != Channel::None || is_awaited
        });
        turn.closed.sort_unstable_by_key(|close| close.actor);
    }

    /// `destroy.range`
    pub(super) fn send_notices(&mut self, world: &World, turn: &mut Turn) {
        let range = world.settings.notice_distance;
        let has_moved = |(viewer, &from): (&Viewer, _)| {
            flat_distance_squared(from, viewer.location) > (range / 2.0) * (range / 2.0)
        };
        if self.viewers.len() != self.parked_at.len()
            || self.viewers.iter().zip(&self.parked_at).any(has_moved)
        {
            self.parked_at.clear();
            self.parked_at.extend(self.viewers.iter().map(|viewer| viewer.location));
            self.notices.append(&mut self.parked_notices);
        }
        let is_in_range = |actor: ActorId| {
            let to = world.cached(actor);
            self.viewers
                .iter()
                .any(|from| flat_distance_squared(from.location, to) <= range * range)
        };
        for actor in self.notices.drain(..) {
            if is_in_range(actor) { &mut turn.notices } else { &mut self.parked_notices }
                .push(actor);
        }
        turn.notices.sort_unstable();
    }
}
