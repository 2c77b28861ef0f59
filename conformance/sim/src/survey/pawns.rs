//! Which of a capture's actors are pawns, and their movement as a trace.

use std::collections::BTreeMap;

use posewire_capture::render::is_class;
use posewire_input::csv::{PlayerRow, TraceRow};

use super::actor::{Actor, ClassName, Span};
use super::gather::{Survey, SurveyError};
use crate::limits::MOST_TRACE_POSES;
use crate::playback::Recording;

/// What to call the class of channels that opened before the capture began.
pub(crate) const UNNAMED: &str = "Unnamed";

/// Some of a capture's actors, as a trace.
pub struct Pawns {
    /// Each UID in it is an actor's network id, if its opening was seen.
    pub recording: Recording,
    /// The classes that were taken.
    pub taken: Vec<String>,
    /// The others that move.
    pub left_out: Vec<String>,
}

pub(crate) fn shown(class: &ClassName) -> &str {
    class.as_deref().unwrap_or(UNNAMED)
}

impl Survey {
    /// The classes that move, the likeliest to be the players' pawns first: one that clients call,
    /// and then the one with the most movement.
    pub(crate) fn moving_classes(&self) -> Vec<&ClassName> {
        let mut classes = BTreeMap::<&ClassName, (bool, u64)>::new();
        for actor in &self.actors {
            let (is_called, movements) = classes.entry(&actor.class).or_default();
            *is_called |= actor.is_called;
            *movements += actor.movements;
        }
        let mut moving: Vec<_> = classes.into_iter().filter(|(_, (_, count))| *count > 0).collect();
        moving.sort_by_key(|&(_, likelihood)| std::cmp::Reverse(likelihood));
        moving.into_iter().map(|(class, _)| class).collect()
    }

    /// The actors of the classes that are named, or of the likeliest class. Frame 0 is the first
    /// sighting.
    pub fn pawns(&self, wanted: &[String], tick_rate: f64) -> Result<Pawns, SurveyError> {
        let moving = self.moving_classes();
        let names = |classes: &[&ClassName]| -> Vec<String> {
            classes.iter().map(|class| shown(class).to_owned()).collect()
        };
        let matches = |name: &str, class: &ClassName| is_class(name, Some(shown(class)));
        let Some(&likeliest) = moving.first() else {
            let why = "no actor's movement was found; `posewire inspect` shows what is there";
            return Err(SurveyError(why.to_owned()));
        };
        if let Some(name) = wanted.iter().find(|name| !moving.iter().any(|it| matches(name, it))) {
            let known = names(&moving).join(", ");
            return Err(SurveyError(format!("no class `{name}` moves; these do: {known}")));
        }
        let (taken, left_out): (Vec<_>, Vec<_>) = moving.into_iter().partition(|&class| {
            wanted.iter().any(|name| matches(name, class))
                || (wanted.is_empty() && class == likeliest)
        });
        let actors = self.actors.iter().filter(|it| it.movements > 0 && taken.contains(&&it.class));
        let rows = self.rows(&actors.collect::<Vec<_>>(), tick_rate)?;
        let recording = Recording::new(rows).map_err(|error| SurveyError(error.to_string()))?;
        Ok(Pawns { recording, taken: names(&taken), left_out: names(&left_out) })
    }

    fn rows(&self, actors: &[&Actor], tick_rate: f64) -> Result<Vec<TraceRow>, SurveyError> {
        let sightings = actors.iter().filter_map(|actor| actor.track.sightings().next());
        let origin = sightings.map(|it| it.seconds).fold(f64::INFINITY, f64::min).max(self.span[0]);
        let frame = |seconds: f64| ((seconds - origin) * tick_rate).round() as u64;
        if (frame(self.span[1]) + 1).saturating_mul(actors.len() as u64) > MOST_TRACE_POSES {
            return Err(SurveyError(format!(
                "its frames times its {} pawns are over the limit of {MOST_TRACE_POSES} poses; \
                 take a part of it, with --from and --to",
                actors.len()
            )));
        }
        let mut poses = BTreeMap::new();
        // Network ids of spawned actors are even, so these stand apart from them.
        for (actor, spare_id) in actors.iter().zip((1..).step_by(2)) {
            let uid = actor.id.unwrap_or(spare_id);
            for [from, to] in actor.lives().into_iter().filter_map(|life| self.seen(actor, life)) {
                for frame in frame(from)..=frame(to) {
                    let seconds = (origin + frame as f64 / tick_rate).clamp(from, to);
                    poses.extend(actor.track.at(seconds).map(|pose| ((frame, uid), pose)));
                }
            }
        }
        let rows = poses.into_iter().map(|((frame, uid), pose)| TraceRow {
            frame,
            pose: PlayerRow { line: 0, uid, location: pose.location, yaw: pose.yaw },
        });
        Ok(rows.collect())
    }

    /// The part of a life in which an actor's place is known. A channel outlasts the updates on it,
    /// unless they stopped because the actor did.
    fn seen(&self, actor: &Actor, [from, to]: Span) -> Option<Span> {
        let to = to.min(self.span[1]);
        let first = actor.track.within(from, to).next()?;
        let last = actor.track.within(from, to).next_back()?;
        let end = if last.speed == Some(0.0) { to } else { last.seconds };
        Some([first.seconds.max(self.span[0]), end]).filter(|[from, to]| from <= to)
    }
}
