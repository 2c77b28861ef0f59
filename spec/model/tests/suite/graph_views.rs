//! What a caller, or a node of the caller's own, can see and do.

use posewire_model::graph::*;

use crate::graph::{CLIENT, frames_where, graph, spawn};

#[test]
fn a_connection_shows_its_channels_and_each_link_once() {
    let mut graph = graph(NodeKind::List {}, |class| class.settings.cull_distance = Some(10.0));
    (0..2).for_each(|actor| spawn(&mut graph, actor, 0.0));
    let mut seen_from = |x| {
        graph.move_actor(ActorId(1), [x, 0.0, 0.0]).unwrap();
        (0..20).for_each(|_| _ = graph.step());
        let connection = graph.connections().next().unwrap();
        let open = connection.open_channels().count();
        (open, connection.is_open(ActorId(1)), connection.links().count())
    };
    assert_eq!([0.0, 99.0, 0.0].map(&mut seen_from), [(2, true, 2), (1, false, 2), (2, true, 2)]);
}

#[test]
fn the_world_and_the_grid_show_what_they_were_given() {
    let mut setup = Setup::default();
    setup.settings.tick_rate = 60;
    setup.nodes.push(NodeSetup::new("n", NodeKind::Grid(GridSettings::default())));
    setup.classes.push(Class::new("A", &["n"]));
    (setup.classes[0].placement, setup.classes[0].settings.bits) =
        (Some(Placement::Static), Some(7));
    let (mut graph, actor) = (Graph::new(&setup).unwrap(), ActorId(0));
    spawn(&mut graph, 0, 5.0);
    graph.move_actor(actor, [6.0; 3]).unwrap();
    let (world, grid) = (graph.world(), graph.grids().next().unwrap());
    assert_eq!((world.settings().tick_rate, world.actor(actor).unwrap().settings().bits), (60, 7));
    assert_eq!(
        [world.location(actor), world.cached_location(actor)],
        [Some([6.0; 3]), Some([5.0, 0.0, 0.0])]
    );
    assert_eq!((grid.cell_size(), grid.bias()), (10_000.0, [-150_000.0, -200_000.0]));
    assert_eq!(grid.contents(), [([15, 20], vec![actor])]);
}

#[test]
fn a_charge_starves_the_frames_that_follow() {
    let mut graph = graph(NodeKind::List {}, |_| {});
    (0..2).for_each(|actor| spawn(&mut graph, actor, 0.0));
    // The default budget is 26,666 bits a frame.
    graph.charge(CLIENT, 60_000);
    assert_eq!(frames_where(&mut graph, 5, |turn| !turn.starved.is_empty()), [0, 1]);
}

/// Sends its actors itself, and twice over.
#[derive(Default)]
struct Insistent(Vec<ActorId>);

impl Node for Insistent {
    fn add(&mut self, actor: ActorId, _: &mut World) {
        self.0.push(actor);
    }

    fn remove(&mut self, _: ActorId, _: &mut World) {}

    fn gather(&mut self, gather: &mut Gather<'_>) {
        for &actor in &self.0 {
            let bits = if gather.world().is_active(actor) { 100 } else { 0 };
            assert_eq!([gather.send(actor), gather.send(actor)], [bits, 0]);
        }
        gather.offer(&[ActorId(99)]);
        gather.offer_unculled(&self.0);
    }
}

#[test]
fn a_node_of_ones_own_sends_once_and_cannot_revive_an_actor() {
    let mut setup = Setup::default();
    setup.classes.push(Class::new("A", &["own"]));
    let own: Box<dyn Node> = Box::new(Insistent::default());
    let mut graph = Graph::with_nodes(&setup, vec![("own".into(), own)]).unwrap();
    graph.apply(&Op::Connect(Client::new(CLIENT))).unwrap();
    graph.set_viewers(CLIENT, &[Viewer::default()]).unwrap();
    spawn(&mut graph, 0, 0.0);
    assert!(graph.step().turns[0].sent.iter().map(|sent| sent.path).eq([Path::Direct]));
    graph.apply(&Op::Destroy { actor: ActorId(0) }).unwrap();
    assert!(frames_where(&mut graph, 9, |turn| !turn.sent.is_empty()).is_empty());
}

#[test]
fn names_are_those_of_the_chapters() {
    use CloseReason::*;
    let paths = [Path::Scored(0.0), Path::Dependent(ActorId(0)), Path::Direct, Path::Fast];
    assert_eq!(paths.map(Path::name), ["scored", "dependent", "direct", "fast"]);
    for reason in [Timeout, Dormant, TearOff, Temporary, Destroyed] {
        assert_eq!(serde_json::json!(reason), reason.name());
    }
}

#[test]
fn an_explanation_gives_every_obstacle() {
    let mut graph = graph(NodeKind::List {}, |class| class.settings.cull_distance = Some(10.0));
    let mut door = Spawn::new(ActorId(0), "A", [99.0, 0.0, 0.0]);
    (door.in_map, door.dormancy) = (true, Dormancy::Initial);
    graph.apply(&Op::Spawn(door)).unwrap();
    let reasons = graph.step_and_explain(ActorId(0), CLIENT).unwrap().reasons;
    assert!(reasons.iter().map(|reason| reason.cause).eq(["initially_dormant", "culled"]));
}
