//! All that a profile keeps, for every connection together. Its size does not grow with the capture.

use std::cmp::Reverse;
use std::fmt;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use foldhash::HashSet;

use super::paths::Paths;
use super::repeats::{Remembered, Repeats};
use super::timeline::{self, Timeline};
use super::tree::{Label, NodeId, Tree};
use super::value::{Amount, Kind, LargePacket, Phase, Phases, Profile};
use crate::limits;

pub(crate) use super::paths::Mover;

/// Which bits are to be counted. By default, all are.
#[allow(missing_docs, unused_variables)]
pub trait Selection: Send {
    fn has_client(&self, client: SocketAddr) -> bool {
        true
    }

    /// Takes a time since 1970, and the same since the capture began.
    fn has_time(&self, time: Option<Duration>, since_start: Option<Duration>) -> bool {
        true
    }

    fn has_phase(&self, phase: Phase) -> bool {
        true
    }

    fn has_actor(&self, actor: Option<u64>) -> bool {
        true
    }

    /// Takes all that an object is known by: its actor's class, and a subobject's name and class.
    fn has_class(&self, names: &[Option<&str>]) -> bool {
        true
    }

    /// Of a property or a call.
    fn has_name(&self, name: Option<&str>) -> bool {
        true
    }
}

impl Selection for () {}

/// Gathers a [`Profile`] while a decoder runs. Its clones gather the same one.
#[derive(Clone)]
pub struct Profiler {
    ledger: Arc<Mutex<Ledger>>,
    pub(crate) keeps_paths: bool,
}

pub(crate) struct Ledger {
    pub selection: Box<dyn Selection>,
    pub start: Option<Duration>,
    pub tree: Tree,
    pub timeline: Timeline,
    /// The time that was last asked about, and its bucket.
    last_bucket: (f64, usize),
    pub paths: Paths,
    pub repeats: Repeats,
    pub remembered: Remembered,
    /// How many connections have been given a number.
    pub serials: u64,
    pub seconds: Phases<f64>,
    clients: HashSet<SocketAddr>,
    /// For each direction's node: payload bits that have come, less those that were delivered.
    pub undelivered: [i64; 2],
    largest: Phases<Vec<LargePacket>>,
}

/// The direction and the time under which bits are counted.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub root: NodeId,
    pub phase: Phase,
    pub bucket: Option<usize>,
}

impl Profiler {
    /// Paths are needed only for the report's map.
    pub fn new(selection: impl Selection + 'static, keeps_paths: bool) -> Self {
        Self { ledger: Arc::new(Mutex::new(Ledger::new(Box::new(selection)))), keeps_paths }
    }

    /// Gives the time of the capture's first datagram, which need not be a connection's.
    pub fn start_at(&self, start: Duration) {
        self.ledger().start = Some(start);
    }

    /// Call it once the decoder has finished.
    pub fn finish(self) -> Profile {
        std::mem::replace(&mut *self.ledger(), Ledger::new(Box::new(()))).into_profile()
    }

    pub(crate) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Profiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Profiler").finish_non_exhaustive()
    }
}

impl Ledger {
    fn new(selection: Box<dyn Selection>) -> Self {
        Self {
            selection,
            start: None,
            tree: Tree::new(),
            timeline: Timeline::new(),
            last_bucket: (f64::NAN, 0),
            paths: Paths::default(),
            repeats: Repeats::default(),
            serials: 0,
            remembered: Remembered::default(),
            seconds: Phases::default(),
            clients: HashSet::default(),
            undelivered: [0; 2],
            largest: Phases::default(),
        }
    }

    /// The bucket of a time in seconds since the capture began.
    #[inline]
    pub fn bucket(&mut self, time: f64) -> usize {
        if self.last_bucket.0 != time {
            self.last_bucket = (time, self.find_bucket(time));
        }
        self.last_bucket.1
    }

    fn find_bucket(&mut self, time: f64) -> usize {
        loop {
            if let Some(bucket) = self.timeline.bucket(time) {
                return bucket;
            }
            self.timeline.widen();
            self.tree.nodes.iter_mut().for_each(|node| timeline::merge_pairs(&mut node.series));
        }
    }

    /// Counts one thing in a row, and in the timeline if the row is a direction's child.
    #[inline]
    pub fn count(&mut self, id: NodeId, bits: usize, moment: Moment) {
        let node = self.tree.node(id);
        let amount = &mut node.amounts[moment.phase];
        *amount = amount.plus(Amount::of_one(bits));
        let is_top = node.parent == moment.root && id != moment.root;
        if let Some(bucket) = moment.bucket.filter(|_| is_top) {
            timeline::add(&mut node.series, bucket, bits as u64);
        }
    }

    /// Counts bits that belong to no actor, and says whether they were wanted.
    #[inline]
    pub fn count_overhead(&mut self, name: &'static str, bits: usize, moment: Moment) -> bool {
        let row = self.overhead_row(name, moment.root).filter(|_| bits > 0);
        row.inspect(|&row| self.count(row, bits, moment)).is_some()
    }

    pub fn count_client(&mut self, client: SocketAddr) {
        if self.clients.len() < limits::PROFILE_VALUES {
            self.clients.insert(client);
        }
    }

    pub fn count_packets(&mut self, from_server: bool, bucket: usize, sent: i64, lost: i64) {
        let Timeline { server, client, .. } = &mut self.timeline;
        let packets = if from_server { server } else { client };
        timeline::add(&mut packets.sent, bucket, sent);
        timeline::add(&mut packets.lost, bucket, lost);
    }

    /// Keeps it if it is among the largest of its phase. Of equals, the earlier is kept.
    pub fn offer(&mut self, packet: LargePacket) {
        let largest = &mut self.largest[packet.phase];
        let place = largest.partition_point(|other| other.bytes >= packet.bytes);
        if place < limits::PROFILE_PACKETS {
            largest.insert(place, packet);
            largest.truncate(limits::PROFILE_PACKETS);
        }
    }

    #[inline]
    fn overhead_row(&mut self, name: &'static str, root: NodeId) -> Option<NodeId> {
        let it = &self.selection;
        let is_wanted = || it.has_actor(None) && it.has_class(&[]) && it.has_name(None);
        let row = self.tree.child(root, Label::Ours(Kind::Overhead, name), is_wanted);
        self.tree.node(row).is_wanted.then_some(row)
    }

    /// Which fragments were never joined is known only now, and then only as a sum.
    fn count_undelivered(&mut self) {
        for (root, bits) in (0..).zip(self.undelivered) {
            let has_steady_play = self.tree.node(root).amounts.steady.count > 0;
            let phase = if has_steady_play { Phase::Steady } else { Phase::Join };
            if let Some(row) = self.overhead_row("(incomplete bunches)", root) {
                self.tree.node(row).amounts[phase].bits += bits.max(0) as u64;
            }
        }
    }

    fn into_profile(mut self) -> Profile {
        self.count_undelivered();
        let mut waste = Vec::new();
        for (id, node) in self.tree.nodes.iter().enumerate() {
            let count = node.amounts.join.count + node.amounts.steady.count;
            waste.extend(node.signs.verdicts(count, || self.tree.path(id)));
        }
        waste.sort_by_key(|waste| Reverse(waste.bits));
        Profile {
            clients: self.clients.len() as u64,
            seconds: self.seconds,
            notes: self.notes(),
            filters: String::new(),
            waste,
            largest: [self.largest.steady, self.largest.join].concat(),
            directions: self.tree.into_rows(),
            timeline: self.timeline,
            tracks: self.paths.into_tracks(),
        }
    }

    fn notes(&self) -> Vec<String> {
        let rows =
            format!("past the limit of {} rows, new names share a row", limits::PROFILE_ROWS);
        let values = format!(
            "past the limit of {} values, or {} for one actor, some were forgotten, so there may be more waste",
            limits::PROFILE_VALUES,
            limits::PROFILE_ACTOR_VALUES
        );
        let notes = [(self.tree.is_full, rows), (self.remembered.has_forgotten, values)];
        notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
    }
}
