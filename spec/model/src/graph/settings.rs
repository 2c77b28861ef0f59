//! The settings of the whole graph, and those of one actor.

use serde::{Deserialize, Serialize};

use super::Error;
use super::error::within;
use crate::limits::{BITS, DISTANCE, PERIOD, SCALE, TICK_RATE};

/// What holds for every actor and connection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Frames a second.
    pub tick_rate: u32,
    /// Frames added to every channel's timeout.
    pub channel_grace: u32,
    /// The distance at which the distance term is greatest.
    pub max_distance: f64,
    /// The wait at which the starvation term is least.
    pub max_starvation: u32,
    /// Whether a viewer's own actors go before all others, or only have 10 taken off their score.
    pub viewers_first: bool,
    /// Bits a frame for sends that open a channel, beside the main budget. 0 is off.
    pub opening_budget: u32,
    /// Bits a frame for the fast shared path.
    pub fast_budget: u32,
    /// The share of the squared cull distance within which the fast path also sends behind a viewer.
    pub fast_distance_share: f64,
    /// How far the fast path's starting point moves in each frame.
    pub fast_skip: u32,
    /// How near a viewer must be to be told of a destruction.
    pub notice_distance: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tick_rate: 30,
            channel_grace: 2,
            max_distance: 60_000.0,
            max_starvation: 20,
            viewers_first: true,
            opening_budget: 0,
            fast_budget: 2048,
            fast_distance_share: 0.1,
            fast_skip: 3,
            notice_distance: 15_000.0,
        }
    }
}

impl Settings {
    /// Refuses a number that is outside its range.
    pub fn check(&self) -> Result<(), Error> {
        within("tick_rate", self.tick_rate, 1..=TICK_RATE)?;
        within("channel_grace", self.channel_grace, 0..=PERIOD)?;
        within("max_distance", self.max_distance, 1.0..=DISTANCE)?;
        within("max_starvation", self.max_starvation, 1..=PERIOD)?;
        within("fast_distance_share", self.fast_distance_share, 0.0..=SCALE)?;
        within("notice_distance", self.notice_distance, 0.0..=DISTANCE)
    }
}

/// Declares each setting once: as a value with its default, and as an optional change.
macro_rules! actor_settings {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = $default:expr,)*) => {
        /// The settings of a class, or an actor's copy of them.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct ActorSettings {
            $($(#[$doc])* pub $name: $ty,)*
        }

        impl Default for ActorSettings {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        /// Changes to [`ActorSettings`]. What is `None` stays as it is.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct Changes {
            $($(#[$doc])* #[serde(skip_serializing_if = "Option::is_none")] pub $name: Option<$ty>,)*
            /// Sends a second, which sets the period unless `period` does (`layer.frequency`).
            #[serde(skip_serializing_if = "Option::is_none")]
            pub frequency: Option<f64>,
        }

        impl ActorSettings {
            /// These settings with some changed.
            #[must_use]
            pub fn with(self, changes: &Changes, tick_rate: u32) -> Self {
                let period = changes.period.or(changes.frequency.map(|hz| period_of(hz, tick_rate)));
                let changes = Changes { period, ..*changes };
                Self { $($name: changes.$name.unwrap_or(self.$name),)* }
            }
        }
    };
}

actor_settings! {
    /// The distance beyond which it is not sent. 0 is unlimited.
    cull_distance: f64 = 0.0,
    /// The weight of the distance term. 0 also turns culling off.
    distance_scale: f64 = 1.0,
    /// How fast waiting makes it urgent. 0 drops the term.
    starvation_scale: f64 = 1.0,
    /// Added to its score, so more is less urgent.
    bias: f64 = 0.0,
    /// The least number of frames between sends.
    period: u32 = 1,
    /// The same, on the fast shared path.
    fast_period: u32 = 1,
    /// Frames past its period for which an unused channel stays open. 0 is for ever.
    channel_timeout: u32 = 4,
    /// The size of one send.
    bits: u32 = 100,
    /// Further bits for a send that opens a channel.
    opening_bits: u32 = 0,
    /// The size of one send on the fast shared path. 0 keeps it off that path.
    fast_bits: u32 = 0,
    /// Whether its channel closes after each send, as for `bNetTemporary`.
    temporary: bool = false,
}

fn period_of(frequency: f64, tick_rate: u32) -> u32 {
    ((f64::from(tick_rate) / frequency).round() as u32).clamp(1, PERIOD)
}

impl Changes {
    /// Refuses a number that is outside its range.
    pub fn check(&self) -> Result<(), Error> {
        let changed = ActorSettings::default().with(self, 1);
        within("frequency", self.frequency.unwrap_or(1.0), 0.001..=SCALE)?;
        within("cull_distance", changed.cull_distance, 0.0..=DISTANCE)?;
        within("distance_scale", changed.distance_scale, 0.0..=SCALE)?;
        within("starvation_scale", changed.starvation_scale, 0.0..=SCALE)?;
        within("bias", changed.bias, -SCALE..=SCALE)?;
        within("period", changed.period, 1..=PERIOD)?;
        within("fast_period", changed.fast_period, 1..=PERIOD)?;
        within("channel_timeout", changed.channel_timeout, 0..=PERIOD)?;
        within("bits", changed.bits, 0..=BITS)?;
        within("opening_bits", changed.opening_bits, 0..=BITS)?;
        within("fast_bits", changed.fast_bits, 0..=BITS)
    }
}
