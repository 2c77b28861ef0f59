//! What goes inside the framer's packets and bunches.

use posewire::{Bits, Error};

use crate::Framing;
use crate::bit_buffer::BitBuffer;
use crate::generated::{
    self, BlockHeader, FString, HandshakeStart, Hello, ObjectHead, ObjectPath, Spawn,
};

const LEVEL: (u64, &str) = (3, "PersistentLevel");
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

pub(super) fn exports(
    framing: &Framing,
    archetype: u64,
    class: &str,
    with_level: bool,
) -> Result<BitBuffer, Error> {
    let archetype = (archetype, &*format!("Default__{class}"));
    let objects = &[archetype, LEVEL][..1 + usize::from(with_level)];
    let mut bits = BitBuffer::default();
    bits.write(framing.version, |w| generated::write_exports_header(w, objects.len() as u16))?;
    for &(id, name) in objects {
        let wide: Vec<u16> = name.encode_utf16().chain([0]).collect();
        let narrow: Vec<u8> = name.bytes().chain([0]).collect();
        let path = if name.is_ascii() {
            FString::Narrow((&narrow).into())
        } else {
            FString::Wide((&wide).into())
        };
        bits.write(framing.version, |w| {
            generated::write_object_head(
                w,
                ObjectHead { id, has_path: true, ..ObjectHead::default() },
                1,
            )?;
            generated::write_object_head(w, ObjectHead::default(), 1)?;
            generated::write_object_path(w, ObjectPath { path, checksum: None }, 0)
        })?;
    }
    Ok(bits)
}

/// `actor.open`, for an actor that is spawned at the origin.
pub(super) fn opening(framing: &Framing, actor: u64, archetype: u64) -> Result<BitBuffer, Error> {
    let mut bits = BitBuffer::default();
    bits.write(framing.version, |w| {
        [actor, archetype, LEVEL.0]
            .into_iter()
            .try_for_each(|id| generated::write_net_guid(w, id))?;
        generated::write_spawn(w, Spawn::default())
    })?;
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
    body.write_with(framing.version, |writer| {
        writer.unsigned(0, 1)?;
        for &(handle, value) in properties {
            writer.packed_int(handle)?;
            writer.splice(value)?;
        }
        writer.packed_int(0)
    })?;
    bits.write_with(framing.version, |writer| {
        BlockHeader { has_properties: true, is_actor: true }.write(writer)?;
        writer.packed_int(body.len() as u32)?;
        writer.splice(body.bits())
    })
}
