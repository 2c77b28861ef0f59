//! Finds the connections that a capture holds twice, before and after address translation.

use std::net::SocketAddr;
use std::time::Duration;

use foldhash::{HashMap, HashSet};

use super::arrived::{Arrived, Ends, ends};
use crate::limits::{CONNECTIONS, REMEMBERED_PACKETS};

/// A host forwards a packet within this time.
const FORWARDING: Duration = Duration::from_millis(1);
/// A first handshake has a cookie of zeros, so those of two clients can be the same.
const COOKIE_BYTES: usize = 19;

/// A datagram's sender and receiver.
type Route = [SocketAddr; 2];

#[derive(Default)]
pub struct Copies {
    /// Recent datagrams, by part of their fingerprint.
    recent: Vec<Option<Seen>>,
    /// Their whole fingerprints, which are nearly all that is read and so are kept in few bytes.
    fingerprints: Vec<u64>,
    /// Pairs of routes on which the same bytes went by in quick succession.
    forwarded: HashSet<(Route, Route)>,
    /// The route that each copy's stands for.
    originals: HashMap<Route, Route>,
}

#[derive(Clone, Copy)]
struct Seen {
    route: Route,
    time: Option<Duration>,
}

/// The same bytes, between two pairs of ends.
#[derive(Clone, Copy)]
pub struct Repeat {
    earlier: Seen,
    later: Seen,
}

impl Repeat {
    pub fn earlier_ends(&self) -> Ends {
        ends(self.earlier.route[0], self.earlier.route[1])
    }
}

impl Copies {
    /// Gives a copy the addresses of the connection that it copies.
    pub fn readdress(&self, arrived: &mut Arrived) {
        let datagram = &mut arrived.datagram;
        if let Some(&[from, to]) = self.originals.get(&[datagram.from, datagram.to]) {
            datagram.from = from;
            datagram.to = to;
        }
    }

    /// Remembers a datagram, and says whether the same has just gone between two other ends.
    pub fn find_repeat(&mut self, arrived: &Arrived) -> Option<Repeat> {
        let route = [arrived.datagram.from, arrived.datagram.to];
        let later = Seen { route, time: arrived.steady_time };
        self.recent.resize(REMEMBERED_PACKETS, None);
        self.fingerprints.resize(REMEMBERED_PACKETS, 0);
        let slot = (arrived.fingerprint % REMEMBERED_PACKETS as u64) as usize;
        let earlier =
            if self.fingerprints[slot] == arrived.fingerprint { self.recent[slot] } else { None };
        self.fingerprints[slot] = arrived.fingerprint;
        self.recent[slot] = Some(later);
        let repeat = Repeat { earlier: earlier?, later };
        (repeat.earlier_ends() != arrived.ends()).then_some(repeat)
    }

    /// Whether a repeat shows its two connections to be one.
    pub fn is_translation(&mut self, repeat: Repeat, bytes: &[u8]) -> bool {
        let is_blank = || bytes.split(|&byte| byte != 0).any(|zeros| zeros.len() >= COOKIE_BYTES);
        let Repeat { earlier, later } = repeat;
        // A client's port is picked from the top of the range.
        let client = |route: Route| route.into_iter().max_by_key(SocketAddr::port);
        if client(earlier.route) == client(later.route) {
            return !is_blank();
        }
        // Two clients' packets keep their order. A forwarder's two sides take turns to be first.
        let delay = later.time.zip(earlier.time).map(|(to, from)| to.saturating_sub(from));
        if delay.is_none_or(|delay| delay.is_zero() || delay > FORWARDING) || is_blank() {
            return false;
        }
        if self.forwarded.len() >= CONNECTIONS {
            self.forwarded.clear();
        }
        self.forwarded.insert((earlier.route, later.route));
        self.forwarded.contains(&(reversed(later.route), reversed(earlier.route)))
    }

    /// From now on, one of a repeat's connections stands for both.
    pub fn merge(&mut self, repeat: Repeat, keeps_earlier: bool) {
        let [earlier, later] = [repeat.earlier.route, repeat.later.route];
        let (original, copy) = if keeps_earlier { (earlier, later) } else { (later, earlier) };
        if self.originals.len() >= 4 * CONNECTIONS {
            // Those that are still in use will be found again.
            self.originals.clear();
        }
        self.originals.insert(copy, original);
        self.originals.insert(reversed(copy), reversed(original));
    }
}

fn reversed([from, to]: Route) -> Route {
    [to, from]
}
