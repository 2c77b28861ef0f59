//! How large a class's sends are, and how often its actors change.

use posewire_capture::profile::{Kind, Profile, Row};
use posewire_model::limits::BITS;

use super::cast::{ClassCast, Reach};
use super::clock::Clock;
use crate::survey::actor::ClassName;
use crate::survey::{Survey, Values};

/// Actors that are flushed more often than this, a second, are as good as awake.
const MOST_FLUSHES: f64 = 1.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Sizes {
    /// What one of the capture's clients was sent of the class.
    pub bytes_per_second: f64,
    pub bits: u32,
    pub opening_bits: u32,
    pub change_rate: f64,
    pub is_dormant: bool,
    /// The size and the rate of its sync messages, which the rest leaves out.
    pub messages: Option<(u32, f64)>,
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
        let tick_rate = f64::from(clock.tick_rate);
        let opening = opening_size(row, survey.values.get(class).copied().unwrap_or_default());
        let (message_bits, messages) = match *class == survey.messages.class {
            true => messages(survey, clock),
            false => (0.0, 0.0),
        };

        // All of these are for one client, over the scenario's counted frames.
        let bits = (clock.for_a_client(counted.bits as f64) - message_bits).max(0.0);
        let (openings, frames) = if cast.reach == Reach::Near {
            (clock.for_a_client(cast.arrivals as f64), cast.held * clock.duration() * tick_rate)
        } else {
            let spawns = cast.members.iter().filter(|member| member.first >= clock.warm_up).count();
            (spawns as f64, cast.frames_for_a_client(clock, connections))
        };
        let later_frames = (frames - openings).max(0.0);
        let updates =
            (clock.for_a_client(counted.count as f64) - openings).clamp(0.0, later_frames);
        // Less than this is a rounding of the times.
        let updates = if updates < 0.02 * openings { 0.0 } else { updates };

        let change_rate = if updates > 0.0 { updates / later_frames * tick_rate } else { 0.0 };
        let is_dormant = cast.sleeps && change_rate < MOST_FLUSHES;
        let update = (bits - openings * opening) / updates;
        let (update, opening) = if updates == 0.0 {
            (0.0, if openings > 0.0 { bits / openings } else { opening })
        } else if is_dormant || !(0.0..=opening).contains(&update) {
            // Each change of a dormant actor opens a channel, and no opening is less than an update.
            (bits / (updates + openings), 0.0)
        } else {
            (update, opening)
        };
        Self {
            bytes_per_second: counted.bits as f64 / 8.0 / clock.client_seconds,
            bits: whole(update),
            opening_bits: whole(opening - update),
            change_rate,
            is_dormant,
            messages: (messages > 0.0)
                .then(|| (whole(message_bits / messages), messages / clock.duration())),
        }
    }
}

/// The bits and the number of the sync messages, for one client.
fn messages(survey: &Survey, clock: &Clock) -> (f64, f64) {
    let counted = || survey.messages.sizes.iter().filter(|(seconds, _)| *seconds > clock.span[0]);
    let bits: usize = counted().map(|(_, bits)| bits).sum();
    (clock.for_a_client(bits as f64), clock.for_a_client(counted().count() as f64))
}
