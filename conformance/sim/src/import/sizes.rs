//! How large a class's sends are, and how often its actors change.

use posewire_capture::profile::{Kind, Profile, Row};
use posewire_model::limits::BITS;

use super::cast::{ClassCast, Reach};
use super::clock::Clock;
use crate::survey::actor::ClassName;
use crate::survey::{Survey, Values};

/// Actors that are flushed more often than this, a second, are as good as awake.
const MOST_FLUSHES: f64 = 1.0;
/// Fewer updates than this for each opening come of rounding times to frames.
const ROUNDING: f64 = 0.02;
/// More bunches than this for each frame are worth a word.
const MERGING: f64 = 1.15;

#[derive(Clone, Copy, Default)]
pub(super) struct Sizes {
    /// What one of the capture's clients was sent of the class.
    pub bytes_per_second: f64,
    pub bits: u32,
    pub opening_bits: u32,
    pub change_rate: f64,
    pub is_dormant: bool,
    /// Its actors were sent more often than the scenario has frames, so one update stands for several.
    pub is_merged: bool,
    /// Its sync messages, which the rest leaves out.
    pub messages: Option<Messages>,
}

#[derive(Clone, Copy)]
pub(super) struct Messages {
    pub bits: u32,
    /// A second.
    pub rate: f64,
}

/// What the server sent of a class.
fn row<'a>(profile: &'a Profile, class: &ClassName) -> Option<&'a Row> {
    let server = profile.directions.iter().find(|row| row.name == "server")?;
    let name = class.as_deref().unwrap_or("(unknown class)");
    server.children.iter().find(|row| row.kind == Kind::Class && row.name == name)
}

/// The mean size of a bunch that opens a channel. The profile has the class's handles and block
/// headers only as a sum, so each value is given an equal share of them.
fn opening_size(row: &Row, values: Values) -> f64 {
    let openings = row.children.iter().find(|row| row.name == "(openings)");
    let openings = openings.map(Row::total).unwrap_or_default();
    let overhead = row.total().bits.saturating_sub(openings.bits + values.all.bits);
    let each = overhead as f64 / values.all.count.max(1) as f64;
    let first_values = values.first.bits as f64 + values.first.count as f64 * each;
    openings.mean().unwrap_or(0.0) + first_values / values.openings.max(1) as f64
}

fn whole(bits: f64) -> u32 {
    (bits.round() as u32).min(BITS)
}

impl Sizes {
    /// Sizes and a rate with which the cast costs a client what the class cost in the capture.
    pub fn new(
        cast: &ClassCast<'_>,
        connections: usize,
        survey: &Survey,
        profile: &Profile,
        clock: &Clock,
    ) -> Self {
        let Some((class, row)) = cast.class.and_then(|it| Some((it, row(profile, it)?))) else {
            return Self::default();
        };
        let counted = clock.counted(row);
        let sends = Sends::new(cast, connections, counted.count, clock);
        let messages = Messages::new(survey, clock).filter(|_| *class == survey.messages.class);
        let message_bits =
            messages.map_or(0.0, |it| f64::from(it.bits) * it.rate * clock.duration());
        let bits = (clock.for_a_client(counted.bits as f64) - message_bits).max(0.0);
        let change_rate = sends.updates_a_frame() * f64::from(clock.tick_rate);
        let is_dormant = cast.sleeps && change_rate < MOST_FLUSHES;
        let usual_opening =
            opening_size(row, survey.values.get(class).copied().unwrap_or_default());
        let (update, opening) = sends.share_out(bits, usual_opening, is_dormant);
        Self {
            bytes_per_second: counted.bits as f64 / 8.0 / clock.client_seconds,
            bits: whole(update),
            opening_bits: whole(opening - update),
            change_rate,
            is_dormant,
            is_merged: sends.is_merged,
            messages,
        }
    }
}

/// What one client is sent of a class, over the scenario's counted frames.
struct Sends {
    openings: f64,
    updates: f64,
    /// The frames in which an actor could be updated, over all actors.
    frames: f64,
    is_merged: bool,
}

impl Sends {
    fn new(cast: &ClassCast<'_>, connections: usize, bunches: u64, clock: &Clock) -> Self {
        let spawns = cast.members.iter().filter(|member| member.first >= clock.warm_up).count();
        let (openings, held_frames) = match cast.reach {
            Reach::Near => {
                let frames = cast.held * f64::from(clock.frames - clock.warm_up);
                (clock.for_a_client(cast.arrivals as f64), frames)
            }
            _ => (spawns as f64, cast.frames_for_a_client(clock, connections)),
        };
        let frames = (held_frames - openings).max(0.0);
        let seen = clock.for_a_client(bunches as f64) - openings;
        let updates = if seen < ROUNDING * openings { 0.0 } else { seen.min(frames) };
        Self { openings, updates, frames, is_merged: updates > 0.0 && seen > MERGING * frames }
    }

    fn updates_a_frame(&self) -> f64 {
        if self.updates > 0.0 { self.updates / self.frames } else { 0.0 }
    }

    /// The sizes of an update and of an opening with which they add up to `bits`.
    fn share_out(&self, bits: f64, usual_opening: f64, is_dormant: bool) -> (f64, f64) {
        if self.updates == 0.0 {
            return (0.0, if self.openings > 0.0 { bits / self.openings } else { usual_opening });
        }
        let update = (bits - self.openings * usual_opening) / self.updates;
        if !is_dormant && (0.0..=usual_opening).contains(&update) {
            return (update, usual_opening);
        }
        // Each change of a dormant actor opens a channel, and no opening is less than an update.
        let mean = bits / (self.updates + self.openings);
        (mean, mean)
    }
}

impl Messages {
    fn new(survey: &Survey, clock: &Clock) -> Option<Self> {
        let counted =
            || survey.messages.sizes.iter().filter(|(seconds, _)| *seconds > clock.span[0]);
        let count = counted().count() as f64;
        let bits: usize = counted().map(|(_, bits)| bits).sum();
        (count > 0.0)
            .then(|| Self { bits: whole(bits as f64 / count), rate: count / clock.client_seconds })
    }
}
