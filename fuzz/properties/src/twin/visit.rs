//! One connection's turn.

use std::collections::{BTreeMap, BTreeSet};

use posewire_model::graph::{
    ActorId, Channel, Close, CloseReason, Path, Presence, Sent, Settings, Turn, Viewer,
};

use super::geometry::{distance_squared, facing, flat_distance_squared};
use super::state::{Actor, Connection};

/// What the nodes have offered a connection in this frame, and what it has been sent.
pub(super) struct Visit<'a> {
    pub frame: u32,
    pub actors: &'a BTreeMap<ActorId, Actor>,
    pub connection: &'a mut Connection,
    pub offered: BTreeSet<ActorId>,
    pub unculled: BTreeSet<ActorId>,
    pub fast: BTreeSet<ActorId>,
    settings: &'a Settings,
    /// How many it has, open or closing.
    channels: usize,
    /// The actors that need their pre-replication.
    pub written: Vec<ActorId>,
    pub turn: Turn,
}

impl<'a> Visit<'a> {
    pub fn new(
        frame: u32,
        actors: &'a BTreeMap<ActorId, Actor>,
        connection: &'a mut Connection,
        settings: &'a Settings,
    ) -> Self {
        Self {
            frame,
            actors,
            settings,
            channels: connection
                .links
                .values()
                .filter(|link| link.channel != Channel::None)
                .count(),
            turn: Turn::new(connection.client.connection),
            connection,
            offered: BTreeSet::new(),
            unculled: BTreeSet::new(),
            fast: BTreeSet::new(),
            written: Vec::new(),
        }
    }

    /// The rest of the turn, once every node has been gathered.
    pub fn send_and_close(&mut self) {
        let open = self.connection.links.iter().filter(|(_, link)| link.channel.is_open());
        self.offered.extend(
            open.map(|(&id, _)| id).filter(|id| self.actors[id].presence == Presence::TornOff),
        );
        self.send_by_score();
        self.send_fast_list();
        self.close_channels();
        self.send_notices();
    }

    /// The nearest viewer, after its squared distance.
    pub fn nearest(&self, id: ActorId) -> (f64, Viewer) {
        let to = self.actors[&id].cached_location();
        let viewers =
            self.connection.viewers.iter().map(|&v| (distance_squared(v.location, to), v));
        viewers.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a viewer")
    }

    pub fn was_sent(&self, id: ActorId) -> bool {
        self.connection.links[&id].last_sent == Some(self.frame)
    }

    /// `filter.due`
    pub fn is_due(&self, id: ActorId) -> bool {
        let link = self.connection.links[&id];
        link.next_frame <= self.frame || self.actors[&id].forced > link.last_sent
    }

    /// `filter.distance`
    pub fn is_culled(&self, id: ActorId) -> bool {
        let cull = self.connection.links[&id].cull_distance;
        self.actors[&id].settings.distance_scale > 0.0
            && cull > 0.0
            && self.nearest(id).0 > cull * cull
    }

    /// `channel.timeout`
    pub fn keep_open(&mut self, id: ActorId, at_least: u32) {
        let timeout = self.actors[&id].settings.channel_timeout;
        let link = self.connection.link(id);
        let own = if timeout > 0 {
            self.frame + link.period + timeout + self.settings.channel_grace
        } else {
            0
        };
        link.close_frame = link.close_frame.max(own).max(at_least);
    }

    /// `score.sum`
    fn score(&self, id: ActorId) -> f64 {
        let actor = &self.actors[&id];
        let last_sent = self.connection.links[&id].last_sent;
        let own = actor.settings;
        let all = self.settings;
        let is_viewer = self.connection.viewers.iter().any(|viewer| viewer.owns(id));
        let waited = f64::from(self.frame - last_sent.unwrap_or(0));
        let when = |holds: bool, term: f64| if holds { term } else { 0.0 };
        let score = own.bias
            + (self.nearest(id).0 / (all.max_distance * all.max_distance)).min(1.0)
                * own.distance_scale
            + when(
                own.starvation_scale > 0.0,
                1.0 - (waited * own.starvation_scale / f64::from(all.max_starvation)).min(1.0),
            )
            - when(actor.wants_dormancy && last_sent.is_some(), 1.5)
            - when(actor.forced > last_sent, 1.0)
            - when(is_viewer, 10.0);
        if is_viewer && all.viewers_first { f32::MIN.into() } else { score }
    }

    fn dependents(&self, id: ActorId) -> Vec<ActorId> {
        let can_follow =
            |actor: &Actor| actor.presence == Presence::Active && self.connection.sees(actor);
        self.actors[&id]
            .dependents
            .iter()
            .copied()
            .filter(|next| can_follow(&self.actors[next]))
            .collect()
    }

    fn send_by_score(&mut self) {
        let passes = |&&id: &&ActorId| {
            self.connection.links[&id].dormant_since.is_none()
                && self.is_due(id)
                && (self.unculled.contains(&id) || !self.is_culled(id))
        };
        let passed = self.offered.union(&self.unculled).filter(passes);
        let mut ranked: Vec<(f64, ActorId)> = passed.map(|&id| (self.score(id), id)).collect();
        ranked.sort_by(|a, b| a.partial_cmp(b).expect("a score is a number"));
        ranked.iter().for_each(|&(_, id)| self.keep_open(id, 0));

        // `budget.credit`, `budget.check`, `budget.starved` and `budget.opening`
        let rate = i64::from(self.connection.client.bytes_per_second);
        let allowance = rate * 8 / i64::from(self.settings.tick_rate);
        self.connection.debt =
            if rate == 0 { 0 } else { (self.connection.debt - allowance).max(-2 * allowance) };
        let mut is_saturated = false;
        let mut opening_bits = 0;
        for (score, id) in ranked {
            let link = self.connection.links[&id];
            if self.was_sent(id) {
                continue;
            } else if is_saturated {
                self.turn.starved.push(id);
                for dependent in self.dependents(id) {
                    let own = self.connection.link(dependent);
                    own.close_frame = own.close_frame.max(link.close_frame);
                }
                continue;
            }
            let bits = self.send(id, Path::Scored(score));
            if link.channel == Channel::None
                && opening_bits < i64::from(self.settings.opening_budget)
            {
                opening_bits += bits;
            } else if rate > 0 {
                self.connection.debt += bits;
            }
            is_saturated = self.connection.debt > 0;
        }
    }

    /// `send.steps` and `send.dependents`
    pub fn send(&mut self, id: ActorId, path: Path) -> i64 {
        let actor = &self.actors[&id];
        let frame = self.frame;
        let before = self.connection.links[&id].channel;
        if matches!(before, Channel::Closing(_)) {
            return 0;
        }
        let link = self.connection.link(id);
        link.last_sent = Some(frame);
        link.next_frame = frame + link.period;
        self.written.push(id);
        if before == Channel::None && self.channels >= self.connection.client.max_channels as usize
        {
            self.turn.refused.push(id);
            return 0;
        }
        self.channels += usize::from(before == Channel::None);
        let (bits, channel) = match before {
            Channel::None => (actor.settings.bits + actor.settings.opening_bits, Channel::Open),
            Channel::Open => (actor.settings.bits, before),
            _ => (0, before),
        };
        self.turn.sent.push(Sent::new(id, bits, before == Channel::None, path));
        let settling = Channel::Settling(frame + self.connection.client.ack_delay);
        let link = self.connection.link(id);
        link.channel =
            if actor.wants_dormancy && channel == Channel::Open { settling } else { channel };
        link.on_client = true;
        let close_frame = link.close_frame;
        let mut bits = i64::from(bits);
        if actor.presence == Presence::TornOff {
            self.close(id, CloseReason::TearOff);
        } else if actor.settings.temporary {
            self.close(id, CloseReason::Temporary);
        }
        for dependent in self.dependents(id) {
            self.keep_open(dependent, close_frame);
            if self.is_due(dependent) {
                bits += self.send(dependent, Path::Dependent(id));
            }
        }
        bits
    }

    /// `fast.pass` and `fast.eligible`
    fn send_fast_list(&mut self) {
        let list = Vec::from_iter(self.fast.clone());
        let mut bits = 0;
        for step in 0..list.len() {
            let id =
                list[(self.frame as usize * self.settings.fast_skip as usize + step) % list.len()];
            let at = self.actors[&id].cached_location();
            let cull = self.connection.links[&id].cull_distance;
            let is_near = cull == 0.0
                || self.nearest(id).0 <= cull * cull * self.settings.fast_distance_share;
            let is_ahead = self.connection.viewers.iter().any(|viewer| facing(viewer, at) > 0.0);
            if bits <= i64::from(self.settings.fast_budget)
                && (is_near || is_ahead)
                && !self.was_sent(id)
            {
                bits += self.send_fast(id);
            }
        }
    }

    /// `fast.channel`
    pub fn send_fast(&mut self, id: ActorId) -> i64 {
        let bits = self.actors[&id].settings.fast_bits;
        let link = self.connection.link(id);
        if bits == 0 || !link.channel.is_open() || link.fast_next_frame > self.frame {
            return 0;
        }
        link.fast_next_frame = self.frame + link.fast_period;
        self.turn.sent.push(Sent::new(id, bits, false, Path::Fast));
        bits.into()
    }

    fn close(&mut self, id: ActorId, reason: CloseReason) {
        let closing = Channel::Closing(self.frame + self.connection.client.ack_delay);
        let link = self.connection.link(id);
        link.channel = closing;
        link.on_client = !matches!(reason, CloseReason::Timeout | CloseReason::Destroyed);
        if reason == CloseReason::Dormant && link.dormant_since.is_none() {
            link.dormant_since = Some(self.frame);
            link.trickled = false;
        }
        self.turn.closed.push(Close::new(id, reason));
    }

    /// `channel.timeout`, `channel.closing` and `dormancy.settle`
    fn close_channels(&mut self) {
        for (&id, actor) in self.actors {
            let link = self.connection.links[&id];
            let has_timed_out = (1..=self.frame).contains(&link.close_frame) && !actor.is.in_map;
            match link.channel {
                open if open.is_open() && actor.presence == Presence::Destroyed => {
                    self.close(id, CloseReason::Destroyed)
                }
                Channel::Settling(until) if until <= self.frame => {
                    self.close(id, CloseReason::Dormant)
                }
                Channel::Open if has_timed_out => self.close(id, CloseReason::Timeout),
                _ => {}
            }
            let channel = &mut self.connection.link(id).channel;
            if matches!(*channel, Channel::Closing(until) if until <= self.frame) {
                *channel = Channel::None;
            }
        }
        self.turn.closed.sort_by_key(|close| close.actor);
    }

    /// `destroy.range`
    fn send_notices(&mut self) {
        let Connection { viewers, notices, parked, parked_at, .. } = &mut *self.connection;
        let range = self.settings.notice_distance;
        let is_within = |viewer: &Viewer, to, range: f64| {
            flat_distance_squared(viewer.location, to) <= range * range
        };
        let stayed = viewers
            .iter()
            .zip(&*parked_at)
            .all(|(now, then)| is_within(then, now.location, range / 2.0));
        if !stayed || viewers.len() != parked_at.len() {
            parked_at.clone_from(viewers);
            notices.append(parked);
        }
        for id in std::mem::take(notices) {
            if viewers
                .iter()
                .any(|viewer| is_within(viewer, self.actors[&id].cached_location(), range))
            {
                self.turn.notices.push(id);
            } else {
                parked.insert(id);
            }
        }
    }
}
