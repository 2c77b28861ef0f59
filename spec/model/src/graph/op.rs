//! What can happen between two frames, as plain data.

use serde::{Deserialize, Serialize};

use super::{ActorId, Changes, ConnectionId, Vector, Viewer};

/// One change to the world or its connections. It takes effect in the next frame to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs)] // Each variant's line covers its fields.
pub enum Op {
    /// A client joins. It is skipped until it has a viewer.
    Connect(Client),
    /// A client leaves, and all that was kept for it is dropped.
    Disconnect { connection: ConnectionId },
    /// Replaces a connection's rate, delay, channel limit, team and visible levels.
    SetClient(Client),
    /// Replaces a connection's viewers.
    View { connection: ConnectionId, viewers: Vec<Viewer> },
    /// An actor enters the world.
    Spawn(Spawn),
    /// An actor moves.
    Move { actor: ActorId, location: Vector },
    /// An actor leaves the world.
    Destroy { actor: ActorId },
    /// An actor is sent once more where it has a channel, and then no longer.
    TearOff { actor: ActorId },
    /// An actor wants to be dormant.
    Sleep { actor: ActorId },
    /// An actor no longer wants to be dormant.
    Wake { actor: ActorId },
    /// A dormant actor is to be sent once more.
    Flush { actor: ActorId },
    /// `ForceNetUpdate`: an actor is due, whatever its period.
    Force { actor: ActorId },
    /// `dependent` is considered whenever `actor` is sent.
    AddDependent { actor: ActorId, dependent: ActorId },
    /// Undoes [`AddDependent`](Self::AddDependent).
    RemoveDependent { actor: ActorId, dependent: ActorId },
    /// Changes an actor's owner. Nodes do not notice until it is rerouted.
    SetOwner { actor: ActorId, owner: Option<ConnectionId> },
    /// Changes an actor's team.
    SetTeam { actor: ActorId, team: Option<u32> },
    /// Takes an actor out of its nodes and adds it again, with its present owner, location and
    /// cull distance.
    Reroute { actor: ActorId },
    /// Changes a class, for actors that are spawned later.
    SetClass { class: String, settings: Changes },
    /// Changes an actor's own settings, and not the connections' copies.
    SetActor { actor: ActorId, settings: Changes },
    /// Changes one connection's copy of an actor's cull distance and periods.
    SetLink { actor: ActorId, connection: ConnectionId, settings: Changes },
}

/// A connection's own settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Client {
    /// Its id.
    pub connection: ConnectionId,
    /// Its main budget. 0 is unlimited.
    pub bytes_per_second: u32,
    /// Frames until what is sent is acknowledged.
    pub ack_delay: u32,
    /// The most actor channels that it can have, closing ones included.
    pub max_channels: u32,
    /// Its team.
    pub team: Option<u32>,
    /// The streaming levels that it has made visible.
    pub levels: Vec<u32>,
}

impl Default for Client {
    fn default() -> Self {
        Self::new(ConnectionId(0))
    }
}

impl Client {
    /// A connection with the default settings.
    pub fn new(connection: ConnectionId) -> Self {
        Self {
            connection,
            bytes_per_second: 100_000,
            ack_delay: 3,
            max_channels: 32_767,
            team: None,
            levels: Vec::new(),
        }
    }
}

/// A new actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Spawn {
    /// Its id.
    pub actor: ActorId,
    /// The name of its class.
    pub class: String,
    /// Where it is.
    #[serde(default)]
    pub location: Vector,
    /// Whether it wants to be dormant.
    #[serde(default)]
    pub dormancy: Dormancy,
    /// Whether it was placed in the map, so that clients have it without being sent it.
    #[serde(default)]
    pub in_map: bool,
    /// Its streaming level, unless it is in the persistent one.
    pub level: Option<u32>,
    /// The connection whose per-connection nodes it is routed to.
    pub owner: Option<ConnectionId>,
    /// Its team.
    pub team: Option<u32>,
    /// Where it differs from its class.
    #[serde(default)]
    pub settings: Changes,
}

impl Spawn {
    /// An awake actor with its class's settings.
    pub fn new(actor: ActorId, class: &str, location: Vector) -> Self {
        Self {
            actor,
            class: class.to_owned(),
            location,
            dormancy: Dormancy::Awake,
            in_map: false,
            level: None,
            owner: None,
            team: None,
            settings: Changes::default(),
        }
    }
}

/// How an actor starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Dormancy {
    /// `DORM_Awake`.
    #[default]
    Awake,
    /// `DORM_DormantAll`: sent once to each connection.
    Dormant,
    /// `DORM_Initial`: the same, but one placed in the map is not sent until it is flushed.
    Initial,
}
