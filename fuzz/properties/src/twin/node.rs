//! What each node offers.

use std::collections::{BTreeMap, BTreeSet};

use posewire_model::graph::{
    ActorId, Cells, ConnectionId, GridSettings, NodeKind, Placement, Presence, Vector, Viewer,
};

use super::geometry::{distance_squared, facing};
use super::state::Actor;
use super::visit::Visit;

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

impl Node {
    pub fn new(kind: &NodeKind) -> Self {
        let mut settings = GridSettings::default();
        match kind.clone() {
            NodeKind::Grid(own) | NodeKind::Cell(own) => settings = own,
            NodeKind::Buckets(own) => settings.moving = own,
            NodeKind::SpatialFrequency(own) => settings.spatial_frequency = Some(own),
            NodeKind::Dormancy(own) => settings.dormancy = own,
            _ => {}
        }
        Self {
            kind: kind.clone(),
            next_bias: settings.bias,
            settings,
            members: BTreeMap::new(),
            buckets: BTreeMap::new(),
            gathers: BTreeMap::new(),
        }
    }

    pub fn has(&self, actor: ActorId) -> bool {
        self.members.contains_key(&actor)
    }

    pub fn add(&mut self, actor: ActorId, reach: f64) {
        self.members.insert(actor, (reach, BTreeSet::new()));
    }

    /// A grid keeps an actor that does not move where it was filed.
    pub fn refile(&mut self, actor: &mut Actor) {
        if self.is_grid() {
            actor.pinned_at = (self.part(actor) != Part::Moving).then(|| actor.cached_location());
        }
        self.file(actor);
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
        let id = actor.is.actor;
        let location = actor.cached_location();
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

    pub fn remove(&mut self, actor: ActorId) {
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
            self.settings.bias = self.next_bias;
            self.buckets.clear();
            self.gathers.clear();
            self.members.values_mut().for_each(|(_, cells)| cells.clear());
            members.iter().for_each(|actor| self.file(actor));
        }
    }

    pub fn gather(&mut self, visit: &mut Visit<'_>) {
        let actors = visit.actors;
        let connection = &*visit.connection;
        let members = || self.members.keys().map(|id| &actors[id]);
        let active = || actors.values().filter(|actor| actor.presence == Presence::Active);
        let mut offered: Vec<&Actor> = Vec::new();
        let mut unculled: Vec<&Actor> = Vec::new();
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
            let buckets = self.buckets.get(&cell).map_or(&[][..], Vec::as_slice);
            let settings = &self.settings.moving;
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
                link.trickled = true;
                may_trickle = false;
            }
            if link.trickled { &mut visit.unculled } else { &mut visit.offered }
                .insert(actor.is.actor);
        }
        *gathers += 1;
        *last_gather = Some(visit.frame);
    }
}
