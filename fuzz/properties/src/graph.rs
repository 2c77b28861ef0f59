//! The graph decides as its brute-force twin does, whatever happens to it.

use arbitrary::{Result, Unstructured};
use posewire_model::graph::{ActorId, Connection, ConnectionId, Graph, Op, Setup, Spawn};
use posewire_vectors::Vector;
use serde::Deserialize;
use serde_json::json;

use super::graph_choices::{CONNECTIONS, op, setup};
use super::seeds::{Seeds, choices, of_operation};
use super::twin::Twin;

const CROWD: u32 = 12;
/// Actors of higher ids only make the tables long, and the fuzzer slow.
const LAST_SCRIPTED_ACTOR: u32 = 1_000;

/// The input of a graph vector.
#[derive(Deserialize)]
struct Script {
    setup: Setup,
    frames: Vec<Vec<Op>>,
}

/// An arbitrary setup, and arbitrary operations, some of which must be refused. The two agree on
/// every frame, the grid equals one built afresh, and every explanation fits what was sent.
/// The bytes are a script in JSON, or else they choose one.
pub fn graph_operations(data: &[u8]) {
    match serde_json::from_slice(data) {
        Ok(script) => play(&script),
        Err(_) => _ = run(&mut Unstructured::new(data)),
    }
}

/// Inputs to start from.
pub fn seeds(vectors: &[Vector]) -> Seeds {
    let scripts = of_operation(vectors, "graph").map(|vector| vector.input.to_string().into());
    scripts.chain(choices(8, 3_000)).collect()
}

fn play(Script { setup, frames }: &Script) {
    let Ok(mut graph) = Graph::new(setup) else { return };
    let mut twin = Twin::new(setup);
    for ops in frames {
        for op in ops {
            let is_far = matches!(op, Op::Spawn(spawn) if spawn.actor.0 > LAST_SCRIPTED_ACTOR);
            if !is_far && graph.apply(op).is_ok() {
                twin.apply(op);
            }
        }
        step_both(&mut graph, &mut twin, ActorId(0), ConnectionId(0));
    }
}

fn step_both(graph: &mut Graph, twin: &mut Twin, actor: ActorId, connection: ConnectionId) {
    let explanation = graph.step_and_explain(actor, connection).inspect_err(|_| _ = graph.step());
    let ours = graph.last_frame();
    let theirs = twin.step();
    assert_eq!(
        (&ours.turns, &ours.pre_replicated),
        (&theirs.turns, &theirs.pre_replicated),
        "frame {}",
        ours.number
    );
    if let Ok(explanation) = explanation {
        let mut sends = ours.turn(connection).into_iter().flat_map(|turn| &turn.sent);
        let sent = sends.find(|sent| sent.actor == actor);
        assert_eq!(explanation.sent.as_ref(), sent);
        assert_eq!(explanation.reasons.iter().any(|reason| reason.cause == "sent"), sent.is_some());
    }
}

fn run(data: &mut Unstructured<'_>) -> Result<()> {
    let setup: Setup = serde_json::from_value(setup(data)?).expect("a setup");
    let mut graph = Graph::new(&setup).expect("a valid setup");
    let mut twin = Twin::new(&setup);
    let mut actors = 0;
    while !data.is_empty() {
        // A world is filled first. After that, most frames are quiet enough for caches to last.
        if actors < CROWD || data.ratio(1, 2)? {
            let op: Op = serde_json::from_value(op(data, actors)?).expect("an operation");
            if graph.apply(&op).is_ok() {
                actors += u32::from(matches!(op, Op::Spawn(_)));
                twin.apply(&op);
            }
            continue;
        }
        for op in strolls(data, &graph)? {
            graph.apply(&op).expect("a short step");
            twin.apply(&op);
        }
        let actor = ActorId(data.int_in_range(0..=actors)?);
        step_both(&mut graph, &mut twin, actor, ConnectionId(data.int_in_range(0..=CONNECTIONS)?));
        if data.ratio(1, 8)? {
            grids_are_as_if_fresh(&graph, &setup, actors);
        }
    }
    Ok(())
}

/// Each connection's viewers take a step, or stay.
fn strolls(data: &mut Unstructured<'_>, graph: &Graph) -> Result<Vec<Op>> {
    let stroll = |connection: &Connection| {
        let axis = data.int_in_range(0..=1)?;
        let step = *data.choose(&[0.0, 250.0, -250.0, 950.0, -950.0])?;
        let mut viewers = connection.viewers().to_vec();
        for at in viewers.iter_mut().map(|viewer| &mut viewer.location[axis]) {
            *at = (*at + step).clamp(-3_000.0, 3_000.0);
        }
        Ok(Op::View { connection: connection.client().connection, viewers })
    };
    graph.connections().map(stroll).collect()
}

/// Where an actor's cull distance has changed, the grid rightly has the old one, and it is left out.
fn grids_are_as_if_fresh(graph: &Graph, setup: &Setup, actors: u32) {
    let grids = setup.nodes.iter().filter(|node| !node.per_connection).map(|node| json!(node));
    for (grid, mut node) in graph.grids().zip(grids.filter(|node| node["kind"] == "grid")) {
        node["bias"] = json!(grid.bias());
        let class = json!({ "name": "A", "route": [node["name"]], "rebuilds_grid": false });
        let fresh = serde_json::from_value(json!({ "nodes": [node], "classes": [class] }));
        let mut fresh = Graph::new(&fresh.expect("a setup")).expect("a valid setup");
        let world = graph.world();
        let is_unchanged = |actor: &ActorId| actor.0 % 4 != 3;
        for actor in (0..actors)
            .map(ActorId)
            .filter(|&actor| grid.cells_of(actor).is_some())
            .filter(is_unchanged)
        {
            let mut spawn = Spawn::new(actor, "A", world.cached_location(actor).expect("an actor"));
            spawn.settings.cull_distance =
                world.actor(actor).map(|actor| actor.settings().cull_distance);
            fresh.apply(&Op::Spawn(spawn)).expect("a new actor");
        }
        let mut contents = grid.contents();
        contents.iter_mut().for_each(|(_, actors)| actors.retain(is_unchanged));
        contents.retain(|(_, actors)| !actors.is_empty());
        assert_eq!(Some(contents), fresh.grids().next().map(|grid| grid.contents()));
    }
}
