//! Weighing a type that the options give against the others that its handle might hold.
//!
//! A wrong width often fits one block by chance, and a right one may be followed by what nobody can
//! read. So one block settles nothing: a rival must read some block better, and none worse.

use std::ops::Range;

use posewire_spec::run::{Program, Tape};

use super::entry::{Entry, Next};
use super::heads::FieldHead;
use super::matching::Basis;
use super::object::Object;
use super::reader::BunchReader;
use crate::catalog::Class;
use crate::summary::{CLASS_RIVAL, Rivals, TypeTrial};
use crate::{Property, limits};

/// Random bits seldom pass for a handle that is this little above the last, and real ones mostly are.
const NEAR_HANDLES: u32 = 3;
/// Real ones are seldom further than this.
const LIKELY_HANDLES: u32 = 32;

/// Fewer bits than this may be the rest of a number.
const WIDEST_NUMBER: usize = 64;

/// Points for what follows a value: a sign that chance often gives, one that it seldom does, and
/// the block's exact end.
const WEAK: u32 = 1;
const STRONG: u32 = 2;
const EXACT: u32 = 3;

impl<'a> BunchReader<'a, '_> {
    /// How the rivals that are not yet `behind` compare with a value that stops at `end`.
    pub(super) fn weigh(
        &self,
        object: &Object,
        entry: &Entry,
        end: usize,
        behind: Rivals,
        tape: &mut Tape,
    ) -> TypeTrial {
        let class = self.class(object).or(self.base);
        let slot = class.and_then(|class| Some((class, self.slot(class, entry)?)));
        let classes_own = slot.and_then(|(class, slot)| self.tables.property(class, slot));
        let classes_own = classes_own.filter(|program| !self.has_unknown_tags(program));
        let plain = self.tables.plain_types().iter().zip((0..).map(|place| 1 << place));
        let plain = plain.filter_map(|(program, rival)| Some((program.as_ref()?, rival)));
        let rivals = plain.chain(classes_own.map(|program| (program, CLASS_RIVAL)));
        let mut trial = TypeTrial { is_reached: true, behind, ..TypeTrial::default() };
        let mut own_points = None;
        for (program, rival) in rivals.filter(|(_, rival)| behind & rival == 0) {
            let Some(rival_end) = self.clean_end(program, entry, tape) else {
                trial.behind |= rival;
                continue;
            };
            if rival_end == end {
                continue;
            }
            let own = *own_points.get_or_insert_with(|| self.points(class, entry, end, tape));
            let points = self.points(class, entry, rival_end, tape);
            let (is_ahead, is_behind) = match rival {
                CLASS_RIVAL if self.is_borne_out(object, entry) => {
                    (points >= own.min(STRONG), points == 0)
                }
                CLASS_RIVAL => (points >= own + STRONG, points < own),
                _ => (own < STRONG && points >= own + STRONG, points < own),
            };
            if is_ahead {
                trial.ahead |= rival;
                trial.packet = Some(self.bunch.packet.number);
            } else if is_behind {
                trial.behind |= rival;
            }
        }
        trial
    }

    /// Whether more than its name says that the object has the class's type at this handle.
    fn is_borne_out(&self, object: &Object, entry: &Entry) -> bool {
        let is_inherited = self.base.is_some_and(|base| entry.handle <= base.last_handle());
        is_inherited || object.matched.basis != Basis::Trial || object.matched.has_read_enough()
    }

    /// How well the rest of the block bears out a value that stops at `end`.
    fn points(&self, class: Option<&'a Class>, entry: &Entry, end: usize, tape: &mut Tape) -> u32 {
        let (values, previous, end) = self.read_on(class, entry, end, tape);
        let last_step = match self.next(end..entry.rest.end, previous) {
            Some(Next::Property(next)) => {
                let points = match next.handle - previous {
                    _ if self.declaration(next.handle).is_some() => STRONG,
                    gap if gap <= NEAR_HANDLES => STRONG,
                    gap if gap <= LIKELY_HANDLES => WEAK,
                    _ => 0,
                };
                if self.is_plain(&next, tape) { 2 * points } else { points }
            }
            Some(Next::End(fields)) if fields.is_empty() => EXACT,
            Some(Next::End(fields)) if self.are_likely_fields(fields.clone(), tape) => {
                if fields.len() > WIDEST_NUMBER { STRONG } else { WEAK }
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

    /// Where a value can end, if it has one of the plain types.
    fn plain_ends(&self, entry: &Entry, tape: &mut Tape) -> Vec<usize> {
        let programs = self.tables.plain_types().iter().flatten();
        programs.filter_map(|program| self.clean_end(program, entry, tape)).collect()
    }

    /// Whether a plain type at an unknown handle leads to the given type's, and no plain type then
    /// fits better than that.
    pub(super) fn fits_beyond(&self, unknown: &Entry, given: &Property, tape: &mut Tape) -> bool {
        let layout = given.layout.at(self.known.framing.version.0);
        self.plain_ends(unknown, tape).into_iter().any(|end| {
            let next = self.next(end..unknown.rest.end, unknown.handle);
            let Some(Next::Property(entry)) = next else { return false };
            let value = layout.read(self.payload.from(entry.rest.clone())).ok();
            let Some(value) = value.filter(|_| entry.handle == given.handle) else { return false };
            let own = self.points(None, &entry, entry.rest.start + value.bits, tape);
            let mut rival_ends = self.plain_ends(&entry, tape).into_iter();
            own > 0 && rival_ends.all(|end| self.points(None, &entry, end, tape) <= own)
        })
    }

    /// Any run of zeros passes for fields with no payload, so those do not count.
    fn are_likely_fields(&self, bits: Range<usize>, tape: &mut Tape) -> bool {
        let mut heads = Vec::new();
        let mut fits = |count| {
            let is_likely = |head: &FieldHead| head.index < count && !head.payload.is_empty();
            self.find_fields(count, bits.clone(), &mut heads, tape).is_some()
                && heads.iter().all(is_likely)
        };
        (1..=limits::GUESSED_FIELDS).any(&mut fits)
    }

    /// Where the value ends by another type, if that fits with nothing odd.
    pub(super) fn clean_end(
        &self,
        program: &Program,
        entry: &Entry,
        tape: &mut Tape,
    ) -> Option<usize> {
        let end = self.end_if_canonical(program, entry, tape)?;
        self.can_follow(entry, end, limits::HANDLE).then_some(end)
    }

    /// The same by the class's type.
    pub(super) fn end_of(&self, class: &'a Class, entry: &Entry, tape: &mut Tape) -> Option<usize> {
        let program = self.tables.property(class, self.slot(class, entry)?)?;
        self.clean_end(program, entry, tape).filter(|_| !self.has_unknown_tags(program))
    }

    /// How many more values the class reads after one that stops at `end`, with the last one's
    /// handle and end.
    pub(super) fn read_on(
        &self,
        class: Option<&'a Class>,
        entry: &Entry,
        mut end: usize,
        tape: &mut Tape,
    ) -> (u32, u32, usize) {
        let mut count = 0;
        let mut previous = entry.handle;
        while let Some(Next::Property(next)) = self.next(end..entry.rest.end, previous)
            && let Some(next_end) = class.and_then(|class| self.end_of(class, &next, tape))
        {
            count += 1;
            previous = next.handle;
            end = next_end;
        }
        (count, previous, end)
    }
}
