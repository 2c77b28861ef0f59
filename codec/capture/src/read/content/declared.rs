//! A property whose type the options give, and how a wrong type is found out.
//!
//! A guess never makes a fault, so a right type always passes. What guesses say against a type goes
//! to the summary as a doubt.

use std::ops::Range;

use posewire_spec::Layout;
use posewire_spec::run::{Program, Tape};

use super::entry::{Entry, Stop};
use super::object::Object;
use super::reader::BunchReader;
use super::span::Part;
use super::value::Finding;
use crate::summary::{Misfit, TypeTrial};
use crate::{Event, Property};

const OUTDONE: &str = "another type fits its block better";
const LEVEL: &str = "a narrower type and more properties fit its block too";
const SPOKEN_AGAINST: &str = "an earlier block speaks against its type";
const UNCONFIRMED: &str = "its block cannot be read to the end, which would confirm its type";

impl<'a> BunchReader<'a, '_> {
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
            return Err(if self.blames(property, object) { Stop::Misfit } else { Stop::Unknown });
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
        let doubt = self.doubt_of_type(property, object, entry, end, tape);
        let mut finding = self.finding(event, doubt);
        finding.name = slot.map(|slot| slot.name.clone());
        self.content.findings.push(finding);
        self.property_span(entry, end, slot, doubt.is_some());
        Ok(end)
    }

    /// Records that a type does not fit. It is not to blame if a guess may have lost the place.
    fn blames(&mut self, property: &Property, object: &Object) -> bool {
        let misfit = match object.has_guessed {
            true => object.matched.is_borne_out().then_some(Misfit::NearAGuess),
            false => Some(Misfit::Fault),
        };
        self.add_trial(property, TypeTrial { is_reached: true, misfit, ..TypeTrial::default() });
        !object.has_guessed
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

    /// Weighs the type in this block, and gives the doubt that this or an earlier one leaves.
    fn doubt_of_type(
        &mut self,
        property: &Property,
        object: &Object,
        entry: &Entry,
        end: usize,
        tape: &mut Tape,
    ) -> Option<&'static str> {
        let place = self.place_of(property);
        let trial = self.weigh(object, entry, end, self.lessons.types.of(place).behind, tape);
        self.add_trial(property, trial);
        let so_far = self.lessons.types.of(place);
        if trial.ahead != 0 {
            Some(OUTDONE)
        } else if trial.level != 0 {
            Some(LEVEL)
        } else {
            (so_far.is_suspect() || so_far.misfit.is_some()).then_some(SPOKEN_AGAINST)
        }
    }

    /// Tells the summary which of the options' types are out of reach, behind this handle.
    pub(super) fn stop_short_of_declared(&mut self, unknown: &Entry, tape: &mut Tape) {
        for (place, property) in self.known.options.properties.iter().enumerate() {
            let is_this = |it: &Property| std::ptr::eq(it, property);
            let is_later = property.handle > unknown.handle
                && self.declaration(property.handle).is_some_and(is_this);
            if is_later && !self.lessons.types.of(place).is_reached {
                let beyond = Some(self.look_beyond(unknown, property, tape));
                self.add_trial(property, TypeTrial { beyond, ..TypeTrial::default() });
            }
        }
    }

    fn add_trial(&mut self, property: &Property, trial: TypeTrial) {
        let place = self.place_of(property);
        self.lessons.types.add(place, &trial);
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
        let is_guess = !self.is_inherited(entry.handle) && object.matched.doubt().is_some();
        let has_checksum = object.matched.has_checksum();
        if is_guess || !has_checksum && self.ends_block(entry, end) {
            return false;
        }
        // The block's exact end counts as one more value.
        let mut reach = |end| {
            let (values, _, end) = self.read_on(Some(class), entry, end, tape);
            values + u32::from(self.ends_block(entry, end))
        };
        let lead_needed = u32::from(!has_checksum);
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

    /// Tells the summary that the block bears out the types that the options gave within it.
    #[inline]
    pub(super) fn confirm_declared(&mut self, first_finding: usize) {
        for property in self.declared_since(first_finding) {
            self.add_trial(property, TypeTrial { ends_exactly: true, ..TypeTrial::default() });
        }
    }

    /// A type that is too short can leave zeros, which look like the end of the list. It shows only
    /// in that what follows is no list of fields.
    pub(super) fn check_declared(
        &mut self,
        object: &Object,
        fields: Range<usize>,
        first_finding: usize,
        tape: &mut Tape,
    ) {
        if let Some(last) = self.declared_since(first_finding).pop()
            && !self.can_be_fields(fields, tape)
            && self.blames(last, object)
        {
            self.misfit(object, format!("at handle {}", last.handle));
        }
    }

    #[inline]
    fn declared_since(&self, first_finding: usize) -> Vec<&'a Property> {
        if self.known.options.properties.is_empty() {
            return Vec::new();
        }
        let given = |finding: &Finding| match finding.event {
            Event::Property { handle, .. } => self.declaration(handle),
            _ => None,
        };
        self.content.findings[first_finding..].iter().filter_map(given).collect()
    }
}
