//! One datagram, down to its bunches. Nothing here has any state.

use posewire::Bits;

use super::cursor::{Cursor, text};
use super::explain::Notes;
use crate::framing::ACTOR_NAME;
use crate::generated::{self, BunchHeader, FName, PacketHeader};
use crate::{Cause, Framing};

/// Restart flag, secret's index, timestamp and cookie.
const OLD_HANDSHAKE_BITS: usize = 1 + 1 + 64 + 160;
const HELLO: u64 = 0;
const NETSPEED: u64 = 4;
const ENCRYPTION_ACK: u8 = 21;

pub(super) enum Packet<'a> {
    Handshake,
    Data(PacketHeader<'a>, Vec<Piece<'a>>),
}

/// A bunch as it lies in a packet.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub head: Head,
    pub payload: Bits<'a>,
    /// Where the payload starts in the datagram.
    pub position: usize,
}

/// What a bunch's header says, with nothing borrowed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Head {
    pub channel: u32,
    pub kind: Option<Kind>,
    pub open: bool,
    pub close_reason: Option<u8>,
    /// Only a reliable bunch has one.
    pub sequence: Option<u16>,
    pub has_exports: bool,
    pub has_mapped: bool,
    pub partial: bool,
    pub first: bool,
    pub side_data: bool,
    pub last: bool,
    /// The bits of the header and the payload.
    pub cost: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Actor,
    /// Iris sends everything on one channel of this name.
    DataStream,
    Other,
}

impl Head {
    fn new(header: &BunchHeader<'_>, cost: usize) -> Self {
        let BunchHeader {
            channel,
            open,
            close_reason,
            sequence,
            has_exports,
            has_mapped,
            partial,
            first,
            side_data,
            last,
            ..
        } = *header;
        let kind = header.name.map(|name| match name {
            FName::Index(ACTOR_NAME) => Kind::Actor,
            FName::Spelled(name) if text(name.text) == "Actor" => Kind::Actor,
            FName::Spelled(name) if text(name.text) == "DataStream" => Kind::DataStream,
            _ => Kind::Other,
        });
        Self {
            channel,
            kind,
            open,
            close_reason,
            sequence,
            has_exports,
            has_mapped,
            partial,
            first,
            side_data,
            last,
            cost,
        }
    }
}

impl Piece<'_> {
    fn control_kind(&self) -> Option<u8> {
        self.payload.bytes().next().filter(|_| self.head.channel == 0 && !self.head.partial)
    }

    pub fn is_hello(&self) -> bool {
        self.head.open && self.control_kind() == Some(HELLO as u8)
    }

    pub fn starts_encryption(&self) -> bool {
        self.control_kind() == Some(ENCRYPTION_ACK)
    }
}

/// Everything before the last set bit.
fn before_stop(bytes: &[u8]) -> Result<Bits<'_>, Cause> {
    let last = bytes.last().filter(|&&last| last != 0).ok_or(Cause::StopBits)?;
    Bits::new(bytes, 0, 8 * (bytes.len() - 1) + last.ilog2() as usize).ok_or(Cause::StopBits)
}

/// Reads the prefix, and says whether it marks a handshake.
fn prefix(cursor: &mut Cursor<'_, '_>, framing: &Framing) -> Result<bool, posewire::Error> {
    let (magic, ids) = (framing.magic_bits, u8::from(framing.session_ids));
    Ok(cursor
        .field("prefix", format_args!("Prefix({magic},{ids})"), |r| {
            generated::read_prefix(r, magic, ids)
        })?
        .handshake)
}

fn header<'a>(
    cursor: &mut Cursor<'a, '_>,
    framing: &Framing,
    from_server: bool,
) -> Result<PacketHeader<'a>, posewire::Error> {
    let from_server = u8::from(from_server);
    cursor.unsigned("other handlers", framing.handler_bits)?;
    cursor.field("header", format_args!("PacketHeader({from_server})"), |r| {
        generated::read_packet_header(r, from_server)
    })
}

/// A data packet's header alone, which is all that ordering and acknowledgement need.
pub(super) fn peek_header<'a>(bytes: &'a [u8], framing: &Framing) -> Option<PacketHeader<'a>> {
    let mut cursor = Cursor::new(before_stop(bytes).ok()?, framing.version, 0, None);
    (!prefix(&mut cursor, framing).ok()?).then(|| header(&mut cursor, framing, false).ok())?
}

pub(super) fn parse<'a>(
    bytes: &'a [u8],
    framing: &Framing,
    from_server: bool,
    notes: Option<&mut Notes>,
) -> Result<Packet<'a>, Cause> {
    let stopped = before_stop(bytes)?.len();
    let mut cursor = Cursor::new(bytes.into(), framing.version, 0, notes);
    let is_handshake = prefix(&mut cursor, framing).map_err(|_| Cause::Packet)?;
    let stop_bits = if is_handshake { 1 } else { 2 };
    let body_bits =
        (stopped + 1).checked_sub(cursor.position() + stop_bits).ok_or(Cause::Packet)?;
    if !is_handshake && bytes[(stopped - 1) / 8] >> ((stopped - 1) % 8) & 1 == 0 {
        return Err(Cause::StopBits);
    }
    let body = cursor.within(body_bits, |body| {
        if is_handshake { handshake(body, framing) } else { data(body, framing, from_server) }
    });
    let packet = body.ok().flatten().ok_or(Cause::Packet)?;
    if cursor.is_explaining() {
        let _ =
            cursor.skip("stop", stop_bits, if is_handshake { "1" } else { "1, 1" }, "packet.stop");
        cursor.skip_rest("padding", "zeros", "packet.stop");
    }
    Ok(packet)
}

/// The flag alone is one bit, which half of all other traffic has too. So the shape must fit.
fn handshake<'a>(cursor: &mut Cursor<'a, '_>, framing: &Framing) -> Option<Packet<'a>> {
    const LAST_KIND: u8 = 6;
    const LAST_LIKELY_VERSION: u8 = 15;
    let fits = if framing.session_ids {
        let start =
            cursor.field("handshake", "HandshakeStart", generated::read_handshake_start).ok()?;
        start.kind <= LAST_KIND
            && start.least_version <= start.version
            && start.version <= LAST_LIKELY_VERSION
    } else {
        // A request to restart is the flag alone, and its answer adds the first cookie.
        [1, OLD_HANDSHAKE_BITS, OLD_HANDSHAKE_BITS + 160].contains(&cursor.rest().len())
    };
    cursor.skip_rest("cookie and the rest", "not shown", "packet.handshake");
    fits.then_some(Packet::Handshake)
}

fn data<'a>(
    cursor: &mut Cursor<'a, '_>,
    framing: &Framing,
    from_server: bool,
) -> Option<Packet<'a>> {
    let (header, max) = (header(cursor, framing, from_server).ok()?, framing.max_packet);
    let mut pieces = Vec::new();
    while !cursor.rest().is_empty() {
        let name =
            if cursor.is_explaining() { format!("bunch[{}]", pieces.len()) } else { String::new() };
        pieces.push(cursor.group(&name, "bunch.header", |cursor| {
            let start = cursor.position();
            let header = cursor
                .field("header", format_args!("BunchHeader({max})"), |r| {
                    generated::read_bunch_header(r, max)
                })
                .ok()?;
            let (position, length) = (cursor.position(), header.length as usize);
            let piece = Piece {
                head: Head::new(&header, position + length - start),
                payload: cursor.rest().take(length)?,
                position,
            };
            match piece.control_kind() {
                Some(_) if cursor.is_explaining() => cursor.within(length, control).ok()?,
                _ if header.partial => {
                    _ = cursor.skip("payload", length, "a fragment", "bunch.join");
                }
                _ => _ = cursor.skip("payload", length, "", "bunch.header"),
            }
            Some(piece)
        })?);
    }
    Some(Packet::Data(header, pieces))
}

/// Shows the two control messages that are sure to hold nothing private.
fn control(cursor: &mut Cursor<'_, '_>) {
    while let Ok(kind) = cursor.peek().unsigned(8) {
        let _ = cursor.unsigned("message", 8);
        let mut hello = cursor.peek();
        match kind {
            NETSPEED if cursor.rest().len() >= 32 => _ = cursor.unsigned("netspeed", 32),
            HELLO
                if hello
                    .read(generated::read_hello)
                    .is_ok_and(|hello| text(hello.encryption_token).is_empty()) =>
            {
                _ = cursor.field("hello", "Hello", generated::read_hello);
            }
            _ => break,
        }
    }
    cursor.skip_rest("arguments", "not shown", "control.message");
}
