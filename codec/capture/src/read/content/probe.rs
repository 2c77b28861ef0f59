//! Trying types on a list of properties, without recording anything.

use posewire_spec::run::{Program, Tape};

use super::entry::{Entry, Next};
use super::reader::BunchReader;
use crate::catalog::Class;
use crate::{Property, limits};

/// The next handle is seldom further than this above the last.
pub(super) const LIKELY_HANDLES: u32 = 32;

impl<'a> BunchReader<'a, '_> {
    /// The type that the options give for a handle.
    #[inline]
    pub(super) fn declaration(&self, handle: u32) -> Option<&'a Property> {
        let options = self.known.options;
        match &self.subobject {
            None => options.property(self.content.actor.class.as_deref(), handle),
            Some(subobject) => options.property_of_subobject(subobject, handle),
        }
    }

    /// Where a value ends, if it is as a writer would put it.
    pub(super) fn end_if_canonical(
        &self,
        program: &Program,
        entry: &Entry,
        tape: &mut Tape,
    ) -> Option<usize> {
        let (reading, noncanonical) =
            program.read_watching_form(self.payload.from(entry.rest.clone()), tape);
        (reading.fault().or(noncanonical).is_none() && reading.handles_rise())
            .then(|| reading.end())
    }

    /// The same, if a handle can follow it.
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

    /// Where a value of a type from the options ends, if a handle can follow it.
    pub(super) fn given_end(&self, given: &Property, entry: &Entry) -> Option<usize> {
        let layout = given.layout.at(self.known.framing.version.0);
        let end = entry.rest.start + layout.read(self.payload.from(entry.rest.clone())).ok()?.bits;
        self.can_follow(entry, end, limits::HANDLE).then_some(end)
    }

    /// Where a value can end, if it has one of the plain types.
    pub(super) fn plain_ends(&self, entry: &Entry, tape: &mut Tape) -> Vec<usize> {
        let programs = self.tables.plain_types().iter().flatten();
        programs.filter_map(|program| self.clean_end(program, entry, tape)).collect()
    }

    /// How many more values the options and the class read after one that stops at `end`, with the
    /// last one's handle and end.
    pub(super) fn read_on(
        &self,
        class: Option<&'a Class>,
        entry: &Entry,
        mut end: usize,
        tape: &mut Tape,
    ) -> (u32, u32, usize) {
        let mut count = 0;
        let mut previous = entry.handle;
        while let Some(Next::Property(next)) = self.next(end..entry.rest.end, previous) {
            let next_end = match self.declaration(next.handle) {
                Some(given) => self.given_end(given, &next),
                None => class.and_then(|class| self.end_of(class, &next, tape)),
            };
            let Some(next_end) = next_end else { break };
            count += 1;
            previous = next.handle;
            end = next_end;
        }
        (count, previous, end)
    }
}
