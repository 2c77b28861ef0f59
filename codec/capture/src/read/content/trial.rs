//! Finding by trial which of the engine's classes an undescribed one derives from.

use posewire_spec::run::Tape;

use super::entry::{Entry, Next};
use super::matching::handle_bit;
use super::object::Object;
use super::reader::BunchReader;
use crate::catalog::Class;
use crate::limits;

/// A handle that is further past a candidate's last is taken for a misreading.
const LIKELY_OWN_HANDLES: u32 = 100;

impl<'a> BunchReader<'a, '_> {
    /// Reads the rest of a list with each class that the object may derive from. Those that do not
    /// fit are dropped for good.
    pub(super) fn try_candidates(&mut self, object: &mut Object, entry: &Entry, tape: &mut Tape) {
        let matched = &mut object.matched;
        if matched.candidates.is_empty() || matched.trials == limits::TRIALS {
            return;
        }
        matched.trials += 1;
        matched.candidates.retain_mut(|candidate| {
            let class = self.tables.class(candidate.class);
            let read = |class| self.handles_read(class, candidate.handles, entry.clone(), tape);
            let handles = class.and_then(read);
            candidate.handles |= handles.unwrap_or(0);
            handles.is_some()
        });
        let before = matched.class;
        matched.elect(self.tables);
        if matched.class != before {
            self.report(object);
        }
    }

    /// Adds a bit for each handle that the class reads, or gives `None` if the bits contradict it.
    fn handles_read(
        &self,
        class: &'a Class,
        mut handles: u128,
        mut entry: Entry,
        tape: &mut Tape,
    ) -> Option<u128> {
        while let Some(slot) = class.property(entry.handle)
            && let Some(program) = self.tables.property(class, slot)
        {
            if self.has_unknown_tags(program) {
                break;
            }
            let end = self.end_if_canonical(program, &entry, tape)?;
            if !self.can_follow(&entry, end, class.last_handle() + LIKELY_OWN_HANDLES) {
                return None;
            }
            let bit = handle_bit(entry.handle);
            if handles & bit == 0 && self.may_leak(class, &entry, tape) {
                break;
            }
            handles |= bit;
            match self.next(end..entry.rest.end, entry.handle)? {
                Next::Property(next) => entry = next,
                Next::End(_) => break,
            }
        }
        Some(handles)
    }
}
