//! Counts over time, in a fixed number of buckets that widen as the capture goes on.

use std::ops::AddAssign;

use serde::Serialize;

use crate::limits::PROFILE_BUCKETS;

const FIRST_WIDTH: f64 = 0.1;
/// Keeps a time on a bucket's very edge from being rounded into the bucket before.
const SLACK: f64 = 1e-7;

#[derive(Debug, Serialize)]
pub struct Timeline {
    /// Where the first bucket starts, in seconds since the capture began.
    origin: Option<f64>,
    /// Of a bucket, in seconds.
    width: f64,
    /// The time for which clients were connected, added up.
    seconds: Vec<f64>,
    /// The part of that which was their join.
    joining: Vec<f64>,
    pub server: Packets,
    pub client: Packets,
}

/// One end's packets in each bucket.
#[derive(Debug, Default, Serialize)]
pub struct Packets {
    /// With those that the capture lacks.
    pub sent: Vec<i64>,
    /// A packet that comes late takes one off again.
    pub lost: Vec<i64>,
}

impl Timeline {
    pub fn new() -> Self {
        Self {
            origin: None,
            width: FIRST_WIDTH,
            seconds: Vec::new(),
            joining: Vec::new(),
            server: Packets::default(),
            client: Packets::default(),
        }
    }

    /// `None` if the buckets must [`widen`](Self::widen) first.
    pub fn bucket(&mut self, time: f64) -> Option<usize> {
        let origin = *self.origin.get_or_insert(time);
        Some(((time - origin + SLACK) / self.width) as usize)
            .filter(|&bucket| bucket < PROFILE_BUCKETS)
    }

    /// Every series that is kept elsewhere must be given to [`merge_pairs`] too.
    pub fn widen(&mut self) {
        self.width *= 2.0;
        merge_pairs(&mut self.seconds);
        merge_pairs(&mut self.joining);
        for packets in [&mut self.server, &mut self.client] {
            merge_pairs(&mut packets.sent);
            merge_pairs(&mut packets.lost);
        }
    }

    /// Spreads one client's time between two packets over the buckets, of which `last` holds `end`.
    pub fn add_presence(&mut self, start: f64, end: f64, last: usize, is_joining: bool) {
        let mut end = end;
        for bucket in (0..=last).rev() {
            let from = start.max(self.origin.unwrap_or(start) + bucket as f64 * self.width);
            let seconds = (end - from).max(0.0);
            add(&mut self.seconds, bucket, seconds);
            add(&mut self.joining, bucket, if is_joining { seconds } else { 0.0 });
            end = from;
            if end <= start {
                break;
            }
        }
    }
}

#[inline]
pub fn add<T: Copy + Default + AddAssign>(series: &mut Vec<T>, bucket: usize, amount: T) {
    if series.len() <= bucket {
        series.resize(bucket + 1, T::default());
    }
    series[bucket] += amount;
}

pub fn merge_pairs<T: Copy + std::iter::Sum>(series: &mut Vec<T>) {
    *series = series.chunks(2).map(|pair| pair.iter().copied().sum()).collect();
}
