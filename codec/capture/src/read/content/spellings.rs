//! One copy of each name. A server sends the same ones to every client.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;

use crate::generated::FString;
use crate::limits;
use crate::read::cursor::{latin1, text_of};

#[derive(Default)]
pub(super) struct Spellings {
    /// By their bytes on the wire.
    exported: HashMap<Box<[u8]>, Arc<str>>,
    classes: HashMap<Arc<str>, Arc<str>>,
    bytes: Vec<u8>,
}

impl Spellings {
    #[inline]
    pub fn exported(&mut self, string: &FString<'_>) -> Arc<str> {
        self.bytes.resize(limits::NAME_CHARS, 0);
        let bytes = match string {
            FString::Narrow(bytes) => bytes.copy_to(&mut self.bytes),
            FString::Wide(_) => None,
        };
        match bytes {
            Some(bytes) => {
                shared(&mut self.exported, &*bytes, || latin1(bytes.iter().copied()).into())
            }
            None => text_of(*string).into(),
        }
    }

    /// The class of an actor that opens under this name.
    pub fn class(&mut self, name: &str) -> Arc<str> {
        shared(&mut self.classes, name, || class_of(name).into())
    }
}

#[inline]
fn shared<'a, Key, Owned>(
    known: &mut HashMap<Owned, Arc<str>>,
    key: &'a Key,
    spell: impl FnOnce() -> Arc<str>,
) -> Arc<str>
where
    Key: Hash + Eq + ?Sized,
    Owned: Hash + Eq + Borrow<Key> + From<&'a Key>,
{
    if let Some(name) = known.get(key) {
        return name.clone();
    }
    if known.len() >= limits::SHARED_NAMES {
        known.clear();
    }
    known.entry(key.into()).or_insert_with(spell).clone()
}

/// An archetype is named for its class. An actor placed in a level has a number after that name.
fn class_of(name: &str) -> &str {
    let placed = name.split_once("_UAID_").map_or(name, |(class, _)| class);
    let unnumbered = placed
        .rsplit_once('_')
        .filter(|(_, number)| number.parse::<u32>().is_ok())
        .map_or(placed, |(class, _)| class);
    name.strip_prefix("Default__").unwrap_or(unnumbered)
}
