//! `node.buckets`

use std::sync::Arc;

use super::list::List;
use crate::graph::ids::ActorSet;
use crate::graph::{ActorId, BucketSettings, Connection, Gather, Node, Reason, World};

pub(super) struct Buckets {
    settings: Arc<BucketSettings>,
    buckets: Vec<ActorSet>,
    streaming: List,
}

impl Buckets {
    pub fn new(settings: Arc<BucketSettings>) -> Self {
        let buckets = vec![ActorSet::default(); settings.buckets as usize];
        Self { settings, buckets, streaming: List::default() }
    }

    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.buckets.iter().flat_map(|bucket| bucket.iter().copied()).chain(self.streaming.actors())
    }

    /// `node.thresholds`
    fn rebalance(&mut self) {
        let count = || self.buckets.iter().map(|bucket| bucket.len()).sum::<usize>();
        let threshold = self.settings.thresholds.iter().find(|t| count() <= t.max_actors as usize);
        let wanted = threshold.map_or(self.buckets.len(), |threshold| threshold.buckets as usize);
        if wanted != self.buckets.len() {
            let mut actors =
                self.buckets.iter().flat_map(|b| b.iter().copied()).collect::<Vec<_>>();
            actors.sort_unstable();
            self.buckets = vec![ActorSet::default(); wanted];
            for (index, actor) in actors.into_iter().enumerate() {
                self.buckets[index % wanted].insert(actor);
            }
        }
    }
}

impl Node for Buckets {
    fn add(&mut self, actor: ActorId, world: &mut World) {
        if world.level(actor).is_some() {
            self.streaming.insert(actor, world);
        } else if let Some(emptiest) = self.buckets.iter_mut().min_by_key(|bucket| bucket.len()) {
            emptiest.insert(actor);
            self.rebalance();
        }
    }

    fn remove(&mut self, actor: ActorId, world: &mut World) {
        if self.buckets.iter_mut().any(|bucket| bucket.remove(actor)) {
            self.rebalance();
        } else {
            self.streaming.take(actor, world);
        }
    }

    fn gather(&mut self, gather: &mut Gather<'_>) {
        let frame = gather.world().frame();
        let turn = frame as usize % self.buckets.len();
        gather.offer(&self.buckets[turn]);
        self.streaming.gather(gather);
        if self.settings.fast_path && frame.is_multiple_of(self.settings.fast_modulo) {
            let others = self.buckets.iter().enumerate().filter(|&(index, _)| index != turn);
            others.for_each(|(_, bucket)| gather.offer_fast(bucket));
        }
    }

    fn explain(&self, actor: ActorId, _: &Connection, world: &World) -> Option<Reason> {
        let count = self.buckets.len();
        let bucket = self.buckets.iter().position(|b| b.has(actor))?;
        let next = next_turn(world.frame(), bucket, count);
        let text = format!("it is in one of {count} buckets, whose turn comes in frame {next}.");
        let remedy = "Lower `buckets`, which on a grid is `moving.buckets`.";
        Some(Reason::new("other_bucket", "node.buckets", text).remedy(remedy).passing())
    }
}

/// The first frame from `frame` on in which it is the turn of `index`, among `count`.
pub(super) fn next_turn(frame: u32, index: usize, count: usize) -> usize {
    frame as usize + (index + count - frame as usize % count) % count
}
