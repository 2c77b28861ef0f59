//! What each event does to a run.

use std::ops::Range;

use posewire_model::graph::{ActorId, ConnectionId, Op};
use rand::seq::IndexedRandom;

use super::{Outcome, Run};
use crate::scenario::actors::group_of;
use crate::scenario::events::{Action, Event, Layer, ToActor, ToConnection};
use crate::scenario::motion::{Motion, unit};
use crate::scenario::names::partner;

impl Run<'_> {
    /// Those of a group that an event happens to. One that is named alone is never left out, so
    /// that the mistake is reported.
    fn chosen(
        &mut self,
        group: &Range<u32>,
        pick: Option<u32>,
        can: impl Fn(&Self, u32) -> bool,
    ) -> Vec<u32> {
        let is_alone = group.len() == 1 && pick.is_none();
        let able: Vec<u32> = group.clone().filter(|&id| is_alone || can(self, id)).collect();
        match pick {
            Some(count) => {
                able.choose_multiple(&mut self.random, count as usize).copied().collect()
            }
            None => able,
        }
    }

    pub(super) fn happen(&mut self, event: &Event) -> Outcome {
        match &event.action {
            Action::Once(op) => self.graph.apply(op),
            Action::Actors(group, change) => {
                let first =
                    group.clone().next().map(|id| group_of(&self.scenario.groups, ActorId(id)));
                let may_be_absent = first.is_some_and(|it| it.is_left_out || it.is_transient);
                let mut chosen =
                    self.chosen(group, event.pick, |run, id| run.is_alive(ActorId(id)));
                chosen.retain(|&id| !may_be_absent || self.is_alive(ActorId(id)));
                chosen.into_iter().try_for_each(|id| {
                    self.change_actor(ActorId(id), (id - group.start) as usize, change)
                })
            }
            Action::Connections(group, change) => {
                let is_joining = matches!(change, ToConnection::Connect);
                let can =
                    |run: &Self, id| run.graph.connection(ConnectionId(id)).is_none() == is_joining;
                let chosen = self.chosen(group, event.pick, can);
                chosen.into_iter().try_for_each(|id| {
                    self.change_seat(ConnectionId(id), (id - group.start) as usize, change)
                })
            }
        }
    }

    fn change_actor(&mut self, actor: ActorId, member: usize, change: &ToActor) -> Outcome {
        let op = match *change {
            ToActor::Simple(op) => op(actor),
            ToActor::SetOwner(ref owners) => {
                Op::SetOwner { actor, owner: partner(owners, member).map(ConnectionId) }
            }
            ToActor::SetTeam(team) => Op::SetTeam { actor, team },
            ToActor::Dependent { ref dependents, is_added } => {
                match partner(dependents, member).map(ActorId) {
                    Some(dependent) if is_added => Op::AddDependent { actor, dependent },
                    Some(dependent) => Op::RemoveDependent { actor, dependent },
                    None => return Ok(()),
                }
            }
            ToActor::Move { location, velocity } => {
                let body = &mut self.bodies[actor.index()];
                body.location = location.unwrap_or(body.location);
                if let Some(velocity @ [x, y, _]) = velocity {
                    body.motion = Motion::Straight(velocity);
                    body.heading = unit([x, y]).unwrap_or(body.heading);
                    self.moving.insert(actor);
                }
                Op::Move { actor, location: body.location }
            }
            ToActor::Set { settings, layer, ref connections } => {
                for connection in
                    connections.clone().map(ConnectionId).filter(|_| layer != Layer::Actor)
                {
                    if self.graph.connection(connection).is_some() {
                        self.graph.apply(&Op::SetLink { actor, connection, settings })?;
                    }
                }
                if layer != Layer::Connection {
                    self.graph.apply(&Op::SetActor { actor, settings })?;
                }
                if layer != Layer::All || settings.cull_distance.is_none() {
                    return Ok(());
                }
                Op::Reroute { actor }
            }
        };
        self.graph.apply(&op)?;
        self.note_change(actor)
    }

    fn change_seat(
        &mut self,
        connection: ConnectionId,
        member: usize,
        change: &ToConnection,
    ) -> Outcome {
        let plan = &mut self.connection_plans[connection.index()];
        match change {
            ToConnection::Connect => self.graph.apply(&Op::Connect(plan.client.clone())),
            ToConnection::Disconnect => self.graph.apply(&Op::Disconnect { connection }),
            ToConnection::View(cameras) => {
                plan.cameras = cameras.of(member);
                self.graph.set_viewers(connection, &[])
            }
            ToConnection::Set(changes) => {
                changes.apply(&mut plan.client);
                self.graph.apply(&Op::SetClient(plan.client.clone()))
            }
        }
    }
}
