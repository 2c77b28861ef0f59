//! The totals of a whole capture.

use std::time::Duration;

use super::class::ClassSummary;
use super::connection::{ConnectionSummary, Tally};
use crate::{Datagram, Options, limits};

/// The totals of a whole capture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// Each Unreal connection, in the order that they began.
    pub connections: Vec<ConnectionSummary>,
    /// Each class over all connections, the costliest first.
    pub classes: Vec<ClassSummary>,
    /// UDP datagrams that are not Unreal's.
    pub unrelated: u64,
    /// Connections that were dropped to stay within the limits.
    pub dropped: u64,
    /// How often a busy connection had to forget its names, for the same reason.
    pub(crate) shrunk: u64,
    /// How often the clock was set back, and by how much the first time.
    pub(super) clock_steps: Option<(Tally, Duration)>,
    pub(super) unrelated_on_usual_port: u64,
    pub(super) cut_unrelated: u64,
    pub(super) options: Options,
}

impl Summary {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            connections: vec![],
            classes: vec![],
            unrelated: 0,
            dropped: 0,
            shrunk: 0,
            clock_steps: None,
            unrelated_on_usual_port: 0,
            cut_unrelated: 0,
            options: options.clone(),
        }
    }

    /// How many packets and payloads could not be read.
    pub fn faults(&self) -> u64 {
        self.connections
            .iter()
            .flat_map(|connection| connection.faults.values())
            .map(|tally| tally.count)
            .sum()
    }

    pub(crate) fn count_unrelated(&mut self, datagram: &Datagram, has_usual_port: bool) {
        self.unrelated += 1;
        self.cut_unrelated += u64::from(datagram.is_cut);
        self.unrelated_on_usual_port += u64::from(has_usual_port);
    }

    pub(crate) fn count_clock_step(&mut self, packet: u64, step: Duration) {
        let none_yet = (Tally { count: 0, first_packet: packet }, step);
        self.clock_steps.get_or_insert(none_yet).0.count += 1;
    }

    pub(crate) fn add_classes(&mut self, classes: &[ClassSummary]) {
        for class in classes {
            let place = ClassSummary::place(&mut self.classes, &class.name);
            self.classes[place].add(class);
        }
    }

    pub(super) fn total(&self, count: impl Fn(&ConnectionSummary) -> u64) -> u64 {
        self.connections.iter().map(count).sum()
    }

    pub(crate) fn add(&mut self, mut connection: ConnectionSummary, classes: &[ClassSummary]) {
        connection.from_server.missing += connection.missing_at_end;
        self.add_classes(classes);
        if self.connections.len() < limits::SUMMARY_ROWS + limits::CONNECTIONS {
            self.connections.push(connection);
        }
    }

    pub(crate) fn sorted(mut self) -> Self {
        self.connections.sort_by_key(|connection| connection.first_packet);
        self.classes.sort_by_key(|class| std::cmp::Reverse(class.bits));
        self
    }
}
