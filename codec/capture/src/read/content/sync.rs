//! Finding the sync message among an actor's properties (`actor.sync`).

use posewire::{PackedVector, Player, Reader};

use super::handle::{self, can_follow};
use super::value::{Content, Finding, Known};
use crate::framing::FIRST_OWN_HANDLE;
use crate::read::cursor::Cursor;
use crate::{Cause, Event};

/// `sync.count`
const LEAST_RECORD_BITS: usize = 44;
const END_HANDLE_BITS: usize = 8;

struct Message {
    count: usize,
    /// Empty if only the summary is wanted.
    players: Vec<Player<PackedVector>>,
    bits: usize,
    noncanonical: Option<posewire::Error>,
    /// Only the handle that ends the list is left in the block.
    ends_block: bool,
}

/// Reads the value at `handle` if it is a sync message, and says whether it was.
pub(super) fn read_sync(
    cursor: &mut Cursor<'_, '_>,
    handle: u32,
    known: &Known<'_>,
    content: &mut Content,
) -> Result<bool, Cause> {
    let actor = &mut content.actor;
    let expected = known.options.handle.or(actor.sync_handle);
    let is_usual_handle = handle == expected.unwrap_or(FIRST_OWN_HANDLE);
    let is_certain = actor.sync_handle == Some(handle) || actor.is_replicator && is_usual_handle;
    let read = || Message::read(cursor.peek(), handle, known.options.is_summary_only);

    let message = if is_certain {
        read().filter(|it| it.ends_block || it.noncanonical.is_none()).ok_or(Cause::Message)?
    } else {
        // Handles past the last bit of `not_sync` are never tried.
        let Some(bit) = 1u128.checked_shl(handle - FIRST_OWN_HANDLE) else { return Ok(false) };
        if actor.not_sync & bit != 0 || expected.is_some_and(|expected| expected != handle) {
            return Ok(false);
        }
        let Some(message) = read().filter(|it| it.ends_block && it.noncanonical.is_none()) else {
            actor.not_sync |= bit;
            return Ok(false);
        };
        // A shorter message may be one, but is too little to be sure of.
        let least_count = if is_usual_handle || actor.is_replicator { 1 } else { 2 };
        if message.count < least_count {
            return Ok(false);
        }
        message
    };

    let Message { count, players, bits, noncanonical, .. } = message;
    cursor.note("sync", "Sync");
    cursor.advance(bits)?;
    actor.sync_handle = Some(handle);
    content.evidence.messages += u32::from(count > 0 && noncanonical.is_none());
    let event = if count == 0 { Event::Empty } else { Event::Sync { players, bits, noncanonical } };
    content.findings.push(Finding::new(event).doubted(actor.doubt_of_sync()));
    Ok(true)
}

impl Message {
    /// `None` unless a message is there, and then a handle that may follow `handle`.
    fn read(mut reader: Reader<'_>, handle: u32, only_checks: bool) -> Option<Self> {
        let mut players = Vec::new();
        let count = if only_checks {
            reader.sync().ok()?.len()
        } else {
            let count = reader.clone().packed_int().ok()? as usize;
            players = vec![Player::default(); count.min(reader.rest().len() / LEAST_RECORD_BITS)];
            reader.sync_into(&mut players).ok()?;
            players.len()
        };
        if !can_follow(&reader, handle) {
            return None;
        }
        let bits = reader.position();
        let noncanonical = reader.noncanonical();
        let ends_block =
            reader.rest().len() == END_HANDLE_BITS && reader.packed_int() == Ok(handle::END);
        Some(Self { count, players, bits, noncanonical, ends_block })
    }
}
