//! What one delivered bunch says about an actor. A walk changes nothing, so several can be tried.

use std::sync::Arc;

use foldhash::HashMap;

use super::assembly::Bunch;
use super::cursor::{Cursor, Reference};
use super::explain::Notes;
use super::packet::Piece;
use crate::{Cause, Event, Framing, Options, UnknownHandle, generated};

/// The lengths that a class's own bits can have in an opening bunch (`actor.open`).
const CLASS_BITS: [usize; 4] = [0, 8, 40, 72];

/// What is known of the actor on a channel.
#[derive(Clone, Debug, Default)]
pub(super) struct Actor {
    pub id: Option<u64>,
    pub class: Option<Arc<str>>,
    /// Its class has the replicator's name.
    pub is_replicator: bool,
    /// The handle at which a sync message has been found.
    pub sync_handle: Option<u32>,
    /// A bit for each handle from 16 on at which something else has been found.
    pub not_sync: u128,
}

/// One pass over a bunch, under one framing.
pub(super) struct Walk<'a> {
    pub options: &'a Options,
    pub framing: Framing,
    pub actor: Actor,
    /// Each with whether it is a guess.
    pub events: Vec<(Event, bool)>,
    pub skipped_bits: usize,
    pub unknown: Option<UnknownHandle>,
    pub fault: Option<Cause>,
    /// How well the framing fitted.
    pub score: i64,
    /// Something was read that differs between versions whose packets look alike.
    pub is_sensitive: bool,
}

/// Reads a piece's exports, if it has any, and gives what is left of it (`actor.exports`).
pub(super) fn without_exports<'a>(
    piece: Piece<'a>,
    framing: &Framing,
    learn: &mut dyn FnMut(u64, &Arc<str>),
    notes: Option<&mut Notes>,
) -> Result<Piece<'a>, Cause> {
    if !piece.head.has_exports {
        return Ok(piece);
    }
    let mut cursor = Cursor::new(piece.payload, framing.version, piece.position, notes);
    cursor
        .group("exports", "actor.exports", |cursor| {
            let count = cursor.field("count", "ExportsHeader", generated::read_exports_header)?;
            (0..count).try_for_each(|_| cursor.reference("object", true, learn).map(drop))
        })
        .map_err(|_: Cause| Cause::Exports)?;
    let payload = if piece.head.partial { posewire::Bits::default() } else { cursor.rest() };
    Ok(Piece { payload, position: cursor.position(), ..piece })
}

impl<'a> Walk<'a> {
    pub fn over(
        bunch: &Bunch,
        (options, framing, actor): (&'a Options, Framing, Actor),
        names: &HashMap<u64, Arc<str>>,
        notes: Option<&mut Notes>,
    ) -> Self {
        let mut walk = Self {
            options,
            framing,
            actor,
            events: vec![],
            skipped_bits: 0,
            unknown: None,
            fault: None,
            score: 0,
            is_sensitive: false,
        };
        let mut cursor =
            Cursor::new(bunch.payload(), framing.version, bunch.position.unwrap_or(0), notes);
        let joined = if bunch.position.is_some() { "" } else { ", joined" };
        let name = if cursor.is_explaining() {
            format!("channel {}{joined}", bunch.channel())
        } else {
            String::new()
        };
        if let Err(cause) =
            cursor.group(&name, "actor.block", |cursor| walk.payload(cursor, bunch, names))
        {
            walk.fail(cause);
            walk.skipped_bits += cursor.rest().len();
        }
        walk
    }

    pub fn fail(&mut self, cause: Cause) {
        self.fault = self.fault.or(Some(cause));
        // Movement that does not fit says more about the class's settings than about the engine.
        self.score -= if cause == Cause::Movement { 0 } else { 2 };
    }

    fn payload(
        &mut self,
        cursor: &mut Cursor<'_, '_>,
        bunch: &Bunch,
        names: &HashMap<u64, Arc<str>>,
    ) -> Result<(), Cause> {
        if bunch.head.has_mapped {
            cursor.field("must be mapped", "MappedIds", generated::read_mapped_ids)?;
        }
        if bunch.opens() {
            self.open(cursor, names)?;
        }
        // No block is believed unless all of them add up.
        self.blocks(&mut cursor.trial(), false)?;
        self.blocks(cursor, true)
    }

    fn open(
        &mut self,
        cursor: &mut Cursor<'_, '_>,
        names: &HashMap<u64, Arc<str>>,
    ) -> Result<(), Cause> {
        let name = |(id, path): &Reference| path.as_ref().or(names.get(id)).cloned();
        let actor = cursor.reference("actor", false, &mut |_, _| {})?;
        let is_spawned = actor.0 % 2 == 0 && !cursor.rest().is_empty();
        let class = match is_spawned {
            true => name(&cursor.reference("archetype", false, &mut |_, _| {})?),
            false => name(&actor),
        };
        let class: Option<Arc<str>> = class.map(|name| class_of(&name).into());
        let is_replicator =
            class.is_some() && crate::options::is_class(&self.options.class, class.as_deref());
        self.actor = Actor { id: Some(actor.0), class, is_replicator, ..Actor::default() };
        self.events.push((Event::Open, false));
        if !is_spawned {
            return Ok(());
        }
        cursor.reference("level", false, &mut |_, _| {})?;
        cursor.field("spawn", "Spawn", generated::read_spawn)?;
        let adds_up = |&bits: &usize| {
            let mut trial = cursor.trial();
            trial.skip("", bits, "", "").is_ok() && self.blocks(&mut trial, false).is_ok()
        };
        let bits = CLASS_BITS.into_iter().find(adds_up).ok_or(Cause::Payload)?;
        self.score += 2;
        Ok(cursor.skip("the class's own", bits, "skipped", "actor.open").map(drop)?)
    }

    fn blocks(&mut self, cursor: &mut Cursor<'_, '_>, reads_bodies: bool) -> Result<(), Cause> {
        while !cursor.rest().is_empty() {
            cursor.group("block", "actor.block", |cursor| -> Result<(), Cause> {
                let header = cursor.field("header", "BlockHeader", generated::read_block_header)?;
                if !header.is_actor && !self.subobject(cursor)? {
                    return Ok(());
                }
                let length = cursor.packed("length")? as usize;
                if reads_bodies && header.is_actor && header.has_properties {
                    return Ok(cursor.within(length, |body| self.properties(body))?);
                }
                let what = if header.is_actor { "RPCs, skipped" } else { "a subobject's, skipped" };
                cursor.skip("body", length, what, "actor.block")?;
                self.skipped_bits += if reads_bodies { length } else { 0 };
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Says whether a length and a body follow.
    fn subobject(&mut self, cursor: &mut Cursor<'_, '_>) -> Result<bool, Cause> {
        let version = self.framing.version.0;
        if cursor.reference("subobject", false, &mut |_, _| {})?.0 == 0 {
            return Err(Cause::Payload);
        }
        if cursor.flag("stable name")? {
            return Ok(true);
        }
        self.is_sensitive = true;
        if version >= 30 && cursor.flag("destroyed")? {
            return Ok(cursor.unsigned("how", 8).map(|_| false)?);
        }
        if cursor.reference("class", false, &mut |_, _| {})?.0 == 0 {
            return Ok(false);
        }
        if version >= 18 && !cursor.flag("outer is the actor")? {
            cursor.reference("outer", false, &mut |_, _| {})?;
        }
        Ok(true)
    }
}

/// An archetype is named for its class. An actor placed in a level has a number after that name.
fn class_of(name: &str) -> &str {
    let placed = name.split_once("_UAID_").map_or(name, |(class, _)| class);
    let unnumbered = placed
        .rsplit_once('_')
        .filter(|(_, n)| n.parse::<u32>().is_ok())
        .map_or(placed, |(class, _)| class);
    name.strip_prefix("Default__").unwrap_or(unnumbered)
}
