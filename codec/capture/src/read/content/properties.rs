//! A block's properties, up to the first whose type is unknown (`actor.properties`).
//!
//! The schema reads the list a step at a time. What is decided here is the type of each handle: the
//! options can say more of one than its class does, and the class may be a guess.

use std::ops::{Range, RangeInclusive};

use posewire_spec::run::Tape;

use super::entry::{Entry, Next, Passed, Stop};
use super::handle;
use super::matching::Basis;
use super::object::Object;
use super::reader::BunchReader;
use super::span::Part;
use super::value::Unknown;
use crate::catalog::{Class, PropertySlot, Role, Tables};
use crate::{Cause, Event, Property};

const BEFORE_A_FAULT: &str = "a later part of its block does not fit";

impl<'a> BunchReader<'a, '_> {
    /// Gives where the list ends, if it could be read that far. A fault spoils no other block.
    pub(super) fn properties(
        &mut self,
        object: &mut Object,
        body: Range<usize>,
        tape: &mut Tape,
    ) -> Option<usize> {
        let first_finding = self.content.findings.len();
        let start = match self.list_start(body.clone()) {
            Ok(start) => start,
            Err(cause) => return self.give_up(body, cause),
        };
        self.note_type("checksums", "flag", body.start..start);
        self.overhead(body.start..start, Part::BlockHeader);
        let last = object.matched.last_handle(self.tables);
        let mut previous = 0;
        let mut passed = Passed::at(start);
        loop {
            let position = passed.end;
            let entry = match passed.next.or_else(|| self.next(position..body.end, previous)) {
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
            passed = match self.property(object, &entry, previous..=last, tape) {
                Ok(passed) => passed,
                Err(stop) => {
                    self.stop_short_of_declared(&entry, tape);
                    self.stop(object, &entry, stop, first_finding);
                    return None;
                }
            };
            self.content.evidence.properties += 1;
            previous = entry.handle;
        }
    }

    #[cold]
    fn give_up(&mut self, bits: Range<usize>, cause: Cause) -> Option<usize> {
        self.content.add_fault(cause);
        self.unread(bits, None, "could not be read");
        None
    }

    /// Reads one value. `handles` go from the one before to the class's last.
    fn property(
        &mut self,
        object: &mut Object,
        entry: &Entry,
        handles: RangeInclusive<u32>,
        tape: &mut Tape,
    ) -> Result<Passed, Stop> {
        let (previous, last) = handles.into_inner();
        let base = self.base;
        let inherited = base.map_or(0, Class::last_handle);
        // Inherited properties show the engine's version, so its trials ignore a type given for one.
        let is_used = |_: &&Property| self.known.is_deep || !self.is_inherited(entry.handle);
        if let Some(property) = self.declaration(entry.handle).filter(is_used) {
            // A guess that these bits refute must not count against the type.
            if previous <= inherited && inherited < entry.handle {
                self.try_candidates(object, entry, tape);
            }
            return self.declared(property, entry, object, tape).map(Passed::at);
        }
        let is_sure = object.matched.basis != Basis::Trial;
        let class = self.class(object).filter(|_| is_sure).or(base);
        if let Some((class, slot)) = class.and_then(|class| Some((class, self.slot(class, entry)?)))
        {
            return self.described(object, class, slot, entry, last, tape);
        }
        if base.is_some()
            && let Some(end) = self.compact(entry, false)?
        {
            return Ok(Passed::at(end));
        }
        if base.is_some()
            && let Some(end) = self.sync(entry, false)?
        {
            return Ok(Passed::at(end));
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
        if !object.matched.has_proved(entry.handle) && self.may_leak(guess, entry, tape) {
            return Err(Stop::Unknown);
        }
        object.has_guessed = true;
        self.described(object, guess, slot, entry, last, tape).map_err(|_| Stop::Unknown)
    }

    #[inline]
    pub(super) fn slot(&self, class: &'a Class, entry: &Entry) -> Option<&'a PropertySlot> {
        let described = class.movement_handle.filter(|_| self.tables.has_stock_actor);
        class.property(handle::in_table(
            entry.handle,
            self.known.framing.movement_handle,
            described,
        ))
    }

    /// Whether the handle is one that every object of this kind has.
    #[inline]
    pub(super) fn is_inherited(&self, handle: u32) -> bool {
        self.base.is_some_and(|base| handle <= base.last_handle())
    }

    fn described(
        &mut self,
        object: &Object,
        class: &'a Class,
        slot: &'a PropertySlot,
        entry: &Entry,
        last: u32,
        tape: &mut Tape,
    ) -> Result<Passed, Stop> {
        let is_inherited = self.is_inherited(slot.handle);
        self.content.evidence.depends_on_version |= slot.role != Role::Flag;
        self.content.evidence.attachments += u32::from(slot.role == Role::Attachment);
        match slot.role {
            Role::Movement(written) if self.tables.has_stock_movement => {
                return self.movement(written, slot, entry);
            }
            Role::Compact => return self.compact(entry, true)?.map(Passed::at).ok_or(Stop::Misfit),
            Role::Sync => return self.sync(entry, true)?.map(Passed::at).ok_or(Stop::Misfit),
            _ => {}
        }
        let program = self.tables.property(class, slot).ok_or(Stop::Unknown)?;
        let within = |tables: &'a Tables| {
            let class = tables.class(class.id)?;
            tables.property(class, class.property(slot.handle)?)
        };
        let stream = self.payload.from(entry.rest.clone());
        let (program, tag_doubt) = self.with_tags(program, within, |reader, program| {
            program.measure(stream, tape).is_some_and(|end| reader.can_follow(entry, end, last))
        });
        let end = program.measure(stream, tape);
        let Some((end, next)) = end.and_then(|end| Some((end, self.follower(entry, end, last)?)))
        else {
            let is_users = object.matched.is_described() || !self.tables.has_stock_actor;
            return Err(if is_inherited && !is_users {
                Stop::Fault(Cause::Payload)
            } else {
                Stop::Misfit
            });
        };
        let doubt = object.matched.doubt().filter(|_| !is_inherited).or(tag_doubt);
        let event = || Event::Member { handle: entry.handle, bits: end - entry.rest.start };
        self.detail(event, Some(&slot.name), self.value(program, stream, tape), doubt);
        self.note_member(&slot.name, doubt, program, entry.rest.start..end);
        self.property_span(entry, end, Some(slot), doubt.is_some());
        if let Some(span) = self.content.spans.last_mut() {
            span.float = program.real(stream, tape);
        }
        Ok(Passed { end, next: Some(next) })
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
            Stop::MisfitAfterAGuess => {
                why = "its given type does not fit, or a guess before it is wrong";
                self.doubt_since(first_finding);
            }
            Stop::Fault(cause) => {
                self.content.add_fault(cause);
                self.doubt_since(first_finding);
            }
        }
        self.unread(entry.start..entry.rest.end, Some((entry.handle, entry.rest.start)), why);
    }

    /// A value of the wrong width is often noticed only some handles later.
    pub(super) fn doubt_since(&mut self, first_finding: usize) {
        let findings = self.content.findings[first_finding..].iter_mut();
        let open_to_doubt = findings
            .filter(|it| it.event.is_detail() || matches!(it.event, Event::Property { .. }));
        open_to_doubt.for_each(|finding| finding.doubt(BEFORE_A_FAULT));
        self.doubt_spans(|_, part| matches!(part, Part::Property { .. } | Part::Field { .. }));
    }

    fn keep_unknown(&mut self, entry: &Entry) {
        if self.subobject.is_none() && self.content.first_unknown.is_none() {
            let origin = self.payload.start;
            self.content.first_unknown = Some(Unknown {
                handle: entry.handle,
                rest: entry.rest.start - origin..entry.rest.end - origin,
            });
        }
    }
}
