//! The way back: from messages to bunches, fragments and datagrams.

mod payload;

use std::collections::HashMap;

use posewire::{Bits, Movement, MovementSettings};

use crate::bit_buffer::BitBuffer;
use crate::framing::{
    ACTOR_NAME, BUNCH_SEQUENCE_BITS, CONTROL_NAME, FIRST_OWN_HANDLE, PACKET_SEQUENCE_BITS, after,
    packet_distance,
};
use crate::generated::{self, BunchHeader, FName, PacketHeader, Prefix};
use crate::{Error, Framing, limits};

/// The engine leaves this much of a packet for headers, whatever they really take (`bunch.split`).
const RESERVED_BITS: usize = 565;
const NO_JITTER_CLOCK: u16 = 1023;

/// Both ends of one connection, writing traffic that posewire and Wireshark can read.
///
/// It is for samples and simulations. No real client would accept it: its handshake has no secret.
pub struct Framer {
    framing: Framing,
    /// The client's, then the server's.
    ends: [End; 2],
    /// The server's bunches since the last flush, each with whether it is reliable.
    queued: Vec<(BitBuffer, bool)>,
    /// The ids of the archetypes whose paths have been sent.
    archetypes: HashMap<String, u64>,
}

struct End {
    first_sequence: u16,
    next_sequence: u16,
    /// The newest of the peer's packets that has arrived, and which before it did.
    acked: u16,
    history: u128,
    last_reliable: HashMap<u32, u16>,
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
        let wrapped = |sequence: u16| sequence % (1 << PACKET_SEQUENCE_BITS);
        let end = |own: u16, peer: u16| End {
            first_sequence: wrapped(own),
            next_sequence: wrapped(own),
            acked: wrapped(peer.wrapping_sub(1)),
            history: 0,
            last_reliable: HashMap::new(),
        };
        let ends = [end(client_sequence, server_sequence), end(server_sequence, client_sequence)];
        Self { framing, ends, queued: Vec::new(), archetypes: HashMap::new() }
    }

    /// The handshake and the client's `Hello`: five datagrams, each with whether the server sends it.
    pub fn connect(&mut self) -> Result<Vec<(bool, Vec<u8>)>, Error> {
        let mut datagrams = Vec::new();
        for kind in 0..4 {
            let mut bits = self.prefix(true)?;
            payload::handshake(
                &mut bits,
                &self.framing,
                kind,
                self.ends.each_ref().map(|end| end.first_sequence),
            )?;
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
        // 1 is reserved, and 3 is the level.
        let (next_id, is_first) =
            (5 + 2 * self.archetypes.len() as u64, self.archetypes.is_empty());
        let archetype = *self.archetypes.entry(class.to_owned()).or_insert(next_id);
        let exports = (archetype == next_id)
            .then(|| payload::exports(&self.framing, archetype, class, is_first))
            .transpose()?;
        let header = BunchHeader { channel, open: true, reliable: true, ..BunchHeader::default() };
        self.send(header, exports, payload::opening(&self.framing, actor, archetype)?.bits())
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

    /// Queues the closing of a channel. Reason 0 is destroyed, and 1 is dormancy.
    pub fn close(&mut self, channel: u32, reason: u8) -> Result<(), Error> {
        self.send(
            BunchHeader {
                channel,
                reliable: true,
                close_reason: Some(reason),
                ..BunchHeader::default()
            },
            None,
            Bits::default(),
        )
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
        let (mut packets, mut queued) =
            (Vec::new(), std::mem::take(&mut self.queued).into_iter().peekable());
        let room = 8 * usize::from(self.framing.max_packet) - 2;
        while queued.peek().is_some() {
            let (sequence, mut bits, mut reliable) =
                (self.ends[1].next_sequence, self.packet_start(true)?, Vec::new());
            let (empty, waiting) = (bits.len(), queued.len());
            while let Some((bunch, is_reliable)) =
                queued.next_if(|(bunch, _)| bits.len() == empty || bits.len() + bunch.len() <= room)
            {
                bits.append(bunch.bits());
                reliable.extend(is_reliable.then_some(bunch));
            }
            let bunches = waiting - queued.len();
            packets.push(Packet { bytes: stopped(bits, 2), bunches, sequence, reliable });
        }
        Ok(packets)
    }

    /// Notes that the client has a packet, and says whether it takes it: it drops one that is late.
    pub fn arrive(&mut self, packet: &Packet) -> bool {
        self.ends[0].receive(packet.sequence)
    }

    /// A datagram from the client that says which packets have arrived.
    pub fn acknowledge(&mut self) -> Result<Vec<u8>, Error> {
        self.client_packet(Bits::default())
    }

    fn client_packet(&mut self, bunches: Bits<'_>) -> Result<Vec<u8>, Error> {
        let [client, server] = &mut self.ends;
        server.receive(client.next_sequence);
        let mut bits = self.packet_start(false)?;
        bits.append(bunches);
        Ok(stopped(bits, 2))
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
        let pieces: Vec<Bits<'_>> = exports.iter().map(BitBuffer::bits).chain(chunks).collect();
        for (index, &piece) in pieces.iter().enumerate() {
            let (partial, first, last) = (pieces.len() > 1, index == 0, index + 1 == pieces.len());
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
            let bunch = self.bunch(true, header, piece)?;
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
        let end = &mut self.ends[usize::from(from_server)];
        if header.reliable {
            let last = end.last_reliable.entry(header.channel).or_insert(end.first_sequence);
            *last = after(*last, BUNCH_SEQUENCE_BITS);
            header.sequence = Some(*last);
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
        let Framing { version, session_ids, magic_bits, handler_bits, .. } = self.framing;
        let id = session_ids.then_some(0);
        let prefix =
            Prefix { magic: (magic_bits > 0).then_some(0), session: id, client: id, handshake };
        let mut bits = BitBuffer::default();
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
        let end = &mut self.ends[usize::from(from_server)];
        // A client says more only if its first word would leave out a loss.
        let words = [0, 32, 64, 96].map(|shift| (end.history >> shift) as u32);
        let history =
            &words[..if from_server || (end.history >> 32).wrapping_add(1).count_ones() <= 1 {
                1
            } else {
                4
            }];
        let (acked, sequence, jitter_clock) = (end.acked, end.next_sequence, Some(NO_JITTER_CLOCK));
        let header = PacketHeader {
            acked,
            sequence,
            history: history.into(),
            jitter_clock,
            ..PacketHeader::default()
        };
        end.next_sequence = after(sequence, PACKET_SEQUENCE_BITS);
        bits.write(self.framing.version, |w| {
            generated::write_packet_header(w, header, from_server.into())
        })?;
        Ok(bits)
    }
}

impl End {
    fn receive(&mut self, sequence: u16) -> bool {
        let ahead = packet_distance(self.acked, sequence);
        if ahead > 0 {
            (self.acked, self.history) =
                (sequence, self.history.checked_shl(ahead as u32).unwrap_or(0) | 1);
        }
        ahead > 0
    }
}

fn stopped(mut bits: BitBuffer, stop_bits: usize) -> Vec<u8> {
    bits.append(Bits::new(&[0b11], 0, stop_bits).unwrap_or_default());
    bits.into_bytes()
}
