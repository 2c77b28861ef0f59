//! Reads `[[events]]`.

use std::ops::Range;

use posewire_model::graph::{ActorId, Changes, Op, Vector};
use serde::Deserialize;

use super::connections::{Cameras, ClientChanges};
use super::engine_names::{self, translate};
use super::error::Error;
use super::fields::Fields;
use super::names::Names;
use super::setup::changes;

pub(super) struct Event {
    pub line: Option<usize>,
    frame: u32,
    every: Option<u32>,
    until: u32,
    /// How many of the group it happens to, chosen at random each time.
    pub pick: Option<u32>,
    pub action: Action,
}

pub(super) enum Action {
    Actors(Range<u32>, ToActor),
    Connections(Range<u32>, ToConnection),
    Once(Op),
}

pub(super) enum ToActor {
    Simple(fn(ActorId) -> Op),
    Move { location: Option<Vector>, velocity: Option<Vector> },
    Set { settings: Changes, layer: Layer, connections: Range<u32> },
    SetOwner(Range<u32>),
    SetTeam(Option<u32>),
    Dependent { dependents: Range<u32>, is_added: bool },
}

pub(super) enum ToConnection {
    Connect,
    Disconnect,
    View(Cameras),
    Set(ClientChanges),
}

/// Which copies of an actor's settings a change reaches.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Layer {
    Actor,
    Connection,
    /// Both, and the grid is told.
    All,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Destroy,
    TearOff,
    Sleep,
    Wake,
    Flush,
    Force,
    Reroute,
    Move,
    Set,
    SetOwner,
    SetTeam,
    AddDependent,
    RemoveDependent,
    SetClass,
    Connect,
    Disconnect,
    View,
    SetConnection,
}

impl Event {
    pub fn read(mut fields: Fields<'_>, names: &mut Names) -> Result<Self, Error> {
        translate(&mut fields, &[engine_names::ACTOR, engine_names::CONNECTION].concat())?;
        Ok(Self {
            line: fields.line(),
            frame: fields.need("frame")?,
            every: fields.number("every", 1..=u32::MAX)?,
            until: fields.take("until")?.unwrap_or(u32::MAX),
            pick: fields.take("pick")?,
            action: action(&mut fields, names)?,
        })
    }

    pub fn happens_in(&self, frame: u32) -> bool {
        let repeats = |every| {
            (self.frame..=self.until).contains(&frame) && (frame - self.frame).is_multiple_of(every)
        };
        self.every.map_or(frame == self.frame, repeats)
    }
}

fn action(fields: &mut Fields<'_>, names: &mut Names) -> Result<Action, Error> {
    let simple = |op: fn(ActorId) -> Op| ToActor::Simple(op);
    let change = match fields.need("do")? {
        Verb::Destroy => simple(|actor| Op::Destroy { actor }),
        Verb::TearOff => simple(|actor| Op::TearOff { actor }),
        Verb::Sleep => simple(|actor| Op::Sleep { actor }),
        Verb::Wake => simple(|actor| Op::Wake { actor }),
        Verb::Flush => simple(|actor| Op::Flush { actor }),
        Verb::Force => simple(|actor| Op::Force { actor }),
        Verb::Reroute => simple(|actor| Op::Reroute { actor }),
        Verb::Move => ToActor::Move {
            location: fields.vector("location")?,
            velocity: fields.vector("velocity")?,
        },
        Verb::SetOwner => {
            ToActor::SetOwner(names.connections.take(fields, "owner")?.unwrap_or(0..0))
        }
        Verb::SetTeam => ToActor::SetTeam(names.word(fields, "team")?),
        verb @ (Verb::AddDependent | Verb::RemoveDependent) => ToActor::Dependent {
            dependents: names.actors.need(fields, "dependent")?,
            is_added: matches!(verb, Verb::AddDependent),
        },
        Verb::Set => return set(fields, names),
        Verb::SetClass => {
            return Ok(Action::Once(Op::SetClass {
                class: names.class(fields)?,
                settings: changes(fields)?,
            }));
        }
        Verb::Connect => return to_connections(ToConnection::Connect, fields, names),
        Verb::Disconnect => return to_connections(ToConnection::Disconnect, fields, names),
        Verb::View => {
            return to_connections(
                ToConnection::View(Cameras::read(fields, names)?),
                fields,
                names,
            );
        }
        Verb::SetConnection => {
            return to_connections(
                ToConnection::Set(ClientChanges::read(fields, names)?),
                fields,
                names,
            );
        }
    };
    let actors = names.actors.need(fields, "actor")?;
    fields.finish()?;
    Ok(Action::Actors(actors, change))
}

fn to_connections(
    change: ToConnection,
    fields: &mut Fields<'_>,
    names: &Names,
) -> Result<Action, Error> {
    let connections = names.connections.need(fields, "connection")?;
    fields.finish()?;
    Ok(Action::Connections(connections, change))
}

fn set(fields: &mut Fields<'_>, names: &Names) -> Result<Action, Error> {
    let actors = names.actors.need(fields, "actor")?;
    let named = names.connections.take(fields, "connection")?;
    let layer = fields.take("layer")?.unwrap_or(if named.is_some() {
        Layer::Connection
    } else {
        Layer::All
    });
    let settings = changes(fields)?;
    let connections = named.unwrap_or(0..names.connections.len());
    let mut others = settings;
    others.cull_distance = None;
    others.period = None;
    others.frequency = None;
    others.fast_period = None;
    if layer == Layer::Connection && others != Changes::default() {
        let why = "a connection has its own `cull_distance`, `period` and `fast_period`, and nothing else";
        return Err(fields.error("", why));
    }
    Ok(Action::Actors(actors, ToActor::Set { settings, layer, connections }))
}
