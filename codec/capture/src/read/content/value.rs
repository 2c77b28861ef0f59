//! What goes into reading an actor's bunch, and what comes out.

use std::borrow::Cow;
use std::sync::Arc;

use posewire_spec::run;

use super::span::Span;
use crate::read::channel::{Actor, Names};
use crate::summary::{Checks, Verdict};
use crate::{BitBuffer, Cause, Event, Framing, Options, Subobject, UnknownHandle};

/// All that a bunch's bits do not say themselves.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub options: &'a Options,
    pub framing: Framing,
    pub names: &'a Names,
    pub actor: &'a Actor,
    /// Whether to read more than `AActor`'s properties and the sync message.
    pub is_deep: bool,
    pub wants_spans: bool,
}

impl run::Names for Known<'_> {
    fn object_path(&self, id: u64) -> Option<&str> {
        self.names.get(id).map(|object| &*object.path)
    }

    fn tag_name(&self, index: u64) -> Option<&str> {
        let tags = self.options.catalog.schema().tag_names();
        tags.get(usize::try_from(index).ok()?).map(String::as_str)
    }

    fn shows_private(&self) -> bool {
        self.options.show_private
    }
}

/// What one bunch held.
pub struct Content {
    /// What is known of the actor after it.
    pub actor: Actor,
    pub findings: Vec<Finding>,
    /// Empty unless a watcher wants them.
    pub spans: Vec<Span>,
    /// The bits of values that were not read.
    pub skipped_bits: usize,
    pub first_unknown: Option<UnknownHandle>,
    pub first_fault: Option<Cause>,
    pub evidence: Evidence,
    /// What was newly found of some classes.
    pub verdicts: Vec<(Arc<str>, Verdict)>,
    pub checks: Checks,
    /// It holds movement whose scale nothing confirms.
    pub has_assumed_scale: bool,
}

pub struct Finding {
    pub event: Event,
    /// Why it is a guess, if it is one.
    pub doubt: Option<Cow<'static, str>>,
    pub subobject: Option<Subobject>,
    pub name: Option<Arc<str>>,
    pub json: Option<String>,
    /// A compact message, which means nothing without those before it.
    pub compact: Option<BitBuffer>,
}

impl Finding {
    pub fn new(event: Event) -> Self {
        Self { event, doubt: None, subobject: None, name: None, json: None, compact: None }
    }

    /// Makes it a guess if there is a doubt. The first doubt is the one that is given.
    pub fn doubted(mut self, doubt: Option<&'static str>) -> Self {
        doubt.into_iter().for_each(|doubt| self.doubt(doubt));
        self
    }

    pub fn doubt(&mut self, doubt: &'static str) {
        self.doubt.get_or_insert(doubt.into());
    }
}

/// Counts of what was read, from which detection judges the framing.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    /// Something was read that differs between versions whose packets look alike.
    pub depends_on_version: bool,
    /// Openings of a spawned actor, after which the blocks add up.
    pub spawns: u32,
    /// Properties of any type. The next three counts are among them.
    pub properties: u32,
    pub movements: u32,
    /// Properties whose type the user gave, in canonical form.
    pub declared: u32,
    /// Sync messages with players, in canonical form.
    pub messages: u32,
    /// Handles of an attachment, whether or not a value followed.
    pub attachments: u32,
    /// Lists of properties that end exactly where their block does.
    pub exact_ends: u32,
    /// Faults, other than movement that does not fit its class's settings.
    pub malformed: u32,
}

impl Content {
    pub fn new(actor: Actor) -> Self {
        Self {
            actor,
            findings: Vec::new(),
            spans: Vec::new(),
            skipped_bits: 0,
            first_unknown: None,
            first_fault: None,
            evidence: Evidence::default(),
            verdicts: Vec::new(),
            checks: Checks::default(),
            has_assumed_scale: false,
        }
    }

    pub(super) fn add_fault(&mut self, cause: Cause) {
        self.first_fault.get_or_insert(cause);
        self.evidence.malformed += u32::from(cause != Cause::Movement);
    }
}
