//! What goes inside the framer's packets and bunches.

use posewire::{Bits, Error};

use crate::Framing;
use crate::bit_buffer::BitBuffer;
use crate::generated::{
    self, Block, FString, HandshakeStart, Hello, NextProperty, Opening, PropertiesHeader,
    Reference, ReferenceLevel1, Spawn,
};

const FROM_SERVER: u8 = 1;
const LEVEL_ID: u64 = 3;
const LEVEL_NAME: &[u8] = b"PersistentLevel\0";
/// `RemoteRole` and `Role` as a server sends them: simulated proxy, and authority.
const ROLES: [(u32, u8); 2] = [(5, 1), (14, 3)];

/// `packet.handshake`, with the client's and the server's first sequence in the cookie.
pub(super) fn handshake(
    bits: &mut BitBuffer,
    framing: &Framing,
    kind: u8,
    [client, server]: [u16; 2],
) -> Result<(), Error> {
    let timestamp = [0.0, 1.0, 1.0, -1.0f64][usize::from(kind)];
    let sequences = if kind == 0 { 0 } else { u64::from(client) << 16 | u64::from(server) };
    bits.write_with(framing.version, |writer| {
        match framing.session_ids {
            true => {
                HandshakeStart { least_version: 3, version: 3, kind, ..HandshakeStart::default() }
                    .write(writer)?
            }
            false => writer.unsigned(0, 1)?,
        }
        let features = if framing.version.0 >= 36 { 16 } else { 0 };
        let filler = if framing.session_ids { 64 } else { 0 };
        let fields = [
            (0, features),
            (0, 1),
            (timestamp.to_bits(), 64),
            (sequences, 32),
            (0, 64),
            (0, 64),
            (0, filler),
        ];
        fields.into_iter().try_for_each(|(value, width)| writer.unsigned(value, width))
    })
}

pub(super) fn hello(framing: &Framing) -> Result<BitBuffer, Error> {
    let hello = Hello {
        little_endian: 1,
        features: (framing.version.0 >= 28).then_some(0),
        ..Hello::default()
    };
    let mut bits = BitBuffer::default();
    bits.write_with(framing.version, |writer| {
        writer.unsigned(0, 8).and_then(|()| hello.write(writer))
    })?;
    Ok(bits)
}

/// `actor.exports`
pub(super) fn exports(
    framing: &Framing,
    archetype: u64,
    class: &str,
    with_level: bool,
) -> Result<BitBuffer, Error> {
    let name = format!("Default__{class}\0");
    let wide: Vec<u16> = name.encode_utf16().collect();
    let path = match name.is_ascii() {
        true => FString::Narrow(name.as_bytes().into()),
        false => FString::Wide((&wide).into()),
    };
    let mut objects = vec![export(archetype, path)];
    if with_level {
        objects.push(export(LEVEL_ID, FString::Narrow(LEVEL_NAME.into())));
    }
    let mut bits = BitBuffer::default();
    bits.write(framing.version, |w| generated::write_exports(w, (&objects).into()))?;
    Ok(bits)
}

/// An object that has no outer.
fn export(id: u64, path: FString<'_>) -> Reference<'_> {
    Reference { outer: Some(ReferenceLevel1::default()), path: Some(path), ..reference(id) }
}

fn reference(id: u64) -> Reference<'static> {
    Reference { id, ..Reference::default() }
}

/// `actor.open`, for an actor that is spawned at the origin.
pub(super) fn opening(framing: &Framing, actor: u64, archetype: u64) -> Result<BitBuffer, Error> {
    let opening = Opening {
        actor: reference(actor),
        archetype: Some(reference(archetype)),
        level: Some(reference(LEVEL_ID)),
        spawn: Some(Spawn::default()),
    };
    let mut bits = BitBuffer::default();
    bits.write(framing.version, |w| generated::write_opening(w, opening))?;
    let roles = ROLES.map(|(handle, role)| (handle, [role]));
    let roles = roles.each_ref().map(|(handle, role)| {
        (*handle, Bits::new(role, 0, framing.role_bits().into()).unwrap_or_default())
    });
    block(&mut bits, framing, &roles)?;
    Ok(bits)
}

/// `actor.block` and `actor.properties`
pub(super) fn block(
    bits: &mut BitBuffer,
    framing: &Framing,
    properties: &[(u32, Bits<'_>)],
) -> Result<(), Error> {
    let mut body = BitBuffer::default();
    body.write(framing.version, |w| {
        generated::write_properties_header(w, PropertiesHeader::default())?;
        for &(handle, value) in properties {
            generated::write_next_property(w, NextProperty { handle, rest: Some(value.into()) })?;
        }
        generated::write_next_property(w, NextProperty::default())
    })?;
    let block = Block { has_properties: true, body: Some(body.bits().into()), ..Block::default() };
    bits.write(framing.version, |w| generated::write_block(w, block, FROM_SERVER))
}
