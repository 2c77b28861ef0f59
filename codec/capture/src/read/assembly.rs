//! One direction's bunches, put in order and joined (`bunch.reliable`, `bunch.join`, `bunch.lost`).

use std::collections::BTreeSet;

use foldhash::HashMap;
use posewire::Bits;

use super::packet::{self, Head, Packet, Piece};
use super::window::{Arrival, Window};
use crate::bit_buffer::BitBuffer;
use crate::framing::{BUNCH_SEQUENCE_BITS, PACKET_SEQUENCE_BITS, distance};
use crate::{Framing, limits};

/// A whole bunch, as a channel receives it.
#[derive(Clone, Debug)]
pub struct Bunch {
    pub(super) head: Head,
    pub(super) payload: BitBuffer,
    /// Where the payload starts in its datagram, unless it was joined or had to wait.
    pub(super) position: Option<usize>,
    pub(super) carrier: Carrier,
}

/// What is known of the packet that brought a bunch. A joined bunch has that of its last fragment,
/// but for what any of them says.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Carrier {
    pub sequence: u16,
    pub number: u64,
    pub time: Option<std::time::Duration>,
    /// The receiver says that it never arrived.
    pub is_unacknowledged: bool,
}

impl Bunch {
    /// The channel's index.
    pub fn channel(&self) -> u32 {
        self.head.channel
    }

    /// Whether it opens the channel.
    pub fn opens(&self) -> bool {
        self.head.open
    }

    /// Whether it closes the channel.
    pub fn closes(&self) -> bool {
        self.head.close_reason.is_some()
    }

    /// The payload, without any exports.
    pub fn payload(&self) -> Bits<'_> {
        self.payload.bits()
    }

    fn bytes_held(&self) -> usize {
        size_of::<Self>() + self.payload.len() / 8
    }
}

pub(super) enum Outcome {
    Whole(Bunch),
    /// A bunch on this channel can no longer be completed.
    Lost(u32),
}

#[derive(Default)]
pub(super) struct Assembly {
    lanes: HashMap<u32, Lane>,
    /// The channels that are waiting for something.
    waiting: BTreeSet<u32>,
    packets: usize,
    /// The connection's start was seen, so each channel's first reliable bunch will open it.
    pub saw_start: bool,
    pub bytes_held: usize,
}

#[derive(Default)]
struct Lane {
    last_reliable: Option<u16>,
    /// Reliable bunches that came early, and the count of packets when the first did.
    early: Vec<Bunch>,
    early_since: usize,
    buffer: Option<Bunch>,
    /// The fragments that are arriving belong to a bunch that has been reported lost.
    is_skipping: bool,
}

impl Assembly {
    /// Gives up on whatever cannot be continued by a packet with this sequence, or by any.
    pub fn begin_packet(&mut self, sequence: Option<u16>, out: &mut Vec<Outcome>) {
        self.packets += 1;
        let packets = self.packets;
        let mut next = self.waiting.first().copied();
        while let Some(channel) = next {
            next = self.waiting.range(channel..).nth(1).copied();
            self.change(channel, |lane| {
                let has_gone = |last: u16| {
                    sequence.is_some_and(|s| distance(last, s, PACKET_SEQUENCE_BITS) != 1)
                };
                if lane
                    .buffer
                    .as_ref()
                    .is_some_and(|b| b.head.sequence.is_none() && has_gone(b.carrier.sequence))
                {
                    lane.lose(channel, out);
                }
                // The capture can miss a packet that arrived, and then no resend will come.
                while !lane.early.is_empty()
                    && (sequence.is_none() || packets - lane.early_since > limits::RELIABLE_WAIT)
                {
                    lane.skip_gap(out);
                }
            });
        }
    }

    pub fn accept(
        &mut self,
        piece: Piece<'_>,
        carrier: Carrier,
        arrival: Arrival,
        out: &mut Vec<Outcome>,
    ) {
        let Piece { head, payload, position } = piece;
        // Its neighbours have been given up on, and it must not disturb a later bunch.
        if arrival == Arrival::Late && head.partial && head.sequence.is_none() {
            return;
        }
        let bunch = || Bunch { head, payload: payload.into(), position: Some(position), carrier };
        if head.sequence.is_none() && !head.partial {
            return out.push(Outcome::Whole(bunch()));
        }
        let (saw_start, packets) = (self.saw_start, self.packets);
        self.change(head.channel, |lane| {
            let Some(sequence) = head.sequence else {
                return lane.join(head, payload, carrier, out);
            };
            let starts =
                head.open && (head.first || !head.partial) || !saw_start || head.channel == 0;
            match lane.last_reliable.map_or(if starts { 1 } else { 2 }, |last| {
                distance(last, sequence, BUNCH_SEQUENCE_BITS)
            }) {
                ..=0 => {}
                1 => lane.deliver_from(bunch(), out),
                _ if lane.early.iter().any(|early| early.head.sequence == head.sequence) => {}
                _ => {
                    lane.early_since =
                        if lane.early.is_empty() { packets } else { lane.early_since };
                    lane.early.push(Bunch { position: None, ..bunch() });
                    if lane.early.len() > limits::RELIABLE_WAIT {
                        lane.skip_gap(out);
                    }
                }
            }
        });
    }

    /// Changes one lane, and keeps the books on it.
    fn change(&mut self, channel: u32, change: impl FnOnce(&mut Lane)) {
        let held = |lane: &Lane| {
            lane.early.iter().chain(&lane.buffer).map(Bunch::bytes_held).sum::<usize>()
        };
        let lane = self.lanes.entry(channel).or_insert_with(|| {
            self.bytes_held += 2 * size_of::<Lane>();
            Lane::default()
        });
        self.bytes_held -= held(lane);
        change(lane);
        self.bytes_held += held(lane);
        if lane.early.is_empty()
            && lane.buffer.as_ref().is_none_or(|buffer| buffer.head.sequence.is_some())
        {
            self.waiting.remove(&channel);
        } else {
            self.waiting.insert(channel);
        }
    }
}

impl Lane {
    /// Takes a reliable bunch as being in order, and then those that were waiting for it.
    fn deliver_from(&mut self, mut bunch: Bunch, out: &mut Vec<Outcome>) {
        loop {
            let (last, carrier) = (bunch.head.sequence.unwrap_or(0), bunch.carrier);
            self.last_reliable = Some(last);
            match bunch.head.partial {
                true => self.join(bunch.head, bunch.payload(), carrier, out),
                false => out.push(Outcome::Whole(bunch)),
            }
            let is_next = |early: &Bunch| {
                early.head.sequence.is_some_and(|s| distance(last, s, BUNCH_SEQUENCE_BITS) == 1)
            };
            let Some(next) = self.early.iter().position(is_next) else { return };
            bunch = Bunch { carrier, ..self.early.swap_remove(next) };
        }
    }

    fn skip_gap(&mut self, out: &mut Vec<Outcome>) {
        let sequence = |index: usize| self.early[index].head.sequence.unwrap_or(0);
        let from = self.last_reliable.unwrap_or(sequence(0));
        if let Some(first) = (0..self.early.len())
            .min_by_key(|&index| distance(from, sequence(index), BUNCH_SEQUENCE_BITS))
        {
            let first = self.early.swap_remove(first);
            self.deliver_from(first, out);
        }
    }

    fn join(&mut self, head: Head, fragment: Bits<'_>, carrier: Carrier, out: &mut Vec<Outcome>) {
        let is_blocked = head.sequence.is_none()
            && self.buffer.as_ref().is_some_and(|buffer| buffer.head.sequence.is_some());
        if head.first {
            self.is_skipping = false;
            if self.buffer.is_some() && !is_blocked {
                self.lose(head.channel, out);
                self.is_skipping = false;
            }
        }
        match &mut self.buffer {
            None if head.first => {
                let mut payload = BitBuffer::with_room(2 * fragment.len());
                payload.append(fragment);
                self.buffer = Some(Bunch { head, payload, position: None, carrier });
            }
            Some(buffer) if !head.first && continues(buffer, head, fragment, carrier) => {
                buffer.payload.append(fragment);
                buffer.head = Head {
                    open: buffer.head.open,
                    kind: buffer.head.kind,
                    cost: buffer.head.cost + head.cost,
                    ..head
                };
                let is_unacknowledged =
                    buffer.carrier.is_unacknowledged || carrier.is_unacknowledged;
                let latest =
                    if buffer.carrier.number > carrier.number { buffer.carrier } else { carrier };
                buffer.carrier =
                    Carrier { sequence: carrier.sequence, is_unacknowledged, ..latest };
            }
            _ => {
                self.lose(head.channel, out);
                self.is_skipping = !head.last;
                return;
            }
        }
        if let Some(buffer) = self.buffer.as_mut().filter(|_| head.side_data) {
            buffer.payload = BitBuffer::default();
        }
        out.extend(self.buffer.take_if(|_| head.last).map(Outcome::Whole));
    }

    /// Reports a loss once, however many of its fragments turn up. A reliable buffer can go on.
    fn lose(&mut self, channel: u32, out: &mut Vec<Outcome>) {
        self.buffer.take_if(|buffer| {
            buffer.head.sequence.is_none() || self.last_reliable != buffer.head.sequence
        });
        if !std::mem::replace(&mut self.is_skipping, true) {
            out.push(Outcome::Lost(channel));
        }
    }
}

fn continues(buffer: &Bunch, head: Head, fragment: Bits<'_>, carrier: Carrier) -> bool {
    let fits = buffer.payload.len() + fragment.len() <= limits::BUNCH_BITS;
    fits && match (buffer.head.sequence, head.sequence) {
        (Some(last), Some(next)) => distance(last, next, BUNCH_SEQUENCE_BITS) == 1,
        (None, None) => matches!(
            distance(buffer.carrier.sequence, carrier.sequence, PACKET_SEQUENCE_BITS),
            0 | 1
        ),
        _ => false,
    }
}

/// The bunches that a server's datagrams deliver, taken in the order given.
///
/// This is the specification's reassembly and no more: nothing is guessed or put back in order, and
/// a datagram that does not parse is passed over.
pub fn reassemble<'a>(
    framing: &Framing,
    datagrams: impl IntoIterator<Item = &'a [u8]>,
) -> Vec<Bunch> {
    let (mut window, mut assembly, mut outcomes) =
        (Window::default(), Assembly::default(), Vec::new());
    for datagram in datagrams {
        let Ok(Packet::Data(header, pieces)) = packet::parse(datagram, framing, true, None) else {
            continue;
        };
        let (arrival, carrier) = (
            window.accept(header.sequence),
            Carrier { sequence: header.sequence, ..Carrier::default() },
        );
        match arrival {
            Arrival::Duplicate | Arrival::Late => continue,
            Arrival::Next(_) | Arrival::Restart => {
                assembly.begin_packet(Some(header.sequence), &mut outcomes)
            }
        }
        for piece in pieces
            .into_iter()
            .filter_map(|p| super::actor::without_exports(p, framing, &mut |_, _| {}, None).ok())
        {
            assembly.accept(piece, carrier, arrival, &mut outcomes);
        }
    }
    outcomes
        .into_iter()
        .filter_map(|outcome| if let Outcome::Whole(bunch) = outcome { Some(bunch) } else { None })
        .collect()
}
