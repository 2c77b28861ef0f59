//! Samples through the real codec.

use posewire::{Bits, Error, NetVersion, Writer};
use posewire_model::predict::{Pose, Sample};

/// A sync message's bits.
#[derive(Clone, Debug)]
pub(crate) struct Encoded {
    bytes: Vec<u8>,
    len: usize,
    players: usize,
}

impl Encoded {
    /// A location that the dialect cannot hold is an error.
    pub fn new(samples: &[Sample], version: NetVersion) -> Result<Self, Error> {
        let record = |sample: &Sample| posewire::Pose {
            uid: sample.uid,
            location: sample.pose.location,
            yaw: sample.pose.yaw,
        };
        let records: Vec<_> = samples.iter().map(record).collect();
        let len = posewire::encoded_bits(&records, version)?;
        let mut bytes = vec![0; len.div_ceil(8)];
        Writer::new(&mut bytes, version).sync(&records)?;
        Ok(Self { bytes, len, players: samples.len() })
    }

    pub fn has_players(&self) -> bool {
        self.players > 0
    }

    pub fn bits(&self) -> Bits<'_> {
        Bits::new(&self.bytes, 0, self.len).expect("the bytes were sized for these bits")
    }
}

pub(crate) fn decode(bits: Bits<'_>, version: NetVersion) -> Result<Vec<Sample>, Error> {
    let sample =
        |posewire::Pose { uid, location, yaw }| Sample { uid, pose: Pose { location, yaw } };
    Ok(posewire::decode(bits, version)?.poses().map(sample).collect())
}
