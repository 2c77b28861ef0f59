//! A network path that delays and loses what crosses it.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

/// What a path does to a datagram. The default is a perfect path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Network {
    /// Seconds, one way.
    pub latency: f64,
    /// The most seconds that are added to the latency, evenly at random.
    pub jitter: f64,
    /// The chance, from 0 to 1, that a datagram is lost.
    pub loss: f64,
    /// If above 0, losses come together, in outages of this many seconds.
    pub burst: f64,
    /// The same seed gives the same delays and losses.
    pub seed: u64,
}

/// One direction of one connection.
pub(crate) struct Path {
    link: Network,
    seed: u64,
    random: Pcg64,
    last_arrival: f64,
}

impl Path {
    pub fn new(link: Network, connection: u64) -> Self {
        let seed = link.seed ^ connection.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self { link, seed, random: Pcg64::seed_from_u64(seed), last_arrival: 0.0 }
    }

    /// When a datagram arrives, if it does. As in a router's queue, none overtakes another.
    pub fn cross(&mut self, sent: f64) -> Option<f64> {
        // Both are always drawn, so that a change of jitter does not change what is lost.
        let (fate, wait): (f64, f64) = self.random.random();
        let fate = if self.link.burst > 0.0 { self.fate_of_spell(sent) } else { fate };
        (fate >= self.link.loss).then(|| {
            let arrival = sent + self.link.latency + wait * self.link.jitter;
            self.last_arrival = self.last_arrival.max(arrival);
            self.last_arrival
        })
    }

    /// Time is cut into spells of one burst, each lost or not as a whole. So the outages do not
    /// depend on what is sent, and two kinds of message meet the same ones.
    fn fate_of_spell(&self, sent: f64) -> f64 {
        let mut random = Pcg64::seed_from_u64(self.seed);
        let (phase, salt): (f64, u64) = random.random();
        let spell = (sent / self.link.burst + phase) as u64;
        Pcg64::seed_from_u64(salt ^ spell).random()
    }
}

/// The first frame that starts at or after a time. A rounding error does not cost a frame.
pub(crate) fn frame_at(seconds: f64, frames_per_second: f64) -> u64 {
    (seconds * frames_per_second - 1e-4).ceil() as u64
}
