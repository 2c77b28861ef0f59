//! The nodes of the specification.

mod always_relevant;
mod buckets;
mod cell;
mod cells;
mod custom;
mod dormancy;
mod frequency;
mod grid;
mod list;
mod per_connection;
mod waiting;

pub use cells::Cells;
pub use grid::Grid;
pub(super) use per_connection::TearOff;

use std::sync::Arc;

use super::classes::Classes;
use super::{Error, Node, NodeKind, NodeSetup};
use always_relevant::{AlwaysRelevant, ForConnection};
use per_connection::PerConnection;

pub(super) fn build(setup: &NodeSetup, classes: &Classes) -> Result<Box<dyn Node>, Error> {
    setup.kind.check()?;
    let listed = match &setup.kind {
        NodeKind::AlwaysRelevant { classes: names } => classes_below(names, classes)?,
        _ => Vec::new(),
    };
    let kind = setup.kind.clone();
    let make = move || one(&kind, &listed);
    Ok(if setup.is_per_connection() { Box::new(PerConnection::new(make)) } else { make() })
}

fn classes_below(names: &[String], classes: &Classes) -> Result<Vec<usize>, Error> {
    let roots = names.iter().map(|name| classes.find(name)).collect::<Result<Vec<_>, _>>()?;
    let is_below = |&class: &usize| classes.lineage(class).any(|above| roots.contains(&above));
    Ok((0..classes.entries.len()).filter(is_below).collect())
}

fn one(kind: &NodeKind, classes: &[usize]) -> Box<dyn Node> {
    match *kind {
        NodeKind::List {} => Box::new(list::List::default()),
        NodeKind::Buckets(ref settings) => {
            Box::new(buckets::Buckets::new(Arc::new(settings.clone())))
        }
        NodeKind::SpatialFrequency(ref settings) => {
            Box::new(frequency::SpatialFrequency::new(Arc::new(settings.clone())))
        }
        NodeKind::Dormancy(settings) => Box::new(dormancy::Dormancy::new(settings)),
        NodeKind::Cell(ref settings) => Box::new(cell::CellTemplate::new(settings).cell()),
        NodeKind::Grid(ref settings) => Box::new(Grid::new(settings)),
        NodeKind::AlwaysRelevant { .. } => Box::new(AlwaysRelevant::new(classes.to_vec())),
        NodeKind::Viewer {} => Box::new(ForConnection::default()),
        NodeKind::Team { culled } => Box::new(custom::Team::new(culled)),
        NodeKind::Frustum { min_dot, near } => Box::new(custom::Frustum::new(min_dot, near)),
        NodeKind::Limiter { per_frame } => Box::new(custom::Limiter::new(per_frame)),
    }
}
