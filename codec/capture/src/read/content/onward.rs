//! Whether the rest of a block can be read at all, when nothing says what types it holds.

use std::ops::Range;

use posewire_spec::run::Tape;

use super::entry::{Entry, Next};
use super::heads::FieldHead;
use super::probe::LIKELY_HANDLES;
use super::reader::BunchReader;
use crate::catalog::Class;
use crate::limits;

/// How many unknown values may lie between a given one and the block's end, for that to bear it out.
const UNKNOWN_VALUES: u32 = 3;
/// Each is read under every number of fields, and a run of zeros holds thousands.
const FIELDS_LOOKED_AT: usize = 4;

impl<'a> BunchReader<'a, '_> {
    /// Whether the block can end exactly after a value that stops at `end`, by way of a few plain
    /// values and of fields. No rival can do better than that.
    pub(super) fn leads_to_end(
        &self,
        class: Option<&'a Class>,
        entry: &Entry,
        end: usize,
        tape: &mut Tape,
    ) -> bool {
        self.can_end(class, entry, end, 0, tape)
    }

    /// The same, once some plain values have been passed.
    fn can_end(
        &self,
        class: Option<&'a Class>,
        entry: &Entry,
        end: usize,
        passed: u32,
        tape: &mut Tape,
    ) -> bool {
        let (_, previous, end) = self.read_on(class, entry, end, tape);
        match self.next(end..entry.rest.end, previous) {
            Some(Next::End(fields)) => self.can_be_fields(fields, tape),
            Some(Next::Property(next)) => {
                // With several far handles, almost any bits would do.
                let is_likely = passed == 0 || next.handle - previous <= LIKELY_HANDLES;
                let mut ends = self.plain_ends(&next, tape).into_iter();
                is_likely
                    && passed < UNKNOWN_VALUES
                    && ends.any(|end| self.can_end(class, &next, end, passed + 1, tape))
            }
            None => false,
        }
    }

    /// Whether some bits after a value can be exactly a few plain values, each with a likely handle.
    pub(super) fn can_fill(
        &self,
        entry: &Entry,
        bits: Range<usize>,
        passed: u32,
        tape: &mut Tape,
    ) -> bool {
        if bits.is_empty() {
            return bits.start == bits.end;
        }
        let Some(Next::Property(next)) = self.next(bits.start..entry.rest.end, entry.handle) else {
            return false;
        };
        let mut ends = self.plain_ends(&next, tape).into_iter();
        next.handle - entry.handle <= LIKELY_HANDLES
            && passed < UNKNOWN_VALUES
            && ends.any(|end| self.can_fill(&next, end..bits.end, passed + 1, tape))
    }

    /// Whether the bits after a list can be calls or changes to arrays, in a class of any size.
    pub(super) fn can_be_fields(&self, bits: Range<usize>, tape: &mut Tape) -> bool {
        self.are_fields(bits, is_not_blank, tape)
    }

    /// Whether the bits start with fields that all pass a test, under some number of fields.
    pub(super) fn are_fields(
        &self,
        bits: Range<usize>,
        is_likely: fn(&FieldHead) -> bool,
        tape: &mut Tape,
    ) -> bool {
        let mut heads = Vec::new();
        let least = self.base.map_or(1, Class::least_fields);
        (least..=limits::FIELDS).any(|count| {
            self.find_fields(count, bits.clone(), FIELDS_LOOKED_AT, &mut heads, tape).is_some()
                && heads.iter().all(|head| head.index < count && is_likely(head))
        })
    }
}

/// Bits that are mostly zeros pass for fields with no payload, so those earn no points.
pub(super) fn has_payload(head: &FieldHead) -> bool {
    !head.payload.is_empty()
}

/// A call may have no parameters. But the first field is a property, so zeros alone are no call.
fn is_not_blank(head: &FieldHead) -> bool {
    head.index > 0 || has_payload(head)
}
