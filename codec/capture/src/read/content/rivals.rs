//! Weighing a type that the options give against the others that its handle might hold.
//!
//! A wrong width often fits one block by chance, and a right one may be followed by what nobody can
//! read. So one block settles nothing: a rival must read some block better, and none worse.

use posewire_spec::run::{Program, Tape};

use super::entry::{Entry, Next};
use super::object::Object;
use super::onward::has_payload;
use super::probe::LIKELY_HANDLES;
use super::reader::BunchReader;
use crate::Property;
use crate::catalog::Class;
use crate::summary::{Beyond, CLASS_RIVAL, Rivals, TypeTrial};

/// Random bits seldom pass for a handle that is this little above the last, and real ones mostly are.
const NEAR_HANDLES: u32 = 3;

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
            if self.can_fill(entry, rival_end..end, 0, tape) {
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
}

/// Whether a plain rival's points count against the given type's own.
fn is_far_ahead(rival: u32, own: u32) -> bool {
    own < STRONG && rival >= own + STRONG
}
