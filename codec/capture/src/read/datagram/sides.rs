//! Tells the two directions apart in a list of datagrams that does not give them.

use std::net::SocketAddr;

use super::arrived::Arrived;
use crate::file::BARE_ENDS;
use crate::framing::packet_distance;
use crate::read::connection::header::Parser;

#[derive(Default)]
pub struct Sides {
    /// The latest sequence of the first end, and the latest that it acknowledged.
    first_end: Option<[u16; 2]>,
}

impl Sides {
    /// Starts from the first line that has a direction, so that earlier lines are compared with it.
    pub fn look_ahead<'a>(&mut self, all: impl Iterator<Item = &'a Arrived>, parser: Parser<'_>) {
        for arrived in all.filter(|arrived| !arrived.is_undirected()) {
            if self.first_end.is_some() {
                break;
            }
            self.sender(arrived, parser);
        }
    }

    /// Takes the datagrams in the order that they came.
    pub fn sender(&mut self, arrived: &Arrived, parser: Parser<'_>) -> SocketAddr {
        let [first, second] = BARE_ENDS;
        let from = arrived.datagram.from;
        if !arrived.is_undirected() && !from.ip().is_unspecified() {
            return from;
        }
        let Some(header) = parser.peek_header(&arrived.datagram.payload, false) else {
            return if arrived.is_undirected() { first } else { from };
        };
        let as_first = [header.sequence, header.acked];
        let as_second = [header.acked, header.sequence];
        // Each end's sequence is close to its own last one, and to what the other acknowledged.
        let is_first = match self.first_end {
            _ if !arrived.is_undirected() => from == first,
            Some(last) => distance(last, as_first) <= distance(last, as_second),
            None => true,
        };
        self.first_end = Some(if is_first { as_first } else { as_second });
        if is_first { first } else { second }
    }
}

fn distance(from: [u16; 2], to: [u16; 2]) -> u16 {
    from.into_iter().zip(to).map(|(from, to)| packet_distance(from, to).unsigned_abs()).sum()
}
