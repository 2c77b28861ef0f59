//! One pair of addresses: its queue, its detector, and once it proves to be Unreal's, its pipelines.

use super::bunch::value::{Doubt, PacketInfo};
use super::connection::header::Parser;
use super::connection::packet::Packet;
use super::connection::queue::{Queue, Waiting};
use super::connection::schedule::Ticket;
use super::connection::session::{Fate, Place};
use super::content::Scratch;
use super::counter::Counter;
use super::datagram::arrived::Arrived;
use super::detect::detector::{Detector, Hint, Knowledge};
use super::detect::trial::Guess;
use super::explain::{Explanation, Notes};
use super::pipeline::Pass;
use super::pipelines::Pipelines;
use super::watch::FramingSource;
use crate::{Cause, ConnectionSummary, Options, Record, Summary, limits};

#[derive(Default)]
pub(super) struct Flow {
    queue: Queue,
    /// `None` until its first turn.
    detector: Option<Box<Detector>>,
    /// How many packets, from the front of the queue, the detector has seen.
    examined: usize,
    pipelines: Option<Box<Pipelines>>,
    /// The turns that it has had and not used, and since when.
    pub turns_owed: usize,
    pub put_off: Option<Ticket>,
    /// Its datagrams that another flow has too.
    pub repeats: u64,
    /// The capture also has it under other addresses.
    pub is_translated: bool,
    /// Its latest packet, as if from the server.
    pub last_seen: PacketInfo,
}

/// What a flow's turn works with.
pub(super) struct Turn<'a> {
    pub options: &'a Options,
    pub knowledge: &'a mut Knowledge,
    pub records: Option<&'a mut Vec<Record>>,
    pub summary: &'a mut Summary,
    pub scratch: &'a mut Scratch,
}

impl Turn<'_> {
    fn pass<'a>(&'a mut self, packet: PacketInfo, notes: Option<&'a mut Notes>) -> Pass<'a> {
        let records = self.records.as_deref_mut();
        Pass { packet, options: self.options, records, notes, scratch: self.scratch }
    }
}

/// What the next packet may still wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Patience {
    Full,
    /// Detection has had its time.
    ForAck,
    /// A limit has been reached.
    Exhausted,
    /// No more packets are coming.
    Ended,
}

impl Flow {
    pub fn push(&mut self, arrived: Arrived) {
        self.last_seen = packet_info(&arrived, true);
        self.queue.push(arrived);
    }

    pub fn is_idle(&self) -> bool {
        self.queue.len() == 0
    }

    /// Whether it is being read as a connection.
    pub fn is_followed(&self) -> bool {
        self.pipelines.is_some()
    }

    pub fn bytes_held(&self) -> usize {
        self.pipelines.as_ref().map_or(0, |pipelines| pipelines.bytes_held())
    }

    pub fn first_packet(&self) -> Option<u64> {
        Some(self.pipelines.as_ref()?.current.watcher.connection.first_packet)
    }

    /// Where in the queue the packet is that is to be read now, unless it is better to wait.
    pub fn ready(&mut self, turn: &mut Turn<'_>, patience: Patience) -> Option<usize> {
        self.detect(turn, patience)?;
        let (Some(detector), Some(pipelines)) = (&self.detector, &self.pipelines) else {
            return Some(0);
        };
        if self.queue.has_new() {
            let guess = detector.leader();
            self.queue.read_headers(guess.parser(turn.options), guess.server);
        }
        let index = self.queue.next(|place, from_server| {
            pipelines.get(place.session)?.windows.ahead(from_server, place.sequence)
        });
        let may_wait = detector.is_trusted && matches!(patience, Patience::Full | Patience::ForAck);
        let awaits_ack = may_wait && self.queue.awaits_ack(self.queue.get(index)?);
        (!awaits_ack).then_some(index)
    }

    /// Reads the packet at `index`, or passes it over. Explains it if `notes` gives any for it.
    pub fn read(
        &mut self,
        index: usize,
        turn: &mut Turn<'_>,
        patience: Patience,
        notes: impl Fn(u64) -> Option<Notes>,
    ) -> Option<(Arrived, Option<Explanation>)> {
        let waiting = self.queue.remove(index)?;
        self.examined = self.examined.saturating_sub(1);
        let explanation = match (&self.detector, &self.pipelines) {
            (Some(_), Some(_)) => self.read_packet(&waiting, turn, patience, notes),
            (detector, _) => {
                let has_port = detector.as_ref().is_some_and(|it| it.hint == Hint::UsualPort);
                turn.summary.count_unrelated(&waiting.arrived.datagram, has_port);
                None
            }
        };
        Some((waiting.arrived, explanation))
    }

    /// Takes the datagrams of a flow that turns out to be a copy of another.
    pub fn into_datagrams(mut self) -> impl Iterator<Item = Arrived> {
        std::iter::from_fn(move || Some(self.queue.remove(0)?.arrived))
    }

    /// Gives up on every gap, since no more packets will come.
    pub fn finish(&mut self, turn: &mut Turn<'_>) {
        let Some(pipelines) = &mut self.pipelines else { return };
        let pass = &mut turn.pass(self.last_seen, None);
        pipelines.retain(|_| false, pass);
        pipelines.current.finish(pass);
        pipelines.current.watcher.connection.missing_at_end = self.queue.sessions.missing_at_end();
    }

    /// Forgets what it best can, to stay within the limit of all connections.
    pub fn shrink(&mut self, turn: &mut Turn<'_>) {
        let before = self.bytes_held();
        let (Some(detector), Some(pipelines)) = (&self.detector, &mut self.pipelines) else {
            return;
        };
        pipelines.retain(|_| false, &mut turn.pass(self.last_seen, None));
        turn.summary.add_classes(&std::mem::take(&mut pipelines.current.watcher.classes));
        pipelines.current.forget_names();
        if 2 * pipelines.bytes_held() > before {
            let counter = Counter::new(pipelines.current.watcher.connection.clone());
            **pipelines = Pipelines::new(detector.leader(), counter, turn.options);
        }
    }

    pub fn add_to(&self, summary: &mut Summary) {
        let (Some(detector), Some(pipelines)) = (&self.detector, &self.pipelines) else { return };
        let mut connection = pipelines.current.watcher.connection.clone();
        connection.framing = pipelines.current.framings.framing();
        connection.alike = detector.alike();
        connection.signs.clear_headers = detector.signs.clear_headers;
        connection.signs.too_old = detector.signs.too_old;
        connection.wrongly_assumed = self.queue.sessions.wrongly_assumed;
        connection.repeats = self.repeats;
        connection.signs.translated = self.is_translated;
        summary.add(connection, &pipelines.current.watcher.classes);
    }

    /// Shows the detector the packets that are new to it. `None` if it had better see more.
    fn detect(&mut self, turn: &mut Turn<'_>, patience: Patience) -> Option<()> {
        let first = &self.queue.get(0)?.arrived;
        let detector = self
            .detector
            .get_or_insert_with(|| Detector::new(turn.options, turn.knowledge, first).into());
        if detector.is_settled() {
            return Some(());
        }
        let waiting = self.queue.len();
        let upcoming = waiting.min(limits::LOOK_AHEAD);
        // The later half are tried again, so that no packet is judged by itself alone.
        let is_last_chance =
            !detector.is_trusted && patience != Patience::Full && waiting < limits::LOOK_AHEAD;
        if upcoming >= 2 * self.examined || is_last_chance && upcoming > self.examined {
            let former = detector.leader().clone();
            let window: Vec<_> = self.queue.upcoming().collect();
            detector.examine(turn.options, turn.knowledge, &window);
            self.examined = upcoming;
            self.follow_leader(&former, turn);
        }
        let detector = self.detector.as_ref()?;
        // A game answers within moments, so a lone datagram of unknown kind is not waited on.
        let is_promising = detector.is_unreal || waiting > 1;
        let waits = patience == Patience::Full && is_promising && waiting < limits::LOOK_AHEAD;
        (!(waits && detector.is_undecided())).then_some(())
    }

    /// Brings the pipelines into line with what the detector now holds likeliest.
    #[cold]
    fn follow_leader(&mut self, former: &Guess, turn: &mut Turn<'_>) {
        let Some(detector) = self.detector.as_ref().filter(|it| it.is_unreal) else { return };
        let guess = detector.leader();
        let framing = *guess.family.likeliest();
        let mut totals = match &mut self.pipelines {
            None => ConnectionSummary::new(guess.server, guess.client, framing),
            Some(_) if guess == former => return,
            Some(pipelines) if guess.has_headers_of(former) => {
                pipelines.current.framings = guess.family.ranking();
                return;
            }
            // Sequences and channels were misread until now. Only the totals are kept.
            Some(pipelines) => {
                turn.summary.add_classes(&pipelines.current.watcher.classes);
                pipelines.current.watcher.connection.clone()
            }
        };
        if totals.server != guess.server {
            totals.swap_ends();
        }
        self.pipelines = Some(Pipelines::new(guess, Counter::new(totals), turn.options).into());
        self.queue.forget_headers();
    }

    fn read_packet(
        &mut self,
        waiting: &Waiting,
        turn: &mut Turn<'_>,
        patience: Patience,
        new_notes: impl Fn(u64) -> Option<Notes>,
    ) -> Option<Explanation> {
        let datagram = &waiting.arrived.datagram;
        let options = turn.options;
        let packet = self.describe(waiting, patience);
        let parse = |flow: &Self| {
            let framing = flow.pipelines.as_ref()?.current.framings.framing();
            let mut notes = new_notes(datagram.number);
            let parsed = match datagram.is_cut {
                true => Err(Cause::SnapLength),
                false => {
                    Parser { framing, options }.parse(&datagram.payload, packet, notes.as_mut())
                }
            };
            Some((parsed, notes))
        };
        let (mut parsed, mut notes) = parse(self)?;
        if matches!(parsed, Err(Cause::Packet)) && self.reconsider(waiting, turn) {
            (parsed, notes) = parse(self)?;
        }

        let (detector, pipelines) = self.detector.as_ref().zip(self.pipelines.as_mut())?;
        let sessions = &mut self.queue.sessions;
        let is_admitted = |&place: &Place| sessions.admits(place, waiting.from_server);
        let place = waiting.place.filter(|_| detector.is_trusted).filter(is_admitted);
        if let Ok(Packet::Data(..)) = parsed {
            match place {
                None => parsed = Err(Cause::Sequence),
                Some(Place { is_copy: true, .. }) => {}
                Some(Place { session, .. }) => {
                    pipelines.switch(session, detector.leader(), options);
                    // It was no stray after all, so whatever is missing after it is a gap.
                    let stray = sessions.get_mut(session).and_then(|it| it.stray.take());
                    if let Some((from_server, sequence)) = stray {
                        pipelines.current.windows.accept(from_server, sequence);
                    }
                    let is_kept = |session| sessions.get(session).is_some();
                    pipelines.retain(is_kept, &mut turn.pass(self.last_seen, None));
                }
            }
        }
        let pipeline = &mut pipelines.current;
        pipeline.watcher.count_datagram(waiting);
        if let Some(accountant) = &mut pipeline.watcher.accountant {
            accountant.begin_datagram(packet, datagram.payload.len());
        }
        let mut pass = turn.pass(packet, notes.as_mut());
        match parsed {
            Ok(Packet::Data(..)) if place.is_some_and(|it| it.is_copy) => pipeline.skip_copy(&pass),
            parsed => pipeline.take(parsed, &mut pass),
        }
        if let Some(accountant) = &mut pipeline.watcher.accountant {
            accountant.end_datagram();
        }
        notes.map(|notes| Explanation {
            packet: packet.number,
            from_server: packet.from_server,
            framing: pipeline.framings.framing(),
            fields: notes.fields,
            fault: notes.fault,
        })
    }

    /// A trusted framing may have the wrong packet size. Says whether another has been taken up.
    #[cold]
    fn reconsider(&mut self, failed: &Waiting, turn: &mut Turn<'_>) -> bool {
        let Some(detector) = self.detector.as_mut().filter(|it| it.is_trusted) else {
            return false;
        };
        let former = detector.leader().clone();
        let window: Vec<_> = [&failed.arrived].into_iter().chain(self.queue.upcoming()).collect();
        detector.reconsider(turn.options, turn.knowledge, &window);
        let has_changed = *detector.leader() != former;
        self.follow_leader(&former, turn);
        has_changed
    }

    /// What is known of a packet that is about to be read, with what the client says of it.
    fn describe(&mut self, waiting: &Waiting, patience: Patience) -> PacketInfo {
        let mut packet = packet_info(&waiting.arrived, waiting.from_server);
        let is_cut_short = patience == Patience::Exhausted && self.queue.awaits_ack(waiting);
        let place = waiting.place.filter(|place| waiting.from_server && !place.is_copy);
        let Some(Place { session, sequence, .. }) = place else { return packet };
        let Some(session) = self.queue.sessions.get_mut(session) else { return packet };
        packet.lost_before = session.lost_before(sequence);
        match session.fate(sequence) {
            Fate::Arrived => {}
            Fate::Lost => packet.is_unacknowledged = true,
            Fate::Unknown | Fate::Assumed => {
                session.assume_arrived(sequence);
                packet.is_unconfirmed = true;
                packet.doubt = (is_cut_short && session.is_acknowledging).then_some(Doubt::Wait);
            }
        }
        packet
    }
}

fn packet_info(arrived: &Arrived, from_server: bool) -> PacketInfo {
    PacketInfo {
        number: arrived.datagram.number,
        time: arrived.datagram.time,
        steady_time: arrived.steady_time,
        from_server,
        ..PacketInfo::default()
    }
}
