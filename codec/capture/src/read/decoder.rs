//! Sorts datagrams into connections, among whatever else was on the network.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use foldhash::HashMap;
use posewire_spec::Schema;

use super::connection::Connection;
use super::explain::{Explanation, Notes};
use super::packet::{self, Packet};
use super::vote::families;
use crate::file::BARE_ENDS;
use crate::framing::{PACKET_SEQUENCE_BITS, distance};
use crate::options::DEFAULT_PORT;
use crate::{Datagram, Error, Framing, Options, Record, Summary, limits};

/// The two ends of a connection, the lesser first.
type Ends = [SocketAddr; 2];

/// Turns datagrams into records, in bounded memory.
///
/// A packet is read once half a second of later traffic has been pushed, or at
/// [`step`](Self::step): that is how reordering is undone and acknowledgements are known.
pub struct Decoder {
    options: Options,
    families: Vec<Vec<Framing>>,
    connections: HashMap<Ends, Connection>,
    /// Whose packets are waiting, in the order that they came.
    line: VecDeque<(Ends, Option<Duration>)>,
    waiting_bytes: usize,
    state_bytes: usize,
    /// For datagrams with no direction: the sequence and acknowledgement last seen from one end.
    last_header: Option<(u16, u16)>,
    records: Vec<Record>,
    explaining: Option<(RangeInclusive<u64>, Arc<Schema>)>,
    explanations: Vec<Explanation>,
    /// Of the connections that are no longer followed.
    summary: Summary,
}

impl Decoder {
    /// Fails if an option is out of range.
    pub fn new(options: Options) -> Result<Self, Error> {
        let families = families(&options);
        families.iter().flatten().try_for_each(Framing::check)?;
        Ok(Self {
            summary: Summary::new(&options),
            options,
            families,
            connections: HashMap::default(),
            line: VecDeque::new(),
            waiting_bytes: 0,
            state_bytes: 0,
            last_header: None,
            records: Vec::new(),
            explaining: None,
            explanations: Vec::new(),
        })
    }

    /// Also explains the packets with these numbers.
    #[must_use]
    pub fn explaining(self, packets: RangeInclusive<u64>) -> Self {
        static STANDARD: LazyLock<Arc<Schema>> = LazyLock::new(|| Schema::standard().into());
        Self { explaining: Some((packets, STANDARD.clone())), ..self }
    }

    /// Gives no records. Every message is still checked, and the summary is the same, but sooner.
    #[must_use]
    pub fn summary_only(mut self) -> Self {
        self.options.is_summary_only = true;
        self
    }

    /// Takes the next datagram.
    pub fn push(&mut self, mut datagram: Datagram) {
        if datagram.from == datagram.to {
            self.direct(&mut datagram);
        }
        let (ends, now) =
            ([datagram.from.min(datagram.to), datagram.from.max(datagram.to)], datagram.time);
        let known = self.connections.get_mut(&ends);
        let Some(connection) = (if known.is_some() { known } else { self.follow(ends, &datagram) })
        else {
            return self.summary.count_unrelated(&datagram);
        };
        let bytes = datagram.payload.len();
        connection.push(datagram);
        self.waiting_bytes += bytes;
        self.line.push_back((ends, now));
        while let Some(&(ends, time)) = self.line.front() {
            let waited = now.zip(time).map_or(Duration::ZERO, |(now, time)| now.abs_diff(time));
            let is_full = self.line.len() > limits::WAITING_PACKETS
                || self.waiting_bytes > limits::WAITING_BYTES;
            let is_due = waited > limits::WAIT
                && (waited > limits::WAIT_FOR_VOTE || !self.connections[&ends].is_undecided());
            if !is_full && !is_due {
                break;
            }
            self.step();
        }
    }

    /// Reads the next of the packets that are waiting, and says whether there was one. Call it
    /// until there is none when a live capture falls quiet.
    pub fn step(&mut self) -> bool {
        let Some(connection) =
            self.line.pop_front().and_then(|(ends, _)| self.connections.get_mut(&ends))
        else {
            return false;
        };
        let before = connection.link.bytes_held();
        let explaining = self.explaining.as_ref();
        let notes = |number| {
            explaining
                .filter(|(packets, _)| packets.contains(&number))
                .map(|(_, schema)| Notes::new(schema.clone()))
        };
        let (freed, explanation) = connection.step(&self.options, &mut self.records, notes);
        self.waiting_bytes -= freed;
        self.state_bytes = self.state_bytes + connection.link.bytes_held() - before;
        self.explanations.extend(explanation);
        while self.state_bytes > limits::STATE_BYTES && self.drop_quietest() {}
        self.drop_unwanted_records();
        true
    }

    /// Reads all that is waiting, and gives up on every gap, since no more will come.
    pub fn finish(&mut self) {
        while self.step() {}
        let mut connections: Vec<&mut Connection> = self.connections.values_mut().collect();
        connections.sort_by_key(|connection| connection.last_seen);
        for connection in connections {
            self.state_bytes -= connection.link.bytes_held();
            connection.finish(&self.options, &mut self.records);
            self.state_bytes += connection.link.bytes_held();
        }
    }

    /// The records found since the last call.
    pub fn records(&mut self) -> impl Iterator<Item = Record> {
        self.drop_unwanted_records();
        self.records.drain(..)
    }

    /// The packets explained since the last call.
    pub fn explanations(&mut self) -> impl Iterator<Item = Explanation> {
        self.explanations.drain(..)
    }

    /// What has been read so far.
    pub fn summary(&self) -> Summary {
        let mut summary = self.summary.clone();
        let mut connections: Vec<&Connection> = self.connections.values().collect();
        connections.sort_by_key(|connection| connection.link.summary.first_packet);
        connections.into_iter().for_each(|connection| {
            summary.add(connection.summary(), connection.link.classes.values())
        });
        summary.sorted()
    }

    fn drop_unwanted_records(&mut self) {
        if self.options.is_summary_only {
            self.records.clear();
        }
    }

    fn parse<'a>(&self, datagram: &'a Datagram) -> Option<Packet<'a>> {
        let mut ways =
            self.families.iter().flat_map(|family| [(&family[0], true), (&family[0], false)]);
        ways.find_map(|(framing, from_server)| {
            packet::parse(&datagram.payload, framing, from_server, None).ok()
        })
    }

    /// Starts to follow a connection, if its port or its bytes say that it may be Unreal's.
    fn follow(&mut self, ends: Ends, datagram: &Datagram) -> Option<&mut Connection> {
        let has_port = ends == BARE_ENDS
            || ends.iter().any(|end| end.port() == self.options.port.unwrap_or(DEFAULT_PORT));
        if !has_port && (self.options.port.is_some() || self.parse(datagram).is_none()) {
            return None;
        }
        while self.connections.len() >= limits::CONNECTIONS && (self.drop_quietest() || self.step())
        {
        }
        let connection = Connection::new(&self.options, &self.families, ends);
        Some(self.connections.entry(ends).or_insert(connection))
    }

    fn drop_quietest(&mut self) -> bool {
        let idle = self.connections.iter().filter(|(_, connection)| connection.is_idle());
        let ends = idle.min_by_key(|(_, connection)| connection.last_seen).map(|(ends, _)| *ends);
        let Some(mut connection) = ends.and_then(|ends| self.connections.remove(&ends)) else {
            return false;
        };
        self.state_bytes -= connection.link.bytes_held();
        connection.finish(&self.options, &mut self.records);
        self.summary.dropped += u64::from(self.summary.is_unreal(&connection.link.summary));
        self.summary.add(connection.summary(), connection.link.classes.values());
        true
    }

    /// Each end's sequence is close to its own last one, and to what the other acknowledged.
    fn direct(&mut self, datagram: &mut Datagram) {
        let mut is_first_end = true;
        if let Some(Packet::Data(header, _)) = self.parse(datagram) {
            let apart = |a, b| distance(a, b, PACKET_SEQUENCE_BITS).unsigned_abs();
            let (sequence, acked) = self.last_header.unwrap_or((header.sequence, header.acked));
            is_first_end = apart(sequence, header.sequence) + apart(acked, header.acked)
                <= apart(acked, header.sequence) + apart(sequence, header.acked);
            self.last_header = Some(if is_first_end {
                (header.sequence, header.acked)
            } else {
                (header.acked, header.sequence)
            });
        }
        (datagram.from, datagram.to) =
            (BARE_ENDS[usize::from(!is_first_end)], BARE_ENDS[usize::from(is_first_end)]);
    }
}
