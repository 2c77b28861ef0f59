//! The totals of a whole capture.

use super::cause::Cause;
use super::class::ClassSummary;
use super::connection::ConnectionSummary;
use crate::options::DEFAULT_PORT;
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

    pub(crate) fn count_unrelated(&mut self, datagram: &Datagram) {
        self.unrelated += 1;
        self.cut_unrelated += u64::from(datagram.is_cut);
    }

    /// Now and then a datagram of other traffic parses by chance, and is followed for nothing.
    pub(crate) fn is_unreal(&self, connection: &ConnectionSummary) -> bool {
        let has_port = connection.server.port() == self.options.port.unwrap_or(DEFAULT_PORT)
            || connection.server.ip().is_unspecified();
        let parsed = connection.packets() - connection.unparsed();
        has_port
            || connection.handshakes >= 2
            || connection.messages > 0
            || parsed >= 2 && parsed > connection.unparsed()
    }

    pub(crate) fn add(&mut self, connection: ConnectionSummary, classes: &[ClassSummary]) {
        if !self.is_unreal(&connection) {
            self.unrelated += connection.packets();
            self.cut_unrelated += connection.count_of(&[Cause::SnapLength]);
            return;
        }
        for class in classes {
            ClassSummary::row(&mut self.classes, &class.name).add(class);
        }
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
