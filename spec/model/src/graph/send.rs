//! Sends actors to one connection: in order of score, with their dependents, and on the fast path.

use super::geometry::{distance_squared, facing};
use super::priority::Candidate;
use super::{ActorId, Channel, CloseReason, Connection, Path, Sent, Turn, Viewer, World};

pub(super) struct Sender<'a> {
    pub world: &'a mut World,
    pub connection: &'a mut Connection,
    pub turn: &'a mut Turn,
}

impl Sender<'_> {
    /// `budget.check`
    pub fn send_ranked(&mut self, ranked: &[Candidate]) {
        let this_frame = Some(self.world.frame);
        let allowance = self.allowance();
        let debt = self.connection.debt;
        self.connection.debt = allowance.map_or(0, |bits| (debt - bits).max(-2 * bits));
        let mut opening_budget = u64::from(self.world.settings.opening_budget);
        let mut is_saturated = false;
        for candidate in ranked {
            let slot = candidate.slot as usize;
            let link = &self.connection.links.busy[slot];
            if link.last_sent == this_frame {
                continue;
            }
            if is_saturated {
                self.starve(slot);
                continue;
            }
            let is_opening = link.channel == Channel::None;
            let bits = self.send(slot, Path::Scored(candidate.score));
            if is_opening && opening_budget > 0 {
                opening_budget = opening_budget.saturating_sub(bits);
            } else if allowance.is_some() {
                self.connection.debt += bits as i64;
            }
            is_saturated = self.connection.debt > 0;
        }
    }

    /// Bits a frame, unless they are unlimited.
    pub fn allowance(&self) -> Option<i64> {
        let rate = i64::from(self.connection.client.bytes_per_second);
        (rate > 0).then(|| rate * 8 / i64::from(self.world.settings.tick_rate))
    }

    /// `budget.starved`
    fn starve(&mut self, slot: usize) {
        let actor = self.connection.links.busy[slot].actor;
        let until = self.connection.links.busy[slot].close_frame;
        self.turn.starved.push(actor);
        for &dependent in &self.world.at(actor).dependents {
            if self.can_follow(dependent) {
                let link = self.connection.links.touch(dependent, self.world);
                link.close_frame = link.close_frame.max(until);
            }
        }
    }

    fn can_follow(&self, dependent: ActorId) -> bool {
        self.world.is_active(dependent)
            && self.connection.sees_level(self.world.at(dependent).level)
    }

    /// Sends an actor and then its dependents, depth first, and gives the bits written. A cycle ends
    /// because what has been sent is no longer due. A stack stands in for recursion, since a chain
    /// can be as long as the world is large.
    pub fn send(&mut self, slot: usize, path: Path) -> u64 {
        let mut waiting = Vec::new();
        let mut bits = self.write(slot, path, &mut waiting);
        while let Some((dependent, parent, parent_close_frame)) = waiting.pop() {
            if !self.can_follow(dependent) {
                continue;
            }
            let slot = self.connection.links.slot(dependent, self.world);
            let actor = self.world.at(dependent);
            let link = &mut self.connection.links.busy[slot];
            link.keep_open(actor, self.world);
            link.close_frame = link.close_frame.max(parent_close_frame);
            if link.is_due(actor, self.world.frame) {
                bits += self.write(slot, Path::Dependent(parent), &mut waiting);
            }
        }
        bits
    }

    /// `send.steps`
    #[inline]
    fn write(
        &mut self,
        slot: usize,
        path: Path,
        waiting: &mut Vec<(ActorId, ActorId, u32)>,
    ) -> u64 {
        let Connection { links, channels, client, .. } = &mut *self.connection;
        let link = &mut links.busy[slot];
        let frame = self.world.frame;
        if matches!(link.channel, Channel::Closing(_)) {
            return 0;
        }
        let sent_before = link.last_sent.replace(frame);
        link.next_frame = frame + link.period;
        let actor = &mut self.world.actors[link.actor.index()];
        if actor.pre_replicated.replace(frame) != Some(frame) {
            self.world.pre_replicated.push(link.actor);
        }
        let unchanged =
            link.channel == Channel::Open && actor.is_known(client.connection, sent_before);
        let (opened, bits) = match link.channel {
            Channel::None if *channels >= client.max_channels => {
                self.turn.refused.push(link.actor);
                return 0;
            }
            Channel::None => (true, actor.settings.bits + actor.settings.opening_bits),
            Channel::Settling(_) => (false, 0),
            _ if unchanged => (false, 0),
            _ => (false, actor.settings.bits),
        };
        if opened {
            link.channel = Channel::Open;
            link.on_client = true;
            *channels += 1;
        }
        self.turn.sent.push(Sent { actor: link.actor, bits, opened, path, unchanged });
        let acknowledged = frame + client.ack_delay;
        if link.torn_off {
            link.close(CloseReason::TearOff, acknowledged, self.turn);
        } else if actor.settings.temporary {
            link.close(CloseReason::Temporary, acknowledged, self.turn);
        } else if actor.wants_dormancy && link.channel == Channel::Open {
            link.channel = Channel::Settling(acknowledged);
        }
        waiting.extend(
            actor.dependents.iter().rev().map(|&next| (next, link.actor, link.close_frame)),
        );
        bits.into()
    }

    /// `fast.pass`
    pub fn send_fast_list(&mut self, actors: &mut Vec<ActorId>) {
        if actors.is_empty() {
            return;
        }
        actors.sort();
        actors.dedup();
        let settings = &self.world.settings;
        let budget = u64::from(settings.fast_budget);
        let mut bits = 0;
        let start =
            u64::from(self.world.frame) * u64::from(settings.fast_skip) % actors.len() as u64;
        actors.rotate_left(start as usize);
        for &actor in actors.iter() {
            if self.is_near_or_ahead(actor) {
                bits += self.send_fast(actor);
            }
            if bits > budget {
                break;
            }
        }
    }

    /// `fast.eligible`
    fn is_near_or_ahead(&self, actor: ActorId) -> bool {
        let Some(link) = self.connection.link(actor) else { return false };
        let location = self.world.cached(actor);
        let cull = link.cull_distance;
        let near = cull * cull * self.world.settings.fast_distance_share;
        let wants = |viewer: &Viewer| {
            distance_squared(viewer.location, location) <= near || facing(viewer, location) > 0.0
        };
        cull == 0.0 || self.connection.viewers.iter().any(wants)
    }

    /// `fast.channel`
    pub fn send_fast(&mut self, actor: ActorId) -> u64 {
        let frame = self.world.frame;
        let Some(link) = self.connection.links.get_mut(actor) else { return 0 };
        let bits = self.world.at(actor).settings.fast_bits;
        let is_due = link.fast_next_frame <= frame && link.last_sent != Some(frame);
        if bits == 0 || !is_due || !link.channel.is_open() || link.torn_off || link.destroyed {
            return 0;
        }
        let sent_before = link.last_sent.max(link.fast_next_frame.checked_sub(link.fast_period));
        if self.world.at(actor).is_known(self.turn.connection, sent_before) {
            return 0;
        }
        link.fast_next_frame = frame + link.fast_period;
        self.turn.sent.push(Sent::new(actor, bits, false, Path::Fast));
        bits.into()
    }
}
