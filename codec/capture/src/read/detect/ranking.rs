//! Candidates that earn points until one is left.

/// A candidate this far behind the leader is dropped.
const MARGIN: i64 = 8;

/// In order of their scores, and among equals in order of likelihood. Never empty.
pub struct Ranking<T>(Vec<(T, i64)>);

impl<T> Ranking<T> {
    /// From candidates with their head starts, the likeliest first.
    pub fn new(candidates: impl IntoIterator<Item = (T, i64)>) -> Self {
        let mut ranking = Self(candidates.into_iter().collect());
        ranking.add_scores(|_| 0);
        ranking
    }

    pub fn leader(&self) -> &T {
        &self.0[0].0
    }

    pub fn candidates(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(candidate, _)| candidate)
    }

    /// The leader, and all that are level with it.
    pub fn tied(&self) -> impl Iterator<Item = &T> {
        self.0.iter().take_while(|(_, score)| *score == self.0[0].1).map(|(candidate, _)| candidate)
    }

    pub fn is_settled(&self) -> bool {
        self.0.len() == 1
    }

    pub fn add_scores(&mut self, mut score: impl FnMut(&T) -> i64) {
        for (candidate, total) in &mut self.0 {
            *total += score(candidate);
        }
        self.0.sort_by_key(|(_, total)| -total);
        let best = self.0[0].1;
        self.0.retain(|(_, total)| best - total < MARGIN);
    }
}
