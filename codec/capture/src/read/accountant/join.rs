//! Where a connection's join burst ends. Nothing on the wire says, so this is our ruling.

use crate::profile::Phase;

/// The burst is over once no channel has opened for this long, in seconds.
const QUIET: f64 = 0.25;
/// In a game that spawns all the time, it is over this long after the first channel opened.
const LONGEST: f64 = 10.0;

#[derive(Default)]
pub enum Join {
    #[default]
    NothingHeard,
    /// The client is logging in, or loading the level.
    Waiting,
    /// With the times of the first opening and of the latest.
    Opening { first: f64, latest: f64 },
    /// Or the capture began after it.
    Over,
}

impl Join {
    pub fn phase(&self) -> Phase {
        match self {
            Self::Waiting | Self::Opening { .. } => Phase::Join,
            Self::NothingHeard | Self::Over => Phase::Steady,
        }
    }

    pub fn begin(&mut self) {
        *self = Self::Waiting;
    }

    /// A later handshake only moves the connection to a new address.
    pub fn hear_handshake(&mut self) {
        if let Self::NothingHeard = self {
            self.begin();
        }
    }

    pub fn hear_data(&mut self) {
        if let Self::NothingHeard = self {
            *self = Self::Over;
        }
    }

    pub fn hear_opening(&mut self, time: Option<f64>) {
        *self = match (&*self, time) {
            (Self::Waiting, Some(time)) => Self::Opening { first: time, latest: time },
            (&Self::Opening { first, .. }, Some(latest)) => Self::Opening { first, latest },
            _ => Self::Over,
        };
    }

    pub fn advance(&mut self, time: Option<f64>) {
        if let (Self::Opening { first, latest }, Some(time)) = (&*self, time)
            && (time - latest > QUIET || time - first > LONGEST)
        {
            *self = Self::Over;
        }
    }
}
