//! What the model and its twin do in a frame.

use std::collections::BTreeSet;

use posewire_model::graph::*;
use posewire_properties::twin::Twin;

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
    let mut setup = Setup::default();
    let mut grid = GridSettings::default();
    let mut class = Class::new("Actor", &["world"]);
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

/// One bucket, no dormancy and no budget, so that every actor in range is sent in every frame.
fn gathering_everything(world: &World) -> Graph {
    let mut setup = setup();
    if let NodeKind::Grid(grid) = &mut setup.nodes[0].kind {
        grid.moving.buckets = 1;
    }
    let mut still = Class::new("Still", &["world"]);
    still.parent = Some("Actor".to_owned());
    still.placement = Some(Placement::Static);
    setup.classes.push(still);
    let mut graph = Graph::new(&setup).unwrap();
    for mut op in arrivals(world) {
        match &mut op {
            Op::Spawn(spawn) if spawn.dormancy == Dormancy::Dormant => {
                spawn.class = "Still".to_owned();
                spawn.dormancy = Dormancy::Awake;
            }
            Op::Connect(client) => {
                client.bytes_per_second = 0;
                client.ack_delay = 0;
            }
            _ => {}
        }
        graph.apply(&op).unwrap();
    }
    graph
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

    /// Gives the answer that the peers do, in every frame.
    pub fn like_the_peers(world: &World) -> Self {
        Self { graph: gathering_everything(world) }
    }

    /// We have just sent exactly a peer's answer, but for what its 32-bit floats cannot place.
    pub fn check_equals(&self, viewer: usize, in_range: &[u32], world: &World) {
        let turn = self.graph.last_frame().turn(ConnectionId(viewer as u32)).unwrap();
        let ours: BTreeSet<u32> = turn.sent.iter().map(|sent| sent.actor.0).collect();
        for &actor in ours.symmetric_difference(&in_range.iter().copied().collect()) {
            assert!((world.distance(viewer, actor as usize) - CULL_DISTANCE).abs() < 1.0);
        }
    }

    /// The movers that we have just sent are in a peer's answer, and the client holds all of that
    /// answer, bar what has come in range within the few frames that buckets and closing take.
    pub fn check_against(&self, viewer: usize, in_range: &[u32], world: &World) {
        let id = ConnectionId(viewer as u32);
        let distance = |actor| world.distance(viewer, actor);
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
