//! The start of the bunch that opens an actor's channel (`actor.open`).

use std::ops::Range;
use std::sync::Arc;

use posewire_spec::run::{Node, Tape};
use serde::{Serialize, Serializer};

use super::heads::id_of;
use super::reader::{BunchReader, json};
use super::reference::name_in;
use super::spellings::Spellings;
use super::value::{Finding, Known};
use crate::catalog::Frame;
use crate::generated::{self, Spawn};
use crate::options::is_class;
use crate::read::channel::Actor;
use crate::{Cause, Event};

/// That of a `SpawnVector` which is packed.
const SPAWN_SCALE: u32 = 10;

pub(super) struct Opened {
    pub end: usize,
    pub is_spawned: bool,
}

/// What an `Opening` says.
struct Head {
    actor: u64,
    /// The object whose name gives the class, and that name if it is sent here.
    named: u64,
    name: Option<Arc<str>>,
    is_spawned: bool,
    location: Option<[f64; 3]>,
    json: Option<String>,
    /// `None` after a fault in the spawn.
    end: Option<usize>,
}

impl BunchReader<'_, '_> {
    pub(super) fn opening(
        &mut self,
        start: usize,
        spellings: &mut Spellings,
        tape: &mut Tape,
    ) -> Result<Opened, Cause> {
        let bits = start..self.payload.end;
        let head = self.stock_head(bits.clone()).or_else(|| self.head(bits, tape));
        let head = head.ok_or(Cause::Payload)?;
        if head.is_spawned {
            self.lessons.keep_spawned(head.actor);
        }
        let exported = self.known.names.get(head.named);
        let name = head.name.as_deref().or(exported.map(|object| &*object.name));
        let class = name.map(|name| spellings.class(name));
        self.content.actor = Actor {
            id: Some(head.actor),
            is_replicator: class.is_some() && is_class(&self.known.options.class, class.as_deref()),
            class,
            checksum: exported.and_then(|object| object.checksum),
            spawned_at: head.location,
            ..Actor::UNKNOWN
        };
        self.lessons.reopen(self.bunch.header.channel);
        self.content.findings.push(Finding { json: head.json, ..Finding::new(Event::Open) });
        Ok(Opened { end: head.end.ok_or(Cause::Payload)?, is_spawned: head.is_spawned })
    }

    /// Reads a usual opening with the codec, which is quicker.
    fn stock_head(&self, bits: Range<usize>) -> Option<Head> {
        if !self.tables.has_stock_frames || self.is_explaining() || self.wants_details() {
            return None;
        }
        let mut reader = self.codec(bits.clone());
        let opening = &reader.read(generated::read_opening).ok()?;
        let named = opening.archetype.as_ref().unwrap_or(&opening.actor);
        let location = opening.spawn.and_then(|Spawn { location, .. }| {
            let packed = location.packed.map(|vector| vector.to_floats(SPAWN_SCALE));
            packed.or(location.singles.map(|reals| reals.map(f64::from))).or(location.doubles)
        });
        named.path.is_none().then_some(Head {
            actor: opening.actor.id,
            named: named.id,
            name: None,
            is_spawned: opening.spawn.is_some(),
            location: location.filter(|reals| reals.iter().all(|real| real.is_finite())),
            json: None,
            end: Some(bits.start + reader.position()),
        })
    }

    fn head(&mut self, bits: Range<usize>, tape: &mut Tape) -> Option<Head> {
        let program = self.tables.frame(Frame::Opening);
        let reading = program.read(self.payload.from(bits.clone()), tape);
        let whole = |name| reading.root().get(name).filter(|node| node.is_whole());
        // The bunch that tells of an actor's destruction ends after the actor.
        let is_bare = whole("actor").is_some_and(|actor| actor.end() == bits.end);
        match is_bare {
            true => self.note_type("actor", "Object", bits.clone()),
            false => self.note("opening", program, bits.clone()),
        }
        let actor = whole("actor")?;
        let is_spawned = !is_bare && reading.root().get("archetype").is_some();
        let named = if is_spawned { whole("archetype")? } else { actor };
        let opening = reading.whole().ok();
        let shown = opening.filter(|_| self.wants_details());
        Some(Head {
            actor: id_of(actor),
            named: id_of(named),
            name: named.get("path").and_then(name_in),
            is_spawned,
            location: whole("spawn").and_then(location),
            json: shown.and_then(|opening| json(&Shown { opening, known: self.known })),
            end: if is_bare { Some(bits.end) } else { opening.map(Node::end) },
        })
    }
}

fn location(spawn: Node<'_>) -> Option<[f64; 3]> {
    let shown = serde_json::to_value(sent_form(spawn.get("location")?)?.shown(&()));
    serde_json::from_value(shown.ok()?).ok()
}

/// The one of a `SpawnVector`'s forms that was sent.
fn sent_form(vector: Node<'_>) -> Option<Node<'_>> {
    vector.children().find(|form| !form.is_absent())
}

/// An opening on one level: its references, and then whatever it was spawned with.
struct Shown<'a> {
    opening: Node<'a>,
    known: Known<'a>,
}

impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let references = self.opening.children().filter(|part| part.name() != "spawn");
        let references = references.map(|part| (part.name(), Some(part)));
        let spawn = self.opening.get("spawn").into_iter().flat_map(Node::children);
        let spawn = spawn.map(|part| match part.name() {
            name @ ("location" | "scale" | "velocity") => (name, sent_form(part)),
            name => (name, Some(part)),
        });
        serializer.collect_map(references.chain(spawn).filter_map(|(name, part)| {
            Some((name, part.filter(|part| !part.is_absent())?.shown(&self.known)))
        }))
    }
}
