//! The state of one reading: a place in some bits, a tape, and any fault.

use super::bits;
use super::tape::{Content, Entry, Subtree};
use crate::expr::Query;
use crate::{FaultKind, Stream};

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
    pub entries: &'a mut Vec<Entry>,
    pub references: &'a mut Vec<u64>,
    pub handles_rise: bool,
    pub fault: Option<Fault<'a>>,
    /// The tests of canonical form cost about as much as the reading, and few callers need them.
    pub watches_form: bool,
    pub noncanonical: Option<Fault<'a>>,
}

impl<'a> Machine<'a> {
    #[inline]
    pub fn new(
        stream: Stream<'a>,
        entries: &'a mut Vec<Entry>,
        references: &'a mut Vec<u64>,
        watches_form: bool,
    ) -> Self {
        entries.clear();
        references.clear();
        Self {
            bytes: stream.bytes,
            position: stream.start,
            end: stream.start + stream.len,
            entries,
            references,
            handles_rise: true,
            fault: None,
            watches_form,
            noncanonical: None,
        }
    }

    #[inline(always)]
    pub fn leaf(&mut self, content: Content, first_bit: usize) {
        self.entries.push(Entry::leaf(content, first_bit..self.position));
    }

    #[inline(always)]
    pub fn open(&mut self, content: Content) -> usize {
        let (first_bit, end) = (self.position, self.position);
        self.entries.push(Entry { content, first_bit, end, within: 0, is_whole: false });
        self.entries.len() - 1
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
        let within = self.entries.len() - place - 1;
        let entry = &mut self.entries[place];
        entry.end = self.position;
        entry.within = within as u32;
        entry.is_whole = outcome.is_ok();
        outcome
    }

    /// Gives all the bits from `first_bit` on to the one node that `read` adds.
    #[inline(always)]
    pub fn widened(
        &mut self,
        first_bit: usize,
        read: impl FnOnce(&mut Self) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let place = self.entries.len();
        let outcome = read(self);
        if let Some(entry) = self.entries.get_mut(place) {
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
    pub fn pass(&mut self, bits: usize) -> Result<(), Stopped> {
        if bits > self.left() {
            return Err(self.stop(FaultKind::Truncated, self.position, "bits.truncated"));
        }
        self.position += bits;
        Ok(())
    }

    /// As `take`, for at most [`bits::WORD_BITS`].
    #[inline(always)]
    pub fn take_few(&mut self, width: u8, clause: &'a str) -> Result<u64, Stopped> {
        self.take(usize::from(width).min(bits::WORD_BITS), clause)
    }

    /// Takes nothing unless they are canonical, whole and few.
    #[inline(always)]
    pub fn take_short_groups(&mut self) -> Option<u64> {
        let (value, width) = bits::short_groups(self.bytes, self.position)?;
        (width <= self.left()).then(|| self.position += width)?;
        Some(value)
    }

    #[inline(always)]
    pub fn left(&self) -> usize {
        self.end - self.position
    }

    /// Asks about the value whose node is at this place on the tape.
    pub fn ask(&self, query: Query, place: usize) -> i128 {
        Subtree::first(&self.entries[place..], self.bytes).map_or(0, |value| value.ask(query))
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
