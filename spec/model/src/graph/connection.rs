//! The connection layer: what one connection knows of the actors that it has had to do with.

use super::links::Links;
use super::{ActorId, Client, Link, Vector, Viewer, World};

/// One client, as the server sees it.
pub struct Connection {
    pub(super) client: Client,
    pub(super) viewers: Vec<Viewer>,
    pub(super) links: Links,
    /// How many links have a channel, open or closing.
    pub(super) channels: u32,
    /// Bits sent beyond the budget so far. Below zero, it is credit.
    pub(super) debt: i64,
    /// The actors that became dormant at the end of its last turn.
    pub(super) newly_dormant: Vec<ActorId>,
    /// The trickles that started in this turn and the last, with their frames.
    pub(super) newly_trickled: Vec<(u32, ActorId)>,
    /// Goes up whenever its visible levels may have changed.
    pub(super) revision: u64,
    pub(super) notices: Vec<ActorId>,
    pub(super) parked_notices: Vec<ActorId>,
    /// Where the viewers were when parked notices were last looked at.
    pub(super) parked_at: Vec<Vector>,
}

impl Connection {
    pub(super) fn new(client: Client) -> Self {
        Self {
            client,
            viewers: Vec::new(),
            links: Links::default(),
            channels: 0,
            debt: 0,
            newly_dormant: Vec::new(),
            newly_trickled: Vec::new(),
            revision: 0,
            notices: Vec::new(),
            parked_notices: Vec::new(),
            parked_at: Vec::new(),
        }
    }

    /// Its settings.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Its cameras.
    pub fn viewers(&self) -> &[Viewer] {
        &self.viewers
    }

    /// Its record of an actor. It has none for most of those that it has never been sent.
    pub fn link(&self, actor: ActorId) -> Option<&Link> {
        self.links.get(actor)
    }

    /// All of its records, in no stated order.
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.links.iter()
    }

    /// Whether an actor has an open channel.
    pub fn is_open(&self, actor: ActorId) -> bool {
        self.link(actor).is_some_and(|link| link.channel.is_open())
    }

    /// The actors that have an open channel, in no stated order.
    pub fn open_channels(&self) -> impl Iterator<Item = ActorId> {
        self.links.busy.iter().filter(|link| link.channel.is_open()).map(|link| link.actor)
    }

    /// Whether it has an actor's level visible. The persistent level always is.
    pub fn sees_level(&self, level: Option<u32>) -> bool {
        level.is_none_or(|level| self.client.levels.contains(&level))
    }

    pub(super) fn link_or_new(&self, actor: ActorId, world: &World) -> Link {
        self.link(actor).copied().unwrap_or_else(|| Link::new(actor, world.at(actor)))
    }
}
