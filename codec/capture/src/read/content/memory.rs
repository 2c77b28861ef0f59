//! What one connection has learnt from its bunches, and the buffers that reading them reuses.

use std::sync::Arc;

use foldhash::HashMap;
use posewire_spec::run::Tape;

use super::heads::{BlockHead, FieldHead};
use super::matching::Match;
use super::span::Span;
use crate::limits;

/// What a class's match is reckoned to cost, with its candidates.
const MATCH_BYTES: usize = 8 * limits::ENTRY_BYTES;

#[derive(Default)]
pub struct Memory {
    pub(super) lessons: Lessons,
    pub(super) tape: Tape,
    pub(super) blocks: Vec<BlockHead>,
}

#[derive(Default)]
pub(super) struct Lessons {
    matches: HashMap<Identity, Match>,
    /// The scale of each class's movement, where an opening has given it away.
    scales: HashMap<Arc<str>, u8>,
    /// The class of each subobject that has no name, by its channel. A client does not repeat it.
    subobjects: HashMap<u32, Vec<(u64, u64)>>,
    subobject_count: usize,
    /// The width under which tags last added up, if that is not the schema's own.
    pub tag_width: Option<u8>,
    pub fields: Vec<FieldHead>,
    pub spans: Vec<Span>,
}

/// What the objects that share a [`Match`] have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Class {
        name: Arc<str>,
        checksum: Option<u32>,
        is_actor: bool,
    },
    /// An object whose class the capture does not name.
    Object {
        channel: u32,
        subobject: Option<u64>,
    },
}

impl Memory {
    pub fn bytes_held(&self) -> usize {
        let Lessons { matches, scales, subobject_count, .. } = &self.lessons;
        matches.len() * MATCH_BYTES + (scales.len() + subobject_count) * limits::ENTRY_BYTES
    }

    /// Takes back a bunch's spans, to use their buffer again.
    pub fn recycle(&mut self, mut spans: Vec<Span>) {
        spans.clear();
        self.lessons.spans = spans;
    }
}

impl Lessons {
    pub fn take_match(&mut self, identity: &Identity) -> Option<Match> {
        self.matches.remove(identity)
    }

    pub fn keep_match(&mut self, identity: Identity, matched: Match) {
        if self.matches.len() < limits::CLASSES {
            self.matches.insert(identity, matched);
        }
    }

    pub fn scale(&self, class: Option<&str>) -> Option<u8> {
        self.scales.get(class?).copied()
    }

    pub fn keep_scale(&mut self, class: &Arc<str>, scale: u8) {
        if self.scales.len() < limits::CLASSES {
            self.scales.insert(class.clone(), scale);
        }
    }

    /// The id of a subobject's class.
    pub fn class_of(&self, channel: u32, subobject: u64) -> Option<u64> {
        let known = self.subobjects.get(&channel)?;
        known.iter().find(|(id, _)| *id == subobject).map(|(_, class)| *class)
    }

    pub fn keep_class_of(&mut self, channel: u32, subobject: u64, class: u64) {
        if self.class_of(channel, subobject).is_some() {
            return;
        }
        if self.subobject_count == limits::SUBOBJECTS {
            // Those that are still in use are named again with their next change.
            self.subobjects.clear();
            self.subobject_count = 0;
        }
        self.subobjects.entry(channel).or_default().push((subobject, class));
        self.subobject_count += 1;
    }

    /// Forgets what was learnt of the actor that had this channel before.
    pub fn reopen(&mut self, channel: u32) {
        self.subobject_count -= self.subobjects.remove(&channel).map_or(0, |known| known.len());
        self.matches.remove(&Identity::Object { channel, subobject: None });
    }
}
