//! What goes into reading an actor's bunch, and what comes out.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use posewire_spec::run;

use super::span::Span;
use crate::read::channel::{Actor, Export, Names};
use crate::summary::{Checks, Verdict};
use crate::{BitBuffer, Cause, Event, Framing, Options, Subobject};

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

impl Known<'_> {
    #[inline]
    pub fn reads_every_block(&self) -> bool {
        self.is_deep && self.options.reads_every_block()
    }
}

impl run::Names for Known<'_> {
    fn object_path(&self, id: u64) -> Option<&str> {
        self.names.get(id).map(Export::path)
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
#[derive(Default)]
pub struct Content {
    /// What is known of the actor after it.
    pub actor: Actor,
    pub findings: Vec<Finding>,
    /// Empty unless a watcher wants them.
    pub spans: Vec<Span>,
    /// Those that the spans are about.
    pub subobjects: Vec<Subobject>,
    /// The bits of values that were not read.
    pub skipped_bits: usize,
    pub first_unknown: Option<Unknown>,
    pub first_fault: Option<Cause>,
    pub evidence: Evidence,
    /// What was newly found of some classes.
    pub verdicts: Vec<(Arc<str>, Verdict)>,
    pub checks: Checks,
    /// It holds movement whose scale nothing confirms.
    pub has_assumed_scale: bool,
}

/// A handle whose type is not known.
pub struct Unknown {
    pub handle: u32,
    /// From its value to the end of the block, in the bunch's payload.
    pub rest: Range<usize>,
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
    /// Makes it that of a bunch of which nothing has been read, and keeps its buffers.
    pub fn restart(&mut self, actor: &Actor) {
        self.actor.clone_from(actor);
        self.findings.clear();
        self.spans.clear();
        self.subobjects.clear();
        self.skipped_bits = 0;
        self.first_unknown = None;
        self.first_fault = None;
        self.evidence = Evidence::default();
        self.verdicts.clear();
        self.checks.clear();
        self.has_assumed_scale = false;
    }

    pub(super) fn add_fault(&mut self, cause: Cause) {
        self.first_fault.get_or_insert(cause);
        self.evidence.malformed += u32::from(cause != Cause::Movement);
    }
}
