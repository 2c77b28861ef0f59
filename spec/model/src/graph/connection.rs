//! The connection layer: what one connection knows of the actors that it has had to do with.

use rustc_hash::FxHashMap;

use super::{Actor, ActorId, Client, Vector, Viewer, World};

/// The state of an actor's channel on a connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// There is none.
    #[default]
    None,
    /// It is open.
    Open,
    /// It is open, and the actor becomes dormant at the end of this frame.
    Settling(u32),
    /// It is closed, and the acknowledgement comes at the end of this frame.
    Closing(u32),
}

impl Channel {
    /// Whether the actor can be sent on it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Settling(_))
    }
}

/// One actor on one connection.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[repr(align(64))]
pub struct Link {
    /// The actor.
    pub actor: ActorId,
    /// The connection's copy of its cull distance.
    pub cull_distance: f64,
    /// The connection's copy of its period.
    pub period: u32,
    /// The connection's copy of its fast period.
    pub fast_period: u32,
    /// Its channel.
    pub channel: Channel,
    /// The frame in which it was last sent in full.
    pub last_sent: Option<u32>,
    /// The first frame in which it is due again.
    pub next_frame: u32,
    /// The frame at whose end its channel times out. 0 is never.
    pub close_frame: u32,
    /// The frame at whose end it became dormant here, while it is.
    pub dormant_since: Option<u32>,
    /// Whether the client has a copy of it that the server sent.
    pub on_client: bool,
    pub(super) fast_next_frame: u32,
    pub(super) trickled: bool,
    pub(super) torn_off: bool,
    pub(super) destroyed: bool,
}

impl Link {
    pub(super) fn new(id: ActorId, actor: &Actor) -> Self {
        Self {
            actor: id,
            cull_distance: actor.settings.cull_distance,
            period: actor.settings.period,
            fast_period: actor.settings.fast_period,
            channel: Channel::None,
            last_sent: None,
            next_frame: 0,
            close_frame: 0,
            dormant_since: None,
            on_client: false,
            fast_next_frame: 0,
            trickled: false,
            torn_off: false,
            destroyed: false,
        }
    }

    /// `filter.due`
    pub(super) fn is_due(&self, actor: &Actor, frame: u32) -> bool {
        self.next_frame <= frame || actor.forced > self.last_sent
    }

    /// `filter.distance`
    pub(super) fn is_culled(&self, actor: &Actor, distance_squared: f64) -> bool {
        actor.settings.distance_scale > 0.0
            && self.cull_distance > 0.0
            && distance_squared > self.cull_distance * self.cull_distance
    }

    /// `channel.timeout`
    pub(super) fn keep_open(&mut self, actor: &Actor, world: &World) {
        let timeout = actor.settings.channel_timeout;
        if timeout > 0 {
            let until = world.frame + self.period + timeout + world.settings.channel_grace;
            self.close_frame = self.close_frame.max(until);
        }
    }
}

/// One client, as the server sees it.
pub struct Connection {
    pub(super) client: Client,
    pub(super) viewers: Vec<Viewer>,
    /// A link is made only once it would differ from a new one, so that memory follows what a
    /// connection has been near, and not the size of the world.
    pub(super) links: Vec<Link>,
    slots: FxHashMap<ActorId, u32>,
    /// The slots of the links that have a channel, open or closing.
    pub(super) channels: Vec<u32>,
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
            links: Vec::new(),
            slots: FxHashMap::default(),
            channels: Vec::new(),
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
        self.slots.get(&actor).map(|&slot| &self.links[slot as usize])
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
        let links = self.channels.iter().map(|&slot| &self.links[slot as usize]);
        links.filter(|link| link.channel.is_open()).map(|link| link.actor)
    }

    /// Whether it has an actor's level visible. The persistent level always is.
    pub fn sees_level(&self, level: Option<u32>) -> bool {
        level.is_none_or(|level| self.client.levels.contains(&level))
    }

    pub(super) fn is_viewer(&self, actor: ActorId) -> bool {
        self.viewers.iter().any(|viewer| viewer.owns(actor))
    }

    pub(super) fn link_mut(&mut self, actor: ActorId) -> Option<&mut Link> {
        self.slots.get(&actor).map(|&slot| &mut self.links[slot as usize])
    }

    pub(super) fn link_or_new(&self, actor: ActorId, world: &World) -> Link {
        self.link(actor).copied().unwrap_or_else(|| Link::new(actor, world.at(actor)))
    }

    /// The index of an actor's link, which is made if need be.
    #[inline]
    pub(super) fn slot(&mut self, actor: ActorId, world: &World) -> usize {
        *self.slots.entry(actor).or_insert_with(|| {
            self.links.push(Link::new(actor, world.at(actor)));
            self.links.len() as u32 - 1
        }) as usize
    }

    pub(super) fn touch(&mut self, actor: ActorId, world: &World) -> &mut Link {
        let slot = self.slot(actor, world);
        &mut self.links[slot]
    }
}
