//! One channel's fragments, joined (`bunch.join`, `bunch.lost`).

use super::value::{Delivery, Header, InBunch, PacketInfo, Payload};
use crate::bit_buffer::BitBuffer;
use crate::framing::{bunch_distance, packet_distance};
use crate::limits;

#[derive(Default)]
pub(super) struct Fragments {
    buffer: Option<Box<Buffer>>,
    /// The fragments that are arriving belong to a bunch that has been reported broken.
    is_skipping: bool,
}

/// The fragments so far, described as one bunch.
struct Buffer {
    header: Header,
    bits: BitBuffer,
    wire_bits: usize,
    packet: PacketInfo,
}

impl Fragments {
    /// Takes a fragment. `last_reliable` is the channel's latest reliable sequence.
    pub fn join(
        &mut self,
        fragment: &InBunch<'_>,
        last_reliable: Option<u16>,
        out: &mut Vec<Delivery<'_>>,
    ) {
        let header = fragment.header;
        if header.first {
            self.is_skipping = false;
            let replaces = |buffer: &Buffer| header.is_reliable() || !buffer.header.is_reliable();
            if self.buffer.as_deref().is_some_and(replaces) {
                self.give_up(header.channel, last_reliable, out);
                self.is_skipping = false;
            }
        }
        match &mut self.buffer {
            None if header.first => self.buffer = Some(Buffer::new(fragment).into()),
            Some(buffer) if buffer.is_continued_by(fragment) => buffer.append(fragment),
            _ => {
                self.give_up(header.channel, last_reliable, out);
                self.is_skipping = !header.last;
                return;
            }
        }
        if header.side_data
            && let Some(buffer) = &mut self.buffer
        {
            buffer.bits = BitBuffer::default();
        }
        if header.last {
            out.extend(self.buffer.take().map(|buffer| buffer.into_delivery()));
        }
    }

    /// Reports a broken bunch once, however many of its fragments turn up. A reliable buffer is
    /// kept if the channel's next reliable bunch can still continue it.
    pub fn give_up(
        &mut self,
        channel: u32,
        last_reliable: Option<u16>,
        out: &mut Vec<Delivery<'_>>,
    ) {
        let can_go_on =
            |it: &Buffer| it.header.is_reliable() && it.header.sequence == last_reliable;
        self.buffer = self.buffer.take().filter(|buffer| can_go_on(buffer));
        if !self.is_skipping {
            out.push(Delivery::Broken { channel });
        }
        self.is_skipping = true;
    }

    /// If an unreliable bunch is unfinished, the sequence of the packet with its latest fragment.
    pub fn unreliable_packet(&self) -> Option<u16> {
        let buffer = self.buffer.as_ref()?;
        (!buffer.header.is_reliable()).then_some(buffer.packet.sequence)
    }

    pub fn bytes_held(&self) -> usize {
        self.buffer.as_ref().map_or(0, |buffer| size_of::<Buffer>() + buffer.bits.len() / 8)
    }
}

impl Buffer {
    fn new(first: &InBunch<'_>) -> Self {
        // Most split bunches have two fragments.
        let mut bits = BitBuffer::with_room(2 * first.bits().len());
        bits.append(first.bits());
        Self { header: first.header, bits, wire_bits: first.wire_bits, packet: first.packet }
    }

    fn is_continued_by(&self, fragment: &InBunch<'_>) -> bool {
        let is_next = match (self.header.sequence, fragment.header.sequence) {
            (Some(last), Some(next)) => bunch_distance(last, next) == 1,
            (None, None) => {
                matches!(packet_distance(self.packet.sequence, fragment.packet.sequence), 0 | 1)
            }
            _ => false,
        };
        let fits = self.bits.len() + fragment.bits().len() <= limits::BUNCH_BITS;
        !fragment.header.first && is_next && fits
    }

    fn append(&mut self, fragment: &InBunch<'_>) {
        self.bits.append(fragment.bits());
        self.wire_bits += fragment.wire_bits;
        self.header = Header { open: self.header.open, kind: self.header.kind, ..fragment.header };
        self.packet.sequence = fragment.packet.sequence;
        self.packet.is_unacknowledged |= fragment.packet.is_unacknowledged;
        self.packet.doubt = self.packet.doubt.or(fragment.packet.doubt);
        if fragment.packet.number >= self.packet.number {
            self.packet.number = fragment.packet.number;
            self.packet.time = fragment.packet.time;
            self.packet.steady_time = fragment.packet.steady_time;
        }
    }

    fn into_delivery<'a>(self) -> Delivery<'a> {
        let Self { header, bits, wire_bits, packet } = self;
        Delivery::Stored(
            InBunch { header, payload: Payload::Stored(bits), wire_bits, packet }.into(),
        )
    }
}
