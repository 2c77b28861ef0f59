//! One datagram, down to its bunches. Nothing here has any state.

use posewire::Bits;

use super::handshake;
use super::header::{PacketHeader, Parser};
use crate::read::bunch::value::{InBunch, PacketInfo, Payload};
use crate::read::cursor::Cursor;
use crate::read::explain::Notes;
use crate::{Cause, generated};

const USUAL_BUNCHES: usize = 7;

pub enum Packet<'a> {
    Handshake,
    Data(PacketHeader, Vec<InBunch<'a>>),
}

impl Parser<'_> {
    /// Reads a datagram to its last bit. Each bunch is given `info`, with the packet's sequence.
    pub fn parse<'a>(
        &self,
        bytes: &'a [u8],
        info: PacketInfo,
        notes: Option<&mut Notes>,
    ) -> Result<Packet<'a>, Cause> {
        let last_stop = before_stop(bytes).ok_or(Cause::StopBits)?.len();
        let mut cursor = Cursor::new(bytes.into(), self.framing.version, 0, notes);
        let is_handshake = self.prefix(&mut cursor).ok_or(Cause::Packet)?;
        let stop_bits = if is_handshake || !self.framing.outer_stop { 1 } else { 2 };
        let body_end = (last_stop + 1).checked_sub(stop_bits).ok_or(Cause::Packet)?;
        let body_bits = body_end.checked_sub(cursor.position()).ok_or(Cause::Packet)?;
        if bytes[body_end / 8] >> (body_end % 8) & 1 == 0 {
            return Err(Cause::StopBits);
        }
        let body = cursor.within(body_bits, |body| {
            if is_handshake { self.handshake(body) } else { self.data(body, info) }
        });
        let packet = body.ok().flatten().ok_or(Cause::Packet)?;
        if cursor.is_explaining() {
            let ones = if stop_bits == 1 { "1" } else { "1, 1" };
            cursor.skip("stop", stop_bits, ones, "packet.stop")?;
            cursor.skip_rest("padding", "zeros", "packet.stop");
        }
        Ok(packet)
    }

    /// Reads a datagram whose sender is not known.
    pub fn parse_either<'a>(&self, bytes: &'a [u8]) -> Option<Packet<'a>> {
        let parse = |from_server| {
            self.parse(bytes, PacketInfo { from_server, ..PacketInfo::default() }, None)
        };
        match parse(true) {
            Err(Cause::Packet) => parse(false).ok(),
            parsed => parsed.ok(),
        }
    }

    /// A data packet's header alone, which is all that ordering and acknowledgement need.
    pub fn peek_header(&self, bytes: &[u8], from_server: bool) -> Option<PacketHeader> {
        let mut cursor = Cursor::new(before_stop(bytes)?, self.framing.version, 0, None);
        let is_handshake = self.prefix(&mut cursor)?;
        if is_handshake { None } else { self.packet_header(&mut cursor, from_server) }
    }

    /// Whether a datagram starts and ends as a data packet does, whatever its bunches are.
    pub fn has_sound_ends(&self, bytes: &[u8]) -> bool {
        let last_bit = before_stop(bytes).and_then(|bits| bits.skip(bits.len().checked_sub(1)?));
        let has_inner_stop = last_bit.and_then(|bit| bit.bytes().next()) == Some(1);
        has_inner_stop && self.peek_header(bytes, false).is_some()
    }

    /// What lies between the prefix and the stop bit, if the prefix marks a handshake.
    pub fn peek_handshake<'a>(&self, bytes: &'a [u8]) -> Option<Bits<'a>> {
        let mut cursor = Cursor::new(before_stop(bytes)?, self.framing.version, 0, None);
        self.prefix(&mut cursor)?.then(|| cursor.rest())
    }

    fn handshake<'a>(&self, cursor: &mut Cursor<'a, '_>) -> Option<Packet<'a>> {
        let fits = handshake::fits(cursor.rest(), self.framing.session_ids);
        if self.framing.session_ids {
            cursor.field("handshake", "HandshakeStart", generated::read_handshake_start).ok()?;
        }
        cursor.skip_rest("cookie and the rest", "not shown", "packet.handshake");
        fits.then_some(Packet::Handshake)
    }

    fn data<'a>(&self, cursor: &mut Cursor<'a, '_>, info: PacketInfo) -> Option<Packet<'a>> {
        let header = self.packet_header(cursor, info.from_server)?;
        let info = PacketInfo { sequence: header.sequence, ..info };
        let mut bunches =
            Vec::with_capacity(if cursor.rest().is_empty() { 0 } else { USUAL_BUNCHES });
        while !cursor.rest().is_empty() {
            let name = cursor.label(format_args!("bunch[{}]", bunches.len()));
            cursor.group(&name, "bunch.header", |cursor| {
                self.add_bunch(cursor, &info, &mut bunches)
            })?;
        }
        Some(Packet::Data(header, bunches))
    }

    fn add_bunch<'a>(
        &self,
        cursor: &mut Cursor<'a, '_>,
        packet: &PacketInfo,
        bunches: &mut Vec<InBunch<'a>>,
    ) -> Option<()> {
        let start = cursor.position();
        let (header, length) = self.bunch_header(cursor)?;
        let position = cursor.position();
        let (why, clause) =
            if header.partial { ("a fragment", "bunch.join") } else { ("", "bunch.header") };
        let bits = cursor.skip("payload", length as usize, why, clause).ok()?;
        let wire_bits = cursor.position() - start;
        // A replaced header might take no bits, and the packet would then never end.
        if wire_bits == 0 {
            return None;
        }
        let payload = Payload::InPacket { bits, position };
        bunches.push(InBunch { header, payload, wire_bits, packet: *packet });
        Some(())
    }
}

/// Everything before the last set bit.
fn before_stop(bytes: &[u8]) -> Option<Bits<'_>> {
    let (last, whole) = bytes.split_last()?;
    Bits::new(bytes, 0, 8 * whole.len() + last.checked_ilog2()? as usize)
}
