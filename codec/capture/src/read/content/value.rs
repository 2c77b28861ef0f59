//! What goes into reading an actor's bunch, and what comes out.

use std::borrow::Cow;
use std::sync::Arc;

use super::span::Span;
use crate::read::channel::{Actor, Names};
use crate::{Cause, Event, Framing, Options, Subobject, UnknownHandle};

/// All that a bunch's bits do not say themselves.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub options: &'a Options,
    pub framing: Framing,
    pub names: &'a Names,
    pub actor: &'a Actor,
}

/// What one bunch from the server held.
pub struct Content {
    /// What is known of the actor after it.
    pub actor: Actor,
    pub findings: Vec<Finding>,
    /// Empty unless a watcher wants them.
    pub spans: Vec<Span>,
    /// The bits of RPCs and subobjects, and those after an unknown handle or a fault.
    pub skipped_bits: usize,
    pub first_unknown: Option<UnknownHandle>,
    pub first_fault: Option<Cause>,
    pub evidence: Evidence,
}

pub struct Finding {
    pub event: Event,
    /// Why it is a guess, if it is one.
    pub doubt: Option<Cow<'static, str>>,
    pub subobject: Option<Subobject>,
    pub name: Option<Arc<str>>,
    pub json: Option<String>,
}

impl Finding {
    pub fn new(event: Event) -> Self {
        Self { event, doubt: None, subobject: None, name: None, json: None }
    }

    /// Makes it a guess if there is a doubt. The first doubt is the one that is given.
    pub fn doubted(mut self, doubt: Option<&'static str>) -> Self {
        self.doubt = self.doubt.or(doubt.map(Cow::Borrowed));
        self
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
        }
    }

    pub(super) fn add_fault(&mut self, cause: Cause) {
        self.first_fault.get_or_insert(cause);
        self.evidence.malformed += u32::from(cause != Cause::Movement);
    }

    /// Adds a property's value, which is a guess unless the channel's opening was seen.
    pub(super) fn add_value(&mut self, event: Event) {
        self.findings.push(Finding::new(event).doubted(self.actor.doubt()));
    }
}
