//! The client's half of the sync design: where to show each player between messages.
//!
//! ```
//! use posewire_model::predict::{Client, Kind, Pose, Sample, Settings, Time};
//!
//! let mut client = Client::new(None);
//! client.join(7, Kind::Published.build(Settings::default()));
//!
//! let pose = Pose { location: [100.0, 0.0, 0.0], yaw: 0.0 };
//! client.read(7, Some(Pose::default()), Time::at(4, 30.0));
//! client.receive([Sample { uid: 7, pose }], Time::at(5, 30.0));
//! let xs = [5, 6, 7, 8, 9, 10].map(|frame| {
//!     client.read(7, None, Time::at(frame, 30.0)).unwrap().location[0].round()
//! });
//! assert_eq!(xs, [22.0, 44.0, 66.0, 88.0, 110.0, 88.0]);
//! ```

mod blend;
mod clamped;
mod client;
mod geometry;
mod hold;
mod interpolate;
mod kind;
mod published;
mod settings;
mod spring;
mod trail;

pub use client::Client;
pub use geometry::distance;
pub use kind::Kind;
pub use settings::{Settings, SettingsError};

/// Where a player is, and which way they face.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Centimetres, with Z up.
    pub location: [f64; 3],
    /// Degrees.
    pub yaw: f64,
}

/// One record of a message.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// The game's id for the player.
    pub uid: u64,
    /// The player's pose when the message was collected.
    pub pose: Pose,
}

/// A moment on the client. Only `published` counts frames; the others use seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Time {
    /// Frames since the client started.
    pub frame: u64,
    /// Seconds since the client started.
    pub seconds: f64,
}

impl Time {
    /// A frame of a client that runs at a steady rate.
    pub fn at(frame: u64, frames_per_second: f64) -> Self {
        Self { frame, seconds: frame as f64 / frames_per_second }
    }
}

/// What the client knows about a sample, beside its pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrival {
    /// When it came.
    pub time: Time,
    /// The usual seconds from one message to the next (`client.period`). At least a millisecond.
    pub period: f64,
    /// Whether the player was valid until now. If not, this is a first sample or a respawn.
    pub continues: bool,
}

/// A way to show one player, from that player's samples.
///
/// A [`Client`] gives it only finite poses and times that never go back, and calls
/// [`show`](Self::show) only after a sample.
pub trait Predictor: Send {
    /// Takes a sample.
    fn receive(&mut self, sample: Pose, arrival: Arrival);

    /// Takes note that the player's pawn is being shown instead.
    fn follow(&mut self, _pawn: Pose, _now: Time) {}

    /// Where to show the player now.
    fn show(&mut self, now: Time) -> Pose;

    /// Whether to be given the no-pawn location as if it were a real one (`client.no-pawn`).
    fn takes_no_pawn_location(&self) -> bool {
        false
    }
}
