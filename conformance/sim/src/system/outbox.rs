//! The messages that a replicator has for its connections. Each is encoded once, and shared.

use std::rc::Rc;

use posewire::NetVersion;
use posewire_model::cadence::{Countdown, Replicator};
use posewire_model::predict::Pose;

use super::Options;
use crate::wire::{Encoder, MessageKind, SyncMessage};

pub(super) struct Outbox {
    replicator: Replicator,
    encoder: Encoder,
    version: NetVersion,
    /// Compact messages have one countdown for all connections (`compact.cadence`).
    shared_countdown: Option<Countdown>,
    latest: Option<Rc<SyncMessage>>,
}

/// What an outbox keeps for one connection.
#[derive(Default)]
pub(super) struct Turn {
    countdown: Countdown,
    last_sent: Option<Rc<SyncMessage>>,
}

impl Outbox {
    pub fn new(interval: u32, options: &Options) -> Self {
        let kind = options.message.unwrap_or_default();
        Self {
            replicator: Replicator::new(interval, options.no_pawn),
            encoder: Encoder::new(kind),
            version: options.version,
            shared_countdown: (kind != MessageKind::Sync).then(Countdown::default),
            latest: None,
        }
    }

    pub fn collect(
        &mut self,
        frame: u64,
        players: impl IntoIterator<Item = (u64, Option<Pose>)>,
    ) -> Result<(), String> {
        if !self.replicator.collect(frame, players) {
            return Ok(());
        }
        match self.shared_countdown.as_mut().map(|countdown| self.replicator.message(countdown)) {
            // A sync message waits until some connection is due (`cadence.collect`).
            None => self.latest = None,
            Some([]) => {}
            Some(_) => self.encode()?,
        }
        Ok(())
    }

    /// What a connection is sent now, if anything.
    pub fn message(&mut self, turn: &mut Turn) -> Result<Option<Rc<SyncMessage>>, String> {
        if self.shared_countdown.is_some() {
            let before = std::mem::replace(&mut turn.last_sent, self.latest.clone());
            let is_new = |latest: &Rc<_>| before.is_none_or(|before| !Rc::ptr_eq(&before, latest));
            return Ok(self.latest.clone().filter(is_new));
        }
        if self.replicator.message(&mut turn.countdown).is_empty() {
            return Ok(Some(Rc::new(SyncMessage::new(&[], self.version).map_err(refusal)?)));
        }
        if self.latest.is_none() {
            self.encode()?;
        }
        Ok(self.latest.clone())
    }

    fn encode(&mut self) -> Result<(), String> {
        let message = self.encoder.encode(self.replicator.records(), self.version);
        self.latest = Some(Rc::new(message.map_err(refusal)?));
        Ok(())
    }
}

fn refusal(error: posewire::Error) -> String {
    format!("a player's location cannot be sent by this engine: {error}")
}
