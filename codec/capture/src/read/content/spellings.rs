//! One copy of each name. A server sends the same ones to every client.

use std::sync::Arc;

use foldhash::HashSet;

use crate::limits;

#[derive(Default)]
pub(super) struct Spellings(HashSet<Arc<str>>);

impl Spellings {
    pub fn share(&mut self, name: &str) -> Arc<str> {
        if let Some(known) = self.0.get(name) {
            return known.clone();
        }
        if self.0.len() >= limits::SHARED_NAMES {
            self.0.clear();
        }
        let name: Arc<str> = name.into();
        self.0.insert(name.clone());
        name
    }
}
