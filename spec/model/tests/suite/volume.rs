//! The graph at the far end of its range. These are the slow tests, and by their name the last.

use posewire_model::graph::*;

use crate::graph::{CLIENT, graph, spawn};

#[test]
fn a_very_long_cycle_of_dependents_ends_and_needs_no_stack() {
    const ACTORS: u32 = 200_000;
    let mut graph = graph(NodeKind::List {}, |class| class.settings.cull_distance = Some(0.5));
    (0..ACTORS).for_each(|actor| spawn(&mut graph, actor, actor.into()));
    for actor in 0..ACTORS {
        let dependent = ActorId((actor + 1) % ACTORS);
        let actor = ActorId(actor);
        graph.apply(&Op::AddDependent { actor, dependent }).unwrap();
    }
    let mut client = Client::new(CLIENT);
    client.max_channels = ACTORS;
    graph.apply(&Op::SetClient(client)).unwrap();
    assert_eq!(graph.step().turns[0].sent.len(), ACTORS as usize);
}

#[test]
fn a_grid_that_outgrows_its_limit_takes_no_more_changes() {
    let mut settings = GridSettings::default();
    settings.cell_size = 1.0;
    settings.bias = [-1e3; 2];
    settings.moving.buckets = 1;
    let mut graph =
        graph(NodeKind::Grid(settings), |class| class.settings.cull_distance = Some(99.5));
    // Each is in 200 by 200 cells.
    let spawn = |n| Op::Spawn(Spawn::new(ActorId(n), "A", [1e3 * f64::from(n), 0.0, 0.0]));
    assert_eq!((1..).find(|&n| graph.apply(&spawn(n)).is_err()), Some(27));
    assert_eq!(graph.move_actor(ActorId(1), [0.0; 3]), Err(Error::TooManyCells));
    assert_eq!(graph.set_viewers(CLIENT, &[]), Err(Error::TooManyCells));
}
