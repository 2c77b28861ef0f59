//! The settings of a simulation.

use posewire::NetVersion;
use posewire_model::cadence::NO_PAWN;
use posewire_model::predict::{Kind, Settings};

use crate::{MessageKind, Network};

/// What a scenario does not say.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Frames from one message to the next.
    pub interval: u32,
    /// Which message is sent. With none there is no replicator, which gives a baseline.
    pub message: Option<MessageKind>,
    /// What the clients run.
    pub predictor: Kind,
    /// Its settings.
    pub settings: Settings,
    /// Where a player with no pawn is said to be, in whole centimetres.
    pub no_pawn: [f64; 3],
    /// Picks the dialect and the framing.
    pub version: NetVersion,
    /// Each connection crosses one like it, with losses of its own.
    pub link: Network,
    /// Intervals at which a few of the clients also try every predictor, for the report.
    pub sweep: Vec<u32>,
    /// Whether `Simulation::step` gives the datagrams and the messages that arrive.
    pub is_logged: bool,
}

impl Options {
    /// With the default predictor, from UE 5.7, over a perfect link.
    pub fn every(interval: u32) -> Self {
        Self {
            interval,
            message: Some(MessageKind::Sync),
            predictor: Kind::default(),
            settings: Settings::default(),
            no_pawn: NO_PAWN,
            version: NetVersion::UE5_7,
            link: Network::default(),
            sweep: Vec::new(),
            is_logged: false,
        }
    }
}
