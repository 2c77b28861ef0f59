//! The options that `predict` and `simulate` share.

use std::ops::RangeInclusive;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use posewire_model::predict::{Kind, Settings};
use serde_json::{Value as Json, json};

use crate::failure::{Failure, Result, note};

type Parsed<T> = Result<T, String>;

/// The two numbers that the sync post leaves to the game.
#[derive(Args)]
pub struct Tuning {
    /// How much faster than the player `published` and `clamped` chase
    #[arg(long, value_name = "FACTOR", default_value_t = Settings::default().speed_factor())]
    speed_factor: f64,

    /// The gap that is jumped and not travelled
    #[arg(long, value_name = "CM", default_value_t = Settings::default().jump_distance())]
    jump_distance: f64,
}

impl Tuning {
    pub fn settings(&self) -> Result<Settings> {
        Settings::new(self.speed_factor, self.jump_distance).map_err(Failure::cannot_run)
    }
}

/// What the network does.
#[derive(Args)]
pub struct Network {
    /// The delay from server to client, in milliseconds [default: 0]
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    latency: Option<f64>,

    /// Up to this many more milliseconds, at random [default: 0]
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    jitter: Option<f64>,

    /// The percentage of datagrams that are lost, such as 5 or 5% [default: 0]
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    loss: Option<f64>,

    /// Lose them together, in outages of this many milliseconds [default: each on its own]
    #[arg(long, value_name = "MS", requires = "loss", value_parser = milliseconds)]
    burst: Option<f64>,

    /// Picks the random delays and losses [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Network {
    pub fn is_given(&self) -> bool {
        self.latency.or(self.jitter).or(self.loss).is_some() || self.seed.is_some()
    }

    pub fn link(&self) -> posewire_sim::Network {
        let mut link = posewire_sim::Network::default();
        link.latency = self.latency.unwrap_or(0.0) / 1000.0;
        link.jitter = self.jitter.unwrap_or(0.0) / 1000.0;
        link.loss = self.loss.unwrap_or(0.0) / 100.0;
        link.burst = self.burst.unwrap_or(0.0) / 1000.0;
        link.seed = self.seed.unwrap_or(0);
        link
    }
}

pub fn predictor() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.iter().map(|kind| kind.name()))
        .map(|name| Kind::named(&name).unwrap_or_default())
}

fn number(text: &str, unit: &str, range: RangeInclusive<f64>) -> Parsed<f64> {
    let number = text.trim().trim_end_matches(unit).trim().parse().ok();
    let expected = || format!("give a number from {} to {}{unit}", range.start(), range.end());
    number.filter(|number| range.contains(number)).ok_or_else(expected)
}

fn milliseconds(text: &str) -> Parsed<f64> {
    number(text, "ms", 0.0..=60_000.0)
}

fn percentage(text: &str) -> Parsed<f64> {
    let percent = number(text, "%", 0.0..=100.0)?;
    if percent > 0.0 && percent < 1.0 && !text.contains('%') {
        note(format!("--loss is a percentage, so this is {percent}%"));
    }
    Ok(percent)
}

pub fn frame_rate(text: &str) -> Parsed<f64> {
    number(text, "Hz", 1.0..=1000.0)
}

pub fn location(text: &str) -> Parsed<[f64; 3]> {
    let whole = |part: &str| part.trim().parse::<i32>().ok().map(f64::from);
    let parts: Option<Vec<f64>> = text.split(',').map(whole).collect();
    let location = parts.and_then(|parts| parts.try_into().ok());
    location.ok_or_else(|| "give three whole centimetres, such as 0,0,-1000000".to_owned())
}

/// For a table: so many decimals, or nothing if there was nothing to measure.
pub fn cell(value: Option<f64>, decimals: usize) -> String {
    value.map(|value| format!("{value:.decimals$}")).unwrap_or_default()
}

/// To a thousandth, which hides the last bits of float arithmetic.
pub fn rounded(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 1000.0).round() / 1000.0 + 0.0
}

/// For JSON: rounded, or `null`.
pub fn figure(value: Option<f64>) -> Json {
    json!(value.map(rounded))
}
