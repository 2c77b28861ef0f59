//! What each node offers.

use std::collections::{BTreeMap, BTreeSet};

use super::frame::Visit;
use super::{Actor, Twin};
use crate::graph::geometry::{distance_squared, facing};
use crate::graph::{
    ActorId, Cells, ConnectionId, FrequencySettings, GridSettings, NodeKind, Path, Placement,
    Presence, Vector, Viewer,
};

type Cell = [u32; 2];

/// A node that is not a grid is a grid of one cell.
pub(super) struct Node {
    kind: NodeKind,
    settings: GridSettings,
    next_bias: [f64; 2],
    /// Its actors, each with the cull distance that it was added with, and the cells in whose
    /// buckets it is.
    members: BTreeMap<ActorId, (f64, BTreeSet<Cell>)>,
    buckets: BTreeMap<Cell, Vec<BTreeSet<ActorId>>>,
    /// How often a connection has gathered a cell, and when it last did.
    gathers: BTreeMap<(Cell, ConnectionId), (u32, Option<u32>)>,
}

#[derive(PartialEq)]
enum Part {
    Still,
    Moving,
    Sleeping,
}

impl Twin {
    pub(super) fn node(&mut self, index: usize, owner: Option<ConnectionId>) -> &mut Node {
        self.nodes.entry((index, owner)).or_insert_with(|| Node::new(&self.setup.nodes[index].kind))
    }

    /// Takes an actor out of every node, and if it is active, routes it (`layer.route`).
    pub(super) fn set_presence(&mut self, id: ActorId, presence: Presence) {
        self.nodes.values_mut().for_each(|node| node.remove(id));
        let actor = self.actor(id);
        (actor.presence, actor.pinned_at) = (presence, None);
        let route = actor.lineage.iter().find_map(|class| class.route.clone()).unwrap_or_default();
        let (owner, reach) = (actor.is.owner, actor.settings.cull_distance);
        for index in (0..self.setup.nodes.len()).filter(|_| presence == Presence::Active) {
            let is_owned = self.setup.nodes[index].is_per_connection();
            if route.contains(&self.setup.nodes[index].name) && (owner.is_some() || !is_owned) {
                self.node(index, owner.filter(|_| is_owned))
                    .members
                    .insert(id, (reach, BTreeSet::new()));
            }
        }
        self.refile(id);
    }

    /// After an actor was added, or has fallen asleep or woken.
    pub(super) fn refile(&mut self, id: ActorId) {
        let actor = self.actors.get_mut(&id).expect("an actor");
        for node in self.nodes.values_mut().filter(|node| node.members.contains_key(&id)) {
            if node.is_grid() {
                actor.pinned_at =
                    (node.part(actor) != Part::Moving).then(|| actor.cached_location());
            }
            node.file(actor);
        }
    }
}

impl Node {
    fn new(kind: &NodeKind) -> Self {
        let mut settings = GridSettings::default();
        match kind.clone() {
            NodeKind::Grid(own) | NodeKind::Cell(own) => settings = own,
            NodeKind::Buckets(own) => settings.moving = own,
            NodeKind::SpatialFrequency(own) => settings.spatial_frequency = Some(own),
            NodeKind::Dormancy(own) => settings.dormancy = own,
            _ => {}
        }
        let (members, buckets, gathers) = Default::default();
        Self { kind: kind.clone(), next_bias: settings.bias, settings, members, buckets, gathers }
    }

    fn is_grid(&self) -> bool {
        matches!(self.kind, NodeKind::Grid(_))
    }

    /// `node.cell` and `grid.routes`
    fn part(&self, actor: &Actor) -> Part {
        match (&self.kind, actor.placement(), actor.wants_dormancy) {
            (NodeKind::Grid(_) | NodeKind::Cell(_), Placement::Static, false) => Part::Still,
            (
                NodeKind::Grid(_) | NodeKind::Cell(_),
                Placement::Static | Placement::Dormancy,
                true,
            ) => Part::Sleeping,
            (
                NodeKind::Grid(_)
                | NodeKind::Cell(_)
                | NodeKind::Buckets(_)
                | NodeKind::SpatialFrequency(_),
                ..,
            ) => Part::Moving,
            (NodeKind::Dormancy(_), ..) => Part::Sleeping,
            _ => Part::Still,
        }
    }

    /// `grid.cells`
    fn cells(&self, location: Vector, reach: f64) -> Cells {
        let GridSettings { bias, cell_size, far_corner, .. } = self.settings;
        let index = |axis: usize, shift: f64| {
            let at = far_corner
                .map_or(location[axis], |far| location[axis].clamp(bias[axis], far[axis]));
            if self.is_grid() { ((at - bias[axis] + shift) / cell_size).max(0.0) as u32 } else { 0 }
        };
        Cells {
            first: [index(0, -reach), index(1, -reach)],
            last: [index(0, reach), index(1, reach)],
        }
    }

    fn file(&mut self, actor: &Actor) {
        let (id, location) = (actor.is.actor, actor.cached_location());
        let rebuilds = actor.lineage.iter().find_map(|class| class.rebuilds_grid).unwrap_or(true);
        for (bias, at) in self.next_bias.iter_mut().zip(location) {
            if at < *bias
                && rebuilds
                && matches!(self.kind, NodeKind::Grid(GridSettings { far_corner: None, .. }))
            {
                *bias = at - self.settings.cell_size / 2.0;
            }
        }
        let is_bucketed = self.part(actor) == Part::Moving && actor.is.level.is_none();
        let cells = is_bucketed.then(|| self.cells(location, self.members[&id].0).each());
        self.set_buckets(id, cells.into_iter().flatten().collect());
    }

    /// `node.buckets` and `node.thresholds`
    fn set_buckets(&mut self, actor: ActorId, new: BTreeSet<Cell>) {
        let Some((_, old)) = self.members.get_mut(&actor) else { return };
        let settings = &self.settings.moving;
        for &cell in old.symmetric_difference(&new) {
            let buckets = self
                .buckets
                .entry(cell)
                .or_insert(vec![BTreeSet::new(); settings.buckets as usize]);
            if !buckets.iter_mut().any(|bucket| bucket.remove(&actor)) {
                buckets
                    .iter_mut()
                    .min_by_key(|bucket| bucket.len())
                    .expect("a bucket")
                    .insert(actor);
            }
            let all: BTreeSet<ActorId> = buckets.iter().flatten().copied().collect();
            let threshold = settings.thresholds.iter().find(|t| all.len() <= t.max_actors as usize);
            if let Some(count) =
                threshold.map(|t| t.buckets as usize).filter(|&n| n != buckets.len())
            {
                *buckets = (0..count)
                    .map(|n| all.iter().copied().skip(n).step_by(count).collect())
                    .collect();
            }
        }
        *old = new;
    }

    fn remove(&mut self, actor: ActorId) {
        self.set_buckets(actor, BTreeSet::new());
        self.members.remove(&actor);
    }

    pub fn forget(&mut self, connection: ConnectionId) {
        self.gathers.retain(|&(_, other), _| other != connection);
    }

    /// `grid.refile` and `grid.rebuild`
    pub fn prepare(&mut self, actors: &BTreeMap<ActorId, Actor>) {
        let members: Vec<&Actor> = self.members.keys().map(|id| &actors[id]).collect();
        members.iter().for_each(|actor| self.file(actor));
        if self.settings.bias != self.next_bias {
            (self.settings.bias, self.buckets, self.gathers) =
                (self.next_bias, BTreeMap::new(), BTreeMap::new());
            self.members.values_mut().for_each(|(_, cells)| cells.clear());
            members.iter().for_each(|actor| self.file(actor));
        }
    }

    pub fn gather(&mut self, visit: &mut Visit<'_>) {
        let (actors, connection) = (visit.actors, &*visit.connection);
        let members = || self.members.keys().map(|id| &actors[id]);
        let active = || actors.values().filter(|actor| actor.presence == Presence::Active);
        let (mut offered, mut unculled): (Vec<&Actor>, Vec<&Actor>) = (Vec::new(), Vec::new());
        match self.kind {
            NodeKind::List {} => offered.extend(members()),
            NodeKind::AlwaysRelevant { ref classes } => {
                let is_listed = |actor: &&Actor| {
                    actor.lineage.iter().any(|class| classes.contains(&class.name))
                };
                offered.extend(members().chain(active().filter(is_listed)));
            }
            NodeKind::Viewer {} => {
                offered.extend(members());
                let own = active().map(|actor| actor.is.actor);
                visit.unculled.extend(
                    own.filter(|&id| connection.viewers.iter().any(|viewer| viewer.owns(id))),
                );
            }
            NodeKind::Team { culled } => {
                let mates = members()
                    .filter(|a| a.is.team.is_some() && a.is.team == connection.client.team);
                if culled { offered.extend(mates) } else { unculled.extend(mates) }
            }
            NodeKind::Frustum { min_dot, near } => {
                let sees = |v: &Viewer, at| {
                    distance_squared(v.location, at) <= near * near || facing(v, at) >= min_dot
                };
                offered.extend(
                    members().filter(|a| {
                        connection.viewers.iter().any(|v| sees(v, a.cached_location()))
                    }),
                );
            }
            NodeKind::Limiter { per_frame } => {
                let groups = (self.members.len() as u32).div_ceil(per_frame);
                offered.extend(
                    (0..)
                        .zip(members())
                        .filter(|(n, _)| n / per_frame == visit.frame % groups)
                        .map(|(_, a)| a),
                );
            }
            _ => {
                let is_low = |v: &&Viewer| {
                    !self.is_grid() || self.settings.max_z.is_none_or(|z| v.location[2] <= z)
                };
                let cells: Vec<Cell> = connection
                    .viewers
                    .iter()
                    .filter(is_low)
                    .map(|v| self.cells(v.location, 0.0).first)
                    .collect();
                let first_times = (0..cells.len()).filter(|&n| !cells[..n].contains(&cells[n]));
                return first_times.for_each(|n| self.gather_cell(cells[n], visit));
            }
        }
        visit
            .offered
            .extend(offered.into_iter().filter(|a| connection.sees(a)).map(|a| a.is.actor));
        visit
            .unculled
            .extend(unculled.into_iter().filter(|a| connection.sees(a)).map(|a| a.is.actor));
    }

    fn gather_cell(&mut self, cell: Cell, visit: &mut Visit<'_>) {
        let members = self.members.iter().map(|(id, &(reach, _))| (&visit.actors[id], reach));
        let is_here = |&(actor, reach): &(&Actor, f64)| {
            self.cells(actor.cached_location(), reach).contains(cell)
                && visit.connection.sees(actor)
        };
        let here: Vec<&Actor> = members.filter(is_here).map(|(actor, _)| actor).collect();
        let [still, moving, sleeping] = [Part::Still, Part::Moving, Part::Sleeping].map(|part| {
            here.iter().copied().filter(|actor| self.part(actor) == part).collect::<Vec<_>>()
        });
        visit.offered.extend(still.iter().map(|actor| actor.is.actor));

        if let Some(settings) = &self.settings.spatial_frequency {
            visit.send_by_zone(&moving, settings);
        } else {
            visit.offered.extend(
                moving.iter().filter(|actor| actor.is.level.is_some()).map(|actor| actor.is.actor),
            );
            let (buckets, settings) =
                (self.buckets.get(&cell).map_or(&[][..], Vec::as_slice), &self.settings.moving);
            for (index, bucket) in buckets.iter().enumerate() {
                if index == visit.frame as usize % buckets.len() {
                    visit.offered.extend(bucket);
                } else if settings.fast_path && visit.frame.is_multiple_of(settings.fast_modulo) {
                    visit.fast.extend(bucket);
                }
            }
        }

        // `node.dormancy` and `dormancy.trickle`
        let (gathers, last_gather) =
            self.gathers.entry((cell, visit.connection.client.connection)).or_default();
        let mut may_trickle =
            self.settings.dormancy.trickle && *gathers >= self.settings.dormancy.trickle_after;
        for actor in sleeping.iter().rev() {
            let link = visit.connection.link(actor.is.actor);
            if link.dormant_since.is_some() {
                may_trickle &= link.dormant_since < *last_gather;
                continue;
            }
            if may_trickle && !link.trickled && link.cull_distance > 0.0 && actor.wants_dormancy {
                (link.trickled, may_trickle) = (true, false);
            }
            if link.trickled { &mut visit.unculled } else { &mut visit.offered }
                .insert(actor.is.actor);
        }
        (*gathers, *last_gather) = (*gathers + 1, Some(visit.frame));
    }
}

impl Visit<'_> {
    /// `zone.choice`, `zone.period` and `zone.send`
    fn send_by_zone(&mut self, actors: &[&Actor], settings: &FrequencySettings) {
        let is_target = |id| self.connection.viewers.iter().any(|viewer| viewer.target == Some(id));
        let is_awake = |id| self.connection.links[&id].dormant_since.is_none();
        let ids = actors.iter().map(|actor| actor.is.actor);
        let mut near: Vec<ActorId> =
            ids.filter(|&id| is_awake(id) && !is_target(id) && !self.is_culled(id)).collect();
        near.sort_by(|&a, &b| self.nearest(a).0.total_cmp(&self.nearest(b).0));
        near.truncate(settings.max_nearest.unwrap_or(u32::MAX) as usize);
        let mut queue = BTreeSet::new();
        for id in near {
            let (actor, (distance_squared, viewer)) = (&self.actors[&id], self.nearest(id));
            let zones =
                if actor.settings.fast_bits > 0 { &settings.fast_zones } else { &settings.zones };
            let Some(zone) =
                zones.iter().find(|z| facing(&viewer, actor.cached_location()) <= z.max_dot)
            else {
                continue;
            };
            let (link, [from, to]) = (self.connection.link(id), zone.distance);
            let share = if link.cull_distance > 0.0 {
                distance_squared.sqrt() / link.cull_distance
            } else {
                0.0
            };
            let along = if share <= from { 0.0 } else { ((share - from) / (to - from)).min(1.0) };
            let period =
                |[near, far]: [u32; 2]| near + (f64::from(far - near) * along).ceil() as u32;
            (link.period, link.fast_period) =
                (period(zone.period), zone.fast_period.map_or(link.fast_period, period));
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
