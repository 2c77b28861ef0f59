//! The model against spatial indexes. `graph.md` says what each row compares.

mod contestants;
mod indexes;
mod world;

use cpu_time::ThreadTime;

use contestants::{Contestant, Ours, WithTwin};
use indexes::{FlatSpatial, RStar};
use world::World;

/// By now the first sends are over, and viewers are meeting new actors at a steady rate.
const WARM_UP_FRAMES: usize = 300;
const ROUNDS: usize = 30;
/// A multiple of the three buckets.
const FRAMES_IN_A_ROUND: usize = 12;
const TWIN_FRAMES: usize = 2;

/// One contestant, in its own copy of a world.
struct Entry<'a> {
    world: World,
    contestant: &'a mut dyn Contestant,
}

impl Entry<'_> {
    /// Milliseconds of this thread's time a frame. Working out where the actors go is not timed.
    fn play(&mut self, frames: usize) -> f64 {
        let mut seconds = 0.0;
        for _ in 0..frames {
            self.world.advance();
            let start = ThreadTime::now();
            self.contestant.frame(&self.world);
            seconds += start.elapsed().as_secs_f64();
        }
        seconds * 1e3 / frames as f64
    }
}

/// Each entry's median, from rounds that take turns so that all meet the same noise.
fn race<const N: usize>(entries: &mut [Entry<'_>; N]) -> [f64; N] {
    entries.iter_mut().for_each(|entry| _ = entry.play(WARM_UP_FRAMES));
    let rounds: Vec<[f64; N]> = (0..ROUNDS)
        .map(|_| entries.each_mut().map(|entry| entry.play(FRAMES_IN_A_ROUND)))
        .collect();
    std::array::from_fn(|entry| {
        let mut times: Vec<f64> = rounds.iter().map(|round| round[entry]).collect();
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}

/// The peak of the heap in MB, from building the graph to the end of a race's frames.
fn memory(world: &World) -> f64 {
    let mut world = world.clone();
    let heap = allocation_counter::measure(|| {
        let mut ours = Ours::new(&world);
        for _ in 0..WARM_UP_FRAMES + ROUNDS * FRAMES_IN_A_ROUND {
            world.advance();
            ours.frame(&world);
        }
    });
    heap.bytes_max as f64 / 1e6
}

/// The twin is too slow to warm up, so both are timed on the same first frames.
fn against_twin(name: &str, world: &World) {
    let mut ours = Ours::new(world);
    let mut twin = WithTwin::new(world);
    let our_time = Entry { world: world.clone(), contestant: &mut ours }.play(TWIN_FRAMES);
    let twin_time = Entry { world: world.clone(), contestant: &mut twin }.play(TWIN_FRAMES);
    assert!(ours.graph.last_frame().turns == twin.last_frame.turns, "the twin decides otherwise");
    println!("{name}, ms in each of the first frames: ours {our_time:.2}, twin {twin_time:.0}");
    println!("ratio frame-{name}-twin {:.2}", twin_time / our_time);
}

fn against_peers(name: &str, world: &World) {
    let mut stock = Ours::new(world);
    let mut alike = Ours::like_the_peers(world);
    let mut flat = FlatSpatial::new(world);
    let mut rstar = RStar::new(world);
    let mut entries = [&mut stock as &mut dyn Contestant, &mut alike, &mut flat, &mut rstar]
        .map(|contestant| Entry { world: world.clone(), contestant });
    let [stock_time, alike_time, flat_time, rstar_time] = race(&mut entries);
    let [Entry { world: last, .. }, ..] = entries;
    for viewer in 0..last.viewers {
        for in_range in [&flat.in_range(viewer), &rstar.in_range[viewer]] {
            stock.check_against(viewer, in_range, &last);
            alike.check_equals(viewer, in_range, &last);
        }
    }
    println!("{name}, ms a frame: flat_spatial {flat_time:.3}, rstar {rstar_time:.3}");
    for (row, ours, time) in [("frame", stock, stock_time), ("gather", alike, alike_time)] {
        let sends: usize = ours.graph.last_frame().turns.iter().map(|turn| turn.sent.len()).sum();
        println!("{name}, ms a frame: our {row} {time:.3}, with {sends} sends");
        println!("ratio {row}-{name}-flat_spatial {:.2}", flat_time / time);
        println!("ratio {row}-{name}-rstar {:.2}", rstar_time / time);
    }
}

fn at_scale(name: &str, small: &World, large: &World) {
    let mut ours = Ours::new(small);
    let mut tenfold = Ours::new(large);
    let [time, large_time] = race(&mut [
        Entry { world: small.clone(), contestant: &mut ours },
        Entry { world: large.clone(), contestant: &mut tenfold },
    ]);
    let large_memory = memory(large);
    let memory = memory(small);
    println!(
        "{name}, {memory:.1} MB; ten times the size takes {:.1} times the memory and {:.1} times the time",
        large_memory / memory,
        large_time / time
    );
}

fn main() {
    for (name, side) in [("8km", 800_000.0), ("2km", 200_000.0)] {
        let world = World::new(side, 1);
        against_twin(name, &world);
        against_peers(name, &world);
        at_scale(name, &world, &World::new(side, 10));
    }
}
