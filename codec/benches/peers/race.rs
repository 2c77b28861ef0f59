//! Times several contestants in turn, many times over, so that all meet the same noise.

use std::hint::black_box;
use std::time::Instant;

const ROUNDS: usize = 2001;

/// The inputs are timed in parts so short that a busy machine interrupts few of them.
pub const PARTS: usize = 50;

/// Does one part of the inputs, and gives the nanoseconds that each took.
type Contestant<'a> = Box<dyn FnMut(usize) -> f64 + 'a>;

/// A line to print: the peer's time over ours.
pub struct Ratio {
    pub name: String,
    pub peer: &'static str,
    pub ours: &'static str,
}

pub struct Race<'a> {
    ratios: Vec<Ratio>,
    /// With no filter, contestants that are in no ratio run too.
    runs_all: bool,
    contestants: Vec<(&'static str, Contestant<'a>)>,
}

impl<'a> Race<'a> {
    /// A race for those of the ratios that the command line asks for, if there are any.
    pub fn of(ratios: impl IntoIterator<Item = Ratio>) -> Option<Self> {
        let words: Vec<String> =
            std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
        let runs_all = words.is_empty();
        let is_wanted =
            |ratio: &Ratio| runs_all || words.iter().any(|word| ratio.name.contains(word));
        let ratios: Vec<Ratio> = ratios.into_iter().filter(is_wanted).collect();
        (!ratios.is_empty()).then_some(Self { ratios, runs_all, contestants: Vec::new() })
    }

    /// Enters a job that is done on each input. Its result is kept from the optimiser.
    pub fn enter<T, R>(
        &mut self,
        name: &'static str,
        inputs: &'a [T],
        mut job: impl FnMut(&'a T) -> R + 'a,
    ) {
        let parts: Vec<&[T]> = inputs.chunks(inputs.len() / PARTS).collect();
        let contestant = move |part: usize| {
            let start = Instant::now();
            for input in parts[part] {
                black_box(&job(black_box(input)));
            }
            start.elapsed().as_nanos() as f64 / parts[part].len() as f64
        };
        self.enter_timed(name, contestant);
    }

    /// Enters a contestant that times its own rounds.
    pub fn enter_timed(&mut self, name: &'static str, contestant: impl FnMut(usize) -> f64 + 'a) {
        if self.runs_all || self.ratios.iter().any(|ratio| [ratio.peer, ratio.ours].contains(&name))
        {
            self.contestants.push((name, Box::new(contestant)));
        }
    }

    /// Prints each contestant's median time for one of the `items` in an input, and the median of
    /// each ratio. A ratio is taken within a round, since a shared machine's speed drifts.
    pub fn run(mut self, title: &str, items: usize) {
        let count = self.contestants.len();
        let mut samples = vec![Vec::new(); count];
        for round in 0..ROUNDS {
            for (index, (_, contestant)) in self.contestants.iter_mut().enumerate() {
                // Each is at a different part, so that none warms the cache for the next.
                samples[index].push(contestant((round + index * PARTS / count) % PARTS));
            }
        }
        println!("{title}");
        for ((name, _), times) in self.contestants.iter().zip(&samples) {
            println!("  {name:<26} {:>6.2}", median(times.clone()) / items as f64);
        }
        let times = |name: &str| {
            let index = self.contestants.iter().position(|(other, _)| *other == name);
            &samples[index.expect("a contestant's name")]
        };
        for Ratio { name, peer, ours } in &self.ratios {
            let ratios = times(peer).iter().zip(times(ours)).map(|(peer, ours)| peer / ours);
            println!("ratio {name} {:.2}", median(ratios.collect()));
        }
    }
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
