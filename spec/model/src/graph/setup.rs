//! A graph's classes and nodes, as plain data.

use serde::{Deserialize, Serialize};

use super::error::within;
use super::{
    BucketSettings, Changes, DormancySettings, Error, FrequencySettings, GridSettings, Settings,
};
use crate::limits::{ACTORS, DISTANCE};

/// All that is fixed before the first frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    /// What holds for every actor and connection.
    pub settings: Settings,
    /// A parent comes before its children.
    pub classes: Vec<Class>,
    /// Global nodes are gathered in this order, and then those of the connection.
    pub nodes: Vec<NodeSetup>,
}

/// A kind of actor. What it leaves out comes from its parent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Class {
    /// What actors and other classes call it.
    pub name: String,
    /// The class that it inherits from.
    pub parent: Option<String>,
    /// The nodes that its actors are added to.
    pub route: Option<Vec<String>>,
    /// How a grid files its actors. Dynamic by default.
    pub placement: Option<Placement>,
    /// Whether an actor below a grid's bias moves the bias, as by default, or is clamped.
    pub rebuilds_grid: Option<bool>,
    /// Where it differs from its parent.
    pub settings: Changes,
}

impl Class {
    /// A class with no parent, whose actors go to these nodes.
    pub fn new(name: &str, route: &[&str]) -> Self {
        let route = Some(route.iter().map(|&node| node.to_owned()).collect());
        Self { name: name.to_owned(), route, ..Self::default() }
    }
}

/// The three routes into a grid (`grid.routes`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Placement {
    /// Filed once, where it was added.
    Static,
    /// Filed again in every frame.
    #[default]
    Dynamic,
    /// Static while it wants to be dormant, and otherwise dynamic.
    Dormancy,
}

/// One node of the graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NodeSetup {
    /// What routes call it.
    pub name: String,
    /// Whether each connection has a node of its own, which holds the actors that it owns.
    #[serde(default)]
    pub per_connection: bool,
    /// What it does.
    #[serde(flatten)]
    pub kind: NodeKind,
}

impl NodeSetup {
    /// A global node.
    pub fn new(name: &str, kind: NodeKind) -> Self {
        Self { name: name.to_owned(), per_connection: false, kind }
    }

    /// Whether each connection has its own, as is always so for [`NodeKind::Viewer`].
    pub fn is_per_connection(&self) -> bool {
        self.per_connection || matches!(self.kind, NodeKind::Viewer {})
    }
}

/// The nodes that the specification defines. Every connection also has a tear-off node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum NodeKind {
    /// `ActorList`: all of its actors, in every frame.
    List {},
    /// `ActorListFrequencyBuckets`: a share of its actors in each frame.
    Buckets(BucketSettings),
    /// `DynamicSpatialFrequency`: near actors in view most often.
    SpatialFrequency(FrequencySettings),
    /// `DormancyNode`, with a `ConnectionDormancyNode` for each connection.
    Dormancy(DormancySettings),
    /// One `GridCell`, with no geometry. Only the settings of a cell's parts apply.
    Cell(GridSettings),
    /// `GridSpatialization2D`.
    Grid(GridSettings),
    /// `AlwaysRelevant`: its own actors, and those of some classes wherever they are routed.
    AlwaysRelevant {
        /// Classes, each with its descendants.
        #[serde(default)]
        classes: Vec<String>,
    },
    /// `AlwaysRelevant_ForConnection`: what the connection owns, and its viewers' own actors.
    Viewer {},
    /// The actors of the connection's team.
    Team {
        /// Whether they are culled by distance all the same.
        #[serde(default)]
        culled: bool,
    },
    /// The actors within a cone ahead of a viewer.
    Frustum {
        /// The cosine of half the cone's angle.
        #[serde(default = "half")]
        min_dot: f64,
        /// The distance within which direction does not matter.
        #[serde(default)]
        near: f64,
    },
    /// `PlayerStateFrequencyLimiter`: a few of its actors in each frame.
    Limiter {
        /// How many.
        #[serde(default = "two")]
        per_frame: u32,
    },
}

fn half() -> f64 {
    0.5
}

fn two() -> u32 {
    2
}

impl NodeKind {
    /// Refuses a number that is outside its range.
    pub fn check(&self) -> Result<(), Error> {
        match self {
            Self::Buckets(settings) => settings.check(),
            Self::SpatialFrequency(settings) => settings.check(),
            Self::Cell(settings) | Self::Grid(settings) => settings.check(),
            Self::Frustum { min_dot, near } => {
                within("min_dot", *min_dot, -1.0..=1.0).and(within("near", *near, 0.0..=DISTANCE))
            }
            Self::Limiter { per_frame } => within("per_frame", *per_frame, 1..=ACTORS),
            _ => Ok(()),
        }
    }
}
