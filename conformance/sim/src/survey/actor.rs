//! One actor of a capture, over all the clients that had it.

use std::sync::Arc;

use super::track::Track;

/// From one time to another, in seconds since the capture began. The second may be infinite.
pub(crate) type Span = [f64; 2];

/// `None` for channels that opened before the capture began.
pub(crate) type ClassName = Option<Arc<str>>;

#[derive(Default)]
pub(crate) struct Actor {
    pub class: ClassName,
    pub id: Option<u64>,
    pub stays: Vec<Stay>,
    pub track: Track,
    /// How many times any client was sent its movement.
    pub movements: u64,
    /// The same, for a sync message or an empty update.
    pub messages: u64,
    pub has_slept: bool,
    /// A client calls its functions, and so owns it.
    pub is_called: bool,
}

/// The time for which one client had it, dormant or not.
#[derive(Clone, Copy)]
pub(crate) struct Stay {
    pub client: usize,
    pub span: Span,
}

impl Actor {
    /// The times for which any client had it, in order.
    pub fn lives(&self) -> Vec<Span> {
        let mut spans: Vec<Span> = self.stays.iter().map(|stay| stay.span).collect();
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        spans.dedup_by(|next, life| {
            let overlaps = next[0] <= life[1];
            if overlaps {
                life[1] = life[1].max(next[1]);
            }
            overlaps
        });
        spans
    }

    /// The seconds within a span for which clients had it, added up.
    pub fn held(&self, within: Span) -> f64 {
        self.stays.iter().map(|stay| overlap(stay.span, within)).sum()
    }
}

pub(crate) fn overlap(a: Span, b: Span) -> f64 {
    (a[1].min(b[1]) - a[0].max(b[0])).max(0.0)
}
