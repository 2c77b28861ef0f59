//! A block's properties, up to the first whose type is unknown (`actor.properties`).
//!
//! The schema reads the list a step at a time. What is decided here is the type of each handle: the
//! options can say more of one than its class does, and the class may be a guess.

use std::ops::Range;

use posewire_spec::run::Tape;

use super::handle::{self, Entry, Next, Stop};
use super::matching::Basis;
use super::object::Object;
use super::reader::BunchReader;
use super::span::Part;
use crate::catalog::{Class, PropertySlot, Role, Tables};
use crate::{Cause, Event, Property, UnknownHandle};

/// How many of the bits after an unknown handle are kept to show.
const SAMPLE_BITS: usize = 256;

const BEFORE_A_FAULT: &str = "a later part of its block does not fit";
const UNCONFIRMED: &str = "its block cannot be read to the end, which would confirm its type";

impl<'a> BunchReader<'a, '_> {
    /// Gives where the list ends, if it could be read that far. A fault spoils no other block.
    pub(super) fn properties(
        &mut self,
        object: &mut Object,
        body: Range<usize>,
        tape: &mut Tape,
    ) -> Option<usize> {
        let first_finding = self.content.findings.len();
        let mut position = match self.list_start(body.clone()) {
            Ok(position) => position,
            Err(cause) => return self.give_up(body, cause),
        };
        self.note_type("checksums", "flag", body.start..position);
        self.overhead(body.start..position, Part::BlockHeader);
        let mut previous = 0;
        loop {
            let entry = match self.next(position..body.end, previous) {
                Some(Next::Property(entry)) => entry,
                Some(Next::End(fields)) => {
                    self.note_type("handle", "PropertyHandle", position..fields.start);
                    self.content.evidence.exact_ends += u32::from(fields.is_empty());
                    self.overhead(position..fields.start, Part::BlockHeader);
                    return Some(fields.start);
                }
                None => return self.give_up(position..body.end, Cause::Payload),
            };
            self.note_type("handle", "PropertyHandle", entry.start..entry.rest.start);
            match self.property(object, &entry, previous, tape) {
                Ok(end) => position = end,
                Err(stop) => {
                    self.stop(object, &entry, stop, first_finding);
                    return None;
                }
            }
            self.content.evidence.properties += 1;
            previous = entry.handle;
        }
    }

    fn give_up(&mut self, bits: Range<usize>, cause: Cause) -> Option<usize> {
        self.content.add_fault(cause);
        self.unread(bits, None, "could not be read");
        None
    }

    /// Reads one value, and gives where it ends.
    fn property(
        &mut self,
        object: &mut Object,
        entry: &Entry,
        previous: u32,
        tape: &mut Tape,
    ) -> Result<usize, Stop> {
        if let Some(property) = self.declaration(entry.handle) {
            return self.declared(property, entry, object);
        }
        let base = self.base();
        let inherited = base.map_or(0, Class::last_handle);
        let is_sure = object.matched.basis != Basis::Trial;
        let class = self.class(object).filter(|_| is_sure).or(base);
        if let Some((class, slot)) = class.and_then(|class| Some((class, self.slot(class, entry)?)))
        {
            return self.described(object, class, slot, entry, tape);
        }
        if base.is_some()
            && let Some(end) = self.compact(entry, false)?
        {
            return Ok(end);
        }
        if base.is_some()
            && let Some(end) = self.sync(entry, false)?
        {
            return Ok(end);
        }
        if is_sure {
            let is_complete = class.is_some_and(|class| class.description.is_complete);
            return Err(if is_complete { Stop::Misfit } else { Stop::Unknown });
        }
        if previous <= inherited {
            self.try_candidates(object, entry, tape);
        }
        let guess = self.class(object).ok_or(Stop::Unknown)?;
        let slot = self.slot(guess, entry).ok_or(Stop::Unknown)?;
        self.described(object, guess, slot, entry, tape).map_err(|_| Stop::Unknown)
    }

    #[inline]
    fn slot(&self, class: &'a Class, entry: &Entry) -> Option<&'a PropertySlot> {
        let described = class.movement_handle.filter(|_| self.tables.has_stock_actor);
        class.property(handle::in_table(
            entry.handle,
            self.known.framing.movement_handle,
            described,
        ))
    }

    fn described(
        &mut self,
        object: &Object,
        class: &'a Class,
        slot: &'a PropertySlot,
        entry: &Entry,
        tape: &mut Tape,
    ) -> Result<usize, Stop> {
        let is_inherited = self.base().is_some_and(|base| slot.handle <= base.last_handle());
        let last = object.matched.last_handle(self.tables);
        self.content.evidence.depends_on_version |= slot.role != Role::Flag;
        self.content.evidence.attachments += u32::from(slot.role == Role::Attachment);
        match slot.role {
            Role::Movement(usual) if self.tables.has_stock_movement => {
                return self.movement(usual, slot, entry);
            }
            Role::Compact => return self.compact(entry, true)?.ok_or(Stop::Misfit),
            Role::Sync => return self.sync(entry, true)?.ok_or(Stop::Misfit),
            _ => {}
        }
        let program = self.tables.property(class, slot).ok_or(Stop::Unknown)?;
        let within = |tables: &'a Tables| {
            let class = tables.class(class.id)?;
            tables.property(class, class.property(slot.handle)?)
        };
        let (program, tag_doubt) = self.with_tags(program, within, |reader, program| {
            let reading = program.read(reader.payload.from(entry.rest.clone()), tape);
            reading.fault().is_none() && reader.can_follow(entry, reading.end(), last)
        });
        let reading = program.read(self.payload.from(entry.rest.clone()), tape);
        let end = reading.end();
        let Some(node) = reading.whole().ok().filter(|_| self.can_follow(entry, end, last)) else {
            let is_users = object.matched.is_described() || !self.tables.has_stock_actor;
            return Err(if is_inherited && !is_users {
                Stop::Fault(Cause::Payload)
            } else {
                Stop::Misfit
            });
        };
        let doubt = object.matched.doubt().filter(|_| !is_inherited).or(tag_doubt);
        let event = Event::Member { handle: entry.handle, bits: end - entry.rest.start };
        self.detail(event, Some(&slot.name), Some(node), doubt);
        self.note_member(&slot.name, doubt, program, entry.rest.start..end);
        self.property_span(entry, end, Some(slot), doubt.is_some());
        if let Some(span) = self.content.spans.last_mut() {
            span.float = node.real();
        }
        Ok(end)
    }

    #[inline]
    pub(super) fn property_span(
        &mut self,
        entry: &Entry,
        end: usize,
        slot: Option<&PropertySlot>,
        is_guess: bool,
    ) {
        let part = || Part::Property { handle: entry.handle, name: slot.map(|it| it.name.clone()) };
        self.span(entry.start..end, entry.rest.start, part, is_guess);
    }

    /// The type that the options give for a handle.
    #[inline]
    pub(super) fn declaration(&self, handle: u32) -> Option<&'a Property> {
        let options = self.known.options;
        match &self.subobject {
            None => options.property(self.content.actor.class.as_deref(), handle),
            Some(subobject) => options.property_of_subobject(subobject, handle),
        }
    }

    fn declared(
        &mut self,
        property: &Property,
        entry: &Entry,
        object: &Object,
    ) -> Result<usize, Stop> {
        let layout = property.layout.at(self.known.framing.version.0);
        let layout =
            if self.known.options.show_private { layout.showing_private() } else { layout };
        let decoded = layout.read(self.payload.from(entry.rest.clone()));
        let end = entry.rest.start + decoded.as_ref().map_or(0, |decoded| decoded.bits);
        let last = object.matched.last_handle(self.tables);
        let Some(decoded) = decoded.ok().filter(|_| self.can_follow(entry, end, last)) else {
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

    fn stop(&mut self, object: &Object, entry: &Entry, stop: Stop, first_finding: usize) {
        let mut why = "could not be read";
        match stop {
            Stop::Unknown => {
                why = "this handle's type is unknown";
                self.keep_unknown(entry);
                self.doubt_declared(first_finding);
            }
            Stop::Misfit => {
                let slot = self.class(object).and_then(|class| self.slot(class, entry));
                let name = slot.map(|slot| format!(" ({})", slot.name)).unwrap_or_default();
                self.misfit(object, format!("at handle {}{name}", entry.handle));
                self.doubt_since(first_finding);
            }
            Stop::Fault(cause) => {
                self.content.add_fault(cause);
                self.doubt_since(first_finding);
            }
        }
        self.unread(entry.start..entry.rest.end, Some((entry.handle, entry.rest.start)), why);
    }

    /// Marks the values whose type the options gave, when nothing after them bears it out.
    pub(super) fn doubt_declared(&mut self, first_finding: usize) {
        let findings = self.content.findings[first_finding..].iter_mut();
        let declared = findings.filter(|it| matches!(it.event, Event::Property { .. }));
        declared.for_each(|finding| finding.doubt(UNCONFIRMED));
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

    /// A value of the wrong width is often noticed only some handles later.
    pub(super) fn doubt_since(&mut self, first_finding: usize) {
        let findings = self.content.findings[first_finding..].iter_mut();
        let open_to_doubt = findings
            .filter(|it| it.event.is_detail() || matches!(it.event, Event::Property { .. }));
        open_to_doubt.for_each(|finding| finding.doubt(BEFORE_A_FAULT));
    }

    /// A player state sends its account id, which no type marks as private while it is unread.
    fn may_hold_an_account(&self) -> bool {
        let class = self.content.actor.class.as_deref();
        !self.known.options.show_private && class.is_some_and(|name| name.contains("PlayerState"))
    }

    fn keep_unknown(&mut self, entry: &Entry) {
        if self.subobject.is_none() && self.content.first_unknown.is_none() {
            let rest = self.payload.bits(entry.rest.clone());
            let shown = if self.may_hold_an_account() { 0 } else { SAMPLE_BITS };
            let sample = rest.take(shown).unwrap_or(rest).bytes().collect();
            let unknown =
                UnknownHandle { handle: entry.handle, packet: 0, bits_after: rest.len(), sample };
            self.content.first_unknown = Some(unknown);
        }
    }
}
