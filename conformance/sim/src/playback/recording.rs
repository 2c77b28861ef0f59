//! A movement trace, checked and put in order.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use posewire_input::csv;
use posewire_model::limits::MOST_COORDINATE;
use posewire_model::predict::{Pose, Sample};

use super::PlaybackError;
use crate::limits::{MOST_TRACE_FRAME, MOST_TRACE_POSES};

/// Where each player truly was in each frame. A player with no row in a frame is dead.
#[derive(Clone, Debug)]
pub struct Recording {
    /// By frame and then UID, and never empty.
    rows: Vec<csv::TraceRow>,
    uids: Vec<u64>,
}

impl Recording {
    /// Reads a table with the columns `frame,uid,x,y,z,yaw`, whose rows may be in any order.
    pub fn read(text: &str) -> Result<Self, PlaybackError> {
        Self::new(csv::trace(text).map_err(|error| PlaybackError(error.to_string()))?)
    }

    pub(crate) fn new(mut rows: Vec<csv::TraceRow>) -> Result<Self, PlaybackError> {
        rows.iter().try_for_each(check)?;
        let key = |row: &csv::TraceRow| (row.frame, row.pose.uid);
        rows.sort_by_key(key);
        if let Some([first, again]) = rows.windows(2).find(|pair| key(&pair[0]) == key(&pair[1])) {
            let uid = first.pose.uid;
            let frame = first.frame;
            let line = first.pose.line;
            let why = format!("player {uid} already has a row for frame {frame}, on line {line}");
            return Err(PlaybackError::at(again.pose.line, why));
        }
        if rows.is_empty() {
            return Err(PlaybackError("the trace has no rows".to_owned()));
        }
        let uids: BTreeSet<u64> = rows.iter().map(|row| row.pose.uid).collect();
        let recording = Self { rows, uids: uids.into_iter().collect() };
        let frames = recording.frames();
        let players = recording.uids.len() as u64;
        if (frames.end() - frames.start() + 1).saturating_mul(players) > MOST_TRACE_POSES {
            return Err(PlaybackError(format!(
                "frames {} to {} of {players} players are over the limit of {MOST_TRACE_POSES} poses",
                frames.start(),
                frames.end(),
            )));
        }
        Ok(recording)
    }

    /// Every player, in rising order.
    pub fn uids(&self) -> &[u64] {
        &self.uids
    }

    /// From the first frame with a row to the last.
    pub fn frames(&self) -> RangeInclusive<u64> {
        self.rows[0].frame..=self.rows[self.rows.len() - 1].frame
    }

    /// From a player's first row to its last.
    pub fn frames_of(&self, uid: u64) -> Option<RangeInclusive<u64>> {
        let frames = self.rows.iter().filter(|row| row.pose.uid == uid).map(|row| row.frame);
        Some(frames.clone().next()?..=frames.clone().next_back()?)
    }

    /// Each frame with its rows, in rising order of UID.
    pub fn by_frame(&self) -> impl Iterator<Item = (u64, &[csv::TraceRow])> {
        let mut rest = &self.rows[..];
        self.frames().map(move |frame| {
            let count = rest.iter().take_while(|row| row.frame == frame).count();
            let (rows, later) = rest.split_at(count);
            rest = later;
            (frame, rows)
        })
    }
}

pub(super) fn sample(row: &csv::TraceRow) -> Sample {
    Sample { uid: row.pose.uid, pose: Pose { location: row.pose.location, yaw: row.pose.yaw } }
}

fn check(row: &csv::TraceRow) -> Result<(), PlaybackError> {
    let csv::PlayerRow { line, location, yaw, .. } = row.pose;
    let why = if row.frame > MOST_TRACE_FRAME {
        format!("the frame is over the limit of {MOST_TRACE_FRAME}; count frames from the start")
    } else if !location.iter().chain([&yaw]).all(|value| value.is_finite()) {
        "a pose must be finite; leave out the row of a player who is nowhere".to_owned()
    } else if location.iter().any(|value| value.abs() > MOST_COORDINATE) {
        format!("the location is over the limit of {MOST_COORDINATE:e} cm")
    } else {
        return Ok(());
    };
    Err(PlaybackError::at(line, why))
}
