//! The three headers, as the stock engine or a changed one writes them.

use posewire::Error;
use posewire::runtime::Source;
use posewire_spec::run::Node;

use crate::framing::packet_distance;
use crate::read::bunch::value::{ChannelKind, Header};
use crate::read::cursor::Cursor;
use crate::replaced::HeaderType;
use crate::{Framing, Options, generated};

/// The header's four bits of count allow more, but the engine reads no more (`packet.header`).
const HISTORY_WORDS: usize = 8;

/// What a data packet's header says (`packet.header`).
#[derive(Clone, Copy)]
pub struct PacketHeader {
    pub sequence: u16,
    /// The newest packet that has come from the peer.
    pub acked: u16,
    history: [u32; HISTORY_WORDS],
    words: usize,
}

impl PacketHeader {
    #[inline]
    fn new(sequence: u16, acked: u16, history: impl Iterator<Item = u32>) -> Self {
        let mut header = Self { sequence, acked, history: [0; HISTORY_WORDS], words: 0 };
        for (slot, word) in header.history.iter_mut().zip(history) {
            *slot = word;
            header.words += 1;
        }
        header
    }

    /// The peer's packets from the newest back, each with whether it arrived (`packet.ack`).
    pub fn acks(&self) -> impl Iterator<Item = (u16, bool)> {
        let has_arrived = |age: usize| self.history[age / 32] >> (age % 32) & 1 == 1;
        let covered = if has_arrived(0) { 32 * self.words } else { 0 };
        (0..covered).map(move |age| (self.acked.wrapping_sub(age as u16), has_arrived(age)))
    }

    /// How far its two numbers are ahead of an earlier header's from the same end.
    pub fn steps_from(&self, earlier: &Self) -> (i16, i16) {
        (
            packet_distance(earlier.sequence, self.sequence),
            packet_distance(earlier.acked, self.acked),
        )
    }
}

/// All that is needed to read a datagram down to its bunches.
#[derive(Clone, Copy)]
pub struct Parser<'a> {
    pub framing: Framing,
    pub options: &'a Options,
}

impl Parser<'_> {
    /// Reads the prefix, and says whether it marks a handshake.
    pub(super) fn prefix(&self, cursor: &mut Cursor<'_, '_>) -> Option<bool> {
        let (wrapper_bits, magic_bits) = self.framing.wrapper_and_magic_bits();
        let has_ids = u8::from(self.framing.session_ids);
        if wrapper_bits > 0 {
            cursor.unsigned("wrapper", wrapper_bits).ok()?;
        }
        self.read(
            cursor,
            "prefix",
            HeaderType::Prefix { magic_bits, has_ids },
            |r| Ok(generated::read_prefix(r, magic_bits, has_ids)?.handshake),
            |prefix| Some(is_set(prefix, "handshake")),
        )
    }

    pub(super) fn packet_header(
        &self,
        cursor: &mut Cursor<'_, '_>,
        from_server: bool,
    ) -> Option<PacketHeader> {
        let from_server = u8::from(from_server);
        cursor.unsigned("other handlers", self.framing.handler_bits).ok()?;
        self.read(
            cursor,
            "header",
            HeaderType::Packet { from_server },
            |r| {
                let header = generated::read_packet_header(r, from_server)?;
                Ok(PacketHeader::new(header.sequence, header.acked, header.history.iter()))
            },
            replaced_packet_header,
        )
    }

    /// Also gives the payload's length.
    pub(super) fn bunch_header(&self, cursor: &mut Cursor<'_, '_>) -> Option<(Header, u32)> {
        let max_packet = self.framing.max_packet;
        self.read(
            cursor,
            "header",
            HeaderType::Bunch { max_packet },
            |r| {
                let header = generated::read_bunch_header(r, max_packet)?;
                Ok((Header::from(&header), header.length))
            },
            replaced_bunch_header,
        )
    }

    #[inline(always)]
    fn read<'a, T>(
        &self,
        cursor: &mut Cursor<'a, '_>,
        name: &str,
        ty: HeaderType,
        stock: impl FnOnce(&mut Source<'a>) -> Result<T, Error>,
        changed: impl FnOnce(Node<'_>) -> Option<T>,
    ) -> Option<T> {
        let Some(replaced) = self.options.replaced.as_ref().filter(|it| it.changes(ty)) else {
            return cursor.field(name, ty, stock).ok();
        };
        cursor.note(name, ty);
        let (header, bits) = replaced.read(ty, self.framing.version, cursor.rest(), changed)?;
        cursor.within(bits, |_| ()).ok()?;
        Some(header)
    }
}

fn replaced_packet_header(header: Node<'_>) -> Option<PacketHeader> {
    let words = header.get("history").into_iter().flat_map(|history| history.numbers());
    let history = words.map(|word| word as u32);
    Some(PacketHeader::new(number(header, "sequence")?, number(header, "acked")?, history))
}

fn replaced_bunch_header(header: Node<'_>) -> Option<(Header, u32)> {
    let kind = header.get("name").map(|name| match number(name, "index") {
        Some(index) => ChannelKind::of_index(index),
        None => {
            let text = name.get("spelled").and_then(|spelled| spelled.get("text")?.text());
            ChannelKind::of_name(&text.unwrap_or_default())
        }
    });
    let bunch = Header {
        channel: number(header, "channel")?,
        kind,
        open: is_set(header, "open"),
        close_reason: number(header, "close_reason"),
        sequence: number(header, "sequence"),
        has_exports: is_set(header, "has_exports"),
        has_mapped: is_set(header, "has_mapped"),
        partial: is_set(header, "partial"),
        first: is_set(header, "first"),
        side_data: is_set(header, "side_data"),
        last: is_set(header, "last"),
    };
    Some((bunch, number(header, "length")?))
}

fn is_set(header: Node<'_>, field: &str) -> bool {
    header.get(field).is_some_and(|flag| flag.is_set())
}

fn number<T: TryFrom<u64>>(header: Node<'_>, field: &str) -> Option<T> {
    header.get(field)?.unsigned()?.try_into().ok()
}
