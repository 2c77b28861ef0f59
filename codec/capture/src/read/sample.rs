//! The bits that a summary shows of each class's first unknown handle.
//!
//! Each connection keeps some, but only the earliest are shown. So the search for an account id
//! among them waits for the summary.

use posewire::NetVersion;

use super::bunch::value::InBunch;
use super::channel::Actor;
use super::content::{Unknown, first_account};
use crate::summary::Unread;
use crate::{BitBuffer, Options, UnknownHandle};

const SAMPLE_BITS: usize = 256;
/// Enough to recognise an id of 300 bytes that starts within the sample, with its two handles.
const KEPT_BITS: usize = SAMPLE_BITS + 8 * 304;

#[cold]
pub(super) fn keep(
    unknown: &Unknown,
    bunch: &InBunch<'_>,
    actor: &Actor,
    version: NetVersion,
) -> Unread {
    let length = unknown.rest.len().min(KEPT_BITS);
    let rest = bunch.bits().skip(unknown.rest.start).and_then(|rest| rest.take(length));
    let mut bits = BitBuffer::with_room(length);
    bits.append(rest.unwrap_or_default());
    Unread {
        handle: unknown.handle,
        packet: bunch.packet.number,
        bits_after: unknown.rest.len(),
        bits,
        version,
        is_player_state: actor.class.as_deref().is_some_and(|name| name.contains("PlayerState")),
    }
}

pub(super) fn shown(unread: &Unread, options: &Options) -> UnknownHandle {
    let Unread { handle, packet, bits_after, version, .. } = *unread;
    let rest = unread.bits.bits();
    // No type marks an account id as private while it is unread, and a player state always has one.
    let first_private = match () {
        _ if options.show_private => None,
        _ if unread.is_player_state => Some(0),
        _ => first_account(options.catalog.at(version), rest, handle, SAMPLE_BITS),
    };
    let sample = rest.take(first_private.unwrap_or(rest.len()).min(SAMPLE_BITS));
    UnknownHandle {
        handle,
        packet,
        bits_after,
        sample: sample.unwrap_or_default().bytes().collect(),
    }
}
