//! A property whose type the options give, and how a wrong type is found out.
//!
//! A right type must pass, so a guess never makes a fault. What guesses say against a type goes to
//! the summary as a doubt.

use std::cmp::Reverse;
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
const MAY_HOLD_MORE: &str = "a narrower type and more properties fit its block too";
const AFTER_A_WEAK_GUESS: &str = "it follows a value whose type is little more than a guess";
const SPOKEN_AGAINST: &str = "an earlier block speaks against its type";
const UNCONFIRMED: &str = "its block cannot be read to the end, which would confirm the given type";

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
            self.add_misfit(property, object);
            return Err(if object.has_guessed { Stop::MisfitAfterAGuess } else { Stop::Misfit });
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

    /// Records that a type does not fit. That counts for less if a guess may have lost the place.
    fn add_misfit(&mut self, property: &Property, object: &Object) {
        let weight = match object.has_guessed {
            false => Misfit::Fault,
            true if object.matched.is_well_founded() => Misfit::Suspicious,
            true => Misfit::Slight,
        };
        let misfit = Some((weight, Reverse(self.bunch.packet.number)));
        self.add_trial(property, TypeTrial { is_reached: true, misfit, ..TypeTrial::default() });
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
        let trial = self.weigh(object, entry, end, &self.lessons.types.of(place), tape);
        self.add_trial(property, trial);
        let so_far = self.lessons.types.of(place);
        if trial.ahead != 0 {
            Some(OUTDONE)
        } else if trial.narrower != 0 {
            Some(MAY_HOLD_MORE)
        } else if object.has_guessed && !object.matched.is_well_founded() {
            Some(AFTER_A_WEAK_GUESS)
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
        let sure = self.class(object).filter(|_| object.matched.doubt().is_none());
        let Some(class) = sure.or(self.base) else { return false };
        let Some(own_end) = self.end_of(class, entry, tape).filter(|&own| own != end) else {
            return false;
        };
        let has_checksum = object.matched.has_checksum();
        if !has_checksum && self.ends_block(entry, end) {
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

    /// Marks the values from the first whose type the options gave, when nothing bears it out.
    pub(super) fn doubt_declared(&mut self, first_finding: usize) {
        let Some(first) = self.declared_since(first_finding).first().copied() else { return };
        let findings = self.content.findings[first_finding..].iter_mut();
        let onward = findings.skip_while(|it| !matches!(it.event, Event::Property { .. }));
        let values =
            onward.filter(|it| matches!(it.event, Event::Property { .. } | Event::Member { .. }));
        values.for_each(|finding| finding.doubt(UNCONFIRMED));
        self.doubt_spans(
            |_, part| matches!(part, Part::Property { handle, .. } if *handle >= first.handle),
        );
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
        let Some(last) = self.declared_since(first_finding).pop() else { return };
        if self.can_be_fields(fields, tape) {
            return;
        }
        self.add_misfit(last, object);
        if !object.has_guessed {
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
