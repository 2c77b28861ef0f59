//! Watches one connection, and puts each of its bits in one row of the profile.
//!
//! A datagram's bits are its bunches' and the rest. A bunch's are its header, its exports and its
//! payload. Payloads are counted once they are delivered, by their spans.

mod join;
mod spans;

use std::net::SocketAddr;

use super::bunch::value::{InBunch, PacketInfo};
use super::channel::Actor;
use super::connection::window::Arrival;
use super::content::control;
use super::watch::{Reading, Report};
use crate::Event;
use crate::profile::ledger::{Ledger, Moment, Mover};
use crate::profile::tree::Tree;
use crate::profile::value::sender;
use crate::profile::{LargePacket, Phase, Profiler};
use join::Join;
use spans::Delivered;

/// A client that is silent for longer, in seconds, is taken to have been away.
const LONGEST_SILENCE: f64 = 10.0;

pub(super) struct Accountant {
    profiler: Profiler,
    connection: Connection,
}

struct Connection {
    client: SocketAddr,
    /// It changes when the client connects again, since its actors are then new to it.
    serial: Option<u64>,
    is_counted: bool,
    join: Join,
    gaps: u32,
    /// Of the latest datagram, in seconds since the capture began.
    time: Option<f64>,
    datagram: Datagram,
}

/// The datagram that is being read.
#[derive(Default)]
struct Datagram {
    packet: PacketInfo,
    bytes: usize,
    is_wanted: bool,
    /// Since the one before.
    seconds: f64,
    /// Those that no bunch has taken, and their row.
    bits_left: usize,
    row: &'static str,
    /// Those of its actors' bits that are selected.
    wanted_bits: usize,
}

impl Accountant {
    pub fn new(profiler: &Profiler, client: SocketAddr) -> Self {
        let connection = Connection {
            client,
            serial: None,
            is_counted: false,
            join: Join::default(),
            gaps: 0,
            time: None,
            datagram: Datagram::default(),
        };
        Self { profiler: profiler.clone(), connection }
    }

    pub fn begin_datagram(&mut self, packet: PacketInfo, bytes: usize) {
        self.connection.begin_datagram(&mut self.profiler.ledger(), packet, bytes);
    }

    pub fn end_datagram(&mut self) {
        self.connection.end_datagram(&mut self.profiler.ledger());
    }

    #[inline(always)]
    pub fn watch(&mut self, report: Report<'_>) {
        let connection = &mut self.connection;
        let ledger = || self.profiler.ledger();
        match report {
            Report::Handshake => {
                connection.join.hear_handshake();
                connection.datagram.row = "(handshake)";
            }
            Report::Packet { packet, arrival } => connection.packet(&mut ledger(), packet, arrival),
            Report::Bunch(bunch) => connection.bunch(&mut ledger(), bunch),
            Report::Exports { bunch, bits } if !bunch.packet.is_resend => {
                connection.payload(&mut ledger(), "(exports)", bunch, bits);
            }
            Report::Delivered { bunch, reading } => {
                connection.delivered(&mut ledger(), bunch, reading);
            }
            Report::Finding { subject, finding } if self.profiler.keeps_paths => {
                connection.follow(&mut ledger(), subject.actor, &finding.event);
            }
            _ => {}
        }
    }
}

impl Drop for Accountant {
    fn drop(&mut self) {
        self.connection.forget_values(&mut self.profiler.ledger());
    }
}

impl Connection {
    fn begin_datagram(&mut self, ledger: &mut Ledger, packet: PacketInfo, bytes: usize) {
        ledger.start = ledger.start.or(packet.steady_time);
        let since_start =
            packet.steady_time.zip(ledger.start).map(|(it, t0)| it.saturating_sub(t0));
        // A packet that was overtaken is read after one with a later time.
        let time = since_start.map(|it| it.as_secs_f64().max(self.time.unwrap_or(0.0)));
        let seconds = time.zip(self.time).map_or(0.0, |(now, before)| now - before);
        self.time = time.or(self.time);
        self.join.advance(time);
        self.datagram = Datagram {
            packet,
            bytes,
            is_wanted: ledger.selection.has_client(self.client)
                && ledger.selection.has_time(packet.time, since_start),
            seconds: if seconds > LONGEST_SILENCE { 0.0 } else { seconds },
            bits_left: 8 * bytes,
            row: "(unreadable packets)",
            wanted_bits: 0,
        };
    }

    fn end_datagram(&mut self, ledger: &mut Ledger) {
        let Datagram { packet, bytes, seconds, bits_left, row, .. } = self.datagram;
        let Some(moment) = self.moment(ledger, packet.from_server) else { return };
        let phase = moment.phase;
        if !self.is_counted {
            ledger.count_client(self.client);
            self.is_counted = true;
        }
        ledger.seconds[phase] += seconds;
        if let Some((time, bucket)) = self.time.zip(moment.bucket) {
            ledger.timeline.add_presence(time - seconds, time, bucket, phase == Phase::Join);
        }
        let is_all_wanted = ledger.count_overhead(row, bits_left, moment);
        let bits = if is_all_wanted { 8 * bytes } else { self.datagram.wanted_bits };
        if bits > 0 {
            ledger.count(moment.root, bits, moment);
            ledger.offer(LargePacket {
                packet: packet.number,
                time: self.time,
                connection: self.client,
                from: sender(packet.from_server),
                phase,
                bytes,
            });
        }
    }

    /// `None` unless what is being read now is selected.
    #[inline]
    fn moment(&self, ledger: &mut Ledger, from_server: bool) -> Option<Moment> {
        let phase = self.join.phase();
        (self.datagram.is_wanted && ledger.selection.has_phase(phase)).then(|| Moment {
            root: Tree::root(from_server),
            phase,
            bucket: self.time.map(|time| ledger.bucket(time)),
        })
    }

    fn packet(&mut self, ledger: &mut Ledger, packet: PacketInfo, arrival: Arrival) {
        self.join.hear_data();
        let missing = match arrival {
            Arrival::Duplicate => {
                self.datagram.row = "(duplicate packets)";
                return;
            }
            Arrival::Next { gap } | Arrival::Earliest { gap } => i64::from(gap),
            Arrival::Late => -1,
            Arrival::Restart => 0,
        };
        self.datagram.row = "(acknowledgements)";
        if packet.from_server && arrival != (Arrival::Next { gap: 0 }) {
            self.gaps = self.gaps.saturating_add(missing.max(1) as u32);
        }
        if let Some(Moment { bucket: Some(bucket), .. }) = self.moment(ledger, packet.from_server) {
            let lost = missing + i64::from(packet.is_unacknowledged);
            ledger.count_packets(packet.from_server, bucket, 1 + missing, lost);
        }
    }

    fn bunch(&mut self, ledger: &mut Ledger, bunch: &InBunch<'_>) {
        self.datagram.row = "(packet headers)";
        self.datagram.bits_left = self.datagram.bits_left.saturating_sub(bunch.wire_bits);
        if control::is_hello(bunch) && !bunch.packet.is_resend {
            self.join.begin();
            self.forget_values(ledger);
        }
        let Some(moment) = self.moment(ledger, bunch.packet.from_server) else { return };
        if bunch.packet.is_resend {
            ledger.count_overhead("(resends)", bunch.wire_bits, moment);
        } else {
            ledger.count_overhead("(bunch headers)", bunch.wire_bits - bunch.bits().len(), moment);
            ledger.undelivered[moment.root as usize] += bunch.bits().len() as i64;
        }
    }

    /// Counts part of a payload that is no actor's.
    fn payload(&self, ledger: &mut Ledger, row: &'static str, bunch: &InBunch<'_>, bits: usize) {
        if let Some(moment) = self.moment(ledger, bunch.packet.from_server) {
            ledger.undelivered[moment.root as usize] -= bits as i64;
            ledger.count_overhead(row, bits, moment);
        }
    }

    fn delivered(&mut self, ledger: &mut Ledger, bunch: &InBunch<'_>, reading: Reading<'_>) {
        let (Reading::Content(content) | Reading::Calls(content)) = reading else {
            let is_control = bunch.header.is_control();
            let row = if is_control { "(control messages)" } else { "(other channels)" };
            return self.payload(ledger, row, bunch, bunch.bits().len());
        };
        if bunch.header.open {
            self.join.hear_opening(self.time);
        }
        let Some(moment) = self.moment(ledger, bunch.packet.from_server) else { return };
        ledger.undelivered[moment.root as usize] -= bunch.bits().len() as i64;
        if ledger.selection.has_actor(content.actor.id) {
            let connection = *self.serial.get_or_insert_with(|| {
                ledger.serials += 1;
                ledger.serials
            });
            let delivered = Delivered { bunch, content, moment, connection, gaps: self.gaps };
            // They are taken out, so that one actor's can be held while the rest is changed.
            let mut repeats = std::mem::take(&mut ledger.repeats);
            self.datagram.wanted_bits += delivered.count(ledger, &mut repeats);
            ledger.repeats = repeats;
        }
    }

    fn forget_values(&mut self, ledger: &mut Ledger) {
        if let Some(serial) = self.serial.take() {
            ledger.repeats.remove(serial, &mut ledger.remembered);
        }
    }

    /// Adds to the paths of the map.
    fn follow(&self, ledger: &mut Ledger, actor: &Actor, event: &Event) {
        let class = actor.class.as_ref();
        let is_wanted = matches!(event, Event::Movement { .. } | Event::Sync { .. })
            && self.moment(ledger, true).is_some()
            && ledger.selection.has_actor(actor.id)
            && ledger.selection.has_class(&[actor.class.as_deref()]);
        let Some(time) = self.time.filter(|_| is_wanted) else { return };
        match event {
            Event::Movement { movement, settings, .. } => {
                // An actor whose opening was missed is known only by its channel, which others reuse.
                let Some(actor) = actor.id else { return };
                let location = movement.location.to_floats(settings.location_scale.into());
                ledger.paths.add(Mover::Actor(actor), class, time, location);
            }
            Event::Sync { players, .. } => {
                for player in players {
                    let location = player.location.to_floats(1);
                    ledger.paths.add(Mover::Player(player.uid), class, time, location);
                }
            }
            _ => {}
        }
    }
}
