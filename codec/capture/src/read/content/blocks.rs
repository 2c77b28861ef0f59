//! An actor's bunch: the opening (`actor.open`), and the content blocks (`actor.block`).

use std::sync::Arc;

use super::properties::read_properties;
use super::reference::{Reference, reference};
use super::value::{Content, Finding, Known};
use crate::options::is_class;
use crate::read::bunch::value::InBunch;
use crate::read::channel::Actor;
use crate::read::cursor::Cursor;
use crate::read::explain::Notes;
use crate::{Cause, Event, generated};

/// The lengths that a class's own bits can have in an opening bunch.
const CLASS_BITS: [usize; 4] = [0, 8, 40, 72];
/// The network versions that added a flag to a subobject's header.
const OUTER_FLAG_VERSION: u32 = 18;
const DESTROYED_FLAG_VERSION: u32 = 30;

/// Reads a whole bunch from the server.
pub fn read(bunch: &InBunch<'_>, known: Known<'_>, notes: Option<&mut Notes>) -> Content {
    let mut reader = BunchReader { known, content: Content::new(known.actor.clone()) };
    let position = bunch.position();
    let mut cursor = Cursor::new(bunch.bits(), known.framing.version, position.unwrap_or(0), notes);
    let joined = if position.is_some() { "" } else { ", joined" };
    let name = cursor.label(format_args!("channel {}{joined}", bunch.header.channel));
    if let Err(cause) = cursor.group(&name, "actor.block", |cursor| reader.bunch(cursor, bunch)) {
        reader.content.add_fault(cause);
        reader.content.skipped_bits += cursor.rest().len();
    }
    reader.content
}

struct BunchReader<'a> {
    known: Known<'a>,
    content: Content,
}

/// What comes before a block's body.
struct BlockStart {
    is_actor: bool,
    has_properties: bool,
    length: usize,
}

impl BunchReader<'_> {
    fn bunch(&mut self, cursor: &mut Cursor<'_, '_>, bunch: &InBunch<'_>) -> Result<(), Cause> {
        if bunch.header.has_mapped {
            cursor.field("must be mapped", "MappedIds", generated::read_mapped_ids)?;
        }
        if bunch.header.open {
            self.opening(cursor)?;
        }
        // No block is believed unless all of them add up.
        self.check_blocks(cursor, 0)?;
        while !cursor.rest().is_empty() {
            cursor.group("block", "actor.block", |cursor| self.block(cursor))?;
        }
        Ok(())
    }

    fn opening(&mut self, cursor: &mut Cursor<'_, '_>) -> Result<(), Cause> {
        let actor = reference(cursor, "actor")?;
        let id = actor.id;
        let is_spawned = id % 2 == 0 && !cursor.rest().is_empty();
        let class = self.class(if is_spawned { reference(cursor, "archetype")? } else { actor });
        let is_replicator =
            class.is_some() && is_class(&self.known.options.class, class.as_deref());
        self.content.actor = Actor { id: Some(id), class, is_replicator, ..Actor::UNKNOWN };
        self.content.findings.push(Finding::new(Event::Open));
        if !is_spawned {
            return Ok(());
        }
        reference(cursor, "level")?;
        cursor.field("spawn", "Spawn", generated::read_spawn)?;
        let adds_up = |&bits: &usize| self.check_blocks(cursor, bits).is_ok();
        let bits = CLASS_BITS.into_iter().find(adds_up).ok_or(Cause::Payload)?;
        self.content.evidence.spawns += 1;
        cursor.skip("the class's own", bits, "skipped", "actor.open")?;
        Ok(())
    }

    fn class(&self, object: Reference) -> Option<Arc<str>> {
        let name = object.name.as_ref().or(self.known.names.get(object.id))?;
        Some(class_of(name).into())
    }

    /// Checks that blocks which start `offset` bits on would end where the bunch does.
    fn check_blocks(&mut self, cursor: &Cursor<'_, '_>, offset: usize) -> Result<(), Cause> {
        let mut trial = cursor.trial();
        trial.advance(offset)?;
        while !trial.rest().is_empty() {
            if let Some(start) = self.block_start(&mut trial)? {
                trial.advance(start.length)?;
            }
        }
        Ok(())
    }

    fn block(&mut self, cursor: &mut Cursor<'_, '_>) -> Result<(), Cause> {
        let Some(start) = self.block_start(cursor)? else { return Ok(()) };
        if start.is_actor && start.has_properties {
            cursor.within(start.length, |body| {
                read_properties(body, &self.known, &mut self.content);
            })?;
        } else {
            let what = if start.is_actor { "RPCs, skipped" } else { "a subobject's, skipped" };
            cursor.skip("body", start.length, what, "actor.block")?;
            self.content.skipped_bits += start.length;
        }
        Ok(())
    }

    /// `None` if the block has no body.
    #[inline(always)]
    fn block_start(&mut self, cursor: &mut Cursor<'_, '_>) -> Result<Option<BlockStart>, Cause> {
        let header = cursor.field("header", "BlockHeader", generated::read_block_header)?;
        if !header.is_actor && !self.subobject(cursor)? {
            return Ok(None);
        }
        let length = cursor.packed("length")? as usize;
        let has_properties = header.has_properties;
        Ok(Some(BlockStart { is_actor: header.is_actor, has_properties, length }))
    }

    /// Says whether a length and a body follow.
    fn subobject(&mut self, cursor: &mut Cursor<'_, '_>) -> Result<bool, Cause> {
        let version = self.known.framing.version.0;
        if reference(cursor, "subobject")?.id == 0 {
            return Err(Cause::Payload);
        }
        if cursor.flag("stable name")? {
            return Ok(true);
        }
        self.content.evidence.depends_on_version = true;
        if version >= DESTROYED_FLAG_VERSION && cursor.flag("destroyed")? {
            cursor.unsigned("how", 8)?;
            return Ok(false);
        }
        if reference(cursor, "class")?.id == 0 {
            return Ok(false);
        }
        if version >= OUTER_FLAG_VERSION && !cursor.flag("outer is the actor")? {
            reference(cursor, "outer")?;
        }
        Ok(true)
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
