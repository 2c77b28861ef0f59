//! One direction's bunches, put in order and joined, channel by channel.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::fragments::Fragments;
use super::reliable::Reliable;
use super::tenure::Tenure;
use super::value::{Delivery, Doubt, Header, InBunch, PacketInfo};
use crate::framing::packet_distance;

#[derive(Default)]
pub struct Assembly {
    channels: HashMap<u32, ChannelAssembly>,
    /// The channels that are waiting for something which may never come.
    waiting: BTreeSet<u32>,
    packets: usize,
    saw_start: bool,
    bytes_held: usize,
}

#[derive(Default)]
struct ChannelAssembly {
    reliable: Reliable,
    fragments: Fragments,
    tenure: Tenure,
}

impl Assembly {
    /// The connection's start was seen, so each channel's first reliable bunch will open it.
    pub fn expect_openings(&mut self) {
        self.saw_start = true;
    }

    pub fn bytes_held(&self) -> usize {
        self.bytes_held
    }

    /// Whether a bunch is a reliable one that has come before.
    pub fn has_had(&self, header: &Header) -> bool {
        let channel = || self.channels.get(&header.channel);
        header.sequence.is_some_and(|it| channel().is_some_and(|its| its.reliable.has_had(it)))
    }

    /// Gives up on whatever the packet with this sequence, the newest, shows to be lost.
    #[inline]
    pub fn begin_packet(&mut self, sequence: u16, out: &mut Vec<Delivery<'_>>) {
        self.packets += 1;
        let now = self.packets;
        self.change_waiting(|index, channel| {
            let last = channel.fragments.unreliable_packet();
            if last.is_some_and(|last| packet_distance(last, sequence) != 1) {
                channel.fragments.give_up(index, channel.reliable.last, out);
            }
            if channel.reliable.is_overdue(now) {
                channel.skip_gaps(out);
            }
        });
    }

    /// Gives up on every gap, since no more packets will come.
    pub fn finish(&mut self, out: &mut Vec<Delivery<'_>>) {
        self.change_waiting(|_, channel| channel.skip_gaps(out));
    }

    /// Takes one bunch of a packet, which `is_late` if it came after a newer one.
    #[inline]
    pub fn accept<'a>(
        &mut self,
        bunch: &'a mut InBunch<'_>,
        is_late: bool,
        out: &mut Vec<Delivery<'a>>,
    ) {
        let header = bunch.header;
        match header.sequence {
            // Its neighbours have been given up on, and it must not disturb a later bunch.
            None if is_late && header.partial => {}
            None if is_late => {
                bunch.packet.doubt = Some(Doubt::Gap);
                out.push(Delivery::Whole(bunch));
            }
            None if !header.partial && !header.open => {
                match self.channels.get_mut(&header.channel) {
                    Some(channel) => channel.deliver(bunch, out),
                    None => out.push(Delivery::Whole(bunch)),
                }
            }
            None => self.change(header.channel, |channel| channel.deliver(bunch, out)),
            Some(sequence) => {
                let opens = header.open && (header.first || !header.partial);
                let may_be_first = opens || !self.saw_start || header.is_control();
                let now = self.packets;
                self.change(header.channel, |channel| {
                    if channel.reliable.accept(bunch, sequence, may_be_first, now) {
                        let packet = bunch.packet;
                        channel.deliver(bunch, out);
                        channel.deliver_next(packet, out);
                    } else if channel.reliable.has_gap() && channel.reliable.is_overdue(now) {
                        channel.skip_gaps(out);
                    }
                });
            }
        }
    }

    fn change_waiting(&mut self, mut change: impl FnMut(u32, &mut ChannelAssembly)) {
        let mut next = self.waiting.first().copied();
        while let Some(index) = next {
            next = self.waiting.range(index..).nth(1).copied();
            self.change(index, |channel| change(index, channel));
        }
    }

    /// Changes one channel, and keeps `bytes_held` and `waiting` true.
    fn change(&mut self, index: u32, change: impl FnOnce(&mut ChannelAssembly)) {
        let channel = self.channels.entry(index).or_insert_with(|| {
            // A hash table can be half empty.
            self.bytes_held += 2 * size_of::<ChannelAssembly>();
            ChannelAssembly::default()
        });
        self.bytes_held -= channel.bytes_held();
        change(channel);
        self.bytes_held += channel.bytes_held();
        if channel.reliable.has_gap() || channel.fragments.unreliable_packet().is_some() {
            self.waiting.insert(index);
        } else {
            self.waiting.remove(&index);
        }
    }
}

impl ChannelAssembly {
    #[inline]
    fn deliver<'a>(&mut self, bunch: &'a mut InBunch<'_>, out: &mut Vec<Delivery<'a>>) {
        if self.passes_whole(bunch, out) {
            out.push(Delivery::Whole(bunch));
        }
    }

    fn deliver_stored(&mut self, mut bunch: InBunch<'static>, out: &mut Vec<Delivery<'_>>) {
        if self.passes_whole(&mut bunch, out) {
            out.push(Delivery::Stored(bunch.into()));
        }
    }

    /// Marks any doubt on a bunch whose turn it is. A fragment is joined, and does not pass.
    #[inline]
    fn passes_whole(&mut self, bunch: &mut InBunch<'_>, out: &mut Vec<Delivery<'_>>) -> bool {
        if self.tenure.is_in_doubt(bunch, self.reliable.has_gap()) && !bunch.header.is_control() {
            bunch.packet.doubt = Some(Doubt::Gap);
        }
        if bunch.header.partial {
            self.fragments.join(bunch, self.reliable.last, out);
        }
        !bunch.header.partial
    }

    /// Delivers the reliable bunches that were waiting for the last one, as part of its packet.
    fn deliver_next(&mut self, packet: PacketInfo, out: &mut Vec<Delivery<'_>>) {
        while let Some(next) = self.reliable.take_next() {
            let packet = PacketInfo { gaps: next.packet.gaps, ..packet };
            self.deliver_stored(InBunch { packet, ..next }, out);
        }
    }

    fn skip_gaps(&mut self, out: &mut Vec<Delivery<'_>>) {
        while let Some(first) = self.reliable.skip_gap() {
            self.tenure.skip_reliable();
            let packet = first.packet;
            self.deliver_stored(first, out);
            self.deliver_next(packet, out);
        }
    }

    fn bytes_held(&self) -> usize {
        self.reliable.bytes_held() + self.fragments.bytes_held()
    }
}
