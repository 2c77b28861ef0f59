//! `zone.choice`, `zone.period` and `zone.send`

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::graph::error::within;
use crate::graph::geometry::{distance_squared, facing};
use crate::graph::ids::ActorSet;
use crate::graph::{ActorId, Connection, Error, Gather, Node, Reason, Viewer, World};
use crate::limits::{PERIOD, SCALE};

/// The settings of a dynamic spatial frequency node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FrequencySettings {
    /// The zones of actors that have no fast shared data.
    pub zones: Vec<Zone>,
    /// The zones of actors that have.
    pub fast_zones: Vec<Zone>,
    /// Bits a frame for each connection.
    pub budget: u32,
    /// Only this many of the nearest actors are considered.
    pub max_nearest: Option<u32>,
}

/// Periods for the actors in some directions from a viewer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    /// The greatest cosine that it takes. The engine calls this `MinDotProduct`.
    pub max_dot: f64,
    /// The shares of the cull distance at which the near and the far periods hold.
    pub distance: [f64; 2],
    /// The near and far periods.
    pub period: [u32; 2],
    /// The same on the fast shared path, if the zone uses it.
    pub fast_period: Option<[u32; 2]>,
}

impl Default for FrequencySettings {
    fn default() -> Self {
        let zone =
            |max_dot, period| Zone { max_dot, distance: [0.05, 0.1], period, fast_period: None };
        let ahead =
            |period, fast_period| Zone { max_dot: 1.0, distance: [0.1, 0.5], period, fast_period };
        Self {
            zones: vec![zone(0.0, [6, 30]), zone(0.71, [3, 6]), ahead([2, 6], None)],
            fast_zones: vec![
                zone(0.0, [30, 30]),
                zone(0.71, [30, 30]),
                ahead([6, 30], Some([2, 3])),
            ],
            budget: 2730,
            max_nearest: None,
        }
    }
}

impl FrequencySettings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        for zone in self.zones.iter().chain(&self.fast_zones) {
            within("max_dot", zone.max_dot, -1.0..=1.0)?;
            within("distance", zone.distance[0], 0.0..=SCALE)?;
            within("distance", zone.distance[1], zone.distance[0]..=SCALE)?;
            for [near, far] in zone.fast_period.into_iter().chain([zone.period]) {
                within("period", near, 1..=PERIOD).and(within("period", far, near..=PERIOD))?;
            }
        }
        Ok(())
    }
}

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
struct Sighting {
    actor: ActorId,
    distance_squared: f64,
    dot: f64,
}

impl SpatialFrequency {
    pub fn new(settings: Arc<FrequencySettings>) -> Self {
        Self { settings, actors: ActorSet::default() }
    }

    /// The actors that it considers, nearest first.
    fn sightings(&self, connection: &Connection, world: &World) -> Vec<Sighting> {
        let sight = |&id: &ActorId| {
            let (actor, link) = (world.at(id), connection.link_or_new(id, world));
            let away = |viewer: &Viewer| distance_squared(viewer.location, world.cached(id));
            let viewer = connection.viewers.iter().min_by(|a, b| away(a).total_cmp(&away(b)))?;
            let is_left_out = link.dormant_since.is_some()
                || link.is_culled(actor, away(viewer))
                || !connection.sees_level(actor.level)
                || connection.viewers.iter().any(|viewer| viewer.target == Some(id));
            let dot = || facing(viewer, world.cached(id));
            (!is_left_out).then(|| Sighting {
                actor: id,
                distance_squared: away(viewer),
                dot: dot(),
            })
        };
        let mut sightings: Vec<Sighting> = self.actors.iter().filter_map(sight).collect();
        sightings.sort_by(|a, b| a.distance_squared.total_cmp(&b.distance_squared));
        sightings
    }

    fn most(&self) -> usize {
        self.settings.max_nearest.map_or(usize::MAX, |most| most as usize)
    }

    fn zone(&self, sighting: &Sighting, world: &World) -> Option<&Zone> {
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
        let (world, connection) = (&*gather.sender.world, &mut *gather.sender.connection);
        let mut queue = Vec::new();
        for sighting in self.sightings(connection, world).iter().take(self.most()) {
            let Some(zone) = self.zone(sighting, world) else { continue };
            let (actor, link) =
                (world.at(sighting.actor), connection.links.touch(sighting.actor, world));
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
        for (_, actor, is_fast) in queue {
            bits += if is_fast { gather.sender.send_fast(actor) } else { gather.send(actor) };
            if bits > u64::from(self.settings.budget) {
                break;
            }
        }
    }

    fn explain(&self, actor: ActorId, connection: &Connection, world: &World) -> Option<Reason> {
        let sightings = self.sightings(connection, world);
        let place = sightings.iter().position(|sighting| sighting.actor == actor)?;
        if place >= self.most() {
            let text =
                format!("{place} actors are nearer, and only {} are considered.", self.most());
            return Some(
                Reason::new("not_nearest", "zone.choice", text).remedy("Raise `max_nearest`."),
            );
        }
        if self.zone(&sightings[place], world).is_none() {
            let dot = sightings[place].dot;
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
