//! All the flows of a capture, within the limits on their number and their memory.

use std::hash::{Hash, Hasher};
use std::net::SocketAddr;

use foldhash::HashMap;

use super::datagram::arrived::Ends;
use super::flow::{Flow, Turn};
use crate::{Summary, limits};

#[derive(Default)]
pub(super) struct Flows {
    flows: HashMap<Key, Box<Flow>>,
    /// How many are being read as connections, and what those hold.
    followed: usize,
    state_bytes: usize,
}

/// An address would hash itself in many small pieces, which is slow.
#[derive(PartialEq, Eq)]
struct Key(Ends);

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for end in &self.0 {
            let port = u64::from(end.port());
            match end {
                SocketAddr::V4(end) => hasher.write_u64(port << 32 | u64::from(end.ip().to_bits())),
                SocketAddr::V6(end) => (port, end.ip().to_bits()).hash(hasher),
            }
        }
    }
}

impl Flows {
    pub fn entry(&mut self, ends: Ends) -> &mut Flow {
        self.flows.entry(Key(ends)).or_default()
    }

    pub fn get(&self, ends: &Ends) -> Option<&Flow> {
        self.flows.get(&Key(*ends)).map(Box::as_ref)
    }

    pub fn remove(&mut self, ends: &Ends) -> Option<Box<Flow>> {
        let flow = self.flows.remove(&Key(*ends))?;
        self.followed -= usize::from(flow.is_followed());
        self.state_bytes -= flow.bytes_held();
        Some(flow)
    }

    /// Changes one flow, and forgets it if it is other traffic and has nothing waiting.
    pub fn change(&mut self, ends: &Ends, change: impl FnOnce(&mut Flow)) {
        let Some(flow) = self.flows.get_mut(&Key(*ends)) else { return };
        self.followed -= usize::from(flow.is_followed());
        self.state_bytes -= flow.bytes_held();
        change(flow);
        self.followed += usize::from(flow.is_followed());
        self.state_bytes += flow.bytes_held();
        if flow.is_idle() && !flow.is_followed() {
            self.flows.remove(&Key(*ends));
        }
    }

    /// Drops quiet connections, and failing that shrinks the largest, until the limits hold.
    pub fn keep_within_limits(&mut self, turn: &mut Turn<'_>) {
        while self.followed > limits::CONNECTIONS && self.drop_quietest(turn) {}
        while self.state_bytes > limits::STATE_BYTES {
            if !self.drop_quietest(turn) && !self.shrink_largest(turn) {
                break;
            }
        }
    }

    /// Gives up on every gap, since no more packets will come.
    pub fn finish(&mut self, turn: &mut Turn<'_>) {
        let mut order: Vec<_> =
            self.flows.iter().map(|(Key(ends), it)| (it.last_seen.number, *ends)).collect();
        order.sort();
        for (_, ends) in order {
            self.change(&ends, |flow| flow.finish(turn));
        }
    }

    pub fn add_to(&self, summary: &mut Summary) {
        let mut flows: Vec<_> = self.flows.values().collect();
        flows.sort_by_key(|flow| flow.first_packet());
        flows.into_iter().for_each(|flow| flow.add_to(summary));
    }

    /// Drops the idle flow that has been quiet longest, and says whether there was one.
    fn drop_quietest(&mut self, turn: &mut Turn<'_>) -> bool {
        let idle = self.flows.iter().filter(|(_, flow)| flow.is_idle());
        let quietest = idle.min_by_key(|(_, flow)| flow.last_seen.number).map(|(key, _)| key.0);
        let Some(mut flow) = quietest.and_then(|ends| self.remove(&ends)) else { return false };
        flow.finish(turn);
        flow.add_to(turn.summary);
        turn.summary.dropped += 1;
        true
    }

    /// Says whether that freed anything.
    fn shrink_largest(&mut self, turn: &mut Turn<'_>) -> bool {
        let sizes = self.flows.iter().map(|(Key(ends), flow)| (flow.bytes_held(), *ends));
        let Some((_, ends)) = sizes.max() else { return false };
        let before = self.state_bytes;
        self.change(&ends, |flow| flow.shrink(turn));
        turn.summary.shrunk += 1;
        self.state_bytes < before
    }
}
