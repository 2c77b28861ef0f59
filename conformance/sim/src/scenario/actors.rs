//! Reads `[actors.NAME]`: one actor, or a group that is scattered or follows a trace.

use std::collections::BTreeMap;
use std::ops::Range;

use posewire_model::graph::{ActorId, ConnectionId, Graph, Op, Setup, Spawn};
use posewire_model::limits::DISTANCE;
use rand::Rng;
use rand_pcg::Pcg64;

use super::error::Error;
use super::fields::Fields;
use super::motion::{Area, Body, Motion, Waypoint, heading, unit};
use super::names::{Names, partner};
use super::setup::changes;
use crate::limits::{GRID_ENTRIES, SCENARIO_ACTORS, SCENARIO_FRAMES};

/// Gives the text of a file that a scenario names, or says why it cannot.
pub type ReadFile<'a> = dyn FnMut(&str) -> Result<String, String> + 'a;

pub(super) struct Group {
    pub line: Option<usize>,
    pub ids: Range<u32>,
    /// What its members have in common.
    pub spawn: Spawn,
    pub members: Vec<Member>,
}

pub(super) struct Member {
    pub frame: u32,
    pub body: Body,
    pub owner: Option<ConnectionId>,
    pub team: Option<u32>,
    pub parent: Option<ActorId>,
}

/// Keys that name connections or other actors, which can be looked up only once all are known.
pub(super) struct Relations<'a> {
    fields: Fields<'a>,
    owner: Option<String>,
    parent: Option<String>,
}

pub(super) fn member(groups: &mut [Group], actor: u32) -> &mut Member {
    let group = &mut groups[groups.partition_point(|group| group.ids.end <= actor)];
    &mut group.members[(actor - group.ids.start) as usize]
}

pub(super) fn read<'a>(
    tables: Vec<(String, Fields<'a>)>,
    setup: &Setup,
    names: &mut Names,
    random: &mut Pcg64,
    read_file: &mut ReadFile<'_>,
) -> Result<(Vec<Group>, Vec<Relations<'a>>), Error> {
    let (mut groups, mut links, mut entries) = (Vec::new(), Vec::new(), 0);
    let mut trial = Graph::new(setup).map_err(|error| Error::new(error.to_string()))?;
    for (name, mut fields) in tables {
        let mut spawn =
            Spawn::new(ActorId(groups.len() as u32), &names.class(&mut fields)?, [0.0; 3]);
        spawn.dormancy = fields.take("dormancy")?.unwrap_or_default();
        spawn.in_map = fields.take("in_map")?.unwrap_or(false);
        spawn.level = names.word(&mut fields, "level")?;
        let (team, team_size) =
            (names.word(&mut fields, "team")?, fields.number("team_size", 1..=SCENARIO_ACTORS)?);
        let (owner, parent) = (fields.take("owner")?, fields.take("dependent_of")?);
        let bodies = bodies(&mut fields, random, read_file)?;
        spawn.settings = changes(&fields)?;

        let ids = names.actors.add(&name, bodies.len() as u32, SCENARIO_ACTORS);
        let ids = ids.map_err(|why| fields.error("count", why))?;
        entries +=
            grid_entries(&mut trial, &spawn).map_err(|error| fields.refused(error))? * ids.len();
        if entries > GRID_ENTRIES {
            let why = format!(
                "the grid would hold over the limit of {GRID_ENTRIES} entries: use larger cells"
            );
            return Err(fields.error("count", why));
        }
        let members = (0..).zip(bodies).map(|(index, (frame, body)): (u32, _)| {
            let squad = team_size.map(|size| names.number(format!("{name}.{}", index / size)));
            Member { frame, body, owner: None, team: squad.or(team), parent: None }
        });
        groups.push(Group { line: fields.line(), ids, spawn, members: members.collect() });
        links.push(Relations { fields, owner, parent });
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
    for (Relations { fields, owner, parent }, group) in links.into_iter().zip(groups) {
        let owners = owner.map(|name| names.connections.find(&name)).transpose();
        let owners = owners.map_err(|why| fields.error("owner", why))?.unwrap_or(0..0);
        let parents = parent.map(|name| names.actors.find(&name)).transpose();
        let parents = parents.map_err(|why| fields.error("dependent_of", why))?.unwrap_or(0..0);
        for (index, member) in group.members.iter_mut().enumerate() {
            member.owner = partner(&owners, index).map(ConnectionId).or(member.owner);
            member.parent = partner(&parents, index).map(ActorId);
        }
    }
    Ok(())
}

/// Each member's first frame and body.
fn bodies(
    fields: &mut Fields<'_>,
    random: &mut Pcg64,
    read_file: &mut ReadFile<'_>,
) -> Result<Vec<(u32, Body)>, Error> {
    let first_frame = fields.number("frame", 0..=SCENARIO_FRAMES)?.unwrap_or(0);
    if let Some(file) = fields.take::<String>("trace")? {
        let uid = fields.take("uid")?;
        let traced = read_file(&file).and_then(|text| traced(&text, uid, first_frame));
        return traced.map_err(|why| fields.error("trace", format!("{file}: {why}")));
    }
    let count = fields.number("count", 0..=SCENARIO_ACTORS)?.unwrap_or(1);
    let (location, yaw) = (fields.vector("location")?, fields.number("yaw", -360.0..=360.0)?);
    let (velocity, speed) = (fields.vector("velocity")?, fields.number("wander", 0.0..=DISTANCE)?);
    let motion = match (velocity, speed, area(fields.table("scatter")?)?) {
        (Some(_), Some(_), _) => {
            return Err(fields.error("wander", "give `wander` or `velocity`, not both"));
        }
        (_, Some(_), None) => {
            return Err(fields.error("wander", "`wander` needs `scatter`, the area to stay in"));
        }
        (_, Some(speed), Some(area)) => (Motion::Wander { speed, area, turn: 0.0 }, Some(area)),
        (velocity, None, area) => (velocity.map_or(Motion::Still, Motion::Straight), area),
    };
    let (motion, area) = motion;
    let facing = yaw.map(heading).or(velocity.and_then(|[x, y, _]| unit([x, y])));
    let mut body = || {
        let scattered =
            area.map(|[from, to]| [0, 1, 2].map(|axis| random.random_range(from[axis]..=to[axis])));
        let any_way = area.and_then(|_| unit([(); 2].map(|()| random.random_range(-1.0..1.0))));
        let (location, heading) = (location.or(scattered), facing.or(any_way));
        Body {
            location: location.unwrap_or_default(),
            heading: heading.unwrap_or([1.0, 0.0]),
            motion: motion.clone(),
        }
    };
    Ok((0..count).map(|_| (first_frame, body())).collect())
}

fn area(mut fields: Fields<'_>) -> Result<Option<Area>, Error> {
    if fields.is_empty() {
        return Ok(None);
    }
    let corners = (fields.vector("from")?, fields.vector("to")?);
    fields.finish()?;
    let (Some(from), Some(to)) = corners else {
        return Err(fields.error("", "`scatter` needs two corners, `from` and `to`"));
    };
    Ok(Some([f64::min, f64::max].map(|pick| [0, 1, 2].map(|axis| pick(from[axis], to[axis])))))
}

/// One body for each uid of a trace, in order of uid. The trace starts in `first_frame`.
fn traced(text: &str, only: Option<u64>, first_frame: u32) -> Result<Vec<(u32, Body)>, String> {
    let samples = posewire_input::csv::trace(text).map_err(|error| error.to_string())?;
    let start = samples.iter().map(|sample| sample.frame).min().unwrap_or(0);
    let mut paths: BTreeMap<u64, BTreeMap<u32, Waypoint>> = BTreeMap::new();
    for sample in samples.iter().filter(|sample| only.is_none_or(|uid| uid == sample.pose.uid)) {
        let (pose, frame) = (sample.pose, sample.frame - start);
        let is_in_range =
            pose.location.iter().chain([&pose.yaw]).all(|number| number.abs() <= DISTANCE);
        if !is_in_range || frame > SCENARIO_FRAMES.into() {
            return Err(format!(
                "line {}: a number is past {DISTANCE}, or a frame past {SCENARIO_FRAMES}",
                pose.line
            ));
        }
        let waypoint =
            Waypoint { frame: first_frame + frame as u32, location: pose.location, yaw: pose.yaw };
        if paths.entry(pose.uid).or_default().insert(waypoint.frame, waypoint).is_some() {
            return Err(format!("line {}: uid {} has two rows for one frame", pose.line, pose.uid));
        }
    }
    if paths.is_empty() {
        return Err(
            only.map_or("it has no rows".to_owned(), |uid| format!("it has no rows for uid {uid}"))
        );
    }
    let body = |path: BTreeMap<u32, Waypoint>| {
        let path: Vec<Waypoint> = path.into_values().collect();
        let Waypoint { frame, location, yaw } = path[0];
        (frame, Body { location, heading: heading(yaw), motion: Motion::Trace(path.into()) })
    };
    Ok(paths.into_values().map(body).collect())
}
