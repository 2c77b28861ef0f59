//! A datagram as the decoder holds it.

use std::hash::BuildHasher;
use std::net::SocketAddr;
use std::time::Duration;

use foldhash::quality::FixedState;

use crate::Datagram;
use crate::file::BARE_ENDS;

/// The two ends of a connection, the one with the lower port first.
pub type Ends = [SocketAddr; 2];

pub struct Arrived {
    pub datagram: Datagram,
    /// Its time, had the capture's clock never been set back.
    pub steady_time: Option<Duration>,
    /// A hash of its bytes.
    pub fingerprint: u64,
}

impl Arrived {
    pub fn new(datagram: Datagram, steady_time: Option<Duration>) -> Self {
        let fingerprint = FixedState::default().hash_one(&datagram.payload[..]);
        Self { datagram, steady_time, fingerprint }
    }

    /// It comes from a list that does not say who sent it.
    #[inline]
    pub fn is_undirected(&self) -> bool {
        self.datagram.from == self.datagram.to
    }

    #[inline]
    pub fn ends(&self) -> Ends {
        if self.is_undirected() { BARE_ENDS } else { ends(self.datagram.from, self.datagram.to) }
    }
}

#[inline]
pub fn ends(from: SocketAddr, to: SocketAddr) -> Ends {
    // Ports nearly always differ, and are the quicker to compare.
    if from.port().cmp(&to.port()).then_with(|| from.cmp(&to)).is_le() {
        [from, to]
    } else {
        [to, from]
    }
}
