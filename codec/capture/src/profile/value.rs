//! A finished profile.

use std::net::SocketAddr;
use std::ops::{Index, IndexMut};

use serde::Serialize;

use super::paths::Track;
use super::timeline::Timeline;

/// With less steady play than this, in seconds, rates are taken over the whole capture.
const LEAST_STEADY_SECONDS: f64 = 1.0;

/// Where the bits of a capture went.
#[derive(Debug, Serialize)]
pub struct Profile {
    /// How many clients there were.
    pub clients: u64,
    /// The time for which they were connected, added up.
    pub seconds: Phases<f64>,
    /// What the server sent and what clients sent, if they sent anything.
    pub directions: Vec<Row>,
    /// The largest first.
    pub waste: Vec<Waste>,
    /// The largest few of steady play, and then of the join burst.
    pub largest: Vec<LargePacket>,
    /// The limits that changed the result.
    pub notes: Vec<String>,
    /// The filters that chose its rows, as the user wrote them. Only like can be compared with like.
    pub filters: String,
    pub(super) timeline: Timeline,
    pub(super) tracks: Vec<Track>,
}

/// A part of a connection's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// From the handshake until the server has sent the world.
    Join,
    /// The rest.
    Steady,
}

/// One value for each [`Phase`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct Phases<T> {
    pub join: T,
    pub steady: T,
}

/// A node of the tree. Only a row with no children has bits of its own.
#[derive(Debug, Serialize)]
pub struct Row {
    /// It is in brackets if it is our word, and not the game's.
    pub name: String,
    /// What it stands for.
    pub kind: Kind,
    /// For a class or a subobject, each bunch that holds any of it counts once.
    pub amounts: Phases<Amount>,
    /// The part of its bits whose name is a guess.
    pub guessed_bits: u64,
    /// The largest first.
    pub children: Vec<Row>,
    /// For a direction's child, its bits in each bucket of the timeline.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) series: Vec<u64>,
}

/// What a [`Row`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Kind {
    Direction,
    Class,
    Subobject,
    Property,
    Call,
    Array,
    /// The game's bits, which nothing names.
    Unnamed,
    /// The protocol's bits.
    Overhead,
}

/// Some things of one kind, and their size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Amount {
    /// Of all together.
    pub bits: u64,
    /// How many there were.
    pub count: u64,
    /// The bits of the largest.
    pub largest: u64,
}

/// Bits that the capture shows were not needed.
#[derive(Debug, Serialize)]
pub struct Waste {
    /// Why not.
    pub kind: WasteKind,
    /// The row that holds them, below the server's.
    pub path: Vec<String>,
    /// How many could be saved.
    pub bits: u64,
    /// How many values or openings that is.
    pub count: u64,
    /// The evidence, in words.
    pub reason: String,
}

/// The kinds of [`Waste`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WasteKind {
    /// A value that the client already had.
    Unchanged,
    /// A float that an integer would hold.
    WholeFloat,
    /// An actor whose channel keeps opening and closing.
    Reopened,
}

/// One of the largest datagrams.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LargePacket {
    /// Its number, as `explain --packet` takes it.
    pub packet: u64,
    /// In seconds since the capture began.
    pub time: Option<f64>,
    /// The client's address.
    pub connection: SocketAddr,
    /// `server` or `client`.
    pub from: &'static str,
    /// When it was sent.
    pub phase: Phase,
    /// Of its UDP payload.
    pub bytes: usize,
}

pub(crate) fn sender(from_server: bool) -> &'static str {
    if from_server { "server" } else { "client" }
}

impl Profile {
    /// Of both directions.
    pub fn bits(&self) -> u64 {
        self.directions.iter().map(|row| row.total().bits).sum()
    }

    /// A row's bits a second for one client: in steady play, unless there is too little of that.
    pub fn rate(&self, row: &Row) -> Option<f64> {
        self.seconds.rate(row.amounts.map(|it| it.bits), self.seconds.has_steady_play())
    }

    /// Calls `visit` with each leaf, its direction's name, and its path below that.
    pub fn for_each_leaf<'a>(&'a self, mut visit: impl FnMut(&'a str, &[&'a str], &'a Row)) {
        for direction in &self.directions {
            direction.walk(&mut Vec::new(), &mut |path, leaf| visit(&direction.name, path, leaf));
        }
    }
}

impl Row {
    /// Of both phases.
    pub fn total(&self) -> Amount {
        self.amounts.join.plus(self.amounts.steady)
    }

    fn walk<'a>(&'a self, path: &mut Vec<&'a str>, visit: &mut impl FnMut(&[&'a str], &'a Row)) {
        for child in &self.children {
            path.push(&child.name);
            if child.children.is_empty() {
                visit(path, child);
            }
            child.walk(path, visit);
            path.pop();
        }
    }
}

impl Amount {
    /// The bits of an average one.
    pub fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.bits as f64 / self.count as f64)
    }

    /// The two together.
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self {
            bits: self.bits + other.bits,
            count: self.count + other.count,
            largest: self.largest.max(other.largest),
        }
    }

    pub(crate) fn of_one(bits: usize) -> Self {
        Self { bits: bits as u64, count: 1, largest: bits as u64 }
    }
}

impl Phases<f64> {
    /// Whether these seconds hold enough steady play to take a rate from.
    pub fn has_steady_play(self) -> bool {
        self.steady >= LEAST_STEADY_SECONDS
    }

    pub(super) fn rate(self, bits: Phases<u64>, is_steady_only: bool) -> Option<f64> {
        let (bits, seconds) = match is_steady_only {
            true => (bits.steady as f64, self.steady),
            false => (bits.join as f64 + bits.steady as f64, self.join + self.steady),
        };
        (seconds > 0.0).then(|| bits / seconds)
    }
}

impl<T> Phases<T> {
    pub(super) fn map<U>(self, change: impl Fn(T) -> U) -> Phases<U> {
        Phases { join: change(self.join), steady: change(self.steady) }
    }
}

impl<T> Index<Phase> for Phases<T> {
    type Output = T;

    fn index(&self, phase: Phase) -> &T {
        match phase {
            Phase::Join => &self.join,
            Phase::Steady => &self.steady,
        }
    }
}

impl<T> IndexMut<Phase> for Phases<T> {
    fn index_mut(&mut self, phase: Phase) -> &mut T {
        match phase {
            Phase::Join => &mut self.join,
            Phase::Steady => &mut self.steady,
        }
    }
}
