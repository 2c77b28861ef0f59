//! Why a setup or an operation was refused.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{ActorId, ConnectionId};
use crate::limits::{CELLS, LINKS};

/// A refusal. The graph is as it was before the call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is outside its range.
    #[error("`{setting}` must be {allowed}")]
    OutOfRange {
        /// The setting's name.
        setting: &'static str,
        /// What it may be.
        allowed: String,
    },
    /// No class has this name, or it is declared after a child of its own.
    #[error("there is no class `{0}`")]
    NoSuchClass(String),
    /// No node has this name.
    #[error("there is no node `{0}`")]
    NoSuchNode(String),
    /// Two classes, or two nodes, have this name.
    #[error("the name `{0}` is used twice")]
    NameTaken(String),
    /// The actor was never spawned, or is destroyed or torn off.
    #[error("actor {} is not in the world", .0.0)]
    NoSuchActor(ActorId),
    /// The connection is not connected.
    #[error("connection {} is not connected", .0.0)]
    NoSuchConnection(ConnectionId),
    /// An actor has had this id.
    #[error("actor {} has been spawned already", .0.0)]
    ActorTaken(ActorId),
    /// A connection has this id.
    #[error("connection {} is connected already", .0.0)]
    ConnectionTaken(ConnectionId),
    /// The grids have grown too large, and the graph takes no more changes.
    #[error("the grid is over the limit of {CELLS} cells: raise `cell_size`, or set `far_corner`")]
    TooManyCells,
    /// Connections know of too many actors. The last frame was cut short, and the graph takes no
    /// more changes.
    #[error(
        "the graph is over the limit of {LINKS} pairs of a connection and an actor in its range: \
         route actors to a grid with a `cull_distance`, or use fewer connections"
    )]
    TooManyLinks,
}

/// NaN is within no range.
pub(super) fn within<T: PartialOrd + Display>(
    setting: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(out_of_range(setting, range))
}

#[cold]
fn out_of_range<T: Display>(setting: &'static str, range: RangeInclusive<T>) -> Error {
    Error::OutOfRange { setting, allowed: format!("from {} to {}", range.start(), range.end()) }
}
