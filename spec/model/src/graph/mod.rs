//! The replication graph: which actors each connection is sent in each frame, and why.
//!
//! Build a [`Graph`] from a [`Setup`], change its world with [`Op`]s, and [`step`](Graph::step) it.
//! Distances are centimetres and times are frames. No input makes it panic, and the same operations
//! give the same frames on every machine.
//!
//! ```
//! use posewire_model::graph::*;
//!
//! let mut pawn = Class::new("Pawn", &["world"]);
//! pawn.settings.cull_distance = Some(15_000.0);
//! let mut setup = Setup::default();
//! setup.classes.push(pawn);
//! setup.nodes.push(NodeSetup::new("world", NodeKind::Grid(GridSettings::default())));
//!
//! let actor = ActorId(0);
//! let connection = ConnectionId(0);
//! let mut graph = Graph::new(&setup)?;
//! graph.apply(&Op::Connect(Client::new(connection)))?;
//! graph.set_viewers(connection, &[Viewer::at([0.0; 3])])?;
//! graph.apply(&Op::Spawn(Spawn::new(actor, "Pawn", [15_312.0, 0.0, 0.0])))?;
//!
//! let why = graph.step_and_explain(actor, connection)?;
//! assert!(why.reasons[0].text.starts_with("It is 312 cm beyond its cull distance"));
//! # Ok::<(), Error>(())
//! ```

mod channels;
mod classes;
mod connection;
mod error;
mod frame;
mod gather;
mod geometry;
mod ids;
mod link;
mod links;
mod node;
mod node_settings;
mod nodes;
mod offers;
mod op;
mod operations;
mod priority;
mod reason;
mod report;
mod send;
mod settings;
mod setup;
#[cfg(test)]
mod tests;
mod why;
mod world;

pub use connection::Connection;
pub use error::Error;
pub use frame::Graph;
pub use gather::Gather;
pub use geometry::{Vector, Viewer};
pub use ids::{ActorId, ConnectionId};
pub use link::{Channel, Link};
pub use node::Node;
pub use node_settings::{
    BucketSettings, DormancySettings, FrequencySettings, GridSettings, Threshold, Zone,
};
pub use nodes::{Cells, Grid};
pub use op::{Client, Dormancy, Op, Spawn};
pub use reason::{Explanation, Reason};
pub use report::{Close, CloseReason, Frame, Path, Sent, Turn, Work};
pub use settings::{ActorSettings, Changes, Settings};
pub use setup::{Class, NodeKind, NodeSetup, Placement, Setup};
pub use world::{Actor, Presence, World};
