//! An actor's properties, up to the first whose type is unknown (`actor.properties`).

use posewire::{MovementSettings, PackedVector, Player, Reader};
use posewire_spec::Stream;

use super::actor::Walk;
use super::cursor::Cursor;
use crate::framing::{EARLY_MOVEMENT, FIRST_OWN_HANDLE};
use crate::{Cause, Event, Property, UnknownHandle, generated};

/// An RPC takes at least an index and a length, so fewer bits than this are a misreading.
const LEAST_RPC_BITS: usize = 9;
/// How many of the bits after an unknown handle are kept to show.
const SAMPLE_BITS: usize = 256;

impl Walk<'_> {
    pub(super) fn properties(&mut self, cursor: &mut Cursor<'_, '_>) {
        let why = match self.handles(cursor) {
            Ok(why) => why,
            Err(cause) => {
                self.fail(cause);
                "could not be read"
            }
        };
        self.skipped_bits += cursor.skip_rest("the rest", why, "actor.properties");
    }

    /// Says what the bits that are left are.
    fn handles(&mut self, cursor: &mut Cursor<'_, '_>) -> Result<&'static str, Cause> {
        if cursor.flag("checksums")? {
            return Err(Cause::Checksums);
        }
        let mut previous = 0;
        loop {
            let handle = cursor.packed("handle")?;
            if handle == 0 {
                self.score += if cursor.rest().is_empty() { 3 } else { 0 };
                return if (1..LEAST_RPC_BITS).contains(&cursor.rest().len()) {
                    Err(Cause::Payload)
                } else {
                    Ok("RPCs, skipped")
                };
            }
            if handle <= std::mem::replace(&mut previous, handle) {
                return Err(Cause::Payload);
            }
            if handle < FIRST_OWN_HANDLE {
                self.inherited(cursor, handle)?;
            } else if let Some(property) =
                self.options.property(self.actor.class.as_deref(), handle)
            {
                self.declared(cursor, property)?;
            } else if !self.sync(cursor, handle)? {
                let (rest, bits_after) = (cursor.rest(), cursor.rest().len());
                let sample = rest.take(SAMPLE_BITS).unwrap_or(rest).bytes().collect();
                self.unknown.get_or_insert(UnknownHandle { handle, packet: 0, bits_after, sample });
                return Ok("this handle's type is unknown");
            }
            self.score += 1;
        }
    }

    /// One of `AActor`'s own (`actor.handles`).
    fn inherited(&mut self, cursor: &mut Cursor<'_, '_>, handle: u32) -> Result<(), Cause> {
        self.is_sensitive |= handle >= 5;
        let attachment = if self.framing.movement_handle == EARLY_MOVEMENT { 7 } else { 6 };
        // Attachments are rare, and almost any bits can be read as one.
        self.score -= i64::from(handle.wrapping_sub(attachment) < 6);
        let mut reference = |name| cursor.reference(name, false, &mut |_, _| {}).map(drop);
        match (handle, handle.wrapping_sub(attachment)) {
            _ if handle == self.framing.movement_handle => self.movement(cursor, handle)?,
            (13, _) => reference("owner")?,
            (15, _) => reference("instigator")?,
            (_, 0) => reference("attachment parent")?,
            (_, 5) => reference("attachment component")?,
            (_, 1 | 2) => drop(cursor.field("attachment", "PackedVector(100,30)", |r| {
                generated::read_packed_vector(r, 100, 30)
            })?),
            (_, 3) => drop(
                cursor.field("attachment", "Rotator(16)", |r| generated::read_rotator(r, 16))?,
            ),
            (_, 4) => drop(cursor.field("attachment socket", "FName", generated::read_f_name)?),
            (5 | 14, _) => drop(cursor.unsigned("role", self.framing.role_bits())?),
            _ => drop(cursor.flag("flag")?),
        }
        Ok(())
    }

    fn movement(&mut self, cursor: &mut Cursor<'_, '_>, handle: u32) -> Result<(), Cause> {
        let settings = self.options.movement_of(self.actor.class.as_deref()).unwrap_or_default();
        let mut reader = cursor.peek().strict();
        // The settings are not on the wire, so anything odd is more likely their fault than the data's.
        let movement = reader
            .movement(settings)
            .ok()
            .filter(|_| can_follow(&reader, handle))
            .ok_or(Cause::Movement)?;
        let (bits, version) = (reader.position(), self.framing.version);
        let MovementSettings { location_scale, angle_bits, velocity_scale } = settings;
        cursor.accept(
            "movement",
            |notes| {
                notes.layout(
                    &format!("Movement({location_scale},{angle_bits},{velocity_scale})"),
                    version,
                )
            },
            bits,
        );
        self.events.push((
            Event::Movement { movement: movement.into(), settings, bits },
            self.actor.id.is_none(),
        ));
        self.score += 2;
        Ok(())
    }

    fn declared(&mut self, cursor: &mut Cursor<'_, '_>, property: &Property) -> Result<(), Cause> {
        let (layout, handle) = (property.layout.at(self.framing.version.0), property.handle);
        let (rest, mut after) = (cursor.rest(), cursor.peek());
        let (bytes, start) = rest.as_raw();
        let decoded = Stream::new(bytes, start, Some(rest.len()))
            .and_then(|stream| layout.read(stream.open_ended()).ok());
        let bits = decoded.as_ref().map_or(0, |decoded| decoded.bits);
        // Even a type that does not fit is shown, since trying one is how people find the right one.
        cursor.accept(layout.name(), |_| Some(layout.clone()), bits);
        let decoded = decoded
            .filter(|_| after.bits(bits).is_ok() && can_follow(&after, handle))
            .ok_or(Cause::Property)?;
        self.events.push((
            Event::Property { handle, layout, value: decoded.value, bits },
            self.actor.id.is_none(),
        ));
        self.score += if decoded.noncanonical.is_none() { 2 } else { 0 };
        Ok(())
    }

    /// Says whether the handle holds a sync message (`actor.sync`).
    fn sync(&mut self, cursor: &mut Cursor<'_, '_>, handle: u32) -> Result<bool, Cause> {
        let expected = self.options.handle.or(self.actor.sync_handle);
        let is_known = self.actor.sync_handle == Some(handle)
            || self.actor.is_replicator && expected.unwrap_or(FIRST_OWN_HANDLE) == handle;
        let ruled_out = 1u128.checked_shl(handle - FIRST_OWN_HANDLE).unwrap_or(0);
        if !is_known
            && (expected.is_some_and(|other| other != handle)
                || self.actor.not_sync & ruled_out == ruled_out)
        {
            return Ok(false);
        }
        let mut reader = cursor.peek();
        let message = match self.options.is_summary_only {
            true => reader.sync().ok().map(|message| (message.len(), Vec::new())),
            false => players(&mut reader).map(|players| (players.len(), players)),
        };
        let message = message.filter(|_| can_follow(&reader, handle));
        let (bits, noncanonical, version) =
            (reader.position(), reader.noncanonical(), self.framing.version);
        let ends_block = reader.rest().len() == 8 && reader.packed_int() == Ok(0);
        let is_usual = handle == expected.unwrap_or(FIRST_OWN_HANDLE) || self.actor.is_replicator;
        let (count, players) = match message {
            Some(message) if is_known && (ends_block || noncanonical.is_none()) => message,
            _ if is_known => return Err(Cause::Message),
            Some(message) if ends_block && noncanonical.is_none() => match message.0 {
                // Too short to be sure of, but it may be one.
                0 => return Ok(false),
                1 if !is_usual => return Ok(false),
                _ => message,
            },
            _ => {
                self.actor.not_sync |= ruled_out;
                return Ok(false);
            }
        };
        cursor.accept("sync", |notes| notes.layout("Sync", version), bits);
        self.actor.sync_handle = Some(handle);
        self.score += if count == 0 || noncanonical.is_some() { 0 } else { 4 };
        let event =
            if count == 0 { Event::Empty } else { Event::Sync { players, bits, noncanonical } };
        self.events.push((event, !self.actor.is_replicator));
        Ok(true)
    }
}

fn players(reader: &mut Reader<'_>) -> Option<Vec<Player<PackedVector>>> {
    // `sync.count`
    const LEAST_RECORD_BITS: usize = 44;
    let count = reader.clone().packed_int().ok()? as usize;
    let mut players = vec![Player::default(); count.min(reader.rest().len() / LEAST_RECORD_BITS)];
    reader.sync_into(&mut players).is_ok().then_some(players)
}

/// Whether what comes next is a handle that may follow `handle`.
fn can_follow(reader: &Reader<'_>, handle: u32) -> bool {
    let mut reader = reader.clone().strict();
    match reader.packed_int() {
        Ok(0) => !(1..LEAST_RPC_BITS).contains(&reader.rest().len()),
        next => next.is_ok_and(|next| next > handle),
    }
}
