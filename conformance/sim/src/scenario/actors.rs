//! Reads `[actors.NAME]`: one actor, or a group that is scattered or follows a trace.

use std::ops::Range;

use posewire_model::graph::{ActorId, ConnectionId, Graph, Op, Setup, Spawn};
use posewire_model::limits::DISTANCE;

use super::bodies::{self, Life, Stage};
use super::engine_names::{self, translate};
use super::error::Error;
use super::fields::Fields;
use super::motion::{Body, Motion};
use super::names::{Names, partner};
use super::setup::changes;
use super::traits::Traits;
use crate::limits::{GRID_ENTRIES, SCENARIO_ACTORS};

pub(super) struct Group {
    pub line: Option<usize>,
    pub ids: Range<u32>,
    /// What its members have in common.
    pub spawn: Spawn,
    pub traits: Traits,
    pub members: Vec<Member>,
    /// It stands for traffic that a simulation makes for itself.
    pub is_graph_only: bool,
    /// Its members come or go by themselves, so an event may find none.
    pub is_transient: bool,
    /// Its members never spawn.
    pub is_left_out: bool,
}

pub(super) struct Member {
    pub frame: u32,
    pub body: Body,
    pub destroyed_in: Option<u32>,
    pub owner: Option<ConnectionId>,
    pub team: Option<u32>,
    pub parent: Option<ActorId>,
    /// The actor at which it spawns.
    pub source: Option<ActorId>,
}

/// Keys that name connections or other actors, which can be looked up only once all are known.
pub(super) struct Relations<'a> {
    fields: Fields<'a>,
    owner: Option<String>,
    parent: Option<String>,
    source: Option<String>,
}

impl Group {
    pub fn new(ids: Range<u32>, spawn: Spawn) -> Self {
        Self {
            line: None,
            ids,
            spawn,
            traits: Traits::default(),
            members: Vec::new(),
            is_graph_only: false,
            is_transient: false,
            is_left_out: false,
        }
    }

    pub fn member(&self, actor: ActorId) -> &Member {
        &self.members[(actor.0 - self.ids.start) as usize]
    }
}

impl Member {
    pub fn new(frame: u32, body: Body) -> Self {
        Self {
            frame,
            body,
            destroyed_in: None,
            owner: None,
            team: None,
            parent: None,
            source: None,
        }
    }
}

fn index_of_group(groups: &[Group], actor: ActorId) -> usize {
    groups.partition_point(|group| group.ids.end <= actor.0)
}

pub(super) fn group_of(groups: &[Group], actor: ActorId) -> &Group {
    &groups[index_of_group(groups, actor)]
}

pub(super) fn member(groups: &mut [Group], actor: ActorId) -> &mut Member {
    let group = &mut groups[index_of_group(groups, actor)];
    &mut group.members[(actor.0 - group.ids.start) as usize]
}

pub(super) fn read<'a>(
    tables: Vec<(String, Fields<'a>)>,
    setup: &Setup,
    class_traits: &[Traits],
    names: &mut Names,
    stage: &mut Stage<'_, '_>,
) -> Result<(Vec<Group>, Vec<Relations<'a>>), Error> {
    let mut groups = Vec::new();
    let mut links = Vec::new();
    let mut entries = 0;
    let mut trial = Graph::new(setup).map_err(|error| Error::new(error.to_string()))?;
    for (name, mut fields) in tables {
        translate(&mut fields, engine_names::ACTOR)?;
        let class = names.class(&mut fields)?;
        let inherited = setup.classes.iter().zip(class_traits).find(|(it, _)| it.name == class);
        let traits = Traits::read(&mut fields, inherited.map(|it| *it.1).unwrap_or_default())?;
        let mut spawn = Spawn::new(ActorId(groups.len() as u32), &class, [0.0; 3]);
        spawn.dormancy = traits.dormancy.unwrap_or_default();
        spawn.in_map = fields.take("in_map")?.unwrap_or(false);
        spawn.level = names.word(&mut fields, "level")?;
        let team = names.word(&mut fields, "team")?;
        let team_size = fields.number("team_size", 1..=SCENARIO_ACTORS)?;
        let owner = fields.take("owner")?;
        let parent = fields.take("dependent_of")?;
        let source = fields.take("spawn_at")?;
        let is_graph_only = fields.take("graph_only")?.unwrap_or(false);
        let is_transient =
            fields.has("spawn_rate") || fields.has("paths") || traits.lifetime > Some(0.0);
        let lives = bodies::read(&mut fields, stage)?;
        spawn.settings = changes(&fields)?;

        let ids = names.actors.add(&name, lives.len() as u32, SCENARIO_ACTORS);
        let ids = ids.map_err(|why| fields.error("count", why))?;
        entries +=
            grid_entries(&mut trial, &spawn).map_err(|error| fields.refused(error))? * ids.len();
        if entries > GRID_ENTRIES {
            let why = format!(
                "the grid would hold over the limit of {GRID_ENTRIES} entries: use larger cells"
            );
            return Err(fields.error("count", why));
        }
        let frames_to_live = traits.frames_to_live(stage.tick_rate);
        let member = |(index, life): (u32, Life)| {
            let squad = team_size.map(|size| names.number(format!("{name}.{}", index / size)));
            let expires_in = frames_to_live.map(|frames| life.frame.saturating_add(frames));
            let destroyed_in = expires_in.into_iter().chain(life.destroyed_in).min();
            Member { team: squad.or(team), destroyed_in, ..Member::new(life.frame, life.body) }
        };
        let members = (0..).zip(lives).map(member).collect();
        let line = fields.line();
        groups.push(Group {
            line,
            traits,
            members,
            is_graph_only,
            is_transient,
            ..Group::new(ids, spawn)
        });
        links.push(Relations { fields, owner, parent, source });
    }
    Ok((groups, links))
}

/// Tries one actor of a group, to hear of a refusal now and to see how many cells it fills.
fn grid_entries(trial: &mut Graph, spawn: &Spawn) -> Result<usize, posewire_model::graph::Error> {
    let mut spawn = spawn.clone();
    spawn.in_map = false;
    spawn.location = [DISTANCE; 3];
    trial.apply(&Op::Spawn(spawn.clone()))?;
    let cells = trial.grids().filter_map(|grid| grid.cells_of(spawn.actor));
    let entries = cells.map(|cells| cells.each().count()).sum();
    trial.apply(&Op::Destroy { actor: spawn.actor })?;
    Ok(entries)
}

pub(super) fn link(
    links: Vec<Relations<'_>>,
    names: &Names,
    groups: &mut [Group],
) -> Result<(), Error> {
    for (Relations { fields, owner, parent, source }, group) in links.into_iter().zip(groups) {
        let owners = owner.map(|name| names.connections.find(&name)).transpose();
        let owners = owners.map_err(|why| fields.error("owner", why))?.unwrap_or(0..0);
        let actors = |key, name: Option<String>| match name {
            Some(name) => names.actors.find(&name).map_err(|why| fields.error(key, why)),
            None => Ok(0..0),
        };
        let parents = actors("dependent_of", parent)?;
        let sources = actors("spawn_at", source)?;
        if sources.clone().any(|id| group.ids.contains(&id)) {
            return Err(fields.error("spawn_at", "a group cannot spawn at its own members"));
        }
        let has_own_course = |member: &Member| {
            matches!(member.body.motion, Motion::Wander { .. } | Motion::Trace(_) | Motion::Path(_))
        };
        if !sources.is_empty() && group.members.iter().any(has_own_course) {
            let why = "`spawn_at` goes with `speed` or `velocity`, and with no other way of moving";
            return Err(fields.error("spawn_at", why));
        }
        for (index, member) in group.members.iter_mut().enumerate() {
            member.owner = partner(&owners, index).map(ConnectionId).or(member.owner);
            member.parent = partner(&parents, index).map(ActorId);
            member.source = partner(&sources, index).map(ActorId);
        }
    }
    Ok(())
}
