//! A value for each of one end's latest packets, by sequence.

use std::collections::VecDeque;

use crate::framing::packet_distance;
use crate::limits::REMEMBERED_PACKETS;

/// It grows only as far as the sequences have gone.
#[derive(Default)]
pub(super) struct Ring<T> {
    /// The newest first.
    values: VecDeque<T>,
    newest: u16,
}

impl<T: Copy + Default> Ring<T> {
    pub fn get(&self, sequence: u16) -> T {
        let age = usize::try_from(packet_distance(sequence, self.newest)).ok();
        age.and_then(|age| self.values.get(age).copied()).unwrap_or_default()
    }

    pub fn set(&mut self, sequence: u16, value: T) {
        if self.values.is_empty() {
            self.newest = sequence;
        }
        for _ in 0..packet_distance(self.newest, sequence) {
            self.values.truncate(REMEMBERED_PACKETS - 1);
            self.values.push_front(T::default());
            self.newest = sequence;
        }
        let age = usize::from(packet_distance(sequence, self.newest).unsigned_abs());
        if age < REMEMBERED_PACKETS {
            self.values.resize(self.values.len().max(age + 1), T::default());
            self.values[age] = value;
        }
    }
}
