//! Why did this player's marker jump? Real arrivals, replayed through `published`.

mod causes;
mod incident;
mod no_pawn;
mod plot;

use posewire_model::predict::{Client, Kind, Pose, Sample, Settings, Time};

use crate::limits::MOST_DIAGNOSED_FRAMES;
use crate::network::frame_at;
pub use incident::{Effect, Incident, IncidentCause};
pub use no_pawn::NoPawnGuess;

/// A message with players in it, as far as it concerns one of them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Received {
    /// The packet that completed it.
    pub packet: u64,
    /// When it came, by any clock.
    pub seconds: f64,
    /// The player's records in it: none if it left the player out, and seldom more than one.
    pub poses: Vec<Pose>,
    /// Whether any packet is known to have been lost since the message before.
    pub is_after_loss: bool,
}

impl Received {
    /// A message that leaves the player out, with no loss before it.
    pub fn new(packet: u64, seconds: f64) -> Self {
        Self { packet, seconds, poses: Vec::new(), is_after_loss: false }
    }
}

/// The median gap, among those with no loss in them if there are any.
fn usual_gap(received: &[Received]) -> f64 {
    let median = |with_losses: bool| {
        let pairs = received.windows(2).filter(|pair| with_losses || !pair[1].is_after_loss);
        let mut gaps: Vec<f64> =
            pairs.map(|pair| pair[1].seconds - pair[0].seconds).filter(|&gap| gap > 0.0).collect();
        gaps.sort_by(f64::total_cmp);
        gaps.get(gaps.len().saturating_sub(1) / 2).copied()
    };
    median(false).or_else(|| median(true)).unwrap_or(0.2)
}

/// A capture that spans more client frames than can be replayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the messages span more than the limit of {MOST_DIAGNOSED_FRAMES} client frames")]
pub struct TooLong;

/// What a client that runs the post's code, and never has the pawn, would have shown.
pub struct Diagnosis {
    received: Vec<Received>,
    /// The client frame in which each message came.
    arrivals: Vec<usize>,
    /// By client frame.
    shown: Vec<Option<Pose>>,
    /// The median seconds between messages.
    period: f64,
    client_fps: f64,
    settings: Settings,
}

impl Diagnosis {
    /// The client starts one period before the first message, and stops one after the last.
    pub fn new(
        received: Vec<Received>,
        client_fps: f64,
        settings: Settings,
    ) -> Result<Self, TooLong> {
        let period = usual_gap(&received);
        let start = received.first().map_or(0.0, |first| first.seconds);
        let lead = frame_at(period, client_fps).max(1);
        let mut latest = lead;
        let arrival = |received: &Received| {
            latest =
                latest.max(frame_at(received.seconds - start, client_fps).saturating_add(lead));
            latest as usize
        };
        let arrivals: Vec<usize> = received.iter().map(arrival).collect();
        let frames = latest.saturating_add(lead);
        if frames > MOST_DIAGNOSED_FRAMES {
            return Err(TooLong);
        }

        const PLAYER: u64 = 0;
        let someone_else = Sample { uid: PLAYER + 1, pose: Pose::default() };
        let mut client = Client::new(None);
        client.join(PLAYER, Kind::Published.build(settings));
        let mut messages = received.iter().zip(&arrivals).peekable();
        let show = |frame| {
            let now = Time::at(frame, client_fps);
            while let Some((received, _)) = messages.next_if(|(_, due)| **due as u64 <= frame) {
                let samples = received.poses.iter().map(|&pose| Sample { uid: PLAYER, pose });
                client.receive(samples.chain([someone_else]), now);
            }
            client.read(PLAYER, None, now)
        };
        let shown = (0..frames).map(show).collect();
        Ok(Self { received, arrivals, shown, period, client_fps, settings })
    }

    /// The usual seconds between messages.
    pub fn period(&self) -> f64 {
        self.period
    }

    /// Each client frame in which the player was valid, and the pose shown in it.
    pub fn shown(&self) -> impl Iterator<Item = (u64, Pose)> {
        (0..).zip(&self.shown).filter_map(|(frame, pose)| Some((frame, (*pose)?)))
    }

    /// Seconds from the first message to a client frame.
    fn seconds_at(&self, frame: usize) -> f64 {
        (frame as f64 - self.arrivals.first().map_or(0.0, |&first| first as f64)) / self.client_fps
    }
}
