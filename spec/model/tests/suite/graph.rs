//! The graph against numbers that do not come from it: an engine's log, and sums in the chapters.

use posewire_model::graph::*;

pub const CLIENT: ConnectionId = ConnectionId(0);

/// One node, one class, and one viewer at the origin.
pub fn graph(kind: NodeKind, change: impl FnOnce(&mut Class)) -> Graph {
    let mut setup = Setup::default();
    let mut class = Class::new("A", &["n"]);
    change(&mut class);
    setup.classes = vec![class];
    setup.nodes = vec![NodeSetup::new("n", kind)];
    let mut graph = Graph::new(&setup).unwrap();
    graph.apply(&Op::Connect(Client::new(CLIENT))).unwrap();
    graph.set_viewers(CLIENT, &[Viewer::at([0.0; 3])]).unwrap();
    graph
}

pub fn spawn(graph: &mut Graph, actor: u32, x: f64) {
    graph.apply(&Op::Spawn(Spawn::new(ActorId(actor), "A", [x, 0.0, 0.0]))).unwrap();
}

pub fn frames_where(graph: &mut Graph, frames: u32, holds: fn(&Turn) -> bool) -> Vec<u32> {
    (0..frames).filter(|_| holds(&graph.step().turns[0])).collect()
}

fn buckets(count: u32) -> NodeKind {
    let mut settings = BucketSettings::default();
    settings.buckets = count;
    NodeKind::Buckets(settings)
}

#[test]
fn the_seven_scores_of_an_engine_log() {
    let logged = [
        (2309.59, 3, "0.8515"),
        (8419.37, 3, "0.8697"),
        (12894.13, 3, "0.8962"),
        (699.78, 1, "0.9501"),
        (9709.84, 1, "0.9762"),
        (14951.80, 1, "1.0121"),
        (77347.03, 1, "1.9500"),
    ];
    for (distance, waited, expected) in logged {
        let mut graph = graph(NodeKind::List {}, |class| class.settings.period = Some(waited));
        spawn(&mut graph, 0, distance);
        (0..2 * waited).for_each(|_| _ = graph.step());
        let Path::Scored(score) = graph.step().turns[0].sent[0].path else { panic!("not scored") };
        assert_eq!(format!("{score:.4}"), expected);
    }
}

#[test]
fn a_channel_closes_seven_frames_after_its_actor_last_passed() {
    let mut graph = graph(NodeKind::List {}, |class| class.settings.cull_distance = Some(10.0));
    spawn(&mut graph, 0, 0.0);
    graph.step();
    graph.move_actor(ActorId(0), [11.0, 0.0, 0.0]).unwrap();
    assert_eq!(frames_where(&mut graph, 20, |turn| !turn.closed.is_empty()), [7 - 1]);
}

#[test]
fn buckets_round_a_period_up_and_from_eight_on_close_channels() {
    let mut slow = graph(buckets(3), |class| class.settings.period = Some(4));
    spawn(&mut slow, 0, 0.0);
    assert_eq!(frames_where(&mut slow, 20, |turn| !turn.sent.is_empty()), [0, 6, 12, 18]);
    for count in 1..12 {
        let mut graph = graph(buckets(count), |_| {});
        spawn(&mut graph, 0, 0.0);
        assert_eq!(
            frames_where(&mut graph, 50, |turn| !turn.closed.is_empty()).is_empty(),
            count < 8
        );
    }
}

#[test]
fn the_usual_cull_distance_fills_sixteen_cells() {
    let kind = NodeKind::Grid(GridSettings::default());
    let mut graph = graph(kind, |class| class.settings.cull_distance = Some(15_000.0));
    spawn(&mut graph, 0, 1_234.0);
    assert_eq!(graph.grids().next().unwrap().contents().len(), 16);
}

#[test]
fn a_connection_keeps_nothing_for_what_was_never_in_range() {
    let mut graph = graph(NodeKind::List {}, |class| class.settings.cull_distance = Some(9.5));
    (0..1_000).for_each(|actor| spawn(&mut graph, actor, actor.into()));
    graph.step();
    assert_eq!(graph.connection(CLIENT).unwrap().links().count(), 10);
}

#[test]
fn distance_and_direction_count_all_three_axes() {
    // The actor is 2, 3 and 6 from the viewer: 7 away, and at a cosine of 6.6 / 7.
    let is_sent = |min_dot, near| {
        let mut graph = graph(NodeKind::Frustum { min_dot, near }, |_| {});
        let mut viewer = Viewer::at([10.0, 20.0, 30.0]);
        viewer.direction = [0.3, 0.4, 0.8];
        graph.set_viewers(CLIENT, &[viewer]).unwrap();
        graph.apply(&Op::Spawn(Spawn::new(ActorId(0), "A", [12.0, 23.0, 36.0]))).unwrap();
        !graph.step().turns[0].sent.is_empty()
    };
    assert_eq!([is_sent(1.0, 7.0), is_sent(1.0, 6.99)], [true, false]);
    assert_eq!([is_sent(0.942, 0.0), is_sent(0.943, 0.0)], [true, false]);
}

#[test]
fn a_score_of_minus_zero_ties_with_zero() {
    let mut graph = graph(NodeKind::List {}, |class| class.settings.starvation_scale = Some(0.0));
    for (actor, zero) in [(0, 0.0), (1, -0.0)] {
        let mut spawn = Spawn::new(ActorId(actor), "A", [0.0; 3]);
        spawn.settings.bias = Some(zero);
        spawn.settings.distance_scale = Some(zero);
        graph.apply(&Op::Spawn(spawn)).unwrap();
    }
    assert!(graph.step().turns[0].sent.iter().map(|sent| sent.actor.0).eq([0, 1]));
}

#[test]
fn a_far_sleeper_is_sent_as_soon_as_its_cull_distance_reaches() {
    let mut settings = GridSettings::default();
    settings.dormancy.trickle = false;
    let mut graph = graph(NodeKind::Grid(settings), |class| {
        class.placement = Some(Placement::Static);
        class.settings.cull_distance = Some(100.0);
    });
    let mut sleeper = Spawn::new(ActorId(0), "A", [5_000.0, 0.0, 0.0]);
    sleeper.dormancy = Dormancy::Dormant;
    graph.apply(&Op::Spawn(sleeper)).unwrap();
    assert!(frames_where(&mut graph, 3, |turn| !turn.sent.is_empty()).is_empty());
    let mut settings = Changes::default();
    settings.cull_distance = Some(5_000.0);
    graph.apply(&Op::SetLink { actor: ActorId(0), connection: CLIENT, settings }).unwrap();
    assert_eq!(graph.step().turns[0].sent.len(), 1);
}

#[test]
fn a_viewer_who_goes_ten_metres_in_a_frame_meets_the_sleeper_there() {
    let mut graph = graph(NodeKind::Grid(GridSettings::default()), |class| {
        class.placement = Some(Placement::Static);
        class.settings.cull_distance = Some(0.5);
    });
    let mut sleeper = Spawn::new(ActorId(0), "A", [1_000.5, 0.0, 0.0]);
    sleeper.dormancy = Dormancy::Dormant;
    graph.apply(&Op::Spawn(sleeper)).unwrap();
    assert!(graph.step().turns[0].sent.is_empty());
    graph.set_viewers(CLIENT, &[Viewer::at([1_000.0, 0.0, 0.0])]).unwrap();
    assert_eq!(graph.step().turns[0].sent.len(), 1);
}
