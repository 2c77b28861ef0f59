//! Times several contestants in turn, many times over, so that all meet the same noise.

use std::hint::black_box;
use std::time::Instant;

const ROUNDS: usize = 41;

/// The inputs are timed in parts so short that a busy machine interrupts few of them.
const PARTS: usize = 50;

/// Goes through the inputs once, and adds each part's nanoseconds an input to the samples.
type Round<'a> = Box<dyn FnMut(&mut Vec<f64>) + 'a>;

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
    contestants: Vec<(&'static str, Round<'a>)>,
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
        let round = move |samples: &mut Vec<f64>| {
            for part in inputs.chunks(inputs.len() / PARTS) {
                let start = Instant::now();
                for input in part {
                    black_box(&job(black_box(input)));
                }
                samples.push(start.elapsed().as_nanos() as f64 / part.len() as f64);
            }
        };
        if self.runs_all || self.ratios.iter().any(|ratio| [ratio.peer, ratio.ours].contains(&name))
        {
            self.contestants.push((name, Box::new(round)));
        }
    }

    /// Prints each contestant's median time for one of the `items` in an input, then the ratios.
    pub fn run(mut self, title: &str, items: usize) {
        let mut samples = vec![Vec::new(); self.contestants.len()];
        for _ in 0..ROUNDS {
            for ((_, round), samples) in self.contestants.iter_mut().zip(&mut samples) {
                round(samples);
            }
        }
        let names = self.contestants.iter().map(|(name, _)| *name);
        let times: Vec<(&str, f64)> = names.zip(samples.into_iter().map(median)).collect();
        println!("{title}");
        for (name, time) in &times {
            println!("  {name:<26} {:>6.2}", time / items as f64);
        }
        let time = |name| times.iter().find(|(other, _)| *other == name).expect("entered").1;
        for Ratio { name, peer, ours } in &self.ratios {
            println!("ratio {name} {:.2}", time(*peer) / time(*ours));
        }
    }
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
