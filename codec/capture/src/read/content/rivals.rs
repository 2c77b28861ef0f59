//! Weighing a type that the options give against the others that its handle might hold.
//!
//! A wrong width often fits one block by chance, and a right one may be followed by what nobody can
//! read. So one block settles nothing: a rival must read some block better, and none worse.

use std::ops::Range;

use posewire_spec::run::{Program, Tape};

use super::entry::{Entry, Next};
use super::heads::FieldHead;
use super::object::Object;
use super::probe::LIKELY_HANDLES;
use super::reader::BunchReader;
use crate::catalog::Class;
use crate::summary::{Beyond, CLASS_RIVAL, Rivals, TypeTrial};
use crate::{Property, limits};

/// Random bits seldom pass for a handle that is this little above the last, and real ones mostly are.
const NEAR_HANDLES: u32 = 3;
/// How many unknown values may lie between a given one and the block's end, for that to bear it out.
const UNKNOWN_VALUES: u32 = 3;
/// Each is read under every number of fields, and a run of zeros holds thousands.
const FIELDS_LOOKED_AT: usize = 4;

/// Fewer bits than this may be the rest of a number.
const WIDEST_NUMBER: usize = 64;

/// Points for what follows a value: a sign that chance often gives, one that it seldom does, and
/// the block's exact end.
const WEAK: u32 = 1;
const STRONG: u32 = 2;
const EXACT: u32 = 3;

impl<'a> BunchReader<'a, '_> {
    /// How the rivals that are still in the running compare with a value that stops at `end`.
    pub(super) fn weigh(
        &self,
        object: &Object,
        entry: &Entry,
        end: usize,
        so_far: &TypeTrial,
        tape: &mut Tape,
    ) -> TypeTrial {
        let class = self.class(object).or(self.base);
        let slot = class.and_then(|class| Some((class, self.slot(class, entry)?)));
        let classes_own = slot.and_then(|(class, slot)| self.tables.property(class, slot));
        let classes_own = classes_own.filter(|program| !self.has_unknown_tags(program));
        let is_class_likely = self.is_inherited(entry.handle) || object.matched.is_well_founded();
        let rivals = self.plain_rivals().chain(classes_own.map(|program| (program, CLASS_RIVAL)));
        let mut trial = TypeTrial { is_reached: true, ..TypeTrial::default() };
        let mut own_points = None;
        let mut is_own_stuck = None;
        for (program, rival) in rivals.filter(|(_, rival)| so_far.ruled_out & rival == 0) {
            let Some(rival_end) = self.clean_end(program, entry, tape) else {
                trial.ruled_out |= rival;
                continue;
            };
            if rival_end == end {
                continue;
            }
            let own = *own_points.get_or_insert_with(|| self.points(class, entry, end, tape));
            let points = self.points(class, entry, rival_end, tape);
            let mut is_stuck =
                || *is_own_stuck.get_or_insert_with(|| !self.leads_to_end(class, entry, end, tape));
            let (is_ahead, is_behind) = match rival {
                CLASS_RIVAL if is_class_likely => (points >= own.min(STRONG), points == 0),
                CLASS_RIVAL => (points >= own + STRONG && is_stuck(), points < own),
                _ => (is_far_ahead(points, own) && is_stuck(), points < own),
            };
            let is_ahead = is_ahead && so_far.behind & rival == 0;
            let is_dead_end = is_behind && !is_ahead && !is_stuck();
            if is_ahead {
                trial.ahead |= rival;
                trial.packet = Some(self.bunch.packet.number);
            } else if is_behind {
                trial.behind |= rival;
            }
            if rival_end < end && self.leads_to_end(class, entry, rival_end, tape) {
                trial.narrower |= rival;
            } else if is_dead_end {
                trial.ruled_out |= rival;
            }
        }
        trial
    }

    fn plain_rivals(&self) -> impl Iterator<Item = (&'a Program, Rivals)> {
        let plain = self.tables.plain_types().iter().zip((0..).map(|place| 1 << place));
        plain.filter_map(|(program, rival)| Some((program.as_ref()?, rival)))
    }

    /// How well the rest of the block bears out a value that stops at `end`.
    fn points(&self, class: Option<&'a Class>, entry: &Entry, end: usize, tape: &mut Tape) -> u32 {
        let (values, previous, end) = self.read_on(class, entry, end, tape);
        let last_step = match self.next(end..entry.rest.end, previous) {
            Some(Next::Property(next)) => {
                let points = match next.handle - previous {
                    gap if gap <= NEAR_HANDLES => STRONG,
                    gap if gap <= LIKELY_HANDLES => WEAK,
                    _ => 0,
                };
                if self.is_plain(&next, tape) { 2 * points } else { points }
            }
            Some(Next::End(fields)) if fields.is_empty() => EXACT,
            Some(Next::End(fields)) if self.are_fields(fields.clone(), has_payload, tape) => {
                if fields.len() > WIDEST_NUMBER {
                    STRONG
                } else {
                    WEAK
                }
            }
            _ => 0,
        };
        STRONG * values + last_step
    }

    /// Whether some plain type is followed by a near handle, or ends the block.
    fn is_plain(&self, entry: &Entry, tape: &mut Tape) -> bool {
        self.plain_ends(entry, tape).into_iter().any(|end| {
            match self.next(end..entry.rest.end, entry.handle) {
                Some(Next::Property(next)) => next.handle - entry.handle <= NEAR_HANDLES,
                Some(Next::End(fields)) => fields.is_empty(),
                None => false,
            }
        })
    }

    /// Whether the block can end exactly after a value that stops at `end`, by way of a few plain
    /// values and of fields. No rival can do better than that.
    fn leads_to_end(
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

    /// How a given type fares behind a handle of unknown type, with each plain type tried there.
    pub(super) fn look_beyond(&self, unknown: &Entry, given: &Property, tape: &mut Tape) -> Beyond {
        let mut beyond = Beyond::at(unknown.handle);
        for (program, plain) in self.plain_rivals() {
            let Some(end) = self.clean_end(program, unknown, tape) else {
                beyond.ruled_out |= plain;
                continue;
            };
            let next = self.next(end..unknown.rest.end, unknown.handle);
            let Some(Next::Property(entry)) = next else { continue };
            if entry.handle != given.handle {
                continue;
            }
            let own_end = self.given_end(given, &entry);
            let own = own_end.map_or(0, |end| self.points(None, &entry, end, tape));
            let rival_ends = self.plain_ends(&entry, tape).into_iter();
            let best =
                rival_ends.map(|end| self.points(None, &entry, end, tape)).max().unwrap_or(0);
            if own > 0 && own >= best {
                beyond.fits_after |= plain;
            } else if is_far_ahead(best, own)
                && !own_end.is_some_and(|end| self.leads_to_end(None, &entry, end, tape))
            {
                beyond.outdone_after |= plain;
            }
        }
        beyond
    }

    /// Whether the bits after a list can be calls or changes to arrays, in a class of any size.
    pub(super) fn can_be_fields(&self, bits: Range<usize>, tape: &mut Tape) -> bool {
        self.are_fields(bits, is_not_blank, tape)
    }

    /// Whether the bits start with fields that all pass a test, under some number of fields.
    fn are_fields(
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

/// Whether a plain rival's points count against the given type's own.
fn is_far_ahead(rival: u32, own: u32) -> bool {
    own < STRONG && rival >= own + STRONG
}

/// Bits that are mostly zeros pass for fields with no payload, so those earn no points.
fn has_payload(head: &FieldHead) -> bool {
    !head.payload.is_empty()
}

/// A call may have no parameters. But the first field is a property, so zeros alone are no call.
fn is_not_blank(head: &FieldHead) -> bool {
    head.index > 0 || has_payload(head)
}
