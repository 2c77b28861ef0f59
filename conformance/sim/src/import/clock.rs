//! From a capture's seconds to a scenario's frames.

use posewire_capture::profile::{Amount, Profile, Row};

use crate::limits::SCENARIO_FRAMES;
use crate::survey::actor::Span;
use crate::survey::{Survey, SurveyError};

/// With less steady play than this, in seconds, the join burst is taken too.
const LEAST_STEADY_SECONDS: f64 = 0.25;

/// The part of the capture that the scenario counts, and how the scenario plays it.
pub(super) struct Clock {
    pub span: Span,
    pub has_join: bool,
    /// The time for which clients were connected within it, added up.
    pub client_seconds: f64,
    pub tick_rate: u32,
    /// The frames before it, in which clients are sent what was there already.
    pub warm_up: u32,
    pub frames: u32,
}

impl Clock {
    pub fn new(survey: &Survey, profile: &Profile, tick_rate: u32) -> Result<Self, SurveyError> {
        let clients = profile.clients.max(1) as f64;
        let seconds = profile.seconds;
        let has_join = seconds.steady < LEAST_STEADY_SECONDS * clients;
        let start = survey.span[0] + if has_join { 0.0 } else { seconds.join / clients };
        let span = [start, survey.span[1]];
        let client_seconds = seconds.steady + if has_join { seconds.join } else { 0.0 };
        let counted = ((span[1] - span[0]) * f64::from(tick_rate)).round();
        if counted < 1.0 || client_seconds <= 0.0 {
            return Err(SurveyError("it has no frame of play to take rates from".to_owned()));
        }
        let warm_up = if has_join { 0 } else { tick_rate };
        let frames = warm_up.saturating_add(counted as u32);
        if frames > SCENARIO_FRAMES {
            let why =
                format!("it is over the limit of {SCENARIO_FRAMES} frames; take a part of it");
            return Err(SurveyError(why));
        }
        Ok(Self { span, has_join, client_seconds, tick_rate, warm_up, frames })
    }

    /// The first frame that is counted is the one after the span's start.
    pub fn frame(&self, seconds: f64) -> u32 {
        let since = (seconds - self.span[0]) * f64::from(self.tick_rate);
        (f64::from(self.warm_up) - 1.0 + since).round() as u32
    }

    pub fn seconds(&self, frame: u32) -> f64 {
        self.span[0]
            + (f64::from(frame) + 1.0 - f64::from(self.warm_up)) / f64::from(self.tick_rate)
    }

    /// The seconds that the scenario counts.
    pub fn duration(&self) -> f64 {
        f64::from(self.frames - self.warm_up) / f64::from(self.tick_rate)
    }

    /// The part of a row that is counted.
    pub fn counted(&self, row: &Row) -> Amount {
        if self.has_join { row.total() } else { row.amounts.steady }
    }

    /// A total over the capture's clients, as one client's over the scenario.
    pub fn for_a_client(&self, total: f64) -> f64 {
        total / self.client_seconds * self.duration()
    }
}
