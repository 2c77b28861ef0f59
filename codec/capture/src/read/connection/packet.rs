//! One datagram, down to its bunches. Nothing here has any state.

use posewire::{Bits, Error};

use crate::generated::{self, PacketHeader};
use crate::read::bunch::value::{Header, InBunch, PacketInfo, Payload};
use crate::read::cursor::Cursor;
use crate::read::explain::Notes;
use crate::{Cause, Framing};

const COOKIE_BITS: usize = 160;
/// Restart flag, secret's index, timestamp and cookie.
const OLD_HANDSHAKE_BITS: usize = 1 + 1 + 64 + COOKIE_BITS;
const LAST_HANDSHAKE_KIND: u8 = 6;
const LAST_LIKELY_HANDSHAKE_VERSION: u8 = 15;

pub enum Packet<'a> {
    Handshake,
    Data(PacketHeader<'a>, Vec<InBunch<'a>>),
}

/// Reads a datagram to its last bit. Each bunch is given `info`, with the packet's sequence.
pub fn parse<'a>(
    bytes: &'a [u8],
    framing: &Framing,
    info: PacketInfo,
    notes: Option<&mut Notes>,
) -> Result<Packet<'a>, Cause> {
    let last_stop = before_stop(bytes).ok_or(Cause::StopBits)?.len();
    let mut cursor = Cursor::new(bytes.into(), framing.version, 0, notes);
    let is_handshake = prefix(&mut cursor, framing).map_err(|_| Cause::Packet)?;
    let stop_bits = if is_handshake { 1 } else { 2 };
    let body_end = (last_stop + 1).checked_sub(stop_bits).ok_or(Cause::Packet)?;
    let body_bits = body_end.checked_sub(cursor.position()).ok_or(Cause::Packet)?;
    if bytes[body_end / 8] >> (body_end % 8) & 1 == 0 {
        return Err(Cause::StopBits);
    }
    let body = cursor.within(body_bits, |body| {
        if is_handshake { handshake(body, framing) } else { data(body, framing, info) }
    });
    let packet = body.ok().flatten().ok_or(Cause::Packet)?;
    if cursor.is_explaining() {
        cursor.skip("stop", stop_bits, if is_handshake { "1" } else { "1, 1" }, "packet.stop")?;
        cursor.skip_rest("padding", "zeros", "packet.stop");
    }
    Ok(packet)
}

/// A data packet's header alone, which is all that ordering and acknowledgement need.
pub fn peek_header<'a>(bytes: &'a [u8], framing: &Framing) -> Option<PacketHeader<'a>> {
    let mut cursor = Cursor::new(before_stop(bytes)?, framing.version, 0, None);
    let is_handshake = prefix(&mut cursor, framing).ok()?;
    if is_handshake { None } else { header(&mut cursor, framing, false).ok() }
}

/// Everything before the last set bit.
fn before_stop(bytes: &[u8]) -> Option<Bits<'_>> {
    let (last, whole) = bytes.split_last()?;
    Bits::new(bytes, 0, 8 * whole.len() + last.checked_ilog2()? as usize)
}

/// Reads the prefix, and says whether it marks a handshake.
fn prefix(cursor: &mut Cursor<'_, '_>, framing: &Framing) -> Result<bool, Error> {
    let magic = framing.magic_bits;
    let ids = u8::from(framing.session_ids);
    let prefix = cursor.field("prefix", format_args!("Prefix({magic},{ids})"), |r| {
        generated::read_prefix(r, magic, ids)
    })?;
    Ok(prefix.handshake)
}

fn header<'a>(
    cursor: &mut Cursor<'a, '_>,
    framing: &Framing,
    from_server: bool,
) -> Result<PacketHeader<'a>, Error> {
    let from_server = u8::from(from_server);
    cursor.unsigned("other handlers", framing.handler_bits)?;
    cursor.field("header", format_args!("PacketHeader({from_server})"), |r| {
        generated::read_packet_header(r, from_server)
    })
}

/// The flag alone is one bit, which half of all other traffic has too. So the shape must fit.
fn handshake<'a>(cursor: &mut Cursor<'a, '_>, framing: &Framing) -> Option<Packet<'a>> {
    let fits = if framing.session_ids {
        let start =
            cursor.field("handshake", "HandshakeStart", generated::read_handshake_start).ok()?;
        start.kind <= LAST_HANDSHAKE_KIND
            && start.least_version <= start.version
            && start.version <= LAST_LIKELY_HANDSHAKE_VERSION
    } else {
        // A request to restart is the flag alone, and its answer adds the first cookie.
        [1, OLD_HANDSHAKE_BITS, OLD_HANDSHAKE_BITS + COOKIE_BITS].contains(&cursor.rest().len())
    };
    cursor.skip_rest("cookie and the rest", "not shown", "packet.handshake");
    fits.then_some(Packet::Handshake)
}

fn data<'a>(
    cursor: &mut Cursor<'a, '_>,
    framing: &Framing,
    info: PacketInfo,
) -> Option<Packet<'a>> {
    let header = header(cursor, framing, info.from_server).ok()?;
    let info = PacketInfo { sequence: header.sequence, ..info };
    let mut bunches = Vec::new();
    while !cursor.rest().is_empty() {
        let name = cursor.label(format_args!("bunch[{}]", bunches.len()));
        bunches.push(cursor.group(&name, "bunch.header", |cursor| bunch(cursor, framing, info))?);
    }
    Some(Packet::Data(header, bunches))
}

fn bunch<'a>(
    cursor: &mut Cursor<'a, '_>,
    framing: &Framing,
    packet: PacketInfo,
) -> Option<InBunch<'a>> {
    let start = cursor.position();
    let max = framing.max_packet;
    let header = cursor.field("header", format_args!("BunchHeader({max})"), |r| {
        generated::read_bunch_header(r, max)
    });
    let header = header.ok()?;
    let position = cursor.position();
    let length = header.length as usize;
    let bunch = InBunch {
        header: Header::from(&header),
        payload: Payload::InPacket { bits: cursor.rest().take(length)?, position },
        wire_bits: position + length - start,
        packet,
    };
    if bunch.header.partial {
        cursor.skip("payload", length, "a fragment", "bunch.join").ok()?;
    } else {
        cursor.skip("payload", length, "", "bunch.header").ok()?;
    }
    Some(bunch)
}
