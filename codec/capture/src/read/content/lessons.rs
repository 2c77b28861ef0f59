//! What one connection has learnt from its bunches.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::HashMap;
use posewire_spec::run::Program;

use super::matching::Match;
use crate::limits;
use crate::summary::TypeTrials;

/// What a class's match is reckoned to cost, with its candidates.
const MATCH_BYTES: usize = 8 * limits::ENTRY_BYTES;

#[derive(Default)]
pub struct Lessons {
    /// Each one's place in `matches`.
    places: HashMap<Identity, usize>,
    /// One is `None` while a block is being read with it, or if it has been forgotten.
    matches: Vec<Option<Match>>,
    /// The scale of each class's movement, where an opening has given it away.
    scales: HashMap<Arc<str>, u8>,
    /// The class of each subobject that has no name, by its channel. A client does not repeat it.
    subobjects: HashMap<u32, Vec<(u64, u64)>>,
    subobject_count: usize,
    /// What the blocks so far have said of each type in the options.
    pub(super) types: TypeTrials,
    /// The program of each of those types that holds a list of handles, at each network version.
    pub(super) given_programs: HashMap<(usize, u32), Program>,
    /// The highest id of a spawned actor or subobject that the server has sent.
    pub(super) highest_spawned: u64,
    /// The width under which tags last added up, if that is not the schema's own.
    pub(super) tag_width: Option<u8>,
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

impl Lessons {
    pub fn bytes_held(&self) -> usize {
        let entries = self.scales.len() + self.subobject_count;
        self.matches.len() * MATCH_BYTES + entries * limits::ENTRY_BYTES
    }

    /// Where the match of such objects is kept. `None` past the limit of classes.
    pub(super) fn place_of(&mut self, identity: Identity) -> Option<usize> {
        let count = self.matches.len();
        match self.places.entry(identity) {
            Entry::Occupied(known) => Some(*known.get()),
            Entry::Vacant(_) if count >= limits::CLASSES => None,
            Entry::Vacant(new) => {
                self.matches.push(None);
                Some(*new.insert(count))
            }
        }
    }

    pub(super) fn take_match(&mut self, place: usize) -> Option<Match> {
        self.matches[place].take()
    }

    pub(super) fn keep_match(&mut self, place: usize, matched: Match) {
        self.matches[place] = Some(matched);
    }

    pub fn scale(&self, class: Option<&str>) -> Option<u8> {
        self.scales.get(class?).copied()
    }

    pub fn keep_scale(&mut self, class: &Arc<str>, scale: u8) {
        if self.scales.len() < limits::CLASSES {
            self.scales.insert(class.clone(), scale);
        }
    }

    pub fn keep_spawned(&mut self, id: u64) {
        if id.is_multiple_of(2) {
            self.highest_spawned = self.highest_spawned.max(id);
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
        if let Some(&place) = self.places.get(&Identity::Object { channel, subobject: None }) {
            self.matches[place] = None;
        }
    }
}
