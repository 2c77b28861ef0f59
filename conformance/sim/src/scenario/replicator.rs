//! Puts the sync message's actor into a scenario.

use posewire_model::graph::{ActorId, Class, NodeKind, NodeSetup, Spawn};

use super::actors::{Group, Member};
use super::motion::{Body, Motion};
use super::{Error, Scenario};
use crate::limits::SCENARIO_ACTORS;

/// The class that the sync post gives it.
pub(crate) const REPLICATOR_CLASS: &str = "PlayerSyncInfoReplicator";

/// An update that holds a count of 0 (`cadence.off-turn`), less its bunch header.
const EMPTY_UPDATE_BITS: u32 = 43;

impl Scenario {
    /// The scenario's own replicator. What it does not declare is added: an actor, and a class that
    /// is always relevant and considered in every frame.
    pub(crate) fn replicator(&mut self) -> Result<ActorId, Error> {
        let is_own =
            |group: &&Group| group.spawn.class == REPLICATOR_CLASS && !group.ids.is_empty();
        if let Some(group) = self.groups.iter().find(is_own) {
            return Ok(ActorId(group.ids.start));
        }
        if self.setup.classes.iter().all(|class| class.name != REPLICATOR_CLASS) {
            let mut class = Class::new(REPLICATOR_CLASS, &[REPLICATOR_CLASS]);
            class.settings.bits = Some(EMPTY_UPDATE_BITS);
            self.setup.classes.push(class);
            self.setup.nodes.push(NodeSetup::new(REPLICATOR_CLASS, NodeKind::List {}));
        }
        let ids =
            self.names.actors.add(REPLICATOR_CLASS, 1, SCENARIO_ACTORS).map_err(Error::new)?;
        let actor = ActorId(ids.start);
        let body = Body { location: [0.0; 3], heading: [1.0, 0.0], motion: Motion::Still };
        let members = vec![Member { frame: 0, body, owner: None, team: None, parent: None }];
        let spawn = Spawn::new(actor, REPLICATOR_CLASS, [0.0; 3]);
        self.groups.push(Group { line: None, ids, spawn, members });
        Ok(actor)
    }
}
