//! Plays the scenario, to fit its cull distances and to see what it costs.

use crate::scenario::{Error, Load, Run, Scenario, Tally};

const MOST_TRIES: usize = 8;
/// A class whose load is this near the capture's is fitted.
const NEAR_ENOUGH: f64 = 0.02;
/// In centimetres. 0 would be no limit at all.
const LEAST_DISTANCE: f64 = 1.0;

/// The search for one class's cull distance.
pub(super) struct Search {
    pub class: usize,
    wanted: f64,
    too_near: f64,
    too_far: f64,
    next: f64,
    /// The distance with the least error so far.
    best: f64,
    least_error: f64,
}

impl Search {
    /// For this load, in a world in which nothing is further apart than `across`.
    pub fn new(class: usize, wanted: f64, across: f64) -> Self {
        let next = (across / 8.0).round();
        Self {
            class,
            wanted,
            too_near: LEAST_DISTANCE,
            too_far: across,
            next,
            best: next,
            least_error: f64::INFINITY,
        }
    }

    pub fn distance(&self) -> f64 {
        self.best
    }

    fn is_done(&self) -> bool {
        self.least_error <= NEAR_ENOUGH
    }

    /// Takes the load at the distance that was tried.
    fn learn(&mut self, load: f64) {
        let error = (load - self.wanted).abs() / self.wanted.max(f64::MIN_POSITIVE);
        if error < self.least_error {
            self.best = self.next;
            self.least_error = error;
        }
        if load < self.wanted {
            self.too_near = self.next;
        } else {
            self.too_far = self.next;
        }
        // The load goes roughly with the area.
        let guess = self.next * (self.wanted / load).sqrt();
        let is_possible = self.too_near < guess && guess < self.too_far;
        self.next = if is_possible { guess } else { (self.too_near * self.too_far).sqrt() }.round();
    }
}

/// With no budget, classes do not affect each other, so one run serves every search.
pub(super) fn fit(scenario: &mut Scenario, searches: &mut [Search]) -> Result<(), Error> {
    for _ in 0..MOST_TRIES {
        if searches.iter().all(Search::is_done) {
            break;
        }
        searches.iter().for_each(|search| scenario.set_cull_distance(search.class, search.next));
        let load = play(scenario)?;
        for search in searches.iter_mut() {
            search.learn(load.classes[search.class].bytes_per_second);
        }
    }
    searches.iter().for_each(|search| scenario.set_cull_distance(search.class, search.distance()));
    Ok(())
}

pub(super) fn play(scenario: &Scenario) -> Result<Load, Error> {
    let mut run = Run::new(scenario)?;
    let mut tally = Tally::new(scenario);
    for _ in 0..scenario.frames() {
        run.step()?;
        tally.add(run.graph());
    }
    Ok(Load::new(&tally, scenario))
}
