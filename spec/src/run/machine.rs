//! The state of one reading: a place in some bits, a tape, and any fault.

use super::bits;
use super::calculation::Frame;
use super::tape::{Content, Entry, Subtree, Tape};
use crate::FaultKind;
use crate::expr::{Query, Slot};

/// Something wrong, and where. The interpreter can put the same fault in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault<'a> {
    pub kind: FaultKind,
    /// Where the field at fault starts.
    pub bit: usize,
    pub clause: &'a str,
}

/// Reading has met a fault, which the machine holds.
pub(super) struct Stopped;

pub(super) struct Machine<'a> {
    pub bytes: &'a [u8],
    pub position: usize,
    pub end: usize,
    pub tape: Tape,
    /// Where the variables of the running routine start and end, among the tape's.
    pub base: usize,
    pub top: usize,
    pub fault: Option<Fault<'a>>,
    pub noncanonical: Option<Fault<'a>>,
}

impl Frame for Machine<'_> {
    #[inline(always)]
    fn number(&self, slot: Slot) -> i128 {
        self.tape.variables[self.base + slot].value
    }

    fn ask(&self, query: Query, slot: Slot) -> i128 {
        let entries = &self.tape.entries[self.number(slot) as usize..];
        Subtree::first(entries, self.bytes).map_or(0, |value| value.ask(query))
    }
}

impl<'a> Machine<'a> {
    pub fn new(bytes: &'a [u8], position: usize, end: usize, mut tape: Tape) -> Self {
        tape.entries.clear();
        Self { bytes, position, end, tape, base: 0, top: 0, fault: None, noncanonical: None }
    }

    #[inline(always)]
    pub fn leaf(&mut self, content: Content, first_bit: usize) -> Result<(), Stopped> {
        let end = self.position;
        self.tape.entries.push(Entry { content, first_bit, end, within: 0, is_whole: true });
        Ok(())
    }

    #[inline(always)]
    pub fn open(&mut self, content: Content) -> usize {
        let (first_bit, end) = (self.position, self.position);
        self.tape.entries.push(Entry { content, first_bit, end, within: 0, is_whole: false });
        self.tape.entries.len() - 1
    }

    /// Adds a node that holds those that `read` adds.
    #[inline(always)]
    pub fn group(
        &mut self,
        content: Content,
        read: impl FnOnce(&mut Self) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let place = self.open(content);
        let outcome = read(self);
        let within = self.tape.entries.len() - place - 1;
        let entry = &mut self.tape.entries[place];
        entry.end = self.position;
        entry.within = within as u32;
        entry.is_whole = outcome.is_ok();
        outcome
    }

    /// Gives all the bits that `read` takes to the one node that it adds.
    #[inline(always)]
    pub fn widened(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let (place, first_bit) = (self.tape.entries.len(), self.position);
        let outcome = read(self);
        if let Some(entry) = self.tape.entries.get_mut(place) {
            entry.first_bit = first_bit;
            entry.end = self.position;
            entry.is_whole = outcome.is_ok();
        }
        outcome
    }

    #[inline(always)]
    pub fn take(&mut self, width: usize, clause: &'a str) -> Result<u64, Stopped> {
        if width > self.left() {
            return Err(self.stop(FaultKind::Truncated, self.position, clause));
        }
        let raw = bits::field(self.bytes, self.position, width);
        self.position += width;
        Ok(raw)
    }

    #[inline(always)]
    pub fn left(&self) -> usize {
        self.end - self.position
    }

    pub fn first_bit(&self, slot: Slot) -> usize {
        self.tape.variables[self.base + slot].first_bit
    }

    #[cold]
    pub fn note_noncanonical(&mut self, bit: usize, clause: &'a str) {
        if self.noncanonical.is_none_or(|earlier| bit < earlier.bit) {
            self.noncanonical = Some(Fault { kind: FaultKind::Noncanonical, bit, clause });
        }
    }

    #[cold]
    pub fn stop(&mut self, kind: FaultKind, bit: usize, clause: &'a str) -> Stopped {
        self.fault = Some(Fault { kind, bit, clause });
        Stopped
    }
}
