//! Samples through the real codec.

use posewire::compact::{self, MOST_SLOTS, Receiver, Sender};
use posewire::{Bits, Error, NetVersion};
use posewire_capture::BitBuffer;
use posewire_model::predict::{Client, Pose, Sample, Time};

/// Which message carries the players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MessageKind {
    /// The sync post's.
    #[default]
    Sync,
    /// Ours.
    Compact(compact::Settings),
}

impl MessageKind {
    /// The name of its type in the specification.
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Sync => "Sync",
            Self::Compact(_) => "CompactSync",
        }
    }

    /// Hands a message's players to a client. Only a sync message says nothing by being empty.
    pub(crate) fn apply(self, players: &[Sample], client: &mut Client, now: Time) {
        match self {
            Self::Sync => client.receive(players.iter().copied(), now),
            Self::Compact(_) => client.receive_everyone(players.iter().copied(), now),
        }
    }
}

/// A message of either kind, as it is sent.
#[derive(Clone, Debug)]
pub(crate) struct SyncMessage {
    buffer: BitBuffer,
    players: usize,
}

impl SyncMessage {
    /// A location that the dialect cannot hold is an error.
    pub fn new(samples: &[Sample], version: NetVersion) -> Result<Self, Error> {
        let mut buffer = BitBuffer::default();
        buffer.write_with(version, |writer| writer.sync(&records(samples)))?;
        Ok(Self { buffer, players: samples.len() })
    }

    pub fn has_players(&self) -> bool {
        self.players > 0
    }

    pub fn bits(&self) -> Bits<'_> {
        self.buffer.bits()
    }
}

fn records(samples: &[Sample]) -> Vec<posewire::Pose> {
    let record =
        |&Sample { uid, pose: Pose { location, yaw } }| posewire::Pose { uid, location, yaw };
    samples.iter().map(record).collect()
}

/// The server's end of a stream of messages.
pub(crate) struct Encoder {
    kind: MessageKind,
    sender: Option<Box<Sender<MOST_SLOTS>>>,
}

impl Encoder {
    pub fn new(kind: MessageKind) -> Self {
        Self { kind, sender: None }
    }

    pub fn encode(
        &mut self,
        samples: &[Sample],
        version: NetVersion,
    ) -> Result<SyncMessage, Error> {
        let MessageKind::Compact(settings) = self.kind else {
            return SyncMessage::new(samples, version);
        };
        let sender = match &mut self.sender {
            Some(sender) => sender,
            first => first.insert(Box::new(Sender::new(settings)?)),
        };
        let mut bytes = vec![0; Sender::<MOST_SLOTS>::MOST_BYTES];
        let bits = sender.send(&records(samples), version, &mut bytes)?;
        let mut buffer = BitBuffer::default();
        buffer.write_with(version, |writer| writer.splice(bits))?;
        Ok(SyncMessage { buffer, players: samples.len() })
    }
}

/// A client's end of it.
pub(crate) struct Decoder(Option<Box<Receiver<MOST_SLOTS>>>);

impl Decoder {
    pub fn new(kind: MessageKind) -> Self {
        Self((kind != MessageKind::Sync).then(Box::default))
    }

    /// The players that a message places. Our paths keep order, so no message is late.
    pub fn decode(&mut self, bits: Bits<'_>, version: NetVersion) -> Result<Vec<Sample>, Error> {
        let sample =
            |posewire::Pose { uid, location, yaw }| Sample { uid, pose: Pose { location, yaw } };
        Ok(match &mut self.0 {
            Some(receiver) => {
                receiver.receive(bits)?.iter().flat_map(|taken| taken.poses()).map(sample).collect()
            }
            None => posewire::decode(bits, version)?.poses().map(sample).collect(),
        })
    }
}
