//! A movement trace, sent through the codec and a link, and shown by a client.
//!
//! ```
//! use posewire_model::predict::{Kind, Settings};
//! use posewire_sim::playback::{Playback, Recording, Sending};
//!
//! let recording = Recording::read("frame,uid,x,y,z,yaw\n0,7,0,0,0,0\n1,7,9.6,0,0,0\n2,7,20.4,0,0,0")?;
//! let playback = Playback::new(&recording, Sending::every(2))?;
//! let shown = playback.views(Kind::Hold, Settings::default()).filter_map(|view| view.shown);
//! assert!(shown.map(|pose| pose.location[0]).eq([0.0, 0.0, 20.0]));
//! # Ok::<(), posewire_sim::playback::PlaybackError>(())
//! ```

mod plot;
mod recording;

use std::fmt::Display;

use posewire::NetVersion;
use posewire::compact::MOST_SLOTS;
use posewire_input::csv;
use posewire_model::predict::{Client, Kind, Pose, Sample, Settings, Time, distance};

use crate::network::{Network, Path, frame_at};
use crate::score::{Errors, Roughness, Settling, Stretch};
use crate::wire::{Decoder, Encoder, MessageKind, SyncMessage};
pub use recording::Recording;

/// Why a trace cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PlaybackError(String);

impl PlaybackError {
    fn at(line: usize, why: impl Display) -> Self {
        Self(format!("line {line}: {why}"))
    }
}

/// How a trace reaches the client.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sending {
    /// A message leaves on each frame that this divides. 0 is taken as 1.
    pub interval: u32,
    /// Frames a second, on the server and the client alike.
    pub tick_rate: f64,
    /// Picks the codec's dialect.
    pub version: NetVersion,
    /// Where a dead player is said to be. With none, the message leaves the player out.
    pub no_pawn: Option<[f64; 3]>,
    /// Each message crosses it as one datagram.
    pub link: Network,
    /// Which message is sent.
    pub message: MessageKind,
}

impl Sending {
    /// At 30 frames a second, from UE 5.7, over a perfect link.
    pub fn every(interval: u32) -> Self {
        let version = NetVersion::UE5_7;
        let link = Network::default();
        Self { interval, tick_rate: 30.0, version, no_pawn: None, link, message: MessageKind::Sync }
    }
}

/// A trace whose messages have crossed the link. Every predictor sees the same arrivals.
pub struct Playback<'a> {
    recording: &'a Recording,
    sending: Sending,
    /// Each message, and the frame in which it came.
    arrivals: Vec<(u64, Vec<Sample>)>,
    sent: usize,
    bits: usize,
}

/// One player in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The trace's frame.
    pub frame: u64,
    /// The player.
    pub uid: u64,
    /// `None` while the player is dead.
    pub truth: Option<Pose>,
    /// `None` while the player is invalid on the client.
    pub shown: Option<Pose>,
}

/// How one predictor did, leaving out the first second after each spawn and teleport.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Score {
    /// From the true location in the same frame.
    pub errors: Errors,
    /// The root mean square of the shown path's second difference, in cm a frame squared.
    pub roughness: Option<f64>,
    /// The same for the true path.
    pub true_roughness: Option<f64>,
    /// The mean, in degrees.
    pub yaw_error: Option<f64>,
    /// How many poses would have been scored, had the client shown the player at all.
    pub unseen: u64,
}

impl<'a> Playback<'a> {
    /// Encodes, sends and decodes every message.
    pub fn new(recording: &'a Recording, sending: Sending) -> Result<Self, PlaybackError> {
        let mut path = Path::new(sending.link, 0);
        let mut arrivals = Vec::new();
        let mut encoder = Encoder::new(sending.message);
        let mut decoder = Decoder::new(sending.message);
        let mut sent = 0;
        let mut bits = 0;
        let interval = u64::from(sending.interval.max(1));
        for (frame, rows) in recording.by_frame().filter(|(frame, _)| frame % interval == 0) {
            let refused = |error| refusal(error, rows, sending.version);
            let samples = samples(recording, rows, &sending);
            let message = encoder.encode(&samples, sending.version).map_err(refused)?;
            sent += 1;
            bits += message.bits().len();
            if let Some(seconds) = path.cross(frame as f64 / sending.tick_rate) {
                let players = decoder.decode(message.bits(), sending.version).map_err(refused)?;
                arrivals.push((frame_at(seconds, sending.tick_rate), players));
            }
        }
        Ok(Self { recording, sending, arrivals, sent, bits })
    }

    /// The mean length of a message, if any was sent.
    pub fn bits_a_message(&self) -> Option<f64> {
        (self.sent > 0).then(|| self.bits as f64 / self.sent as f64)
    }

    /// How many messages were sent.
    pub fn sent(&self) -> usize {
        self.sent
    }

    /// How many of them the link lost.
    pub fn lost(&self) -> usize {
        self.sent - self.arrivals.len()
    }

    /// Every player in every frame, in the order of frames and then UIDs.
    pub fn views(&self, kind: Kind, settings: Settings) -> impl Iterator<Item = View> {
        let mut client = Client::new(self.sending.no_pawn.map(|place| place.map(f64::round)));
        let uids = self.recording.uids();
        uids.iter().for_each(|&uid| client.join(uid, kind.build(settings)));
        let mut arrivals = self.arrivals.iter().peekable();
        self.recording.by_frame().flat_map(move |(frame, rows)| {
            let now = Time::at(frame, self.sending.tick_rate);
            while let Some((_, message)) = arrivals.next_if(|(due, _)| *due <= frame) {
                self.sending.message.apply(message, &mut client, now);
            }
            let view =
                |(uid, truth)| View { frame, uid, truth, shown: client.read(uid, None, now) };
            everyone(uids, rows).map(view).collect::<Vec<_>>()
        })
    }

    /// Scores one player, or all of them.
    pub fn score(&self, kind: Kind, settings: Settings, only: Option<u64>) -> Score {
        let players = self.recording.uids().len();
        let mut paths = vec![(Settling::default(), [Stretch::default(); 2]); players];
        let mut errors = Errors::default();
        let mut yaw_errors = Errors::default();
        let mut roughness = [Roughness::default(); 2];
        let mut unseen = 0;
        for (index, view) in self.views(kind, settings).enumerate() {
            let (settling, stretches) = &mut paths[index % players];
            let counts = settling
                .is_settled(view.truth.map(|pose| pose.location), self.sending.tick_rate)
                && only.is_none_or(|uid| uid == view.uid);
            let Some((shown, truth)) = view.shown.zip(view.truth).filter(|_| counts) else {
                unseen += u64::from(counts);
                *stretches = Default::default();
                continue;
            };
            errors.add(distance(shown.location, truth.location));
            yaw_errors.add(((shown.yaw - truth.yaw + 180.0).rem_euclid(360.0) - 180.0).abs());
            roughness[0].add(&mut stretches[0], shown.location);
            roughness[1].add(&mut stretches[1], truth.location);
        }
        let [roughness, true_roughness] = roughness.map(|roughness| roughness.value());
        Score { errors, roughness, true_roughness, yaw_error: yaw_errors.mean(), unseen }
    }
}

/// Every UID, with its pose if it has a row. Both lists are in rising order.
fn everyone(uids: &[u64], rows: &[csv::TraceRow]) -> impl Iterator<Item = (u64, Option<Pose>)> {
    let mut samples = rows.iter().map(recording::sample).peekable();
    uids.iter().map(move |&uid| (uid, samples.next_if(|s| s.uid == uid).map(|sample| sample.pose)))
}

fn samples(recording: &Recording, rows: &[csv::TraceRow], sending: &Sending) -> Vec<Sample> {
    let no_pawn = sending.no_pawn.map(|location| Pose { location, yaw: 0.0 });
    let sample = |(uid, pawn): (u64, Option<Pose>)| Some(Sample { uid, pose: pawn.or(no_pawn)? });
    everyone(recording.uids(), rows).filter_map(sample).collect()
}

/// Finds the row that kept a frame from being sent.
fn refusal(error: posewire::Error, rows: &[csv::TraceRow], version: NetVersion) -> PlaybackError {
    let alone = |row| SyncMessage::new(&[recording::sample(row)], version).err();
    let why =
        |error: posewire::Error| format!("does not fit this engine's vector [{}]", error.clause());
    match rows.iter().find_map(|row| Some((row, alone(row)?))) {
        Some((row, error)) => {
            PlaybackError::at(row.pose.line, format!("the location {}", why(error)))
        }
        None if error.clause().starts_with("compact.") => PlaybackError(format!(
            "a compact message holds up to {MOST_SLOTS} players, within this engine's range and 21,000 km [{}]",
            error.clause()
        )),
        None => PlaybackError(format!("the no-pawn location {}", why(error))),
    }
}
