//! Which handles may follow which (`actor.properties`), and the two orders of `AActor`'s.

use std::ops::Range;

use posewire::Reader;

use crate::Cause;
use crate::framing::{EARLY_MOVEMENT, LATE_MOVEMENT};

/// The handle that ends a list.
pub(super) const END: u32 = 0;
/// A field takes at least an index and a length.
const LEAST_FIELD_BITS: usize = 9;

/// A handle that has been read, and the bits from its value to the end of the block.
#[derive(Clone)]
pub(super) struct Entry {
    pub handle: u32,
    pub start: usize,
    pub rest: Range<usize>,
}

/// Why a list was not read to its end.
pub(super) enum Stop {
    Unknown,
    /// The bits are not what the user said.
    Misfit,
    Fault(Cause),
}

/// Whether this many bits can be left in a block after its properties.
pub(super) fn can_be_fields(bits: usize) -> bool {
    bits == 0 || bits >= LEAST_FIELD_BITS
}

/// Whether what comes next ends the list, or is a handle above `handle` and up to `last`.
#[inline]
pub(super) fn can_follow(reader: &Reader<'_>, handle: u32, last: u32) -> bool {
    let mut reader = reader.clone().strict();
    match reader.packed_int() {
        Ok(END) => can_be_fields(reader.rest().len()),
        next => next.is_ok_and(|next| handle < next && next <= last),
    }
}

/// The handle in a table with movement at `described`, of what the wire has under `handle` with
/// movement at `sent`. Movement changed places with the attachment in a release that is not known.
#[inline]
pub(super) fn in_table(handle: u32, sent: u32, described: Option<u32>) -> u32 {
    match (sent, described, handle) {
        (EARLY_MOVEMENT, Some(LATE_MOVEMENT), EARLY_MOVEMENT) => LATE_MOVEMENT,
        (EARLY_MOVEMENT, Some(LATE_MOVEMENT), EARLY_MOVEMENT..=LATE_MOVEMENT) => handle - 1,
        (LATE_MOVEMENT, Some(EARLY_MOVEMENT), LATE_MOVEMENT) => EARLY_MOVEMENT,
        (LATE_MOVEMENT, Some(EARLY_MOVEMENT), EARLY_MOVEMENT..=LATE_MOVEMENT) => handle + 1,
        _ => handle,
    }
}
