//! A connection's stream of compact messages, read as its client would.

use posewire::compact::{MOST_SLOTS, Receiver};
use posewire::{Bits, NetVersion, PackedVector, Player, Reader};

use crate::Compact;

/// A channel, and the actor on it.
type Source = (Option<u32>, Option<u64>);

#[derive(Clone, Default)]
pub(super) struct Stream {
    source: Source,
    receiver: Option<Box<Receiver<MOST_SLOTS>>>,
}

impl Stream {
    /// The players that a message places. It has been read once, and has no fault.
    #[inline(never)]
    pub fn receive(
        &mut self,
        source: Source,
        bits: Bits<'_>,
    ) -> (Vec<Player<PackedVector>>, Compact) {
        // Another actor is another sender (`compact.number`).
        if source != self.source {
            *self = Self { source, receiver: None };
        }
        let Ok(Some(received)) = self.receiver.get_or_insert_default().receive(bits) else {
            let number = Reader::new(bits, NetVersion::UE5_7).packed_int().unwrap_or_default();
            return (Vec::new(), Compact { number, unplaced: 0, is_late: true });
        };
        let widened = |Player { uid, location, yaw }: Player| Player {
            uid,
            location: PackedVector::Scaled(location.map(i64::from)),
            yaw,
        };
        let unplaced = received.unplaced().count() as u32;
        let compact = Compact { number: received.number(), unplaced, is_late: false };
        (received.players().map(widened).collect(), compact)
    }

    /// The same for a message that never arrived, and so must leave no mark on the receiver.
    #[inline(never)]
    pub fn preview(&self, source: Source, bits: Bits<'_>) -> (Vec<Player<PackedVector>>, Compact) {
        self.clone().receive(source, bits)
    }

    pub fn bytes_held(&self) -> usize {
        self.receiver.as_deref().map_or(0, size_of_val)
    }
}
