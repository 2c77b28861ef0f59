//! The pipelines of one flow: one for each session, with one summary between them.

use super::accountant::Accountant;
use super::counter::Counter;
use super::detect::ranking::Ranking;
use super::detect::trial::Guess;
use super::pipeline::{Pass, Pipeline};
use crate::{Framing, Options};

pub(super) type CountedPipeline = Pipeline<Ranking<Framing>, Counter>;

pub(super) struct Pipelines {
    /// It has the framings and the counter, which are handed on when another session's turn comes.
    pub current: CountedPipeline,
    /// `None` until a data packet has been read.
    session: Option<u64>,
    others: Vec<(u64, CountedPipeline)>,
}

impl Pipelines {
    pub fn new(guess: &Guess, mut counter: Counter, options: &Options) -> Self {
        let profiler = options.profiler.as_ref();
        counter.accountant = profiler.map(|it| Accountant::new(it, guess.client).into());
        let current = Pipeline::new(guess.family.ranking(), counter, guess.origin(0), options);
        Self { current, session: None, others: Vec::new() }
    }

    pub fn get(&self, session: u64) -> Option<&CountedPipeline> {
        if self.session == Some(session) {
            return Some(&self.current);
        }
        self.others.iter().find(|(id, _)| *id == session).map(|(_, pipeline)| pipeline)
    }

    pub fn bytes_held(&self) -> usize {
        let others = self.others.iter().map(|(_, pipeline)| pipeline.bytes_held());
        self.current.bytes_held() + others.sum::<usize>()
    }

    /// Makes a session's pipeline the current one.
    pub fn switch(&mut self, session: u64, guess: &Guess, options: &Options) {
        let Some(former) = self.session.replace(session).filter(|&former| former != session) else {
            return;
        };
        let mut next = match self.others.iter().position(|(id, _)| *id == session) {
            Some(index) => self.others.remove(index).1,
            None => {
                let totals = &mut self.current.watcher.connection;
                totals.sessions += 1;
                let origin = guess.origin(totals.sessions - 1);
                Pipeline::new(guess.family.ranking(), Counter::new(totals.clone()), origin, options)
            }
        };
        hand_on(&mut self.current, &mut next);
        self.others.push((former, std::mem::replace(&mut self.current, next)));
    }

    /// Ends the other sessions that are not to be kept, giving up on their gaps.
    pub fn retain(&mut self, keeps: impl Fn(u64) -> bool, pass: &mut Pass<'_>) {
        for (_, mut ended) in self.others.extract_if(.., |(id, _)| !keeps(*id)) {
            hand_on(&mut self.current, &mut ended);
            ended.finish(pass);
            hand_on(&mut ended, &mut self.current);
        }
    }
}

fn hand_on(from: &mut CountedPipeline, to: &mut CountedPipeline) {
    std::mem::swap(&mut from.framings, &mut to.framings);
    std::mem::swap(&mut from.watcher, &mut to.watcher);
}
