//! What the graph refuses, beside the last thing that it takes.

use posewire_model::graph::*;
use serde_json::{Value as Json, from_value, json};

use crate::graph::{CLIENT, graph, spawn};

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let mut graph = graph(NodeKind::Grid(GridSettings::default()), |_| {});
    let mut vast = Spawn::new(ActorId(0), "A", [0.0; 3]);
    vast.settings.cull_distance = Some(1e9);
    let refusals = [
        Op::Spawn(vast),
        Op::Spawn(Spawn::new(ActorId(0), "A", [f64::NAN; 3])),
        Op::Spawn(Spawn::new(ActorId(0), "B", [0.0; 3])),
        Op::Spawn(Spawn::new(ActorId(u32::MAX), "A", [0.0; 3])),
        Op::Flush { actor: ActorId(0) },
        Op::Connect(Client::new(CLIENT)),
    ];
    assert_eq!(
        refusals.map(|op| graph.apply(&op).unwrap_err().to_string()),
        [
            "`cull_distance` must be at most 1000000 on this grid, which is 100 cells",
            "`location` must be from -1000000000 to 1000000000",
            "there is no class `B`",
            "`actor` must be from 0 to 3999999",
            "actor 0 is not in the world",
            "connection 0 is connected already",
        ]
    );
    spawn(&mut graph, 0, 0.0);
    assert_eq!(graph.step().turns[0].sent.len(), 1);
}

/// Why a setup is refused, up to the range that was allowed.
fn refusal(setup: Json) -> Option<String> {
    let why = Graph::new(&from_value(setup).unwrap()).err()?.to_string();
    Some(why.split(" must be").next().unwrap().to_owned())
}

#[test]
fn each_setting_has_a_range() {
    type Setup = fn(f64) -> Json;
    fn node(mut node: Json) -> Json {
        node["name"] = json!("n");
        json!({ "nodes": [node] })
    }
    fn zone(max_dot: f64) -> Json {
        json!({ "zones": [{ "max_dot": max_dot, "distance": [0, 1], "period": [1, 2] }] })
    }
    let edges: [(&str, f64, f64, Setup); 8] = [
        ("tick_rate", 1.0, 0.0, |n| json!({ "settings": { "tick_rate": n as u32 } })),
        (
            "bias",
            -1e6,
            -2e6,
            |n| json!({ "classes": [{ "name": "A", "settings": { "bias": n } }] }),
        ),
        ("min_dot", -1.0, -1.1, |n| node(json!({ "kind": "frustum", "min_dot": n }))),
        ("per_frame", 1.0, 0.0, |n| node(json!({ "kind": "limiter", "per_frame": n as u32 }))),
        ("buckets", 256.0, 257.0, |n| node(json!({ "kind": "buckets", "buckets": n as u32 }))),
        ("cell_size", 1.0, 0.5, |n| node(json!({ "kind": "grid", "cell_size": n }))),
        ("max_dot", -1.0, -1.1, |n| node(json!({ "kind": "cell", "spatial_frequency": zone(n) }))),
        ("max_dot", 1.0, 1.1, |n| {
            node(json!({ "kind": "spatial_frequency", "zones": zone(n)["zones"] }))
        }),
    ];
    for (name, last, first_refused, setup) in edges {
        assert_eq!(
            [last, first_refused].map(setup).map(refusal),
            [None, Some(format!("`{name}`"))]
        );
    }
    let lists = (0..1_001).map(|n| json!({ "name": n.to_string(), "kind": "list" }));
    assert_eq!(refusal(json!({ "nodes": lists.collect::<Json>() })).unwrap(), "`nodes`");
    let twice =
        json!({ "nodes": [{ "name": "n", "kind": "list" }, { "name": "n", "kind": "viewer" }] });
    assert_eq!(refusal(twice).unwrap(), "the name `n` is used twice");
}

#[test]
fn ids_and_directions_have_ranges() {
    let mut graph = graph(NodeKind::List {}, |_| {});
    let mut is_taken = |op| graph.apply(&from_value(op).unwrap()).is_ok();
    let connect = |id| json!({ "op": "connect", "connection": id });
    assert_eq!([65_535, 65_536].map(connect).map(&mut is_taken), [true, false]);
    let look =
        |x| json!({ "op": "view", "connection": 0, "viewers": [{ "direction": [x, 0, 0] }] });
    assert_eq!([-1.0, -1.1].map(look).map(&mut is_taken), [true, false]);
    assert!(is_taken(json!({ "op": "spawn", "actor": 0, "class": "A" })));
    assert!(is_taken(json!({ "op": "destroy", "actor": 0 })));
    assert!(!is_taken(json!({ "op": "move", "actor": 0, "location": [0, 0, 0] })));
}

#[test]
fn a_connections_own_grid_limits_the_cull_distance_too() {
    let node = json!({ "name": "n", "kind": "grid", "cell_size": 1, "per_connection": true });
    let setup = json!({ "nodes": [node], "classes": [{ "name": "A", "route": ["n"] }] });
    let mut graph = Graph::new(&from_value(setup).unwrap()).unwrap();
    let mut spawn = Spawn::new(ActorId(0), "A", [0.0; 3]);
    let is_taken = [100.5, 100.0].map(|cull_distance| {
        spawn.settings.cull_distance = Some(cull_distance);
        graph.apply(&Op::Spawn(spawn.clone())).is_ok()
    });
    assert_eq!(is_taken, [false, true]);
}
