//! What follows a block's properties: calls, and the changes to arrays that send their own.

use std::ops::Range;

use posewire_spec::run::{Program, Tape};

use super::heads::{FieldHead, read_fields, read_stock_fields};
use super::object::Object;
use super::reader::BunchReader;
use super::span::Part;
use crate::catalog::{Class, FieldSlot, Tables};
use crate::{Event, limits};

const FIELD_COUNT: &str = "the class's number of fields is found by trial";
const IMPOSSIBLE_ID: &str = "it refers to an object that cannot exist";

impl<'a> BunchReader<'a, '_> {
    /// Says whether the fields add up.
    pub(super) fn fields(
        &mut self,
        object: &mut Object,
        bits: Range<usize>,
        tape: &mut Tape,
    ) -> bool {
        let class = self.class(object);
        let described = class.filter(|_| object.matched.is_described());
        let given = described.and_then(|class| class.description.field_count);
        let least = class.or(self.base).map_or(1, Class::least_fields);
        let last_fitted = object.matched.field_count.max(least);
        let mut counts = match given {
            Some(count) => (count..=count).chain(0..0),
            None => {
                (last_fitted..=limits::GUESSED_FIELDS.max(last_fitted)).chain(least..last_fitted)
            }
        };
        let mut heads = std::mem::take(self.field_heads);
        let fitting = counts.find(|&count| {
            self.find_fields(count, bits.clone(), usize::MAX, &mut heads, tape).is_some()
                && heads.iter().all(|head| head.index < count)
        });
        match fitting {
            Some(count) => {
                object.matched.field_count = count;
                let doubt = object.matched.doubt().or(given.is_none().then_some(FIELD_COUNT));
                heads.iter().for_each(|head| self.field(object, count, head, doubt, tape));
            }
            None => {
                if given.is_some() {
                    self.misfit(object, "in its number of properties and RPCs".to_owned());
                }
                self.unread(bits, None, "these fields do not add up");
            }
        }
        *self.field_heads = heads;
        fitting.is_some()
    }

    pub(super) fn find_fields(
        &self,
        count: u32,
        bits: Range<usize>,
        most: usize,
        heads: &mut Vec<FieldHead>,
        tape: &mut Tape,
    ) -> Option<()> {
        if self.tables.has_stock_frames && !self.is_explaining() {
            let version = self.known.framing.version;
            return read_stock_fields(self.payload, bits, version, count, most, heads);
        }
        read_fields(&self.tables.field(count)?, self.payload, bits, most, tape, heads)
    }

    fn field(
        &mut self,
        object: &Object,
        count: u32,
        head: &FieldHead,
        doubt: Option<&'static str>,
        tape: &mut Tape,
    ) {
        let FieldHead { index, start, length_start, ref payload } = *head;
        if let Some(length_start) = length_start
            && let Some(program) = self.tables.field(count)
        {
            self.note_until("field", program.layout(), start..payload.end, length_start);
            self.note_type("length", "PackedInt", length_start..payload.start);
        }
        let class = self.class(object);
        let slot = class.and_then(|class| class.field(index));
        if let Some((class, slot)) = class.zip(slot)
            && (object.matched.is_described() || !self.call_may_leak(class, slot, payload, tape))
            && self.named_field(object, class, slot, head, doubt, tape)
        {
            return;
        }
        // The engine's RPCs change between releases, and no checksum covers them.
        let is_complete = class.is_some_and(|class| class.description.field_count.is_some());
        if object.matched.is_described() && (slot.is_some() || is_complete) {
            let name = slot.map(|slot| format!(" ({})", slot.name)).unwrap_or_default();
            self.misfit(object, format!("at field {index}{name}"));
        }
        self.content.skipped_bits += payload.len();
        self.detail(
            || Event::Field { index, bits: payload.len() },
            None,
            None,
            doubt.map(|_| FIELD_COUNT),
        );
        self.note_skipped(
            "payload",
            payload.clone(),
            "this field's type is unknown",
            "actor.block",
        );
        let part = || Part::Field { index, name: None, is_call: false };
        self.span(start..payload.end, payload.start, part, doubt.is_some());
    }

    /// Says whether the payload is what the class has at its index.
    fn named_field(
        &mut self,
        object: &Object,
        class: &'a Class,
        slot: &'a FieldSlot,
        head: &FieldHead,
        doubt: Option<&'static str>,
        tape: &mut Tape,
    ) -> bool {
        let FieldHead { index, start, ref payload, .. } = *head;
        let is_right_way = slot.is_from_server == self.bunch.packet.from_server;
        let Some(program) = self.tables.payload(class, slot).filter(|_| is_right_way) else {
            return false;
        };
        let stream = self.payload.exactly(payload.clone());
        let within = |tables: &'a Tables| {
            let class = tables.class(class.id)?;
            tables.payload(class, class.field(index)?)
        };
        let fits = |_: &Self, program: &Program| program.measure(stream, tape).is_some();
        let (program, tag_doubt) = self.with_tags(program, within, fits);
        if program.measure(stream, tape).is_none() {
            return false;
        }
        let is_users_call = slot.is_call && object.matched.is_described() && tag_doubt.is_none();
        let impossible = is_users_call.then(|| self.impossible_id(tape.references())).flatten();
        if let Some(id) = impossible {
            let name = &slot.name;
            self.misfit(
                object,
                format!("at field {index} ({name}), where no object can have the id {id}"),
            );
        }
        let node = self.value(program, stream, tape);
        let doubt = impossible.map(|_| IMPOSSIBLE_ID).or(doubt).or(tag_doubt);
        let bits = payload.len();
        self.content.checks.has_parameters |= slot.is_call && bits > 0 && doubt.is_none();
        let event = || {
            if slot.is_call { Event::Call { index, bits } } else { Event::Array { index, bits } }
        };
        self.detail(event, Some(&slot.name), node, doubt);
        self.note_member(&slot.name, doubt, program, payload.clone());
        let part = || Part::Field { index, name: Some(slot.name.clone()), is_call: slot.is_call };
        self.span(start..payload.end, payload.start, part, doubt.is_some());
        true
    }
}
