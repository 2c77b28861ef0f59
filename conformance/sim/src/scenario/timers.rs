//! What is yet to happen to actors by itself: their changes, and the end of their lives.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use posewire_model::graph::ActorId;

use super::actors::Group;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Timer {
    Expiry,
    /// With how many came before it.
    Change(u32),
}

#[derive(Default)]
pub(super) struct Timers(BinaryHeap<Reverse<(u32, ActorId, Timer)>>);

impl Timers {
    /// Sets those of an actor that has just spawned.
    pub fn start(&mut self, actor: ActorId, group: &Group, tick_rate: u32) {
        if let Some(frame) = group.member(actor).destroyed_in {
            self.0.push(Reverse((frame, actor, Timer::Expiry)));
        }
        self.set_change(actor, group, 0, tick_rate);
    }

    /// An actor changes at even intervals, and at most once in a frame. The members of a group take
    /// turns, so that together they change evenly too.
    pub fn set_change(&mut self, actor: ActorId, group: &Group, count: u32, tick_rate: u32) {
        let Some(rate) = group.traits.change_rate.filter(|&rate| rate > 0.0) else { return };
        let interval = (f64::from(tick_rate) / rate).max(1.0);
        let phase = phase(actor.0 - group.ids.start, group.ids.len() as u32);
        let wait = ((f64::from(count) + phase) * interval).ceil() as u32;
        let frame = group.member(actor).frame.saturating_add(wait);
        self.0.push(Reverse((frame, actor, Timer::Change(count))));
    }

    /// Takes the next that is due.
    pub fn pop(&mut self, frame: u32) -> Option<(ActorId, Timer)> {
        self.0.peek().filter(|Reverse((due, ..))| *due <= frame)?;
        self.0.pop().map(|Reverse((_, actor, timer))| (actor, timer))
    }
}

/// Between 0 and 1. A group's phases are evenly spaced, and those of neighbours are far apart, since
/// neighbours spawn together. Stepping by a large prime gives each phase once.
fn phase(member: u32, members: u32) -> f64 {
    const PRIME: u64 = 2_654_435_761;
    let place = u64::from(member) * PRIME % u64::from(members);
    (place as f64 + 0.5) / f64::from(members)
}
