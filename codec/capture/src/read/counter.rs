//! Watches one connection, and keeps its part of the summary.

use std::sync::Arc;

use posewire::{NetVersion, Reader};

use super::accountant::Accountant;
use super::bunch::value::{ChannelKind, Doubt, InBunch, PacketInfo};
use super::connection::queue::Waiting;
use super::connection::window::Arrival;
use super::content::{Content, Finding, control};
use super::record::Subject;
use super::sample;
use super::watch::{Reading, Report, Watcher};
use crate::{Cause, ClassSummary, ConnectionSummary, Event, Tally, generated, limits};

const CLASS_BYTES: usize = 4 * limits::ENTRY_BYTES;

pub(super) struct Counter {
    pub connection: ConnectionSummary,
    pub classes: Vec<ClassSummary>,
    /// The row that each of some channels had last, which saves searching by name.
    last_rows: [u16; 64],
    /// What the classes keep of their unread bits.
    unread_bytes: usize,
    /// It watches too, if a profile is wanted.
    pub accountant: Option<Box<Accountant>>,
}

impl Watcher for Counter {
    fn wants_spans(&self) -> bool {
        self.accountant.is_some()
    }

    #[inline(always)]
    fn watch(&mut self, report: Report<'_>) {
        if let Some(accountant) = &mut self.accountant {
            accountant.watch(report);
        }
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
                    verdicts.add_checks(&content.checks);
                }
                match reading {
                    Reading::Content(content) => self.count_content(bunch, content),
                    Reading::Calls(content) => {
                        self.class(bunch.header.channel, &content.actor.class).bits_from_client +=
                            bits
                    }
                    Reading::OtherChannel => self.connection.other_channel_bits += bits,
                }
            }
            Report::Finding { subject, finding } => self.count_finding(subject, finding),
            Report::Fault { cause, packet } => {
                let none_yet = Tally { count: 0, first_packet: packet };
                self.connection.faults.entry(cause).or_insert(none_yet).count += 1;
            }
        }
    }

    fn bytes_held(&self) -> usize {
        (self.classes.len() + self.connection.verdicts.len()) * CLASS_BYTES + self.unread_bytes
    }
}

impl Counter {
    pub fn new(connection: ConnectionSummary) -> Self {
        Self {
            connection,
            classes: Vec::new(),
            last_rows: [0; 64],
            unread_bytes: 0,
            accountant: None,
        }
    }

    pub fn count_datagram(&mut self, waiting: &Waiting) {
        let datagram = &waiting.arrived.datagram;
        let connection = &mut self.connection;
        let traffic = connection.traffic(waiting.from_server);
        traffic.packets += 1;
        traffic.bytes += datagram.payload.len() as u64;
        traffic.reordered += u64::from(waiting.was_overtaken);
        connection.first_packet = connection.first_packet.min(datagram.number);
        if let Some(time) = waiting.arrived.steady_time {
            let (first, last) = connection.times.unwrap_or((time, time));
            connection.times = Some((first.min(time), last.max(time)));
        }
    }

    fn count_packet(&mut self, packet: PacketInfo, arrival: Arrival) {
        let traffic = self.connection.traffic(packet.from_server);
        match arrival {
            Arrival::Next { gap } => traffic.missing += u64::from(gap),
            Arrival::Earliest { gap } => {
                traffic.missing += u64::from(gap);
                traffic.reordered += 1;
            }
            Arrival::Late => {
                traffic.missing = traffic.missing.saturating_sub(1);
                traffic.reordered += 1;
            }
            Arrival::Duplicate => traffic.duplicates += 1,
            Arrival::Restart => {}
        }
        if !packet.from_server || arrival == Arrival::Duplicate {
            return;
        }
        traffic.unacknowledged += u64::from(packet.is_unacknowledged);
        traffic.unconfirmed += u64::from(packet.is_unconfirmed);
        self.connection.waits_cut_short += u64::from(packet.doubt == Some(Doubt::Wait));
        if let Arrival::Next { gap } = arrival {
            self.connection.missing_and_lost += u64::from(gap.min(packet.lost_before.into()));
        }
    }

    fn count_bunch(&mut self, bunch: &InBunch<'_>) {
        let connection = &mut self.connection;
        connection.traffic(bunch.packet.from_server).fragments += u64::from(bunch.header.partial);
        connection.saw_start |= control::is_hello(bunch);
        let signs = &mut connection.signs;
        let kind = bunch.header.kind;
        signs.encryption |= control::starts_encryption(bunch);
        signs.iris |= kind == Some(ChannelKind::DataStream) || asks_for_iris(bunch);
        signs.actor_channels |= kind == Some(ChannelKind::Actor);
        signs.hello_from_server |= bunch.packet.from_server
            && kind == Some(ChannelKind::Control)
            && bunch.header.open
            && control::first_message(bunch) == Some(0);
    }

    fn count_content(&mut self, bunch: &InBunch<'_>, content: &Content) {
        self.connection.actor_bunches += 1;
        let version = self.connection.framing.version;
        let class = self.class(bunch.header.channel, &content.actor.class);
        class.bits += bunch.wire_bits as u64;
        class.skipped_bits += content.skipped_bits as u64;
        class.has_assumed_scale |= content.has_assumed_scale;
        class.misfits += u64::from(content.first_fault == Some(Cause::Movement));
        if class.first_unread.is_none()
            && let Some(unknown) = &content.first_unknown
        {
            let unread = sample::keep(unknown, bunch, &content.actor, version);
            let bytes = unread.bits.len().div_ceil(8);
            class.first_unread = Some(unread.into());
            self.unread_bytes += bytes;
        }
    }

    fn count_finding(&mut self, subject: Subject<'_>, finding: &Finding) {
        let event = &finding.event;
        let is_value = event.is_value();
        let has_doubt = |doubt: Doubt| finding.doubt.as_deref() == Some(doubt.reason());
        let is_guess = finding.doubt.is_some() && (is_value || event.is_detail());
        match is_guess {
            true if has_doubt(Doubt::Gap) => self.connection.guesses_after_gaps += 1,
            true if !has_doubt(Doubt::Wait) => self.connection.unnamed_guesses += 1,
            _ => {}
        }
        self.connection.guesses += u64::from(is_guess);
        match *event {
            Event::Sync { noncanonical, .. } => {
                self.connection.messages += 1;
                self.connection.noncanonical += u64::from(noncanonical.is_some());
            }
            Event::Lost(_) => self.connection.lost_messages += 1,
            _ => {}
        }
        let Some(channel) = subject.channel.filter(|_| !event.is_detail()) else { return };
        let class = self.class(channel, &subject.actor.class);
        class.records += u64::from(is_value);
        match *event {
            Event::Open => class.channels += 1,
            Event::Movement { settings, .. } => class.movement = Some(settings),
            _ => {}
        }
    }

    #[inline]
    fn class(&mut self, channel: u32, name: &Option<Arc<str>>) -> &mut ClassSummary {
        let last_row = &mut self.last_rows[channel as usize % 64];
        // Names are shared, so the same address is the usual way to be equal.
        let address = |name: &Option<Arc<str>>| name.as_ref().map(Arc::as_ptr);
        let is_its = |row: &ClassSummary| address(&row.name) == address(name) || row.name == *name;
        if !self.classes.get(usize::from(*last_row)).is_some_and(is_its) {
            *last_row = ClassSummary::place(&mut self.classes, name) as u16;
        }
        &mut self.classes[usize::from(*last_row)]
    }
}

/// The lowest of the feature bits in a `Hello` stands for Iris (`control.message`).
fn asks_for_iris(bunch: &InBunch<'_>) -> bool {
    let features = || {
        let mut reader = Reader::new(bunch.bits().skip(8)?, NetVersion::UE5_7);
        reader.read(generated::read_hello).ok()?.features
    };
    control::is_hello(bunch) && features().is_some_and(|features| features & 1 == 1)
}
