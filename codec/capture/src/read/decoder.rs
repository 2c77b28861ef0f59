//! Follows every connection in a capture, among whatever else was on the network.

use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashMap;
use posewire_spec::Schema;

use super::connection::packet::Packet;
use super::connection::schedule::Schedule;
use super::datagram::{Ends, Sequences, Sorter};
use super::detect::family::{Family, parse_any};
use super::explain::{Explanation, Notes};
use super::flow::Flow;
use crate::file::BARE_ENDS;
use crate::options::DEFAULT_PORT;
use crate::{Datagram, Error, Options, Record, Summary, limits};

/// Turns datagrams into records, in bounded memory.
///
/// A packet is read once half a second of later traffic has been pushed, or at
/// [`step`](Self::step): that is how reordering is undone and acknowledgements are known.
pub struct Decoder {
    options: Options,
    families: Vec<Family>,
    sorter: Sorter,
    schedule: Schedule<Ends>,
    flows: HashMap<Ends, Flow>,
    /// What all the flows hold.
    state_bytes: usize,
    /// `None` if only the summary is wanted.
    records: Option<Vec<Record>>,
    explaining: Option<(RangeInclusive<u64>, Arc<Schema>)>,
    explanations: Vec<Explanation>,
    /// Of the flows that are no longer followed.
    summary: Summary,
}

impl Decoder {
    /// Fails if an option is out of range.
    pub fn new(options: Options) -> Result<Self, Error> {
        let options = options.compiled();
        Ok(Self {
            families: Family::all(&options)?,
            summary: Summary::new(&options),
            options,
            sorter: Sorter::default(),
            schedule: Schedule::new(),
            flows: HashMap::default(),
            state_bytes: 0,
            records: Some(Vec::new()),
            explaining: None,
            explanations: Vec::new(),
        })
    }

    /// Also explains the packets with these numbers.
    #[must_use]
    pub fn explaining(self, packets: RangeInclusive<u64>) -> Self {
        Self { explaining: Some((packets, self.options.catalog.schema().clone())), ..self }
    }

    /// Gives no records. Every message is still checked, and the summary is the same, but sooner.
    #[must_use]
    pub fn summary_only(mut self) -> Self {
        self.options.is_summary_only = true;
        self.records = None;
        self
    }

    /// Takes the next datagram.
    pub fn push(&mut self, mut datagram: Datagram) {
        let ends = self.sorter.sort(&mut datagram, |bytes| {
            let Packet::Data(header, _) = parse_any(&self.families, bytes)? else { return None };
            Some(Sequences { own: header.sequence, acked: header.acked })
        });
        let flow = match self.flows.get_mut(&ends) {
            Some(flow) => flow,
            None => {
                if !self.may_be_unreal(ends, &datagram) {
                    return self.summary.count_unrelated(&datagram);
                }
                self.make_room_for_a_flow();
                self.flows.entry(ends).or_insert(Flow::new(&self.options, &self.families, ends))
            }
        };
        let now = datagram.time;
        self.schedule.push(ends, &datagram);
        flow.push(datagram);
        while self.schedule.is_due(now, |ends| self.flows[ends].is_undecided()) {
            self.step();
        }
    }

    /// Reads the next of the packets that are waiting, and says whether there was one. Call it
    /// until there is none when a live capture falls quiet.
    pub fn step(&mut self) -> bool {
        let Some(ends) = self.schedule.next_turn() else { return false };
        let Some(flow) = self.flows.get_mut(&ends) else { return false };
        self.state_bytes -= flow.bytes_held();
        if let Some(waiting) = flow.pop(&self.options) {
            self.schedule.release(&waiting.datagram);
            let explaining = self.explaining.as_ref();
            let notes = explaining
                .filter(|(packets, _)| packets.contains(&waiting.datagram.number))
                .map(|(_, schema)| Notes::new(schema.clone()));
            let explanation = flow.read(&waiting, &self.options, self.records.as_mut(), notes);
            self.explanations.extend(explanation);
        }
        self.state_bytes += flow.bytes_held();
        while self.state_bytes > limits::STATE_BYTES && self.drop_quietest() {}
        true
    }

    /// Reads all that is waiting, and gives up on every gap, since no more will come.
    pub fn finish(&mut self) {
        while self.step() {}
        let mut flows: Vec<&mut Flow> = self.flows.values_mut().collect();
        flows.sort_by_key(|flow| flow.last_seen);
        for flow in flows {
            self.state_bytes -= flow.bytes_held();
            flow.finish(&self.options, self.records.as_mut());
            self.state_bytes += flow.bytes_held();
        }
    }

    /// The records found since the last call.
    pub fn records(&mut self) -> impl Iterator<Item = Record> {
        self.records.as_mut().map(|records| records.drain(..)).into_iter().flatten()
    }

    /// The packets explained since the last call.
    pub fn explanations(&mut self) -> impl Iterator<Item = Explanation> {
        self.explanations.drain(..)
    }

    /// What has been read so far.
    pub fn summary(&self) -> Summary {
        let mut summary = self.summary.clone();
        let mut flows: Vec<&Flow> = self.flows.values().collect();
        flows.sort_by_key(|flow| flow.totals().first_packet);
        for flow in flows {
            flow.add_to(&mut summary);
        }
        summary.sorted()
    }

    /// Whether a flow's port, or else its bytes, make it worth following.
    fn may_be_unreal(&self, ends: Ends, datagram: &Datagram) -> bool {
        let port = self.options.port.unwrap_or(DEFAULT_PORT);
        ends == BARE_ENDS
            || ends.iter().any(|end| end.port() == port)
            || self.options.port.is_none() && parse_any(&self.families, &datagram.payload).is_some()
    }

    fn make_room_for_a_flow(&mut self) {
        while self.flows.len() >= limits::CONNECTIONS {
            // If none is idle, reading packets will make one so.
            if !self.drop_quietest() && !self.step() {
                break;
            }
        }
    }

    /// Drops the idle flow that has been quiet longest, and says whether there was one.
    fn drop_quietest(&mut self) -> bool {
        let idle = self.flows.iter().filter(|(_, flow)| flow.is_idle());
        let quietest = idle.min_by_key(|(_, flow)| flow.last_seen).map(|(ends, _)| *ends);
        let Some(mut flow) = quietest.and_then(|ends| self.flows.remove(&ends)) else {
            return false;
        };
        self.state_bytes -= flow.bytes_held();
        flow.finish(&self.options, self.records.as_mut());
        self.summary.dropped += u64::from(self.summary.is_unreal(flow.totals()));
        flow.add_to(&mut self.summary);
        true
    }
}
