//! Finding the sync message among an actor's properties (`actor.sync`).

use std::sync::{Arc, LazyLock};

use posewire::{PackedVector, Player};

use super::entry::{Entry, Stop};
use super::reader::BunchReader;
use super::span::Part;
use super::value::Finding;
use crate::framing::FIRST_OWN_HANDLE;
use crate::{Cause, Event, limits};

/// `sync.count`
const LEAST_RECORD_BITS: usize = 44;

static NAME: LazyLock<Arc<str>> = LazyLock::new(|| "Sync".into());

struct Message {
    count: usize,
    /// Empty if only the summary is wanted.
    players: Vec<Player<PackedVector>>,
    bits: usize,
    noncanonical: Option<posewire::Error>,
    /// Only the handle that ends the list is left in the block.
    ends_block: bool,
}

impl BunchReader<'_, '_> {
    /// Reads the value if it is a sync message, and gives where it ends.
    pub(super) fn sync(
        &mut self,
        entry: &Entry,
        is_described: bool,
    ) -> Result<Option<usize>, Stop> {
        let Some(message) = self.find_sync(entry, is_described)? else { return Ok(None) };
        let Message { count, players, bits, noncanonical, .. } = message;
        let end = entry.rest.start + bits;
        let actor = &mut self.content.actor;
        actor.sync_handle = Some(entry.handle);
        actor.is_replicator |= is_described;
        let doubt = actor.doubt_of_sync();
        self.note_type("sync", "Sync", entry.rest.start..end);
        let part = || Part::Property { handle: entry.handle, name: Some(NAME.clone()) };
        self.span(entry.start..end, entry.rest.start, part, doubt.is_some());
        self.content.evidence.messages += u32::from(count > 0 && noncanonical.is_none());
        let event = if count == 0 {
            Event::Empty
        } else {
            Event::Sync { players, bits, noncanonical, compact: None }
        };
        self.content.findings.push(Finding::new(event).doubted(doubt));
        Ok(Some(end))
    }

    fn find_sync(&mut self, entry: &Entry, is_described: bool) -> Result<Option<Message>, Stop> {
        let handle = entry.handle;
        let options = self.known.options;
        let actor = &self.content.actor;
        let expected = options.handle.or(actor.sync_handle);
        let is_usual_handle = handle == expected.unwrap_or(FIRST_OWN_HANDLE);
        if is_described
            || actor.sync_handle == Some(handle)
            || actor.is_replicator && is_usual_handle
        {
            let message =
                self.sync_message(entry).filter(|it| it.ends_block || it.noncanonical.is_none());
            return message.map(Some).ok_or(Stop::Fault(Cause::Message));
        }
        // Handles past the last bit of `not_sync` are never tried.
        let own = handle.checked_sub(FIRST_OWN_HANDLE);
        let Some(bit) = own.and_then(|own| 1u128.checked_shl(own)) else { return Ok(None) };
        if actor.not_sync & bit != 0 || expected.is_some_and(|expected| expected != handle) {
            return Ok(None);
        }
        let message =
            self.sync_message(entry).filter(|it| it.ends_block && it.noncanonical.is_none());
        let Some(message) = message else {
            self.content.actor.not_sync |= bit;
            return Ok(None);
        };
        // A shorter message may be one, but is too little to be sure of.
        let least_count = if is_usual_handle || actor.is_replicator { 1 } else { 2 };
        Ok(Some(message).filter(|message| message.count >= least_count))
    }

    /// `None` unless a message is there, and then a handle that may follow the entry's.
    fn sync_message(&self, entry: &Entry) -> Option<Message> {
        let mut reader = self.codec(entry.rest.clone());
        let mut players = Vec::new();
        let count = if !self.known.options.wants_players() {
            reader.sync().ok()?.len()
        } else {
            let count = reader.clone().packed_int().ok()? as usize;
            players = vec![Player::default(); count.min(reader.rest().len() / LEAST_RECORD_BITS)];
            reader.sync_into(&mut players).ok()?;
            players.len()
        };
        let bits = reader.position();
        let end = entry.rest.start + bits;
        let ends_block = self.ends_block(entry, end);
        let message =
            Message { count, players, bits, noncanonical: reader.noncanonical(), ends_block };
        (ends_block || self.can_follow(entry, end, limits::HANDLE)).then_some(message)
    }
}
