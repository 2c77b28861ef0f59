//! `posewire import`

mod headers;
mod scenario;

use clap::{Args, Subcommand};

use crate::failure::Result;

/// Write one of posewire's files from what a game already has
#[derive(Args)]
#[command(
    after_help = "Examples:\n  posewire import headers MyGame/Source -o game.wire\n  posewire import scenario match.pcapng -o match.toml"
)]
pub struct Arguments {
    #[command(subcommand)]
    source: Source,
}

#[derive(Subcommand)]
enum Source {
    Headers(headers::Arguments),
    Scenario(Box<scenario::Arguments>),
}

pub fn run(arguments: &Arguments) -> Result {
    match &arguments.source {
        Source::Headers(arguments) => headers::run(arguments),
        Source::Scenario(arguments) => scenario::run(arguments),
    }
}
