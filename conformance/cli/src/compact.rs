//! The options of the compact message, which `encode`, `predict` and `simulate` share.

use clap::{Args, ValueEnum, value_parser};
use posewire::compact;
use posewire_sim::MessageKind;
use posewire_sim::scenario::MessageName;

use crate::failure::{Failure, Result};

/// Its type in the specification.
pub const COMPACT: &str = "CompactSync";

/// A sender's settings.
#[derive(Args)]
pub struct Settings {
    /// How many compact messages in a row a client may lose and still place everyone [default: 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=15))]
    allow_lost: Option<u8>,

    /// Send each player in full once in this many compact messages [default: 25]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    refresh: Option<u8>,
}

impl Settings {
    pub fn is_given(&self) -> bool {
        self.allow_lost.or(self.refresh).is_some()
    }

    pub fn or_defaults(&self) -> compact::Settings {
        let mut settings = compact::Settings::default();
        settings.losses = self.allow_lost.unwrap_or(settings.losses);
        settings.refresh = self.refresh.unwrap_or(settings.refresh);
        settings
    }
}

/// Which message is sent.
#[derive(Args)]
pub struct Choice {
    /// The sync post's message, our compact one, or none for a simulation's baseline [default: sync]
    #[arg(long, value_name = "MESSAGE", ignore_case = true)]
    message: Option<Name>,

    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    Sync,
    #[value(alias = COMPACT)]
    Compact,
    None,
}

impl Choice {
    pub fn is_given(&self) -> bool {
        self.message.is_some() || self.settings.is_given()
    }

    pub fn is_named(&self) -> bool {
        self.message.is_some()
    }

    /// The message to send, if any. `usual` is the one to send if no flag says.
    pub fn kind(&self, usual: MessageName) -> Result<Option<MessageKind>> {
        let given = self.message.map(|name| match name {
            Name::Sync => MessageName::Sync,
            Name::Compact => MessageName::Compact,
            Name::None => MessageName::None,
        });
        match given.unwrap_or(usual) {
            MessageName::Compact => Ok(Some(MessageKind::Compact(self.settings.or_defaults()))),
            _ if self.settings.is_given() => {
                Err(Failure::cannot_run("--allow-lost and --refresh need --message compact"))
            }
            MessageName::Sync => Ok(Some(MessageKind::Sync)),
            MessageName::None => Ok(None),
        }
    }
}
