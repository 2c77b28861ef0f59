//! What a spatial frequency node sends by itself.

use std::collections::BTreeSet;

use posewire_model::graph::{ActorId, FrequencySettings, Path};

use super::geometry::facing;
use super::state::Actor;
use super::visit::Visit;

impl Visit<'_> {
    /// `zone.choice`, `zone.period` and `zone.send`
    pub fn send_by_zone(&mut self, actors: &[&Actor], settings: &FrequencySettings) {
        let is_target = |id| self.connection.viewers.iter().any(|viewer| viewer.target == Some(id));
        let is_awake = |id| self.connection.links[&id].dormant_since.is_none();
        let ids = actors.iter().map(|actor| actor.is.actor);
        let mut near: Vec<ActorId> =
            ids.filter(|&id| is_awake(id) && !is_target(id) && !self.is_culled(id)).collect();
        near.sort_by(|&a, &b| self.nearest(a).0.total_cmp(&self.nearest(b).0));
        near.truncate(settings.max_nearest.unwrap_or(u32::MAX) as usize);
        let mut queue = BTreeSet::new();
        for id in near {
            let actor = &self.actors[&id];
            let (distance_squared, viewer) = self.nearest(id);
            let zones =
                if actor.settings.fast_bits > 0 { &settings.fast_zones } else { &settings.zones };
            let Some(zone) =
                zones.iter().find(|z| facing(&viewer, actor.cached_location()) <= z.max_dot)
            else {
                continue;
            };
            let link = self.connection.link(id);
            let [from, to] = zone.distance;
            let share = if link.cull_distance > 0.0 {
                distance_squared.sqrt() / link.cull_distance
            } else {
                0.0
            };
            let along = if share <= from { 0.0 } else { ((share - from) / (to - from)).min(1.0) };
            let period =
                |[near, far]: [u32; 2]| near + (f64::from(far - near) * along).ceil() as u32;
            link.fast_period = zone.fast_period.map_or(link.fast_period, period);
            link.period = period(zone.period);
            link.next_frame = link.last_sent.map_or(0, |last| last + link.period);
            let link = *link;
            self.keep_open(id, 0);
            if self.is_due(id) {
                queue.insert((link.next_frame, id, false));
            } else if zone.fast_period.is_some() {
                queue.insert((link.fast_next_frame, id, true));
            }
        }
        let mut bits = 0;
        for (_, id, is_fast) in queue {
            if bits <= i64::from(settings.budget) && !self.was_sent(id) {
                bits += if is_fast { self.send_fast(id) } else { self.send(id, Path::Direct) };
            }
        }
    }
}
