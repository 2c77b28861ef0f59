//! What a frame decided.

use serde::{Deserialize, Serialize};

use super::{ActorId, ConnectionId};

/// One frame's decisions.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Its number. The first is 0.
    pub number: u32,
    /// One for each connection that has a viewer, in order of id.
    pub turns: Vec<Turn>,
    /// The actors whose pre-replication ran, each once, in the order in which it did.
    pub pre_replicated: Vec<ActorId>,
    /// What deciding took.
    pub work: Work,
}

impl Frame {
    /// What was decided for a connection, unless it was skipped.
    pub fn turn(&self, connection: ConnectionId) -> Option<&Turn> {
        let at = self.turns.binary_search_by_key(&connection, |turn| turn.connection);
        at.ok().map(|at| &self.turns[at])
    }
}

/// What was decided for one connection in one frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// The connection.
    pub connection: ConnectionId,
    /// What it was sent, in order.
    pub sent: Vec<Sent>,
    /// The actors that were left when the budget ran out, most urgent first.
    pub starved: Vec<ActorId>,
    /// The actors for which no channel was left.
    pub refused: Vec<ActorId>,
    /// The channels that closed, in order of actor.
    pub closed: Vec<Close>,
    /// The actors whose destruction it was told of without a channel, in order.
    pub notices: Vec<ActorId>,
}

impl Turn {
    /// A turn in which nothing has happened.
    #[doc(hidden)]
    pub fn new(connection: ConnectionId) -> Self {
        Self {
            connection,
            sent: Vec::new(),
            starved: Vec::new(),
            refused: Vec::new(),
            closed: Vec::new(),
            notices: Vec::new(),
        }
    }

    pub(super) fn reset(&mut self, connection: ConnectionId) {
        self.connection = connection;
        self.sent.clear();
        self.starved.clear();
        self.refused.clear();
        self.closed.clear();
        self.notices.clear();
    }
}

/// One actor, sent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sent {
    /// The actor.
    pub actor: ActorId,
    /// Its size. It is 0 while the actor only waits to become dormant.
    pub bits: u32,
    /// Whether this opened its channel.
    pub opened: bool,
    /// How it came to be sent.
    pub path: Path,
    /// Whether its size is 0 because the connection knew all of it.
    #[doc(hidden)]
    pub unchanged: bool,
}

impl Sent {
    /// A record, as another implementation would make it.
    #[doc(hidden)]
    pub fn new(actor: ActorId, bits: u32, opened: bool, path: Path) -> Self {
        Self { actor, bits, opened, path, unchanged: false }
    }
}

/// How an actor came to be sent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Path {
    /// From the sorted list, with this score.
    Scored(f64),
    /// Straight after this parent.
    Dependent(ActorId),
    /// By a node, while it was being gathered.
    Direct,
    /// On the fast shared path.
    Fast,
}

impl Path {
    /// The word for it in logs and vectors.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scored(_) => "scored",
            Self::Dependent(_) => "dependent",
            Self::Direct => "direct",
            Self::Fast => "fast",
        }
    }
}

/// One channel, closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Close {
    /// Its actor.
    pub actor: ActorId,
    /// Why.
    pub reason: CloseReason,
}

impl Close {
    /// A record, as another implementation would make it.
    #[doc(hidden)]
    pub fn new(actor: ActorId, reason: CloseReason) -> Self {
        Self { actor, reason }
    }
}

/// Why a channel closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CloseReason {
    /// The actor has not been relevant for a while. The client destroys it.
    Timeout,
    /// It became dormant. The client keeps it.
    Dormant,
    /// It was torn off. The client keeps it.
    TearOff,
    /// It is temporary. The client keeps it.
    Temporary,
    /// It was destroyed.
    Destroyed,
}

impl CloseReason {
    /// The word for it in logs and vectors.
    pub fn name(self) -> &'static str {
        match self {
            Self::Timeout => "timeout",
            Self::Dormant => "dormant",
            Self::TearOff => "tear_off",
            Self::Temporary => "temporary",
            Self::Destroyed => "destroyed",
        }
    }
}

/// Counts of work, over all connections. They describe a configuration's cost, and are not part of
/// the specification.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Entries that nodes returned.
    pub gathered: u64,
    /// Those of them that were out of range.
    pub culled: u64,
    /// Those that were scored and sorted.
    pub sorted: u64,
    /// Moving actors whose cells changed.
    pub refiled: u64,
    /// Grids that were built again.
    pub rebuilds: u64,
    /// Sends that were due when a spatial frequency node's own budget ran out.
    #[doc(hidden)]
    pub left_by_nodes: u64,
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, more: Self) {
        self.gathered += more.gathered;
        self.culled += more.culled;
        self.sorted += more.sorted;
        self.refiled += more.refiled;
        self.rebuilds += more.rebuilds;
        self.left_by_nodes += more.left_by_nodes;
    }
}
