//! An actor's properties, up to the first whose type is unknown (`actor.properties`).

use posewire::{Bits, MovementSettings};
use posewire_spec::Stream;

use super::handle::{self, Attachment, Inherited, can_be_rpcs, can_follow};
use super::reference::reference;
use super::sync::read_sync;
use super::value::{Content, Known};
use crate::read::cursor::Cursor;
use crate::{Cause, Event, Property, UnknownHandle, generated};

/// How many of the bits after an unknown handle are kept to show.
const SAMPLE_BITS: usize = 256;

/// Reads the body of an actor's block. A fault in it spoils no other block.
pub(super) fn read_properties(body: &mut Cursor<'_, '_>, known: &Known<'_>, content: &mut Content) {
    let rest = handles(body, known, content).unwrap_or_else(|cause| {
        content.add_fault(cause);
        "could not be read"
    });
    content.skipped_bits += body.skip_rest("the rest", rest, "actor.properties");
}

/// Says what the bits that are left are.
fn handles(
    cursor: &mut Cursor<'_, '_>,
    known: &Known<'_>,
    content: &mut Content,
) -> Result<&'static str, Cause> {
    if cursor.flag("checksums")? {
        return Err(Cause::Checksums);
    }
    let mut previous = 0;
    loop {
        let handle = cursor.packed("handle")?;
        if handle == handle::END {
            let left = cursor.rest().len();
            content.evidence.exact_ends += u32::from(left == 0);
            return if can_be_rpcs(left) { Ok("RPCs, skipped") } else { Err(Cause::Payload) };
        }
        if handle <= previous {
            return Err(Cause::Payload);
        }
        previous = handle;
        if let Some(property) = handle::inherited(handle, &known.framing) {
            inherited(cursor, property, known, content)?;
        } else if let Some(property) =
            known.options.property(content.actor.class.as_deref(), handle)
        {
            declared(cursor, property, known, content)?;
        } else if !read_sync(cursor, handle, known, content)? {
            content.first_unknown.get_or_insert_with(|| unknown(handle, cursor.rest()));
            return Ok("this handle's type is unknown");
        }
        content.evidence.properties += 1;
    }
}

fn unknown(handle: u32, rest: Bits<'_>) -> UnknownHandle {
    let sample = rest.take(SAMPLE_BITS).unwrap_or(rest).bytes().collect();
    UnknownHandle { handle, packet: 0, bits_after: rest.len(), sample }
}

fn inherited(
    cursor: &mut Cursor<'_, '_>,
    property: Inherited,
    known: &Known<'_>,
    content: &mut Content,
) -> Result<(), Cause> {
    content.evidence.depends_on_version |= property != Inherited::Flag;
    match property {
        Inherited::Flag => _ = cursor.flag("flag")?,
        Inherited::Role => _ = cursor.unsigned("role", known.framing.role_bits())?,
        Inherited::Movement => movement(cursor, known, content)?,
        Inherited::Owner => _ = reference(cursor, "owner")?,
        Inherited::Instigator => _ = reference(cursor, "instigator")?,
        Inherited::Attachment(member) => {
            content.evidence.attachments += 1;
            attachment(cursor, member)?;
        }
    }
    Ok(())
}

fn attachment(cursor: &mut Cursor<'_, '_>, member: Attachment) -> Result<(), Cause> {
    match member {
        Attachment::Parent => _ = reference(cursor, "attachment parent")?,
        Attachment::Offset | Attachment::Scale => {
            cursor.field("attachment", "PackedVector(100,30)", |r| {
                generated::read_packed_vector(r, 100, 30)
            })?;
        }
        Attachment::Rotation => {
            cursor.field("attachment", "Rotator(16)", |r| generated::read_rotator(r, 16))?;
        }
        Attachment::Socket => {
            cursor.field("attachment socket", "FName", generated::read_f_name)?;
        }
        Attachment::Component => _ = reference(cursor, "attachment component")?,
    }
    Ok(())
}

fn movement(
    cursor: &mut Cursor<'_, '_>,
    known: &Known<'_>,
    content: &mut Content,
) -> Result<(), Cause> {
    let settings = known.options.movement_of(content.actor.class.as_deref()).unwrap_or_default();
    let mut reader = cursor.peek().strict();
    // The settings are not on the wire, so anything odd is more likely their fault than the data's.
    let movement = reader.movement(settings).map_err(|_| Cause::Movement)?;
    if !can_follow(&reader, known.framing.movement_handle) {
        return Err(Cause::Movement);
    }
    let bits = reader.position();
    let MovementSettings { location_scale, angle_bits, velocity_scale } = settings;
    cursor
        .note("movement", format_args!("Movement({location_scale},{angle_bits},{velocity_scale})"));
    cursor.advance(bits)?;
    content.add_value(Event::Movement { movement: movement.into(), settings, bits });
    content.evidence.movements += 1;
    Ok(())
}

/// A property whose type the user gave.
fn declared(
    cursor: &mut Cursor<'_, '_>,
    property: &Property,
    known: &Known<'_>,
    content: &mut Content,
) -> Result<(), Cause> {
    let handle = property.handle;
    let layout = property.layout.at(known.framing.version.0);
    // Even a type that does not fit is shown, since trying one is how people find the right one.
    cursor.note_layout(&layout);
    let rest = cursor.rest();
    let (bytes, start) = rest.as_raw();
    let stream = Stream::new(bytes, start, Some(rest.len())).ok_or(Cause::Property)?;
    let decoded = layout.read(stream.open_ended()).map_err(|_| Cause::Property)?;
    cursor.advance(decoded.bits).map_err(|_| Cause::Property)?;
    if !can_follow(&cursor.peek(), handle) {
        return Err(Cause::Property);
    }
    content.evidence.declared += u32::from(decoded.noncanonical.is_none());
    content.add_value(Event::Property { handle, layout, value: decoded.value, bits: decoded.bits });
    Ok(())
}
