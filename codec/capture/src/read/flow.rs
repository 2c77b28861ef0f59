//! One pair of addresses that is followed: its queue, its pipeline, and those that watch them.

use std::net::SocketAddr;

use super::bunch::value::PacketInfo;
use super::connection::queue::{Queue, Waiting};
use super::counter::Counter;
use super::datagram::Ends;
use super::detect::detector::{Detector, Guess};
use super::detect::family::Family;
use super::detect::ranking::Ranking;
use super::explain::{Explanation, Notes};
use super::pipeline::{Pass, Pipeline};
use super::watch::FramingSource;
use crate::{ConnectionSummary, Datagram, Framing, Options, Record, Summary};

pub(super) struct Flow {
    queue: Queue,
    detector: Detector,
    pipeline: Pipeline<Ranking<Framing>, Counter>,
    /// The number of its latest packet.
    pub last_seen: u64,
}

impl Flow {
    pub fn new(options: &Options, families: &[Family], ends: Ends) -> Self {
        let detector = Detector::new(options, families, ends);
        let Guess { family, server, client } = detector.leader();
        let counter = Counter::new(ConnectionSummary::new(*server, *client, *family.likeliest()));
        let pipeline = Pipeline::new(family.ranking(), counter, *client, options);
        Self { queue: Queue::default(), detector, pipeline, last_seen: 0 }
    }

    pub fn push(&mut self, datagram: Datagram) {
        self.last_seen = datagram.number;
        self.queue.push(datagram);
    }

    pub fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn is_undecided(&self) -> bool {
        self.detector.is_undecided()
    }

    pub fn bytes_held(&self) -> usize {
        self.pipeline.bytes_held()
    }

    pub fn totals(&self) -> &ConnectionSummary {
        &self.pipeline.watcher.connection
    }

    /// Takes the packet whose turn it is, once detection has seen those that are waiting.
    pub fn pop(&mut self, options: &Options) -> Option<Waiting> {
        if let Some(former) = self.detector.look_ahead(options, self.queue.upcoming()) {
            self.change_guess(&former, options);
        }
        self.queue.pop(&self.pipeline.framings.framing(), self.server(), &self.pipeline.windows)
    }

    /// Reads a packet, and explains it if given `notes`.
    pub fn read(
        &mut self,
        waiting: &Waiting,
        options: &Options,
        records: Option<&mut Vec<Record>>,
        mut notes: Option<Notes>,
    ) -> Option<Explanation> {
        let datagram = &waiting.datagram;
        let packet = PacketInfo {
            number: datagram.number,
            time: datagram.time,
            from_server: datagram.from == self.server(),
            is_unacknowledged: waiting.is_unacknowledged,
            ..PacketInfo::default()
        };
        self.pipeline.watcher.count_datagram(datagram, waiting.was_overtaken);
        let mut pass = Pass { packet, options, records, notes: notes.as_mut() };
        self.pipeline.read(&datagram.payload, datagram.is_cut, &mut pass);
        notes.map(|notes| Explanation {
            packet: packet.number,
            from_server: packet.from_server,
            framing: self.pipeline.framings.framing(),
            fields: notes.fields,
            fault: notes.fault,
        })
    }

    /// Gives up on every gap, since no more packets will come.
    pub fn finish(&mut self, options: &Options, records: Option<&mut Vec<Record>>) {
        let packet = PacketInfo {
            number: self.last_seen,
            time: self.totals().times.map(|(_, last)| last),
            from_server: true,
            ..PacketInfo::default()
        };
        self.pipeline.finish(&mut Pass { packet, options, records, notes: None });
    }

    pub fn add_to(&self, summary: &mut Summary) {
        let mut connection = self.totals().clone();
        connection.framing = self.pipeline.framings.framing();
        connection.alike = self.detector.alike();
        summary.add(connection, &self.pipeline.watcher.classes);
    }

    fn server(&self) -> SocketAddr {
        self.detector.leader().server
    }

    fn change_guess(&mut self, former: &Guess, options: &Options) {
        let Guess { family, server, client } = self.detector.leader();
        let has_same_headers = *server == former.server
            && family.likeliest().session_ids == former.family.likeliest().session_ids;
        if has_same_headers {
            self.pipeline.framings = family.ranking();
            return;
        }
        // Sequences and channels were misread until now. Only the connection's totals are kept.
        let mut totals = self.totals().clone();
        if *server != former.server {
            totals.swap_ends();
        }
        self.pipeline = Pipeline::new(family.ranking(), Counter::new(totals), *client, options);
        self.queue.forget_headers();
    }
}
