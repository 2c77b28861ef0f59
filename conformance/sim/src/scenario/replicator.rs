//! Puts the sync message's actor into a scenario, or takes it out.

use posewire_model::graph::{ActorId, Class, NodeKind, NodeSetup, Spawn};

use super::actors::{Group, Member};
use super::motion::{Body, Motion};
use super::{Error, Scenario};
use crate::limits::SCENARIO_ACTORS;

/// An update that holds a count of 0 (`cadence.off-turn`), less its bunch header.
const EMPTY_UPDATE_BITS: u32 = 43;

impl Scenario {
    /// Readies the scenario for a simulation, and gives its replicator if it is to have one.
    pub(crate) fn simulated(&mut self, has_replicator: bool) -> Result<Option<ActorId>, Error> {
        for group in &mut self.groups {
            let is_unwanted = !has_replicator && group.spawn.class == self.sync.class;
            group.is_left_out = group.is_graph_only || is_unwanted;
        }
        has_replicator.then(|| self.replicator()).transpose()
    }

    /// The scenario's own replicator. What it does not declare is added: an actor, and a class that
    /// is always relevant and considered in every frame.
    fn replicator(&mut self) -> Result<ActorId, Error> {
        let name = self.sync.class.as_str();
        let is_own = |group: &&Group| {
            group.spawn.class == name && !group.ids.is_empty() && !group.is_left_out
        };
        if let Some(group) = self.groups.iter().find(is_own) {
            return Ok(ActorId(group.ids.start));
        }
        if self.setup.classes.iter().all(|class| class.name != name) {
            let mut class = Class::new(name, &[name]);
            class.settings.bits = Some(EMPTY_UPDATE_BITS);
            self.setup.classes.push(class);
            self.setup.nodes.push(NodeSetup::new(name, NodeKind::List {}));
        }
        let ids = self.names.actors.add(name, 1, SCENARIO_ACTORS).map_err(Error::new)?;
        let actor = ActorId(ids.start);
        let body = Body { location: [0.0; 3], heading: [1.0, 0.0], motion: Motion::Still };
        let mut group = Group::new(ids, Spawn::new(actor, name, [0.0; 3]));
        group.members.push(Member::new(0, body));
        self.groups.push(group);
        Ok(actor)
    }
}
