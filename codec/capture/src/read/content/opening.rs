//! The start of the bunch that opens an actor's channel (`actor.open`).

use posewire_spec::run::{Node, Tape};
use serde::{Serialize, Serializer};

use super::heads::id_of;
use super::reader::{BunchReader, json};
use super::reference::name_in;
use super::value::{Finding, Known};
use crate::catalog::Frame;
use crate::options::is_class;
use crate::read::channel::Actor;
use crate::{Cause, Event};

pub(super) struct Opened {
    pub end: usize,
    pub is_spawned: bool,
}

impl BunchReader<'_, '_> {
    pub(super) fn opening(&mut self, start: usize, tape: &mut Tape) -> Result<Opened, Cause> {
        let bits = start..self.payload.end;
        let program = self.tables.frame(Frame::Opening);
        let reading = program.read(self.payload.from(bits.clone()), tape);
        let whole = |name| reading.root().get(name).filter(|node| node.is_whole());
        // The bunch that tells of an actor's destruction ends after the actor.
        let is_bare = whole("actor").is_some_and(|actor| actor.end() == bits.end);
        match is_bare {
            true => self.note_type("actor", "Object", bits.clone()),
            false => self.note("opening", program, bits.clone()),
        }
        let actor = whole("actor").ok_or(Cause::Payload)?;
        let is_spawned = !is_bare && reading.root().get("archetype").is_some();
        let named = if is_spawned { whole("archetype").ok_or(Cause::Payload)? } else { actor };
        let exported = self.known.names.get(id_of(named));
        let sent = named.get("path").and_then(name_in);
        let name = sent.or_else(|| exported.map(|object| object.name.clone()));
        let class = name.map(|name| class_of(&name).into());
        self.content.actor = Actor {
            id: Some(id_of(actor)),
            is_replicator: class.is_some() && is_class(&self.known.options.class, class.as_deref()),
            class,
            checksum: exported.and_then(|object| object.checksum),
            spawned_at: whole("spawn").and_then(location),
            ..Actor::UNKNOWN
        };
        self.lessons.reopen(self.bunch.header.channel);
        let opening = reading.whole().ok();
        let shown = opening.filter(|_| self.wants_details());
        let json = shown.and_then(|opening| json(&Shown { opening, known: self.known }));
        self.content.findings.push(Finding { json, ..Finding::new(Event::Open) });
        let end = if is_bare { bits.end } else { opening.ok_or(Cause::Payload)?.end() };
        Ok(Opened { end, is_spawned })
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

/// An archetype is named for its class. An actor placed in a level has a number after that name.
fn class_of(name: &str) -> &str {
    let placed = name.split_once("_UAID_").map_or(name, |(class, _)| class);
    let unnumbered = placed
        .rsplit_once('_')
        .filter(|(_, number)| number.parse::<u32>().is_ok())
        .map_or(placed, |(class, _)| class);
    name.strip_prefix("Default__").unwrap_or(unnumbered)
}
