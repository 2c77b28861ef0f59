//! Finding by trial which of the engine's classes an undescribed one derives from.

use posewire_spec::run::Tape;

use super::entry::{Entry, Next};
use super::object::Object;
use super::reader::BunchReader;
use crate::catalog::Class;
use crate::limits;

/// A handle that is further past a candidate's last is taken for a misreading.
const LIKELY_OWN_HANDLES: u32 = 100;

impl BunchReader<'_, '_> {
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
            let handles = class.and_then(|class| self.handles_read(class, entry.clone(), tape));
            candidate.handles |= handles.unwrap_or(0);
            handles.is_some()
        });
        let before = matched.class;
        matched.elect(self.tables);
        if matched.class != before {
            self.report(object);
        }
    }

    /// A bit for each handle that the class reads, or `None` if the bits contradict it.
    fn handles_read(&self, class: &Class, mut entry: Entry, tape: &mut Tape) -> Option<u128> {
        let mut handles = 0;
        while self.declaration(entry.handle).is_none() {
            let slot = class.property(entry.handle);
            let Some(program) = slot.and_then(|slot| self.tables.property(class, slot)) else {
                break;
            };
            if self.has_unknown_tags(program) {
                break;
            }
            let (reading, noncanonical) =
                program.read_watching_form(self.payload.from(entry.rest.clone()), tape);
            let last = class.last_handle() + LIKELY_OWN_HANDLES;
            let is_clean = reading.fault().is_none() && noncanonical.is_none();
            if !is_clean || !self.can_follow(&entry, reading.end(), last) {
                return None;
            }
            handles |= 1u128.checked_shl(entry.handle).unwrap_or(0);
            match self.next(reading.end()..entry.rest.end, entry.handle)? {
                Next::Property(next) => entry = next,
                Next::End(_) => break,
            }
        }
        Some(handles)
    }
}
