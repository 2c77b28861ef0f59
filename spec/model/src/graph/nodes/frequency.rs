//! `zone.choice`, `zone.period` and `zone.send`

use std::sync::Arc;

use crate::graph::geometry::{distance_squared, facing};
use crate::graph::ids::ActorSet;
use crate::graph::{
    ActorId, Connection, FrequencySettings, Gather, Node, Reason, Viewer, World, Zone,
};

impl Zone {
    fn period_at(&self, [near, far]: [u32; 2], share: f64) -> u32 {
        let [from, to] = self.distance;
        let along = if share <= from { 0.0 } else { ((share - from) / (to - from)).min(1.0) };
        near + (f64::from(far - near) * along).ceil() as u32
    }
}

pub(super) struct SpatialFrequency {
    settings: Arc<FrequencySettings>,
    pub actors: ActorSet,
}

/// An actor in range, as its nearest viewer sees it.
struct InRange {
    actor: ActorId,
    distance_squared: f64,
    dot: f64,
}

impl SpatialFrequency {
    pub fn new(settings: Arc<FrequencySettings>) -> Self {
        Self { settings, actors: ActorSet::default() }
    }

    /// The actors that it considers, nearest first.
    fn in_range(&self, connection: &Connection, world: &World) -> Vec<InRange> {
        let sight = |&id: &ActorId| {
            let actor = world.at(id);
            let link = connection.link_or_new(id, world);
            let away = |viewer: &Viewer| distance_squared(viewer.location, world.cached(id));
            let viewer = connection.viewers.iter().min_by(|a, b| away(a).total_cmp(&away(b)))?;
            let is_left_out = link.dormant_since.is_some()
                || link.is_culled(actor, away(viewer))
                || !connection.sees_level(actor.level)
                || connection.viewers.iter().any(|viewer| viewer.target == Some(id));
            let dot = || facing(viewer, world.cached(id));
            (!is_left_out).then(|| InRange {
                actor: id,
                distance_squared: away(viewer),
                dot: dot(),
            })
        };
        let mut in_range: Vec<InRange> = self.actors.iter().filter_map(sight).collect();
        in_range.sort_by(|a, b| a.distance_squared.total_cmp(&b.distance_squared));
        in_range
    }

    fn most(&self) -> usize {
        self.settings.max_nearest.map_or(usize::MAX, |most| most as usize)
    }

    fn zone(&self, sighting: &InRange, world: &World) -> Option<&Zone> {
        let has_fast_data = world.at(sighting.actor).settings.fast_bits > 0;
        let zones = if has_fast_data { &self.settings.fast_zones } else { &self.settings.zones };
        zones.iter().find(|zone| sighting.dot <= zone.max_dot)
    }
}

impl Node for SpatialFrequency {
    fn add(&mut self, actor: ActorId, _: &mut World) {
        self.actors.insert(actor);
    }

    fn remove(&mut self, actor: ActorId, _: &mut World) {
        self.actors.remove(actor);
    }

    fn gather(&mut self, gather: &mut Gather<'_>) {
        let world = &*gather.sender.world;
        let connection = &mut *gather.sender.connection;
        let mut queue = Vec::new();
        for sighting in self.in_range(connection, world).iter().take(self.most()) {
            let Some(zone) = self.zone(sighting, world) else { continue };
            let actor = world.at(sighting.actor);
            let link = connection.links.touch(sighting.actor, world);
            let cull = link.cull_distance;
            let share = if cull > 0.0 { sighting.distance_squared.sqrt() / cull } else { 0.0 };
            link.period = zone.period_at(zone.period, share);
            link.next_frame = link.last_sent.map_or(0, |last| last + link.period);
            link.keep_open(actor, world);
            if let Some(periods) = zone.fast_period {
                link.fast_period = zone.period_at(periods, share);
            }
            if link.is_due(actor, world.frame) {
                queue.push((link.next_frame, sighting.actor, false));
            } else if zone.fast_period.is_some() {
                queue.push((link.fast_next_frame, sighting.actor, true));
            }
        }
        queue.sort_unstable();
        let mut bits = 0;
        let mut queue = queue.into_iter();
        for (_, actor, is_fast) in queue.by_ref() {
            bits += if is_fast { gather.sender.send_fast(actor) } else { gather.send(actor) };
            if bits > u64::from(self.settings.budget) {
                break;
            }
        }
        let left = queue.filter(|&(_, _, is_fast)| !is_fast).count();
        gather.sender.world.work.left_by_nodes += left as u64;
    }

    fn explain(&self, actor: ActorId, connection: &Connection, world: &World) -> Option<Reason> {
        let in_range = self.in_range(connection, world);
        let place = in_range.iter().position(|sighting| sighting.actor == actor)?;
        if place >= self.most() {
            let text =
                format!("{place} actors are nearer, and only {} are considered.", self.most());
            return Some(
                Reason::new("not_nearest", "zone.choice", text).remedy("Raise `max_nearest`."),
            );
        }
        if self.zone(&in_range[place], world).is_none() {
            let dot = in_range[place].dot;
            let text =
                format!("it is in no zone: its dot product of {dot:.2} is above every `max_dot`.");
            let remedy = "List the zones in ascending order of `max_dot`, and end with 1.";
            return Some(Reason::new("no_zone", "zone.choice", text).remedy(remedy));
        }
        connection.link_or_new(actor, world).is_due(world.at(actor), world.frame).then(|| {
            let text = format!(
                "the budget of {} bits went to actors that were more overdue.",
                self.settings.budget
            );
            Reason::new("node_budget", "zone.send", text)
                .remedy("Raise the node's `budget`.")
                .passing()
        })
    }
}
