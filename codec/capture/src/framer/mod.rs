//! The way back: from messages to bunches, fragments and datagrams.

mod end;
mod payload;

use std::collections::HashMap;

use posewire::{Bits, Movement, MovementSettings};

use self::end::End;
use crate::bit_buffer::BitBuffer;
use crate::framing::{ACTOR_NAME, CONTROL_NAME, Directions, FIRST_OWN_HANDLE};
use crate::generated::{self, BunchHeader, FName, PacketHeader, Prefix};
use crate::{Error, Framing, limits};

/// The engine leaves this much of a packet for headers, whatever they really take (`bunch.split`).
const RESERVED_BITS: usize = 565;
/// 1 is reserved, and 3 is the level.
const FIRST_ARCHETYPE_ID: u64 = 5;
const NO_JITTER_CLOCK: u16 = 1023;

/// Both ends of one connection, writing traffic that posewire and Wireshark can read.
///
/// It is for samples and simulations. No real client would accept it: its handshake has no secret.
pub struct Framer {
    framing: Framing,
    ends: Directions<End>,
    /// The server's bunches since the last flush, each with whether it is reliable.
    queued: Vec<(BitBuffer, bool)>,
    /// The ids of the archetypes whose paths have been sent.
    archetypes: HashMap<String, u64>,
}

/// One datagram from the server.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Packet {
    /// The UDP payload.
    pub bytes: Vec<u8>,
    /// How many of the queued bunches it holds. They leave in the order in which they were queued.
    pub bunches: usize,
    sequence: u16,
    reliable: Vec<BitBuffer>,
}

impl Framer {
    /// A connection whose ends start counting packets at these numbers.
    pub fn new(framing: Framing, server_sequence: u16, client_sequence: u16) -> Self {
        let ends = Directions {
            from_client: End::new(client_sequence, server_sequence),
            from_server: End::new(server_sequence, client_sequence),
        };
        Self { framing, ends, queued: Vec::new(), archetypes: HashMap::new() }
    }

    /// The handshake and the client's `Hello`: five datagrams, each with whether the server sends it.
    pub fn connect(&mut self) -> Result<Vec<(bool, Vec<u8>)>, Error> {
        let sequences =
            [self.ends.from_client.first_sequence, self.ends.from_server.first_sequence];
        let mut datagrams = Vec::new();
        for kind in 0..4 {
            let mut bits = self.prefix(true)?;
            payload::handshake(&mut bits, &self.framing, kind, sequences)?;
            datagrams.push((kind % 2 == 1, stopped(bits, 1)));
        }
        let header = BunchHeader {
            open: true,
            reliable: true,
            name: Some(FName::Index(CONTROL_NAME)),
            ..BunchHeader::default()
        };
        let hello = self.bunch(false, header, payload::hello(&self.framing)?.bits())?;
        datagrams.push((false, self.client_packet(hello.bits())?));
        Ok(datagrams)
    }

    /// Queues the opening of a channel for an actor, whose id must be even.
    pub fn open(&mut self, channel: u32, actor: u64, class: &str) -> Result<(), Error> {
        let is_first = self.archetypes.is_empty();
        // Static objects have odd ids.
        let next_id = FIRST_ARCHETYPE_ID + 2 * self.archetypes.len() as u64;
        let archetype = *self.archetypes.entry(class.to_owned()).or_insert(next_id);
        let exports = (archetype == next_id)
            .then(|| payload::exports(&self.framing, archetype, class, is_first))
            .transpose()?;
        let opening = payload::opening(&self.framing, actor, archetype)?;
        self.server_bunch(channel, true, exports, opening.bits())
    }

    /// Queues an encoded sync message, at the usual handle.
    pub fn sync(&mut self, channel: u32, message: Bits<'_>) -> Result<(), Error> {
        self.properties(channel, &[(FIRST_OWN_HANDLE, message)])
    }

    /// Queues an actor's movement.
    pub fn movement(
        &mut self,
        channel: u32,
        movement: &Movement,
        settings: MovementSettings,
    ) -> Result<(), Error> {
        let mut bits = BitBuffer::default();
        bits.write_with(self.framing.version, |writer| writer.movement(movement, settings))?;
        self.properties(channel, &[(self.framing.movement_handle, bits.bits())])
    }

    /// Queues one unreliable update: handles in rising order, each with its encoded value.
    pub fn properties(
        &mut self,
        channel: u32,
        properties: &[(u32, Bits<'_>)],
    ) -> Result<(), Error> {
        let mut block = BitBuffer::default();
        payload::block(&mut block, &self.framing, properties)?;
        self.send(BunchHeader { channel, ..BunchHeader::default() }, None, block.bits())
    }

    /// Queues a reliable bunch on an actor's channel, whose exports and content are already encoded.
    #[doc(hidden)]
    pub fn server_bunch(
        &mut self,
        channel: u32,
        open: bool,
        exports: Option<BitBuffer>,
        content: Bits<'_>,
    ) -> Result<(), Error> {
        let header = BunchHeader { channel, open, reliable: true, ..BunchHeader::default() };
        self.send(header, exports, content)
    }

    /// A datagram from the client with one unreliable bunch, which is never split.
    #[doc(hidden)]
    pub fn client_bunch(&mut self, channel: u32, content: Bits<'_>) -> Result<Vec<u8>, Error> {
        let bunch =
            self.bunch(false, BunchHeader { channel, ..BunchHeader::default() }, content)?;
        self.client_packet(bunch.bits())
    }

    /// Queues the closing of a channel. Reason 0 is destroyed, and 1 is dormancy.
    pub fn close(&mut self, channel: u32, reason: u8) -> Result<(), Error> {
        let close_reason = Some(reason);
        let header =
            BunchHeader { channel, reliable: true, close_reason, ..BunchHeader::default() };
        self.send(header, None, Bits::default())
    }

    /// Queues again the reliable bunches of a packet that was lost.
    pub fn resend(&mut self, lost: &Packet) {
        self.queued.extend(lost.reliable.iter().map(|bunch| (bunch.clone(), true)));
    }

    /// How many bunches are queued. Each fragment is one.
    #[doc(hidden)]
    pub fn queued(&self) -> usize {
        self.queued.len()
    }

    /// Packs what is queued into datagrams. With nothing queued there are none.
    pub fn flush(&mut self) -> Result<Vec<Packet>, Error> {
        let mut packets = Vec::new();
        let mut queued = std::mem::take(&mut self.queued).into_iter().peekable();
        let room = 8 * usize::from(self.framing.max_packet) - 2;
        while queued.peek().is_some() {
            let sequence = self.ends.from_server.next_sequence;
            let mut bits = self.packet_start(true)?;
            let mut bunches = 0;
            let mut reliable = Vec::new();
            while let Some((bunch, is_reliable)) =
                queued.next_if(|(bunch, _)| bunches == 0 || bits.len() + bunch.len() <= room)
            {
                bits.append(bunch.bits());
                bunches += 1;
                reliable.extend(is_reliable.then_some(bunch));
            }
            packets.push(Packet { bytes: self.stopped(bits), bunches, sequence, reliable });
        }
        Ok(packets)
    }

    /// Notes that the client has a packet, and says whether it takes it: it drops one that is late.
    pub fn arrive(&mut self, packet: &Packet) -> bool {
        self.ends.from_client.receive(packet.sequence)
    }

    /// A datagram from the client that says which packets have arrived.
    pub fn acknowledge(&mut self) -> Result<Vec<u8>, Error> {
        self.client_packet(Bits::default())
    }

    fn client_packet(&mut self, bunches: Bits<'_>) -> Result<Vec<u8>, Error> {
        self.ends.from_server.receive(self.ends.from_client.next_sequence);
        let mut bits = self.packet_start(false)?;
        bits.append(bunches);
        Ok(self.stopped(bits))
    }

    fn stopped(&self, data_packet: BitBuffer) -> Vec<u8> {
        stopped(data_packet, 1 + usize::from(self.framing.outer_stop))
    }

    /// `bunch.split`
    fn send(
        &mut self,
        header: BunchHeader<'_>,
        exports: Option<BitBuffer>,
        content: Bits<'_>,
    ) -> Result<(), Error> {
        if content.len() > limits::BUNCH_BITS {
            return Err(Error::BunchTooLarge(content.len()));
        }
        let most = (8 * usize::from(self.framing.max_packet))
            .saturating_sub(RESERVED_BITS + self.prefix(false)?.len());
        let step = if content.len() <= most { most } else { most / 8 * 8 }.max(8);
        let chunks = (0..content.len().max(1))
            .step_by(step)
            .filter_map(|at| content.skip(at).map(|rest| rest.take(step).unwrap_or(rest)));
        let fragments: Vec<Bits<'_>> = exports.iter().map(BitBuffer::bits).chain(chunks).collect();
        for (index, &fragment) in fragments.iter().enumerate() {
            let partial = fragments.len() > 1;
            let first = index == 0;
            let last = index + 1 == fragments.len();
            let header = BunchHeader {
                open: header.open && first,
                close_reason: header.close_reason.filter(|_| last),
                has_exports: first && exports.is_some(),
                name: header.reliable.then_some(FName::Index(ACTOR_NAME)),
                partial,
                first: partial && first,
                last: partial && last,
                ..header
            };
            let bunch = self.bunch(true, header, fragment)?;
            self.queued.push((bunch, header.reliable));
        }
        Ok(())
    }

    fn bunch(
        &mut self,
        from_server: bool,
        mut header: BunchHeader<'_>,
        payload: Bits<'_>,
    ) -> Result<BitBuffer, Error> {
        if header.reliable {
            let end = self.ends.get_mut(from_server);
            header.sequence = Some(end.take_bunch_sequence(header.channel));
        }
        header.length = payload.len() as u32;
        let mut bits = BitBuffer::default();
        bits.write(self.framing.version, |w| {
            generated::write_bunch_header(w, header, self.framing.max_packet)
        })?;
        bits.append(payload);
        Ok(bits)
    }

    fn prefix(&self, handshake: bool) -> Result<BitBuffer, Error> {
        self.framing.check()?;
        let Framing { version, session_ids, handler_bits, .. } = self.framing;
        let (wrapper_bits, magic_bits) = self.framing.wrapper_and_magic_bits();
        let id = session_ids.then_some(0);
        let prefix =
            Prefix { magic: (magic_bits > 0).then_some(0), session: id, client: id, handshake };
        let mut bits = BitBuffer::default();
        bits.write_with(version, |writer| writer.unsigned(0, wrapper_bits))?;
        bits.write(version, |w| {
            generated::write_prefix(w, prefix, magic_bits, session_ids.into())
        })?;
        bits.write_with(version, |writer| {
            writer.unsigned(0, if handshake { 0 } else { handler_bits })
        })?;
        Ok(bits)
    }

    fn packet_start(&mut self, from_server: bool) -> Result<BitBuffer, Error> {
        let mut bits = self.prefix(false)?;
        let end = self.ends.get_mut(from_server);
        let words = end.history_words();
        let history = if !from_server && end.has_older_loss() { &words[..] } else { &words[..1] };
        let header = PacketHeader {
            acked: end.acked,
            sequence: end.take_packet_sequence(),
            history: history.into(),
            jitter_clock: Some(NO_JITTER_CLOCK),
            ..PacketHeader::default()
        };
        bits.write(self.framing.version, |w| {
            generated::write_packet_header(w, header, from_server.into())
        })?;
        Ok(bits)
    }
}

fn stopped(mut bits: BitBuffer, stop_bits: usize) -> Vec<u8> {
    bits.append(Bits::new(&[0b11], 0, stop_bits).unwrap_or_default());
    bits.into_bytes()
}
