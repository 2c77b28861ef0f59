//! What the graph does only to be fast or small, which no decision would show.

use super::*;
use crate::limits::{CELLS, LINKS};

const CLIENT: ConnectionId = ConnectionId(0);

/// A viewer, and this many actors in one list and at the same place.
fn crowd(count: u32, dormancy: Dormancy, bytes_per_second: u32) -> Graph {
    let mut setup = Setup::default();
    let mut class = Class::new("A", &["n"]);
    class.settings.cull_distance = Some(10.0);
    setup.classes = vec![class];
    setup.nodes = vec![NodeSetup::new("n", NodeKind::List {})];
    let mut graph = Graph::new(&setup).unwrap();
    graph.apply(&Op::Connect(Client { bytes_per_second, ..Client::new(CLIENT) })).unwrap();
    graph.set_viewers(CLIENT, &[Viewer::default()]).unwrap();
    for actor in (0..count).map(ActorId) {
        graph.apply(&Op::Spawn(Spawn { dormancy, ..Spawn::new(actor, "A", [0.0; 3]) })).unwrap();
    }
    graph
}

fn busy_after_a_step(graph: &mut Graph) -> &Vec<Link> {
    graph.step();
    &graph.connection(CLIENT).unwrap().links.busy
}

#[test]
fn dormant_links_rest_as_their_channels_close_and_give_back_their_room() {
    let mut graph = crowd(100, Dormancy::Dormant, 0);
    let counts = [(); 8].map(|()| busy_after_a_step(&mut graph).len());
    assert_eq!(counts, [100, 100, 100, 100, 100, 100, 0, 0]);
    assert_eq!(busy_after_a_step(&mut graph).capacity(), 0);
}

#[test]
fn a_starved_link_stays_busy_for_as_long_as_its_channel_would_have() {
    let mut graph = crowd(2, Dormancy::Awake, 1);
    assert_eq!(busy_after_a_step(&mut graph).len(), 2);
    graph.move_actor(ActorId(1), [99.0; 3]).unwrap();
    let counts = [(); 7].map(|()| busy_after_a_step(&mut graph).len());
    assert_eq!(counts, [2, 2, 2, 2, 2, 2, 1]);
}

#[test]
fn sleepers_are_sorted_again_only_when_a_reach_grows() {
    let mut graph = crowd(2, Dormancy::Awake, 0);
    let revisions = [10.0, 5.0, 20.0].map(|cull_distance| {
        graph.world.extend_reach(ActorId(0), cull_distance);
        graph.world.reach_revision
    });
    assert_eq!(revisions, [0, 0, 1]);
}

#[test]
fn the_last_cell_within_the_limit_is_allowed() {
    let mut graph = crowd(0, Dormancy::Awake, 0);
    let checks = [CELLS, CELLS + 1].map(|cells| {
        graph.world.cells = cells;
        graph.world.check_size()
    });
    assert_eq!(checks, [Ok(()), Err(Error::TooManyCells)]);
}

#[test]
fn a_rebuild_counts_its_cells_afresh() {
    let nodes = vec![NodeSetup::new("n", NodeKind::Grid(GridSettings::default()))];
    let setup = Setup { nodes, classes: vec![Class::new("A", &["n"])], ..Setup::default() };
    let mut graph = Graph::new(&setup).unwrap();
    graph.apply(&Op::Spawn(Spawn::new(ActorId(0), "A", [-1e6; 3]))).unwrap();
    assert_eq!((graph.step().work.rebuilds, graph.world.cells), (1, 1));
}

#[test]
fn links_are_counted_and_one_too_many_ends_the_turns() {
    let mut graph = crowd(3, Dormancy::Awake, 0);
    graph.step();
    assert_eq!(graph.world.links, 3);
    let outcomes = [LINKS, LINKS + 1].map(|links| {
        graph.world.links = links;
        (graph.check_size(), graph.step().turns.len())
    });
    assert_eq!(outcomes, [(Ok(()), 1), (Err(Error::TooManyLinks), 0)]);
    assert_eq!(graph.move_actor(ActorId(0), [0.0; 3]), Err(Error::TooManyLinks));
}
