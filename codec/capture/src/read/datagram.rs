//! The datagram stage: which connection a datagram belongs to.

use std::net::SocketAddr;

use crate::Datagram;
use crate::file::BARE_ENDS;
use crate::framing::packet_distance;

/// The two ends of a connection, the lesser first.
pub(super) type Ends = [SocketAddr; 2];

/// The two numbers in a packet's header.
#[derive(Clone, Copy)]
pub(super) struct Sequences {
    pub own: u16,
    pub acked: u16,
}

#[derive(Default)]
pub(super) struct Sorter {
    /// For datagrams with no direction: the latest numbers, as the first end would send them.
    first_end: Option<Sequences>,
}

impl Sorter {
    /// Names the datagram's connection. One with no direction is given one, from its `sequences`.
    pub fn sort(
        &mut self,
        datagram: &mut Datagram,
        sequences: impl FnOnce(&[u8]) -> Option<Sequences>,
    ) -> Ends {
        if datagram.from == datagram.to {
            let [first, second] = BARE_ENDS;
            let is_first = sequences(&datagram.payload).is_none_or(|it| self.is_from_first_end(it));
            datagram.from = if is_first { first } else { second };
            datagram.to = if is_first { second } else { first };
        }
        [datagram.from.min(datagram.to), datagram.from.max(datagram.to)]
    }

    /// Each end's sequence is close to its own last one, and to what the other acknowledged.
    fn is_from_first_end(&mut self, sent: Sequences) -> bool {
        let last = self.first_end.unwrap_or(sent);
        let mirrored = Sequences { own: sent.acked, acked: sent.own };
        let is_first = last.distance_to(sent) <= last.distance_to(mirrored);
        self.first_end = Some(if is_first { sent } else { mirrored });
        is_first
    }
}

impl Sequences {
    fn distance_to(self, other: Self) -> u16 {
        packet_distance(self.own, other.own).unsigned_abs()
            + packet_distance(self.acked, other.acked).unsigned_abs()
    }
}
