//! Whether a channel is sure to hold the actor that it was last seen to open for.
//!
//! A close and the next opening are reliable. So one that is missed shows as a gap in the channel's
//! reliable bunches, but only when the next of those comes. Until then, any packet that is missing
//! leaves a doubt.

use super::value::InBunch;

#[derive(Default)]
pub(super) struct Tenure {
    /// The count of the connection's gaps when the actor was last known.
    known_at: u32,
    /// Reliable bunches have been given up on since the opening.
    is_broken: bool,
}

impl Tenure {
    pub fn skip_reliable(&mut self) {
        self.is_broken = true;
    }

    /// Takes a bunch that is being delivered, and says whether its actor is in doubt.
    /// `has_gap` says whether reliable bunches are waiting for one that is missing.
    pub fn is_in_doubt(&mut self, bunch: &InBunch<'_>, has_gap: bool) -> bool {
        let header = &bunch.header;
        if header.open {
            *self = Self { known_at: bunch.packet.gaps, is_broken: false };
        } else if header.is_reliable() {
            self.known_at = self.known_at.max(bunch.packet.gaps);
        } else if has_gap || self.known_at < bunch.packet.gaps {
            return true;
        }
        self.is_broken
    }
}
