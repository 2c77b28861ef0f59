//! Goes through what was shown, message by message, and names what went wrong on screen.

use posewire_model::predict::{Pose, distance};

use super::{Diagnosis, Effect, Incident, IncidentCause};

/// Less than this, in centimetres, is the wire's own rounding.
const VISIBLE: f64 = 2.0;
/// A gap of more periods than this has lost a message, and one of fewer is a bunching.
const LATE: f64 = 1.5;
const EARLY: f64 = 0.5;
/// Steady motion overshoots every few messages. Within this many, that is told as one run.
const OVERSHOOTS_APART: usize = 10;

/// What one message did to the marker, up to the next.
struct Finding {
    effect: Effect,
    cause: IncidentCause,
    frames: std::ops::Range<usize>,
    distance: Option<f64>,
    why: String,
}

/// The predictor's state as a message comes. It outlasts an absence.
#[derive(Clone, Copy, Default)]
struct Before {
    target: Option<[f64; 3]>,
    /// The message that first gave that target.
    began: usize,
    marker: [f64; 3],
}

impl Diagnosis {
    /// Every jump and stall, in order. `no_pawn` is the game's no-pawn location, if it is known.
    pub fn incidents(&self, no_pawn: Option<[f64; 3]>) -> Vec<Incident> {
        let mut incidents = Vec::<Incident>::new();
        let mut last_index = 0;
        let mut before = Before::default();
        for (index, received) in self.received.iter().enumerate() {
            let findings = [self.wait_for(index), self.finding(index, before, no_pawn)];
            for Finding { effect, cause, frames, distance, why } in findings.into_iter().flatten() {
                let seconds = self.seconds_at(frames.start);
                let end = self.seconds_at(frames.end);
                let continues = |last: &&mut Incident| {
                    let reach = match (effect, cause) {
                        (Effect::Jump, IncidentCause::Overshoot) => OVERSHOOTS_APART,
                        (Effect::Jump, _) | (_, IncidentCause::LostMessage) => return false,
                        _ => 1,
                    };
                    (last.effect, last.cause) == (effect, cause) && index - last_index <= reach
                };
                if let Some(last) = incidents.last_mut().filter(continues) {
                    last.duration = end - last.seconds;
                    last.messages += 1;
                    last.distance = last.distance.zip(distance).map(|(a, b)| a.max(b));
                } else {
                    let frame = frames.start as u64;
                    let duration = end - seconds;
                    let packet = received.packet;
                    incidents.push(Incident {
                        frame,
                        seconds,
                        duration,
                        packet,
                        effect,
                        cause,
                        distance,
                        why,
                        messages: 1,
                    });
                }
                last_index = index;
            }
            if let Some(sample) = self.sample(index).filter(|&sample| Some(sample) != before.target)
            {
                before.target = Some(sample);
                before.began = index;
            }
            before.marker = self.path_after(index).last().unwrap_or(before.marker);
        }
        incidents
    }

    fn sample(&self, index: usize) -> Option<[f64; 3]> {
        self.received[index].poses.last().map(|pose| pose.location)
    }

    fn frames_after(&self, index: usize) -> std::ops::Range<usize> {
        self.arrivals[index]..self.arrivals.get(index + 1).copied().unwrap_or(self.shown.len())
    }

    fn path_after(&self, index: usize) -> impl Iterator<Item = [f64; 3]> {
        self.shown[self.frames_after(index)].iter().flatten().map(|pose: &Pose| pose.location)
    }

    /// The periods between a message and the one before.
    fn gap(&self, index: usize) -> f64 {
        index.checked_sub(1).map_or(1.0, |before| {
            (self.received[index].seconds - self.received[before].seconds) / self.period
        })
    }

    /// The stall before a message that was overdue, unless the player was standing still anyway.
    fn wait_for(&self, index: usize) -> Option<Finding> {
        let gap = Some(self.gap(index)).filter(|&gap| gap > LATE)?;
        let travelled = distance(self.sample(index - 1)?, self.sample(index)?);
        let due = self.arrivals[index - 1] + (self.period * self.client_fps).round() as usize;
        let is_made_up = index + 1 < self.received.len() && gap + self.gap(index + 1) < 1.0 + LATE;
        let (cause, verdict) = match gap.round() - 1.0 {
            _ if is_made_up => (IncidentCause::Bunched, "it was only late".to_owned()),
            lost if self.received[index].is_after_loss => {
                (IncidentCause::LostMessage, format!("{lost} lost"))
            }
            _ => (
                IncidentCause::LostMessage,
                "no packet is missing, so the server sent none".to_owned(),
            ),
        };
        let why = format!(
            "no message for {:.0} ms, where {:.0} is usual: {verdict}",
            gap * self.period * 1e3,
            self.period * 1e3
        );
        let frames = due.min(self.arrivals[index])..self.arrivals[index];
        (travelled >= VISIBLE).then_some(Finding {
            effect: Effect::Stall,
            cause,
            frames,
            distance: Some(travelled),
            why,
        })
    }

    fn finding(&self, index: usize, before: Before, no_pawn: Option<[f64; 3]>) -> Option<Finding> {
        use Effect::{Jump, Stall};
        let Before { target, began, marker } = before;
        let frames = self.frames_after(index);
        let found = |effect, cause, distance: f64, why: &str| {
            let is_instant = effect == Jump && distance >= self.settings.jump_distance();
            let frames = frames.start..if is_instant { frames.start } else { frames.end };
            let distance = Some(distance).filter(|&distance| distance > 0.0);
            Some(Finding { effect, cause, frames, distance, why: why.to_owned() })
        };
        let Some(sample) = self.sample(index) else {
            return target.and(found(
                Stall,
                IncidentCause::Absent,
                0.0,
                "the message left the player out, so no marker is shown",
            ));
        };
        let first = self.path_after(index).next()?;
        let away = distance(marker, sample);
        let step = distance(marker, first);
        let limit = self.settings.jump_distance();
        let is_far = away >= limit;
        if Some(sample) == no_pawn {
            return match target == no_pawn {
                true => found(Stall, IncidentCause::NoPawn, 0.0, "the player still has no pawn"),
                false => found(
                    Jump,
                    IncidentCause::NoPawn,
                    away,
                    "the player has no pawn, and that location is taken for a real one",
                ),
            };
        }
        let Some(target) = target else {
            let why = "the first sample is within the jump distance of the origin, where the marker starts";
            return found(Jump, IncidentCause::FirstSample, away, why)
                .filter(|_| !is_far && away >= VISIBLE);
        };
        let travelled = distance(target, sample);
        let gap = self.gap(index);
        if Some(target) == no_pawn {
            return found(
                Jump,
                IncidentCause::NoPawn,
                away,
                "the player has a pawn again, far from the no-pawn location",
            );
        }
        if self.sample(index - 1).is_none() && step >= VISIBLE {
            return found(
                Jump,
                IncidentCause::Absent,
                step,
                "the player is back in the message, and the marker makes up the way at once",
            );
        }
        if is_far && gap > LATE && travelled / gap < limit / 2.0 {
            return found(
                Jump,
                IncidentCause::LostMessage,
                away,
                "so much was missed that the sample is past the jump distance",
            );
        }
        if is_far {
            return found(
                Jump,
                IncidentCause::JumpLimit,
                away,
                &format!("the sample is past the jump distance of {limit} cm"),
            );
        }
        if self.arrivals[index - 1] == frames.start || self.received[index].poses.len() > 1 {
            return found(
                Stall,
                IncidentCause::Bunched,
                away,
                "two samples in one client frame set the speed to 0",
            )
            .filter(|_| away >= VISIBLE);
        }
        if gap < EARLY && step >= VISIBLE {
            let why = format!(
                "a message came early, and gave {:.1} times the speed",
                1.0 / gap.max(1.0 / (self.period * self.client_fps))
            );
            return found(Jump, IncidentCause::Bunched, step, &why);
        }
        if travelled == 0.0 {
            return self
                .frozen(began, sample, away)
                .and_then(|(cause, why)| found(Stall, cause, away, why));
        }
        // While a message is overdue the marker is bound to swing, and the loss is to blame.
        let on_time = (LATE * self.period * self.client_fps) as usize;
        let is_overdue = frames.len() > on_time;
        let past =
            self.path_after(index).map(|place| beyond(marker, sample, place)).fold(0.0, f64::max);
        let turns_back = self
            .path_after(index)
            .take(frames.len() - 1)
            .any(|place| beyond(marker, sample, place) > 0.0);
        found(Jump, IncidentCause::Overshoot, past, "the marker passed the sample and swung back")
            .filter(|_| past >= VISIBLE && turns_back && !is_overdue)
    }

    /// Why a marker rests off its target, by where it came from.
    fn frozen(
        &self,
        began: usize,
        sample: [f64; 3],
        away: f64,
    ) -> Option<(IncidentCause, &'static str)> {
        if away < VISIBLE {
            return None;
        }
        let start = self.shown[self.arrivals[began] - 1].map_or([0.0; 3], |pose| pose.location);
        Some(match self.path_after(began).any(|place| beyond(start, sample, place) > 0.0) {
            true => (
                IncidentCause::Overshoot,
                "a repeated sample froze the marker as it swung about the target",
            ),
            false => {
                (IncidentCause::Repeated, "a repeated sample froze the marker short of the target")
            }
        })
    }
}

/// How far `place` lies past `to`, on the way from `from`.
fn beyond(from: [f64; 3], to: [f64; 3], place: [f64; 3]) -> f64 {
    let along: f64 = (0..3).map(|axis| (place[axis] - to[axis]) * (to[axis] - from[axis])).sum();
    along / distance(from, to).max(f64::MIN_POSITIVE)
}
