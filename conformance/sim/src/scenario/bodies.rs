//! Reads when the members of a group spawn, where, and how they move.

use std::collections::BTreeMap;

use posewire_model::limits::{DISTANCE, SCALE};
use rand::Rng;
use rand_pcg::Pcg64;

use super::error::{Error, unknown};
use super::fields::Fields;
use super::motion::{Area, Body, Motion, Waypoint, heading, unit};
use crate::limits::{PATH_BYTES, SCENARIO_ACTORS, SCENARIO_FRAMES};

/// Gives the text of a file that a scenario names, or says why it cannot.
pub type ReadFile<'a> = dyn FnMut(&str) -> Result<String, String> + 'a;

/// What reading a group needs from the rest of the scenario.
pub(super) struct Stage<'a, 'f> {
    pub frames: u32,
    pub tick_rate: u32,
    pub random: Pcg64,
    /// The tables of `[paths]`, by name.
    pub paths: BTreeMap<String, String>,
    /// How much of them has been read.
    pub path_bytes: usize,
    pub read_file: &'a mut ReadFile<'f>,
}

/// One member's part in the scenario.
pub(super) struct Life {
    pub frame: u32,
    pub body: Body,
    pub destroyed_in: Option<u32>,
}

type Paths = Vec<Vec<Waypoint>>;

pub(super) fn read(fields: &mut Fields<'_>, stage: &mut Stage<'_, '_>) -> Result<Vec<Life>, Error> {
    let first_frame = fields.number("frame", 0..=SCENARIO_FRAMES)?.unwrap_or(0);
    if fields.has("count") && (fields.has("trace") || fields.has("paths")) {
        let why = "each path is one actor, so `count` cannot be set: add a group that wanders";
        return Err(fields.error("count", why));
    }
    if fields.has("until") && !fields.has("spawn_rate") {
        return Err(fields.error("until", "`until` needs `spawn_rate`"));
    }
    if let Some(file) = fields.take::<String>("trace")? {
        return traced(fields, &file, first_frame, stage);
    }
    if let Some(name) = fields.take::<String>("paths")? {
        return on_paths(fields, &name, first_frame, stage);
    }
    let frames = spawn_frames(fields, first_frame, stage)?;
    let start = Start::read(fields)?;
    let life = |frame| Life { frame, body: start.body(&mut stage.random), destroyed_in: None };
    Ok(frames.into_iter().map(life).collect())
}

fn spawn_frames(
    fields: &mut Fields<'_>,
    first: u32,
    stage: &Stage<'_, '_>,
) -> Result<Vec<u32>, Error> {
    let count = fields.number("count", 0..=SCENARIO_ACTORS)?;
    let Some(rate) = fields.number("spawn_rate", 0.0..=SCALE)? else {
        return Ok(vec![first; count.unwrap_or(1) as usize]);
    };
    let last = fields.number("until", 0..=SCENARIO_FRAMES)?.unwrap_or(u32::MAX);
    // With a count, those that the scenario is too short for still have their names.
    let last = last.min(if count.is_some() { SCENARIO_FRAMES } else { stage.frames - 1 });
    let wait = |member: u32| f64::from(member) * f64::from(stage.tick_rate) / rate;
    // A rounding error must not move a spawn to the frame before.
    let frame = |member| first.saturating_add((wait(member) + 1e-6) as u32);
    let most = if rate > 0.0 { count.unwrap_or(SCENARIO_ACTORS + 1) } else { 0 };
    let frames: Vec<u32> = (0..most).map(frame).take_while(|&frame| frame <= last).collect();
    if frames.len() > SCENARIO_ACTORS as usize {
        let why = format!("this rate spawns over the limit of {SCENARIO_ACTORS} actors");
        return Err(fields.error("spawn_rate", why));
    }
    Ok(frames)
}

/// How the members of a group start.
struct Start {
    location: Option<[f64; 3]>,
    area: Option<Area>,
    facing: Option<[f64; 2]>,
    motion: Motion,
}

impl Start {
    fn read(fields: &mut Fields<'_>) -> Result<Self, Error> {
        let location = fields.vector("location")?;
        let yaw = fields.number("yaw", -360.0..=360.0)?;
        let velocity = fields.vector("velocity")?;
        let wander = fields.number("wander", 0.0..=DISTANCE)?;
        let speed = fields.number("speed", 0.0..=DISTANCE)?;
        let area = area(fields.table("scatter")?)?;
        let motion = match (velocity, wander, speed) {
            (None, None, None) => Motion::Still,
            (Some(velocity), None, None) => Motion::Straight(velocity),
            (None, None, Some(speed)) => Motion::Ahead(speed),
            (None, Some(speed), None) => {
                let why = "`wander` needs `scatter`, the area to stay in";
                let area = area.ok_or_else(|| fields.error("wander", why))?;
                Motion::Wander { speed, area, turn: 0.0 }
            }
            _ => {
                let key = if wander.is_some() { "wander" } else { "speed" };
                return Err(fields.error(key, "give only one of `velocity`, `speed` and `wander`"));
            }
        };
        let facing = yaw.map(heading).or(velocity.and_then(|[x, y, _]| unit([x, y])));
        Ok(Self { location, area, facing, motion })
    }

    fn body(&self, random: &mut Pcg64) -> Body {
        let within =
            |[from, to]: Area| [0, 1, 2].map(|axis| random.random_range(from[axis]..=to[axis]));
        let scattered = self.area.map(within);
        let any_way =
            self.area.and_then(|_| unit([(); 2].map(|()| random.random_range(-1.0..1.0))));
        Body {
            location: self.location.or(scattered).unwrap_or_default(),
            heading: self.facing.or(any_way).unwrap_or([1.0, 0.0]),
            motion: self.motion.clone(),
        }
    }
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

/// The trace's first row is in `first_frame`.
fn traced(
    fields: &mut Fields<'_>,
    file: &str,
    first_frame: u32,
    stage: &mut Stage<'_, '_>,
) -> Result<Vec<Life>, Error> {
    let uid = fields.take("uid")?;
    let paths = (stage.read_file)(file).and_then(|text| waypoints(&text, uid, first_frame, true));
    let paths = paths.map_err(|why| fields.error("trace", format!("{file}: {why}")))?;
    Ok(paths.into_iter().map(|path| follower(path, Motion::Trace)).collect())
}

fn on_paths(
    fields: &mut Fields<'_>,
    name: &str,
    first_frame: u32,
    stage: &mut Stage<'_, '_>,
) -> Result<Vec<Life>, Error> {
    let uid = fields.take("uid")?;
    let recorded_until = fields.take("recorded_until")?.unwrap_or(u32::MAX);
    let missing = || unknown("table of paths", name, stage.paths.keys().map(String::as_str));
    let text = stage.paths.get(name).ok_or_else(|| fields.error("paths", missing()))?;
    stage.path_bytes += text.len();
    if stage.path_bytes > PATH_BYTES {
        let why = format!("the groups follow over the limit of {PATH_BYTES} bytes of paths");
        return Err(fields.error("paths", why));
    }
    let paths = waypoints(text, uid, first_frame, false);
    let paths = paths.map_err(|why| fields.error("paths", format!("paths.{name}: {why}")))?;
    let life = |path: Vec<Waypoint>| {
        let last = path[path.len() - 1].frame;
        let destroyed_in = (last - first_frame < recorded_until).then_some(last + 1);
        Life { destroyed_in, ..follower(path, Motion::Path) }
    };
    Ok(paths.into_iter().map(life).collect())
}

fn follower(path: Vec<Waypoint>, motion: fn(std::sync::Arc<[Waypoint]>) -> Motion) -> Life {
    let Waypoint { frame, location, yaw } = path[0];
    let body = Body { location, heading: heading(yaw), motion: motion(path.into()) };
    Life { frame, body, destroyed_in: None }
}

/// One path for each uid of a table, in order of uid. Its frames count from `first_frame`.
fn waypoints(
    text: &str,
    only: Option<u64>,
    first_frame: u32,
    starts_at_once: bool,
) -> Result<Paths, String> {
    let samples = posewire_input::csv::trace(text).map_err(|error| error.to_string())?;
    let start = samples.iter().map(|sample| sample.frame).min().filter(|_| starts_at_once);
    let mut paths: BTreeMap<u64, BTreeMap<u32, Waypoint>> = BTreeMap::new();
    for sample in samples.iter().filter(|sample| only.is_none_or(|uid| uid == sample.pose.uid)) {
        let pose = sample.pose;
        let frame = sample.frame - start.unwrap_or(0);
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
    Ok(paths.into_values().map(|path| path.into_values().collect()).collect())
}
