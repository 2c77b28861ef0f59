//! Finding the compact message among an actor's properties (`actor.compact`).

use std::sync::{Arc, LazyLock};

use posewire::Reader;
use posewire::generated::CompactSync;

use super::entry::{Entry, Stop};
use super::reader::BunchReader;
use super::span::Part;
use super::value::Finding;
use crate::framing::FIRST_OWN_HANDLE;
use crate::{Cause, Event, limits};

static NAME: LazyLock<Arc<str>> = LazyLock::new(|| "CompactSync".into());

impl BunchReader<'_, '_> {
    /// Reads the value if it is a compact message, and gives where it ends.
    pub(super) fn compact(
        &mut self,
        entry: &Entry,
        is_described: bool,
    ) -> Result<Option<usize>, Stop> {
        let is_known = is_described || self.content.actor.compact_handle == Some(entry.handle);
        if !is_known && !self.looks_compact(entry) {
            return Ok(None);
        }
        let mut reader = self.codec(entry.rest.clone());
        if CompactSync::read(&mut reader).is_err()
            || !self.can_follow(entry, entry.rest.start + reader.position(), limits::HANDLE)
        {
            return Err(Stop::Fault(Cause::Message));
        }
        let bits = reader.position();
        let noncanonical = reader.noncanonical();
        let value = entry.rest.start..entry.rest.start + bits;
        let actor = &mut self.content.actor;
        actor.compact_handle = Some(entry.handle);
        actor.is_replicator |= is_described;
        let doubt = actor.doubt_of_sync();
        self.note_type("sync", "CompactSync", value.clone());
        let part = || Part::Property { handle: entry.handle, name: Some(NAME.clone()) };
        self.span(entry.start..value.end, value.start, part, doubt.is_some());
        self.content.evidence.messages += u32::from(noncanonical.is_none());
        // The record stage has the receiver, and fills in the players.
        let event = Event::Sync { players: Vec::new(), bits, noncanonical, compact: None };
        let mut finding = Finding::new(event).doubted(doubt);
        finding.compact = Some(self.payload.bits(value.clone()).into());
        self.content.findings.push(finding);
        Ok(Some(value.end))
    }

    fn looks_compact(&mut self, entry: &Entry) -> bool {
        let actor = &self.content.actor;
        let is_usual_handle = entry.handle == self.known.options.handle.unwrap_or(FIRST_OWN_HANDLE);
        if !is_usual_handle || actor.is_not_compact || actor.sync_handle.is_some() {
            return false;
        }
        let mut as_sync = self.codec(entry.rest.clone());
        let mut reader = as_sync.clone();
        let fills_the_block = |reader: Reader<'_>| {
            reader.noncanonical().is_none()
                && self.ends_block(entry, entry.rest.start + reader.position())
        };
        let is_sync = as_sync.sync().is_ok() && fills_the_block(as_sync);
        let message = CompactSync::read(&mut reader).ok().filter(|_| fills_the_block(reader));
        let Some(message) = message.filter(|_| !is_sync) else {
            self.content.actor.is_not_compact = true;
            return false;
        };
        // Almost any bits are a list of low entries.
        let has_full_entry = message.slots.iter().any(|entry| entry.full.is_some());
        self.content.actor.is_replicator || has_full_entry && message.slots.len() >= 2
    }
}
