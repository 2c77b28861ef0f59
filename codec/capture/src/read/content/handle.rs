//! Stepping through a list of properties (`class.properties`), and the two orders of `AActor`'s.
//!
//! The schema reads every bit. Only the rule that handles rise is here, since it has state.

use std::ops::Range;

use posewire_spec::run::{Node, Tape};

use super::entry::{Entry, Next};
use super::reader::BunchReader;
use crate::catalog::Frame;
use crate::framing::{EARLY_MOVEMENT, LATE_MOVEMENT};
use crate::{Cause, generated, limits};

impl BunchReader<'_, '_> {
    /// Reads the `PropertiesHeader`, and gives where the list starts.
    #[inline]
    pub(super) fn list_start(&self, body: Range<usize>) -> Result<usize, Cause> {
        let header = if self.tables.has_stock_list {
            let mut reader = self.codec(body.clone());
            let header = reader.read(generated::read_properties_header).ok();
            header.map(|header| (header.has_checksums, body.start + reader.position()))
        } else {
            self.replaced(Frame::PropertiesHeader, body, false, |header| {
                Some((header.get("has_checksums").is_some_and(Node::is_set), header.end()))
            })
        };
        let (has_checksums, end) = header.ok_or(Cause::Payload)?;
        if has_checksums { Err(Cause::Checksums) } else { Ok(end) }
    }

    /// `None` unless the bits start with what may come after the handle `previous`.
    #[inline]
    pub(super) fn next(&self, bits: Range<usize>, previous: u32) -> Option<Next> {
        self.step(bits, false).filter(|next| next.is_between(previous, limits::HANDLE))
    }

    /// What follows a value that stops at `end`, if that is the list's end or a higher handle up to
    /// `last`. This is what tests a type, so only the canonical form will do.
    #[inline]
    pub(super) fn follower(&self, entry: &Entry, end: usize, last: u32) -> Option<Next> {
        let next = self.step(end..entry.rest.end, true);
        next.filter(|next| next.is_between(entry.handle, last))
    }

    #[inline]
    pub(super) fn can_follow(&self, entry: &Entry, end: usize, last: u32) -> bool {
        self.follower(entry, end, last).is_some()
    }

    /// Whether only the list's end is left in the block, after a value that stops at `end`.
    #[inline]
    pub(super) fn ends_block(&self, entry: &Entry, end: usize) -> bool {
        matches!(self.step(end..entry.rest.end, true), Some(Next::End(fields)) if fields.is_empty())
    }

    /// Reads a `NextProperty`.
    #[inline]
    fn step(&self, bits: Range<usize>, is_strict: bool) -> Option<Next> {
        let Range { start, end } = bits;
        let property = |handle, rest| Next::Property(Entry { handle, start, rest });
        if !self.tables.has_stock_list {
            return self.replaced(Frame::NextProperty, bits, is_strict, |next| {
                let handle = next.get("handle")?.unsigned()?.try_into().ok()?;
                let rest = next.get("rest").map(|rest| property(handle, rest.first_bit()..end));
                Some(rest.unwrap_or(Next::End(next.end()..end)))
            });
        }
        let reader = self.codec(bits);
        let mut reader = if is_strict { reader.strict() } else { reader };
        let next = reader.read(generated::read_next_property).ok()?;
        Some(match next.rest {
            Some(rest) => property(next.handle, end - rest.len()..end),
            None => Next::End(start + reader.position()..end),
        })
    }

    /// What `take` makes of a type that the schema has changed, so that the codec cannot read it.
    #[cold]
    fn replaced<T>(
        &self,
        frame: Frame,
        bits: Range<usize>,
        is_strict: bool,
        take: impl FnOnce(Node<'_>) -> Option<T>,
    ) -> Option<T> {
        // The usual tape may still hold the value before.
        let mut tape = Tape::default();
        let (reading, noncanonical) =
            self.tables.frame(frame).read_watching_form(self.payload.from(bits), &mut tape);
        let is_refused = is_strict && noncanonical.is_some();
        take(reading.whole().ok().filter(|_| !is_refused)?)
    }
}

/// The handle in a table with movement at `described`, of what the wire has under `handle` with
/// movement at `sent`. Movement changed places with the attachment in a release that is not known.
#[inline]
pub(super) fn in_table(handle: u32, sent: u32, described: Option<u32>) -> u32 {
    match (sent, described, handle) {
        (EARLY_MOVEMENT, Some(LATE_MOVEMENT), EARLY_MOVEMENT) => LATE_MOVEMENT,
        (EARLY_MOVEMENT, Some(LATE_MOVEMENT), EARLY_MOVEMENT..=LATE_MOVEMENT) => handle - 1,
        (LATE_MOVEMENT, Some(EARLY_MOVEMENT), LATE_MOVEMENT) => EARLY_MOVEMENT,
        (LATE_MOVEMENT, Some(EARLY_MOVEMENT), EARLY_MOVEMENT..=LATE_MOVEMENT) => handle + 1,
        _ => handle,
    }
}
