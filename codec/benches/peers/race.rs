//! Times several contestants in turn, many times over, so that all meet the same noise.

use std::time::Instant;

const ROUNDS: usize = 101;

#[derive(Default)]
pub struct Race<'a> {
    contestants: Vec<(String, Box<dyn FnMut() + 'a>)>,
}

/// Each contestant's median time for one round, in nanoseconds.
pub struct Times(pub Vec<(String, f64)>);

impl<'a> Race<'a> {
    pub fn enter(&mut self, name: impl Into<String>, round: impl FnMut() + 'a) {
        self.contestants.push((name.into(), Box::new(round)));
    }

    pub fn run(mut self) -> Times {
        let mut samples = vec![Vec::new(); self.contestants.len()];
        for _ in 0..ROUNDS {
            for ((_, round), samples) in self.contestants.iter_mut().zip(&mut samples) {
                let start = Instant::now();
                round();
                samples.push(start.elapsed());
            }
        }
        let medians = samples.into_iter().map(|mut samples| {
            samples.sort();
            samples[ROUNDS / 2].as_nanos() as f64
        });
        Times(self.contestants.into_iter().map(|(name, _)| name).zip(medians).collect())
    }
}

impl Times {
    pub fn of(&self, name: &str) -> f64 {
        self.0.iter().find(|(other, _)| other == name).expect("a contestant's name").1
    }
}
