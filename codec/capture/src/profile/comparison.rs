//! What grew and what shrank between two profiles, as rates for one client.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::value::{Phases, Profile};

/// Rates that differ by less than this, in bits a second, differ only by rounding.
const LEAST_CHANGE: f64 = 1e-6;
/// No capture's times are finer than this, in seconds, and less would make a rate overflow.
const LEAST_SECONDS: f64 = 1e-9;

/// The part of a profile that is compared.
#[derive(Debug, Default, PartialEq)]
pub struct Baseline {
    /// As in [`Profile::filters`].
    pub filters: String,
    seconds: Phases<f64>,
    /// By sender and path.
    bits: BTreeMap<(String, Vec<String>), Phases<u64>>,
}

/// How one profile differs from an older one.
#[derive(Debug, Serialize)]
pub struct Comparison {
    /// Whether the rates leave out the join burst, as they do if both have enough steady play.
    pub is_steady_only: bool,
    /// Of both directions.
    pub total: Change,
    /// The leaves that differ, from the one that grew most to the one that shrank most.
    pub changes: Vec<Change>,
}

/// Two rates, in bits a second for one client.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct Change {
    /// The total has neither a sender nor a path.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub from: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<String>,
    pub old_bits_per_second: f64,
    pub bits_per_second: f64,
    /// `None` if the old rate is 0.
    pub percent: Option<f64>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Saved {
    Profile {
        join_seconds: f64,
        steady_seconds: f64,
        costs: usize,
        #[serde(default)]
        filters: String,
    },
    Cost {
        from: String,
        path: Vec<String>,
        bits: u64,
        join_bits: u64,
    },
    #[serde(other)]
    Other,
}

impl Baseline {
    /// The same as its saved records give.
    pub fn of(profile: &Profile) -> Self {
        let mut baseline =
            Self { filters: profile.filters.clone(), seconds: profile.seconds, ..Self::default() };
        profile.for_each_leaf(|from, path, row| {
            let path = path.iter().map(|&name| name.to_owned()).collect();
            baseline.add(from.to_owned(), path, row.amounts.map(|amount| amount.bits));
        });
        baseline
    }

    /// Reads saved [records](Profile::records): one after another, or in one array.
    pub fn parse(text: &str) -> Result<Self, String> {
        let records: Result<Vec<Saved>, _> = match text.trim_start().starts_with('[') {
            true => serde_json::from_str(text),
            false => serde_json::Deserializer::from_str(text).into_iter().collect(),
        };
        let mut baseline = Self::default();
        let mut expected = Vec::new();
        let mut found = 0;
        for record in records.map_err(|error| error.to_string())? {
            match record {
                Saved::Profile { join_seconds, steady_seconds, costs, filters } => {
                    baseline.filters = filters;
                    baseline.seconds = Phases { join: join_seconds, steady: steady_seconds };
                    expected.push(costs);
                }
                Saved::Cost { from, path, bits, join_bits } => {
                    let steady =
                        bits.checked_sub(join_bits).ok_or("`join_bits` is above `bits`")?;
                    baseline.add(from, path, Phases { join: join_bits, steady });
                    found += 1;
                }
                Saved::Other => {}
            }
        }
        let is_time = |seconds: f64| seconds == 0.0 || seconds >= LEAST_SECONDS;
        match expected[..] {
            [_] if !is_time(baseline.seconds.join) || !is_time(baseline.seconds.steady) => {
                Err("its seconds are negative, or too few to be a time".to_owned())
            }
            [costs] if costs == found => Ok(baseline),
            [costs] => Err(format!("it has {found} `cost` records, and was saved with {costs}")),
            _ => Err(format!("it has {} `profile` records, and needs one", expected.len())),
        }
    }

    /// Whether it has any bits from `server`, or from `client`.
    pub fn has_sender(&self, sender: &str) -> bool {
        self.bits.keys().any(|(from, _)| from == sender)
    }

    /// `None` if either has no times, and so no rates.
    pub fn compared_with(&self, old: &Self) -> Option<Comparison> {
        let is_steady_only = self.seconds.has_steady_play() && old.seconds.has_steady_play();
        let rate = |of: &Self, bits: Option<&Phases<u64>>| {
            of.seconds.rate(bits.copied().unwrap_or_default(), is_steady_only)
        };
        let mut total = (rate(old, None)?, rate(self, None)?);
        let mut changes = Vec::new();
        for key in self.bits.keys().chain(old.bits.keys()).collect::<BTreeSet<_>>() {
            let rates = (rate(old, old.bits.get(key))?, rate(self, self.bits.get(key))?);
            total.0 += rates.0;
            total.1 += rates.1;
            changes.push(Change::new(key.clone(), rates));
        }
        changes.retain(|change| change.growth().abs() >= LEAST_CHANGE);
        changes.sort_by(|a, b| b.growth().total_cmp(&a.growth()));
        Some(Comparison { is_steady_only, total: Change::new(Default::default(), total), changes })
    }

    /// A property and a call can have one name.
    fn add(&mut self, from: String, path: Vec<String>, bits: Phases<u64>) {
        let sum = self.bits.entry((from, path)).or_default();
        sum.join = sum.join.saturating_add(bits.join);
        sum.steady = sum.steady.saturating_add(bits.steady);
    }
}

impl Change {
    fn new((from, path): (String, Vec<String>), (old, new): (f64, f64)) -> Self {
        let percent = (old > 0.0).then(|| 100.0 * (new - old) / old);
        Self { from, path, old_bits_per_second: old, bits_per_second: new, percent }
    }

    /// In bits a second. It is negative if the rate fell.
    pub fn growth(&self) -> f64 {
        self.bits_per_second - self.old_bits_per_second
    }

    /// Any growth from nothing is more than any percentage.
    pub fn exceeds(&self, percent: f64) -> bool {
        self.growth() - self.old_bits_per_second * percent / 100.0 >= LEAST_CHANGE
    }
}
