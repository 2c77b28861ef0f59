//! Runs one connection's packets through the stages, and reports each step to a watcher.

use super::bunch::assembly::Assembly;
use super::bunch::value::{Delivery, InBunch, PacketInfo};
use super::channel::{Actor, Channel, Channels, Names};
use super::connection::header::Parser;
use super::connection::packet::Packet;
use super::connection::window::{Arrival, Windows};
use super::content::{self, Finding, Known, Lessons, Scratch, control};
use super::explain::Notes;
use super::record::{Origin, Recorder, Subject};
use super::watch::{FramingSource, Reading, Report, Watcher};
use crate::framing::Directions;
use crate::{Cause, Event, Loss, Options, Record, limits};

pub(super) struct Pipeline<F, W> {
    pub framings: F,
    pub watcher: W,
    pub windows: Windows,
    /// The most that it may hold.
    pub room: usize,
    /// The gaps in the server's packets, but for those that the client had too.
    gaps: u32,
    assemblies: Directions<Assembly>,
    channels: Channels,
    names: Names,
    lessons: Lessons,
    recorder: Recorder,
}

/// One packet's trip through a pipeline.
pub(super) struct Pass<'a> {
    pub packet: PacketInfo,
    pub options: &'a Options,
    /// Where records go, if they are wanted.
    pub records: Option<&'a mut Vec<Record>>,
    /// Where the packet's explanation goes, if it is wanted.
    pub notes: Option<&'a mut Notes>,
    pub scratch: &'a mut Scratch,
}

impl<F: FramingSource, W: Watcher> Pipeline<F, W> {
    pub fn new(framings: F, watcher: W, origin: Origin, options: &Options) -> Self {
        Self {
            framings,
            watcher,
            windows: Windows::default(),
            room: limits::CONNECTION_BYTES,
            gaps: 0,
            assemblies: Directions::default(),
            channels: Channels::default(),
            names: Names::default(),
            lessons: Lessons::default(),
            recorder: Recorder::new(origin, options.undelivered),
        }
    }

    pub fn bytes_held(&self) -> usize {
        self.assemblies.from_client.bytes_held()
            + self.assemblies.from_server.bytes_held()
            + self.channels.bytes_held()
            + self.names.bytes_held()
            + self.lessons.bytes_held()
            + self.recorder.stream.bytes_held()
            + self.watcher.bytes_held()
    }

    pub fn forget_names(&mut self) {
        self.names = Names::default();
    }

    /// Reads one datagram's payload.
    pub fn read(&mut self, bytes: &[u8], pass: &mut Pass<'_>) {
        let parser = Parser { framing: self.framings.framing(), options: pass.options };
        self.take(parser.parse(bytes, pass.packet, pass.notes.as_deref_mut()), pass);
    }

    /// Goes on from what a datagram was parsed as.
    pub fn take(&mut self, parsed: Result<Packet<'_>, Cause>, pass: &mut Pass<'_>) {
        match parsed {
            Err(cause) => self.fault(cause, pass),
            Ok(Packet::Handshake) => self.watcher.watch(Report::Handshake),
            Ok(Packet::Data(header, mut bunches)) => {
                if bunches.first().is_some_and(control::is_hello) {
                    self.windows.expect_after(header.acked);
                }
                let arrival = self.sequence(header.sequence, pass);
                if arrival != Arrival::Duplicate {
                    let deliveries = self.assemble(header.sequence, arrival, &mut bunches, pass);
                    self.deliver(deliveries, pass);
                }
            }
        }
    }

    /// Reports a packet that the capture has had before.
    pub fn skip_copy(&mut self, pass: &Pass<'_>) {
        self.watcher.watch(Report::Packet { packet: pass.packet, arrival: Arrival::Duplicate });
    }

    /// Gives up on every gap in the server's bunches, since no more packets will come.
    pub fn finish(&mut self, pass: &mut Pass<'_>) {
        let mut deliveries = Vec::new();
        self.assemblies.from_server.finish(&mut deliveries);
        self.deliver(deliveries, pass);
    }

    /// The connection stage: where a data packet falls among the others.
    fn sequence(&mut self, sequence: u16, pass: &mut Pass<'_>) -> Arrival {
        let from_server = pass.packet.from_server;
        let arrival = self.windows.accept(from_server, sequence);
        self.watcher.watch(Report::Packet { packet: pass.packet, arrival });
        if from_server && matches!(arrival, Arrival::Earliest { .. }) {
            self.gaps += 1;
            self.names.is_whole = false;
        }
        if from_server && let Arrival::Next { gap: gap @ 1.. } = arrival {
            self.gaps += u32::from(gap > pass.packet.lost_before.into());
            self.names.is_whole = false;
            if gap > limits::GAP_KEEPING_NAMES {
                self.forget_names();
            }
            let finding = &mut Finding::new(Event::Gap(gap));
            self.record(&pass.packet, None, &Actor::UNKNOWN, finding, pass.records.as_deref_mut());
        }
        arrival
    }

    /// The bunch stage: what a packet's bunches complete.
    fn assemble<'a>(
        &mut self,
        sequence: u16,
        arrival: Arrival,
        bunches: &'a mut [InBunch<'_>],
        pass: &mut Pass<'_>,
    ) -> Vec<Delivery<'a>> {
        let from_server = pass.packet.from_server;
        let is_late = matches!(arrival, Arrival::Late | Arrival::Earliest { .. });
        let mut deliveries = Vec::with_capacity(bunches.len());
        if !is_late {
            self.assemblies.get_mut(from_server).begin_packet(sequence, &mut deliveries);
        }
        for bunch in bunches {
            // Any of the gaps may have come after a late packet.
            bunch.packet.gaps = if from_server && !is_late { self.gaps } else { 0 };
            bunch.packet.is_resend = self.assemblies.get(from_server).has_had(&bunch.header);
            self.watcher.watch(Report::Bunch(bunch));
            if control::is_hello(bunch) {
                self.assemblies.from_server.expect_openings();
                self.names.expect_all();
            }
            match self.admit(bunch, pass) {
                Ok(()) => {
                    self.assemblies.get_mut(from_server).accept(bunch, is_late, &mut deliveries)
                }
                Err(cause) => {
                    self.names.is_whole = false;
                    self.fault(cause, pass);
                }
            }
        }
        deliveries
    }

    /// Checks that there is room for a bunch, and reads its exports ahead of any ordering.
    fn admit(&mut self, bunch: &mut InBunch<'_>, pass: &mut Pass<'_>) -> Result<(), Cause> {
        let header = bunch.header;
        // One unreliable buffer is soon given up, so known channels can still have theirs.
        let needs_buffer = header.partial && self.channels.get(header.channel).is_none();
        let needs_room = header.has_exports || header.is_reliable() || header.open || needs_buffer;
        if needs_room && !self.has_room() {
            return Err(Cause::Limit);
        }
        if header.has_exports {
            let framing = self.framings.framing();
            let before = bunch.bits().len();
            let notes = pass.notes.as_deref_mut();
            content::take_exports(
                bunch,
                pass.options,
                &framing,
                &mut self.names,
                pass.scratch,
                notes,
            )?;
            self.watcher.watch(Report::Exports { bunch, bits: before - bunch.bits().len() });
        }
        Ok(())
    }

    /// The channel stage.
    fn deliver(&mut self, deliveries: Vec<Delivery<'_>>, pass: &mut Pass<'_>) {
        for delivery in &deliveries {
            match delivery {
                Delivery::Whole(bunch) => self.whole_bunch(bunch, pass),
                Delivery::Stored(bunch) => self.whole_bunch(bunch, pass),
                Delivery::Broken { channel } => self.broken_bunch(*channel, pass),
            }
        }
    }

    fn whole_bunch(&mut self, bunch: &InBunch<'_>, pass: &mut Pass<'_>) {
        let before = self.channels.before(&bunch.header);
        let after = if !before.holds_actor(&bunch.header) {
            let after = Channel { is_for_actor: false, ..before.clone() };
            self.other_bunch(bunch, pass);
            after
        } else if bunch.packet.from_server {
            Channel { is_for_actor: true, actor: self.actor_bunch(bunch, pass) }
        } else {
            return self.client_bunch(bunch, pass);
        };
        if let Some(new) = self.channels.update(&bunch.header, after)
            && self.has_room()
        {
            self.channels.insert(bunch.header.channel, new);
        }
    }

    fn other_bunch(&mut self, bunch: &InBunch<'_>, pass: &mut Pass<'_>) {
        self.watcher.watch(Report::Delivered { bunch, reading: Reading::OtherChannel });
        let known = self.known(pass, &self.names, &Actor::UNKNOWN);
        if bunch.header.is_control() && (known.reads_every_block() || pass.notes.is_some()) {
            let known = Known { wants_spans: false, ..known };
            control::read(bunch, known, &mut self.lessons, pass.scratch, pass.notes.as_deref_mut());
            self.conclude(bunch, pass);
        }
    }

    fn client_bunch(&mut self, bunch: &InBunch<'_>, pass: &mut Pass<'_>) {
        let known = self.known(pass, &self.names, &self.channels.before(&bunch.header).actor);
        if known.reads_every_block() {
            content::read(bunch, known, &mut self.lessons, pass.scratch, pass.notes.as_deref_mut());
        } else {
            pass.scratch.content.restart(known.actor);
        }
        let reading = Reading::Calls(&pass.scratch.content);
        self.watcher.watch(Report::Delivered { bunch, reading });
        self.conclude(bunch, pass);
    }

    /// Records what the server says of an actor, and gives what is then known of it.
    fn actor_bunch(&mut self, bunch: &InBunch<'_>, pass: &mut Pass<'_>) -> Actor {
        self.read_content(bunch, pass);
        let content = &mut pass.scratch.content;
        self.watcher.watch(Report::Delivered { bunch, reading: Reading::Content(content) });
        if let Some(reason) = bunch.header.close_reason {
            content.findings.push(Finding::new(Event::Close(reason)));
        }
        self.conclude(bunch, pass)
    }

    /// Counts the fault of the bunch that was just read, and records its findings.
    fn conclude(&mut self, bunch: &InBunch<'_>, pass: &mut Pass<'_>) -> Actor {
        if let Some(cause) = pass.scratch.content.first_fault {
            self.fault(cause, pass);
        }
        let mut packet = bunch.packet;
        // A reliable bunch is sent until it arrives.
        packet.is_unacknowledged &= !bunch.header.is_reliable();
        let content = &mut pass.scratch.content;
        for finding in &mut content.findings {
            let records = pass.records.as_deref_mut();
            self.record(&packet, Some(bunch.header.channel), &content.actor, finding, records);
        }
        std::mem::take(&mut content.actor)
    }

    /// Reads a bunch. While several framings are left, the bunch first adds to their scores.
    fn read_content(&mut self, bunch: &InBunch<'_>, pass: &mut Pass<'_>) {
        let mut known = self.known(pass, &self.names, &self.channels.before(&bunch.header).actor);
        if !self.framings.is_settled() {
            let is_plain = !known.is_deep && !known.wants_spans && pass.notes.is_none();
            let mut read_plainly = |framing, lessons: &mut Lessons| {
                let known = Known { framing, is_deep: false, wants_spans: false, ..known };
                content::read(bunch, known, lessons, pass.scratch, None);
                pass.scratch.content.evidence
            };
            // Nothing is to be learnt from a trial, unless it may be the only reading needed.
            let lessons = if is_plain { &mut self.lessons } else { &mut Lessons::default() };
            let tells_them_apart = read_plainly(known.framing, lessons).depends_on_version;
            if is_plain && !tells_them_apart {
                return;
            }
            if tells_them_apart {
                self.framings.reconsider(|framing| read_plainly(framing, &mut Lessons::default()));
                known.framing = self.framings.framing();
            }
        }
        content::read(bunch, known, &mut self.lessons, pass.scratch, pass.notes.as_deref_mut());
    }

    fn known<'a, 'p: 'a>(&self, pass: &Pass<'p>, names: &'a Names, actor: &'a Actor) -> Known<'a> {
        Known {
            options: pass.options,
            framing: self.framings.framing(),
            names,
            actor,
            is_deep: pass.options.is_deep() && !self.watcher.is_trial(),
            wants_spans: self.watcher.wants_spans(),
        }
    }

    #[cold]
    fn broken_bunch(&mut self, index: u32, pass: &mut Pass<'_>) {
        let from_server = pass.packet.from_server;
        self.watcher.watch(Report::Broken { from_server });
        let Some(Channel { actor, .. }) = self.channels.get(index).cloned() else { return };
        if from_server && actor.sends_sync() {
            let event = Event::Lost(Loss::MissingFragment);
            let finding = &mut Finding::new(event).doubted(actor.doubt_of_sync());
            self.record(&pass.packet, Some(index), &actor, finding, pass.records.as_deref_mut());
        }
    }

    /// The record stage.
    #[inline]
    fn record(
        &mut self,
        packet: &PacketInfo,
        channel: Option<u32>,
        actor: &Actor,
        finding: &mut Finding,
        records: Option<&mut Vec<Record>>,
    ) {
        let subject = Subject { packet, version: self.framings.framing().version, channel, actor };
        if let Some(doubt) = packet.doubt.filter(|_| channel.is_some()) {
            finding.doubt(doubt.reason());
        }
        let watch = |finding: &Finding| self.watcher.watch(Report::Finding { subject, finding });
        self.recorder.record(subject, finding, watch, records);
    }

    #[cold]
    fn fault(&mut self, cause: Cause, pass: &mut Pass<'_>) {
        self.watcher.watch(Report::Fault { cause, packet: pass.packet.number });
        if let Some(notes) = &mut pass.notes {
            notes.fault.get_or_insert(cause);
        }
    }

    fn has_room(&self) -> bool {
        self.bytes_held() <= self.room
    }
}
