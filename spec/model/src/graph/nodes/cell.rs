//! `node.cell`

use std::sync::Arc;

use super::buckets::Buckets;
use super::dormancy::Dormancy;
use super::frequency::SpatialFrequency;
use super::list::List;
use crate::graph::{
    ActorId, BucketSettings, Connection, ConnectionId, DormancySettings, FrequencySettings, Gather,
    GridSettings, Node, Placement, Reason, World,
};

/// The three parts of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Still,
    Moving,
    Sleeping,
}

impl Part {
    pub fn of(actor: ActorId, world: &World) -> Self {
        match (world.placement(actor), world.at(actor).wants_dormancy) {
            (Placement::Static | Placement::Dormancy, true) => Self::Sleeping,
            (Placement::Static, false) => Self::Still,
            _ => Self::Moving,
        }
    }
}

/// What all the cells of a grid share.
pub(super) struct CellTemplate {
    buckets: Arc<BucketSettings>,
    spatial_frequency: Option<Arc<FrequencySettings>>,
    dormancy: DormancySettings,
}

impl CellTemplate {
    pub fn new(settings: &GridSettings) -> Self {
        Self {
            buckets: Arc::new(settings.moving.clone()),
            spatial_frequency: settings.spatial_frequency.clone().map(Arc::new),
            dormancy: settings.dormancy,
        }
    }

    pub fn cell(&self) -> Cell {
        let moving = match &self.spatial_frequency {
            Some(settings) => Moving::Zones(SpatialFrequency::new(Arc::clone(settings))),
            None => Moving::Buckets(Buckets::new(Arc::clone(&self.buckets))),
        };
        Cell { still: List::default(), moving, sleeping: Dormancy::new(self.dormancy) }
    }
}

enum Moving {
    Buckets(Buckets),
    Zones(SpatialFrequency),
}

pub(super) struct Cell {
    still: List,
    moving: Moving,
    sleeping: Dormancy,
}

impl Cell {
    pub fn part(&mut self, part: Part) -> &mut dyn Node {
        match (part, &mut self.moving) {
            (Part::Still, _) => &mut self.still,
            (Part::Sleeping, _) => &mut self.sleeping,
            (Part::Moving, Moving::Buckets(buckets)) => buckets,
            (Part::Moving, Moving::Zones(zones)) => zones,
        }
    }

    pub fn actors(&self) -> Vec<ActorId> {
        let mut actors: Vec<ActorId> = match &self.moving {
            Moving::Buckets(buckets) => buckets.actors().collect(),
            Moving::Zones(zones) => zones.actors.to_vec(),
        };
        actors.extend(self.still.actors().chain(self.sleeping.actors.iter().copied()));
        actors.sort_unstable();
        actors
    }
}

impl Node for Cell {
    fn add(&mut self, actor: ActorId, world: &mut World) {
        self.part(Part::of(actor, world)).add(actor, world);
    }

    fn remove(&mut self, actor: ActorId, world: &mut World) {
        for part in [Part::Still, Part::Moving, Part::Sleeping] {
            self.part(part).remove(actor, world);
        }
    }

    fn dormancy_changed(&mut self, actor: ActorId, world: &mut World) {
        if world.placement(actor) != Placement::Dynamic {
            self.remove(actor, world);
            self.add(actor, world);
        }
    }

    fn flushed(&mut self, _: ActorId, _: &World) {
        self.sleeping.invalidate();
    }

    fn disconnected(&mut self, connection: ConnectionId) {
        self.sleeping.disconnected(connection);
    }

    fn gather(&mut self, gather: &mut Gather<'_>) {
        self.still.gather(gather);
        self.part(Part::Moving).gather(gather);
        self.sleeping.gather(gather);
    }

    fn explain(&self, actor: ActorId, connection: &Connection, world: &World) -> Option<Reason> {
        match &self.moving {
            Moving::Buckets(buckets) => buckets.explain(actor, connection, world),
            Moving::Zones(zones) => zones.explain(actor, connection, world),
        }
    }
}
