//! Watches one connection, and keeps its part of the summary.

use std::sync::Arc;

use super::bunch::value::{ChannelKind, InBunch, PacketInfo};
use super::connection::window::Arrival;
use super::content::{Content, control};
use super::watch::{Reading, Report, Watcher};
use crate::{
    Cause, ClassSummary, ConnectionSummary, Datagram, Event, Record, Tally, UnknownHandle, limits,
};

const CLASS_BYTES: usize = 4 * limits::ENTRY_BYTES;

pub(super) struct Counter {
    pub connection: ConnectionSummary,
    pub classes: Vec<ClassSummary>,
}

impl Watcher for Counter {
    #[inline(always)]
    fn watch(&mut self, report: Report<'_>) {
        match report {
            Report::Handshake => self.connection.handshakes += 1,
            Report::Packet { packet, arrival } => self.count_packet(packet, arrival),
            Report::Bunch(bunch) => self.count_bunch(bunch),
            Report::Exports { .. } => {}
            Report::Broken { from_server } => {
                self.connection.traffic(from_server).broken_bunches += 1
            }
            Report::Delivered { bunch, reading } => {
                let bits = bunch.wire_bits as u64;
                if let Reading::Content(content) | Reading::Calls(content) = reading {
                    let verdicts = &mut self.connection.verdicts;
                    content.verdicts.iter().for_each(|(class, it)| verdicts.add(class, it));
                }
                match reading {
                    Reading::Content(content) => self.count_content(bunch, content),
                    Reading::Calls(content) => {
                        self.class(&content.actor.class).bits_from_client += bits
                    }
                    Reading::OtherChannel => self.connection.other_channel_bits += bits,
                }
            }
            Report::Record(record) => self.count_record(record),
            Report::Fault { cause, packet } => {
                let none_yet = Tally { count: 0, first_packet: packet };
                self.connection.faults.entry(cause).or_insert(none_yet).count += 1;
            }
        }
    }

    fn bytes_held(&self) -> usize {
        (self.classes.len() + self.connection.verdicts.len()) * CLASS_BYTES
    }
}

impl Counter {
    pub fn new(connection: ConnectionSummary) -> Self {
        Self { connection, classes: Vec::new() }
    }

    pub fn count_datagram(&mut self, datagram: &Datagram, was_overtaken: bool) {
        let connection = &mut self.connection;
        let traffic = connection.traffic(datagram.from == connection.server);
        traffic.packets += 1;
        traffic.bytes += datagram.payload.len() as u64;
        traffic.reordered += u64::from(was_overtaken);
        connection.first_packet = connection.first_packet.min(datagram.number);
        if let Some(time) = datagram.time {
            let (first, last) = connection.times.unwrap_or((time, time));
            connection.times = Some((first.min(time), last.max(time)));
        }
    }

    fn count_packet(&mut self, packet: PacketInfo, arrival: Arrival) {
        let traffic = self.connection.traffic(packet.from_server);
        match arrival {
            Arrival::Next { gap } => traffic.missing += u64::from(gap),
            Arrival::Late => {
                traffic.missing = traffic.missing.saturating_sub(1);
                traffic.reordered += 1;
            }
            Arrival::Duplicate => traffic.duplicates += 1,
            Arrival::Restart => {}
        }
        traffic.unacknowledged +=
            u64::from(packet.is_unacknowledged && arrival != Arrival::Duplicate);
    }

    fn count_bunch(&mut self, bunch: &InBunch<'_>) {
        let connection = &mut self.connection;
        connection.traffic(bunch.packet.from_server).fragments += u64::from(bunch.header.partial);
        connection.saw_start |= control::is_hello(bunch);
        connection.saw_encryption |= control::starts_encryption(bunch);
        connection.saw_iris |= bunch.header.kind == Some(ChannelKind::DataStream);
    }

    fn count_content(&mut self, bunch: &InBunch<'_>, content: &Content) {
        self.connection.actor_bunches += 1;
        let class = self.class(&content.actor.class);
        class.bits += bunch.wire_bits as u64;
        class.skipped_bits += content.skipped_bits as u64;
        class.has_assumed_scale |= content.has_assumed_scale;
        class.misfits += u64::from(content.first_fault == Some(Cause::Movement));
        if class.first_unknown.is_none() {
            let packet = bunch.packet.number;
            class.first_unknown =
                content.first_unknown.clone().map(|it| UnknownHandle { packet, ..it });
        }
    }

    fn count_record(&mut self, record: &Record) {
        let is_value = record.event.is_value();
        self.connection.guesses +=
            u64::from(record.guessed && (is_value || record.event.is_detail()));
        match record.event {
            Event::Sync { noncanonical, .. } => {
                self.connection.messages += 1;
                self.connection.noncanonical += u64::from(noncanonical.is_some());
            }
            Event::Lost(_) => self.connection.lost_messages += 1,
            _ => {}
        }
        if record.channel.is_none() || record.event.is_detail() {
            return;
        }
        let class = self.class(&record.class);
        class.records += u64::from(is_value);
        match record.event {
            Event::Open => class.channels += 1,
            Event::Movement { settings, .. } => class.movement = Some(settings),
            _ => {}
        }
    }

    fn class(&mut self, name: &Option<Arc<str>>) -> &mut ClassSummary {
        ClassSummary::row(&mut self.classes, name)
    }
}
