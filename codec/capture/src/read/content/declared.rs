//! A property whose type the options give, and how a wrong type is found out.

use posewire_spec::run::Tape;

use super::entry::{Entry, Next, Stop};
use super::object::Object;
use super::reader::BunchReader;
use super::span::Part;
use crate::catalog::Class;
use crate::{Event, Property, limits};

const UNCONFIRMED: &str = "its block cannot be read to the end, which would confirm its type";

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

    pub(super) fn declared(
        &mut self,
        property: &Property,
        entry: &Entry,
        object: &Object,
        tape: &mut Tape,
    ) -> Result<usize, Stop> {
        let place = self.known.options.properties.iter().position(|it| std::ptr::eq(it, property));
        self.content.checks.try_type(place.unwrap_or_default());
        let layout = property.layout.at(self.known.framing.version.0);
        let layout =
            if self.known.options.show_private { layout.showing_private() } else { layout };
        let decoded = layout.read(self.payload.from(entry.rest.clone()));
        let end = entry.rest.start + decoded.as_ref().map_or(0, |decoded| decoded.bits);
        let last = object.matched.last_handle(self.tables);
        let mut fits =
            || self.can_follow(entry, end, last) && !self.is_contradicted(object, entry, end, tape);
        let Some(decoded) = decoded.ok().filter(|_| fits()) else {
            // Even a type that does not fit is shown, since trying one is how people find the right one.
            self.note_until(layout.name(), &layout, entry.rest.clone(), entry.rest.end);
            return Err(Stop::Misfit);
        };
        self.note_until(layout.name(), &layout, entry.rest.start..end, end);
        self.content.evidence.declared += u32::from(decoded.noncanonical.is_none());
        let class = self.class(object).filter(|_| object.matched.doubt().is_none());
        let slot = class.and_then(|class| self.slot(class, entry));
        let event = Event::Property {
            handle: entry.handle,
            layout,
            value: decoded.value,
            bits: decoded.bits,
        };
        let mut finding = self.finding(event, None);
        finding.name = slot.map(|slot| slot.name.clone());
        self.content.findings.push(finding);
        self.property_span(entry, end, slot, false);
        Ok(end)
    }

    /// Whether the class's own type for the handle ends elsewhere, and has the better claim. A
    /// wrong width can fit by chance, as when it takes in the next properties whole.
    fn is_contradicted(&self, object: &Object, entry: &Entry, end: usize, tape: &mut Tape) -> bool {
        let Some(class) = self.class(object).or(self.base()) else { return false };
        let Some(own_end) = self.end_of(class, entry, tape).filter(|&own| own != end) else {
            return false;
        };
        let is_inherited = self.base().is_some_and(|base| entry.handle <= base.last_handle());
        let lead_needed = if object.matched.has_checksum() {
            0
        } else if self.ends_block(entry, end) {
            return false;
        } else if is_inherited || object.matched.doubt().is_none() {
            1
        } else {
            2
        };
        let mut reach = |end| self.reach(class, entry, end, tape);
        reach(own_end) >= reach(end) + lead_needed
    }

    /// Where the value ends by the class's type, if that fits with nothing odd.
    fn end_of(&self, class: &'a Class, entry: &Entry, tape: &mut Tape) -> Option<usize> {
        let program = self.tables.property(class, self.slot(class, entry)?)?;
        let (reading, noncanonical) =
            program.read_watching_form(self.payload.from(entry.rest.clone()), tape);
        let is_clean = reading.fault().is_none() && noncanonical.is_none();
        let fits = is_clean && self.can_follow(entry, reading.end(), limits::HANDLE);
        (fits && !self.has_unknown_tags(program)).then(|| reading.end())
    }

    /// How many more values the class reads after one that stops at `end`. The block's exact end
    /// counts as one.
    fn reach(&self, class: &'a Class, entry: &Entry, mut end: usize, tape: &mut Tape) -> u32 {
        let mut count = 0;
        let mut previous = entry.handle;
        while let Some(Next::Property(next)) = self.next(end..entry.rest.end, previous)
            && let Some(next_end) = self.end_of(class, &next, tape)
        {
            count += 1;
            previous = next.handle;
            end = next_end;
        }
        count + u32::from(self.ends_block(entry, end))
    }

    /// Marks the values whose type the options gave, when nothing after them bears it out.
    pub(super) fn doubt_declared(&mut self, first_finding: usize) {
        let findings = self.content.findings[first_finding..].iter_mut();
        let declared = findings.filter(|it| matches!(it.event, Event::Property { .. }));
        declared.for_each(|finding| finding.doubt(UNCONFIRMED));
        if !self.known.options.properties.is_empty() {
            self.doubt_spans(|reader, part| {
                matches!(part, Part::Property { handle, .. } if reader.declaration(*handle).is_some())
            });
        }
    }

    /// A type that is too short can leave zeros, which look like the end of the list. It shows only
    /// in that what follows is no list of fields.
    pub(super) fn blame_declared(&mut self, object: &Object, first_finding: usize) {
        let mut findings = self.content.findings[first_finding..].iter().rev();
        let last_declared = findings.find_map(|finding| match finding.event {
            Event::Property { handle, .. } => Some(handle),
            _ => None,
        });
        if let Some(handle) = last_declared {
            self.misfit(object, format!("at handle {handle}"));
        }
    }
}
