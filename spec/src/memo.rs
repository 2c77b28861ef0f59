//! Remembers answers, so that a type that stands in hundreds of places is walked once.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Few types are asked about in more ways than this. The rest are worked out each time.
const MOST_ANSWERS: usize = 32;

#[derive(Debug)]
pub(crate) struct Memo<K, V>(Mutex<Vec<(K, V)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V: Clone> Memo<K, V> {
    pub fn answer(&self, question: K, work_out: impl FnOnce() -> V) -> V {
        if let Some((_, answer)) = self.answers().iter().find(|(asked, _)| *asked == question) {
            return answer.clone();
        }
        let answer = work_out();
        let mut answers = self.answers();
        if answers.len() < MOST_ANSWERS {
            answers.push((question, answer.clone()));
        }
        answer
    }

    fn answers(&self) -> MutexGuard<'_, Vec<(K, V)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
