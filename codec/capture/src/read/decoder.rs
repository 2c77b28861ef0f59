//! Follows every connection in a capture, among whatever else was on the network.

use std::ops::RangeInclusive;
use std::sync::Arc;

use posewire_spec::Schema;

use super::connection::schedule::Schedule;
use super::content::Scratch;
use super::datagram::arrived::{Arrived, Ends};
use super::datagram::clock::Clock;
use super::datagram::copies::{Copies, Repeat};
use super::detect::detector::Knowledge;
use super::explain::{Explanation, Notes};
use super::flow::{Flow, Patience, Turn};
use super::flows::Flows;
use crate::file::BARE_ENDS;
use crate::replaced::Replaced;
use crate::{Datagram, Error, Options, Record, Summary, limits};

/// Turns datagrams into records, in bounded memory.
///
/// A packet is read once half a second of later traffic has been pushed and the client has said
/// whether it arrived, or else at [`step`](Self::step). Each connection's records are in order.
pub struct Decoder {
    options: Options,
    knowledge: Knowledge,
    clock: Clock,
    copies: Copies,
    schedule: Schedule,
    flows: Flows,
    scratch: Scratch,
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
        options.replaced.as_deref().map_or(Ok(()), Replaced::check).map_err(Error::BadOption)?;
        Ok(Self {
            knowledge: Knowledge::new(&options)?,
            summary: Summary::new(&options),
            options,
            clock: Clock::default(),
            copies: Copies::default(),
            schedule: Schedule::default(),
            flows: Flows::default(),
            scratch: Scratch::default(),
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
    pub fn push(&mut self, datagram: Datagram) {
        let timed = datagram.time.map(|time| self.clock.advance(time));
        if let Some((_, Some(step))) = timed {
            self.summary.count_clock_step(datagram.number, step);
        }
        let mut arrived = Arrived::new(datagram, timed.map(|(time, _)| time));
        if !self.has_wanted_port(&arrived) {
            return self.summary.count_unrelated(&arrived.datagram, false);
        }
        self.copies.readdress(&mut arrived);
        if let Some(repeat) = self.copies.find_repeat(&arrived) {
            self.merge_copy(repeat, &mut arrived);
        }
        let ends = arrived.ends();
        self.schedule.push(ends, &arrived);
        let flow = self.flows.entry(ends);
        flow.push(arrived);
        if flow.put_off.is_some() {
            self.serve(ends, 0, Patience::Full);
        }
        while let Some(ends) = self.schedule.due_turn() {
            self.serve(ends, 1, Patience::Full);
        }
        while let Some((ends, true)) = self.schedule.longest_put_off() {
            self.serve(ends, 0, Patience::Exhausted);
        }
    }

    /// Reads the next of the packets that are waiting, and says whether there was one. Call it
    /// until there is none when a live capture falls quiet.
    pub fn step(&mut self) -> bool {
        if let Some((ends, _)) = self.schedule.longest_put_off() {
            self.serve(ends, 0, Patience::Ended);
        } else if let Some(ends) = self.schedule.next_turn() {
            self.serve(ends, 1, Patience::Ended);
        } else {
            return false;
        }
        true
    }

    /// Reads all that is waiting, and gives up on every gap, since no more will come.
    pub fn finish(&mut self) {
        while self.step() {}
        self.flows.finish(&mut Turn {
            options: &self.options,
            knowledge: &mut self.knowledge,
            records: self.records.as_mut(),
            summary: &mut self.summary,
            scratch: &mut self.scratch,
        });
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
        self.flows.add_to(&mut summary);
        for class in &mut summary.classes {
            let unread = class.first_unread.take();
            class.first_unknown = unread.map(|unread| super::sample::shown(&unread, &self.options));
        }
        summary.sorted()
    }

    fn has_wanted_port(&self, arrived: &Arrived) -> bool {
        self.options.port.is_none_or(|port| {
            let ends = arrived.ends();
            ends == BARE_ENDS || ends.iter().any(|end| end.port() == port)
        })
    }

    /// Makes one flow of two that carry the same bytes, if one of them has not been read yet.
    fn merge_copy(&mut self, repeat: Repeat, arrived: &mut Arrived) {
        let [earlier, later] = [repeat.earlier_ends(), arrived.ends()];
        let is_unread = |ends| !self.flows.get(ends).is_some_and(Flow::is_followed);
        let copy = [&later, &earlier].into_iter().find(|ends| is_unread(ends)).copied();
        let copy = copy.filter(|_| self.flows.get(&earlier).is_some());
        let is_translation =
            |_: &Ends| self.copies.is_translation(repeat, &arrived.datagram.payload);
        let Some(copy) = copy.filter(is_translation) else {
            self.flows.entry(later).repeats += 1;
            return;
        };
        self.copies.merge(repeat, copy == later);
        self.copies.readdress(arrived);
        self.flows.entry(arrived.ends()).is_translated = true;
        let Some(flow) = self.flows.remove(&copy) else { return };
        flow.put_off.into_iter().for_each(|ticket| self.schedule.resume(ticket));
        for mut waiting in flow.into_datagrams() {
            self.schedule.release(&waiting);
            self.copies.readdress(&mut waiting);
            self.schedule.push(waiting.ends(), &waiting);
            self.flows.entry(waiting.ends()).push(waiting);
        }
    }

    /// Gives a flow some more turns. It uses those that it is ready for, and is put off with the rest.
    fn serve(&mut self, ends: Ends, turns: usize, patience: Patience) {
        let Self { schedule, explaining, explanations, .. } = self;
        let mut turn = Turn {
            options: &self.options,
            knowledge: &mut self.knowledge,
            records: self.records.as_mut(),
            summary: &mut self.summary,
            scratch: &mut self.scratch,
        };
        let notes = |number| {
            let (packets, schema) = explaining.as_ref()?;
            packets.contains(&number).then(|| Notes::new(schema.clone()))
        };
        self.flows.change(&ends, |flow| {
            flow.turns_owed += turns;
            let patience = match patience {
                Patience::Full => remaining_patience(flow, schedule),
                less => less,
            };
            while flow.turns_owed > 0 && !flow.is_idle() {
                let Some(index) = flow.ready(&mut turn, patience) else {
                    flow.put_off.get_or_insert_with(|| schedule.put_off(ends));
                    return;
                };
                let Some((read, explanation)) = flow.read(index, &mut turn, patience, notes) else {
                    break;
                };
                schedule.release(&read);
                explanations.extend(explanation);
                flow.turns_owed -= 1;
                flow.put_off.take().into_iter().for_each(|ticket| schedule.resume(ticket));
            }
            flow.turns_owed = 0;
            flow.put_off.take().into_iter().for_each(|ticket| schedule.resume(ticket));
        });
        self.flows.keep_within_limits(&mut turn);
    }
}

fn remaining_patience(flow: &Flow, schedule: &Schedule) -> Patience {
    let waited = flow.put_off.map(|ticket| schedule.waited(ticket)).unwrap_or_default();
    if flow.turns_owed > limits::PUT_OFF_PACKETS {
        Patience::Exhausted
    } else if waited > limits::WAIT_FOR_DETECTION || !flow.is_followed() && schedule.is_crowded() {
        Patience::ForAck
    } else {
        Patience::Full
    }
}
