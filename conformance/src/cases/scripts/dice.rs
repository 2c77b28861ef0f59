//! Random choices, for building JSON.

use std::ops::RangeInclusive;

use rand::Rng;
use rand_pcg::Pcg64;
use serde_json::Value as Json;

pub(super) struct Dice<'a>(pub &'a mut Pcg64);

impl Dice<'_> {
    pub fn roll(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.0.random_range(range)
    }

    pub fn one_in(&mut self, count: i32) -> bool {
        self.roll(1..=count) == 1
    }

    /// There must be something to pick.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.0.random_range(0..items.len())]
    }

    /// An object that has each of these keys one time in `rarity`, with one of the values listed for it.
    pub fn some_of(&mut self, rarity: i32, choices: Json) -> Json {
        let mut chosen = serde_json::Map::new();
        for (key, values) in choices.as_object().into_iter().flatten() {
            if let Some(values) = values.as_array().filter(|_| self.one_in(rarity)) {
                chosen.insert(key.clone(), self.pick(values).clone());
            }
        }
        chosen.into()
    }
}
