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
    setup.classes[0].placement = Some(Placement::Static);
    setup.classes[0].settings.bits = Some(7);
    let mut graph = Graph::new(&setup).unwrap();
    let actor = ActorId(0);
    spawn(&mut graph, 0, 5.0);
    graph.move_actor(actor, [6.0; 3]).unwrap();
    let world = graph.world();
    let grid = graph.grids().next().unwrap();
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
        gather.offer_fast(&self.0);
    }
}

#[test]
fn a_node_of_ones_own_sends_once_and_cannot_revive_an_actor() {
    let mut setup = Setup::default();
    setup.classes.push(Class::new("A", &["own"]));
    setup.classes[0].settings.fast_bits = Some(40);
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
    door.in_map = true;
    door.dormancy = Dormancy::Initial;
    graph.apply(&Op::Spawn(door)).unwrap();
    let reasons = graph.step_and_explain(ActorId(0), CLIENT).unwrap().reasons;
    assert!(reasons.iter().map(|reason| reason.cause).eq(["initially_dormant", "culled"]));
}

#[test]
fn a_change_to_a_link_keeps_its_other_settings() {
    let mut graph = graph(NodeKind::List {}, |class| class.settings.fast_period = Some(3));
    spawn(&mut graph, 0, 0.0);
    let actor = ActorId(0);
    let settings = Changes::default();
    graph.apply(&Op::SetLink { actor, connection: CLIENT, settings }).unwrap();
    assert_eq!(graph.connection(CLIENT).unwrap().link(actor).unwrap().fast_period, 3);
}

#[test]
fn a_frustum_is_120_degrees_wide_by_default() {
    let kind = serde_json::from_str(r#"{"kind": "frustum"}"#).unwrap();
    assert!(matches!(kind, NodeKind::Frustum { min_dot: 0.5, .. }));
}

#[test]
fn being_outranked_by_the_viewers_own_actor_is_put_in_words() {
    let mut graph = graph(NodeKind::List {}, |class| class.settings.bits = Some(100_000));
    (0..2).for_each(|actor| spawn(&mut graph, actor, 0.0));
    let mut viewer = Viewer::default();
    viewer.target = Some(ActorId(1));
    graph.set_viewers(CLIENT, &[viewer]).unwrap();
    let why = graph.step_and_explain(ActorId(0), CLIENT).unwrap();
    assert!(why.reasons[0].text.ends_with("whose score was a viewer's own."));
}

#[test]
fn a_camera_that_is_too_high_is_told_by_how_much() {
    let mut graph = graph(NodeKind::List {}, |class| class.settings.cull_distance = Some(10.0));
    graph.apply(&Op::Spawn(Spawn::new(ActorId(0), "A", [0.0, 0.0, 20.0]))).unwrap();
    graph.set_viewers(CLIENT, &[Viewer::at([0.0, 0.0, 50.0])]).unwrap();
    let why = graph.step_and_explain(ActorId(0), CLIENT).unwrap();
    assert!(why.reasons[0].text.ends_with("the camera is 30 cm above or below it."));
}

/// The client's own node, with this many of its own actors in it, 100 cm away.
fn owned(kind: NodeKind, count: u32, dormancy: Dormancy) -> Graph {
    let mut setup = Setup::default();
    let mut node = NodeSetup::new("n", kind);
    node.per_connection = true;
    setup.nodes = vec![node];
    setup.classes = vec![Class::new("A", &["n"])];
    let mut graph = Graph::new(&setup).unwrap();
    for actor in (0..count).map(ActorId) {
        let mut spawn = Spawn::new(actor, "A", [100.0, 0.0, 0.0]);
        spawn.owner = Some(CLIENT);
        spawn.dormancy = dormancy;
        spawn.settings.cull_distance = (dormancy == Dormancy::Dormant).then_some(10.0);
        graph.apply(&Op::Spawn(spawn)).unwrap();
    }
    reconnect(&mut graph);
    graph
}

fn reconnect(graph: &mut Graph) {
    let _ = graph.apply(&Op::Disconnect { connection: CLIENT });
    graph.apply(&Op::Connect(Client::new(CLIENT))).unwrap();
    graph.set_viewers(CLIENT, &[Viewer::default()]).unwrap();
}

#[test]
fn a_connections_own_node_gives_its_own_reason() {
    let mut graph = owned(NodeKind::Limiter { per_frame: 2 }, 9, Dormancy::Awake);
    graph.step();
    let why = graph.step_and_explain(ActorId(6), CLIENT).unwrap();
    assert!(why.reasons[0].text.ends_with("one of 5 groups, whose turn comes in frame 3."));
}

#[test]
fn a_client_that_comes_back_waits_for_the_trickle_afresh() {
    let mut graph = owned(NodeKind::Dormancy(DormancySettings::default()), 1, Dormancy::Dormant);
    for _ in 0..2 {
        assert_eq!(frames_where(&mut graph, 11, |turn| !turn.sent.is_empty()), [10]);
        reconnect(&mut graph);
    }
}

#[test]
fn a_client_that_comes_back_is_not_sent_what_was_torn_off() {
    let mut graph = owned(NodeKind::List {}, 1, Dormancy::Awake);
    assert_eq!(graph.step().turns[0].sent.len(), 1);
    graph.apply(&Op::TearOff { actor: ActorId(0) }).unwrap();
    reconnect(&mut graph);
    assert!(graph.step().turns[0].sent.is_empty());
}
