//! A property whose type the options give, and how a wrong type is found out.

use posewire_spec::Layout;
use posewire_spec::run::{Program, Tape};

use super::entry::{Entry, Stop};
use super::object::Object;
use super::reader::BunchReader;
use super::span::Part;
use crate::summary::TypeTrial;
use crate::{Event, Property};

const OUTDONE: &str = "another type fits its block better";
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
        let layout = property.layout.at(self.known.framing.version.0);
        let layout =
            if self.known.options.show_private { layout.showing_private() } else { layout };
        let decoded = layout.read(self.payload.from(entry.rest.clone()));
        let end = entry.rest.start + decoded.as_ref().map_or(0, |decoded| decoded.bits);
        let last = object.matched.last_handle(self.tables);
        let is_in_order =
            !layout.holds_handle_lists() || self.is_in_order(property, &layout, entry, tape);
        let mut fits =
            || self.can_follow(entry, end, last) && !self.is_contradicted(object, entry, end, tape);
        let Some(decoded) = decoded.ok().filter(|_| is_in_order && fits()) else {
            // Even a type that does not fit is shown, since trying one is how people find the right one.
            self.note_until(layout.name(), &layout, entry.rest.clone(), entry.rest.end);
            self.add_trial(property, TypeTrial { is_reached: true, ..TypeTrial::default() });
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
        let doubt = self.is_outdone(property, object, entry, end, tape).then_some(OUTDONE);
        let mut finding = self.finding(event, doubt);
        finding.name = slot.map(|slot| slot.name.clone());
        self.content.findings.push(finding);
        self.property_span(entry, end, slot, doubt.is_some());
        Ok(end)
    }

    fn is_in_order(
        &mut self,
        property: &Property,
        layout: &Layout,
        entry: &Entry,
        tape: &mut Tape,
    ) -> bool {
        let key = (self.place_of(property), self.known.framing.version.0);
        let program =
            self.lessons.given_programs.entry(key).or_insert_with(|| Program::new(layout));
        program.read(self.payload.from(entry.rest.clone()), tape).handles_rise()
    }

    /// Whether another type reads this block better, and has read none worse.
    fn is_outdone(
        &mut self,
        property: &Property,
        object: &Object,
        entry: &Entry,
        end: usize,
        tape: &mut Tape,
    ) -> bool {
        let place = self.place_of(property);
        let behind = self.lessons.beaten_rivals.get(&place).copied().unwrap_or(0);
        let trial = self.weigh(object, entry, end, behind, tape);
        self.lessons.beaten_rivals.insert(place, trial.behind);
        self.add_trial(property, trial);
        trial.ahead != 0
    }

    /// Tells the summary which of the options' types are out of reach, behind an unknown handle.
    pub(super) fn stop_short_of_declared(&mut self, unknown: &Entry, tape: &mut Tape) {
        for (place, property) in self.known.options.properties.iter().enumerate() {
            let is_this = |it: &Property| std::ptr::eq(it, property);
            let is_later = property.handle > unknown.handle
                && self.declaration(property.handle).is_some_and(is_this);
            if is_later && !self.lessons.beaten_rivals.contains_key(&place) {
                let beyond = Some(self.look_beyond(unknown, property, tape));
                self.add_trial(property, TypeTrial { beyond, ..TypeTrial::default() });
            }
        }
    }

    fn add_trial(&mut self, property: &Property, trial: TypeTrial) {
        let place = self.place_of(property);
        self.content.checks.types.push((place, trial));
    }

    fn place_of(&self, property: &Property) -> usize {
        let mut all = self.known.options.properties.iter();
        all.position(|it| std::ptr::eq(it, property)).unwrap_or_default()
    }

    /// Whether the class's own type for the handle ends elsewhere, and has the better claim. A
    /// wrong width can fit by chance, as when it takes in the next properties whole.
    fn is_contradicted(&self, object: &Object, entry: &Entry, end: usize, tape: &mut Tape) -> bool {
        let Some(class) = self.class(object).or(self.base) else { return false };
        let Some(own_end) = self.end_of(class, entry, tape).filter(|&own| own != end) else {
            return false;
        };
        let is_inherited = self.base.is_some_and(|base| entry.handle <= base.last_handle());
        let lead_needed = if object.matched.has_checksum() {
            0
        } else if self.ends_block(entry, end) {
            return false;
        } else if is_inherited || object.matched.doubt().is_none() {
            1
        } else {
            2
        };
        // The block's exact end counts as one more value.
        let mut reach = |end| {
            let (values, _, end) = self.read_on(Some(class), entry, end, tape);
            values + u32::from(self.ends_block(entry, end))
        };
        reach(own_end) >= reach(end) + lead_needed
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
    /// in that what follows is no list of fields. But a guess after it is likelier to be at fault.
    pub(super) fn blame_declared(&mut self, object: &Object, first_finding: usize) {
        let mut findings = self.content.findings[first_finding..].iter().rev();
        let last_declared = findings.find_map(|finding| match finding.event {
            Event::Property { handle, .. } => Some(handle),
            _ => None,
        });
        if let Some(handle) = last_declared.filter(|_| !object.has_guessed_last) {
            self.misfit(object, format!("at handle {handle}"));
        }
    }
}
