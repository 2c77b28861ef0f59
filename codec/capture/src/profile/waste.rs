//! What one row has shown of waste, and the verdict on it.

use super::value::{Amount, Waste, WasteKind};

/// Fewer values than this say too little about what a float can hold.
const LEAST_FLOATS: u64 = 8;
/// The widths of integer that may be proposed, the narrowest first.
const INTEGER_BITS: [u32; 2] = [8, 16];

#[derive(Default)]
pub struct Signs {
    pub unchanged: Amount,
    pub reopened: Amount,
    /// The most openings of one actor for one client, and that actor.
    pub most_openings: (u32, u64),
    floats: Floats,
}

#[derive(Default)]
struct Floats {
    amount: Amount,
    has_fraction: bool,
    /// The least and the greatest.
    range: Option<(f64, f64)>,
}

impl Signs {
    pub fn add_float(&mut self, value: f64, bits: usize) {
        let floats = &mut self.floats;
        floats.amount = floats.amount.plus(Amount::of_one(bits));
        // This is also so of an infinity, and of what is not a number.
        floats.has_fraction |= value.fract() != 0.0;
        let (least, most) = floats.range.unwrap_or((value, value));
        floats.range = Some((least.min(value), most.max(value)));
    }

    /// `count` is how often the row was sent.
    pub fn verdicts(&self, count: u64, path: impl Fn() -> Vec<String>) -> Vec<Waste> {
        let waste = |kind, Amount { bits, count, .. }, reason| Waste {
            kind,
            path: path(),
            bits,
            count,
            reason,
        };
        let mut found = Vec::new();
        if self.unchanged.count > 0 {
            let reason = format!("sent again unchanged, {} of {count} times", self.unchanged.count);
            found.push(waste(WasteKind::Unchanged, self.unchanged, reason));
        }
        if let Some((saved, reason)) = self.floats.as_integers() {
            found.push(waste(WasteKind::WholeFloat, saved, reason));
        }
        if self.reopened.count > 0 {
            let (openings, actor) = self.most_openings;
            let reason =
                format!("keeps opening and closing: actor {actor} opened {openings} times");
            found.push(waste(WasteKind::Reopened, self.reopened, reason));
        }
        found
    }
}

impl Floats {
    /// What an integer would save, if one would do.
    fn as_integers(&self) -> Option<(Amount, String)> {
        let is_proven = !self.has_fraction && self.amount.count >= LEAST_FLOATS;
        let (least, most) = self.range.filter(|_| is_proven)?;
        let fits = |&width: &u32| {
            let values = f64::from(1 << width);
            let lowest = if least < 0.0 { -values / 2.0 } else { 0.0 };
            lowest <= least && most < lowest + values
        };
        let width = INTEGER_BITS.into_iter().find(fits)?;
        let saved = self.amount.bits.checked_sub(self.amount.count * u64::from(width))?;
        let reason =
            format!("a float with only whole numbers, {least} to {most}: {width} bits would do");
        (saved > 0).then_some((Amount { bits: saved, ..self.amount }, reason))
    }
}
