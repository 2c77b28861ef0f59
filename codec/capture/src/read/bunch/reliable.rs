//! One channel's reliable bunches, put in order (`bunch.reliable`).

use super::value::InBunch;
use crate::framing::bunch_distance;
use crate::limits;

#[derive(Default)]
pub(super) struct Reliable {
    /// The sequence of the last bunch that was let through.
    pub last: Option<u16>,
    early: Vec<Early>,
    /// The count of packets when the first of those came.
    early_since: usize,
}

/// A bunch that came before its turn.
struct Early {
    sequence: u16,
    bunch: InBunch<'static>,
}

impl Reliable {
    /// Says whether it is the bunch's turn, and else keeps it. `may_be_first` says whether this one can start
    /// the channel's count, and `now` is the count of packets.
    pub fn accept(
        &mut self,
        bunch: &InBunch<'_>,
        sequence: u16,
        may_be_first: bool,
        now: usize,
    ) -> bool {
        let ahead = self.last.map(|last| bunch_distance(last, sequence));
        if ahead.map_or(may_be_first, |ahead| ahead == 1) {
            self.last = Some(sequence);
            return true;
        }
        if self.has_had(sequence) {
            return false;
        }
        if self.early.is_empty() {
            self.early_since = now;
        }
        self.early.push(Early { sequence, bunch: bunch.stored() });
        false
    }

    pub fn has_had(&self, sequence: u16) -> bool {
        self.last.is_some_and(|last| bunch_distance(last, sequence) <= 0)
            || self.early.iter().any(|early| early.sequence == sequence)
    }

    /// The early bunch that follows the last one, if it is here.
    pub fn take_next(&mut self) -> Option<InBunch<'static>> {
        let last = self.last?;
        let next = self.early.iter().position(|early| bunch_distance(last, early.sequence) == 1)?;
        Some(self.take(next))
    }

    /// The first early bunch, whatever is missing before it.
    pub fn skip_gap(&mut self) -> Option<InBunch<'static>> {
        let from = self.last.unwrap_or(self.early.first()?.sequence);
        let indexes = 0..self.early.len();
        let first =
            indexes.min_by_key(|&index| bunch_distance(from, self.early[index].sequence))?;
        Some(self.take(first))
    }

    fn take(&mut self, index: usize) -> InBunch<'static> {
        let early = self.early.swap_remove(index);
        self.last = Some(early.sequence);
        early.bunch
    }

    pub fn has_gap(&self) -> bool {
        !self.early.is_empty()
    }

    /// The capture can miss a packet that arrived, and then no resend will come.
    pub fn is_overdue(&self, now: usize) -> bool {
        now - self.early_since > limits::RELIABLE_WAIT || self.early.len() > limits::RELIABLE_WAIT
    }

    pub fn bytes_held(&self) -> usize {
        self.early.iter().map(|early| size_of::<Early>() + early.bunch.bits().len() / 8).sum()
    }
}
