//! Samples through the real codec.

use posewire::{Bits, Error, NetVersion};
use posewire_capture::BitBuffer;
use posewire_model::predict::{Pose, Sample};

/// A sync message, as it is sent.
#[derive(Clone, Debug)]
pub(crate) struct SyncMessage {
    buffer: BitBuffer,
    players: usize,
}

impl SyncMessage {
    /// A location that the dialect cannot hold is an error.
    pub fn new(samples: &[Sample], version: NetVersion) -> Result<Self, Error> {
        let record = |sample: &Sample| posewire::Pose {
            uid: sample.uid,
            location: sample.pose.location,
            yaw: sample.pose.yaw,
        };
        let records: Vec<_> = samples.iter().map(record).collect();
        let mut buffer = BitBuffer::default();
        buffer.write_with(version, |writer| writer.sync(&records))?;
        Ok(Self { buffer, players: samples.len() })
    }

    pub fn has_players(&self) -> bool {
        self.players > 0
    }

    pub fn bits(&self) -> Bits<'_> {
        self.buffer.bits()
    }
}

pub(crate) fn decode(bits: Bits<'_>, version: NetVersion) -> Result<Vec<Sample>, Error> {
    let sample =
        |posewire::Pose { uid, location, yaw }| Sample { uid, pose: Pose { location, yaw } };
    Ok(posewire::decode(bits, version)?.poses().map(sample).collect())
}
