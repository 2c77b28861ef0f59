//! What the twin knows of each actor, of each connection, and of each pair of them.

use std::collections::{BTreeMap, BTreeSet};

use posewire_model::graph::{
    ActorId, ActorSettings, Channel, Class, Client, Placement, Presence, Spawn, Vector, Viewer,
};

pub(super) struct Actor {
    /// Its class, location, level, owner and team.
    pub is: Spawn,
    /// Its class and that one's ancestors.
    pub lineage: Vec<Class>,
    pub settings: ActorSettings,
    pub presence: Presence,
    pub wants_dormancy: bool,
    pub pinned_at: Option<Vector>,
    pub forced: Option<u32>,
    pub dependents: Vec<ActorId>,
}

#[derive(Default)]
pub(super) struct Connection {
    pub client: Client,
    pub viewers: Vec<Viewer>,
    pub links: BTreeMap<ActorId, Link>,
    pub debt: i64,
    pub notices: BTreeSet<ActorId>,
    pub parked: BTreeSet<ActorId>,
    pub parked_at: Vec<Viewer>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub cull_distance: f64,
    pub period: u32,
    pub fast_period: u32,
    pub channel: Channel,
    pub last_sent: Option<u32>,
    pub next_frame: u32,
    pub fast_next_frame: u32,
    pub close_frame: u32,
    pub dormant_since: Option<u32>,
    pub trickled: bool,
    pub on_client: bool,
}

impl Actor {
    pub fn cached_location(&self) -> Vector {
        self.pinned_at.unwrap_or(self.is.location)
    }

    pub fn placement(&self) -> Placement {
        self.lineage.iter().find_map(|class| class.placement).unwrap_or_default()
    }

    pub fn new_link(&self) -> Link {
        let ActorSettings { cull_distance, period, fast_period, .. } = self.settings;
        Link { cull_distance, period, fast_period, ..Link::default() }
    }
}

impl Connection {
    pub fn link(&mut self, actor: ActorId) -> &mut Link {
        self.links.get_mut(&actor).expect("a link for every actor")
    }

    pub fn sees(&self, actor: &Actor) -> bool {
        actor.is.level.is_none_or(|level| self.client.levels.contains(&level))
    }
}
