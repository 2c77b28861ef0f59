//! What each contestant does in a frame.

use flat_spatial::grid::GridHandle;
use posewire_model::graph::*;
use posewire_properties::twin::Twin;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::world::{CULL_DISTANCE, World};

pub trait Contestant {
    fn frame(&mut self, world: &World);
}

fn vector([x, y]: [f32; 2]) -> Vector {
    [x.into(), y.into(), 0.0]
}

fn viewer(world: &World, index: usize) -> Viewer {
    let mut viewer = Viewer::at(vector(world.locations[index]));
    viewer.target = Some(ActorId(index as u32));
    viewer
}

/// Every setting is the default: three buckets, trickle on, 100,000 bytes a second.
fn setup() -> Setup {
    let (mut setup, mut grid, mut class) =
        (Setup::default(), GridSettings::default(), Class::new("Actor", &["world"]));
    grid.bias = [0.0; 2];
    class.placement = Some(Placement::Dormancy);
    class.settings.cull_distance = Some(CULL_DISTANCE.into());
    setup.nodes = vec![
        NodeSetup::new("world", NodeKind::Grid(grid)),
        NodeSetup::new("own", NodeKind::Viewer {}),
    ];
    setup.classes.push(class);
    setup
}

fn arrivals(world: &World) -> impl Iterator<Item = Op> {
    let spawn = |(index, &at): (usize, _)| {
        let mut spawn = Spawn::new(ActorId(index as u32), "Actor", vector(at));
        spawn.dormancy =
            if index < world.movers().len() { Dormancy::Awake } else { Dormancy::Dormant };
        Op::Spawn(spawn)
    };
    let connect = |index| Op::Connect(Client::new(ConnectionId(index as u32)));
    world.locations.iter().enumerate().map(spawn).chain((0..world.viewers).map(connect))
}

pub struct Ours {
    pub graph: Graph,
}

impl Ours {
    pub fn new(world: &World) -> Self {
        let mut graph = Graph::new(&setup()).unwrap();
        arrivals(world).for_each(|op| graph.apply(&op).unwrap());
        Self { graph }
    }

    /// The movers that we have just sent are in a peer's answer, and the client holds all of that
    /// answer, bar what has come in range within the few frames that buckets and closing take.
    pub fn check_against(&self, viewer: usize, in_range: &[u32], world: &World) {
        let id = ConnectionId(viewer as u32);
        let distance = |actor: usize| {
            let ([x, y], [from_x, from_y]) = (world.locations[actor], world.locations[viewer]);
            (x - from_x).hypot(y - from_y)
        };
        for sent in &self.graph.last_frame().turn(id).unwrap().sent {
            let is_borderline = (distance(sent.actor.index()) - CULL_DISTANCE).abs() < 1.0;
            assert!(
                sent.actor.index() >= world.movers().len()
                    || is_borderline
                    || in_range.contains(&sent.actor.0)
            );
        }
        for &actor in
            in_range.iter().filter(|&&actor| distance(actor as usize) < CULL_DISTANCE - 800.0)
        {
            assert!(
                self.graph
                    .connection(id)
                    .unwrap()
                    .link(ActorId(actor))
                    .is_some_and(|link| link.on_client)
            );
        }
    }
}

impl Contestant for Ours {
    fn frame(&mut self, world: &World) {
        for (index, &at) in world.movers().iter().enumerate() {
            self.graph.move_actor(ActorId(index as u32), vector(at)).unwrap();
        }
        for index in 0..world.viewers {
            self.graph.set_viewers(ConnectionId(index as u32), &[viewer(world, index)]).unwrap();
        }
        self.graph.step();
    }
}

pub struct WithTwin {
    twin: Twin,
    pub last_frame: Frame,
}

impl WithTwin {
    pub fn new(world: &World) -> Self {
        let mut twin = Twin::new(&setup());
        arrivals(world).for_each(|op| twin.apply(&op));
        Self { twin, last_frame: Frame::default() }
    }
}

impl Contestant for WithTwin {
    fn frame(&mut self, world: &World) {
        for (index, &at) in world.movers().iter().enumerate() {
            self.twin.apply(&Op::Move { actor: ActorId(index as u32), location: vector(at) });
        }
        for index in 0..world.viewers {
            self.twin.apply(&Op::View {
                connection: ConnectionId(index as u32),
                viewers: vec![viewer(world, index)],
            });
        }
        self.last_frame = self.twin.step();
    }
}

pub struct FlatSpatial {
    grid: flat_spatial::Grid<u32, [f32; 2]>,
    handles: Vec<GridHandle>,
    pub in_range: Vec<Vec<u32>>,
}

impl FlatSpatial {
    /// With the cell size at which it is fastest in this world.
    pub fn new(world: &World) -> Self {
        let time = |&cell_size: &i32| {
            let (mut trial, mut world) = (Self::with_cells(world, cell_size), world.clone());
            let frame = |_| {
                world.advance();
                let start = cpu_time::ThreadTime::now();
                trial.frame(&world);
                start.elapsed()
            };
            (0..60).map(frame).min()
        };
        Self::with_cells(
            world,
            [2_500, 5_000, 10_000, 15_000, 30_000].into_iter().min_by_key(time).unwrap(),
        )
    }

    fn with_cells(world: &World, cell_size: i32) -> Self {
        let mut grid = flat_spatial::Grid::new(cell_size);
        let handles =
            (0..).zip(&world.locations).map(|(actor, &at)| grid.insert(at, actor)).collect();
        Self { grid, handles, in_range: vec![Vec::new(); world.viewers] }
    }
}

impl Contestant for FlatSpatial {
    fn frame(&mut self, world: &World) {
        self.handles
            .iter()
            .zip(world.movers())
            .for_each(|(&handle, &at)| self.grid.set_position(handle, at));
        self.grid.maintain();
        for (found, &at) in self.in_range.iter_mut().zip(&world.locations) {
            found.clear();
            let near = self.grid.query_around(at, CULL_DISTANCE);
            near.for_each(|(handle, _)| found.push(*self.grid.get(handle).unwrap().1));
        }
    }
}

type Point = GeomWithData<[f32; 2], u32>;

/// One tree of the still actors, and one of the movers that is loaded afresh in each frame.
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
