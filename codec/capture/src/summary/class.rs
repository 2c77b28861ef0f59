//! The totals of one class of actor.

use std::sync::Arc;

use posewire::{MovementSettings, NetVersion};

use crate::{BitBuffer, limits};

/// The totals of one class of actor.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ClassSummary {
    /// `None` for channels whose class the capture does not name.
    pub name: Option<Arc<str>>,
    /// Channels opened.
    pub channels: u64,
    /// Bits of the server's bunches, with their headers and exports.
    pub bits: u64,
    /// Those of them that are RPCs, subobjects, or lie after an unknown handle.
    pub skipped_bits: u64,
    /// Bits of the client's bunches, which are RPCs.
    pub bits_from_client: u64,
    /// Sync messages, movements and declared properties that were read.
    pub records: u64,
    /// The settings that its movement was read with, if it had any.
    pub movement: Option<MovementSettings>,
    /// Movements that did not fit the settings.
    pub misfits: u64,
    /// The first handle at which reading had to stop.
    pub first_unknown: Option<UnknownHandle>,
    /// What that is made from. No summary that is handed out has it, since it may be private.
    pub(crate) first_unread: Option<Arc<Unread>>,
    /// Some of its movement was read at a scale that nothing confirms.
    pub(crate) has_assumed_scale: bool,
}

/// A property whose type is not known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownHandle {
    /// Its handle.
    pub handle: u32,
    /// The packet that holds it.
    pub packet: u64,
    /// The bits from its value to the end of the block.
    pub bits_after: usize,
    /// The first 256 of them, or all if they are fewer. Unless the options show what is private,
    /// it ends where an account id may start, and is empty for a player state.
    pub sample: Vec<u8>,
}

/// An [`UnknownHandle`] whose bits have not been searched for what is private.
#[derive(Debug)]
pub(crate) struct Unread {
    pub handle: u32,
    pub packet: u64,
    pub bits_after: usize,
    /// The first of them.
    pub bits: BitBuffer,
    pub version: NetVersion,
    pub is_player_state: bool,
}

impl ClassSummary {
    /// Where a class's row is among `rows`, which are in order of name. Past the limit, new classes share
    /// the row that has no name.
    pub(crate) fn place(rows: &mut Vec<Self>, name: &Option<Arc<str>>) -> usize {
        match rows.binary_search_by(|row| row.name.cmp(name)) {
            Ok(index) => index,
            Err(_) if name.is_some() && rows.len() >= limits::SUMMARY_ROWS => {
                Self::place(rows, &None)
            }
            Err(index) => {
                rows.insert(index, Self { name: name.clone(), ..Self::default() });
                index
            }
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.channels += other.channels;
        self.bits += other.bits;
        self.skipped_bits += other.skipped_bits;
        self.bits_from_client += other.bits_from_client;
        self.records += other.records;
        self.misfits += other.misfits;
        self.has_assumed_scale |= other.has_assumed_scale;
        self.movement = self.movement.or(other.movement);
        let both = self.first_unread.take().into_iter().chain(other.first_unread.clone());
        self.first_unread = both.min_by_key(|unread| unread.packet);
    }
}
