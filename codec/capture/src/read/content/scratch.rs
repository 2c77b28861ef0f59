//! The buffers that reading a bunch needs. All connections share them, so they stay in the cache.

use posewire_spec::run::Tape;

use super::heads::{BlockHead, FieldHead};
use super::spellings::Spellings;
use super::value::Content;

#[derive(Default)]
pub struct Scratch {
    pub(super) tape: Tape,
    pub(super) blocks: Vec<BlockHead>,
    pub(super) fields: Vec<FieldHead>,
    pub(super) spellings: Spellings,
    /// What the last bunch held.
    pub content: Content,
}
