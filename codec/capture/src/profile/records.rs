//! A profile as JSON records, which are also the form in which one is saved.

use serde::Serialize;

use super::comparison::{Change, Comparison};
use super::value::{Amount, Kind, LargePacket, Profile, Waste};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Record<'a> {
    Profile {
        bits: u64,
        clients: u64,
        join_seconds: f64,
        steady_seconds: f64,
        bits_per_second: Option<f64>,
        /// How many `cost` records follow, by which a file that was cut short is known.
        costs: usize,
        #[serde(skip_serializing_if = "str::is_empty")]
        filters: &'a str,
    },
    Cost {
        from: &'a str,
        path: Vec<&'a str>,
        bits: u64,
        count: u64,
        kind: Kind,
        share: f64,
        mean: Option<f64>,
        largest: u64,
        join_bits: u64,
        guessed_bits: u64,
        bits_per_second: Option<f64>,
    },
    Waste(&'a Waste),
    LargePacket(&'a LargePacket),
    Growth(&'a Change),
    Change(&'a Change),
}

impl Profile {
    /// One `profile` record; then each `cost`, `waste` and `large_packet`; and, of a comparison, one
    /// `growth` and each `change`.
    pub fn records<'a>(&'a self, comparison: Option<&'a Comparison>) -> Vec<impl Serialize + 'a> {
        let total = self.bits();
        let mut costs = Vec::new();
        self.for_each_leaf(|from, path, row| {
            let Amount { bits, count, largest } = row.total();
            costs.push(Record::Cost {
                from,
                path: path.to_vec(),
                bits,
                count,
                kind: row.kind,
                share: bits as f64 / total as f64,
                mean: row.total().mean(),
                largest,
                join_bits: row.amounts.join.bits,
                guessed_bits: row.guessed_bits,
                bits_per_second: self.rate(row),
            });
        });
        let mut records = vec![Record::Profile {
            bits: total,
            clients: self.clients,
            join_seconds: self.seconds.join,
            steady_seconds: self.seconds.steady,
            bits_per_second: self.directions.iter().map(|row| self.rate(row)).sum(),
            costs: costs.len(),
            filters: &self.filters,
        }];
        records.extend(costs);
        records.extend(self.waste.iter().map(Record::Waste));
        records.extend(self.largest.iter().map(Record::LargePacket));
        if let Some(comparison) = comparison {
            records.push(Record::Growth(&comparison.total));
            records.extend(comparison.changes.iter().map(Record::Change));
        }
        records
    }
}
