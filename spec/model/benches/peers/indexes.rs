//! The peers: spatial indexes, which move the actors and find all that are in each viewer's range.
//! Each has one index of the still actors and another of the movers.

use flat_spatial::grid::GridHandle;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::contestants::Contestant;
use crate::world::{CULL_DISTANCE, World};

const CELL_SIZES: [i32; 6] = [2_500, 5_000, 10_000, 15_000, 30_000, 60_000];

/// One flat_spatial grid. Its answers are left as handles, since looking each up would cost it time.
struct Layer {
    grid: flat_spatial::Grid<u32, [f32; 2]>,
    /// Of the actors that move.
    handles: Vec<GridHandle>,
    found: Vec<Vec<GridHandle>>,
}

impl Layer {
    fn new(world: &World, is_moving: bool, cell_size: i32) -> Self {
        let mut grid = flat_spatial::Grid::new(cell_size);
        let mut handles = Vec::new();
        for (actor, &at) in world.locations.iter().enumerate() {
            if (actor < world.movers().len()) == is_moving {
                let handle = grid.insert(at, actor as u32);
                handles.extend(is_moving.then_some(handle));
            }
        }
        Self { grid, handles, found: vec![Vec::new(); world.viewers] }
    }

    /// With the cell size at which it is fastest in this world.
    fn tuned(world: &World, is_moving: bool) -> Self {
        let time = |&cell_size: &i32| {
            let mut trial = Self::new(world, is_moving, cell_size);
            let mut world = world.clone();
            let frame = |_| {
                world.advance();
                let start = cpu_time::ThreadTime::now();
                trial.frame(&world);
                start.elapsed()
            };
            (0..60).map(frame).min()
        };
        Self::new(world, is_moving, CELL_SIZES.into_iter().min_by_key(time).unwrap())
    }

    fn frame(&mut self, world: &World) {
        for (&handle, &at) in self.handles.iter().zip(world.movers()) {
            self.grid.set_position(handle, at);
        }
        self.grid.maintain();
        for (found, &[x, y]) in self.found.iter_mut().zip(&world.locations) {
            found.clear();
            let [least, most] = [-CULL_DISTANCE, CULL_DISTANCE].map(|by| [x + by, y + by]);
            self.grid.query_visitor(least, most, |(handle, [to_x, to_y])| {
                let dx = to_x - x;
                let dy = to_y - y;
                if dx * dx + dy * dy <= CULL_DISTANCE * CULL_DISTANCE {
                    found.push(handle);
                }
            });
        }
    }

    fn in_range(&self, viewer: usize) -> impl Iterator<Item = u32> {
        self.found[viewer].iter().map(|&handle| *self.grid.get(handle).unwrap().1)
    }
}

pub struct FlatSpatial([Layer; 2]);

impl FlatSpatial {
    pub fn new(world: &World) -> Self {
        Self([false, true].map(|is_moving| Layer::tuned(world, is_moving)))
    }

    pub fn in_range(&self, viewer: usize) -> Vec<u32> {
        self.0.iter().flat_map(|layer| layer.in_range(viewer)).collect()
    }
}

impl Contestant for FlatSpatial {
    fn frame(&mut self, world: &World) {
        self.0.iter_mut().for_each(|layer| layer.frame(world));
    }
}

type Point = GeomWithData<[f32; 2], u32>;

/// The tree of the movers is loaded afresh in each frame.
pub struct RStar {
    still: RTree<Point>,
    pub in_range: Vec<Vec<u32>>,
}

fn points(locations: &[[f32; 2]]) -> impl Iterator<Item = Point> {
    locations.iter().zip(0..).map(|(&at, actor)| Point::new(at, actor))
}

impl RStar {
    pub fn new(world: &World) -> Self {
        let still = RTree::bulk_load(points(&world.locations).skip(world.movers().len()).collect());
        Self { still, in_range: vec![Vec::new(); world.viewers] }
    }
}

impl Contestant for RStar {
    fn frame(&mut self, world: &World) {
        let movers = RTree::bulk_load(points(world.movers()).collect());
        for (found, &at) in self.in_range.iter_mut().zip(&world.locations) {
            found.clear();
            for tree in [&self.still, &movers] {
                found.extend(
                    tree.locate_within_distance(at, CULL_DISTANCE * CULL_DISTANCE)
                        .map(|point| point.data),
                );
            }
        }
    }
}
