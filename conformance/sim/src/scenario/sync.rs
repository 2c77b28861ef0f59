//! Reads `[sync]`: how `simulate` sends the sync message.

use serde::Deserialize;

use super::error::Error;
use super::fields::Fields;

/// The class that the sync post gives the actor that sends it.
const REPLICATOR_CLASS: &str = "PlayerSyncInfoReplicator";

/// What a scenario says of the sync message. The command's flags override it.
#[derive(Clone, Debug)]
pub struct SyncPlan {
    /// Which message is sent.
    pub message: MessageName,
    /// Frames from one to the next.
    pub interval: Option<u32>,
    /// The replicator's class.
    pub class: String,
}

/// A message, as a scenario names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MessageName {
    /// The sync post's.
    #[default]
    Sync,
    /// Ours.
    Compact,
    /// The game as it is without the design, for a baseline.
    None,
}

impl SyncPlan {
    pub(super) fn read(mut fields: Fields<'_>) -> Result<Self, Error> {
        let plan = Self {
            message: fields.take("message")?.unwrap_or_default(),
            interval: fields.number("interval", 1..=u32::MAX)?,
            class: fields.take("class")?.unwrap_or_else(|| REPLICATOR_CLASS.to_owned()),
        };
        fields.finish()?;
        Ok(plan)
    }
}
